/** The axes in which the two modes are taken to shift separately. */
import { layoutOf } from '../geometry/layout';
import { significant } from '../numerics/rounding';
import { regionalAxesOf, hasFullTensor, type Station, type Survey } from '../survey/station';
import { DEFAULT_DIMENSIONALITY_LIMITS, surveyDimensionality } from '../tensor/dimensionality';
import { phaseTensors } from '../tensor/phase-tensor';
import { inAxes, inConstantAxes, nearestOwnAxes } from '../tensor/rotation';
import { isWellDetermined, surveyStrike } from '../tensor/strike';

export interface ShiftAxes {
  /** `given` is the user's strike. With `measured` each station stays in its file's axes, and no phase can move. */
  kind: 'given' | 'strike' | 'measured';
  /** With `measured`, of a station's two axes the one nearer to this counts as x. */
  azimuthDeg: number;
}

export function inShiftAxes(station: Station, { kind, azimuthDeg }: ShiftAxes): Station {
  return kind === 'measured'
    ? nearestOwnAxes(inConstantAxes(station), azimuthDeg).station
    : inAxes(station, azimuthDeg);
}

/** Only a 2-D earth has axes in which the modes separate. In any others a correction mixes the measured elements. */
export function shiftAxes(survey: Survey, givenStrikeDeg?: number): ShiftAxes {
  if (givenStrikeDeg !== undefined) return { kind: 'given', azimuthDeg: givenStrikeDeg };
  const regionalDeg = regionalAxesOf(survey);
  if (regionalDeg !== undefined) return { kind: 'strike', azimuthDeg: regionalDeg };
  const tensors = survey.map(phaseTensors);
  const strike = surveyStrike(survey, tensors);
  const { overall } = surveyDimensionality(tensors.flat(), DEFAULT_DIMENSIONALITY_LIMITS);
  if (overall === '2D' && strike && isWellDetermined(strike)) {
    return { kind: 'strike', azimuthDeg: significant(strike.strikeDeg, 5) };
  }
  const layout = layoutOf(survey);
  // Scalar soundings are laid out along or across their line.
  const followsLine = layout.isProfile && !survey.some(hasFullTensor);
  return {
    kind: 'measured',
    azimuthDeg: followsLine ? layout.azimuthDeg : (layout.placed[0]?.station.rotation[0] ?? 0),
  };
}
