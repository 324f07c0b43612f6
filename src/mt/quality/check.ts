import { limitToPeriods, type PeriodRange } from '../survey/frequencies';
import { hasData, isScalar, type Station, type Survey } from '../survey/station';
import { controlledSourceFlags } from './bands/controlled-source';
import { naturalSourceFlags } from './bands/natural-source';
import { soundingOf } from './bands/soundings';
import { applyMasks, isMasking, nearFieldHzOf, withSuspectBands, type Flag, type FlagReason } from './flag';
import { flagStation, type FlagOptions } from './flag-station';
import { isJunk } from './noise';
import { flipDipoles, reversedModes } from './polarity';
import { advisoryFlags, stationQuality, type AdvisoryLimits, type StationQuality } from './scores/scores';
import { userMasks, type MaskRule } from './user-masks';

/** The other reasons describe the earth or the station as a whole, or are only a suspicion. */
export const MASKED_BY_DEFAULT: readonly FlagReason[] = [
  'outlier',
  'high_error',
  'dead_band',
  'phase_out_of_quadrant',
  'near_field',
  'transition_zone',
  'cultural_near_field',
  'junk_station',
  'reversed_polarity',
];

export interface CheckOptions extends FlagOptions, AdvisoryLimits {
  periodRange?: PeriodRange;
  source: Source;
  reversedPolarity: 'auto' | 'mask' | 'flip';
}

export interface CheckedStation {
  /** As measured, but for a polarity that was turned back. */
  raw: Station;
  clean: Station;
  flags: Flag[];
  /** Those of the flags that remove their values, unless the user said to keep them. */
  maskingFlags: Flag[];
  /** The `valueKey` of each value that the user said to keep. */
  keptByUser: ReadonlySet<string>;
  quality: StationQuality;
  flipped: boolean;
}

const isReversal = (flag: Flag): boolean => flag.reason === 'reversed_polarity';

function mayFlip(station: Station, policy: CheckOptions['reversedPolarity']): boolean {
  // With one mode it does not matter which sensor was reversed.
  if (policy === 'auto') return isScalar(station);
  return policy === 'flip';
}

function withNearField(station: Station, found: readonly Flag[]): Station {
  const nearFieldHz = nearFieldHzOf(station, found);
  return nearFieldHz ? { ...station, nearFieldHz } : station;
}

/** Masks the values that the options and the user name, given what `findFlags` found, and scores what is left. */
export function checkStation(
  station: Station,
  found: readonly Flag[],
  rules: readonly MaskRule[],
  options: CheckOptions,
): CheckedStation {
  const isToBeMasked = (flag: Flag) => isMasking(flag, options.mask);
  const user = userMasks(station, rules);

  const flipped = mayFlip(station, options.reversedPolarity) && found.some(isReversal);
  const raw = flipped ? flipDipoles(station, reversedModes(station)) : station;
  const unfixed = flipped ? found.filter((flag) => !isReversal(flag)) : found;
  const masks = unfixed.filter(isToBeMasked);

  // What the user cut is no loss, so the scores are of the rest.
  const wanted = applyMasks(raw, user.flags, user.kept);
  const kept = applyMasks(wanted, masks, user.kept);
  const quality = stationQuality(wanted, kept);
  const isRemoved = !hasData(wanted) || masks.some(({ index }) => index === null);
  const advisories = isRemoved ? [] : advisoryFlags(quality, options);
  const advisoryMasks = advisories.filter(isToBeMasked);
  const suspected = withSuspectBands(applyMasks(kept, advisoryMasks, user.kept), found, user.kept);
  const clean = withNearField(suspected, found);
  const flags = [...found, ...user.flags, ...advisories];
  const maskingFlags = [...masks, ...user.flags, ...advisoryMasks];
  return { raw, clean, flags, maskingFlags, keptByUser: user.kept, quality, flipped };
}

/** The flags of a whole station, as flags of `part`, which has a run of its frequencies. */
function flagsWithin(part: Station, whole: Station, flags: readonly Flag[]): Flag[] {
  const first = whole.frequencies.findIndex((frequency) => frequency === part.frequencies[0]);
  const moved = flags.map((flag) => ({ ...flag, index: flag.index! - first }));
  return moved.filter(({ index }) => index >= 0 && index < part.frequencies.length);
}

/**
 * Each station within the period range, with what is wrong with its values. No mask of the user's changes that. Bands are
 * judged on the whole curves, since the step or the flank that gives one away may lie outside that range.
 */
export function* findFlags(
  survey: Survey,
  options: FlagOptions & Pick<CheckOptions, 'periodRange' | 'source'>,
): Generator<{ whole: Station; station: Station; found: Flag[] }> {
  const limited = limitToPeriods(survey, options.periodRange);
  const bandFlags = flagBands(survey, options.source);
  for (const [i, whole] of survey.entries()) {
    const station = limited[i]!;
    yield { whole, station, found: flagStation(station, flagsWithin(station, whole, bandFlags[i]!), options) };
  }
}

/** Checks each station in turn. */
export function* checkStations(
  survey: Survey,
  rules: ReadonlyMap<Station, readonly MaskRule[]>,
  options: CheckOptions,
): Generator<CheckedStation> {
  for (const { whole, station, found } of findFlags(survey, options)) {
    yield checkStation(station, found, rules.get(whole) ?? [], options);
  }
}

export type Source = 'auto' | 'natural' | 'controlled';

/** Where the file does not say, a station with one mode is taken for CSAMT. */
function hasControlledSource(station: Station, source: Source): boolean {
  if (station.transmitter) return true;
  if (source === 'auto') return station.controlledSource ?? isScalar(station);
  return source === 'controlled';
}

/** Each station's flags for biased bands and near fields, in the survey's order. A value may have several. */
function flagBands(survey: Survey, source: Source): Flag[][] {
  const soundings = survey.filter((station) => !isJunk(station)).map(soundingOf);
  const controlled = soundings.filter(({ station }) => hasControlledSource(station, source));
  const natural = soundings.filter(({ station }) => !hasControlledSource(station, source));
  const flags = new Map([...controlledSourceFlags(controlled), ...naturalSourceFlags(natural)]);
  return survey.map((station) => flags.get(station) ?? []);
}
