/** The transmitter's wire, where a Zonge header gives it: `Tx.Center`, `Tx.Length` and the heading in `Tx.HPR`. */
import { isPlausible, mayHaveWire, relativeTo } from '../../../mt/csamt/transmitter';
import { doubt, type Finding } from '../../../mt/finding';
import { unitVector, type MapPoint } from '../../../mt/geometry/map-points';
import { localProjection } from '../../../mt/geometry/projection';
import { fromUtm, parseUtmZone } from '../../../mt/geometry/utm';
import type { Station, Wire } from '../../../mt/survey/station';
import { parseNumber } from '../../text/numbers';
import { METRES_PER_FOOT } from '../../units';

/** On the survey's grid. */
export interface StatedWire extends Wire {
  /** From `Rx.Center`. */
  receiver?: MapPoint;
}

type Keywords = ReadonlyMap<string, string>;

/** The numbers of `east:north:elevation unit`, or with commas. NaN where one is missing. */
function numbersOf(text = ''): number[] {
  return text.split(/[\s:,;]+/).map((word) => parseNumber(word) ?? NaN);
}

function lengthsM(keywords: Keywords, key: string): number[] {
  const text = keywords.get(key) ?? '';
  const unit = /[a-z]+$/i.exec(text)?.[0] ?? keywords.get('unit.length') ?? 'm';
  return numbersOf(text).map((length) => length * (/^f/i.test(unit) ? METRES_PER_FOOT : 1));
}

/** Undefined at 0, 0, which is what a blank form saves. */
function pointIn(keywords: Keywords, key: string): MapPoint | undefined {
  const [eastM = NaN, northM = NaN] = lengthsM(keywords, key);
  return Math.hypot(eastM, northM) > 0 ? { eastM, northM } : undefined;
}

export function wireIn(keywords: Keywords): StatedWire | undefined {
  const centre = pointIn(keywords, 'tx.center');
  const [lengthM = NaN] = lengthsM(keywords, 'tx.length');
  const [headingDeg = NaN] = numbersOf(keywords.get('tx.hpr') ?? keywords.get('tx.azimuth'));
  if (!centre || !(lengthM > 0) || Number.isNaN(headingDeg)) return undefined;
  const along = unitVector(headingDeg);
  const end = (distanceM: number) => ({
    northM: centre.northM + distanceM * along.northM,
    eastM: centre.eastM + distanceM * along.eastM,
  });
  return { from: end(-lengthM / 2), to: end(lengthM / 2), receiver: pointIn(keywords, 'rx.center') };
}

function seenFrom(
  { latitude, longitude, grid }: Station,
  wire: StatedWire,
  utmZone?: string | number,
): Wire | undefined {
  if (grid) return relativeTo({ eastM: grid.eastingM, northM: grid.northingM }, wire);
  if (wire.receiver) return relativeTo(wire.receiver, wire);
  if (latitude === null || longitude === null || utmZone === undefined) return undefined;
  const projection = localProjection({ latitude, longitude });
  const place = (end: MapPoint) => projection.toMap(fromUtm(end, parseUtmZone(utmZone)));
  return { from: place(wire.from), to: place(wire.to) };
}

/** `wires` go by the stations' identifiers. */
export function withStatedWires(
  stations: readonly Station[],
  wires: ReadonlyMap<string, StatedWire>,
  utmZone?: string | number,
): { stations: Station[]; findings: Finding[] } {
  const given = stations.map((station) => {
    const stated = wires.get(station.id);
    const transmitter = stated && mayHaveWire(station) && seenFrom(station, stated, utmZone);
    return transmitter && isPlausible(transmitter) ? { ...station, transmitter } : station;
  });
  const without = given.filter((station) => wires.has(station.id) && mayHaveWire(station) && !station.transmitter);
  const finding = doubt(
    'transmitter_not_placed',
    'its transmitter is not used at {stations}, which are not on the same grid.',
    {
      stations: without.map(({ id }) => id),
      fix: 'Check Tx.Center and the station file, or give load.transmitter.',
    },
  );
  return { stations: given, findings: without.length > 0 ? [finding] : [] };
}
