import { DEG } from '../numerics/angles';
import { abs, abs2, argDeg, mul, negate, polar, sqrt, sub, type Complex } from '../numerics/complex';
import { maximum } from '../numerics/statistics';
import { hasComponent, type Component, type Mode, type Station } from '../survey/station';

/** The permeability of free space, in H/m. */
export const MU0 = 4e-7 * Math.PI;

/** Multiply an impedance in ohms by this to get mV/km/nT. */
export const FIELD_UNITS_PER_OHM = 1 / (MU0 * 1000);

/** Cagniard (1953, Geophysics 18, 605), in ohm·m for Z in mV/km/nT. */
export const apparentResistivity = (z: Complex, frequency: number): number => (0.2 * abs2(z)) / frequency;

/** The inverse of `apparentResistivity`. */
export const impedanceOf = (resistivity: number, phaseDeg: number, frequency: number): Complex =>
  polar(Math.sqrt(5 * resistivity * frequency), phaseDeg * DEG);

/** δ = √(2ρ / ωμ₀), for a resistivity in ohm·m and a frequency in Hz. */
export const skinDepthM = (resistivity: number, frequency: number): number =>
  Math.sqrt(resistivity / (Math.PI * frequency * MU0));

/** A value as people plot it and as 2-D solvers take it. Over a plain earth the phase is between 0° and 90°. */
export interface SoundingPoint {
  index: number;
  frequency: number;
  resistivity: number;
  phaseDeg: number;
  /** Of |Z|: double it for resistivity; it is the phase error in radians. */
  relativeError: number | null;
}

export type Response = Mode | 'det';

export const inFirstQuadrant = ({ phaseDeg }: { phaseDeg: number }): boolean => phaseDeg > 0 && phaseDeg < 90;

interface Estimate {
  z: Complex;
  relativeError: number | null;
}

/** Zxy, or −Zyx, so that both phases lie in the first quadrant. */
function modeAt(station: Station, mode: Mode, index: number): Estimate | null {
  const z = station.values[mode][index];
  if (!z || abs2(z) === 0) return null;
  const error = station.errors[mode][index];
  return { z: mode === 'yx' ? negate(z) : z, relativeError: error ? error / abs(z) : null };
}

/** √det Z (Berdichevsky and Dmitriev 1976). A station that never has diagonal elements is taken to have zeros there. */
function determinantAt(station: Station, index: number, hasDiagonal: boolean): Estimate | null {
  const { values, errors } = station;
  const zero: Complex = [0, 0];
  const xx = hasDiagonal ? values.xx[index] : zero;
  const xy = values.xy[index];
  const yx = values.yx[index];
  const yy = hasDiagonal ? values.yy[index] : zero;
  if (!xx || !xy || !yx || !yy) return null;
  const determinant = sub(mul(xx, yy), mul(xy, yx));
  if (abs2(determinant) === 0) return null;

  // To first order, each element's error enters the determinant times the element that it is multiplied by.
  const term = (component: Component, cofactor: Complex) => (errors[component][index] ?? 0) ** 2 * abs2(cofactor);
  const variance = term('xx', yy) + term('xy', yx) + term('yx', xy) + term('yy', xx);
  return {
    z: sqrt(determinant),
    relativeError: variance > 0 ? Math.sqrt(variance) / (2 * abs(determinant)) : null,
  };
}

/** Apparent resistivity and phase at each frequency that has a value, from the highest down. */
export function soundingCurve(station: Station, response: Response): SoundingPoint[] {
  const hasDiagonal = hasComponent(station, 'xx') || hasComponent(station, 'yy');
  const curve: SoundingPoint[] = [];
  for (const [index, frequency] of station.frequencies.entries()) {
    const estimate = response === 'det' ? determinantAt(station, index, hasDiagonal) : modeAt(station, response, index);
    if (!estimate) continue;
    curve.push({
      index,
      frequency,
      resistivity: apparentResistivity(estimate.z, frequency),
      phaseDeg: argDeg(estimate.z),
      relativeError: estimate.relativeError,
    });
  }
  return curve;
}

/** The determinant where the station has both modes, and otherwise the one mode that it has. */
export function averageCurve(station: Station): { response: Response; curve: SoundingPoint[] } {
  for (const response of ['det', 'xy'] as const) {
    const curve = soundingCurve(station, response);
    if (curve.length > 0) return { response, curve };
  }
  return { response: 'yx', curve: soundingCurve(station, 'yx') };
}

/** Niblett and Sayn-Wittgenstein (1960) and Bostick (1977), in the phase form compared by Jones (1983, J. Geophys. 53, 72). */
export function niblettBostick(point: SoundingPoint): { depthM: number; resistivity: number | null } {
  const { resistivity, frequency, phaseDeg } = point;
  return {
    depthM: Math.sqrt(resistivity / (2 * Math.PI * frequency * MU0)),
    resistivity: inFirstQuadrant(point) ? resistivity * (90 / phaseDeg - 1) : null,
  };
}

/** Spies (1989, Geophysics 54, 872). */
const SKIN_DEPTHS_INVESTIGATED = 1.5;

/** How deep a sounding sees, from the period that reaches deepest. */
export function depthOfInvestigationM(points: readonly { resistivity: number; frequency: number }[]): number {
  const skinDepthsM = points.map((point) => skinDepthM(point.resistivity, point.frequency));
  return SKIN_DEPTHS_INVESTIGATED * Math.max(0, maximum(skinDepthsM));
}

/** No transmitter stands far enough away for a plane wave to reach deeper. */
const MAX_CONTROLLED_SOURCE_DEPTH_M = 3000;

/**
 * The same for a transmitter, whose near field cuts the sounding short: 356 √(ρ/f) metres, or 0.7 skin depths (Zonge and
 * Hughes 1991, Electromagnetic Methods in Applied Geophysics 2, 713).
 */
export function controlledSourceDepthM(points: readonly { resistivity: number; frequency: number }[]): number {
  const skinDepthsM = points.map((point) => skinDepthM(point.resistivity, point.frequency));
  return Math.min(Math.SQRT1_2 * Math.max(0, maximum(skinDepthsM)), MAX_CONTROLLED_SOURCE_DEPTH_M);
}

/** A change in ln |Z|, or a relative error of |Z|, times this is that of log10 of the apparent resistivity. */
export const LOG10_RHO_PER_LN_Z = 2 / Math.LN10;
