/**
 * How much structure the data support: the smoothing weight at which stations that were left out are best predicted by
 * the others. Whole stations are left out, since an error that the earth causes runs through a whole curve. It is found
 * on the linearised problem, where one Krylov space for each fold serves every weight.
 */
import { least } from 'd3-array';
import { groupBy, range } from '../../numerics/arrays';
import { added, dot } from '../../numerics/matrix';
import { clamp } from '../../numerics/rounding';
import { minimum, populationDeviation, sum } from '../../numerics/statistics';
import { isLogged } from '../priors/constraints';
import type { Datum } from '../data';
import type { DataMisfit, Evaluation } from '../data-misfit';
import { growUntil } from './krylov';
import type { Penalty } from '../regulariser';

export interface Trial {
  weight: number;
  /** The mean size of the left-out residuals, in errors with their allowances. */
  leftOutMisfit: number;
  /** The standard error of its difference from the best trial's, over the stations. */
  standardError: number;
  /** Of the stations that were kept, with their allowances. */
  keptRms: number;
}

/** How the data are divided, and what is tried on them. */
export interface Folding {
  /** The least and the greatest weight to try, with the errors scaled up to the data's scatter. */
  weightsPerSquaredScatter: { least: number; greatest: number };
  /** Counts the stations so that neighbours follow each other. */
  stationOf(datum: Datum): number;
  /** Tells apart the curves that are each distorted as a whole; null for a datum whose distortion is not solved for. */
  curveOf(datum: Datum): number | null;
  /** The derivatives of a datum by the unknowns of its curve's distortion, at the last evaluation. They are nearly orthogonal. By default there is one, of 1. */
  slopesOf?(index: number): readonly number[];
}

export interface Validated {
  misfit: DataMisfit;
  folding: Folding;
  /** The misfit's last evaluation. */
  present: Evaluation;
  /** What each residual is multiplied by, to be fitted and to be scored. Outliers count in full in the score. */
  weights: { fitted: Float64Array; scored: Float64Array };
  penalty: Penalty;
  targetRms: number;
}

/** Every fourth station is left out in turn, so each keeps both of its neighbours. */
const N_FOLDS = 4;

/** The weights tried are whole powers of this, so that two rounds can agree exactly. */
export const WEIGHT_STEP = 10 ** 0.25;

/** Nothing tells a left-out station's static shift, so each unknown of a curve's distortion counts as one datum, with this error. */
const USUAL_SHIFT_LOG10 = 0.3;

/** For Gaussian noise. */
const SIGMA_PER_MEAN_SIZE = Math.sqrt(Math.PI / 2);

/**
 * A rougher model must predict better by so many standard errors, but by at least one share and at most another, since
 * few stations make any gain look like chance. Judgements.
 */
const NEEDED_GAIN = { nStandardErrors: 2, leastShare: 0.01, greatestShare: 0.04 };

/** The derivative divides by each weight, so none may be zero. */
const LEFT_OUT_WEIGHT = 1e-6;

const NEGLIGIBLE_GAIN = 0.004;

function weightsFor(scatter: number, { weightsPerSquaredScatter: limits }: Folding): number[] {
  const powerOf = (perSquare: number) => Math.round(Math.log(perSquare * scatter ** 2) / Math.log(WEIGHT_STEP));
  const powers = range(powerOf(limits.least), powerOf(limits.greatest) + 1);
  return powers.map((power) => WEIGHT_STEP ** power);
}

/** The sizes of some data's residuals, added up: in the shapes of their curves, and in log10 of the curves' levels. */
function misfitOf(
  { misfit: { data }, folding, weights }: Validated,
  residuals: Float64Array,
  indices: readonly number[],
) {
  const misfit = { shapes: 0, levelsLog10: 0 };
  for (const [key, curve] of groupBy(indices, (i) => folding.curveOf(data[i]!))) {
    let scored = curve.map((i) => weights.scored[i]! * residuals[i]!);
    const slopesByDatum = curve.map((i) => (key === null ? [] : (folding.slopesOf?.(i) ?? [1])));
    for (const unknown of slopesByDatum[0]!.keys()) {
      const slopes = curve.map((i, k) => (slopesByDatum[k]![unknown]! * weights.scored[i]!) / data[i]!.error);
      const level = dot(scored, slopes) / (dot(slopes, slopes) + USUAL_SHIFT_LOG10 ** -2);
      scored = scored.map((value, k) => value - level * slopes[k]!);
      misfit.levelsLog10 += Math.abs(level);
    }
    misfit.shapes += sum(scored, Math.abs);
  }
  return misfit;
}

