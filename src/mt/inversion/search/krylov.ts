/**
 * Minimises ‖b − A x‖² + λ·penalty(x) for every λ at once, in one Krylov space (a hybrid method: Chung, Nagy and O'Leary
 * 2008, ETNA 28, 149). So trying another smoothing weight costs next to nothing. The basis is kept among the unknowns
 * where they are few (`model-space.ts`), and among the data where they are many (`data-space.ts`).
 */
import { paddedLength, type Kernels } from '../../../kernels/kernels';
import { dot } from '../../numerics/matrix';

export interface ProjectedSolution {
  coefficients: number[];
  /** ‖b − A x‖². */
  misfit: number;
  /** The misfit plus λ times the penalty. */
  objective: number;
}

export interface KrylovSpace {
  readonly nSteps: number;
  readonly canGrow: boolean;
  grow(): Promise<void>;
  /** In the space of the first `nSteps`, by default all. */
  solve(weight: number, nSteps?: number): ProjectedSolution;
  unknownsOf(solution: ProjectedSolution): Promise<Float64Array>;
}

/** Surveys of any size take under this many steps, unless the weight is far too low for the data. */
const MAX_STEPS = 400;

/** Room for the basis. It is used again for each iteration. */
export interface KrylovRoom {
  kernels: Kernels;
  basis: Float64Array;
  /** Of each vector. */
  length: number;
  /** Of the operator. A new direction that is this small beside the first is rounding error: the space is complete. */
  precision: number;
}

const basisLength = (length: number): number => paddedLength(length) * (Math.min(MAX_STEPS, length) + 1);

export const krylovBytes = (length: number): number => Float64Array.BYTES_PER_ELEMENT * basisLength(length);

export function krylovRoom(kernels: Kernels, length: number, precision: number): KrylovRoom {
  return { kernels, length, precision, basis: kernels.arena.take(Float64Array, basisLength(length)) };
}

export const hasRoomFor = ({ basis, length }: KrylovRoom, index: number): boolean =>
  (index + 1) * paddedLength(length) <= basis.length;

export function basisVector({ basis, length }: KrylovRoom, index: number): Float64Array {
  const start = index * paddedLength(length);
  return basis.subarray(start, start + length);
}

/** Makes a vector of the basis a unit vector that is orthogonal to those before it. Gives the norm of what was left of it. */
export function orthonormalise({ kernels, basis, length }: KrylovRoom, index: number): number {
  const start = index * paddedLength(length);
  const vector = basis.subarray(start, start + paddedLength(length));
  kernels.orthogonalise(vector, basis.subarray(0, start));
  const norm = Math.sqrt(dot(vector, vector));
  const factor = norm > 0 ? 1 / norm : 0;
  for (let i = 0; i < length; i++) vector[i]! *= factor;
  return norm;
}

export function combination(room: KrylovRoom, coefficients: readonly number[]): Float64Array {
  const total = new Float64Array(room.length);
  for (const [i, coefficient] of coefficients.entries()) {
    const vector = basisVector(room, i);
    for (let k = 0; k < total.length; k++) total[k]! += coefficient * vector[k]!;
  }
  return total;
}

/**
 * In Golub–Kahan bidiagonalisation A·V = U·B, where B has the alphas on its diagonal, and all the betas but the first
 * below it. The first is ‖b‖. The coefficients are of V, in which the normal equations are tridiagonal.
 */
export function solveBidiagonal(
  alphas: readonly number[],
  betas: readonly number[],
  weight: number,
  nSteps: number,
): ProjectedSolution {
  const pivots: number[] = [];
  const coefficients: number[] = [];
  const offDiagonal = (i: number) => (alphas[i] ?? 0) * betas[i]!;
  for (let i = 0; i < nSteps; i++) {
    const multiple = i === 0 ? 0 : offDiagonal(i) / pivots[i - 1]!;
    pivots.push(alphas[i]! ** 2 + betas[i + 1]! ** 2 + weight - multiple * offDiagonal(i));
    coefficients.push(i === 0 ? offDiagonal(0) : -multiple * coefficients[i - 1]!);
  }
  for (let i = nSteps - 1; i >= 0; i--) {
    coefficients[i] = (coefficients[i]! - offDiagonal(i + 1) * (coefficients[i + 1] ?? 0)) / pivots[i]!;
  }

  let misfit = 0;
  for (let i = 0; i <= nSteps; i++) {
    const fromAbove = betas[i]! * (i === 0 ? -1 : coefficients[i - 1]!);
    misfit += (fromAbove + (alphas[i] ?? 0) * (coefficients[i] ?? 0)) ** 2;
  }
  return { coefficients, misfit, objective: misfit + weight * dot(coefficients, coefficients) };
}

const STEPS_AT_A_TIME = 8;

/** Grows a space by a few steps at a time, until it is complete or `isEnough`, which is told how many it had before. */
export async function growUntil(space: KrylovSpace, isEnough: (nStepsBefore: number) => boolean): Promise<void> {
  while (space.canGrow) {
    const nStepsBefore = space.nSteps;
    while (space.canGrow && space.nSteps < nStepsBefore + STEPS_AT_A_TIME) await space.grow();
    if (isEnough(nStepsBefore)) return;
  }
}
