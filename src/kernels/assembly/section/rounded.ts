/** Products of a matrix with up to eight fields in single precision, where a vector holds two complex numbers. */
import { combine, COMPLEX } from './complex';

export const ROUNDED: usize = 8;
const VECTOR: usize = 16;
/** The bytes of a row of eight rounded fields. */
const EIGHT_FIELDS: usize = 8 * ROUNDED;

/** Smaller parts become 0, since a product of two could be subnormal, which some processors are very slow at. */
const NEGLIGIBLE: f64 = 1e-18;

export function round(target: usize, source: usize, count: usize): void {
  const negligible = f64x2.splat(NEGLIGIBLE);
  for (let i: usize = 0; i < count; i++) {
    const z = v128.load(source + i * COMPLEX);
    const kept = v128.andnot(z, f64x2.lt(f64x2.abs(z), negligible));
    v128.store64_lane(target + i * ROUNDED, f32x4.demote_f64x2_zero(kept), 0);
  }
}

function addProduct(sum: v128, a: v128, b: v128): v128 {
  return f32x4.add(sum, f32x4.mul(a, b));
}

/** Stores the sums of one row of the matrix by its real parts, and after them those by its imaginary parts. */
function rowTimesEight(sums: usize, row: usize, rowEnd: usize, source: usize): void {
  let re0 = f32x4.splat(0);
  let re1 = re0;
  let re2 = re0;
  let re3 = re0;
  let im0 = re0;
  let im1 = re0;
  let im2 = re0;
  let im3 = re0;
  do {
    const re = v128.load32_splat(row);
    const im = v128.load32_splat(row, ROUNDED / 2);
    const z0 = v128.load(source);
    re0 = addProduct(re0, re, z0);
    im0 = addProduct(im0, im, z0);
    const z1 = v128.load(source, VECTOR);
    re1 = addProduct(re1, re, z1);
    im1 = addProduct(im1, im, z1);
    const z2 = v128.load(source, 2 * VECTOR);
    re2 = addProduct(re2, re, z2);
    im2 = addProduct(im2, im, z2);
    const z3 = v128.load(source, 3 * VECTOR);
    re3 = addProduct(re3, re, z3);
    im3 = addProduct(im3, im, z3);
    row += ROUNDED;
    source += EIGHT_FIELDS;
  } while (row < rowEnd);
  v128.store(sums, re0);
  v128.store(sums, re1, VECTOR);
  v128.store(sums, re2, 2 * VECTOR);
  v128.store(sums, re3, 3 * VECTOR);
  v128.store(sums, im0, EIGHT_FIELDS);
  v128.store(sums, im1, EIGHT_FIELDS + VECTOR);
  v128.store(sums, im2, EIGHT_FIELDS + 2 * VECTOR);
  v128.store(sums, im3, EIGHT_FIELDS + 3 * VECTOR);
}

function widenedAt(address: usize): v128 {
  return f64x2.promote_low_f32x4(v128.load64_zero(address));
}

/** target += matrix·source, for a matrix that is rounded already. `work` has room for `size` + 2 rows of eight fields. */
export function addRoundedProduct(
  target: usize,
  matrix: usize,
  source: usize,
  size: usize,
  nFields: usize,
  work: usize,
): void {
  const stride = nFields * COMPLEX;
  const sums = work + size * EIGHT_FIELDS;
  for (let i: usize = 0; i < size; i++) round(work + i * EIGHT_FIELDS, source + i * stride, nFields);
  for (let i: usize = 0; i < size; i++) {
    const row = matrix + i * size * ROUNDED;
    rowTimesEight(sums, row, row + size * ROUNDED, work);
    for (let field: usize = 0; field < nFields; field++) {
      const byReal = sums + field * ROUNDED;
      const at = target + i * stride + field * COMPLEX;
      v128.store(at, f64x2.add(v128.load(at), combine(widenedAt(byReal), widenedAt(byReal + EIGHT_FIELDS))));
    }
  }
}
