/** QC of a whole survey: what the stations' checks add up to. */
import { groupBy, isPresent } from '../numerics/arrays';
import { mean, sum } from '../numerics/statistics';
import { hasData, type Component, type Station } from '../survey/station';
import type { CheckedStation } from './check';
import { valueKey, valuesOf, isSuspicion, SUSPICIONS, type Flag, type FlagReason } from './flag';
import { confidence, type CONFIDENCE_METHODS } from './scores/confidence';
import { countValues } from './scores/scores';

export interface ScoredStation extends CheckedStation {
  name: string;
  /** From 0 to 1 at each frequency; null where nothing was measured, or the method has nothing to go on. */
  confidence: (number | null)[];
  meanConfidence: number | null;
}

export function withConfidence(
  checked: readonly CheckedStation[],
  method: (typeof CONFIDENCE_METHODS)[number],
): ScoredStation[] {
  const rawSurvey = checked.map(({ raw }) => raw);
  const cleanSurvey = checked.map(({ clean }) => clean);
  const confidences = confidence(rawSurvey, cleanSurvey, method);
  return checked.map((station, s) => {
    const byFrequency = confidences[s]!;
    const known = byFrequency.filter(isPresent);
    const meanConfidence = known.length > 0 ? mean(known) : null;
    return { ...station, name: station.raw.name, confidence: byFrequency, meanConfidence };
  });
}

/** The masked stations, less those that have no value left. */
export function keptStations(checked: readonly CheckedStation[]): Station[] {
  return checked.map(({ clean }) => clean).filter(hasData);
}

const isOfWholeStation = (flag: Flag): boolean => flag.index === null;

/** The stations that QC flagged as a whole. One that the user masked is no finding. */
export function flaggedStationNames(checked: readonly CheckedStation[]): string[] {
  const isFinding = (flag: Flag) => isOfWholeStation(flag) && flag.reason !== 'user_mask';
  return checked.filter(({ flags }) => flags.some(isFinding)).map(({ raw }) => raw.name);
}

const OF_BANDS: readonly FlagReason[] = [
  'dead_band',
  'near_field',
  'cultural_near_field',
  'anomalous_phase',
  ...SUSPICIONS,
];

type Outcome = 'masked' | 'kept' | 'kept_by_user';

/** What became of the values that a flag concerns. They count as masked only if none is left. */
function outcomeOf({ raw, clean, keptByUser }: CheckedStation, flag: Flag): Outcome {
  const values = valuesOf(raw, flag);
  const left = values.filter(({ index, component }) => clean.values[component][index]);
  if (left.length === 0) return 'masked';
  return left.every(({ index, component }) => keptByUser.has(valueKey(index, component))) ? 'kept_by_user' : 'kept';
}

/** The flags of suspect values that are still in the data, with no word from the user. */
export function undecidedSuspects(checked: readonly CheckedStation[]): Flag[] {
  return checked.flatMap((station) =>
    station.flags.filter((flag) => isSuspicion(flag) && outcomeOf(station, flag) === 'kept'),
  );
}

/** For each reason that concerns a whole station or a band of it, the stations that have it. */
export function stationsByFinding(checked: readonly CheckedStation[]): Map<FlagReason, Set<string>> {
  const stations = new Map<FlagReason, Set<string>>();
  for (const { raw, flags } of checked) {
    for (const flag of flags) {
      if (!isOfWholeStation(flag) && !OF_BANDS.includes(flag.reason)) continue;
      const names = stations.get(flag.reason) ?? new Set();
      names.add(raw.name);
      stations.set(flag.reason, names);
    }
  }
  return stations;
}

export function countMasked(checked: readonly CheckedStation[]): { nValues: number; nMasked: number } {
  const nValues = sum(checked.map(({ raw }) => countValues(raw)));
  const nKept = sum(checked.map(({ clean }) => countValues(clean)));
  return { nValues, nMasked: nValues - nKept };
}

/** Such as `outlier 3; high_skew`: each reason, with its number of values unless it is of the whole station. */
function flagCounts(flags: readonly Flag[]): string {
  const byReason = [...groupBy(flags, ({ reason }) => reason)];
  return byReason.map(([reason, own]) => (isOfWholeStation(own[0]!) ? reason : `${reason} ${own.length}`)).join('; ');
}

export function qualityRow({ name, raw, quality, meanConfidence, flags }: ScoredStation) {
  return { station: name, nValues: countValues(raw), ...quality, confidence: meanConfidence, flags: flagCounts(flags) };
}

export interface FlagRow {
  station: string;
  frequency: number | null;
  component: Component | null;
  reason: FlagReason;
}

function flagRow(station: Station, { index, component, reason }: Flag): FlagRow {
  const frequency = index === null ? null : station.frequencies[index]!;
  return { station: station.name, frequency, component, reason };
}

export function flagRows({ raw, flags }: CheckedStation): FlagRow[] {
  return flags.map((flag) => flagRow(raw, flag));
}

export function evidenceRows(station: CheckedStation) {
  return station.flags.map((flag) => {
    return { ...flagRow(station.raw, flag), outcome: outcomeOf(station, flag), evidence: flag.evidence };
  });
}

export function confidenceRows({ name, raw, confidence }: ScoredStation) {
  return raw.frequencies.map((frequency, i) => ({ station: name, frequency, confidence: confidence[i] }));
}
