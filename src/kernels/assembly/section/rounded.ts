/** Products of a matrix with up to eight fields in single precision, where a vector holds two complex numbers. */
import { combine, COMPLEX } from './complex';
import { FOUR_VECTORS, rowTimesFour } from './row-product';

export const ROUNDED: usize = 8;
/** The bytes of a row of eight rounded fields. */
const EIGHT_FIELDS: usize = FOUR_VECTORS;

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
    rowTimesFour<f32>(sums, row, row + size * ROUNDED, work, EIGHT_FIELDS);
    for (let field: usize = 0; field < nFields; field++) {
      const byReal = sums + field * ROUNDED;
      const at = target + i * stride + field * COMPLEX;
      v128.store(at, f64x2.add(v128.load(at), combine(widenedAt(byReal), widenedAt(byReal + EIGHT_FIELDS))));
    }
  }
}
