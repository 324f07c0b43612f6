/** A complex row times four vectors of fields, which are four fields in double precision and eight in single, as `T` says. */
import { addProduct, VECTOR } from './complex';

/** They need eight sums, which with their operands fill the sixteen vector registers of x64. */
export const FOUR_VECTORS: usize = 4 * VECTOR;

/** Stores the sums of one row of the matrix by its real parts, and after them those by its imaginary parts. */
export function rowTimesFour<T>(sums: usize, row: usize, rowEnd: usize, source: usize, stride: usize): void {
  let re0 = f32x4.splat(0);
  let re1 = re0;
  let re2 = re0;
  let re3 = re0;
  let im0 = re0;
  let im1 = re0;
  let im2 = re0;
  let im3 = re0;
  do {
    const re = v128.load_splat<T>(row);
    const im = v128.load_splat<T>(row, sizeof<T>());
    const z0 = v128.load(source);
    re0 = addProduct<T>(re0, re, z0);
    im0 = addProduct<T>(im0, im, z0);
    const z1 = v128.load(source, VECTOR);
    re1 = addProduct<T>(re1, re, z1);
    im1 = addProduct<T>(im1, im, z1);
    const z2 = v128.load(source, 2 * VECTOR);
    re2 = addProduct<T>(re2, re, z2);
    im2 = addProduct<T>(im2, im, z2);
    const z3 = v128.load(source, 3 * VECTOR);
    re3 = addProduct<T>(re3, re, z3);
    im3 = addProduct<T>(im3, im, z3);
    row += 2 * sizeof<T>();
    source += stride;
  } while (row < rowEnd);
  v128.store(sums, re0);
  v128.store(sums, re1, VECTOR);
  v128.store(sums, re2, 2 * VECTOR);
  v128.store(sums, re3, 3 * VECTOR);
  v128.store(sums, im0, FOUR_VECTORS);
  v128.store(sums, im1, FOUR_VECTORS + VECTOR);
  v128.store(sums, im2, FOUR_VECTORS + 2 * VECTOR);
  v128.store(sums, im3, FOUR_VECTORS + 3 * VECTOR);
}
