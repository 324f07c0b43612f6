import { wrapAngle } from '../numerics/angles';
import type { PhaseTensor } from './phase-tensor';
import { strikeAxis } from './strike';

export const DIMENSIONALITIES = ['1D', '2D', '3D', 'undetermined'] as const;

export type Dimensionality = (typeof DIMENSIONALITIES)[number];

export interface DimensionalityLimits {
  skewThresholdDeg: number;
  ellipticityThreshold: number;
}

/** The thresholds in common use. */
export const DEFAULT_DIMENSIONALITY_LIMITS: DimensionalityLimits = { skewThresholdDeg: 3, ellipticityThreshold: 0.1 };

/** How many times its own error each invariant must be, to count. */
interface Significance {
  skew: number;
  ellipticity: number;
}

/**
 * Noise alone passes each of these one time in 22. That is two errors for the skew (Booker 2014, Surv. Geophys. 35, 7).
 * Ellipticity is a length, and so has a Rayleigh distribution over a 1-D earth, which needs more.
 */
const FOR_ONE_TENSOR: Significance = { skew: 2, ellipticity: 2.5 };

/** Noise alone passes each of these about one time in 400, too seldom to give a whole survey structure. */
const BEYOND_CHANCE: Significance = { skew: 3, ellipticity: 3.5 };

/** A survey is 3-D when this share of its tensors are. A judgement. */
export const MIN_SHARE_3D = 0.25;

/** A survey is 1-D when less than this share of its tensors show structure beyond chance. A judgement. */
const MIN_SHARE_WITH_STRUCTURE = 0.05;

/** A survey can be called 1-D or 2-D only if this share of its tensors could have shown otherwise. A judgement. */
const MIN_SHARE_PRECISE = 0.5;

/** Axes that differ by less mix under 3 % of one mode into the other (sin² 10°), and count as one. A judgement. */
export const SAME_AXIS_DEG = 10;

/** Noise alone turns an axis by more than this many times its error one time in 22. */
const AXIS_SIGMAS = 2;

/** Chance gives a second ellipse the axis of the first one time in 9, and a third too one time in 81. */
const MIN_LASTING_PERIODS = 3;

/** An invariant whose error passes its threshold cannot be shown to lie below it. By default that is a 7 % error in Z. */
function isPrecise({ errors }: PhaseTensor, limits: DimensionalityLimits): boolean {
  return (errors?.skewDeg ?? 0) <= limits.skewThresholdDeg;
}

/** The most structure that a tensor shows at some level of significance. */
function structureOf(tensor: PhaseTensor, limits: DimensionalityLimits, sigmas: Significance): Dimensionality {
  const skewNoiseDeg = sigmas.skew * (tensor.errors?.skewDeg ?? 0);
  const ellipticityNoise = sigmas.ellipticity * (tensor.errors?.ellipticity ?? 0);
  if (Math.abs(tensor.skewDeg) > Math.max(limits.skewThresholdDeg, skewNoiseDeg)) return '3D';
  if (tensor.ellipticity > Math.max(limits.ellipticityThreshold, ellipticityNoise)) return '2D';
  return '1D';
}

/** A large skew shows through large errors. A small one does not, so such a tensor is `undetermined`. */
export function dimensionalityOf(tensor: PhaseTensor, limits: DimensionalityLimits): Dimensionality {
  const structure = structureOf(tensor, limits, FOR_ONE_TENSOR);
  return structure === '3D' || isPrecise(tensor, limits) ? structure : 'undetermined';
}

function shareOf(tensors: readonly PhaseTensor[], test: (tensor: PhaseTensor) => boolean): number {
  return tensors.filter(test).length / tensors.length;
}

/** Whether a tensor is the same station's at a later period, with the same long axis. */
function continues(earlier: PhaseTensor, later: PhaseTensor): boolean {
  const turnDeg = wrapAngle(later.azimuthDeg - earlier.azimuthDeg, 180);
  return later.index > earlier.index && Math.abs(turnDeg) < SAME_AXIS_DEG;
}

/** The ellipses beyond chance that keep their direction. Where error bars are too small, noise makes some that do not. */
function clearEllipses(tensors: readonly PhaseTensor[], limits: DimensionalityLimits): PhaseTensor[] {
  const runs: PhaseTensor[][] = [[]];
  for (const tensor of tensors) {
    const run = runs.at(-1)!;
    const last = run.at(-1);
    if (structureOf(tensor, limits, BEYOND_CHANCE) !== '2D') runs.push([]);
    else if (!last || continues(last, tensor)) run.push(tensor);
    else runs.push([tensor]);
  }
  return runs.filter((run) => run.length >= MIN_LASTING_PERIODS).flat();
}

/**
 * Over a 2-D earth every ellipse lies along the one strike or across it. A tensor beside a 3-D body can have no skew,
 * but its axis follows that body. This is the share of the clear ellipses that stray from their common axis, or 0 where
 * those that stray are too few to speak for the survey.
 */
function strayShareOf(tensors: readonly PhaseTensor[], limits: DimensionalityLimits): number {
  const ellipses = clearEllipses(tensors, limits);
  const common = strikeAxis([ellipses]);
  if (!common) return 0;
  const strays = ellipses.filter(({ azimuthDeg, errors }) => {
    const allowedDeg = Math.max(SAME_AXIS_DEG, AXIS_SIGMAS * (errors?.azimuthDeg ?? 0));
    return Math.abs(wrapAngle(azimuthDeg - common.axisDeg, 90)) > allowedDeg;
  });
  return strays.length < MIN_SHARE_WITH_STRUCTURE * tensors.length ? 0 : strays.length / ellipses.length;
}

/** What each tensor shows by itself. */
function bySkewAndEllipticity(tensors: readonly PhaseTensor[], limits: DimensionalityLimits): Dimensionality {
  const is3D = (tensor: PhaseTensor) => dimensionalityOf(tensor, limits) === '3D';
  const hasStructure = (tensor: PhaseTensor) => structureOf(tensor, limits, BEYOND_CHANCE) !== '1D';
  if (shareOf(tensors, is3D) >= MIN_SHARE_3D) return '3D';

  const precise = tensors.filter((tensor) => isPrecise(tensor, limits));
  if (precise.length < MIN_SHARE_PRECISE * tensors.length) return 'undetermined';
  if (shareOf(precise, is3D) >= MIN_SHARE_3D) return '3D';
  return shareOf(precise, hasStructure) >= MIN_SHARE_WITH_STRUCTURE ? '2D' : '1D';
}

export interface SurveyDimensionality {
  /** Null if there is no tensor. */
  overall: Dimensionality | null;
  counts: Record<Dimensionality, number>;
  /** The share of the clear ellipses that stray from the common axis, if that alone makes the survey 3-D. */
  strayShare: number | null;
}

/** How many tensors are of each kind, and what they make the survey. They go station by station, each in its order. */
export function surveyDimensionality(
  tensors: readonly PhaseTensor[],
  limits: DimensionalityLimits,
): SurveyDimensionality {
  const counts = { '1D': 0, '2D': 0, '3D': 0, undetermined: 0 };
  for (const tensor of tensors) counts[dimensionalityOf(tensor, limits)]++;
  if (tensors.length === 0) return { overall: null, counts, strayShare: null };

  const overall = bySkewAndEllipticity(tensors, limits);
  const strayShare = overall === '3D' ? 0 : strayShareOf(tensors, limits);
  return strayShare >= MIN_SHARE_3D ? { overall: '3D', counts, strayShare } : { overall, counts, strayShare: null };
}
