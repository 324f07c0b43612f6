import { X } from 'lucide-react';
import { wrapAngle } from '../../../mt/numerics/angles';
import { rounded } from '../../../mt/numerics/rounding';
import { Button, IconButton } from '../controls/button';
import { NumberField } from '../controls/fields';
import type { Typed } from '../controls/refusals';
import { useStrikeDeg } from '../survey/use-soundings';
import { useSurvey, type OpenSurvey } from '../survey/use-survey';
import { useEditor, useEditorState } from './use-editor';
import { setView, useView } from './view';

function estimateText(estimates: OpenSurvey['estimates']): string {
  if (!estimates) return 'The data are being analysed.';
  const { strike } = estimates;
  return strike
    ? `The data give ${Math.round(strike.strikeDeg)}° ± ${Math.ceil(strike.uncertaintyDeg)}°.`
    : 'The data give none, so that is only a choice of axes.';
}

/** The whole survey's strike. The curves follow the slider, and the plan takes the value at which it is let go. */
export function StrikeControl() {
  const editor = useEditor();
  const { estimates } = useSurvey();
  const given = useEditorState(({ edits }) => edits.settings.strike);
  const isGiven = given !== undefined;
  const draftDeg = useView(({ draftStrikeDeg }) => draftStrikeDeg);
  const strikeDeg = useStrikeDeg();

  function set(strike: number | null, typed?: Typed): void {
    editor.edit({ settings: { strike } }, typed);
    setView({ draftStrikeDeg: null, isTurned: true });
  }

  function letGo(): void {
    if (draftDeg !== null) set(draftDeg);
  }

  return (
    <section>
      <h3>Strike of the survey</h3>
      <div className="row">
        <input
          className="grow"
          type="range"
          aria-label="Strike"
          min={0}
          max={179}
          value={wrapAngle(strikeDeg - 90, 180) + 90}
          onChange={(event) => setView({ draftStrikeDeg: event.target.valueAsNumber, isTurned: true })}
          onPointerUp={letGo}
          onKeyUp={({ key }) => key !== 'Tab' && letGo()}
        />
        <NumberField
          field={editor.field('strike')}
          aria-label="Strike in degrees east of north"
          value={rounded(strikeDeg, 1)}
          onCommit={set}
        />
        {isGiven && <IconButton icon={X} label="Leave the strike to the data" onClick={() => set(null)} />}
      </div>
      {draftDeg === null || draftDeg === given ? (
        <p className="muted small">
          {isGiven ? 'Set by you.' : 'Not set: a run takes that of the data.'} {estimateText(estimates)}
        </p>
      ) : (
        <p className="row spread muted small">
          Shown, but not the plan&apos;s.
          <Button onClick={() => setView({ draftStrikeDeg: null })}>Show the plan&apos;s</Button>
        </p>
      )}
    </section>
  );
}
