/**
 * The inverse of a symmetric matrix by the sweep operator (Goodnight 1979, American Statistician 33, 149). The real part is
 * positive definite, so it needs no pivoting. Four pivots are swept through their own columns first, and then through the
 * rest of the matrix in one pass.
 */
import { addProduct, combine, COMPLEX, imaginaryAt, realAt, reciprocal, timesI } from './complex';

const N_PIVOTS: usize = 4;

/** A panel has a row of this many bytes for each of the matrix, with a number for each pivot. */
const PANEL_ROW: usize = N_PIVOTS * COMPLEX;

/** `iz` is i·z. */
function times(a: v128, z: v128, iz: v128): v128 {
  return addProduct(f64x2.mul(v128.shuffle<f64>(a, a, 0, 0), z), v128.shuffle<f64>(a, a, 1, 1), iz);
}

/** Where a symmetric matrix that is kept as its lower triangle has an element. */
function lowerAt(matrix: usize, i: usize, j: usize, size: usize): usize {
  return matrix + (max(i, j) * size + min(i, j)) * COMPLEX;
}

function subtractAt(address: usize, z: v128): void {
  v128.store(address, f64x2.sub(v128.load(address), z));
}

/** Sweeps the panel `columns` on the pivot in its row `k`, at the byte `at`. `pivots` gets that column as it was, and `factors` over the pivot. */
function sweepPanel(columns: usize, factors: usize, pivots: usize, size: usize, k: usize, at: usize): void {
  const pivotRow = columns + k * PANEL_ROW;
  const inverse = reciprocal(v128.load(pivotRow + at));
  const iInverse = timesI(inverse);
  const z0 = v128.load(pivotRow);
  const z1 = v128.load(pivotRow, COMPLEX);
  const z2 = v128.load(pivotRow, 2 * COMPLEX);
  const z3 = v128.load(pivotRow, 3 * COMPLEX);
  const iz0 = timesI(z0);
  const iz1 = timesI(z1);
  const iz2 = timesI(z2);
  const iz3 = timesI(z3);
  for (let row: usize = 0; row < size * PANEL_ROW; row += PANEL_ROW) {
    const z = v128.load(columns + row + at);
    const factor = times(z, inverse, iInverse);
    v128.store(pivots + row + at, z);
    v128.store(factors + row + at, factor);
    subtractAt(columns + row, times(factor, z0, iz0));
    subtractAt(columns + row + COMPLEX, times(factor, z1, iz1));
    subtractAt(columns + row + 2 * COMPLEX, times(factor, z2, iz2));
    subtractAt(columns + row + 3 * COMPLEX, times(factor, z3, iz3));
    v128.store(columns + row + at, factor);
  }
  v128.store(pivotRow, times(inverse, z0, iz0));
  v128.store(pivotRow, times(inverse, z1, iz1), COMPLEX);
  v128.store(pivotRow, times(inverse, z2, iz2), 2 * COMPLEX);
  v128.store(pivotRow, times(inverse, z3, iz3), 3 * COMPLEX);
  v128.store(pivotRow + at, f64x2.neg(inverse));
}

/** Takes from each element of a row the product of the row's `factors` with the element's row of `pivots`. */
function subtractProducts(row: usize, rowEnd: usize, factors: usize, pivots: usize): void {
  const re0 = realAt(factors);
  const im0 = imaginaryAt(factors);
  const re1 = realAt(factors + COMPLEX);
  const im1 = imaginaryAt(factors + COMPLEX);
  const re2 = realAt(factors + 2 * COMPLEX);
  const im2 = imaginaryAt(factors + 2 * COMPLEX);
  const re3 = realAt(factors + 3 * COMPLEX);
  const im3 = imaginaryAt(factors + 3 * COMPLEX);
  do {
    const z0 = v128.load(pivots);
    const z1 = v128.load(pivots, COMPLEX);
    const z2 = v128.load(pivots, 2 * COMPLEX);
    const z3 = v128.load(pivots, 3 * COMPLEX);
    const byReal = addProduct(addProduct(addProduct(f64x2.mul(re0, z0), re1, z1), re2, z2), re3, z3);
    const byImaginary = addProduct(addProduct(addProduct(f64x2.mul(im0, z0), im1, z1), im2, z2), im3, z3);
    subtractAt(row, combine(byReal, byImaginary));
    row += COMPLEX;
    pivots += PANEL_ROW;
  } while (row < rowEnd);
}

/** Sweeps the pivots from `first` up to `end`. */
function sweep(matrix: usize, size: usize, first: usize, end: usize, work: usize): void {
  const columns = work;
  const factors = columns + size * PANEL_ROW;
  const pivots = factors + size * PANEL_ROW;
  if (end - first < N_PIVOTS) memory.fill(work, 0, 3 * size * PANEL_ROW);
  for (let k = first; k < end; k++) {
    const column = columns + (k - first) * COMPLEX;
    for (let i: usize = 0; i < size; i++) v128.store(column + i * PANEL_ROW, v128.load(lowerAt(matrix, i, k, size)));
  }
  for (let k = first; k < end; k++) sweepPanel(columns, factors, pivots, size, k, (k - first) * COMPLEX);
  for (let i: usize = 0; i < size; i++) {
    if (i >= first && i < end) continue;
    const row = matrix + i * size * COMPLEX;
    subtractProducts(row, row + (i + 1) * COMPLEX, factors + i * PANEL_ROW, pivots);
  }
  for (let k = first; k < end; k++) {
    const column = columns + (k - first) * COMPLEX;
    for (let i: usize = 0; i < size; i++) v128.store(lowerAt(matrix, i, k, size), v128.load(column + i * PANEL_ROW));
  }
}

/** Replaces a matrix, given as its lower triangle, by its whole inverse. `work` has room for three panels. */
export function invert(matrix: usize, size: usize, work: usize): void {
  for (let first: usize = 0; first < size; first += N_PIVOTS) {
    sweep(matrix, size, first, min(first + N_PIVOTS, size), work);
  }
  // The sweeps leave the inverse's negative.
  for (let i: usize = 0; i < size; i++) {
    for (let j: usize = 0; j <= i; j++) {
      const z = f64x2.neg(v128.load(matrix + (i * size + j) * COMPLEX));
      v128.store(matrix + (i * size + j) * COMPLEX, z);
      v128.store(matrix + (j * size + i) * COMPLEX, z);
    }
  }
}
