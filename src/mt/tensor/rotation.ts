import { DEG, wrapAngle } from '../numerics/angles';
import type { Complex } from '../numerics/complex';
import { transpose, type Matrix } from '../numerics/matrix';
import { maximum } from '../numerics/statistics';
import { CORRELATED_PAIRS, correlationOf } from '../survey/correlations';
import {
  COMPONENTS,
  editableCopy,
  hasFullTensor,
  hasImpedance,
  IMPEDANCE,
  isTipper,
  TIPPER,
  type Component,
  type Station,
} from '../survey/station';

/** cos 90° is not quite 0 in floating point. A weight below this is zero, so that its value is not needed. */
const NEGLIGIBLE_WEIGHT = 1e-12;

/** Takes a vector's components into axes turned clockwise by the angle. */
export function rotationMatrix(angleDeg: number): Matrix {
  const cos = Math.cos(angleDeg * DEG);
  const sin = Math.sin(angleDeg * DEG);
  return [cos, sin, -sin, cos];
}

/** A weighted sum of components at one frequency. It is missing if any value that it needs is, and so is its error. */
function linearCombination(
  station: Station,
  index: number,
  components: readonly Component[],
  weights: readonly number[],
): { value: Complex | null; error: number | null } {
  let re = 0;
  let im = 0;
  let variance = 0;
  for (let k = 0; k < components.length; k++) {
    const component = components[k]!;
    const weight = weights[k]!;
    if (Math.abs(weight) < NEGLIGIBLE_WEIGHT) continue;
    const value = station.values[component][index];
    if (!value) return { value: null, error: null };
    re += weight * value[0];
    im += weight * value[1];
    // One unknown error makes the whole variance NaN.
    variance += (weight * (station.errors[component][index] ?? NaN)) ** 2;
  }
  return { value: [re, im], error: Number.isNaN(variance) ? null : Math.sqrt(variance) };
}

/** Each new element's weights, over the elements of the old impedance or tipper. */
type Weights = Record<Component, readonly number[]>;

const sourcesOf = (target: Component): readonly Component[] => (isTipper(target) ? TIPPER : IMPEDANCE);

/** Z'ᵢⱼ = Σ Lᵢₖ Zₖₗ Rₗⱼ and T'ⱼ = Σ Tₗ Rₗⱼ. */
function weightsOf([lxx, lxy, lyx, lyy]: Matrix, [rxx, rxy, ryx, ryy]: Matrix): Weights {
  return {
    xx: [lxx * rxx, lxx * ryx, lxy * rxx, lxy * ryx],
    xy: [lxx * rxy, lxx * ryy, lxy * rxy, lxy * ryy],
    yx: [lyx * rxx, lyx * ryx, lyy * rxx, lyy * ryx],
    yy: [lyx * rxy, lyx * ryy, lyy * rxy, lyy * ryy],
    tx: [rxx, ryx],
    ty: [rxy, ryy],
  };
}

/** Gives `result` the errors and correlations of C' = W C Wᵀ at one frequency, in place. */
function propagateCovariance(station: Station, index: number, weights: Weights, result: Station): void {
  const correlations = station.correlations?.[index];
  if (!correlations) return;
  const errorOf = (component: Component) => station.errors[component][index] ?? 0;
  function covariance(a: Component, b: Component): number {
    let total = 0;
    for (const [k, first] of sourcesOf(a).entries()) {
      for (const [l, second] of sourcesOf(b).entries()) {
        const ofSources = errorOf(first) * errorOf(second) * correlationOf(correlations!, first, second);
        total += weights[a][k]! * weights[b][l]! * ofSources;
      }
    }
    return total;
  }

  for (const component of COMPONENTS) {
    if (result.errors[component][index] === null) continue;
    result.errors[component][index] = Math.sqrt(covariance(component, component));
  }
  result.correlations![index] = CORRELATED_PAIRS.map(([a, b]) => {
    const product = (result.errors[a][index] ?? 0) * (result.errors[b][index] ?? 0);
    return product > 0 ? covariance(a, b) / product : 0;
  });
}

/**
 * Z → L Z R and T → T R, where `matricesAt` gives L and R for each frequency. Errors without correlations propagate as
 * if independent: a rotation keeps their total variance, but rotating back does not separate them again.
 */
export function transformTensors(
  station: Station,
  matricesAt: (index: number) => [left: Matrix, right: Matrix],
  note?: string,
): Station {
  const result = editableCopy(station, note);
  for (const index of station.frequencies.keys()) {
    const weights = weightsOf(...matricesAt(index));
    for (const target of COMPONENTS) {
      const { value, error } = linearCombination(station, index, sourcesOf(target), weights[target]);
      result.values[target][index] = value;
      result.errors[target][index] = error;
    }
    propagateCovariance(station, index, weights, result);
  }
  return result;
}

/** The station in axes whose x lies `azimuthDeg` east of north: Z' = R Z Rᵀ, T' = T Rᵀ. */
export function rotateTo(station: Station, azimuthDeg: number | readonly number[], note?: string): Station {
  const rotation = typeof azimuthDeg === 'number' ? station.frequencies.map(() => azimuthDeg) : [...azimuthDeg];
  const alreadyThere = rotation.every((angle, index) => angle === station.rotation[index]);
  if (alreadyThere) return editableCopy(station, note);

  function matricesAt(index: number): [Matrix, Matrix] {
    const matrix = rotationMatrix(rotation[index]! - station.rotation[index]!);
    return [matrix, transpose(matrix)];
  }
  return { ...transformTensors(station, matricesAt, note), rotation };
}

/** Some files change axes from one frequency to the next. This puts all in the first one's, where the tensor allows. */
export function inConstantAxes(station: Station): Station {
  return hasFullTensor(station) ? rotateTo(station, station.rotation[0]!) : station;
}

/** A station turned towards an azimuth, and how far its axes still are from it. */
export interface Alignment {
  station: Station;
  misalignmentDeg: number;
}

/** A station without diagonal elements can only be turned by right angles. This turns it as near as that allows. */
export function nearestOwnAxes(station: Station, azimuthDeg: number): Alignment {
  const offsetsDeg = station.rotation.map((angle) => wrapAngle(angle - azimuthDeg, 90));
  const axesDeg = offsetsDeg.map((offset) => azimuthDeg + offset);
  return {
    station: rotateTo(station, axesDeg),
    misalignmentDeg: Math.max(0, maximum(offsetsDeg.map(Math.abs))),
  };
}

/** Rotates a full tensor, or a tipper alone, to the azimuth. Any other station goes to its nearest own axes. */
export function alignTo(station: Station, azimuthDeg: number): Alignment {
  const canRotate = hasFullTensor(station) || !hasImpedance(station);
  if (canRotate) return { station: rotateTo(station, azimuthDeg), misalignmentDeg: 0 };
  return nearestOwnAxes(station, azimuthDeg);
}

/** The station in the wanted axes, or in its own nearest to them where it has no diagonal elements to rotate with. */
export function inAxes(station: Station, axesDeg: number): Station {
  return hasFullTensor(station) ? rotateTo(station, axesDeg) : nearestOwnAxes(station, axesDeg).station;
}
