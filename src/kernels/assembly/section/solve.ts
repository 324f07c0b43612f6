import { addProduct, combine, COMPLEX, imaginaryAt, realAt } from './complex';
import { addRoundedProduct, ROUNDED } from './rounded';
import { NODE, subtractFromLeft, subtractFromRight } from './stencil';

/** Four fields need eight sums, which with their operands fill the sixteen vector registers of x64. */
const FOUR_FIELDS: usize = 4 * COMPLEX;

function addCombined(address: usize, byReal: v128, byImaginary: v128): void {
  v128.store(address, f64x2.add(v128.load(address), combine(byReal, byImaginary)));
}

function addRowTimesFour(target: usize, row: usize, rowEnd: usize, source: usize, stride: usize): void {
  let re0 = f64x2.splat(0);
  let re1 = re0;
  let re2 = re0;
  let re3 = re0;
  let im0 = re0;
  let im1 = re0;
  let im2 = re0;
  let im3 = re0;
  do {
    const re = realAt(row);
    const im = imaginaryAt(row);
    const z0 = v128.load(source);
    re0 = addProduct(re0, re, z0);
    im0 = addProduct(im0, im, z0);
    const z1 = v128.load(source, COMPLEX);
    re1 = addProduct(re1, re, z1);
    im1 = addProduct(im1, im, z1);
    const z2 = v128.load(source, 2 * COMPLEX);
    re2 = addProduct(re2, re, z2);
    im2 = addProduct(im2, im, z2);
    const z3 = v128.load(source, 3 * COMPLEX);
    re3 = addProduct(re3, re, z3);
    im3 = addProduct(im3, im, z3);
    row += COMPLEX;
    source += stride;
  } while (row < rowEnd);
  addCombined(target, re0, im0);
  addCombined(target + COMPLEX, re1, im1);
  addCombined(target + 2 * COMPLEX, re2, im2);
  addCombined(target + 3 * COMPLEX, re3, im3);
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

/** target += matrix·source, where both have rows of `stride` bytes. */
function addMatrixProduct(target: usize, matrix: usize, source: usize, size: usize, stride: usize): void {
  for (let i: usize = 0; i < size; i++) {
    const row = matrix + i * size * COMPLEX;
    const rowEnd = row + size * COMPLEX;
    const targetRow = target + i * stride;
    let at: usize = 0;
    for (; at + FOUR_FIELDS <= stride; at += FOUR_FIELDS) {
      addRowTimesFour(targetRow + at, row, rowEnd, source + at, stride);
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
    else addMatrixProduct(here, inverses + column * blockBytes, work, nRows, stride);
  }

  for (let right = last; right > first; right--) {
    const column = right - 1;
    const here = fields + (column - first) * fieldBytes;
    memory.fill(work, 0, fieldBytes);
    subtractFromRight(work, here + fieldBytes, stencils + column * nodeBytes, nRows, stride);
    if (rounded) addRoundedProduct(here, rounded + column * roundedBytes, work, nRows, nFields, moreWork);
    else addMatrixProduct(here, inverses + column * blockBytes, work, nRows, stride);
  }
}
