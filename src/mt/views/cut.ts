/** Sections along any line through a volume, straight or bent. */
import { greatestIndex, pairs } from 'd3-array';
import { DataError } from '../data-error';
import { bearingDeg, inLineAxes } from '../geometry/corridor';
import type { Layout } from '../geometry/layout';
import { frameOfLayout } from '../geometry/map-frame';
import { distanceM, offsetAlongM, typicalSpacingM, unitVector, type MapPoint } from '../geometry/map-points';
import { SECTION_X_EDGES_M } from '../model/model';
import { wrapAngle } from '../numerics/angles';
import { range } from '../numerics/arrays';
import { edgesOf, midpoints } from '../numerics/cells';
import { extent, sum } from '../numerics/statistics';
import { pointOnTrace, projectOnTrace, type Section, type Trace } from './section';
import type { Volume } from './volume';

export interface Route {
  from: MapPoint;
  /** Where it bends, in order. */
  via?: readonly MapPoint[];
  to: MapPoint;
}

export interface CutLine extends Route {
  /** A letter. */
  name: string;
}

const N_COLUMNS = 160;

/** Positions are rounded, so places this near each other are one. */
const SAME_PLACE_M = 1;

const CENTRE: MapPoint = { eastM: 0, northM: 0 };

const columnEdgesM = (lengthM: number): number[] => range(N_COLUMNS + 1).map((k) => (k * lengthM) / N_COLUMNS);

const lineLetter = (index: number): string => String.fromCharCode('A'.charCodeAt(0) + index);

export const lettered = (routes: readonly Route[]): CutLine[] =>
  routes.map((route, index) => ({ name: lineLetter(index), ...route }));

export const cornersOf = ({ from, via = [], to }: Route): MapPoint[] => [from, ...via, to];

export const routeLengthM = (route: Route): number => sum(pairs(cornersOf(route), distanceM));

function legsOf(route: Route): Omit<Trace, 'frame' | 'stations'> {
  const corners = cornersOf(route);
  const startsM = edgesOf(pairs(corners, distanceM));
  const [first, ...bends] = pairs(corners).map(([start, end], leg) => {
    const yAzimuthDeg = bearingDeg(start, end);
    return { fromYM: startsM[leg]!, start, perMetre: unitVector(yAzimuthDeg), yAzimuthDeg };
  });
  return { ...first!, bends };
}

/** The middles of a section's columns. */
export function placesAlong(route: Route): MapPoint[] {
  const legs = legsOf(route);
  return midpoints(columnEdgesM(routeLengthM(route))).map((yM) => pointOnTrace(legs, yM));
}

export const crosses = (volume: Volume, route: Route): boolean =>
  placesAlong(route).some((point) => volume.columnAt(point) !== null);

/** Stations within this of a line are marked on its section. */
export const markedWithinM = ({ placed }: Layout): number => typicalSpacingM(placed) ?? 0;

/** A straight line through a point, to a margin beyond the first and the last of `places`. Its west or south end is first. */
export function routeThrough(point: MapPoint, azimuthDeg: number, places: readonly MapPoint[], marginM: number): Route {
  const bearing = 45 - wrapAngle(45 - azimuthDeg, 180);
  const [firstM, lastM] = extent(places.map((place) => offsetAlongM(place, bearing) - offsetAlongM(point, bearing)));
  const line = { start: point, perMetre: unitVector(bearing) };
  return { from: pointOnTrace(line, firstM - marginM), to: pointOnTrace(line, lastM + marginM) };
}

/**
 * Through the survey's centre: along its length, and across it too unless it is a profile. The centre of scattered
 * stations may be far from all of them, so a line that misses the model is left out.
 */
export function usualLines(volume: Volume): CutLine[] {
  const { placed, azimuthDeg, isProfile } = volume.layout;
  if (placed.length < 2) return [];
  const azimuthsDeg = isProfile ? [azimuthDeg] : [azimuthDeg, azimuthDeg + 90];
  const routes = azimuthsDeg.map((bearing) => routeThrough(CENTRE, bearing, placed, markedWithinM(volume.layout)));
  return lettered(routes.filter((route) => crosses(volume, route)));
}

/** The inner places at which a line must bend to pass within the tolerance of all (Douglas and Peucker 1973). */
function bendsAmong(places: readonly MapPoint[], toleranceM: number): MapPoint[] {
  const from = places[0]!;
  const bearing = bearingDeg(from, places.at(-1)!);
  const offLineM = places.map((place) => Math.abs(inLineAxes(place, from, bearing).offLineM));
  const farthest = greatestIndex(offLineM)!;
  if (offLineM[farthest]! <= toleranceM) return [];
  const before = bendsAmong(places.slice(0, farthest + 1), toleranceM);
  return [...before, places[farthest]!, ...bendsAmong(places.slice(farthest), toleranceM)];
}

