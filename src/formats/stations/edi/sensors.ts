/** The sensors' directions, from >HMEAS and >EMEAS. Many files hold only placeholders there. */
import { DEG, wrapAngle } from '../../../mt/numerics/angles';
import { hasFullTensor, type Station } from '../../../mt/survey/station';
import { parseScalar } from '../../text/numbers';
import { orthogonalised, type SensorAzimuths } from '../sensor-axes';
import type { Block } from './blocks';
import { channelTypeOf, optionsOf, type Options } from './options';

/** A sensor further than this from its own axis is more likely mislabelled, or reversed and since corrected. */
const MAX_SKEW_DEG = 45;

/** A dipole's ends and its `AZM` agree to within this, which allows for ends that were rounded to metres. */
const AGREEMENT_DEG = 3;

export type Sensors = Record<keyof SensorAzimuths, Options | undefined>;

const numberIn = (options: Options | undefined, key: string): number | null =>
  parseScalar(options?.get(key)?.value ?? '') ?? null;

/** The sensors that a section names by their IDs. Otherwise the first of a type is its own, and a second the remote's. */
export function sensorsOf(measurements: readonly Block[], sectionOptions: Options): Sensors {
  const all = measurements.map(optionsOf);
  function sensorOf(type: string): Options | undefined {
    const ofType = all.filter((sensor) => channelTypeOf(sensor) === type);
    const id = numberIn(sectionOptions, type);
    return ofType.find((sensor) => id !== null && numberIn(sensor, 'ID') === id) ?? ofType[0];
  }
  return { hx: sensorOf('HX'), hy: sensorOf('HY'), ex: sensorOf('EX'), ey: sensorOf('EY') };
}

export const hxAzimuthDeg = (sensors: Sensors): number => numberIn(sensors.hx, 'AZM') ?? 0;

/** How far the sensors are from the document's reference point. A dipole's ends are offset anyway, so Hx tells. */
export const offsetFromReference = ({ hx }: Sensors): number =>
  Math.hypot(numberIn(hx, 'X') ?? 0, numberIn(hx, 'Y') ?? 0);

const degreesApart = (firstDeg: number, secondDeg: number): number => Math.abs(wrapAngle(firstDeg - secondDeg));

function azimuthOfEnds(dipole: Options | undefined): number | null {
  if (!dipole?.has('X2') && !dipole?.has('Y2')) return null;
  const northM = (numberIn(dipole, 'X2') ?? 0) - (numberIn(dipole, 'X') ?? 0);
  const eastM = (numberIn(dipole, 'Y2') ?? 0) - (numberIn(dipole, 'Y') ?? 0);
  return northM === 0 && eastM === 0 ? null : Math.atan2(eastM, northM) / DEG;
}

/** The `AZM` of each sensor of a pair. One that both have is a placeholder. */
function statedAzimuths(x: Options | undefined, y: Options | undefined): [number | null, number | null] {
  const xDeg = numberIn(x, 'AZM');
  const yDeg = numberIn(y, 'AZM');
  return xDeg === yDeg ? [null, null] : [xDeg, yDeg];
}

const disagree = (statedDeg: number | null, fromEndsDeg: number | null): boolean =>
  statedDeg !== null && fromEndsDeg !== null && degreesApart(statedDeg, fromEndsDeg) > AGREEMENT_DEG;

/** All four directions; or why those that are given cannot be believed; or null if there are only placeholders. */
function sensorAzimuthsOf(sensors: Sensors): SensorAzimuths | { doubt: string } | null {
  const hx = hxAzimuthDeg(sensors);
  const [, statedHy] = statedAzimuths(sensors.hx, sensors.hy);
  const hy = statedHy ?? hx + 90;
  const [statedEx, statedEy] = statedAzimuths(sensors.ex, sensors.ey);
  const exFromEnds = azimuthOfEnds(sensors.ex);
  const eyFromEnds = azimuthOfEnds(sensors.ey);
  if (disagree(statedEx, exFromEnds) || disagree(statedEy, eyFromEnds)) {
    return { doubt: "a dipole's ends and its AZM give different directions" };
  }

  const ex = statedEx ?? exFromEnds;
  const ey = statedEy ?? eyFromEnds;
  if (ex === null || ey === null || ex === ey) return null;
  // Beside a turned Hx, dipoles exactly along x and y are a form's default, or are in the site's own frame.
  if (ex === 0 && ey === 90 && hx !== 0) return { doubt: 'its dipoles are listed along x and y, but Hx is not' };
  const isNearItsAxis = [ex, ey - 90, hy - 90].every((angleDeg) => degreesApart(angleDeg, hx) < MAX_SKEW_DEG);
  return isNearItsAxis ? { hx, hy, ex, ey } : { doubt: `a sensor is listed ${MAX_SKEW_DEG}° or more off its axis` };
}

/** Data as the sensors recorded them, in orthogonal axes along Hx. */
export function fromSensorAxes(station: Station, sensors: Sensors, warnings: Set<string>): Station {
  const azimuths = hasFullTensor(station) ? sensorAzimuthsOf(sensors) : null;
  if (!azimuths) return station;
  if (!('doubt' in azimuths)) return orthogonalised(station, azimuths);
  warnings.add(`${azimuths.doubt}, so its sensors are taken to be at right angles, along Hx.`);
  return station;
}
