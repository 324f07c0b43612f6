/** The default estimate of static shift: a part common to both modes, plus and minus a split between them. */
import type { MapPoint } from '../../geometry/map-points';
import { isPresent } from '../../numerics/arrays';
import { mean } from '../../numerics/statistics';
import { MODES, type Mode } from '../../survey/station';
import { krigePart, type Field, type Part } from './shift-part';
import type { ModeReadings, Reading, Reference, SurveyReadings } from '../shift-references';
import type { Level } from './surface-level';

export type ModeShifts = Record<Mode, Level | null>;

export interface KrigedShifts {
  /** By station. */
  shifts: ModeShifts[];
  /** The name of the reference that counted most. */
  reference: string;
  /** The estimate is as well explained by layered ground that changes from station to station. */
  looksLikeGround: boolean;
}

/** The log of the top layer's prior odds. Any buried body splits the modes at depth, and none does at the surface. */
const TOP_LAYER_LOG_ODDS = { common: 3, split: 5 };

/** Only one of the two modes is TE, and either may be. */
const SINGLE_MODE_LOG_ODDS = Math.log(1 / 2);

/**
 * Modes that shift independently move their mean as much as their difference, so the spread of the splits is a lower
 * bound on that of the common shift. This fraction of it allows for the error of the estimate. A judgement.
 */
const MIN_COMMON_TO_SPLIT_RATIO = 0.7;

/** Small bodies seldom move both modes alike, and layers always do. Past this ratio the modes hardly split. A judgement. */
const MAX_COMMON_TO_SPLIT_RATIO = 5;

/** Neighbours' phases that differ by less than this differ by noise. A judgement. */
const MAX_QUIET_PHASE_DEG = 1.5;

/** A cover's mark on a curve grows or fades with period. A change by this share of it is no noise. A judgement. */
const MAX_CHANGE_WITH_PERIOD = 0.4;

/** How much patchy ground moves log10 ρ for each degree that it moves the phases, on seeded random earths. */
const GROUND_LOG10_PER_DEG = 0.04;

function splitOf({ xy, yx }: ModeReadings): Reading | null {
  if (!xy || !yx) return null;
  return {
    value: (xy.value - yx.value) / 2,
    phaseDeg: (xy.phaseDeg - yx.phaseDeg) / 2,
    variance: (xy.variance + yx.variance) / 4,
  };
}

function meanOf({ xy, yx }: ModeReadings, splitSigma: number): Reading | null {
  const modes = [xy, yx].filter(isPresent);
  if (modes.length === 0) return null;
  let variance = mean(modes.map((mode) => mode.variance)) / modes.length;
  // One mode alone is off the mean of the two by an unknown split.
  if (modes.length === 1) variance += splitSigma ** 2;
  return { value: mean(modes.map((mode) => mode.value)), phaseDeg: mean(modes.map((mode) => mode.phaseDeg)), variance };
}

/**
 * The common part as one mode alone shows it, once the split is known. Over a 2-D earth buried bodies offset the TM
 * curves as a shift does, but at long periods leave the TE curves smooth.
 */
function singleModeField(reference: Reference, mode: Mode, splits: Part): Field {
  const sign = mode === 'xy' ? 1 : -1;
  const readings = reference.readings.map((modes, station) => {
    const own = modes[mode];
    const split = splits.shifts.get(station);
    if (!own || !split) return meanOf(modes, splits.shiftSigma);
    return { ...own, value: own.value - sign * split.value, variance: own.variance + split.variance };
  });
  return { name: `${reference.name}, in ${mode}`, logOdds: SINGLE_MODE_LOG_ODDS, readings };
}

function fieldsOf(
  references: readonly Reference[],
  readingOf: (modes: ModeReadings) => Reading | null,
  topLayerLogOdds = 0,
): Field[] {
  return references.map(({ name, kind, readings }) => {
    return { name, logOdds: kind === 'topLayer' ? topLayerLogOdds : 0, readings: readings.map(readingOf) };
  });
}

/** Both modes move alike at every station, and the phases or the shapes of the curves change between stations too. */
function looksLikeGround(commons: Part, splits: Part | null): boolean {
  if (!splits || commons.shiftSigma <= MAX_COMMON_TO_SPLIT_RATIO * splits.shiftSigma) return false;
  if (commons.changeWithPeriod > MAX_CHANGE_WITH_PERIOD) return true;
  return commons.phaseMisfitDeg > MAX_QUIET_PHASE_DEG || commons.best.isRegressed === true;
}

/** How much of the common part could be ground: no more than it exceeds the split by, nor than the phases allow. */
function hiddenGroundVariance(commons: Part, splitSigma: number): number {
  const beyondSplit = Math.max(0, commons.shiftSigma ** 2 - splitSigma ** 2);
  return Math.min(beyondSplit, (GROUND_LOG10_PER_DEG * commons.phaseMisfitDeg) ** 2);
}

/** Null if too few stations have data. */
export function krigeShifts(
  points: readonly MapPoint[],
  { references, decades }: SurveyReadings,
  inStrikeAxes: boolean,
): KrigedShifts | null {
  const splits = krigePart(points, fieldsOf(references, splitOf, TOP_LAYER_LOG_ODDS.split));
  const splitSigma = splits?.shiftSigma ?? 0;
  const commonOf = (modes: ModeReadings) => meanOf(modes, splitSigma);
  const commonFields = fieldsOf(references, commonOf, TOP_LAYER_LOG_ODDS.common);
  if (splits && inStrikeAxes) {
    const atDepth = references.filter(({ kind }) => kind === 'deepest');
    for (const mode of MODES) commonFields.push(...atDepth.map((one) => singleModeField(one, mode, splits)));
  }
  const commons = krigePart(points, commonFields, {
    minShiftSigma: MIN_COMMON_TO_SPLIT_RATIO * splitSigma,
    decades: fieldsOf(decades, commonOf),
  });
  if (!commons) return null;

  const groundVariance = hiddenGroundVariance(commons, splitSigma);
  const shifts = references[0]!.readings.map(({ xy, yx }, station): ModeShifts => {
    const common = commons.shifts.get(station);
    if (!common) return { xy: null, yx: null };
    const split = splits?.shifts.get(station) ?? { value: 0, variance: splitSigma ** 2 };
    const variance = common.variance + split.variance + groundVariance;
    return {
      xy: xy && { value: common.value + split.value, variance },
      yx: yx && { value: common.value - split.value, variance },
    };
  });
  return { shifts, reference: commons.best.name, looksLikeGround: looksLikeGround(commons, splits) };
}
