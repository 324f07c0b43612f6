import { addProduct, combine, COMPLEX, imaginaryAt, realAt } from './complex';
import { addRoundedProduct, ROUNDED } from './rounded';
import { FOUR_VECTORS, rowTimesFour } from './row-product';
import { NODE, subtractFromLeft, subtractFromRight } from './stencil';

function addCombined(address: usize, byReal: v128, byImaginary: v128): void {
  v128.store(address, f64x2.add(v128.load(address), combine(byReal, byImaginary)));
}

function addRowTimesOne(target: usize, row: usize, rowEnd: usize, source: usize, stride: usize): void {
  let byReal = f64x2.splat(0);
  let byImaginary = byReal;
  do {
    const z = v128.load(source);
    byReal = addProduct(byReal, realAt(row), z);
    byImaginary = addProduct(byImaginary, imaginaryAt(row), z);
    row += COMPLEX;
    source += stride;
  } while (row < rowEnd);
  addCombined(target, byReal, byImaginary);
}

/** target += matrix·source, where both have rows of `stride` bytes. `sums` has room for eight vectors. */
function addMatrixProduct(target: usize, matrix: usize, source: usize, size: usize, stride: usize, sums: usize): void {
  for (let i: usize = 0; i < size; i++) {
    const row = matrix + i * size * COMPLEX;
    const rowEnd = row + size * COMPLEX;
    const targetRow = target + i * stride;
    let at: usize = 0;
    for (; at + FOUR_VECTORS <= stride; at += FOUR_VECTORS) {
      rowTimesFour<f64>(sums, row, rowEnd, source + at, stride);
      for (let field: usize = 0; field < FOUR_VECTORS; field += COMPLEX) {
        addCombined(targetRow + at + field, v128.load(sums + field), v128.load(sums + field, FOUR_VECTORS));
      }
    }
    for (; at < stride; at += COMPLEX) addRowTimesOne(targetRow + at, row, rowEnd, source + at, stride);
  }
}

export function solve(
  stencils: usize,
  inverses: usize,
  rounded: usize,
  nRows: usize,
  fields: usize,
  nFields: usize,
  first: usize,
  firstSource: usize,
  lastSource: usize,
  last: usize,
  work: usize,
): void {
  const stride = nFields * COMPLEX;
  const fieldBytes = nRows * stride;
  const blockBytes = nRows * nRows * COMPLEX;
  const roundedBytes = nRows * nRows * ROUNDED;
  const nodeBytes = nRows * NODE;
  const moreWork = work + fieldBytes;

  for (let column = firstSource; column <= last; column++) {
    const here = fields + (column - first) * fieldBytes;
    memory.copy(work, here, fieldBytes);
    if (column > firstSource) {
      subtractFromLeft(work, here - fieldBytes, stencils + (column - 1) * nodeBytes, nRows, stride, false);
    }
    memory.fill(here, 0, fieldBytes);
    if (rounded && column > lastSource)
      addRoundedProduct(here, rounded + column * roundedBytes, work, nRows, nFields, moreWork);
    else addMatrixProduct(here, inverses + column * blockBytes, work, nRows, stride, moreWork);
  }

  for (let right = last; right > first; right--) {
    const column = right - 1;
    const here = fields + (column - first) * fieldBytes;
    memory.fill(work, 0, fieldBytes);
    subtractFromRight(work, here + fieldBytes, stencils + column * nodeBytes, nRows, stride);
    if (rounded) addRoundedProduct(here, rounded + column * roundedBytes, work, nRows, nFields, moreWork);
    else addMatrixProduct(here, inverses + column * blockBytes, work, nRows, stride, moreWork);
  }
}
