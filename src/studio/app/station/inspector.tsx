import { COMPONENTS } from '../../../mt/survey/station';
import { Button } from '../controls/button';
import { toggleStation } from '../editing/marking';
import { StrikeControl } from '../editing/strike-control';
import { useEditor } from '../editing/use-editor';
import { useView } from '../editing/view';
import type { Sounding } from '../survey/curve-points';
import { COMPONENT_NAMES, PointWords } from '../survey/point-words';
import { StationFacts } from '../survey/station-facts';
import { counted, periodAndFrequency, periodText } from '../words';
import { indicesUnder } from './cursor';
import { FlagList } from './flag-list';
import { ShiftControl } from './shift-control';

/** What the keys would edit. It is read out as it changes. */
function Selection({ sounding }: { sounding: Sounding }) {
  const { station } = sounding.review;
  const cursor = useView((view) => view.cursor);
  const indices = indicesUnder(cursor, station);
  const pointer = cursor?.components && (
    <p className="small">
      The fit points at {cursor.components.map((component) => COMPONENT_NAMES[component]).join(' and ')}, which is
      ringed.
    </p>
  );
  const [first, last] = [indices[0], indices.at(-1)].map((index) => station.frequencies[index ?? -1]);
  if (first === undefined || last === undefined) {
    return <p className="muted small">← and → select a period, and say why its values were flagged.</p>;
  }
  if (indices.length > 1) {
    return (
      <>
        <h3>
          {counted(indices.length, 'period')}, {periodText(first)} to {periodText(last)}
        </h3>
        {pointer}
      </>
    );
  }
  const points = COMPONENTS.flatMap((component) =>
    sounding.pointsOf(component).filter(({ index }) => index === indices[0]),
  );
  return (
    <>
      <h3>{periodAndFrequency(first)}</h3>
      {pointer}
      <PointWords points={points} />
    </>
  );
}

export function Inspector({ sounding, given }: { sounding: Sounding; given: Sounding }) {
  const editor = useEditor();
  const { review, azimuthDeg, misalignmentDeg, angles, correction } = sounding;
  return (
    <aside className="inspector" aria-label="About the station">
      <section>
        <StationFacts review={review} />
        <p className="muted small">
          x is {Math.round(azimuthDeg)}° east of north.
          {sounding.isMixed && ' Here each value is made of all four measured ones, and they are masked together.'}
          {Math.round(misalignmentDeg) !== 0 && ' Without a full tensor it cannot be turned onto the strike.'}
        </p>
        {angles && (
          <p className="muted small">
            A twist of {angles.twistDeg.toFixed(1)}° and a shear of {angles.shearDeg.toFixed(1)}° are removed.
          </p>
        )}
        {correction.distortion && !angles && (
          <p className="muted small">Its twist and shear cannot be found, and stay.</p>
        )}
        <Button onClick={() => editor.edit(toggleStation(review))}>
          {review.isMaskedWhole ? 'Bring the station back' : 'Mask the station'}
        </Button>
      </section>
      <ShiftControl given={given} />
      <StrikeControl />
      <section aria-live="polite">
        <Selection sounding={sounding} />
      </section>
      <FlagList review={review} />
    </aside>
  );
}
