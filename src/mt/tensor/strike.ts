import { layoutOf, type Layout } from '../geometry/layout';
import { principalAxis } from '../geometry/map-points';
import { DEG, wrapAngle } from '../numerics/angles';
import { populationDeviation, sum } from '../numerics/statistics';
import type { Survey } from '../survey/station';
import { phaseTensors, type PhaseTensor } from './phase-tensor';
import { inductionArrows, type InductionArrow } from './tipper';

/** A direction known modulo 90°. */
export interface StrikeAxis {
  axisDeg: number;
  /** Half the width of a 95 % interval; 45 means that any direction fits. */
  uncertaintyDeg: number;
}

/** An axis with its 90° ambiguity settled. */
export interface StrikeEstimate {
  /** In [0, 180) degrees east of north. */
  strikeDeg: number;
  /** Half the width of a 95 % interval. */
  uncertaintyDeg: number;
  settledBy: 'tipper' | 'profile' | 'nothing';
}

export interface Strike extends StrikeAxis, StrikeEstimate {}

export interface FoundStrike {
  /** Null where the data have no axis, or one too uncertain to be a strike. */
  strike: StrikeEstimate | null;
  /** Of the data's axis, whether or not it is a strike. */
  uncertaintyDeg: number | null;
}

/**
 * An ellipse counts when its ellipticity is this many times its noise. Over a 1-D earth that ratio has a Rayleigh
 * distribution, so noise alone passes exp(−3.5² / 2) of the time: about one tensor in 500.
 */
const MIN_ELLIPTICITY_SIGMAS = 3.5;

/** A rounder ellipse than this shows no direction, however small its error bars. A judgement. */
const MIN_ELLIPTICITY = 0.02;

/** There is a strike only if one tensor in this many is elliptical: ten times as many as noise alone would give. */
const MAX_TENSORS_PER_ELLIPSE = 50;

/** No tensor counts as better than 20 times its noise, so that a few tiny error bars cannot decide. A judgement. */
const MAX_WEIGHT = 20 ** 2;

/** The skew at which a tensor's weight is halved: the usual threshold for 3-D. */
const HALF_WEIGHT_SKEW_DEG = 3;

/** With fewer groups than this the jackknife leaves out single tensors, not whole groups. A judgement. */
const MIN_JACKKNIFE_GROUPS = 5;

/** Standard deviations in half a 95 % interval. It is Student's t for about a dozen groups, and is used for any number. */
export const SIGMAS_FOR_95_PERCENT = 2.2;

/** An axis known modulo 90° cannot be further than this from the truth. */
export const MAX_UNCERTAINTY_DEG = 45;

/**
 * An axis less certain than this is no strike. Even axes that point every way have a mean, and its interval is
 * narrower than this about one time in ten.
 */
const WELL_DETERMINED_DEG = 15;

/** When induction arrows may settle the 90° ambiguity. All are judgements. */
const ARROWS = {
  /** Shorter arrows, and those within `minSigmas` of their error, have no reliable direction. */
  minLength: 0.03,
  minSigmas: 3,
  /** Longer arrows are more often noise than geology. */
  maxLength: 1,
  minCount: 5,
  /** The arrows line up when their mean square along one axis is this many times that across it. */
  minAxisRatio: 2,
  /** The arrows must lie this near one of the phase tensors' two axes. At 45° they would favour neither. */
  maxMisalignmentDeg: 30,
};

/** A weighted sum of unit vectors at four times each axis's angle, so that axes 90° apart add up. */
interface Resultant {
  cos: number;
  sin: number;
  weight: number;
}

/** The inverse variance of a tensor's axis, reduced where skew shows 3-D structure; 0 if it has no clear axis. */
function axisWeight({ ellipticity, noise, skewDeg }: PhaseTensor): number {
  if (ellipticity < Math.max(MIN_ELLIPTICITY_SIGMAS * noise, MIN_ELLIPTICITY)) return 0;
  return Math.min(MAX_WEIGHT, (ellipticity / noise) ** 2) / (1 + (skewDeg / HALF_WEIGHT_SKEW_DEG) ** 2);
}

function resultantOf(tensors: readonly PhaseTensor[]): Resultant {
  const total = { cos: 0, sin: 0, weight: 0 };
  for (const tensor of tensors) {
    const weight = axisWeight(tensor);
    if (weight === 0) continue;
    total.cos += weight * Math.cos(4 * tensor.azimuthDeg * DEG);
    total.sin += weight * Math.sin(4 * tensor.azimuthDeg * DEG);
    total.weight += weight;
  }
  return total;
}

const axisDegOf = (cos: number, sin: number): number => Math.atan2(sin, cos) / 4 / DEG;

