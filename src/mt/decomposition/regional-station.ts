/** A station with its twist and shear taken out, in strike axes. */
import { least } from 'd3-array';
import type { Complex } from '../numerics/complex';
import { frobeniusNorm, IDENTITY, invert, type Matrix } from '../numerics/matrix';
import { DEG } from '../numerics/angles';
import { significant } from '../numerics/rounding';
import { sum } from '../numerics/statistics';
import { IMPEDANCE, MODES, type Mode, type Station } from '../survey/station';
import { strayPhases } from '../tensor/quadrant';
import { rotateTo, transformTensors } from '../tensor/rotation';
import { inner, modeEstimators, modeShapes, times, type Angles } from './groom-bailey';
import type { TensorMisfit } from './misfit';
import { matrixOf, type WeightedTensor } from './weighted-tensor';

export interface MaskedValue {
  frequency: number;
  /** In strike axes. */
  component: Mode;
  reason: 'out_of_quadrant' | 'missing_element';
}

export interface RegionalStation {
  regional: Station;
  masked: MaskedValue[];
}

/** A mode is taken from an incomplete tensor only if the gap no more than doubles its variance, and so leaves most of it. */
const MAX_VARIANCE_RATIO = 2;

const mapElements = ([xx, xy, yx, yy]: Matrix, change: (value: number) => number): Matrix => [
  change(xx),
  change(xy),
  change(yx),
  change(yy),
];

const REGIONAL_MODE = { xy: 'te', yx: 'tm' } as const;

/** T S, whose columns are the directions of the two electric fields. */
function distortionMatrix({ twistDeg, shearDeg }: Angles): Matrix {
  const teTurn = (twistDeg + shearDeg) * DEG;
  const tmTurn = (twistDeg - shearDeg) * DEG;
  return [Math.cos(teTurn), -Math.sin(tmTurn), Math.sin(teTurn), Math.cos(tmTurn)];
}

/**
 * Every element that is there counts alike. Error bars jump from period to period, and where the model does not hold
 * exactly, weights that jumped with them would turn smooth curves into ragged ones.
 */
const presenceOf = ({ weights }: WeightedTensor): Matrix => mapElements(weights, Math.sign);

/** Whether the elements that are there hold most of a mode. Otherwise it would be made up where it had been masked. */
function holdsMode(tensor: WeightedTensor, estimator: Matrix): boolean {
  const canSeparateModes = sum(presenceOf(tensor)) >= MODES.length;
  return canSeparateModes && inner(estimator, estimator) <= MAX_VARIANCE_RATIO;
}

/**
 * The errors of the measured elements; null where the file lacks one. One wild element spoils both modes, so its tensor
 * gets errors as large as its misfit. A lasting misfit is no noise, and larger errors would hide it from later steps.
 */
function elementErrors(station: Station, { index, weights }: WeightedTensor, misfit: TensorMisfit): Matrix | null {
  if (misfit.index === index && misfit.isWild) return mapElements(weights, (weight) => misfit.rms / weight);
  const hasErrors = IMPEDANCE.every((element) => station.errors[element][index] || !station.values[element][index]);
  return hasErrors ? matrixOf((element) => station.errors[element][index] ?? 0) : null;
}

function maskStrayPhases(regional: Station, component: Mode): MaskedValue[] {
  return [...strayPhases(regional, component)].map((index) => {
    regional.values[component][index] = null;
    regional.errors[component][index] = null;
    return { frequency: regional.frequencies[index]!, component, reason: 'out_of_quadrant' };
  });
}

/**
 * Zxy and Zyx are the fitted TE and TM. Those of (T S)⁻¹ Z would do, but their noise grows without limit as the shear
 * nears 45°. The diagonal is that of (T S)⁻¹ Z and not zero, so that later steps still see where the data are 3-D.
 */
export function regionalStation(
  station: Station,
  tensors: readonly WeightedTensor[],
  angles: Angles,
  misfits: readonly TensorMisfit[],
): RegionalStation {
  const { strikeDeg, twistDeg, shearDeg } = angles;
  const note = `Removed a twist of ${significant(twistDeg)} and a shear of ${significant(shearDeg)} degrees (Groom-Bailey), in axes at ${strikeDeg} degrees.`;
  const undistort = invert(distortionMatrix(angles))!;
  const regional = transformTensors(rotateTo(station, strikeDeg), () => [undistort, IDENTITY], note);

  const masked: MaskedValue[] = [];
  for (const tensor of tensors) {
    const { index, frequency, isComplete } = tensor;
    const estimators = modeEstimators(modeShapes(angles, tensor.rotationDeg), presenceOf(tensor));
    const misfit = least(misfits, (other) => Math.abs(other.index - index))!;
    const errors = elementErrors(station, tensor, misfit);
    for (const component of MODES) {
      const estimator = estimators[REGIONAL_MODE[component]];
      const value: Complex = [inner(estimator, tensor.real), inner(estimator, tensor.imaginary)];
      // Only the model can stand in for a missing element, so it must hold at the nearest complete tensor.
      const isHeld = isComplete || (!misfit.fails && holdsMode(tensor, estimator));
      regional.values[component][index] = isHeld ? value : null;
      regional.errors[component][index] = isHeld && errors ? frobeniusNorm(times(estimator, errors)) : null;
      if (!isHeld) masked.push({ frequency, component, reason: 'missing_element' });
    }
  }
  masked.push(...MODES.flatMap((component) => maskStrayPhases(regional, component)));
  const measuredAxesDeg = station.measuredAxesDeg ?? station.rotation[0];
  return {
    // The fitted modes have errors of their own, to which the measured correlations do not apply.
    regional: { ...regional, correlations: undefined, regionalAxesDeg: strikeDeg, measuredAxesDeg },
    masked: masked.sort((a, b) => b.frequency - a.frequency),
  };
}
