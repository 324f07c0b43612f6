/** A model on the solver's mesh, as a result: in columns that follow the ground, without the air and the sea. */
import { range } from 'd3-array';
import { SECTION_X_EDGES_M, type Model } from '../../model/model';
import { midpoints } from '../../numerics/cells';
import { extent, maximum, minimum } from '../../numerics/statistics';
import { layerPlacer } from './cell-averages';
import { depthsOf, modelEdgesM, type SectionMesh } from './section-mesh';

/** From the highest ground to the lowest under the line, the grid has at most this many rows, and this many to the mesh's top layer. */
const MAX_RELIEF_ROWS = 80;
const MAX_ROWS_PER_TOP_LAYER = 4;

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

/** The model's z starts at the highest ground, which in the mesh is at `topZM`. */
export function drapedModel(mesh: SectionMesh, log10Rho: Float64Array): { model: Model; topZM: number } {
  const yEdgesM = modelEdgesM(mesh);
  const layerEdgesZM = midpoints(yEdgesM).map(layerPlacer(mesh));
  const topZM = minimum(layerEdgesZM.map((edgesZM) => edgesZM[0]!));
  const drapedZM = layerEdgesZM.map((edgesZM) => edgesZM.map((zM) => zM - topZM));
  const groundsM = drapedZM.map((edgesZM) => edgesZM[0]!);
  const edges = { xEdgesM: SECTION_X_EDGES_M, yEdgesM, zEdgesM: rowEdgesM(mesh, groundsM) };
  const sea = mesh.sea && { seaLevelZM: mesh.sea.levelZM - topZM };
  return { model: { kind: 'section', mesh: { ...edges, drapedZM }, log10Rho, ...sea }, topZM };
}
