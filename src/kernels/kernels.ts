/**
 * The solvers' inner loops. `wasm.ts` has them, and the tests have plain twins to hold them against. A complex array
 * has each real part before its imaginary part, and nodes are counted down each column, from the left.
 */
import type { Arena } from './arena';

/** Where a node's stencil has the matrix entries for itself and for four neighbours. The matrix is symmetric, which gives the other four. */
export const STENCIL = { self: 0, down: 1, rightUp: 2, right: 3, rightDown: 4 } as const;
export const STENCIL_SIZE = 5;

/** A cell's corners go upper left, lower left, upper right, lower right. */
export const CORNERS = 4;

/** The lengths of packed rows and of basis vectors are multiples of this. */
export const LANES = 4;

export const paddedLength = (length: number): number => LANES * Math.ceil(length / LANES);

/** A complex symmetric matrix on a grid of nodes, which is block tridiagonal by columns. */
export interface GridSystem {
  nColumns: number;
  nRows: number;
  stencils: Float64Array;
  /** For each column, the inverse of its block once the columns to its left are eliminated. */
  inverses: Float64Array;
}

export interface RoundedSystem extends GridSystem {
  roundedInverses: Float32Array;
}

/** In single precision their sums fill the processor's registers. */
export const MAX_ROUGH_FIELDS = 8;

/** Several complex fields on the columns from `first` to `last`: by node, then by field. */
export interface Fields {
  values: Float64Array;
  nFields: number;
  first: number;
  last: number;
}

/** What `sumOverCells` weighs fields by. */
export interface CellLoads {
  /** Complex, by column of cells, then by cell from `firstRow` down, then by corner. */
  values: Float64Array;
  nRows: number;
  firstRow: number;
}

/** Complex rows with 16 bits a part. A row's real and imaginary parts each have their scale, and count as two real rows. */
export interface PackedRows {
  parts: Int16Array;
  scales: Float64Array;
  nRows: number;
  length: number;
}

export interface RowProduct {
  vector: Float32Array;
  gains: Float64Array;
  values: Float64Array;
  total: Float32Array;
}

/** Every array must come from `arena`. */
export interface Kernels {
  arena: Arena;
  /** Fills the system's `inverses`. */
  factor(system: GridSystem): void;
  /** Replaces sources, which are 0 left of the column `firstSource`, by their fields. Right of `last` these are taken as 0. */
  solve(system: GridSystem, fields: Fields, firstSource: number): void;
  /** Of a system that has been factored. */
  rounded(system: GridSystem): RoundedSystem;
  /**
   * As `solve`, but mostly in single precision, which is twice as fast. `sources` are the first and the last column that
   * has any. There large terms cancel, so they are taken in full precision.
   */
  solveRoughly(system: RoundedSystem, fields: Fields, sources: readonly [number, number]): void;
  /**
   * Adds Σ load × field over each cell's corners to `sums`, which go by place and then by field. The cells of the
   * fields' nth column go to the places from `firstSums[n]` on.
   */
  sumOverCells(sums: Float64Array, firstSums: Int32Array, loads: CellLoads, fields: Fields): void;
  /** Makes each field of such `sums` a row. */
  packRows(rows: PackedRows, sums: Float64Array): void;
  /** In one pass over the rows J: values += gains × J·vector, and then total += Jᵀ·values. */
  multiplyRows(rows: PackedRows, product: RowProduct): void;
  /** Takes from a vector its parts along the orthonormal vectors that `basis` holds end to end. */
  orthogonalise(vector: Float64Array, basis: Float64Array): void;
}
