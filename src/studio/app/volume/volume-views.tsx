/** A 3-D model as a depth slice beside a section along a line, or in 3-D. The choices stay while an inversion goes on. */
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { lazy, Suspense, useDeferredValue, useState, type ReactNode } from 'react';
import { lengthText } from '../../../figures/drawing/axes';
import { distanceM, type MapPoint } from '../../../mt/geometry/map-points';
import { clamp, significant } from '../../../mt/numerics/rounding';
import type { Route } from '../../../mt/views/cut';
import type { ArtifactRef } from '../../../plan/results/artifact';
import { Check, Segmented, Select } from '../controls/choices';
import { Loaded, Loading } from '../controls/states';
import { cutQuery, volumeQuery } from '../queries';
import { SectionPlot, type SectionLook } from '../results/section-plot';
import { numberText, sentenceCase } from '../words';
import { DepthSlice } from './depth-slice';
import type { Volume } from './volume';

const Scene = lazy(() => import('./scene'));

export interface DrawnLine extends Route {
  /** The model about whose stations its ends are given. */
  drawnOn: ArtifactRef;
}

export function CutSection({
  of,
  shown,
  line,
  ...look
}: SectionLook & { of: ArtifactRef; shown?: ArtifactRef; line: DrawnLine }) {
  const { from, to, drawnOn } = line;
  return (
    <Loaded
      query={useQuery({ ...cutQuery(of, { from, to }, drawnOn, shown), placeholderData: keepPreviousData })}
      waiting="Cutting the model…"
    >
      {(section) => <SectionPlot {...look} section={section} />}
    </Loaded>
  );
}

interface LogSliderProps {
  label: string;
  span: readonly [number, number];
  value: number;
  text: string;
  onChange: (value: number) => void;
}

const SLIDER_STEPS = 60;

/** Its span and its value are in log10. */
function LogSlider({ label, span: [min, max], value, text, onChange }: LogSliderProps) {
  const step = (max - min) / SLIDER_STEPS;
  return (
    <span className="row">
      <input
        type="range"
        aria-label={label}
        aria-valuetext={text}
        {...{ min, max, step, value }}
        onChange={(event) => onChange(event.target.valueAsNumber)}
      />
      <span className="slider-value">{text}</span>
    </span>
  );
}

/** For the keyboard. */
function LineEnds({ volume, line, onLine }: { volume: Volume; line: Route; onLine: (line: Route) => void }) {
  const places = new Map(volume.view.stations.map((site) => [site.name, volume.toMap(site)]));
  const names = [...places.keys()];
  const stationAt = (point: MapPoint) => names.find((name) => distanceM(places.get(name)!, point) === 0);
  const endSelect = (end: 'from' | 'to', label: string) => (
    <Select
      label={label}
      options={[{ value: '', label: `${label}…` }, ...names.map((name) => ({ value: name, label: name }))]}
      value={stationAt(line[end]) ?? ''}
      onChange={(name) => name && onLine({ ...line, [end]: places.get(name)! })}
    />
  );
  return (
    <span className="row" title="Or drag on the map">
      {endSelect('from', 'Line from')}
      {endSelect('to', 'Line to')}
    </span>
  );
}

const VIEWS = [
  { value: 'cuts', label: 'Slice and section' },
  { value: 'scene', label: '3-D' },
] as const;

/** By default the isosurface lies this far up the colours, and so wraps the conductors. */
const USUAL_LEVEL_SHARE = 0.25;

interface ViewsProps extends SectionLook {
  of: ArtifactRef;
  /** The section goes under the slice. */
  isStacked?: boolean;
  /** What stands beside the section. */
  beside?: (line: DrawnLine) => ReactNode;
}

function Views({ volume, of, isStacked, beside, ...look }: ViewsProps & { volume: Volume }) {
  const { usualDepthM, maxDepthM, usualLine, zEdgesM } = volume.view;
  const { scale, isUnveiled } = look;
  const [view, setView] = useState<(typeof VIEWS)[number]['value']>('cuts');
  const [depthLog, setDepthLog] = useState(Math.log10(usualDepthM));
  const [line, setLine] = useState(usualLine);
  const [levelLog, setLevelLog] = useState(scale.span[0] + USUAL_LEVEL_SHARE * (scale.span[1] - scale.span[0]));
  const [shows, setShows] = useState({ slice: true, section: true, isosurface: true, ground: true });
  // The isosurface takes longest, so it follows its slider when there is time.
  const level = useDeferredValue(levelLog);

  const depthSpan = [Math.log10((zEdgesM[1]! - zEdgesM[0]!) / 2), Math.log10(maxDepthM)] as const;
  const depthM = significant(10 ** clamp(depthLog, ...depthSpan), 2);
  const drawn = line && { ...line, drawnOn: of };
  return (
    <div className={`column volume-views ${view}`}>
      <div className="toolbar">
        <Segmented label="View" options={VIEWS} value={view} onChange={setView} />
        <LogSlider
          label="Depth of the slice"
          span={depthSpan}
          value={depthLog}
          text={`${lengthText(depthM)} deep`}
          onChange={setDepthLog}
        />
        {line && <LineEnds volume={volume} line={line} onLine={setLine} />}
        {view === 'scene' && (
          <>
            {Object.entries(shows).map(([part, isShown]) => (
              <Check key={part} checked={isShown} onChange={(is) => setShows({ ...shows, [part]: is })}>
                {sentenceCase(part)}
              </Check>
            ))}
            <LogSlider
              label="Resistivity of the isosurface"
              span={scale.span}
              value={levelLog}
              text={`${numberText(10 ** levelLog, 2)} Ω·m`}
              onChange={setLevelLog}
            />
          </>
        )}
      </div>
      {view === 'scene' ? (
        <Suspense fallback={<Loading>Loading the 3-D view…</Loading>}>
          <Scene {...{ volume, scale, isUnveiled, depthM, line, level, shows }} />
        </Suspense>
      ) : (
        <div className={`padded ${isStacked ? 'column grow' : 'split'}`}>
          <DepthSlice {...look} volume={volume} depthM={depthM} line={line} onLine={setLine} />
          {drawn && <CutSection {...look} of={of} line={drawn} />}
          {drawn && beside?.(drawn)}
        </div>
      )}
    </div>
  );
}

export function VolumeViews(props: ViewsProps) {
  return (
    <Loaded
      query={useQuery({ ...volumeQuery(props.of), placeholderData: keepPreviousData })}
      waiting="Reading the volume…"
    >
      {(volume) => <Views {...props} volume={volume} />}
    </Loaded>
  );
}
