/** A curve that is moved up or down, as a station's factors. */
import { clamp, significant } from '../../../mt/numerics/rounding';
import { medianOrNull } from '../../../mt/numerics/statistics';
import type { Mode } from '../../../mt/survey/station';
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

/**
 * The shift with which one curve is so many decades higher, and the other is where it was. A factor says how much too
 * high a curve was, so raising the curve lowers it.
 */
export function raised(sounding: Sounding, mode: Mode, decades: number): Shift {
  const factors = shownFactors(sounding);
  const axes = significant(sounding.azimuthDeg, AXES_DIGITS);
  return { ...factors, [mode]: asFactor(factors[mode] / 10 ** decades), axes };
}
