/** Shapes with attributes, and GeoJSON (RFC 7946), which is always in longitude and latitude on WGS84. */
import type { Geographic } from '../../mt/geometry/projection';
import { wrapAngle } from '../../mt/numerics/angles';
import { joinLines } from '../text/output';

export type Position = [longitude: number, latitude: number];

export type Geometry =
  | { type: 'Point'; coordinates: Position }
  | { type: 'MultiLineString'; coordinates: Position[][] }
  | { type: 'Polygon'; coordinates: [outline: Position[]] }
  | { type: 'MultiPolygon'; coordinates: [outline: Position[]][] };

export interface Feature {
  geometry: Geometry;
  /** `colour` is #rrggbb. */
  properties: { station: string; colour: string } & Record<string, string | number | boolean | null>;
}

/** About a millimetre. */
const DECIMALS = 8;

const DATE_LINE_DEG = 180;

const roundedPosition = ([longitude, latitude]: Position): Position => [
  Number(longitude.toFixed(DECIMALS)),
  Number(latitude.toFixed(DECIMALS)),
];

export function positionOf({ longitude, latitude }: Geographic): Position {
  return roundedPosition([Math.abs(longitude) > DATE_LINE_DEG ? wrapAngle(longitude) : longitude, latitude]);
}

/** The part of a path that lies in the eastern hemisphere (1) or the western (−1), along the date line where it is cut. */
function partOnSide(path: readonly Position[], side: number): Position[] {
  const edgeDeg = side * DATE_LINE_DEG;
  const continuous = path.map(([longitude, latitude]): Position => [
    edgeDeg + wrapAngle(longitude - edgeDeg),
    latitude,
  ]);
  const beyondDeg = ([longitude]: Position) => side * (longitude - edgeDeg);
  const part: Position[] = [];
  for (const [i, point] of continuous.entries()) {
    const previous = continuous[i - 1] ?? point;
    if (beyondDeg(previous) * beyondDeg(point) < 0) {
      const share = (edgeDeg - previous[0]) / (point[0] - previous[0]);
      part.push([edgeDeg, previous[1] + share * (point[1] - previous[1])]);
    }
    if (beyondDeg(point) <= 0) part.push(point);
  }
  return part.map(roundedPosition);
}

/** The standard has a shape cut at the date line, since a map would else draw it the long way round. */
function cutAtDateLine(points: readonly Geographic[]): Position[][] {
  const path = points.map(positionOf);
  const crosses = path.some(([longitude]) => Math.abs(longitude - path[0]![0]) > DATE_LINE_DEG);
  if (!crosses) return [path];
  const parts = [1, -1].map((side) => partOnSide(path, side));
  return parts.filter((part) => part.some(([longitude]) => Math.abs(longitude) < DATE_LINE_DEG));
}

/** Straight pieces are cut one by one, so that a line which crosses twice gains none along the date line. */
export function linesGeometry(lines: readonly Geographic[][]): Geometry {
  const cut = (line: Geographic[]) => line.slice(1).flatMap((point, i) => cutAtDateLine([line[i]!, point]));
  const coordinates = lines.flatMap((line) => {
    const [whole, other] = cutAtDateLine(line);
    return other ? cut(line) : [whole!];
  });
  return { type: 'MultiLineString', coordinates };
}

/** `outline` is a closed, convex ring. */
export function polygonGeometry(outline: readonly Geographic[]): Geometry {
  const closed = (ring: Position[]) => (String(ring[0]) === String(ring.at(-1)) ? ring : [...ring, ring[0]!]);
  const polygons = cutAtDateLine(outline).map((ring): [Position[]] => [closed(ring)]);
  return polygons.length > 1
    ? { type: 'MultiPolygon', coordinates: polygons }
    : { type: 'Polygon', coordinates: polygons[0]! };
}

/** The standard implies it, and older programs look for it. */
const CRS84 = { type: 'name', properties: { name: 'urn:ogc:def:crs:OGC:1.3:CRS84' } };

/** One feature a line. */
export function writeGeoJson(features: readonly Feature[]): string {
  const lines = features.map((feature) => JSON.stringify({ type: 'Feature', ...feature }));
  return joinLines([
    `{"type":"FeatureCollection","crs":${JSON.stringify(CRS84)},"features":[`,
    lines.join(',\n'),
    ']}',
  ]);
}
