import proj4 from 'proj4';
import { DataError } from '../data-error';
import { wrapAngle } from '../numerics/angles';
import type { MapPoint } from './map-points';
import type { Geographic } from './projection';

export interface UtmZone {
  zone: number;
  south: boolean;
}

const ZONE_WIDTH_DEG = 6;
const ZONE_COUNT = 60;

/** Runs of EPSG codes for consecutive UTM zones, on datums within about 2 m of WGS84. */
const EPSG_SERIES = [
  { datum: 'WGS84', firstCode: 32601, lastCode: 32660, firstZone: 1, south: false },
  { datum: 'WGS84', firstCode: 32701, lastCode: 32760, firstZone: 1, south: true },
  { datum: 'ETRS89', firstCode: 25828, lastCode: 25838, firstZone: 28, south: false },
  { datum: 'NAD83', firstCode: 26901, lastCode: 26923, firstZone: 1, south: false },
  { datum: 'GDA94', firstCode: 28348, lastCode: 28358, firstZone: 48, south: true },
  { datum: 'GDA2020', firstCode: 7846, lastCode: 7859, firstZone: 46, south: true },
  { datum: 'SIRGAS 2000', firstCode: 31977, lastCode: 31985, firstZone: 17, south: true },
];

function utmProjection({ zone, south }: UtmZone) {
  return proj4(`+proj=utm +zone=${zone}${south ? ' +south' : ''} +datum=WGS84 +units=m`);
}

export function fromUtm(point: MapPoint, zone: UtmZone): Geographic {
  const [longitude, latitude] = utmProjection(zone).inverse([point.eastM, point.northM]);
  return { latitude, longitude };
}

export function utmZoneOf({ latitude, longitude }: Geographic): UtmZone {
  return { zone: Math.floor((wrapAngle(longitude) + 180) / ZONE_WIDTH_DEG) + 1, south: latitude < 0 };
}

export const utmName = ({ zone, south }: UtmZone): string => `UTM zone ${zone}${south ? 'S' : 'N'} on WGS84`;

/** On WGS84. */
export const epsgOfZone = ({ zone, south }: UtmZone): number => (south ? 32700 : 32600) + zone;

/** Projects any position into one zone. */
export function utmProjector(zone: UtmZone): (position: Geographic) => MapPoint {
  const projection = utmProjection(zone);
  return ({ latitude, longitude }) => {
    const [eastM, northM] = projection.forward([longitude, latitude]);
    return { northM, eastM };
  };
}

/** In the position's own zone. */
export function toUtm(position: Geographic): MapPoint & UtmZone {
  const zone = utmZoneOf(position);
  return { ...zone, ...utmProjector(zone)(position) };
}

/** Reads `32735` or `EPSG:32735`. */
export function zoneFromEpsg(text: string): UtmZone | null {
  const match = /^(?:epsg\W*)?(\d{4,5})$/i.exec(text);
  if (!match) return null;
  const code = Number(match[1]);
  const series = EPSG_SERIES.find(({ firstCode, lastCode }) => code >= firstCode && code <= lastCode);
  if (!series) return null;
  return { zone: code - series.firstCode + series.firstZone, south: series.south };
}

/** Reads `49N` or `zone 35 south`. N and S mean the hemisphere; any other letter is a latitude band, C to M in the south. */
export function zoneFromName(text: string): UtmZone | null {
  const match = /^(?:zone\s*)?(\d{1,2})\s*(north|south|[c-x])$/i.exec(text);
  if (!match) return null;
  const zone = Number(match[1]);
  if (zone < 1 || zone > ZONE_COUNT) return null;
  return { zone, south: /^[c-ms]/i.test(match[2]!) };
}

/** Reads `49N`, `35 south` or an EPSG code. */
export function parseUtmZone(text: string | number): UtmZone {
  const trimmed = String(text).trim();
  const zone = zoneFromEpsg(trimmed) ?? zoneFromName(trimmed);
  if (zone) return zone;
  throw new DataError(
    `'${text}' is not a UTM zone that mtflow knows.`,
    'Give a zone with its hemisphere (49N, 35S), or the EPSG code of a UTM zone on WGS84, ETRS89, NAD83, GDA or SIRGAS.',
  );
}
