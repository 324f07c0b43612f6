import { addProduct, COMPLEX, VECTOR } from './complex';

const FLOAT32: usize = 4;
const FLOAT64: usize = 8;
const HALF_BITS = 16;

function realsOf(packed: v128): v128 {
  return f32x4.convert_i32x4_s(i32x4.shr_s(i32x4.shl(packed, HALF_BITS), HALF_BITS));
}

function imaginariesOf(packed: v128): v128 {
  return f32x4.convert_i32x4_s(i32x4.shr_s(packed, HALF_BITS));
}

function sumOfLanes(sums: v128): f64 {
  const firstTwo = (f32x4.extract_lane(sums, 0) as f64) + (f32x4.extract_lane(sums, 1) as f64);
  const lastTwo = (f32x4.extract_lane(sums, 2) as f64) + (f32x4.extract_lane(sums, 3) as f64);
  return firstTwo + lastTwo;
}

function rowTimes(row: usize, bytes: usize, vector: usize): v128 {
  let re = f32x4.splat(0);
  let im = re;
  for (let at: usize = 0; at < bytes; at += VECTOR) {
    const packed = v128.load(row + at);
    const x = v128.load(vector + at);
    re = f32x4.add(re, f32x4.mul(realsOf(packed), x));
    im = f32x4.add(im, f32x4.mul(imaginariesOf(packed), x));
  }
  return f64x2(sumOfLanes(re), sumOfLanes(im));
}

function addRow(total: usize, row: usize, bytes: usize, factors: v128): void {
  const re = f32x4.splat(f64x2.extract_lane(factors, 0) as f32);
  const im = f32x4.splat(f64x2.extract_lane(factors, 1) as f32);
  for (let at: usize = 0; at < bytes; at += VECTOR) {
    const packed = v128.load(row + at);
    const term = f32x4.add(f32x4.mul(realsOf(packed), re), f32x4.mul(imaginariesOf(packed), im));
    v128.store(total + at, f32x4.add(v128.load(total + at), term));
  }
}

export function multiplyRows(
  rows: usize,
  nRows: usize,
  length: usize,
  scales: usize,
  vector: usize,
  gains: usize,
  values: usize,
  total: usize,
): void {
  const bytes = length * FLOAT32;
  for (let i: usize = 0; i < nRows; i++) {
    const row = rows + i * bytes;
    const pair = i * COMPLEX;
    const scale = v128.load(scales + pair);
    const product = f64x2.mul(rowTimes(row, bytes, vector), scale);
    const value = addProduct(v128.load(values + pair), v128.load(gains + pair), product);
    v128.store(values + pair, value);
    addRow(total, row, bytes, f64x2.mul(value, scale));
  }
}

export function orthogonalise(vector: usize, length: usize, basis: usize, nVectors: usize): void {
  const bytes = length * FLOAT64;
  for (let i: usize = 0; i < nVectors; i++) {
    const unit = basis + i * bytes;
    let even = f64x2.splat(0);
    let odd = even;
    for (let at: usize = 0; at < bytes; at += 2 * VECTOR) {
      even = addProduct(even, v128.load(unit + at), v128.load(vector + at));
      odd = addProduct(odd, v128.load(unit + at, VECTOR), v128.load(vector + at, VECTOR));
    }
    const sums = f64x2.add(even, odd);
    const factor = f64x2.splat(-f64x2.extract_lane(sums, 0) - f64x2.extract_lane(sums, 1));
    for (let at: usize = 0; at < bytes; at += VECTOR) {
      v128.store(vector + at, addProduct(v128.load(vector + at), factor, v128.load(unit + at)));
    }
  }
}
