/** A model on a mesh that follows the ground, as the level grid that everything after an inversion takes. */
import { pairs, range, transpose } from 'd3-array';
import type { GridModel } from '../../model/grid';
import { cellAt, midpoints } from '../../numerics/cells';
import { extent, maximum, minimum } from '../../numerics/statistics';
import { layerPlacer } from './cell-averages';
import { depthsOf, modelEdgesM, modelShapeOf, type SectionMesh } from './section-mesh';

/** From the highest ground to the lowest under the line, the grid has at most this many rows, and this many to the mesh's top layer. */
const MAX_RELIEF_ROWS = 80;
const MAX_ROWS_PER_TOP_LAYER = 4;

/** The mean of a column's layers between two depths. The top layer reaches up, and the last down, as far as need be. */
function meanBetween(edgesZM: readonly number[], values: ArrayLike<number>, topZM: number, baseZM: number): number {
  const first = cellAt(edgesZM, topZM);
  const last = cellAt(edgesZM, baseZM);
  let integral = 0;
  for (let layer = first; layer <= last; layer++) {
    const fromZM = layer === first ? topZM : edgesZM[layer]!;
    const toZM = layer === last ? baseZM : edgesZM[layer + 1]!;
    integral += values[layer]! * (toZM - fromZM);
  }
  return integral / (baseZM - topZM);
}

/** Rows are thin down to the lowest ground under the line. A deep sea beside it would make them thick if it counted. */
function rowEdgesM(mesh: SectionMesh, groundsM: readonly number[]): number[] {
  const depthsM = depthsOf(mesh);
  const [first, last] = extent(mesh.stationColumns.map((column) => mesh.modelColumns[column]!));
  const reliefM = maximum(groundsM.slice(first, last + 1));
  const nReliefRows = Math.min(MAX_RELIEF_ROWS, Math.floor((MAX_ROWS_PER_TOP_LAYER * reliefM) / depthsM[1]!));
  const reliefEdgesM = range(nReliefRows).map((row) => (row * reliefM) / nReliefRows);
  // Level rows cut across those that follow the ground, and would blur them if they were as thick.
  const halvedM = [...depthsM, ...midpoints(depthsM)].sort((a, b) => a - b);
  const edgesM = nReliefRows > 0 ? [...reliefEdgesM, ...halvedM.map((depthM) => reliefM + depthM)] : depthsM;
  const lowestM = maximum(groundsM);
  const hasRowUnderAll = lowestM <= edgesM.at(-2)!;
  return hasRowUnderAll ? edgesM : [...edgesM, 2 * Math.max(lowestM, edgesM.at(-1)!)];
}

/** The grid's z starts at the highest ground, which in the mesh is at `topZM`. Sea is left out, as air is. */
export function gridOfMesh(mesh: SectionMesh, log10Rho: Float64Array): { model: GridModel; topZM: number } {
  const { nLayers } = modelShapeOf(mesh);
  const yEdgesM = modelEdgesM(mesh);
  const layerEdgesZM = midpoints(yEdgesM).map(layerPlacer(mesh));
  const topZM = minimum(layerEdgesZM.map((edgesZM) => edgesZM[0]!));
  const groundsM = layerEdgesZM.map((edgesZM) => edgesZM[0]! - topZM);
  const zEdgesM = rowEdgesM(mesh, groundsM);

  const columns = layerEdgesZM.map((edgesZM, column) => {
    const values = log10Rho.subarray(column * nLayers);
    return pairs(zEdgesM, (upperM, lowerM) => {
      const isAboveGround = topZM + (upperM + lowerM) / 2 < edgesZM[0]!;
      return isAboveGround ? null : meanBetween(edgesZM, values, topZM + upperM, topZM + lowerM);
    });
  });
  return { model: { xEdgesM: null, yEdgesM, zEdgesM, log10Rho: transpose(columns).flat() }, topZM };
}
