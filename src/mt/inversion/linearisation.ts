/** The next model, as the linearised problem has it. */
import { dot } from '../numerics/matrix';
import { growUntil, KrylovSpace, type KrylovRoom, type Operator } from './krylov';
import type { Penalty } from './regulariser';

export interface Linearisation {
  unknowns: Float64Array;
  /** These two are weighted alike. */
  residuals: Float64Array;
  derivative: Operator;
  penalty: Penalty;
}

export interface Aim {
  /** The smoothing weight is the largest that reaches this misfit, and no less than `leastWeight`. */
  rms: number;
  leastWeight: number;
  /** The step is penalised too, by this many times the smoothing weight (Levenberg–Marquardt). */
  damping: number;
}

export interface Proposal {
  unknowns: Float64Array;
  weight: number;
  /** The sum of squared residuals that the linearised problem expects. */
  misfit: number;
  /** Whether the weight was low enough for the aim. */
  meetsAim: boolean;
}

/** The space grows until that lowers the objective by a negligible share. Short of the aim, most of the objective may be misfit that nothing can lower, and small gains count. */
const NEGLIGIBLE_GAIN = { atAim: 0.008, shortOfAim: 0.0005 };

/** Under this weight the model is the reference, whatever the data. */
const GREATEST_WEIGHT = 1e9;
const N_BISECTIONS = 30;

/** The misfit rises with the weight. */
function weightFor(space: KrylovSpace, misfit: number, leastWeight: number): number {
  let low = leastWeight;
  let high = GREATEST_WEIGHT;
  for (let i = 0; i < N_BISECTIONS; i++) {
    const middle = Math.sqrt(low * high);
    if (space.solve(middle).misfit > misfit) high = middle;
    else low = middle;
  }
  return low;
}

/** With the penalty xᵀ L Lᵀ x, the unknown Lᵀx makes the problem one of plain damped least squares. */
export function inStandardForm(derivative: Operator, penalty: Penalty): Operator {
  return async (v, offset) => {
    const { u, back } = await derivative(penalty.solveUpper(v), offset);
    return { u, back: penalty.solveLower(back) };
  };
}

/** The penalties on the model and on the step add up to one, about a point between the reference and the present model. */
export async function propose(room: KrylovRoom, around: Linearisation, aim: Aim): Promise<Proposal> {
  const { unknowns, residuals, derivative, penalty } = around;
  const modelShare = 1 / (1 + aim.damping);
  const { u: data } = await derivative(
    unknowns.map((value) => modelShare * value),
    residuals,
  );
  const space = await KrylovSpace.start(room, inStandardForm(derivative, penalty), data);

  const wantedMisfit = residuals.length * aim.rms ** 2;
  function bestSoFar() {
    const totalWeight = weightFor(space, wantedMisfit, aim.leastWeight / modelShare);
    const solution = space.solve(totalWeight);
    return { totalWeight, solution, meetsAim: solution.misfit <= wantedMisfit };
  }
  await growUntil(space, (nStepsBefore) => {
    const { totalWeight, solution, meetsAim } = bestSoFar();
    const gain = space.solve(totalWeight, nStepsBefore).objective - solution.objective;
    const negligibleShare = meetsAim ? NEGLIGIBLE_GAIN.atAim : NEGLIGIBLE_GAIN.shortOfAim;
    return gain <= negligibleShare * Math.min(solution.objective, dot(residuals, residuals));
  });

  const { totalWeight, solution, meetsAim } = bestSoFar();
  const fromCentre = penalty.solveUpper(space.expand(solution));
  return {
    unknowns: fromCentre.map((value, i) => value + (1 - modelShare) * unknowns[i]!),
    weight: modelShare * totalWeight,
    misfit: solution.misfit,
    meetsAim,
  };
}