/** Follows a single line of stations, with as few bends as leave each of them marked. It needs two stations. */
export function routeOfStations(layout: Layout): Route {
  const spacingM = markedWithinM(layout);
  const places = layout.placed.map(({ eastM, northM }) => ({ eastM, northM }));
  const via = bendsAmong(places, spacingM);
  const corners = [places[0]!, ...via, places.at(-1)!];
  const beyond = (inner: MapPoint, end: MapPoint) =>
    pointOnTrace({ start: end, perMetre: unitVector(bearingDeg(inner, end)) }, spacingM);
  return { from: beyond(corners[1]!, corners[0]!), via, to: beyond(corners.at(-2)!, corners.at(-1)!) };
}

function checkCorners(line: CutLine): void {
  if (pairs(cornersOf(line), distanceM).every((lengthM) => lengthM > SAME_PLACE_M)) return;
  const which = line.via?.length ? `Two points in a row of line ${line.name}` : 'The two ends of the line';
  throw new DataError(`${which} are at one place.`, 'Give two different stations or positions.');
}

/** Of stations that fall on one column, those well beside the line would hide the name of one that is on it. */
function stationsNear(trace: Trace, layout: Layout, lengthM: number): Section['stations'] {
  if (layout.isMeshCore) return [];
  const withinM = markedWithinM(layout) + SAME_PLACE_M;
  const near = layout.placed
    .map((point) => ({ name: point.station.name, ...projectOnTrace(trace, point) }))
    .filter(({ yM, offLineM }) => offLineM <= withinM && yM >= -SAME_PLACE_M && yM <= lengthM + SAME_PLACE_M);
  const isBehindAnother = ({ yM, offLineM }: (typeof near)[number]) =>
    near.some((other) => Math.abs(other.yM - yM) < lengthM / N_COLUMNS && other.offLineM < offLineM - withinM / 2);
  const shown = near.filter((station) => !isBehindAnother(station));
  return shown.map(({ name, yM }) => ({ name, yM })).sort((a, b) => a.yM - b.yM);
}

/** Its y is the distance from the line's start, round any bends. */
export function cutSection(volume: Volume, line: CutLine): Section {
  checkCorners(line);
  const { layout, zEdgesM, coverage } = volume;
  const stations = layout.isMeshCore ? [] : layout.placed;
  const lengthM = routeLengthM(line);
  const trace: Trace = { ...legsOf(line), frame: frameOfLayout(layout), stations };

  const yEdgesM = columnEdgesM(lengthM);
  const samples = midpoints(yEdgesM).map((yM) => {
    const point = pointOnTrace(trace, yM);
    const column = volume.columnAt(point);
    const groundLayer = column?.values.findIndex((value) => value !== null) ?? -1;
    return { yM, column, groundM: zEdgesM[groundLayer] ?? 0, ...coverage.at(point) };
  });
  if (samples.every(({ column }) => column === null)) {
    throw new DataError(
      `The line of section ${line.name} does not cross the model.`,
      'Check its ends, and that the latitude comes first.',
    );
  }
  const layers = midpoints(zEdgesM);
  const values = layers.flatMap((_, iz) => samples.map(({ column }) => column?.values[iz] ?? NaN));
  return {
    grid: { xEdgesM: SECTION_X_EDGES_M, yEdgesM, zEdgesM, values: Float64Array.from(values) },
    cells: layers.flatMap((_, iz) => samples.map(({ column }) => column?.cells?.[iz] ?? -1)),
    dropsM: samples.map(({ column }) => column?.dropM ?? 0),
    isOutOfReach: layers.flatMap((zM) =>
      samples.map(({ groundM, fromDepthM }) => fromDepthM > Math.max(0, zM - groundM)),
    ),
    topElevationM: volume.topElevationM,
    seaLevelZM: volume.seaLevelZM,
    stations: stationsNear(trace, layout, lengthM),
    stationPlaces: new Map(stations.map((point) => [point.station.name, point])),
    seenTo: layout.isMeshCore ? [] : samples.map(({ yM, toDepthM }) => ({ yM, depthM: toDepthM })),
    rangeM: [0, lengthM],
    depthM: coverage.depthM,
    isSmooth: volume.isSmooth,
    trace,
  };
}
