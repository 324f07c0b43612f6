/** The problem as it is near one model, solved for every smoothing weight at once. */
import { KrylovSpace, type KrylovRoom, type Operator } from './krylov';
import type { Penalty } from './regulariser';

export interface Linearisation {
  unknowns: Float64Array;
  /** These two are weighted alike. */
  residuals: Float64Array;
  derivative: Operator;
  penalty: Penalty;
  /** The step is penalised too, by this many times the smoothing weight (Levenberg–Marquardt). */
  damping: number;
}

export interface LinearisedModels {
  /** Its weight is that on the model and on the step together. It starts with no steps, and is to be grown. */
  space: KrylovSpace;
  /** The smoothing weight's part of that. */
  modelShare: number;
  unknownsAt(totalWeight: number): Float64Array;
}

/** With the penalty xᵀ L Lᵀ x, the unknown Lᵀx makes the problem one of plain damped least squares. */
export function inStandardForm(derivative: Operator, penalty: Penalty): Operator {
  return async (v, offset) => {
    const { u, back } = await derivative(penalty.solveUpper(v), offset);
    return { u, back: penalty.solveLower(back) };
  };
}

/** The penalties on the model and on the step add up to one, about a point between the reference and the present model. */
export async function linearise(room: KrylovRoom, around: Linearisation): Promise<LinearisedModels> {
  const { unknowns, residuals, derivative, penalty, damping } = around;
  const modelShare = 1 / (1 + damping);
  const presentFromCentre = unknowns.map((value) => modelShare * value);
  const { u: data } = await derivative(presentFromCentre, residuals);
  const space = await KrylovSpace.start(room, inStandardForm(derivative, penalty), data);

  function unknownsAt(totalWeight: number): Float64Array {
    const fromCentre = penalty.solveUpper(space.expand(space.solve(totalWeight)));
    return fromCentre.map((value, i) => value + (1 - modelShare) * unknowns[i]!);
  }
  return { space, modelShare, unknownsAt };
}
