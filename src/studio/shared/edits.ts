/**
 * The user's edits, and a change to them. A change sets values and never counts on what they were, so it can be sent
 * twice, and two tabs' changes both hold. The page applies it at once, and the server to the files.
 */
import type { ShiftFactors } from '../../mt/distortion/static-shift';
import type { Station } from '../../mt/survey/station';
import { keysAt, valuesMeantBy, WHOLE_STATION, type Action, type Marks } from './marks';

export type Shift = Pick<ShiftFactors, 'xy' | 'yx' | 'axes'>;

export interface StationEdits {
  marks: Marks;
  shift: Shift | null;
}

export interface Edits {
  /** The plan's name. */
  preset: string;
  /** The plan's config, as `--set` takes it. */
  settings: Record<string, unknown>;
  stations: ReadonlyMap<string, StationEdits>;
}

export interface MarkChange {
  station: string;
  /** Null for the station as a whole. */
  keys: string[] | null;
  /** Null leaves the values to QC again. */
  action: Action | null;
}

export interface Change {
  marks?: MarkChange[];
  shifts?: { station: string; shift: Shift | null }[];
  /** Null takes a setting back. */
  settings?: Record<string, unknown>;
  preset?: string;
}

export type StationsByName = ReadonlyMap<string, Station>;

const NO_EDITS: StationEdits = { marks: {}, shift: null };

export const editsOf = ({ stations }: Pick<Edits, 'stations'>, name: string): StationEdits =>
  stations.get(name) ?? NO_EDITS;

function keysChangedBy({ keys }: MarkChange, station: Station): string[] {
  return keys ? keys.flatMap((key) => valuesMeantBy(station, key)) : [WHOLE_STATION];
}

const allKeysOf = (station: Station): string[] => keysAt(station, station.frequencies.keys());

/** Before one value of a marked station can differ from the rest, each must have the mark as its own. */
function byValue(marks: Marks, station: Station): Marks {
  const action = marks[WHOLE_STATION];
  return action ? Object.fromEntries(allKeysOf(station).map((key) => [key, action])) : marks;
}

function changedMarks(before: Marks, change: MarkChange, survey: StationsByName): Marks {
  const station = survey.get(change.station);
  if (!station) return before;
  const marks = { ...(change.keys ? byValue(before, station) : before) };
  for (const key of keysChangedBy(change, station)) {
    if (change.action) marks[key] = change.action;
    else delete marks[key];
  }
  return marks;
}

export const withoutNulls = (settings: Edits['settings']): Edits['settings'] =>
  Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== null));

export function applyChange(edits: Edits, change: Change, survey: StationsByName): Edits {
  const stations = new Map(edits.stations);
  for (const marking of change.marks ?? []) {
    const before = editsOf({ stations }, marking.station);
    stations.set(marking.station, { ...before, marks: changedMarks(before.marks, marking, survey) });
  }
  for (const { station, shift } of change.shifts ?? [])
    stations.set(station, { ...editsOf({ stations }, station), shift });
  const settings = change.settings ? withoutNulls({ ...edits.settings, ...change.settings }) : edits.settings;
  return { preset: change.preset ?? edits.preset, settings, stations };
}

function restoringMarks(edits: Edits, change: MarkChange, survey: StationsByName): MarkChange[] {
  const { station } = change;
  const { marks } = editsOf(edits, station);
  const measured = survey.get(station);
  const ofStation: MarkChange = { station, keys: null, action: marks[WHOLE_STATION] ?? null };
  if (!change.keys || !measured) return [ofStation];
  const touched = ofStation.action ? allKeysOf(measured) : keysChangedBy(change, measured);
  const ofValues = ([null, 'mask', 'keep'] as const)
    .map((action) => ({ station, keys: touched.filter((key) => (marks[key] ?? null) === action), action }))
    .filter(({ keys }) => keys.length > 0);
  return ofStation.action ? [...ofValues, ofStation] : ofValues;
}

/** The change that undoes one which is about to be made, and touches nothing else. */
export function inverseOf(edits: Edits, change: Change, survey: StationsByName): Change {
  const { marks, shifts, settings, preset } = change;
  return {
    marks: marks?.flatMap((marking) => restoringMarks(edits, marking, survey)),
    shifts: shifts?.map(({ station }) => ({ station, shift: editsOf(edits, station).shift })),
    settings: settings && Object.fromEntries(Object.keys(settings).map((key) => [key, edits.settings[key] ?? null])),
    preset: preset && edits.preset,
  };
}
