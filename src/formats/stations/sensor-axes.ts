import { DEG, wrapAngle } from '../../mt/numerics/angles';
import { invert, type Matrix } from '../../mt/numerics/matrix';
import type { Station } from '../../mt/survey/station';
import { transformTensors } from '../../mt/tensor/rotation';
import { FormatError } from '../format-error';

/** In degrees east of north. */
export type SensorAzimuths = Record<'hx' | 'hy' | 'ex' | 'ey', number>;

/** Sensors this near the orthogonal axes are on them, but for rounding. */
const ALIGNED_DEG = 0.01;

/** Some converters write 0 for every sensor. That is a placeholder, and the sensors are then at right angles. */
export function listedAzimuths(listed: Partial<SensorAzimuths>): { azimuths: SensorAzimuths; warnings: string[] } {
  const { hx = 0, hy = hx + 90, ex = hx, ey = hx + 90 } = listed;
  const arePlaceholders = hy === hx && ex === hx && (listed.ey ?? hx) === hx;
  if (!arePlaceholders) return { azimuths: { hx, hy, ex, ey }, warnings: [] };
  return {
    azimuths: { hx, hy: hx + 90, ex: hx, ey: hx + 90 },
    warnings: ['its sensors are all listed in one direction, so they are taken to be at right angles, along Hx.'],
  };
}

/** Takes a field in axes along `axesDeg` to what a pair of sensors records. */
function projectionOnto(firstDeg: number, secondDeg: number, axesDeg: number): Matrix {
  const first = (firstDeg - axesDeg) * DEG;
  const second = (secondDeg - axesDeg) * DEG;
  return [Math.cos(first), Math.sin(first), Math.cos(second), Math.sin(second)];
}

/**
 * From the sensors' own directions to orthogonal axes along Hx: Z = U⁻¹ Z' V and T = T' V, where U and V project onto
 * the electric and the magnetic sensors.
 */
export function orthogonalised(station: Station, { hx, hy, ex, ey }: SensorAzimuths): Station {
  const alongHx = { ...station, rotation: station.frequencies.map(() => hx) };
  const isAlongHx = (azimuthDeg: number) => Math.abs(wrapAngle(azimuthDeg - hx)) < ALIGNED_DEG;
  if (isAlongHx(hy - 90) && isAlongHx(ex) && isAlongHx(ey - 90)) return alongHx;

  const inverseElectric = invert(projectionOnto(ex, ey, hx));
  const magnetic = projectionOnto(hx, hy, hx);
  if (!inverseElectric || !invert(magnetic)) {
    const problem = 'two sensors of a pair are given the same direction.';
    throw new FormatError(station.file, null, problem, 'Correct the channel orientations.');
  }
  const note = 'Converted from the directions of the sensors to orthogonal axes along Hx.';
  return transformTensors(alongHx, () => [inverseElectric, magnetic], note);
}
