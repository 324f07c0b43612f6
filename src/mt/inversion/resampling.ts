/** What sets one member of an ensemble apart from a plain inversion: weights on its data, and another reference model. */
import { randomExponential, randomLcg } from 'd3-random';
import { groupBy } from '../numerics/arrays';
import { clamp, significant } from '../numerics/rounding';
import { mean, rms } from '../numerics/statistics';
import { modeOf, type Datum } from './data';
import { robustWeights } from './data-misfit';
import type { Iterate } from './optimiser';
import { bounded, unbounded, type Parameters } from './parameters';

/** What sets an inversion apart from the others of its ensemble. */
export interface Membership {
  number: number;
  /** Its reference model less a plain run's. */
  referenceOffsetLog10: number;
  targetRms: number;
  /** Its RMS less what resampling adds. This is what compares with the target, and with a plain run's RMS. */
  comparableRms: number;
}

export interface Problem {
  /** In the simulation's order, with the errors that they are fitted to. */
  data: readonly Datum[];
  parameters: Parameters;
  start: Float64Array;
  /** Absent for a plain inversion. */
  member?: Pick<Membership, 'number' | 'referenceOffsetLog10'> & { measuredErrors: number[] };
}

/** Without this pull to the reference, smoothing would carry the last resistivity seen down for ever. A judgement. */
export const MEMBER_PULL_AT_DEPTH = 0.3;

/** The references lie up to a factor of five to either side of a plain run's. */
const MAX_OFFSET_LOG10 = Math.log10(5);

/** A prior that is held harder than this is better known, so the members' references stray less from it. */
const LOOSE_PRIOR_WEIGHT = 0.01;

/** Outliers that the weights make lower a member's target to no less than this share. */
const LEAST_TARGET_SHARE = 0.85;

/** 1, −1, ½, −½, ¾, −¾, ¼, …: however many members there are, they lie evenly about 0 (van der Corput's sequence). */
function placeInRange(member: number): number {
  const binaryDigits = [...Math.floor((member - 1) / 2).toString(2)].reverse();
  const fraction = binaryDigits.reduce((total, digit, i) => total + Number(digit) / 2 ** (i + 1), 0);
  return (member % 2 === 1 ? 1 : -1) * (1 - fraction);
}

function referenceOffsetLog10(member: number, priorWeight: number): number {
  return MAX_OFFSET_LOG10 * placeInRange(member) * Math.sqrt(Math.min(1, LOOSE_PRIOR_WEIGHT / priorWeight));
}

/** A resistivity with its phase, or the two parts of a tipper. */
const readingOf = (datum: Datum): string => `${datum.station} ${datum.frequency} ${modeOf(datum)}`;

/**
 * The Bayesian bootstrap (Rubin 1981, Annals of Statistics 9, 130): each reading gets a random weight of mean 1 and
 * variance 1. That moves the model as fresh noise would, and unlike added noise leaves the data as easy to fit.
 */
export function resampled(data: readonly Datum[], member: number): Datum[] {
  // Seeds in equal steps would give streams in equal steps.
  const draw = randomExponential.source(randomLcg(Math.sqrt(member + 0.5) % 1))(1);
  const weights = new Map([...groupBy(data, readingOf).keys()].map((reading) => [reading, draw()]));
  const meanWeight = mean(data.map((datum) => weights.get(readingOf(datum))!));
  return data.map((datum) => {
    const { error, allowance } = datum;
    const factor = Math.sqrt(meanWeight / weights.get(readingOf(datum))!);
    return { ...datum, error: factor * error, ...(allowance && { allowance: factor * allowance }) };
  });
}

/** It starts from the same model as the plain problem. */
export function memberProblem<Plain extends Problem>(problem: Plain, number: number, priorWeight: number): Plain {
  const { reference, bounds } = problem.parameters;
  const log10RhoOf = (unknown: number) => bounded(unknown, bounds).value;
  const wantedLog10 = referenceOffsetLog10(number, priorWeight);
  const moved = reference.map((value) => unbounded(log10RhoOf(value) + wantedLog10, bounds));
  // The bounds may have held it back.
  const offsetLog10 = mean(Array.from(moved, (value, cell) => log10RhoOf(value) - log10RhoOf(reference[cell]!)));
  const measuredErrors = problem.data.map(({ error }) => error);
  return {
    ...problem,
    data: resampled(problem.data, number),
    parameters: { ...problem.parameters, reference: moved },
    start: problem.start.map((value, i) => (i < moved.length ? value + reference[i]! - moved[i]! : value)),
    member: { number, referenceOffsetLog10: significant(offsetLog10), measuredErrors },
  };
}

/**
 * With a plain run's smoothing, a member fits its own weights better than that run fits, and the measured errors worse
 * by as much. So the mean of the two squared misfits is what compares with a plain run's, and what the target is for.
 * Outliers count for less here, or their few weights would decide it.
 */
function misfitsOf({ data, member }: Problem, predicted: Float64Array, targetRms: number) {
  const differences = data.map(({ observed }, i) => observed - predicted[i]!);
  const measuredResiduals = differences.map((difference, i) => difference / member!.measuredErrors[i]!);
  const ownResiduals = differences.map((difference, i) => difference / data[i]!.error);
  const outliersIn = (residuals: number[]) => robustWeights(Float64Array.from(residuals), { robust: true, targetRms });
  const { weights, excess } = outliersIn(measuredResiduals);
  const measured = rms(measuredResiduals.map((residual, i) => weights[i]! * residual));
  const own = rms(ownResiduals.map((residual, i) => weights[i]! * residual));
  return { measured, own, comparable: rms([measured, own]), addedExcess: outliersIn(ownResiduals).excess - excess };
}

/**
 * The target as a misfit in the member's own errors. The iterations make allowance for outliers, and a large weight
 * makes one of an ordinary residual, so that part of the allowance is taken back.
 */
export function memberTargetRms(
  problem: Problem,
  { predicted }: Iterate,
  { targetRms, robust }: { targetRms: number; robust: boolean },
): number {
  const { own, comparable, addedExcess } = misfitsOf(problem, predicted, targetRms);
  const ownTargetRms = targetRms * (own / comparable || 1);
  const takenBack = robust ? clamp(addedExcess / ownTargetRms ** 2, 0, 1 - LEAST_TARGET_SHARE ** 2) : 0;
  return ownTargetRms * Math.sqrt(1 - takenBack);
}

/** `delivered` has its RMS in the measured errors. Undefined for a plain inversion. */
export function membershipOf(problem: Problem, delivered: Iterate, targetRms: number): Membership | undefined {
  if (!problem.member) return undefined;
  const { measured, comparable } = misfitsOf(problem, delivered.predicted, targetRms);
  const { number, referenceOffsetLog10 } = problem.member;
  return { number, referenceOffsetLog10, targetRms, comparableRms: delivered.rms * (comparable / measured || 1) };
}
