import { gridShape, groundCells, valueAt } from '../model/grid';
import type { Inversion } from '../model/inversion';
import { gridOf } from '../model/model';

/** The trade-off of misfit against roughness, and its corner (Hansen 1992, SIAM Review 34, 561). */

export interface TradeOffPoint {
  rms: number;
  roughness: number;
}

export interface TradeOff<Point> {
  /** The points that no other beats in both respects, from the smoothest to the best fitted. */
  front: Point[];
  /** Null unless the front bends towards low misfit and low roughness. */
  corner: Point | null;
}

/** A point at a smaller `distance` from a chord is on it. */
const MIN_BEND = 0.03;

/** Over a smaller range than this ratio, in either respect, a bend is only where the iterations happened to stop. */
const MIN_RANGE = 1.05;

/** A uniform model has no roughness, and so no place on a log axis. */
export const isOnLogAxes = ({ rms, roughness }: TradeOffPoint): boolean => rms > 0 && roughness > 0;

function frontOf<Point extends TradeOffPoint>(points: readonly Point[]): Point[] {
  const front: Point[] = [];
  for (const point of points.toSorted((a, b) => a.roughness - b.roughness || a.rms - b.rms)) {
    if (point.rms < (front.at(-1)?.rms ?? Infinity)) front.push(point);
  }
  return front;
}

/**
 * How far a point lies on the good side of the chord between two others, on log axes: as the area of their triangle, and
 * as the distance at which the chord is the diagonal of a unit square.
 */
function bendAt(point: TradeOffPoint, smooth: TradeOffPoint, best: TradeOffPoint): { area: number; distance: number } {
  const width = Math.log(best.roughness / smooth.roughness);
  const height = Math.log(smooth.rms / best.rms);
  if (Math.min(width, height) < Math.log(MIN_RANGE)) return { area: 0, distance: 0 };
  const depth = 1 - Math.log(point.roughness / smooth.roughness) / width - Math.log(point.rms / best.rms) / height;
  return { area: (depth * width * height) / 2, distance: depth / Math.SQRT2 };
}

/**
 * The point that makes the largest triangle with the best-fitted one and any smoother one. Unlike curvature, this needs
 * few points. The smoothest is not always the one to take, since the curve levels off again towards a uniform earth.
 */
function cornerOf<Point extends TradeOffPoint>(front: readonly Point[]): Point | null {
  let corner: Point | null = null;
  let greatestArea = 0;
  for (const [index, point] of front.entries()) {
    for (const smooth of front.slice(0, index)) {
      const { area, distance } = bendAt(point, smooth, front.at(-1)!);
      if (distance < MIN_BEND || area <= greatestArea) continue;
      corner = point;
      greatestArea = area;
    }
  }
  return corner;
}

export function tradeOffOf<Point extends TradeOffPoint>(points: readonly Point[]): TradeOff<Point> {
  const front = frontOf(points.filter(isOnLogAxes));
  return { front, corner: cornerOf(front) };
}

/**
 * The sum of squared differences of log10 ρ between neighbouring cells (Constable, Parker and Constable 1987, their R₁).
 * Each solver has a roughness of its own, which changes with its smoothing weights; this one is of the model alone.
 */
export function roughnessOf({ model }: Pick<Inversion, 'model'>): number {
  const grid = gridOf(model);
  const { nx, ny, nz } = gridShape(grid);
  // Layered models that only stand side by side are no neighbours.
  const hasSideNeighbours = model.kind !== 'layered';
  let total = 0;
  for (const { ix, iy, iz, log10Rho } of groundCells(grid)) {
    const neighbours = [
      iz + 1 < nz ? valueAt(grid, ix, iy, iz + 1) : null,
      iy + 1 < ny && hasSideNeighbours ? valueAt(grid, ix, iy + 1, iz) : null,
      ix + 1 < nx ? valueAt(grid, ix + 1, iy, iz) : null,
    ];
    for (const neighbour of neighbours) {
      if (neighbour !== null) total += (neighbour - log10Rho) ** 2;
    }
  }
  return total;
}
