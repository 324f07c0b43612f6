/** The resistivities that a solver found, on its own mesh, and the level grid through which all else samples them. */
import { pairs } from 'd3-array';
import { cellAt } from '../numerics/cells';
import { groundAtM, sampleAt, type Edges, type Grid } from './grid';

/** Layered models stand side by side, one column each, and each hangs from its own station. */
export type ModelKind = 'layered' | 'section' | 'volume';

export interface Mesh extends Edges {
  /**
   * Of a section whose layers follow the ground: their edges in each column, from the ground down. The cells then go down
   * one column after another, and `zEdgesM` are only the level rows that it is shown in.
   */
  drapedZM?: readonly (readonly number[])[];
}

export interface Model {
  kind: ModelKind;
  mesh: Mesh;
  /** Unless the mesh is draped, as in a `Grid`. */
  log10Rho: Float64Array;
  /** What is not ground is sea below this, and air above. Absent where there is no sea, or it is not recorded. */
  seaLevelZM?: number;
}

/** Only a volume changes along x. The others are a slab one metre thick. */
export const SECTION_X_EDGES_M: readonly number[] = [-0.5, 0.5];

/** `grid` holds log10 ρ. */
export function levelModel(kind: ModelKind, { values, ...mesh }: Grid): Model {
  return { kind, mesh, log10Rho: values };
}

/** The mean of a column's layers between two depths. The top layer reaches up, and the last down, as far as need be. */
function meanBetween(edgesZM: readonly number[], values: Float64Array, topZM: number, baseZM: number): number {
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

function inLevelRows(log10Rho: Float64Array, drapedZM: NonNullable<Mesh['drapedZM']>, zEdgesM: readonly number[]) {
  const rows = pairs(zEdgesM, (upperM, lowerM) =>
    drapedZM.map((edgesZM, column) => {
      const isAboveGround = (upperM + lowerM) / 2 < edgesZM[0]!;
      const layers = log10Rho.subarray(column * (edgesZM.length - 1));
      return isAboveGround ? NaN : meanBetween(edgesZM, layers, upperM, lowerM);
    }),
  );
  return Float64Array.from(rows.flat());
}

const grids = new WeakMap<Model, Grid>();

/** log10 ρ of any model. */
export function gridOf(model: Model): Grid {
  const { drapedZM, ...edges } = model.mesh;
  if (!drapedZM) return { ...edges, values: model.log10Rho };
  if (!grids.has(model)) grids.set(model, { ...edges, values: inLevelRows(model.log10Rho, drapedZM, edges.zEdgesM) });
  return grids.get(model)!;
}

/** log10 ρ of the model's own cell at a depth below the ground, or of the nearest. Null where that is not ground. */
export function valueBelowGround(model: Model, xM: number, yM: number, depthM: number): number | null {
  const { drapedZM, yEdgesM } = model.mesh;
  if (!drapedZM) {
    const grid = gridOf(model);
    return sampleAt(grid, xM, yM, groundAtM(grid, xM, yM) + depthM);
  }
  const column = cellAt(yEdgesM, yM);
  const edgesZM = drapedZM[column]!;
  return model.log10Rho[column * (edgesZM.length - 1) + cellAt(edgesZM, edgesZM[0]! + depthM)]!;
}
