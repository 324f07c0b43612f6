/** What the user knows of the ground, put on a volume's mesh. */
import { DataError } from '../../data-error';
import { griddingWeights } from '../../geometry/gridding';
import { asMapPoint, aboutCentroid, offsetAlongM, principalAxis, type MapPoint } from '../../geometry/map-points';
import type { Geographic } from '../../geometry/projection';
import { alignModels } from '../../interpretation/model-alignment';
import type { Inversion, ModelStation } from '../../model/inversion';
import { valueBelowGround } from '../../model/model';
import { fromMeshAxes, meshLocator } from '../../model/placement';
import { cellAt, midpoints } from '../../numerics/cells';
import { dot } from '../../numerics/matrix';
import { mean, sum } from '../../numerics/statistics';
import type { ArrayData } from '../array-data';
import { prismAt, prismsAt, profileAt, type Prism, type VolumeEarth } from '../mesh/earth';
import type { MeshPoint } from '../terrain/columns';

/** Gives log10 ρ under a place of the mesh, by depth below the ground. */
export type GivenModel = (place: MeshPoint) => (depthM: number) => number;

/** How the north and east of an earth or a region lie on the mesh. */
export interface Frame {
  array: ArrayData;
  rotationDeg: number;
  origin?: Geographic;
  /** The stations', which is the default origin. */
  centre: Geographic;
  /** The model whose mesh was taken over. */
  meshOf?: Inversion;
}

function mapPointOf({ array, rotationDeg, centre, origin = centre }: Frame): (place: MeshPoint) => MapPoint {
  const zero = meshLocator({ origin: array.origin, rotationDeg, topElevationM: null })(origin);
  return ({ xM, yM }) => fromMeshAxes(xM - zero.xM, yM - zero.yM, rotationDeg);
}

function modelOfEarth(earth: VolumeEarth, frame: Frame): GivenModel {
  const onMap = mapPointOf(frame);
  return (place) => {
    const { northM, eastM } = onMap(place);
    const { topsM, resistivities } = profileAt(earth, northM, eastM);
    return (depthM) => Math.log10(resistivities[cellAt([...topsM, Infinity], depthM)]!);
  };
}

/** Each of the array's stations that the model has too. */
function sharedStations({ stations }: ArrayData, given: Inversion): { own: MeshPoint; theirs: ModelStation }[] {
  const byName = new Map(given.stations.map((station) => [station.name, station]));
  const shared = stations.flatMap((own) => (byName.has(own.name) ? [{ own, theirs: byName.get(own.name)! }] : []));
  if (shared.length > 0) return shared;
  throw new DataError(
    'The given model shares no station with the survey, so it cannot be placed.',
    'Give a model of this survey.',
  );
}

/** Between stations, their layered models are weighted by inverse distance. */
function modelOfSoundings(given: Inversion, { array }: Frame): GivenModel {
  const shared = sharedStations(array, given);
  const weightsAt = griddingWeights(
    shared.map(({ own }) => asMapPoint(own)),
    'idw',
    Infinity,
  );
  return (place) => {
    const weights = weightsAt(asMapPoint(place));
    return (depthM) =>
      sum(weights, ([i, weight]) => weight * valueBelowGround(given.model, 0, shared[i]!.theirs.yM, depthM)!);
  };
}

/** A section goes on without end along its strike, or square to its line where that is not recorded. */
function modelOfSection(given: Inversion, { array, rotationDeg }: Frame): GivenModel {
  const shared = sharedStations(array, given);
  const points = shared.map(({ own }) => asMapPoint(own));
  const acrossDeg =
    given.strikeDeg === undefined
      ? principalAxis(aboutCentroid(points)).azimuthDeg
      : given.strikeDeg + 90 - rotationDeg;
  const oursM = points.map((point) => offsetAlongM(point, acrossDeg));
  const theirsM = shared.map(({ theirs }) => theirs.yM);
  const centredM = oursM.map((offsetM) => offsetM - mean(oursM));
  const stretch = dot(centredM, theirsM) / dot(centredM, centredM) || 1;
  const shiftM = mean(theirsM) - stretch * mean(oursM);
  return (place) => (depthM) =>
    valueBelowGround(given.model, 0, shiftM + stretch * offsetAlongM(asMapPoint(place), acrossDeg), depthM)!;
}

