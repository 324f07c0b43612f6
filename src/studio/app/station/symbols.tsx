/** A station's values on a plot. Those that look alike share a path, which the browser draws far sooner. */
import { logPeriod } from '../../../figures/drawing/axes';
import type { Point } from '../../../figures/figure-data';
import { groupBy } from '../../../mt/numerics/arrays';
import { clamp } from '../../../mt/numerics/rounding';
import type { Component, Station } from '../../../mt/survey/station';
import type { Scales } from '../plots/axes';
import { errorBarPath, Marker, markerPath, type Shape } from '../plots/marks';
import { errorOf, isInUse, valueOf, type CurvePoint, type Quantity, type Status } from '../survey/curve-points';
import { COMPONENT_NAMES } from '../survey/point-words';

const COMPONENT_SHAPES: Record<Component, Shape> = {
  xy: 'circle',
  yx: 'square',
  xx: 'up',
  yy: 'down',
  tx: 'circle',
  ty: 'square',
};

const STATUS_SHAPES: Partial<Record<Status, Shape>> = { masked: 'cross', dropped: 'plus' };

/** A value beyond the axis is drawn this far inside its end, where it can still be picked. */
const EDGE_PX = 4;

/** Symbols shrink where periods are closer than this, down to a share of their size. */
const CROWDING = { roomPx: 8, minSize: 0.6 };

function markerSize({ frequencies }: Station, { x }: Scales): number {
  const lengthPx = x(logPeriod(frequencies.at(-1)!)) - x(logPeriod(frequencies[0]!));
  return clamp(lengthPx / frequencies.length / CROWDING.roomPx, CROWDING.minSize, 1);
}

export function placeOf(point: CurvePoint, quantity: Quantity, { x, y, height }: Scales): Point {
  return [x(logPeriod(point.frequency)), clamp(y(valueOf(point, quantity)), EDGE_PX, height - EDGE_PX)];
}

interface SymbolsProps {
  station: Station;
  points: readonly CurvePoint[];
  quantity: Quantity;
  scales: Scales;
}

export function Symbols({ station, points, quantity, scales }: SymbolsProps) {
  const size = markerSize(station, scales);
  const pathOf = (alike: readonly CurvePoint[], shape: Shape) =>
    alike.map((point) => markerPath(placeOf(point, quantity, scales), shape, size)).join('');

  function barOf(point: CurvePoint): string {
    const value = valueOf(point, quantity);
    const error = errorOf(point, quantity);
    if (error === null || !isInUse(point)) return '';
    return errorBarPath(scales.x(logPeriod(point.frequency)), scales.y(value - error), scales.y(value + error));
  }

  function classOf(point: CurvePoint): string {
    const isOffAxis = placeOf(point, quantity, scales)[1] !== scales.y(valueOf(point, quantity));
    return `value ${point.component} ${point.status} ${isOffAxis ? 'off-axis' : ''}`;
  }

  return [...groupBy(points, classOf)].map(([className, alike]) => {
    const { component, status } = alike[0]!;
    return (
      <g key={className} className={className}>
        <path className="error-bar" d={alike.map(barOf).join('')} />
        {(status === 'suspect' || status === 'overruled') && <path className="ring" d={pathOf(alike, 'halo')} />}
        <path className="marker" d={pathOf(alike, STATUS_SHAPES[status] ?? COMPONENT_SHAPES[component])} />
      </g>
    );
  });
}

const KEY_ENTRY_PX = 38;

export function ComponentKey({ components }: { components: readonly Component[] }) {
  return components.toSorted().map((component, i) => (
    <g key={component} className={`component-key ${component}`} transform={`translate(${12 + i * KEY_ENTRY_PX} 11)`}>
      <Marker at={[0, 0]} shape={COMPONENT_SHAPES[component]} />
      <text x={7} dy="0.33em">
        {COMPONENT_NAMES[component]}
      </text>
    </g>
  ));
}