/** The common axis of groups of tensors, with a jackknife over the groups (Efron 1982); null if they have none. */
export function strikeAxis(groups: readonly (readonly PhaseTensor[])[]): StrikeAxis | null {
  const tensors = groups.flat();
  const elliptical = tensors.filter((tensor) => axisWeight(tensor) > 0);
  if (elliptical.length < Math.max(2, tensors.length / MAX_TENSORS_PER_ELLIPSE)) return null;

  let parts = groups.map(resultantOf).filter((part) => part.weight > 0);
  if (parts.length < MIN_JACKKNIFE_GROUPS) parts = elliptical.map((tensor) => resultantOf([tensor]));
  const cos = sum(parts, (part) => part.cos);
  const sin = sum(parts, (part) => part.sin);
  const weight = sum(parts, (part) => part.weight);
  const axisDeg = axisDegOf(cos, sin);

  const leaveOneOutDeg = parts.map((part) => wrapAngle(axisDegOf(cos - part.cos, sin - part.sin) - axisDeg, 90));
  const jackknifeDeg = populationDeviation(leaveOneOutDeg) * Math.sqrt(parts.length - 1);
  const fromErrorBarsDeg = 1 / (2 * Math.sqrt(weight)) / DEG;
  return {
    axisDeg: (axisDeg + 90) % 90,
    uncertaintyDeg: Math.min(MAX_UNCERTAINTY_DEG, SIGMAS_FOR_95_PERCENT * Math.max(jackknifeDeg, fromErrorBarsDeg)),
  };
}

export function isWellDetermined({ uncertaintyDeg }: Pick<StrikeAxis, 'uncertaintyDeg'>): boolean {
  return uncertaintyDeg <= WELL_DETERMINED_DEG;
}

function isReliable({ length, error }: InductionArrow): boolean {
  return length > Math.max(ARROWS.minLength, ARROWS.minSigmas * (error ?? 0)) && length < ARROWS.maxLength;
}

/** The direction along which real induction arrows line up, if they clearly do. In 2-D it is across strike. */
function arrowAxisDeg(survey: Survey): number | null {
  const arrows = survey.flatMap((station) => inductionArrows(station, 'wiese', 'real')).filter(isReliable);
  if (arrows.length < ARROWS.minCount) return null;
  const directions = arrows.map(({ north, east, length }) => ({ northM: north / length, eastM: east / length }));
  const axis = principalAxis(directions);
  return axis.major > ARROWS.minAxisRatio * axis.minor ? axis.azimuthDeg : null;
}

/** Of an axis and its normal, the one nearer to `towardsDeg`, in [0, 180). */
export function nearestBranch(axisDeg: number, towardsDeg: number): number {
  const branchDeg = towardsDeg + wrapAngle(axisDeg - towardsDeg, 90);
  return ((branchDeg % 180) + 180) % 180;
}

/** Of an axis and its normal, the one that lies across the induction arrows, or else across the line. */
export function settleAmbiguity(survey: Survey, axisDeg: number): Pick<Strike, 'strikeDeg' | 'settledBy'> {
  const arrowsDeg = arrowAxisDeg(survey);
  if (arrowsDeg !== null && Math.abs(wrapAngle(arrowsDeg - axisDeg, 90)) < ARROWS.maxMisalignmentDeg) {
    return { strikeDeg: nearestBranch(axisDeg, arrowsDeg + 90), settledBy: 'tipper' };
  }
  const layout = layoutOf(survey);
  if (layout.isProfile) return { strikeDeg: nearestBranch(axisDeg, acrossLineDeg(layout)), settledBy: 'profile' };
  return { strikeDeg: axisDeg, settledBy: 'nothing' };
}

/** The phase tensors' mean axis, however uncertain. It is a strike to work in only if it `isWellDetermined`. */
export function surveyStrike(
  survey: Survey,
  tensors: readonly PhaseTensor[][] = survey.map(phaseTensors),
): Strike | null {
  const axis = strikeAxis(tensors);
  return axis && { ...axis, ...settleAmbiguity(survey, axis.axisDeg) };
}

/** The normal to the survey's long axis, in [0, 180). It stands in for a strike, and keeps the line's length. */
export const acrossLineDeg = ({ azimuthDeg }: Layout): number => (azimuthDeg + 90) % 180;

/** Strikes nearer each other than this mix under 1 % of one mode into the other (sin² 5°). */
export const SAME_STRIKE_DEG = 5;

/** The angle between two strikes, from 0° to 90°. At 90° TE and TM have changed places. */
export const strikeDifferenceDeg = (aDeg: number, bDeg: number): number => Math.abs(wrapAngle(aDeg - bDeg, 180));

/** Whether the data rule out both a strike and its normal. */
export function rulesOutAxis(found: StrikeEstimate, givenDeg: number): boolean {
  return Math.abs(wrapAngle(found.strikeDeg - givenDeg, 90)) > Math.max(found.uncertaintyDeg, SAME_STRIKE_DEG);
}

/** Whether the data rule out a strike. Only a tipper can rule out the normal to theirs. */
export function rulesOut(found: StrikeEstimate, givenDeg: number): boolean {
  const isNormal = strikeDifferenceDeg(found.strikeDeg, givenDeg) > MAX_UNCERTAINTY_DEG;
  return rulesOutAxis(found, givenDeg) || (isNormal && found.settledBy === 'tipper');
}

/** A strike or an axis for a message. It is wrapped after rounding, so that 179.99° reads as 0.0°. */
export function strikeText(strikeDeg: number, decimals = 0): string {
  const roundedDeg = Number(strikeDeg.toFixed(decimals));
  return `${(roundedDeg % 180).toFixed(decimals)}°`;
}

/** Where `acrossLineDeg` points, in words. */
export function acrossLineText({ isProfile, lengthM }: Layout): string {
  if (isProfile) return 'across the line';
  return lengthM > 0 ? "across the survey's long axis" : 'as north, with no line of stations to go by';
}
