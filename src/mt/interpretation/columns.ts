/** Where the columns of any model stand: under which station, at what elevation, and at what place on the map. */
import { layoutOf } from '../geometry/layout';
import type { Geographic } from '../geometry/projection';
import { utmProjector, utmZoneOf } from '../geometry/utm';
import { groundDepthM, type GroundCell } from '../model/grid';
import type { Inversion } from '../model/inversion';
import { gridOf } from '../model/model';
import { modelSurvey } from '../model/model-survey';
import { positionerOf, topElevationOf, type MapPosition } from '../model/placement';
import { isPresent } from '../numerics/arrays';
import { cellAt } from '../numerics/cells';

export type ColumnIndex = Pick<GroundCell, 'ix' | 'iy'>;

/** `station` counts in the inversion's list. Stations with 1-D models may share a y, so theirs is not found by it. */
export function columnOfStation(inversion: Inversion, station: number): ColumnIndex {
  if (inversion.model.kind === 'layered') return { ix: 0, iy: station };
  const { xEdgesM, yEdgesM } = inversion.model.mesh;
  const { xM, yM } = inversion.stations[station]!;
  return { ix: cellAt(xEdgesM, xM), iy: cellAt(yEdgesM, yM) };
}

/** Of a point that lies `depthM` below ground at `groundM`; null if that is not known. */
export function elevationBelow(groundM: number | null | undefined, depthM: number): number | null {
  return isPresent(groundM) ? groundM - depthM : null;
}

/** The elevation of a z in a column; null if it is not known. Each 1-D model hangs from its own station. */
export function elevationIn(inversion: Inversion, { iy }: ColumnIndex, zM: number): number | null {
  const zeroM = inversion.model.kind === 'layered' ? inversion.stations[iy]!.elevationM : topElevationOf(inversion);
  return elevationBelow(zeroM, zM);
}

/** Of the model's own ground at a station, from which its depths count. */
export function groundElevationAt(inversion: Inversion, station: number): number | null {
  const column = columnOfStation(inversion, station);
  return elevationIn(inversion, column, groundDepthM(gridOf(inversion.model), column.ix, column.iy));
}

export interface ModelMap {
  /** Its UTM zone is that of the eastings and northings. Null where they are on the survey's own grid. */
  origin: Geographic | null;
  /** The place of (x, y) in column `iy`. Null where it has none. */
  positionAt: (point: { xM: number; yM: number; iy: number }) => MapPosition | null;
}

/** Past this far from the stations' centre, where only padding lies, a map projection fails. */
const MAX_MAPPED_M = 3e6;

function stitchedMap(inversion: Inversion): ModelMap | null {
  const stations = modelSurvey(inversion);
  const { placed, centre } = layoutOf(stations);
  if (placed.length === 0) return null;
  const toUtm = centre && utmProjector(utmZoneOf(centre));
  const positions = stations.map(({ latitude, longitude, grid }): MapPosition | null => {
    if (!toUtm) return grid ? { ...grid, latitude: null, longitude: null } : null;
    if (latitude === null || longitude === null) return null;
    const { eastM, northM } = toUtm({ latitude, longitude });
    return { eastingM: eastM, northingM: northM, latitude, longitude };
  });
  return { origin: centre, positionAt: ({ iy }) => positions[iy]! };
}

/** Null for a model that does not say where it lies. A 1-D model lies at its station, wherever a section draws it. */
export function modelMapOf(inversion: Inversion): ModelMap | null {
  if (inversion.model.kind === 'layered') return stitchedMap(inversion);
  const positionOf = positionerOf(inversion);
  if (!positionOf) return null;
  const line = inversion.placement?.line;
  const stretch = line ? Math.hypot(line.perMetre.northM, line.perMetre.eastM) : 1;
  return {
    origin: (inversion.meshPlacement ?? line!).origin,
    positionAt: ({ xM, yM }) => (stretch * Math.hypot(xM, yM) < MAX_MAPPED_M ? positionOf(xM, yM) : null),
  };
}
