/** Maps at chosen depths, gridded between the stations' 1-D models. */
import { griddingWeights, reachOf, type Gridding } from '../geometry/gridding';
import type { PlacedStation } from '../geometry/layout';
import { valueAt } from '../model/grid';
import type { Inversion } from '../model/inversion';
import { gridOf } from '../model/model';
import { range } from '../numerics/arrays';
import { cellAt, midpoints } from '../numerics/cells';
import { extent, sum } from '../numerics/statistics';

/** Values are log10 resistivities. */
export interface DepthLevel {
  depthM: number;
  /** One a station. */
  atStations: number[];
  /** From south to north, then from west to east; null where no station is within reach. */
  grid: (number | null)[][];
}

export interface DepthMaps {
  stations: readonly PlacedStation[];
  northEdgesM: number[];
  eastEdgesM: number[];
  levels: DepthLevel[];
}

const CELLS_PER_SIDE = 60;

/** The grid reaches past the stations on each side, by this fraction of their extent. */
const MARGIN = 0.1;

/** Across a line of stations the grid is still wide enough for their reach on both sides. */
function gridEdgesM(positionsM: readonly number[], reachM: number): number[] {
  const [first, last] = extent(positionsM);
  const middle = (first + last) / 2;
  const half = Math.max(2 * reachM, (last - first) * (1 + 2 * MARGIN)) / 2;
  const low = middle - half;
  const high = middle + half;
  return range(CELLS_PER_SIDE + 1).map((k) => low + ((high - low) * k) / CELLS_PER_SIDE);
}

function weightedSum(weights: readonly (readonly [number, number])[], values: readonly number[]): number | null {
  if (weights.length === 0) return null;
  return sum(weights.map(([station, weight]) => weight * values[station]!));
}

/** `section` has a column for each of its stations, and `stations` are some of those. */
export function mapDepths(
  section: Inversion,
  stations: readonly PlacedStation[],
  options: { gridding: Gridding; depthsM: readonly number[] },
): DepthMaps {
  const reachM = reachOf(stations);
  const northingsM = stations.map(({ northM }) => northM);
  const eastingsM = stations.map(({ eastM }) => eastM);
  const northEdgesM = gridEdgesM(northingsM, reachM);
  const eastEdgesM = gridEdgesM(eastingsM, reachM);
  const weightsAt = griddingWeights(stations, options.gridding, reachM);
  const weights = midpoints(northEdgesM).map((northM) =>
    midpoints(eastEdgesM).map((eastM) => weightsAt({ northM, eastM })),
  );

  const layers = gridOf(section.model);
  const columnOf = new Map(section.stations.map(({ name }, column) => [name, column]));
  const levels = options.depthsM.map((depthM) => {
    const layer = cellAt(layers.zEdgesM, depthM);
    const atStations = stations.map(({ station }) => valueAt(layers, 0, columnOf.get(station.name)!, layer)!);
    const grid = weights.map((row) => row.map((cellWeights) => weightedSum(cellWeights, atStations)));
    return { depthM, atStations, grid };
  });
  return { stations, northEdgesM, eastEdgesM, levels };
}
