/** The Krylov space of Golub–Kahan bidiagonalisation. With the penalty xᵀ L Lᵀ x, its basis is among the unknowns Lᵀx. */
import { dot } from '../../numerics/matrix';
import type { Derivative } from '../data-misfit';
import {
  basisVector,
  combination,
  hasRoomFor,
  orthonormalise,
  solveBidiagonal,
  type KrylovRoom,
  type KrylovSpace,
  type ProjectedSolution,
} from './krylov';

/** L, by its solves. */
export interface Factor {
  solveLower(vector: Float64Array): Float64Array;
  solveUpper(vector: Float64Array): Float64Array;
}

function scaled(vector: Float64Array, factor: number): Float64Array {
  const result = new Float64Array(vector.length);
  for (let i = 0; i < vector.length; i++) result[i] = vector[i]! * factor;
  return result;
}

export class ModelSpace implements KrylovSpace {
  private readonly alphas: number[] = [];
  private readonly betas: number[] = [];
  private u: Float64Array = new Float64Array(0);

  private constructor(
    private readonly room: KrylovRoom,
    private readonly operator: Derivative['inOnePass'],
    private readonly factor: Factor,
  ) {}

  static async start(room: KrylovRoom, operator: Derivative['inOnePass'], factor: Factor, b: Float64Array) {
    const space = new ModelSpace(room, operator, factor);
    await space.add(new Float64Array(room.length), b);
    return space;
  }

  get nSteps(): number {
    return this.alphas.length - 1;
  }

  get canGrow(): boolean {
    return hasRoomFor(this.room, this.alphas.length) && this.alphas.at(-1)! > this.room.precision * this.alphas[0]!;
  }

  grow(): Promise<void> {
    return this.add(basisVector(this.room, this.nSteps), scaled(this.u, -this.alphas.at(-1)!));
  }

  solve(weight: number, nSteps = this.nSteps): ProjectedSolution {
    return solveBidiagonal(this.alphas, this.betas, weight, nSteps);
  }

  unknownsOf({ coefficients }: ProjectedSolution): Promise<Float64Array> {
    return Promise.resolve(this.factor.solveUpper(combination(this.room, coefficients)));
  }

  /** Only V is kept orthogonal, which is enough (Simon and Zha 2000, SIAM J. Sci. Comput. 21, 2257). */
  private async add(last: Float64Array, offset: Float64Array): Promise<void> {
    const { u, back: ofUnknowns } = await this.operator(this.factor.solveUpper(last), offset);
    const back = this.factor.solveLower(ofUnknowns);
    const index = this.alphas.length;
    const beta = Math.sqrt(dot(u, u));
    const inverseBeta = beta > 0 ? 1 / beta : 0;
    const v = basisVector(this.room, index);
    for (let k = 0; k < back.length; k++) v[k] = back[k]! * inverseBeta - beta * last[k]!;
    this.u = scaled(u, inverseBeta);
    this.betas.push(beta);
    this.alphas.push(orthonormalise(this.room, index));
  }
}
