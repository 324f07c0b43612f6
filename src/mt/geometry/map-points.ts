import Flatbush from 'flatbush';
import { DEG } from '../numerics/angles';
import { mean, medianOrNull } from '../numerics/statistics';

export interface MapPoint {
  northM: number;
  eastM: number;
}

/** A point in a mesh's axes, for the functions that work on a map, to which the mesh's turn is of no account. */
export const asMapPoint = ({ xM, yM }: { xM: number; yM: number }): MapPoint => ({ northM: xM, eastM: yM });

/** Stations nearer each other than this are repeats of one site. */
export const REPEAT_DISTANCE_M = 1;

/** How many of the nearest stations are searched for one that is not a repeat. */
const SPACING_NEIGHBOURS = 8;

export function unitVector(azimuthDeg: number): MapPoint {
  return { eastM: Math.sin(azimuthDeg * DEG), northM: Math.cos(azimuthDeg * DEG) };
}

/** How far from the origin a point lies in the direction `azimuthDeg`. */
export function offsetAlongM(point: MapPoint, azimuthDeg: number): number {
  return point.northM * Math.cos(azimuthDeg * DEG) + point.eastM * Math.sin(azimuthDeg * DEG);
}

export function distanceM(a: MapPoint, b: MapPoint): number {
  return Math.sqrt((a.northM - b.northM) ** 2 + (a.eastM - b.eastM) ** 2);
}

/** The same points, measured from their mean position. */
export function aboutCentroid(points: readonly MapPoint[]): MapPoint[] {
  const meanNorthM = mean(points.map((point) => point.northM));
  const meanEastM = mean(points.map((point) => point.eastM));
  return points.map(({ northM, eastM }) => ({ northM: northM - meanNorthM, eastM: eastM - meanEastM }));
}

/** The direction in [0, 180) along which vectors spread most, and their mean squares along and across it. */
export function principalAxis(vectors: readonly MapPoint[]): { azimuthDeg: number; major: number; minor: number } {
  // The eigenvalues and first eigenvector of the second moments [nn ne; ne ee].
  const nn = mean(vectors.map((vector) => vector.northM ** 2));
  const ee = mean(vectors.map((vector) => vector.eastM ** 2));
  const ne = mean(vectors.map((vector) => vector.northM * vector.eastM));
  const average = (nn + ee) / 2;
  const halfDifference = Math.hypot((nn - ee) / 2, ne);
  return {
    azimuthDeg: (Math.atan2(2 * ne, nn - ee) / 2 / DEG + 180) % 180,
    major: average + halfDifference,
    minor: Math.max(0, average - halfDifference),
  };
}

/** Finds the indices of the `count` points nearest to a place, nearest first. */
export function neighbourSearch(points: readonly MapPoint[]): (to: MapPoint, count: number) => number[] {
  const index = new Flatbush(points.length);
  for (const { eastM, northM } of points) index.add(eastM, northM, eastM, northM);
  index.finish();
  return (to, count) => index.neighbors(to.eastM, to.northM, count);
}

/** The median distance from a station to the nearest one that is not a repeat at its own place. */
export function typicalSpacingM(points: readonly MapPoint[]): number | null {
  if (points.length < 2) return null;
  const nearest = neighbourSearch(points);
  const gapsM = points.map((point) => {
    const distancesM = nearest(point, SPACING_NEIGHBOURS).map((i) => distanceM(point, points[i]!));
    return distancesM.find((gapM) => gapM > REPEAT_DISTANCE_M);
  });
  return medianOrNull(gapsM);
}
