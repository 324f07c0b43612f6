import { X } from 'lucide-react';
import { useMemo } from 'react';
import { significant } from '../../../mt/numerics/rounding';
import { MODES, type Mode } from '../../../mt/survey/station';
import { PlanError } from '../../../plan/plan-error';
import { editsOf, type Shift } from '../../shared/edits';
import { IconButton } from '../controls/button';
import { NumberField } from '../controls/fields';
import { MAX_FACTOR, raised, shownFactors } from '../editing/shifting';
import { useEditor, useEditorState } from '../editing/use-editor';
import { setView, useView } from '../editing/view';
import type { Sounding } from '../survey/curve-points';
import { useSolved } from '../survey/use-soundings';
import { numberText, timeText } from '../words';

const SHOWN_DIGITS = 3;

/** What the last run's solver found on top of the shift that it was given. */
function SolvedShift({ station }: { station: string }) {
  const solved = useSolved();
  const isShown = useView(({ tool, isCorrected }) => isCorrected && tool !== 'shift');
  const [, matrix] = solved?.matrices.find(([name]) => name === station) ?? [];
  if (!solved || !matrix) return null;
  const [xx, xy, yx, yy] = matrix;
  return (
    <p className="muted small">
      The run of {timeText(solved.finishedAt)} solved for {numberText(xx ** 2 + yx ** 2)} and{' '}
      {numberText(xy ** 2 + yy ** 2)} more{solved.strikeDeg === null && ', with x north'}.{' '}
      {isShown ? 'Those are removed too.' : 'Corrected removes those too, unless Shift is chosen.'}
    </p>
  );
}

/** The factors of the two curves that the solver is given. */
export function ShiftControl({ given }: { given: Sounding }) {
  const editor = useEditor();
  const { name } = given.review.station;
  const isOwn = useEditorState(({ edits }) => editsOf(edits, name).shift !== null);
  const options = useEditorState(({ saved }) => saved.options.shift);
  const draft = useView(({ draftShift }) => draftShift);
  const isUnseen = useView(({ tool, isCorrected }) => tool === 'shift' && !isCorrected);
  const factors = useMemo(() => shownFactors(draft ? given.withShift(draft) : given), [given, draft]);

  function set(shift: Shift | null): void {
    editor.edit({ shifts: [{ station: name, shift }] });
    setView({ isCorrected: true });
  }

  function setFactor(mode: Mode, factor: number): void {
    if (Math.max(factor, 1 / factor) <= MAX_FACTOR) return set(raised(given, mode, Math.log10(factors[mode] / factor)));
    throw new PlanError(`No static shift is a factor of ${factor}.`, 'Most lie between 0.1 and 10.');
  }

  function origin(): string {
    if (!given.correction.shift) return options ? 'None estimated.' : 'The plan estimates none beforehand.';
    const source = isOwn ? 'Yours' : `Estimated by ${options?.tem ? 'TEM' : options?.method}`;
    return `${source}, for the curves in axes at ${Math.round(given.azimuthDeg)}°.`;
  }

  return (
    <section>
      <h3 title="The factor by which the measured resistivity is too high">Static shift</h3>
      <div className="row wrapping">
        {MODES.map((mode) => (
          <label key={mode} className="row">
            <b className={mode}>{mode}</b>
            <NumberField
              isPositive
              field={editor.field(`the ${mode} shift of ${name}`)}
              aria-label={`Shift factor of ${mode}`}
              value={significant(factors[mode], SHOWN_DIGITS)}
              onCommit={(factor) => setFactor(mode, factor ?? 1)}
            />
          </label>
        ))}
        {isOwn && <IconButton icon={X} label="Take your shift back" onClick={() => set(null)} />}
      </div>
      <p className="muted small">{origin()}</p>
      {isUnseen && <p className="small">Tick Corrected to drag a curve.</p>}
      <SolvedShift station={name} />
    </section>
  );
}