/** The indices of the stations' data. A borehole's are never left out. */
const soundedIn = ({ misfit: { data } }: Validated): number[] => range(data.length).filter((i) => !isLogged(data[i]!));

/** How many times their errors the data lie from the present model's curves, whatever their levels. */
function scatterOf(validated: Validated): number {
  const { residuals } = validated.present;
  const sounded = soundedIn(validated);
  const { shapes } = misfitOf(validated, residuals, sounded);
  return Math.max(validated.targetRms, (SIGMA_PER_MEAN_SIZE * shapes) / sounded.length);
}

/** `byStation` has each station's share of the misfit. */
function trialsOf(scored: readonly { weight: number; byStation: number[]; keptRms: number }[]): Trial[] {
  const best = least(scored, ({ byStation }) => sum(byStation))!;
  return scored.map(({ weight, byStation, keptRms }) => {
    const losses = byStation.map((misfit, i) => misfit - best.byStation[i]!);
    return {
      weight,
      keptRms,
      leftOutMisfit: sum(byStation),
      standardError: Math.sqrt(losses.length) * populationDeviation(losses),
    };
  });
}

/** By rising weight. */
export async function crossValidate(validated: Validated): Promise<Trial[]> {
  const { misfit, folding, present, weights, penalty } = validated;
  const scatter = scatterOf(validated);
  const scored = weightsFor(scatter, folding).map((weight) => ({ weight, byStation: [] as number[], keptMisfit: 0 }));
  const plainDerivative = misfit.derivative(weights.fitted.map(() => 1));
  const data = added(present.residuals, await plainDerivative.times(present.unknowns));
  const negatedData = data.map((value) => -value);
  const stationOf = (datum: number) => folding.stationOf(misfit.data[datum]!);
  const foldOf = (datum: number) => stationOf(datum) % N_FOLDS;
  const folds = groupBy(soundedIn(validated), foldOf, stationOf);

  for (const leftOut of folds.values()) {
    const kept = weights.fitted.slice();
    for (const i of [...leftOut.values()].flat()) kept[i] = LEFT_OUT_WEIGHT;
    const keptData = data.map((value, i) => value * kept[i]!);
    const space = await penalty.spaceFor(misfit.derivative(kept), keptData);
    const leastWeight = scored[0]!.weight;
    await growUntil(space, (nStepsBefore) => {
      const { objective } = space.solve(leastWeight);
      return space.solve(leastWeight, nStepsBefore).objective - objective <= NEGLIGIBLE_GAIN * objective;
    });
    for (const trial of scored) {
      const solution = space.solve(trial.weight);
      trial.keptMisfit += solution.misfit;
      const residuals = added(negatedData, await plainDerivative.times(await space.unknownsOf(solution)));
      for (const own of leftOut.values()) {
        const { shapes, levelsLog10 } = misfitOf(validated, residuals, own);
        trial.byStation.push((shapes + (scatter * levelsLog10) / USUAL_SHIFT_LOG10) / data.length);
      }
    }
  }
  const nKept = (folds.size - 1) * data.length;
  return trialsOf(scored.map((trial) => ({ ...trial, keptRms: Math.sqrt(trial.keptMisfit / nKept) })));
}

/**
 * The greatest weight that predicts as well as any, as far as the stations can tell. Ground that one station alone sees
 * is real though no other predicts it, so data that can be fitted with their allowances are.
 */
export function supportedWeight(trials: readonly Trial[], targetRms: number): number {
  const best = minimum(trials.map(({ leftOutMisfit }) => leftOutMisfit));
  const { nStandardErrors, leastShare, greatestShare } = NEEDED_GAIN;
  const isAsGood = ({ leftOutMisfit, standardError }: Trial) =>
    leftOutMisfit - best <= clamp(nStandardErrors * standardError, leastShare * best, greatestShare * best);
  const fitting = trials.findLast(({ keptRms }) => keptRms <= targetRms);
  return Math.min(trials.findLast(isAsGood)!.weight, fitting?.weight ?? Infinity);
}
