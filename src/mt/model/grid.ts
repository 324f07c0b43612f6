import { range } from '../numerics/arrays';
import { cellAt, midpoints } from '../numerics/cells';
import { significant } from '../numerics/rounding';

/**
 * Resistivity on a rectilinear grid: x along strike or the mesh's north, y to its right, z down from the mesh's top.
 * A section has no x edges. Cells run y fastest, then x, then z; air and sea are null.
 */
export interface GridModel {
  xEdgesM: number[] | null;
  yEdgesM: number[];
  zEdgesM: number[];
  log10Rho: (number | null)[];
}

/** A cell that is not air. The position is that of its centre. */
export interface GroundCell {
  /** In the model's `log10Rho`. */
  index: number;
  ix: number;
  iy: number;
  iz: number;
  xM: number;
  yM: number;
  zM: number;
  log10Rho: number;
}

/** In ohm·m, to the digits that exported files have. */
export const resistivityOf = (log10Rho: number): number => significant(10 ** log10Rho, 5);

export function gridShape({ xEdgesM, yEdgesM, zEdgesM }: GridModel): { nx: number; ny: number; nz: number } {
  return { nx: xEdgesM ? xEdgesM.length - 1 : 1, ny: yEdgesM.length - 1, nz: zEdgesM.length - 1 };
}

export const firstLayerM = ({ zEdgesM }: GridModel): number => zEdgesM[1]! - zEdgesM[0]!;

/** log10 ρ of a cell; null for air. */
export function valueAt(model: GridModel, ix: number, iy: number, iz: number): number | null {
  const { nx, ny } = gridShape(model);
  return model.log10Rho[(iz * nx + ix) * ny + iy] ?? null;
}

/** The z of the top of a column's highest cell that is not air. */
export function groundDepthM(model: GridModel, ix: number, iy: number): number {
  return model.zEdgesM.find((_, iz) => valueAt(model, ix, iy, iz) !== null) ?? model.zEdgesM.at(-1)!;
}

/** Gives the same for any column, without searching it again. */
export function groundDepthsM(model: GridModel): (column: { ix: number; iy: number }) => number {
  const { nx, ny } = gridShape(model);
  const depthsM = range(nx).map((ix) => range(ny).map((iy) => groundDepthM(model, ix, iy)));
  return ({ ix, iy }) => depthsM[ix]![iy]!;
}

/** The same, of the column that holds a place. */
export function groundAtM(model: GridModel, xM: number, yM: number): number {
  return groundDepthM(model, model.xEdgesM ? cellAt(model.xEdgesM, xM) : 0, cellAt(model.yEdgesM, yM));
}

/** log10 ρ at a place, or in the nearest cell for a place outside the grid; null for air. */
export function sampleAt(model: GridModel, xM: number, yM: number, zM: number): number | null {
  const ix = model.xEdgesM ? cellAt(model.xEdgesM, xM) : 0;
  return valueAt(model, ix, cellAt(model.yEdgesM, yM), cellAt(model.zEdgesM, zM));
}

export function groundCells(model: GridModel): GroundCell[] {
  const { nx, ny } = gridShape(model);
  const xCentresM = model.xEdgesM ? midpoints(model.xEdgesM) : [0];
  const yCentresM = midpoints(model.yEdgesM);
  const zCentresM = midpoints(model.zEdgesM);
  const cells: GroundCell[] = [];
  for (const [index, log10Rho] of model.log10Rho.entries()) {
    if (log10Rho === null) continue;
    const iy = index % ny;
    const ix = Math.floor(index / ny) % nx;
    const iz = Math.floor(index / (nx * ny));
    cells.push({ index, ix, iy, iz, xM: xCentresM[ix]!, yM: yCentresM[iy]!, zM: zCentresM[iz]!, log10Rho });
  }
  return cells;
}
