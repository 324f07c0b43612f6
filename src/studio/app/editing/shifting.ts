/** A curve that is moved up or down, as a station's factors. */
import { distortionMatrix } from '../../../mt/decomposition/regional-station';
import { DEG } from '../../../mt/numerics/angles';
import { invert, multiply, transpose, type Matrix } from '../../../mt/numerics/matrix';
import { clamp, significant } from '../../../mt/numerics/rounding';
import { medianOrNull } from '../../../mt/numerics/statistics';
import type { Mode } from '../../../mt/survey/station';
import { rotationMatrix } from '../../../mt/tensor/rotation';
import type { Shift } from '../../shared/edits';
import { isInUse, valueOf, type Sounding } from '../survey/curve-points';

const AXES_DIGITS = 10;

export const MAX_FACTOR = 1e6;

const asFactor = (factor: number): number => significant(clamp(factor, 1 / MAX_FACTOR, MAX_FACTOR));

/** By how many times the shift lowers each of the two curves that are shown. */
export function shownFactors(sounding: Sounding): Record<Mode, number> {
  const unshifted = sounding.withShift(null);
  function factorOf(mode: Mode): number {
    const before = new Map(unshifted.pointsOf(mode).map((point) => [point.index, point]));
    const points = sounding.pointsOf(mode).filter(({ index }) => before.has(index));
    const drops = (points.some(isInUse) ? points.filter(isInUse) : points).map(
      (point) => valueOf(before.get(point.index)!, 'rho') - valueOf(point, 'rho'),
    );
    return asFactor(10 ** (medianOrNull(drops) ?? 0));
  }
  return { xy: factorOf('xy'), yx: factorOf('yx') };
}

/** What a shift does to the electric field, in some axes. */
function gainsOf(shift: Shift | null, axesDeg: number): Matrix {
  const toOwnAxes = rotationMatrix((shift?.axes ?? axesDeg) - axesDeg);
  const gains: Matrix = [(shift?.xy ?? 1) ** -0.5, 0, 0, (shift?.yx ?? 1) ** -0.5];
  return multiply(transpose(toOwnAxes), multiply(gains, toOwnAxes));
}

/** The shift that has these gains but for a turn of the field. */
function shiftOf(gains: Matrix, axesDeg: number): Shift {
  const squares = multiply(transpose(gains), gains);
  const turnDeg = Math.atan((2 * squares[1]) / (squares[0] - squares[3])) / DEG / 2 || 0;
  const turn = rotationMatrix(turnDeg);
  const [alongX, , , alongY] = multiply(turn, multiply(squares, transpose(turn)));
  return { xy: asFactor(1 / alongX), yx: asFactor(1 / alongY), axes: significant(axesDeg + turnDeg, AXES_DIGITS) };
}

/**
 * The shift with which one curve is so many decades higher, and the other is where it was. A factor says how much too
 * high a curve was, so raising the curve lowers it.
 */
export function raised(sounding: Sounding, mode: Mode, decades: number): Shift {
  const { angles, correction, azimuthDeg } = sounding;
  if (!angles || !correction.distortion?.isAfterShift) {
    const factors = shownFactors(sounding);
    return { ...factors, [mode]: asFactor(factors[mode] / 10 ** decades), axes: significant(azimuthDeg, AXES_DIGITS) };
  }
  // The curves are those of two fields that twist and shear have turned. One of them is stretched, and the decomposition
  // takes up the turn that is left over as twist.
  const fields = distortionMatrix(angles);
  const gain = 10 ** (decades / 2);
  const stretch = multiply(fields, multiply(mode === 'xy' ? [gain, 0, 0, 1] : [1, 0, 0, gain], invert(fields)!));
  return shiftOf(multiply(stretch, gainsOf(correction.shift, azimuthDeg)), azimuthDeg);
}
