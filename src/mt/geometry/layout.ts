import { wrapAngle } from '../numerics/angles';
import { extent } from '../numerics/statistics';
import { hasPosition, type Station, type Survey } from '../survey/station';
import { aboutCentroid, distanceM, offsetAlongM, principalAxis, type MapPoint } from './map-points';
import { centreOf, localProjection, type Geographic } from './projection';

export interface PlacedStation extends MapPoint {
  station: Station;
}

/** Where a survey's stations stand, in metres from its centre. */
export interface Layout {
  /** In order along the survey's long axis. */
  placed: PlacedStation[];
  unplaced: Station[];
  /** Null where positions are on a grid of unknown projection. */
  centre: Geographic | null;
  /** The long axis, in [−45, 135) degrees east of north: lines are drawn from west to east, or from south to north. */
  azimuthDeg: number;
  lengthM: number;
  isProfile: boolean;
  /** Its places are the columns of a model that has no stations, and are not to be drawn. */
  isMeshCore?: boolean;
}

/** A survey is a profile when its spread across the long axis is at most this fraction of that along it. A judgement. */
const MAX_PROFILE_ASPECT = 0.2;

/** Positions this near each other differ only by rounding. */
const SAME_PLACE_M = 0.01;

/** Places stations by latitude and longitude, or by grid position where more of them have that. */
function placeStations(survey: Survey): { placed: PlacedStation[]; centre: Geographic | null } {
  const located = survey.filter(hasPosition) as (Station & Geographic)[];
  const gridded = survey.filter((station) => station.grid);
  if (gridded.length > located.length) {
    const points = aboutCentroid(gridded.map(({ grid }) => ({ northM: grid!.northingM, eastM: grid!.eastingM })));
    return { placed: gridded.map((station, i) => ({ station, ...points[i]! })), centre: null };
  }
  if (located.length === 0) return { placed: [], centre: null };
  const centre = centreOf(located);
  const projection = localProjection(centre);
  return { placed: located.map((station) => ({ station, ...projection.toMap(station) })), centre };
}

function allAtOnePlace(points: readonly MapPoint[]): boolean {
  return points.length > 1 && points.every((point) => distanceM(point, points[0]!) < SAME_PLACE_M);
}

/** Several stations that all claim one place carry a placeholder, and count as unplaced. */
export function layoutOf(survey: Survey): Layout {
  const { placed, centre } = placeStations(survey.filter(({ isMisplaced }) => !isMisplaced));
  if (placed.length === 0 || allAtOnePlace(placed)) {
    return { placed: [], unplaced: [...survey], centre: null, azimuthDeg: 90, lengthM: 0, isProfile: false };
  }
  const axis = principalAxis(aboutCentroid(placed));
  const azimuthDeg = wrapAngle(axis.azimuthDeg - 45, 180) + 45;
  const offsetOf = (point: MapPoint) => offsetAlongM(point, azimuthDeg);
  const [firstM, lastM] = extent(placed.map(offsetOf));
  const withPlace = new Set(placed.map(({ station }) => station));
  return {
    placed: placed.toSorted((a, b) => offsetOf(a) - offsetOf(b)),
    unplaced: survey.filter((station) => !withPlace.has(station)),
    centre,
    azimuthDeg,
    lengthM: lastM - firstM,
    isProfile: placed.length > 1 && axis.minor <= MAX_PROFILE_ASPECT ** 2 * axis.major,
  };
}

/** The stations along the survey's long axis, and then those without a position. */
export function inProfileOrder(survey: Survey): Station[] {
  const { placed, unplaced } = layoutOf(survey);
  return [...placed.map(({ station }) => station), ...unplaced];
}
