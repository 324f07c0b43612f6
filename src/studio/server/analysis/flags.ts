/** What QC finds in a survey. The last answer is kept, since each edit asks for estimates from it. */
import { findFlags, type CheckOptions } from '../../../mt/quality/check';
import type { Flag } from '../../../mt/quality/flag';
import type { Station, Survey } from '../../../mt/survey/station';

export interface FlagsTask {
  /** Changes when any of the rest does. */
  key: string;
  /** Text passes between threads far faster than objects. */
  surveyJson: string;
  /** The names of the stations that the loader takes, in its order; null for all. */
  line: string[] | null;
  qc: CheckOptions;
}

export interface Flagged {
  whole: Station;
  station: Station;
  found: Flag[];
}

let last: { key: string; taken: Flagged[]; others: Flagged[]; uncut?: Flagged[] } | undefined;

/** Neighbours count, so the line is checked alone, as a run will check it. The other stations are checked among all. */
export function flagged({ key, surveyJson, line, qc }: FlagsTask) {
  if (last?.key === key) return last;
  const survey = JSON.parse(surveyJson) as Survey;
  const byName = new Map(survey.map((station) => [station.name, station]));
  const taken = [...findFlags(line?.map((name) => byName.get(name)!) ?? survey, qc)];
  const others = line ? [...findFlags(survey, qc)].filter(({ station }) => !line.includes(station.name)) : [];
  last = { key, taken, others };
  return last;
}

export type FlagsByName = [name: string, flags: Flag[]][];

/** The JSON of a `FlagsByName`. */
export function flags(task: FlagsTask): string {
  const { taken, others } = flagged(task);
  return JSON.stringify([...taken, ...others].map(({ station, found }) => [station.name, found]));
}

/** The stations that are taken, checked at all their periods. */
export function flaggedUncut(task: FlagsTask): Flagged[] {
  const checks = flagged(task);
  const survey = checks.taken.map(({ whole }) => whole);
  checks.uncut ??= [...findFlags(survey, { ...task.qc, periodRange: undefined })];
  return checks.uncut;
}