/** Gives where a place of the mesh lies in a 3-D model. */
export function locatorIn(
  given: Inversion,
  { array, meshOf, origin }: Pick<Frame, 'array' | 'meshOf' | 'origin'>,
): (place: MeshPoint) => MeshPoint {
  if (given === meshOf) return (place) => place;
  const { stations } = placesIn(given, array, origin);
  return alignModels({ model: { kind: 'volume' }, stations: array.stations }, { ...given, stations }).toSecond;
}

function modelOfVolume(given: Inversion, frame: Frame): GivenModel {
  const toGiven = locatorIn(given, frame);
  return (place) => {
    const { xM, yM } = toGiven(place);
    return (depthM) => valueBelowGround(given.model, xM, yM, depthM)!;
  };
}

export function givenModel(given: VolumeEarth | Inversion, frame: Frame): GivenModel {
  if ('layers' in given) return modelOfEarth(given, frame);
  return { layered: modelOfSoundings, section: modelOfSection, volume: modelOfVolume }[given.model.kind](given, frame);
}

/**
 * The array in the frame of a 3-D model's mesh: where the model has its stations, or else by its place on the Earth. A
 * mesh that has no known place has x to the north, and (0, 0) at `origin`.
 */
export function placesIn(
  { model, stations, meshPlacement }: Inversion,
  array: ArrayData,
  origin = array.origin,
): ArrayData {
  const placement = meshPlacement ?? { origin, rotationDeg: 0, topElevationM: null };
  const locate = meshLocator(placement);
  const byName = new Map(stations.map((station) => [station.name, station]));
  const hasAll = array.stations.every(({ name }) => byName.has(name));
  const placed = array.stations.map((station) => {
    const { xM, yM } = hasAll ? byName.get(station.name)! : locate(station);
    return { ...station, xM, yM };
  });
  const isInside = (edgesM: readonly number[], atM: number) => atM > edgesM[1]! && atM < edgesM.at(-2)!;
  const outside = placed.find(({ xM, yM }) => !isInside(model.mesh.xEdgesM, xM) || !isInside(model.mesh.yEdgesM, yM));
  if (!outside) return { ...array, origin: placement.origin, stations: placed };
  throw new DataError(
    `${outside.name} lies outside the given model's mesh, or in its outermost cells.`,
    "Name the model's data file with it, which places the mesh, or give the place of its (0, 0) as origin.",
  );
}

/** The places of a mesh's columns, and the depth below the ground of each cell's middle. It is negative in water. */
export interface CellPlaces {
  columns: readonly MeshPoint[];
  depthsAt(column: number): number[];
}

export function cellPlaces(
  columns: readonly MeshPoint[],
  depthsM: readonly number[],
  nWetLayers: readonly number[],
): CellPlaces {
  const middlesM = midpoints(depthsM);
  return { columns, depthsAt: (column) => middlesM.map((middleM) => middleM - depthsM[nWetLayers[column]!]!) };
}

export function cellsOfGiven(model: GivenModel, places: CellPlaces): Float64Array {
  const byColumn = places.columns.map((place, column) => {
    const valueAt = model(place);
    return places.depthsAt(column).map((depthM) => valueAt(Math.max(0, depthM)));
  });
  return Float64Array.from(byColumn.flat());
}

/** log10 ρ of the cells whose centres lie in a region, by cell. A later region replaces an earlier one. */
export function fixedCells(regions: readonly Prism[], frame: Frame, places: CellPlaces): Map<number, number> {
  const onMap = mapPointOf(frame);
  const fixed = new Map<number, number>();
  const unused = new Set(regions);
  for (const [column, place] of places.columns.entries()) {
    const { northM, eastM } = onMap(place);
    const over = prismsAt(regions, northM, eastM);
    if (over.length === 0) continue;
    const depthsM = places.depthsAt(column);
    for (const [layer, depthM] of depthsM.entries()) {
      const region = prismAt(over, depthM);
      if (!region) continue;
      fixed.set(column * depthsM.length + layer, Math.log10(region.resistivity));
      unused.delete(region);
    }
  }
  const [missed] = unused;
  if (!missed) return fixed;
  throw new DataError(
    `fixed[${regions.indexOf(missed)}] holds the centre of no cell.`,
    "Its points are [north, east] from origin, by default the stations' centre. For a small region lower cellSizeM.",
  );
}
