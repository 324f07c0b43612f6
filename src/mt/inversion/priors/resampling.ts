/** What sets one member of an ensemble apart from a plain inversion: its prior model, smoothing, strike and weights. */
import { randomExponential } from 'd3-random';
import { groupBy } from '../../numerics/arrays';
import { randomNamed } from '../../numerics/random';
import { clamp, significant } from '../../numerics/rounding';
import { mean, rms } from '../../numerics/statistics';
import { modeOf, type Datum } from '../data';
import { robustWeights } from '../data-misfit';
import type { Iterate } from '../optimiser';
import { bounded, unbounded, type CellCentre } from '../parameters';
import type { MemberChoices, Membership, Problem } from '../problem';
import { drawEarth } from './random-prior';

/** Without this pull to the reference, smoothing would carry the last resistivity seen down for ever. A judgement. */
export const MEMBER_PULL_AT_DEPTH = 0.3;

/** The references lie up to a factor of five to either side of a plain run's. */
const MAX_OFFSET_LOG10 = Math.log10(5);

/** The standard deviation of the random earth in a prior, in decades. */
const RANDOM_EARTH_LOG10 = 0.3;

/** A prior that is held this many times harder than by default is better known, so the members' stray less from it. */
const LOOSE_PRIOR_FACTOR = 10;

/** The ratio of sideways to downward smoothing is up to this many times the user's, either way. */
const MAX_HORIZONTAL_FACTOR = 4;

/** Further from the strike than this, TE and TM would be too mixed to be fitted as such. */
const MAX_STRIKE_OFFSET_DEG = 10;

/** Outliers that the weights make lower a member's target to no less than this share. */
const LEAST_TARGET_SHARE = 0.85;

/** Members come in pairs, counted from 0, whose priors stray in opposite ways. */
const pairOf = (member: number): number => Math.floor((member - 1) / 2);
const signOf = (member: number): number => (member % 2 === 1 ? 1 : -1);

/**
 * 0, 0, 1, −1, 2, −2, …, where −1 is earth 1 with its sign changed, and 0 is none. So no earth is left in the median,
 * however few the members are, and the first two show how far a plain change of the reference is followed.
 */
const randomEarthOf = (member: number): number => signOf(member) * pairOf(member) || 0;

/** 1, −1, ½, −½, ¾, −¾, ¼, …: however many members there are, they lie evenly about 0 (van der Corput's sequence). */
function placeInRange(member: number): number {
  const binaryDigits = [...pairOf(member).toString(2)].reverse();
  const fraction = binaryDigits.reduce((total, digit, i) => total + Number(digit) / 2 ** (i + 1), 0);
  return signOf(member) * (1 - fraction);
}

/** From −1 to 1. Steps of these irrational sizes fill a square evenly, however many are taken. */
const EVEN_STEPS = { smoothing: 0.7548776662, strike: 0.569840291 };
const evenly = (member: number, step: number): number => 2 * ((0.5 + member * step) % 1) - 1;

/** `strikeUncertaintyDeg` is half the width of its interval. */
export function memberChoices(number: number, strikeUncertaintyDeg = 0): MemberChoices {
  const reachDeg = Math.min(MAX_STRIKE_OFFSET_DEG, strikeUncertaintyDeg);
  return {
    number,
    randomEarth: randomEarthOf(number),
    horizontalFactor: significant(MAX_HORIZONTAL_FACTOR ** evenly(number, EVEN_STEPS.smoothing), 3),
    strikeOffsetDeg: significant(reachDeg * evenly(number, EVEN_STEPS.strike), 3),
  };
}

/** A resistivity with its phase, or the two parts of a tipper. */
const readingOf = (datum: Datum): string => `${datum.station} ${datum.frequency} ${modeOf(datum)}`;

/**
 * The Bayesian bootstrap (Rubin 1981, Annals of Statistics 9, 130): each reading gets a random weight of mean 1 and
 * variance 1. That moves the model as fresh noise would, and unlike added noise leaves the data as easy to fit.
 */
export function resampled(data: readonly Datum[], member: number): Datum[] {
  const draw = randomExponential.source(randomNamed(`weights ${member}`))(1);
  const weights = new Map([...groupBy(data, readingOf).keys()].map((reading) => [reading, draw()]));
  const meanWeight = mean(data.map((datum) => weights.get(readingOf(datum))!));
  return data.map((datum) => {
    const { error, allowance } = datum;
    const factor = Math.sqrt(meanWeight / weights.get(readingOf(datum))!);
    return { ...datum, error: factor * error, ...(allowance && { allowance: factor * allowance }) };
  });
}

/** The ground that a member's prior is drawn for. */
export interface PriorSetting {
  centres: readonly CellCentre[];
  spacingM: number;
  /** The weight on the prior, over the default one. */
  firmness: number;
}

/** It starts from the same model as the plain problem. */
export function memberProblem<Plain extends Problem>(
  problem: Plain,
  choices: MemberChoices,
  setting: PriorSetting,
): Plain {
  const { number } = choices;
  const { reference, bounds } = problem.parameters;
  const looseness = Math.sqrt(Math.min(1, LOOSE_PRIOR_FACTOR / setting.firmness));
  const earth = drawEarth(`prior ${Math.abs(choices.randomEarth)}`, setting.spacingM);
  const earthLog10 = Math.sign(choices.randomEarth) * looseness * RANDOM_EARTH_LOG10;
  const log10RhoOf = (unknown: number) => bounded(unknown, bounds).value;
  const offset = reference.map((value) => log10RhoOf(value) + looseness * MAX_OFFSET_LOG10 * placeInRange(number));
  const moved = offset.map((value, cell) => unbounded(value + earthLog10 * earth(setting.centres[cell]!), bounds));
  // The bounds may have held it back.
  const offsetsLog10 = offset.map((value, cell) => log10RhoOf(unbounded(value, bounds)) - log10RhoOf(reference[cell]!));
  return {
    ...problem,
    data: resampled(problem.data, number),
    parameters: { ...problem.parameters, reference: moved },
    start: problem.start.map((value, i) => (i < moved.length ? value + reference[i]! - moved[i]! : value)),
    member: { ...choices, referenceOffsetLog10: significant(mean([...offsetsLog10])), measured: problem.data },
  };
}

/**
 * With a plain run's smoothing, a member fits its own weights better than that run fits, and the measured errors worse
 * by as much. So the mean of the two squared misfits is what compares with a plain run's, and what the target is for.
 * Outliers count for less here, or their few weights would decide it.
 */
function misfitsOf({ data, member }: Problem, predicted: Float64Array, targetRms: number) {
  const differences = data.map(({ observed }, i) => observed - predicted[i]!);
  const measuredResiduals = differences.map((difference, i) => difference / member!.measured[i]!.error);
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
  const { number, referenceOffsetLog10, randomEarth, horizontalFactor, strikeOffsetDeg } = problem.member;
  const comparableRms = delivered.rms * (comparable / measured || 1);
  return { number, referenceOffsetLog10, randomEarth, horizontalFactor, strikeOffsetDeg, targetRms, comparableRms };
}
