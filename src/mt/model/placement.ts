/** Where a model lies on the Earth. */
import type { Layout } from '../geometry/layout';
import { offsetAlongM, type MapPoint } from '../geometry/map-points';
import { localProjection, type Geographic } from '../geometry/projection';
import { utmName, utmProjector, utmZoneOf } from '../geometry/utm';
import { DEG } from '../numerics/angles';
import { mean, sum } from '../numerics/statistics';
import { usedTransmitter } from '../survey/station';

/** The straight line that fits the stations best. y is 0 at their centre. */
export interface SectionLine {
  /** Of that centre. Null where positions are on a grid of unknown projection, and then `gridOrigin` is given. */
  origin: Geographic | null;
  gridOrigin?: MapPoint;
  /** How far the line goes for each metre of y. That is over a metre unless it is square to strike. */
  perMetre: MapPoint;
  /** Where the stations stand, from that centre. Absent where it is not recorded, as `controlledSource` is. */
  stations?: (MapPoint & { name: string })[];
  /** Whether most of them were measured with a transmitter. */
  controlledSource?: boolean;
}

export interface Placement {
  line: SectionLine;
  /** Of the model's z = 0; null if a station has no elevation. */
  topElevationM: number | null;
}

/** Of a 3-D mesh, which lies in the `localProjection` about its origin. */
export interface MeshPlacement {
  /** Of x = y = 0. */
  origin: Geographic;
  /** x points this far east of true north at the origin, and y 90° further. */
  rotationDeg: number;
  /** Of the model's z = 0; null if it is not known. */
  topElevationM: number | null;
}

/** An inversion has one of these, or neither. */
export interface Placed {
  placement?: Placement;
  meshPlacement?: MeshPlacement;
}

export interface MapPosition {
  eastingM: number;
  northingM: number;
  longitude: number | null;
  latitude: number | null;
}

export function sectionLine({ placed, centre }: Layout, strikeDeg: number): SectionLine {
  const yOf = (point: MapPoint) => offsetAlongM(point, strikeDeg + 90);
  const squares = sum(placed, (point) => yOf(point) ** 2);
  const slopeOf = (key: keyof MapPoint) =>
    squares > 0 ? sum(placed, (point) => yOf(point) * point[key]) / squares : 0;
  const perMetre = { northM: slopeOf('northM'), eastM: slopeOf('eastM') };
  const stations = placed.map(({ station, northM, eastM }) => ({ name: station.name, northM, eastM }));
  const controlledSource = placed.filter(({ station }) => usedTransmitter(station)).length > placed.length / 2;
  const line = { perMetre, stations, controlledSource };
  if (centre) return { origin: centre, ...line };
  const grids = placed.map(({ station }) => station.grid!);
  const gridOrigin = {
    northM: mean(grids.map((grid) => grid.northingM)),
    eastM: mean(grids.map((grid) => grid.eastingM)),
  };
  return { origin: null, gridOrigin, ...line };
}

/** The elevation of a model's z = 0; null if it is not known. */
export function topElevationOf({ placement, meshPlacement }: Placed): number | null {
  return (meshPlacement ?? placement)?.topElevationM ?? null;
}

/** The map coordinates of `positionerOf`, in words. */
export function mapSystemOf({ origin }: { origin: Geographic | null }): string {
  return origin ? utmName(utmZoneOf(origin)) : "the survey's own grid";
}

/** Gives the place of a point that is measured from `origin`, in the local projection about it. */
function positionerAbout(origin: Geographic): (point: MapPoint) => MapPosition {
  const local = localProjection(origin);
  const toUtm = utmProjector(utmZoneOf(origin));
  return (point) => {
    const position = local.toGeographic(point);
    const { eastM, northM } = toUtm(position);
    return { eastingM: eastM, northingM: northM, ...position };
  };
}

/** Gives the place of any y. Eastings and northings are in the UTM zone of the line's centre, or on the survey's own grid. */
function positionerOn({ origin, gridOrigin, perMetre }: SectionLine): (yM: number) => MapPosition {
  const fromCentre = (yM: number) => ({ northM: yM * perMetre.northM, eastM: yM * perMetre.eastM });
  if (origin) {
    const positionOf = positionerAbout(origin);
    return (yM) => positionOf(fromCentre(yM));
  }
  return (yM) => {
    const { northM, eastM } = fromCentre(yM);
    return {
      eastingM: gridOrigin!.eastM + eastM,
      northingM: gridOrigin!.northM + northM,
      longitude: null,
      latitude: null,
    };
  };
}

/** How far north and east of a mesh's origin its point (x, y) lies. */
export function fromMeshAxes(xM: number, yM: number, rotationDeg: number): MapPoint {
  const cos = Math.cos(rotationDeg * DEG);
  const sin = Math.sin(rotationDeg * DEG);
  return { northM: xM * cos - yM * sin, eastM: xM * sin + yM * cos };
}

/** The inverse of `fromMeshAxes`. */
export function toMeshAxes(point: MapPoint, rotationDeg: number): { xM: number; yM: number } {
  return { xM: offsetAlongM(point, rotationDeg), yM: offsetAlongM(point, rotationDeg + 90) };
}

/**
 * Gives the place of any (x, y) of a model; null for a model whose place is not known. A section takes no notice of x.
 * Eastings and northings are in the UTM zone of the model's origin, or on the survey's own grid.
 */
export function positionerOf({ placement, meshPlacement }: Placed): ((xM: number, yM: number) => MapPosition) | null {
  if (meshPlacement) {
    const positionOf = positionerAbout(meshPlacement.origin);
    return (xM, yM) => positionOf(fromMeshAxes(xM, yM, meshPlacement.rotationDeg));
  }
  if (!placement) return null;
  const positionAt = positionerOn(placement.line);
  return (_, yM) => positionAt(yM);
}

/** Gives the (x, y) in a 3-D mesh of any place on the Earth. */
export function meshLocator({ origin, rotationDeg }: MeshPlacement): (at: Geographic) => { xM: number; yM: number } {
  const local = localProjection(origin);
  return (position) => toMeshAxes(local.toMap(position), rotationDeg);
}
