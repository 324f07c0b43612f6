/**
 * Minimises ‖b − A x‖² + λ‖x‖² for every λ at once, in the Krylov space of Golub–Kahan bidiagonalisation (a hybrid
 * method: Chung, Nagy and O'Leary 2008, ETNA 28, 149). So trying another smoothing weight costs next to nothing.
 */
import { paddedLength, type Kernels } from '../../kernels/kernels';
import { dot } from '../numerics/matrix';

/** Gives u = A·v + offset, and Aᵀ·u. */
export type Operator = (v: Float64Array, offset: Float64Array) => Promise<{ u: Float64Array; back: Float64Array }>;

export interface ProjectedSolution {
  coefficients: number[];
  /** ‖b − A x‖². */
  misfit: number;
  /** The misfit plus λ‖x‖². */
  objective: number;
}

/** Surveys of any size take well under this many steps, unless the weight is far too low for the data. */
const MAX_STEPS = 400;

const norm = (vector: Float64Array): number => Math.sqrt(dot(vector, vector));

function scaled(vector: Float64Array, factor: number): Float64Array {
  const result = new Float64Array(vector.length);
  for (let i = 0; i < vector.length; i++) result[i] = vector[i]! * factor;
  return result;
}

/** Room for the basis. It is used again for each iteration. */
export interface KrylovRoom {
  kernels: Kernels;
  basis: Float64Array;
  nUnknowns: number;
  /** Of the operator. A new direction that is this small beside the first is rounding error: the space is complete. */
  precision: number;
}

const basisLength = (nUnknowns: number): number => paddedLength(nUnknowns) * (Math.min(MAX_STEPS, nUnknowns) + 1);

export const krylovBytes = (nUnknowns: number): number => Float64Array.BYTES_PER_ELEMENT * basisLength(nUnknowns);

export function krylovRoom(kernels: Kernels, nUnknowns: number, precision: number): KrylovRoom {
  return { kernels, nUnknowns, precision, basis: kernels.arena.take(Float64Array, basisLength(nUnknowns)) };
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

export class KrylovSpace {
  /** A·V = U·B, where B has these on its diagonal, and all the betas but the first below it. The first is ‖b‖. */
  private readonly alphas: number[] = [];
  private readonly betas: number[] = [];
  private u: Float64Array = new Float64Array(0);
  private readonly length: number;

  private constructor(
    private readonly room: KrylovRoom,
    private readonly operator: Operator,
  ) {
    this.length = paddedLength(room.nUnknowns);
  }

  static async start(room: KrylovRoom, operator: Operator, b: Float64Array): Promise<KrylovSpace> {
    const space = new KrylovSpace(room, operator);
    space.add(await operator(new Float64Array(room.nUnknowns), b));
    return space;
  }

  get nSteps(): number {
    return this.alphas.length - 1;
  }

  get canGrow(): boolean {
    const hasRoom = (this.alphas.length + 1) * this.length <= this.room.basis.length;
    return hasRoom && this.alphas.at(-1)! > this.room.precision * this.alphas[0]!;
  }

  async grow(): Promise<void> {
    const v = this.vector(this.nSteps).subarray(0, this.room.nUnknowns);
    this.add(await this.operator(v, scaled(this.u, -this.alphas.at(-1)!)));
  }

  /** In the space of the first `nSteps`, where the normal equations are tridiagonal. */
  solve(weight: number, nSteps = this.nSteps): ProjectedSolution {
    const { alphas, betas } = this;
    const pivots: number[] = [];
    const coefficients: number[] = [];
    const offDiagonal = (i: number) => alphas[i]! * betas[i]!;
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
      misfit += (fromAbove + alphas[i]! * (coefficients[i] ?? 0)) ** 2;
    }
    return { coefficients, misfit, objective: misfit + weight * dot(coefficients, coefficients) };
  }

  expand({ coefficients }: ProjectedSolution): Float64Array {
    const x = new Float64Array(this.room.nUnknowns);
    for (const [i, coefficient] of coefficients.entries()) {
      const v = this.vector(i);
      for (let k = 0; k < x.length; k++) x[k]! += coefficient * v[k]!;
    }
    return x;
  }

  private vector(index: number): Float64Array {
    return this.room.basis.subarray(index * this.length, (index + 1) * this.length);
  }

  /** Only V is kept orthogonal, which is enough (Simon and Zha 2000, SIAM J. Sci. Comput. 21, 2257). */
  private add({ u, back }: { u: Float64Array; back: Float64Array }): void {
    const index = this.alphas.length;
    const beta = norm(u);
    const inverseBeta = beta > 0 ? 1 / beta : 0;
    const v = this.vector(index);
    const previous = this.vector(Math.max(0, index - 1));
    const previousPart = index === 0 ? 0 : beta;
    for (let k = 0; k < back.length; k++) v[k] = back[k]! * inverseBeta - previousPart * previous[k]!;
    this.room.kernels.orthogonalise(v, this.room.basis.subarray(0, index * this.length));
    const alpha = norm(v);
    if (alpha > 0) v.set(scaled(v, 1 / alpha));
    this.u = scaled(u, inverseBeta);
    this.betas.push(beta);
    this.alphas.push(alpha);
  }
}
