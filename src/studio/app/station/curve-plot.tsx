import { logPeriod } from '../../../figures/drawing/axes';
import type { Point } from '../../../figures/figure-data';
import type { Component } from '../../../mt/survey/station';
import type { TemCurve } from '../../server/analysis/tem';
import { useMarking } from '../editing/marking';
import { setView, useView } from '../editing/view';
import type { PlotAxis, Scales } from '../plots/axes';
import { cellSpan } from '../plots/cells';
import { itemAt, Line, Marker } from '../plots/marks';
import { Plot } from '../plots/plot';
import { isInBox, type Gestures } from '../plots/pointer';
import type { Zoom } from '../plots/zoom';
import { isInUse, valueOf, type CurvePoint, type Quantity, type Sounding } from '../survey/curve-points';
import { PointWords } from '../survey/point-words';
import { periodAndFrequency } from '../words';
import { cursorAt, indicesUnder } from './cursor';
import { ComponentKey, placeOf, Symbols } from './symbols';

function CursorBand({ sounding, scales: { x, height } }: { sounding: Sounding; scales: Scales }) {
  const { station } = sounding.review;
  const indices = indicesUnder(
    useView(({ cursor }) => cursor),
    station,
  );
  if (indices.length === 0) return null;
  const [from] = cellSpan(station.frequencies, indices[0]!);
  const [, to] = cellSpan(station.frequencies, indices.at(-1)!);
  return <rect className="cursor-band" x={x(from)} width={x(to) - x(from)} height={height} />;
}

/** Rings the values that a result points at. */
function Pointed({
  sounding,
  points,
  quantity,
  scales,
}: {
  sounding: Sounding;
  points: readonly CurvePoint[];
  quantity: Quantity;
  scales: Scales;
}) {
  const cursor = useView((view) => view.cursor);
  const indices = indicesUnder(cursor, sounding.review.station);
  const pointed = points.filter(
    ({ index, component }) => indices.includes(index) && cursor?.components?.includes(component),
  );
  return pointed.map((point) => (
    <Marker
      key={`${point.component} ${point.index}`}
      className={`pointed ${point.component}`}
      at={placeOf(point, quantity, scales)}
      shape="halo"
    />
  ));
}

export interface Backdrop {
  sounding: Sounding;
  kind: 'neighbour' | 'raw';
}

interface CurvePlotProps {
  label: string;
  sounding: Sounding;
  components: readonly Component[];
  quantity: Quantity;
  x: PlotAxis;
  y: PlotAxis;
  zoom: Zoom;
  /** Curves that are drawn as lines behind. */
  backdrops?: readonly Backdrop[];
  /** What a drag does while the Shift tool is chosen. By default it does nothing. */
  shifting?: Gestures;
  tem?: TemCurve;
  /** Whether the labels of periods stand under it. */
  isLowest?: boolean;
}

export function CurvePlot({
  sounding,
  components,
  quantity,
  backdrops = [],
  shifting,
  tem,
  isLowest,
  ...plot
}: CurvePlotProps) {
  const marking = useMarking();
  const isShifting = useView(({ tool }) => tool === 'shift');
  const { review } = sounding;
  const points = components.flatMap((component) => sounding.pointsOf(component));
  const pointAt = (at: Point, scales: Scales) => itemAt(points, (point) => placeOf(point, quantity, scales), at);

  const marks: Gestures = {
    onClick(at, scales) {
      const point = pointAt(at, scales);
      if (point) marking.toggle({ review, points: [point] });
      setView({ cursor: cursorAt(point?.frequency ?? 10 ** -scales.x.invert(at[0])) });
    },
    onDragged(drag, scales) {
      marking.mark([{ review, points: points.filter((point) => isInBox(placeOf(point, quantity, scales), drag)) }]);
    },
  };

  function tip(at: Point, scales: Scales) {
    const point = pointAt(at, scales);
    if (!point) return null;
    return (
      <>
        <b>{periodAndFrequency(point.frequency)}</b>
        <PointWords points={[point]} />
      </>
    );
  }

  function backdropLines({ sounding: behind, kind }: Backdrop, { x, y }: Scales) {
    return components.map((component) => {
      const used = behind.pointsOf(component).filter(isInUse);
      const line = used.map((point): Point => [x(logPeriod(point.frequency)), y(valueOf(point, quantity))]);
      return (
        <Line key={`${behind.review.station.name} ${component}`} className={`${kind} ${component}`} points={line} />
      );
    });
  }

  return (
    <Plot
      {...plot}
      {...(isShifting ? shifting : marks)}
      margins={isLowest ? {} : { bottom: 8 }}
      dragShape={isShifting ? undefined : 'box'}
      cursor={isShifting ? shifting && 'ns-resize' : 'crosshair'}
      tip={tip}
    >
      {(scales) => (
        <>
          <CursorBand sounding={sounding} scales={scales} />
          {backdrops.flatMap((backdrop) => backdropLines(backdrop, scales))}
          <Symbols station={review.station} points={points} quantity={quantity} scales={scales} />
          <Pointed sounding={sounding} points={points} quantity={quantity} scales={scales} />
          {tem?.gates.map(({ frequency, resistivity }, i) => (
            <Marker
              key={i}
              className="tem"
              at={[scales.x(logPeriod(frequency)), scales.y(Math.log10(resistivity))]}
              shape="up"
            />
          ))}
          <ComponentKey components={components} />
          {points.length === 0 && components.length > 0 && (
            <text className="site-name" x={scales.width / 2} y={scales.height / 2} textAnchor="middle">
              Not measured
            </text>
          )}
        </>
      )}
    </Plot>
  );
}
