/** The problem as it is near one model, solved for every smoothing weight at once. */
import { added } from '../../numerics/matrix';
import type { Derivative } from '../data-misfit';
import type { KrylovSpace } from './krylov';
import type { Penalty } from '../regulariser';

export interface Linearisation {
  unknowns: Float64Array;
  /** These two are weighted alike. */
  residuals: Float64Array;
  derivative: Derivative;
  penalty: Penalty;
  /** The step is penalised too, by this many times the smoothing weight (Levenberg–Marquardt). */
  damping: number;
}

export interface LinearisedModels {
  /** Its weight is that on the model and on the step together. It starts with no steps, and is to be grown. */
  space: KrylovSpace;
  /** The smoothing weight's part of that. */
  modelShare: number;
  unknownsAt(totalWeight: number): Promise<Float64Array>;
}

/** The penalties on the model and on the step add up to one, about a point between the reference and the present model. */
export async function linearise(around: Linearisation): Promise<LinearisedModels> {
  const { unknowns, residuals, derivative, penalty, damping } = around;
  const modelShare = 1 / (1 + damping);
  const presentFromCentre = unknowns.map((value) => modelShare * value);
  const space = await penalty.spaceFor(derivative, added(residuals, await derivative.times(presentFromCentre)));

  async function unknownsAt(totalWeight: number): Promise<Float64Array> {
    const fromCentre = await space.unknownsOf(space.solve(totalWeight));
    return fromCentre.map((value, i) => value + (1 - modelShare) * unknowns[i]!);
  }
  return { space, modelShare, unknownsAt };
}
