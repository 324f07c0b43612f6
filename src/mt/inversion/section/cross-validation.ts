/**
 * How much structure the data support: the smoothing weight at which stations that were left out are best predicted by
 * the others. Whole stations are left out, since an error that the earth causes runs through a whole curve. It is found
 * on the linearised problem, where one Krylov space for each fold serves every weight.
 */
import { least } from 'd3-array';
import { groupBy, range } from '../../numerics/arrays';
import { minimum, populationDeviation, sum } from '../../numerics/statistics';
import type { DataFit, Evaluation } from './data-fit';
import { growUntil, KrylovSpace, type KrylovRoom } from './krylov';
import { inStandardForm } from './proposal';
import type { Penalty } from './regularisation';

export interface Trial {
  weight: number;
  /** The mean size of the left-out residuals, in errors with their allowances. */
  leftOutMisfit: number;
  /** The standard error of its difference from the best trial's, over the stations. */
  standardError: number;
}

type WeightRange = readonly [lowest: number, highest: number];

export interface Validated {
  fit: DataFit;
  room: KrylovRoom;
  /** The fit's last evaluation. */
  present: Evaluation;
  /** What each residual is multiplied by, to be fitted and to be scored. Outliers count in full in the score. */
  weights: { fitted: Float64Array; scored: Float64Array };
  penalty: Penalty;
}

/** Every fourth station is left out in turn, so each keeps both of its neighbours. */
const N_FOLDS = 4;

/** The weights tried are whole powers of this, so that two rounds can agree exactly. */
export const WEIGHT_STEP = 10 ** 0.25;

/** A rougher model must predict better by more than both: a share, and a number of standard errors. Judgements. */
const MIN_GAIN = { share: 0.01, nStandardErrors: 2 };

/** The derivative divides by each weight, so none may be zero. */
const LEFT_OUT_WEIGHT = 1e-6;

const NEGLIGIBLE_GAIN = 0.004;

function weightsWithin([lowest, highest]: WeightRange): number[] {
  const powerOf = (weight: number) => Math.round(Math.log(weight) / Math.log(WEIGHT_STEP));
  return range(powerOf(lowest), powerOf(highest) + 1).map((power) => WEIGHT_STEP ** power);
}

/** Nothing tells a left-out station's static shift, so each of its curves is judged by its shape. */
function stationMisfit({ fit, weights }: Validated, residuals: Float64Array, own: readonly number[]): number {
  const curves = groupBy(own, (datum) => fit.shiftUnknownOf(datum));
  return sum(curves, ([shift, curve]) => {
    const slopes = curve.map((i) => weights.scored[i]! / fit.data[i]!.error);
    const scored = curve.map((i) => weights.scored[i]! * residuals[i]!);
    const level =
      shift === null ? 0 : sum(scored, (value, k) => value * slopes[k]!) / sum(slopes, (slope) => slope ** 2);
    return sum(scored, (value, k) => Math.abs(value - level * slopes[k]!));
  });
}

/** `byStation` has each station's share of the misfit. */
function trialsOf(scored: readonly { weight: number; byStation: number[] }[]): Trial[] {
  const best = least(scored, ({ byStation }) => sum(byStation))!;
  return scored.map(({ weight, byStation }) => {
    const losses = byStation.map((misfit, i) => misfit - best.byStation[i]!);
    return {
      weight,
      leftOutMisfit: sum(byStation),
      standardError: Math.sqrt(losses.length) * populationDeviation(losses),
    };
  });
}

/** By rising weight. */
export async function crossValidate(validated: Validated, weightRange: WeightRange): Promise<Trial[]> {
  const { fit, room, present, weights, penalty } = validated;
  const scored = weightsWithin(weightRange).map((weight) => ({ weight, byStation: [] as number[] }));
  const plainDerivative = fit.derivative(weights.fitted.map(() => 1));
  const { u: data } = await plainDerivative(present.unknowns, present.residuals);
  const negatedData = data.map((value) => -value);
  const stationOf = (datum: number) => fit.data[datum]!.station;
  const foldOf = (datum: number) => stationOf(datum) % N_FOLDS;

  for (const [fold, leftOut] of groupBy(range(data.length), foldOf, stationOf)) {
    const kept = weights.fitted.map((weight, i) => (foldOf(i) === fold ? LEFT_OUT_WEIGHT : weight));
    const keptData = data.map((value, i) => value * kept[i]!);
    const space = await KrylovSpace.start(room, inStandardForm(fit.derivative(kept), penalty), keptData);
    const leastWeight = scored[0]!.weight;
    await growUntil(space, (nStepsBefore) => {
      const { objective } = space.solve(leastWeight);
      return space.solve(leastWeight, nStepsBefore).objective - objective <= NEGLIGIBLE_GAIN * objective;
    });
    for (const { weight, byStation } of scored) {
      const unknowns = penalty.solveUpper(space.expand(space.solve(weight)));
      const { u: residuals } = await plainDerivative(unknowns, negatedData);
      for (const own of leftOut.values()) byStation.push(stationMisfit(validated, residuals, own) / data.length);
    }
  }
  return trialsOf(scored);
}

/** The greatest weight that predicts as well as any, as far as the stations can tell. */
export function supportedWeight(trials: readonly Trial[]): number {
  const best = minimum(trials.map(({ leftOutMisfit }) => leftOutMisfit));
  const isAsGood = ({ leftOutMisfit, standardError }: Trial) =>
    leftOutMisfit - best <= Math.max(MIN_GAIN.share * best, MIN_GAIN.nStandardErrors * standardError);
  return trials.findLast(isAsGood)!.weight;
}
