/** The ground between stations, of which only their own heights are known. */
import { bisector } from 'd3-array';
import { maximum, minimum } from '../../numerics/statistics';
import type { Point } from './earth';

/** About 35°. A steeper step between two stations comes of projecting them onto the line, or of a wrong elevation. */
const MAX_GROUND_SLOPE = 0.7;

/** Each point lies midway between the highest and the lowest ground that the others allow it. */
export function withoutCliffs(points: readonly Point[]): Point[] {
  return points.map(([yM]) => {
    const highestZM = minimum(points.map(([otherM, zM]) => zM + MAX_GROUND_SLOPE * Math.abs(yM - otherM)));
    const lowestZM = maximum(points.map(([otherM, zM]) => zM - MAX_GROUND_SLOPE * Math.abs(yM - otherM)));
    return [yM, (highestZM + lowestZM) / 2];
  });
}

/** A Catmull–Rom spline, level beyond the ends. Straight lines would put a bend, and its charges, at every station. */
export function smoothGround(points: readonly Point[]): (yM: number) => number {
  const byY = bisector(([yM]: Point) => yM);
  function slopeAt(i: number): number {
    const before = points[i - 1];
    const after = points[i + 1];
    return before && after ? (after[1] - before[1]) / (after[0] - before[0]) : 0;
  }
  return (yM) => {
    const next = byY.right(points, yM);
    if (next === 0) return points[0]![1];
    if (next === points.length) return points.at(-1)![1];
    const [leftM, leftZM] = points[next - 1]!;
    const [rightM, rightZM] = points[next]!;
    const t = (yM - leftM) / (rightM - leftM);
    const bowM = (rightM - leftM) * t * (1 - t) * ((1 - t) * slopeAt(next - 1) - t * slopeAt(next));
    return leftZM + t * t * (3 - 2 * t) * (rightZM - leftZM) + bowM;
  };
}
