/** A complex number is one vector: its real part, then its imaginary part. A `usize` is an address or a count. */

export const VECTOR: usize = 16;

/** The bytes of a complex number. */
export const COMPLEX: usize = 16;
const IMAGINARY: usize = 8;

export function realAt(address: usize): v128 {
  return v128.load64_splat(address);
}

export function imaginaryAt(address: usize): v128 {
  return v128.load64_splat(address, IMAGINARY);
}

export function timesI(z: v128): v128 {
  return v128.shuffle<f64>(f64x2.neg(z), z, 1, 2);
}

export function addProduct<T = f64>(sum: v128, a: v128, b: v128): v128 {
  return v128.add<T>(sum, v128.mul<T>(a, b));
}

/** Re(a)·z + i·Im(a)·z is a·z. Sums of the two terms are kept apart, so that inner loops need no shuffle. */
export function combine(byReal: v128, byImaginary: v128): v128 {
  return f64x2.add(byReal, timesI(byImaginary));
}

export function reciprocal(z: v128): v128 {
  const re = f64x2.extract_lane(z, 0);
  const im = f64x2.extract_lane(z, 1);
  const squaredModulus = re * re + im * im;
  return f64x2(re / squaredModulus, -im / squaredModulus);
}
