/** The work on a whole survey that takes seconds. The server goes on saving edits meanwhile. */
import { appliedShifts } from '../../../mt/distortion/safe-shift';
import { shiftAxes } from '../../../mt/distortion/shift-axes';
import { farFieldOf } from '../../../mt/csamt/plane-wave';
import type { ShiftFactors } from '../../../mt/distortion/static-shift';
import { checkStation, findFlags, type CheckOptions } from '../../../mt/quality/check';
import type { Flag } from '../../../mt/quality/flag';
import { keptStations } from '../../../mt/quality/survey-check';
import type { Station, Survey } from '../../../mt/survey/station';
import { phaseTensors } from '../../../mt/tensor/phase-tensor';
import { isWellDetermined, surveyStrike, type StrikeEstimate } from '../../../mt/tensor/strike';
import { letThreadEndSafely } from '../../../store/threads';
import { rulesOf, type Marks } from '../../shared/marks';
import type { EstimateOptions } from '../project/step-options';

export interface FlagsTask {
  /** Changes when any of the rest does. */
  key: string;
  /** Text passes between threads far faster than objects. */
  surveyJson: string;
  /** The names of the stations that the loader takes, in its order; null for all. */
  line: string[] | null;
  qc: CheckOptions;
}

export interface EstimatesTask extends FlagsTask {
  marks: Map<string, Marks>;
  shift: EstimateOptions | null;
}

interface Flagged {
  whole: Station;
  station: Station;
  found: Flag[];
}

letThreadEndSafely();

let last: { key: string; taken: Flagged[]; others: Flagged[]; uncut?: Flagged[] } | undefined;

/** Neighbours count, so the line is checked alone, as a run will check it. The other stations are checked among all. */
function flagged({ key, surveyJson, line, qc }: FlagsTask) {
  if (last?.key === key) return last;
  const survey = JSON.parse(surveyJson) as Survey;
  const byName = new Map(survey.map((station) => [station.name, station]));
  const taken = [...findFlags(line?.map((name) => byName.get(name)!) ?? survey, qc)];
  const others = line ? [...findFlags(survey, qc)].filter(({ station }) => !line.includes(station.name)) : [];
  last = { key, taken, others };
  return last;
}

export function flags(task: FlagsTask): [name: string, flags: Flag[]][] {
  const { taken, others } = flagged(task);
  return [...taken, ...others].map(({ station, found }) => [station.name, found]);
}

/** The stations that are taken, checked at all their periods. */
function flaggedUncut(task: FlagsTask): Flagged[] {
  const checks = flagged(task);
  const survey = checks.taken.map(({ whole }) => whole);
  checks.uncut ??= [...findFlags(survey, { ...task.qc, periodRange: undefined })];
  return checks.uncut;
}

function masked(stations: readonly Flagged[], { marks, qc }: EstimatesTask): Survey {
  const checked = stations.map(({ station, found }) => {
    return checkStation(station, found, rulesOf(marks.get(station.name) ?? {}), qc);
  });
  return keptStations(checked);
}

function shiftsOf(clean: Survey, task: EstimatesTask): ShiftFactors[] {
  const { shift } = task;
  if (!shift || shift.method === 'none') return [];
  const source = shift.isFromWholeCurves && task.qc.periodRange ? masked(flaggedUncut(task), task) : clean;
  return appliedShifts(farFieldOf(source), { ...shift, method: shift.method, axes: shiftAxes(clean, shift.strike) });
}

/** What the data say once they are masked. The strike is null if they have none. */
export function estimates(task: EstimatesTask): { shifts: ShiftFactors[]; strike: StrikeEstimate | null } {
  const clean = masked(flagged(task).taken, task);
  if (clean.length === 0) return { shifts: [], strike: null };
  const axis = surveyStrike(clean, clean.map(phaseTensors));
  return { shifts: shiftsOf(clean, task), strike: axis && isWellDetermined(axis) ? axis : null };
}
