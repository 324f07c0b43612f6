/** Sections along any line through a volume. */
import { DataError } from '../data-error';
import { bearingDeg, corridorBetween } from '../geometry/corridor';
import type { Layout } from '../geometry/layout';
import { frameOfLayout } from '../geometry/map-frame';
import { distanceM, offsetAlongM, typicalSpacingM, unitVector, type MapPoint } from '../geometry/map-points';
import { SECTION_X_EDGES_M } from '../model/model';
import { range } from '../numerics/arrays';
import { midpoints } from '../numerics/cells';
import { extent } from '../numerics/statistics';
import { pointOnTrace, type Section, type Trace } from './section';
import type { Volume } from './volume';

export interface CutLine {
  /** A letter. */
  name: string;
  from: MapPoint;
  to: MapPoint;
}

const N_COLUMNS = 160;

const columnEdgesM = (lengthM: number): number[] => range(N_COLUMNS + 1).map((k) => (k * lengthM) / N_COLUMNS);

export const lineLetter = (index: number): string => String.fromCharCode('A'.charCodeAt(0) + index);

function crosses(volume: Volume, { from, to }: Omit<CutLine, 'name'>): boolean {
  const line = { start: from, perMetre: unitVector(bearingDeg(from, to)) };
  return midpoints(columnEdgesM(distanceM(from, to))).some((yM) => volume.columnAt(pointOnTrace(line, yM)) !== null);
}

/**
 * Through the survey's centre: along its length, and across it too unless it is a profile. The centre of scattered
 * stations may be far from all of them, so a line that misses the model is left out.
 */
export function usualLines(volume: Volume): CutLine[] {
  const { layout } = volume;
  const { placed, azimuthDeg, isProfile } = layout;
  const marginM = markedWithinM(layout);
  if (placed.length < 2) return [];
  const acrossDeg = azimuthDeg < 45 ? azimuthDeg + 90 : azimuthDeg - 90;
  const lines = (isProfile ? [azimuthDeg] : [azimuthDeg, acrossDeg]).map((bearing) => {
    const [firstM, lastM] = extent(placed.map((station) => offsetAlongM(station, bearing)));
    const line = { start: { eastM: 0, northM: 0 }, perMetre: unitVector(bearing) };
    return { from: pointOnTrace(line, firstM - marginM), to: pointOnTrace(line, lastM + marginM) };
  });
  return lines.filter((line) => crosses(volume, line)).map((line, index) => ({ name: lineLetter(index), ...line }));
}

/** Stations within this of a line are marked on its section. */
export const markedWithinM = ({ placed }: Layout): number => typicalSpacingM(placed) ?? 0;

/** Its y is the distance from the line's start. */
export function cutSection(volume: Volume, { name, from, to }: CutLine): Section {
  const { layout, zEdgesM, coverage } = volume;
  const stations = layout.isMeshCore ? [] : layout.placed;
  const { taken } = corridorBetween(stations, from, to, markedWithinM(layout));
  const lengthM = distanceM(from, to);
  const yAzimuthDeg = bearingDeg(from, to);
  const frame = frameOfLayout(layout);
  const trace: Trace = { frame, start: from, perMetre: unitVector(yAzimuthDeg), yAzimuthDeg, stations };

  const yEdgesM = columnEdgesM(lengthM);
  const samples = midpoints(yEdgesM).map((yM) => {
    const point = pointOnTrace(trace, yM);
    const column = volume.columnAt(point);
    const groundLayer = column?.values.findIndex((value) => value !== null) ?? -1;
    return { yM, column, groundM: zEdgesM[groundLayer] ?? 0, ...coverage.at(point) };
  });
  if (samples.every(({ column }) => column === null)) {
    throw new DataError(
      `The line of section ${name} does not cross the model.`,
      'Check its ends, and that the latitude comes first.',
    );
  }
  const layers = midpoints(zEdgesM);
  const values = layers.flatMap((_, iz) => samples.map(({ column }) => column?.values[iz] ?? NaN));
  return {
    grid: { xEdgesM: SECTION_X_EDGES_M, yEdgesM, zEdgesM, values: Float64Array.from(values) },
    dropsM: samples.map(({ column }) => column?.dropM ?? 0),
    isOutOfReach: layers.flatMap((zM) =>
      samples.map(({ groundM, fromDepthM }) => fromDepthM > Math.max(0, zM - groundM)),
    ),
    topElevationM: volume.topElevationM,
    stations: taken.map(({ station, alongM }) => ({ name: station.name, yM: alongM })),
    stationPlaces: new Map(stations.map((point) => [point.station.name, point])),
    seenTo: layout.isMeshCore ? [] : samples.map(({ yM, toDepthM }) => ({ yM, depthM: toDepthM })),
    rangeM: [0, lengthM],
    depthM: coverage.depthM,
    isSmooth: volume.isSmooth,
    trace,
  };
}
