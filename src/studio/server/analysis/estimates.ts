/** What the plan's steps will find in the data, once those are masked. */
import { farFieldOf } from '../../../mt/csamt/plane-wave';
import { decompositionAxes } from '../../../mt/decomposition/decompose-survey';
import { inShiftAxes, shiftAxes } from '../../../mt/distortion/shift-axes';
import { chooseFactors } from '../../../mt/distortion/shift-sources';
import type { ShiftFactors } from '../../../mt/distortion/static-shift';
import { checkStation } from '../../../mt/quality/check';
import { countValues } from '../../../mt/quality/scores/scores';
import { keptStations } from '../../../mt/quality/survey-check';
import type { Station, Survey } from '../../../mt/survey/station';
import { factorsOf } from '../../../mt/tem/pairs';
import { phaseTensors } from '../../../mt/tensor/phase-tensor';
import { isWellDetermined, surveyStrike, type StrikeEstimate } from '../../../mt/tensor/strike';
import { correctorFor, type Correction } from '../../shared/correction';
import { editsOf, type Edits } from '../../shared/edits';
import { rulesOf } from '../../shared/marks';
import type { StepOptions } from '../project/step-options';
import { flagged, flaggedUncut, type Flagged, type FlagsTask } from './flags';
import { temCurveOf, temPairs, type TemCurve } from './tem';

export interface EstimatesTask extends FlagsTask, Pick<StepOptions, 'shift' | 'distortion' | 'tem'> {
  edited: Edits['stations'];
}

export interface Estimates {
  shifts: ShiftFactors[];
  /** Null if the data have none. */
  strike: Pick<StrikeEstimate, 'strikeDeg' | 'uncertaintyDeg'> | null;
  /** Those that the plan takes if it is given no strike. */
  axesDeg: number;
  /** By station, how many of the values that QC and the user leave the corrections drop. */
  nDropped: [name: string, count: number][];
  tem: [name: string, curve: TemCurve][];
}

const editsAt = ({ edited }: EstimatesTask, { name }: Station) => editsOf({ stations: edited }, name);

function masked(stations: readonly Flagged[], task: EstimatesTask): Survey {
  return keptStations(
    stations.map(({ station, found }) => checkStation(station, found, rulesOf(editsAt(task, station).marks), task.qc)),
  );
}

const corrected = (station: Station, correction: Correction): Station =>
  correctorFor(station, correction).apply(station);

async function shiftsAndTem(survey: Survey, task: EstimatesTask): Promise<Pick<Estimates, 'shifts' | 'tem'>> {
  const { shift, tem, qc } = task;
  if (!shift && !tem) return { shifts: [], tem: [] };
  const whole = farFieldOf(shift?.isFromWholeCurves && qc.periodRange ? masked(flaggedUncut(task), task) : survey);
  const axes = shiftAxes(survey, shift?.strike);
  const turned = () => whole.map((station) => inShiftAxes(station, axes));
  const pairs = tem ? await temPairs(turned(), tem) : [];
  const ofTem = shift?.tem ? pairs.filter(({ verdict }) => verdict === 'used').map(factorsOf) : undefined;
  return {
    shifts: shift ? chooseFactors({ survey, whole, axes }, shift, { ofTem }).factors : [],
    tem: pairs.map((pair) => [pair.station.name, temCurveOf(pair)]),
  };
}

/** No correction changes a phase tensor, but one may drop values. */
function phaseStrikeOf(survey: Survey): Pick<Estimates, 'strike' | 'axesDeg'> {
  const axis = surveyStrike(survey, survey.map(phaseTensors));
  const strike = axis && isWellDetermined(axis) ? axis : null;
  return { strike, axesDeg: strike?.strikeDeg ?? 0 };
}

export async function estimates(task: EstimatesTask): Promise<Estimates> {
  const clean = masked(flagged(task).taken, task);
  if (clean.length === 0) return { shifts: [], strike: null, axesDeg: 0, nDropped: [], tem: [] };
  const decomposed = task.distortion && decompositionAxes(clean, { ...task.distortion, strike: undefined });
  const distortion = task.distortion && { ...task.distortion, strike: task.distortion.strike ?? decomposed!.axesDeg };
  const regional = () => clean.map((station) => corrected(station, { shift: null, distortion }));
  const { shifts, tem } = await shiftsAndTem(distortion?.isAfterShift === false ? regional() : clean, task);

  const estimated = new Map(shifts.map((shift) => [shift.station, shift]));
  const given = clean.map((station) => {
    const shift = editsAt(task, station).shift ?? estimated.get(station.name) ?? null;
    return corrected(station, { shift, distortion });
  });
  const nDropped: Estimates['nDropped'] = clean.map((one, i) => [one.name, countValues(one) - countValues(given[i]!)]);
  const { strike, axesDeg } = decomposed ?? phaseStrikeOf(given);
  return { shifts, strike, axesDeg, nDropped, tem };
}
