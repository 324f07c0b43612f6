import { range } from '../numerics/arrays';
import { cellAt, midpoints } from '../numerics/cells';
import { significant } from '../numerics/rounding';

/** Of a rectilinear grid: x along strike or the mesh's north, y to its right, z down from the mesh's top. */
export interface Edges {
  xEdgesM: readonly number[];
  yEdgesM: readonly number[];
  zEdgesM: readonly number[];
}

/** Any quantity in the ground, such as log10 ρ or its spread. Cells run y fastest, then x, then z. */
export interface Grid extends Edges {
  /** NaN where there is no ground. */
  values: Float64Array;
}

/** A cell of ground. The position is that of its centre. */
export interface GroundCell {
  /** In the grid's `values`. */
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

export function gridShape({ xEdgesM, yEdgesM, zEdgesM }: Edges): { nx: number; ny: number; nz: number } {
  return { nx: xEdgesM.length - 1, ny: yEdgesM.length - 1, nz: zEdgesM.length - 1 };
}

export const firstLayerM = ({ zEdgesM }: Edges): number => zEdgesM[1]! - zEdgesM[0]!;

export const isAllGround = ({ values }: Grid): boolean => !values.includes(NaN);

/** Null where there is no ground. */
export function valueOfCell({ values }: Grid, index: number): number | null {
  const value = values[index];
  return value === undefined || Number.isNaN(value) ? null : value;
}

export function valueAt(grid: Grid, ix: number, iy: number, iz: number): number | null {
  const { nx, ny } = gridShape(grid);
  return valueOfCell(grid, (iz * nx + ix) * ny + iy);
}

/** The z of the top of a column's highest cell of ground. */
export function groundDepthM(grid: Grid, ix: number, iy: number): number {
  return grid.zEdgesM.find((_, iz) => valueAt(grid, ix, iy, iz) !== null) ?? grid.zEdgesM.at(-1)!;
}

/** Gives the same for any column, without searching it again. */
export function groundDepthsM(grid: Grid): (column: { ix: number; iy: number }) => number {
  const { nx, ny } = gridShape(grid);
  const depthsM = range(nx).map((ix) => range(ny).map((iy) => groundDepthM(grid, ix, iy)));
  return ({ ix, iy }) => depthsM[ix]![iy]!;
}

/** The same, of the column that holds a place. */
export function groundAtM(grid: Grid, xM: number, yM: number): number {
  return groundDepthM(grid, cellAt(grid.xEdgesM, xM), cellAt(grid.yEdgesM, yM));
}

/** The value at a place, or in the nearest cell for a place outside the grid. */
export function sampleAt(grid: Grid, xM: number, yM: number, zM: number): number | null {
  return valueAt(grid, cellAt(grid.xEdgesM, xM), cellAt(grid.yEdgesM, yM), cellAt(grid.zEdgesM, zM));
}

/** `grid` holds log10 ρ. */
export function groundCells(grid: Grid): GroundCell[] {
  const { nx, ny } = gridShape(grid);
  const xCentresM = midpoints(grid.xEdgesM);
  const yCentresM = midpoints(grid.yEdgesM);
  const zCentresM = midpoints(grid.zEdgesM);
  const cells: GroundCell[] = [];
  for (const [index, log10Rho] of grid.values.entries()) {
    if (Number.isNaN(log10Rho)) continue;
    const iy = index % ny;
    const ix = Math.floor(index / ny) % nx;
    const iz = Math.floor(index / (nx * ny));
    cells.push({ index, ix, iy, iz, xM: xCentresM[ix]!, yM: yCentresM[iy]!, zM: zCentresM[iz]!, log10Rho });
  }
  return cells;
}
