import { MapPinOff } from 'lucide-react';
import { useMemo } from 'react';
import { ELLIPSE_COLOURINGS, type EllipseColouring } from '../../../figures/tensors/ellipse-colours';
import { clamp } from '../../../mt/numerics/rounding';
import { periodExtent } from '../../../mt/survey/frequencies';
import { hasFullTensor, hasTipper } from '../../../mt/survey/station';
import { Button } from '../controls/button';
import { Check, Select, type Option } from '../controls/choices';
import { Empty, Warnings } from '../controls/states';
import { useEditorState } from '../editing/use-editor';
import { ColourBar } from '../plots/colour-bar';
import { go } from '../shell/place';
import { GradeMark } from '../survey/grade-mark';
import { GRADES, type Grade } from '../survey/review';
import { StationFacts } from '../survey/station-facts';
import { useSelected, useSurvey } from '../survey/use-survey';
import { counted, numberText, periodAndFrequency } from '../words';
import { setMapView, useMapView } from './map-view';
import { ProfileControl } from './profile-control';
import { SurveyMap } from './survey-map';
import { TransmitterControl } from './transmitter';

const ELLIPSES: Option<EllipseColouring | 'none'>[] = [
  { value: 'none', label: 'No ellipses' },
  { value: 'skew', label: 'Ellipses: skew' },
  { value: 'phiMin', label: 'Ellipses: minimum phase' },
  { value: 'phiMax', label: 'Ellipses: maximum phase' },
  { value: 'phiMean', label: 'Ellipses: mean phase' },
  { value: 'ellipticity', label: 'Ellipses: ellipticity' },
];

const PERIOD_STEP_DECADES = 0.1;

function Summary({ periodsS }: { periodsS: readonly number[] }) {
  const { reviews, layout, isChecked, standingOf } = useSurvey();
  const warnings = useEditorState(({ survey }) => survey.warnings);
  const absent = useEditorState(({ saved }) => saved.absent);
  const grades = useMemo(
    () => (isChecked ? reviews.map((review) => standingOf(review).grade) : []),
    [isChecked, reviews, standingOf],
  );
  const ofAbsent = absent.length > 0 ? [`Your tables name stations that are not here: ${absent.join(', ')}.`] : [];
  return (
    <section>
      <h3>Survey</h3>
      <p>
        {counted(reviews.length, 'station')}, {periodsS.map((periodS) => numberText(periodS)).join(' to ')} s
        {layout.unplaced.length > 0 && `; ${layout.unplaced.length} with no position`}
      </p>
      {isChecked &&
        (Object.keys(GRADES) as Grade[]).map((grade) => (
          <p key={grade} className="row">
            <GradeMark grade={grade} />
            <span className="grow">{GRADES[grade]}</span>
            {grades.filter((own) => own === grade).length}
          </p>
        ))}
      <Warnings warnings={[...ofAbsent, ...warnings]} />
    </section>
  );
}

export function MapScreen() {
  const { layout } = useSurvey();
  const selected = useSelected();
  const stations = useEditorState(({ survey }) => survey.stations);
  const view = useMapView();
  const [shortestS, longestS] = useMemo(() => periodExtent(stations), [stations]);
  const periodS = clamp(view.periodS ?? Math.sqrt(shortestS * longestS), shortestS, longestS);
  const isPlaced = layout.placed.length > 0;
  const hasEllipses = useMemo(() => stations.some(hasFullTensor), [stations]);
  const hasArrows = useMemo(() => stations.some(hasTipper), [stations]);
  return (
    <>
      <div className="toolbar">
        {hasEllipses ? (
          <Select
            label="Phase tensors"
            options={ELLIPSES}
            value={view.colourBy ?? 'none'}
            onChange={(by) => setMapView({ colourBy: by === 'none' ? null : by })}
          />
        ) : (
          <span className="muted">No ellipses: no station has all four impedance elements.</span>
        )}
        {hasArrows && (
          <Check
            checked={view.showsArrows}
            onChange={(showsArrows) => setMapView({ showsArrows })}
            hint="Real arrows are dark or white, and imaginary ones purple"
          >
            Induction arrows
          </Check>
        )}
        <Check checked={view.showsNames} onChange={(showsNames) => setMapView({ showsNames })}>
          Names
        </Check>
        {(view.colourBy !== null || view.showsArrows) && (
          <label className="row">
            Period
            <input
              className="period-slider"
              type="range"
              min={Math.log10(shortestS)}
              max={Math.log10(longestS)}
              step={PERIOD_STEP_DECADES}
              value={Math.log10(periodS)}
              aria-valuetext={periodAndFrequency(1 / periodS)}
              onChange={(event) => setMapView({ periodS: 10 ** event.target.valueAsNumber })}
            />
            {periodAndFrequency(1 / periodS)}
          </label>
        )}
      </div>
      <div className="split">
        {isPlaced ? (
          <div className="column grow padded">
            <SurveyMap periodS={periodS} />
            {view.colourBy && hasEllipses && (
              <div className="legend">
                <ColourBar scale={ELLIPSE_COLOURINGS[view.colourBy].colours} />
                <span>All of one length. A dashed one has large errors.</span>
              </div>
            )}
          </div>
        ) : (
          <Empty icon={MapPinOff} title="The files give no positions">
            <p>Name a table of them as coordinates on the Plan screen. The curves can be edited without.</p>
          </Empty>
        )}
        <aside className="inspector" aria-label="About the survey">
          <section>
            <StationFacts review={selected} />
            <Button onClick={() => go({ screen: 'station' })}>Show its curves</Button>
          </section>
          {isPlaced && <ProfileControl />}
          {isPlaced && <TransmitterControl />}
          <Summary periodsS={[shortestS, longestS]} />
        </aside>
      </div>
    </>
  );
}
