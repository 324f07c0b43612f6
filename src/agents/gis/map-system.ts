/** The coordinates in which a survey's files are written. */
import { DataError } from '../../mt/data-error';
import { note } from '../../mt/finding';
import type { Coordinates } from '../../mt/geometry/coordinate-system';
import type { Geographic } from '../../mt/geometry/projection';
import { epsgOfZone, utmZoneOf } from '../../mt/geometry/utm';
import { rounded } from '../../mt/numerics/rounding';
import type { AgentContext } from '../framework/context';
import { placeInWords, registeredSystem, systemNamed, type RegisteredSystem } from './coordinate-systems';

/** A place that is projected and brought back must be within this, about 0.1 m. */
const ROUND_TRIP_DEG = 1e-6;

/** Of a coordinate, for about a centimetre. */
export const decimalsOf = (system: RegisteredSystem | null): number => (system?.isGeographic ? 7 : 2);

export function roundedCoordinates(
  [x, y]: readonly [number, number, ...number[]],
  system: RegisteredSystem | null,
): Coordinates {
  return [rounded(x, decimalsOf(system)), rounded(y, decimalsOf(system))];
}

function canHold(system: RegisteredSystem, centre: Geographic): boolean {
  const coordinates = system.project(centre);
  if (!coordinates.every(Number.isFinite)) return false;
  return Math.abs(system.unproject(coordinates).latitude - centre.latitude) < ROUND_TRIP_DEG;
}

/** The system that `crs` names, or else the UTM zone of the survey's centre. */
export async function mapSystemFor(
  context: AgentContext,
  centre: Geographic,
  crs?: string | number,
): Promise<RegisteredSystem> {
  if (crs === undefined) return registeredSystem(epsgOfZone(utmZoneOf(centre)), centre);
  const system = await systemNamed(crs, 'crs', centre);
  const place = placeInWords(centre);
  const hint = "Give another code, or leave crs out for the survey's UTM zone.";
  if (system.vertical) {
    throw new DataError(
      `${system.name} has heights of its own, and mtflow writes the stations' own.`,
      'Give the code of its horizontal part.',
    );
  }
  if (!canHold(system, centre)) throw new DataError(`${system.name} cannot hold a survey at ${place}.`, hint);

  if (!system.isInArea)
    context.report(
      note('outside_crs_area', 'The survey, at {place}, lies outside the area of {crs}.', { place, crs: system.name }),
    );
  if (system.isShifted) {
    context.report(
      note(
        'datum_shifted',
        '{crs} is reached from WGS84 by one shift for the whole survey, which may be some metres off.',
        { crs: system.name, fix: 'For better, export in UTM and convert with the national grid of shifts.' },
      ),
    );
  }
  if (system.isGeographic || system.metresPerUnit !== 1) {
    context.report(
      note('crs_not_in_metres', 'In {crs}, X and Y are not in metres.', {
        crs: system.name,
        detail: 'Z is, so a 3-D view will be out of scale.',
      }),
    );
  }
  return system;
}
