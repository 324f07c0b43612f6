/**
 * Golub–Kahan bidiagonalisation with its basis among the data (after Siripunvaraporn and Egbert 2007, GJI 170, 986). It needs
 * no factor of the penalty's matrix, but only its inverse C: Lanczos's method on A C Aᵀ gives U, and B Bᵀ.
 */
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

export type Covariance = (vector: Float64Array) => Float64Array;

export class DataSpace implements KrylovSpace {
  private readonly alphas: number[] = [];
  private readonly betas: number[];
  private isComplete = false;

  constructor(
    private readonly room: KrylovRoom,
    private readonly derivative: Pick<Derivative, 'times' | 'transposeTimes'>,
    private readonly covariance: Covariance,
    b: Float64Array,
  ) {
    basisVector(room, 0).set(b);
    this.betas = [orthonormalise(room, 0)];
  }

  get nSteps(): number {
    return this.alphas.length;
  }

  get canGrow(): boolean {
    return !this.isComplete && hasRoomFor(this.room, this.nSteps + 1);
  }

  async grow(): Promise<void> {
    const { room, derivative, alphas, betas, nSteps } = this;
    const last = basisVector(room, nSteps);
    const image = await derivative.times(this.covariance(await derivative.transposeTimes(last)));
    const diagonal = dot(image, last);
    const lastBeta = nSteps === 0 ? 0 : betas[nSteps]!;
    const squaredAlpha = diagonal - lastBeta ** 2;
    this.isComplete = squaredAlpha <= room.precision * (alphas[0] ?? 0) ** 2;
    if (this.isComplete) return;

    const before = basisVector(room, Math.max(0, nSteps - 1));
    const offDiagonal = lastBeta * (alphas.at(-1) ?? 0);
    const next = basisVector(room, nSteps + 1);
    for (let i = 0; i < next.length; i++) next[i] = image[i]! - diagonal * last[i]! - offDiagonal * before[i]!;
    alphas.push(Math.sqrt(squaredAlpha));
    betas.push(orthonormalise(room, nSteps + 1) / alphas[nSteps]!);
  }

  solve(weight: number, nSteps = this.nSteps): ProjectedSolution {
    return solveBidiagonal(this.alphas, this.betas, weight, nSteps);
  }

  /** V is C Aᵀ U over the transpose of B's square part. */
  async unknownsOf({ coefficients }: ProjectedSolution): Promise<Float64Array> {
    const ofData = [...coefficients];
    for (let i = ofData.length - 1; i >= 0; i--) {
      ofData[i] = (ofData[i]! - this.betas[i + 1]! * (ofData[i + 1] ?? 0)) / this.alphas[i]!;
    }
    return this.covariance(await this.derivative.transposeTimes(combination(this.room, ofData)));
  }
}
