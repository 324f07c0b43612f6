/** The symbols of curves. Their colour is that of the text around them. */
import { least } from 'd3-array';
import { px } from '../../../figures/drawing/svg';
import type { Point } from '../../../figures/figure-data';
import type { Scales } from './axes';
import { pixelsBetween } from './pointer';

const circle = (r: number): string => `m${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

/** By their size, which is usually 1. Each starts from its middle, so that many can share a path. */
const SHAPES = {
  circle: (size: number) => circle(3.4 * size),
  halo: (size: number) => circle(6.5 * size),
  square: (size: number) => `m${-3 * size} ${-3 * size}h${6 * size}v${6 * size}h${-6 * size}z`,
  cross: (size: number) =>
    `m${-3.5 * size} ${-3.5 * size}l${7 * size} ${7 * size}m0 ${-7 * size}l${-7 * size} ${7 * size}`,
  plus: (size: number) => `m${-4 * size} 0h${8 * size}m${-4 * size} ${-4 * size}v${8 * size}`,
  up: (size: number) => `m0 ${-4 * size}l${4 * size} ${7 * size}h${-8 * size}z`,
  down: (size: number) => `m0 ${4 * size}l${4 * size} ${-7 * size}h${-8 * size}z`,
};

export type Shape = keyof typeof SHAPES;

/** How near the pointer must come to a symbol. */
const REACH_PX = 12;

export const markerPath = ([x, y]: Point, shape: Shape, size = 1): string => `M${px(x)} ${px(y)}${SHAPES[shape](size)}`;

export function Marker({ at, shape, className = '' }: { at: Point; shape: Shape; className?: string }) {
  return <path className={`marker ${className}`} d={markerPath(at, shape)} />;
}

export function errorBarPath(x: number, from: number, to: number): string {
  return `M${px(x)} ${px(from)}V${px(to)}m-2 0h4M${px(x - 2)} ${px(from)}h4`;
}

export function Line({ points, className }: { points: readonly Point[]; className: string }) {
  return <polyline className={`line ${className}`} points={points.join(' ')} />;
}

/** The item that the pointer is on. */
export function itemAt<Item>(items: readonly Item[], placeOf: (item: Item) => Point, at: Point, reachPx = REACH_PX) {
  const nearest = least(items, (item) => pixelsBetween(placeOf(item), at));
  return nearest && pixelsBetween(placeOf(nearest), at) <= reachPx ? nearest : undefined;
}

/** A frame around one column of a pseudosection. Nothing for −1. */
export function ColumnMark({ column, scales: { x, height } }: { column: number; scales: Scales }) {
  return column < 0 ? null : (
    <rect className="selected-column" x={x(column)} width={x(column + 1) - x(column)} height={height} />
  );
}
