/** The kernels as a textbook has them, to hold the tuned ones against. */
import { Arena } from '../../src/kernels/arena';
import {
  CORNERS,
  STENCIL,
  STENCIL_SIZE,
  type CellLoads,
  type Fields,
  type GridSystem,
  type Kernels,
  type PackedRows,
  type RowProduct,
} from '../../src/kernels/kernels';

type Complex = readonly [number, number];
type Matrix = Complex[][];

const ZERO: Complex = [0, 0];
const MAX_INT16 = 32_767;

const plus = (a: Complex, b: Complex): Complex => [a[0] + b[0], a[1] + b[1]];
const minus = (a: Complex, b: Complex): Complex => [a[0] - b[0], a[1] - b[1]];
const times = (a: Complex, b: Complex): Complex => [a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]];
const reciprocal = ([re, im]: Complex): Complex => [re / (re * re + im * im), -im / (re * re + im * im)];
const complexAt = (values: Float64Array, index: number): Complex => [values[2 * index]!, values[2 * index + 1]!];

function matrixOf(nRows: number, nColumns: number, element: (i: number, j: number) => Complex): Matrix {
  return Array.from({ length: nRows }, (_, i) => Array.from({ length: nColumns }, (_, j) => element(i, j)));
}

function product(a: Matrix, b: Matrix): Matrix {
  const element = (i: number, j: number) => a[i]!.reduce((sum, z, k) => plus(sum, times(z, b[k]![j]!)), ZERO);
  return matrixOf(a.length, b[0]!.length, element);
}

const difference = (a: Matrix, b: Matrix): Matrix => a.map((row, i) => row.map((z, j) => minus(z, b[i]![j]!)));
const transposed = (a: Matrix): Matrix => matrixOf(a.length, a.length, (i, j) => a[j]![i]!);

/** By Gauss–Jordan elimination. */
function inverse(matrix: Matrix): Matrix {
  const size = matrix.length;
  let rows = matrixOf(size, 2 * size, (i, j) => matrix[i]![j] ?? [Number(j === size + i), 0]);
  for (let k = 0; k < size; k++) {
    const pivotRow = rows[k]!.map((z) => times(z, reciprocal(rows[k]![k]!)));
    rows = rows.map((row, i) => (i === k ? pivotRow : row.map((z, j) => minus(z, times(row[k]!, pivotRow[j]!)))));
  }
  return rows.map((row) => row.slice(size));
}

function blocksOf({ stencils, inverses, nRows }: GridSystem) {
  const entry = (column: number, row: number, kind: number) =>
    complexAt(stencils, (column * nRows + row) * STENCIL_SIZE + kind);
  return {
    within: (column: number) =>
      matrixOf(nRows, nRows, (i, j) => {
        if (Math.abs(i - j) > 1) return ZERO;
        return entry(column, Math.min(i, j), i === j ? STENCIL.self : STENCIL.down);
      }),
    toRight: (column: number) =>
      matrixOf(nRows, nRows, (i, j) => (Math.abs(i - j) > 1 ? ZERO : entry(column, i, STENCIL.right + j - i))),
    inverse: (column: number) =>
      matrixOf(nRows, nRows, (i, j) => complexAt(inverses, (column * nRows + i) * nRows + j)),
  };
}

function factor(system: GridSystem): void {
  const blocks = blocksOf(system);
  for (let column = 0; column < system.nColumns; column++) {
    let block = blocks.within(column);
    if (column > 0) {
      const fromLeft = blocks.toRight(column - 1);
      block = difference(block, product(transposed(fromLeft), product(blocks.inverse(column - 1), fromLeft)));
    }
    system.inverses.set(inverse(block).flat(2), 2 * column * system.nRows ** 2);
  }
}

function solve(system: GridSystem, { values, nFields, first, last }: Fields): void {
  const { nRows } = system;
  const blocks = blocksOf(system);
  const startOf = (column: number) => (column - first) * nRows * nFields;
  const read = (column: number) =>
    matrixOf(nRows, nFields, (i, j) => complexAt(values, startOf(column) + i * nFields + j));
  const write = (column: number, fields: Matrix) => values.set(fields.flat(2), 2 * startOf(column));

  for (let column = first; column <= last; column++) {
    let sources = read(column);
    if (column > first)
      sources = difference(sources, product(transposed(blocks.toRight(column - 1)), read(column - 1)));
    write(column, product(blocks.inverse(column), sources));
  }
  for (let column = last - 1; column >= first; column--) {
    const fromRight = product(blocks.inverse(column), product(blocks.toRight(column), read(column + 1)));
    write(column, difference(read(column), fromRight));
  }
}

function sumOverCells(sums: Float64Array, firstSums: Int32Array, loads: CellLoads, fields: Fields): void {
  const { nRows, firstRow } = loads;
  const { nFields, first, last } = fields;
  const nLayers = nRows - 1 - firstRow;
  for (let column = first; column < last; column++) {
    for (let layer = 0; layer < nLayers; layer++) {
      const upperLeft = (column - first) * nRows + firstRow + layer;
      const nodes = [upperLeft, upperLeft + 1, upperLeft + nRows, upperLeft + nRows + 1];
      for (const [corner, node] of nodes.entries()) {
        const load = complexAt(loads.values, (column * nLayers + layer) * CORNERS + corner);
        for (let field = 0; field < nFields; field++) {
          const place = (firstSums[column - first]! + layer) * nFields + field;
          const term = times(load, complexAt(fields.values, node * nFields + field));
          sums.set(plus(complexAt(sums, place), term), 2 * place);
        }
      }
    }
  }
}

/** The real and the imaginary parts count as rows of their own. */
const partIndex = ({ length }: PackedRows, realRow: number, i: number): number =>
  2 * (Math.floor(realRow / 2) * length + i) + (realRow % 2);

function packRows(rows: PackedRows, sums: Float64Array): void {
  for (let realRow = 0; realRow < 2 * rows.nRows; realRow++) {
    const row = Array.from({ length: rows.length }, (_, i) => sums[2 * i * rows.nRows + realRow]!);
    const scale = Math.max(...row.map(Math.abs)) / MAX_INT16;
    rows.scales[realRow] = scale;
    for (const [i, value] of row.entries()) rows.parts[partIndex(rows, realRow, i)] = Math.round(value / scale);
  }
}

const dot = (a: Float64Array, b: ArrayLike<number>): number => a.reduce((sum, value, i) => sum + value * b[i]!, 0);

function multiplyRows(rows: PackedRows, { vector, gains, values, total }: RowProduct): void {
  for (let realRow = 0; realRow < 2 * rows.nRows; realRow++) {
    const element = (_: unknown, i: number) => rows.scales[realRow]! * rows.parts[partIndex(rows, realRow, i)]!;
    const row = Float64Array.from({ length: rows.length }, element);
    values[realRow]! += gains[realRow]! * dot(row, vector);
    for (const [i, value] of row.entries()) total[i]! += value * values[realRow]!;
  }
}

function orthogonalise(vector: Float64Array, basis: Float64Array): void {
  for (let start = 0; start < basis.length; start += vector.length) {
    const unit = basis.subarray(start, start + vector.length);
    const part = dot(unit, vector);
    for (const [i, value] of unit.entries()) vector[i]! -= part * value;
  }
}

export function plainKernels(capacityBytes: number): Kernels {
  const arena = new Arena(new ArrayBuffer(capacityBytes));
  const rounded = (system) => ({ ...system, roundedInverses: arena.copyOf(system.inverses) });
  return { arena, factor, solve, rounded, solveRoughly: solve, sumOverCells, packRows, multiplyRows, orthogonalise };
}
