/**
 * The likeliest layered earth under a fixed prior, by Gauss–Newton steps. Unlike Occam's inversion it has an objective
 * that two fits can be compared by, and errors for the unknowns that follow the layers.
 */
import { isPhase, type Datum } from '../inversion/data';
import type { Simulation } from '../inversion/simulation';
import { wrapAngle } from '../numerics/angles';
import { range } from '../numerics/arrays';
import { cholesky, solveFactored } from '../numerics/cholesky';
import { maximum, sum } from '../numerics/statistics';

export interface LikeliestProblem {
  simulation: Simulation;
  data: readonly Datum[];
  /** The layers' tops. The model is log10 ρ of each, and then any log10 shifts. */
  topsM: readonly number[];
  start: Float64Array;
}

export interface Likeliest {
  model: Float64Array;
  predicted: Float64Array;
  /** In errors. */
  residuals: Float64Array;
  /** −2 ln of the posterior, but for a constant. */
  objective: number;
  /** The standard deviation of one unknown. */
  errorOf(index: number): number;
}

/** log10 ρ wanders by this much over a decade of depth, and a shift is this large. Both are standard deviations, and judgements. */
const PRIOR = { perDecade: 0.7, shift: 1 };

/** Beyond so many errors a residual counts in proportion, and no longer squared (Huber 1964). */
const HUBER_LIMIT = 2;

const MAX_ITERATIONS = 25;
const MAX_HALVINGS = 5;
const MAX_STEP_LOG10 = 1;

/** A fall in the objective that is too small to matter, as a share of it and at the least. */
const SETTLED = { share: 0.002, least: 0.02 };

const lossOf = (residual: number): number =>
  Math.abs(residual) <= HUBER_LIMIT ? residual ** 2 : HUBER_LIMIT * (2 * Math.abs(residual) - HUBER_LIMIT);

/** The prior's inverse covariance. */
function priorMatrix(topsM: readonly number[], n: number): Float64Array {
  const matrix = new Float64Array(n * n);
  const weight = 1 / (PRIOR.perDecade ** 2 * Math.log10(topsM[2]! / topsM[1]!));
  for (const i of range(1, topsM.length)) {
    matrix[i * n + i]! += weight;
    matrix[(i - 1) * n + i - 1]! += weight;
    matrix[i * n + i - 1] = -weight;
    matrix[(i - 1) * n + i] = -weight;
  }
  for (const i of range(topsM.length, n)) matrix[i * n + i] = PRIOR.shift ** -2;
  return matrix;
}

const unitVector = (n: number, index: number) => Float64Array.from(range(n), (i) => Number(i === index));

export async function likeliestEarth({ simulation, data, topsM, start }: LikeliestProblem): Promise<Likeliest> {
  const n = start.length;
  const prior = priorMatrix(topsM, n);
  const priorTimes = (model: Float64Array) => model.map((_, i) => sum(model, (value, j) => prior[i * n + j]! * value));

  async function evaluate(model: Float64Array) {
    const predicted = await simulation.predict(model);
    const residuals = predicted.map((value, i) => {
      const { observed, error } = data[i]!;
      return (isPhase(data[i]!) ? wrapAngle(observed - value) : observed - value) / error;
    });
    const objective = sum(residuals, lossOf) + sum(priorTimes(model), (value, i) => value * model[i]!);
    return { model, predicted, residuals, objective };
  }
  type Evaluated = Awaited<ReturnType<typeof evaluate>>;

  /** Of the model that was last evaluated. */
  async function normalEquations({ model, residuals }: Evaluated) {
    const matrix = prior.slice();
    const gradient = priorTimes(model).map((value) => -value);
    const columns = await Promise.all(range(n).map((i) => simulation.times(unitVector(n, i))));
    for (const [k, residual] of residuals.entries()) {
      const weight = Math.min(1, HUBER_LIMIT / Math.abs(residual));
      const row = columns.map((column) => column[k]! / data[k]!.error);
      for (let i = 0; i < n; i++) {
        gradient[i]! += weight * row[i]! * residual;
        for (let j = 0; j <= i; j++) matrix[i * n + j]! += weight * row[i]! * row[j]!;
      }
    }
    return { factor: cholesky(matrix, n), gradient };
  }

  /** Null if no share of the step helps. */
  async function descend(from: Evaluated, step: Float64Array): Promise<Evaluated | null> {
    const longest = Math.min(1, MAX_STEP_LOG10 / maximum(step.map(Math.abs)));
    for (const nHalvings of range(MAX_HALVINGS)) {
      const reached = await evaluate(from.model.map((value, i) => value + (longest * step[i]!) / 2 ** nHalvings));
      if (reached.objective < from.objective) return reached;
    }
    return null;
  }

  let best = await evaluate(start);
  for (let iteration = 1; ; iteration++) {
    const { factor, gradient } = await normalEquations(best);
    const next = (await descend(best, solveFactored(factor, gradient))) ?? best;
    const isSettled = best.objective - next.objective < Math.max(SETTLED.least, SETTLED.share * next.objective);
    best = next;
    if (isSettled || iteration === MAX_ITERATIONS)
      return { ...best, errorOf: (index) => Math.sqrt(solveFactored(factor, unitVector(n, index))[index]!) };
  }
}

/** 0, and then tops that are evenly spaced in log depth. */
export function logTopsM(firstM: number, lastM: number, nLayers: number): number[] {
  return [0, ...range(nLayers - 1).map((i) => firstM * (lastM / firstM) ** (i / (nLayers - 2)))];
}
