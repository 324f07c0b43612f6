import { FLAG_NAMES } from '../../../figures/names';
import { groupBy } from '../../../mt/numerics/arrays';
import { FLAG_REASONS, valuesOf, type Flag } from '../../../mt/quality/flag';
import { Button } from '../controls/button';
import { marksFor } from '../editing/marking';
import { useEditor } from '../editing/use-editor';
import type { Review } from '../survey/review';
import { useSurvey } from '../survey/use-survey';
import { counted, sentenceCase } from '../words';

/** The flags of one reason. The user can say the opposite of what QC did with them, and take that back. */
function Reason({ review, flags }: { review: Review; flags: readonly Flag[] }) {
  const editor = useEditor();
  const first = flags[0]!;
  const flagged = flags.flatMap((flag) => valuesOf(review.station, flag));
  const opposite = review.masks(first) ? 'keep' : 'mask';
  // What the user has said otherwise of a value holds.
  const values = flagged.filter((value) => (review.markOf(value) ?? opposite) === opposite);
  const isOverruled = values.every((value) => review.markOf(value) === opposite);
  const isRemark = first.index === null && !review.masks(first);
  const name = FLAG_NAMES[first.reason];
  const action = isOverruled ? 'Leave to QC' : sentenceCase(opposite);
  return (
    <li className="row spread" title={sentenceCase(FLAG_REASONS[first.reason])}>
      <span>
        {sentenceCase(name)}{' '}
        <span className="muted small">{first.index === null ? first.evidence : counted(flagged.length, 'value')}</span>
      </span>
      {!isRemark && values.length > 0 && (
        <Button
          aria-label={`${action}: ${name}`}
          onClick={() => editor.edit({ marks: marksFor(review, values, isOverruled ? 'reset' : opposite) })}
        >
          {action}
        </Button>
      )}
    </li>
  );
}

export function FlagList({ review }: { review: Review }) {
  const { isChecked } = useSurvey();
  const byReason = [...groupBy(review.flags, ({ reason }) => reason)];
  return (
    <section>
      <h3>Flags</h3>
      {byReason.length === 0 && <p className="muted small">{isChecked ? 'QC found nothing.' : 'Being checked.'}</p>}
      <ul className="flags">
        {byReason.map(([reason, flags]) => (
          <Reason key={reason} review={review} flags={flags} />
        ))}
      </ul>
    </section>
  );
}
