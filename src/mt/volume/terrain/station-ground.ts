/** The ground as far as the stations' elevations tell it. */
import { DataError } from '../../data-error';
import { griddingWeights } from '../../geometry/gridding';
import {
  asMapPoint,
  aboutCentroid,
  offsetAlongM,
  principalAxis,
  typicalSpacingM,
  type MapPoint,
} from '../../geometry/map-points';
import { groupBy } from '../../numerics/arrays';
import { mean, sum } from '../../numerics/statistics';
import { groundElevationM } from '../../section/data/line-data';
import type { SurveyedStation } from '../array-data';
import type { MeshPlan, MeshPoint } from './columns';

/** Stations that stray from a straight line by less than this share of their spacing are one line. A judgement. */
const MAX_STRAY_SPACINGS = 0.5;

type Levelled = MeshPoint & { name: string; elevationM: number };

/** As the 2-D solvers have it: straight between stations, level beyond the ends, and unchanged across the line. */
function groundAlongLine(stations: readonly Levelled[], azimuthDeg: number): (at: MapPoint) => number {
  const onLine = stations.map((station) => ({ ...station, offsetM: offsetAlongM(asMapPoint(station), azimuthDeg) }));
  onLine.sort((a, b) => a.offsetM - b.offsetM);
  return (at) => groundElevationM(onLine, offsetAlongM(at, azimuthDeg));
}

/**
 * Gives the ground's elevation anywhere. It passes through `levels`, and between scattered ones is weighted by inverse
 * distance. The stations say whether the survey is one line.
 */
function groundThrough(stations: readonly Levelled[], levels: readonly Levelled[]): (at: MeshPoint) => number {
  const points = stations.map(asMapPoint);
  const { azimuthDeg, minor } = principalAxis(aboutCentroid(points));
  const isOneLine = Math.sqrt(minor) <= MAX_STRAY_SPACINGS * (typicalSpacingM(points) ?? Infinity);
  if (isOneLine) {
    const alongLine = groundAlongLine(levels, azimuthDeg);
    return (at) => alongLine(asMapPoint(at));
  }
  const weightsAt = griddingWeights(levels.map(asMapPoint), 'idw', Infinity);
  return (at) => sum(weightsAt(asMapPoint(at)), ([i, weight]) => weight * levels[i]!.elevationM);
}

/**
 * The elevation of each column. One that holds stations is at their mean, and the ground is drawn through its centre.
 * Drawn through the stations, a slope would leave that column a pit or a pillar, which distorts the electric field.
 */
export function groundFromStations(plan: MeshPlan, stations: readonly SurveyedStation[]): number[] {
  const unknown = stations.find(({ elevationM }) => elevationM === null);
  if (unknown) {
    throw new DataError(
      `Topography needs every station's elevation, and ${unknown.name} has none.`,
      'Give elevations with load.coordinates, name an elevation grid as topography, or turn topography off.',
    );
  }
  const levelled = stations as readonly Levelled[];
  const levels = [...groupBy(levelled, (station) => plan.columnAt(station))].map(([column, inColumn]) => ({
    ...plan.columns[column]!,
    name: inColumn[0]!.name,
    elevationM: mean(inColumn.map(({ elevationM }) => elevationM)),
  }));
  return plan.columns.map(groundThrough(levelled, levels));
}
