/** Where the stations of a ModEM data file are, and which way its mesh points. The program itself never needs to know. */
import { doubt, type Finding } from '../../../mt/finding';
import { aboutCentroid, distanceM, typicalSpacingM } from '../../../mt/geometry/map-points';
import { centreOf, localProjection, type Geographic } from '../../../mt/geometry/projection';
import { fromMeshAxes, type MeshPlacement } from '../../../mt/model/placement';
import { wrapAngle } from '../../../mt/numerics/angles';
import type { Station } from '../../../mt/survey/station';
import { fitMeshToStations } from '../../../mt/volume/mesh-fit';
import type { DataBlock, ModemStation } from '../../solvers/modem/data-blocks';
import { statedPlacement } from '../../solvers/modem/placement';
import { hasRealPosition } from '../placeholders';

export type Place = Pick<Station, 'latitude' | 'longitude' | 'elevation' | 'grid'>;
type Frame = Pick<MeshPlacement, 'origin' | 'rotationDeg'>;

/** MTpy's comment. MTpy 1 leaves the orientation at 0 beside it, and MTpy 2 repeats the angle there. */
const MTPY_ROTATION = /^#.*data rotated\s+([-+\d.]+)_deg/im;

/** ModEM and MTpy round latitudes and longitudes to this, which is about 100 m. */
const ROUNDING_DEG = 0.001;

/** That rounding matters where stations stand closer than this, and then hides which way a mesh points. A judgement. */
const CLOSE_SPACING_M = 500;

/** A UTM grid's north is within 3° of true north. A mesh further off than this was turned on purpose. */
const MIN_TURN_DEG = 5;

/** Two stations fit a mesh at some angle whatever their coordinates are. */
const MIN_STATIONS_FOR_TURN = 3;

export interface Axes {
  /** Of a block's x, east of north. */
  azimuthOf(block: DataBlock, station: ModemStation): number;
  doubts: Finding[];
}

const meshPointOf = ({ xM, yM }: ModemStation) => ({ northM: xM, eastM: yM });

const standClose = (stations: readonly ModemStation[]): boolean =>
  (typicalSpacingM(stations.map(meshPointOf)) ?? Infinity) < CLOSE_SPACING_M;

/** Synthetic and converted files have 0, or one place, for every station. */
function haveOwnPositions(stations: readonly ModemStation[]): boolean {
  const onEarth = stations.every(({ latitude }) => Math.abs(latitude) <= 90);
  const places = new Set(stations.map(({ latitude, longitude }) => `${latitude} ${longitude}`));
  return onEarth && (stations.length === 1 ? hasRealPosition(stations[0]!) : places.size > 1);
}

function commentedRotationDeg(text: string): number | null {
  const angleDeg = Number(MTPY_ROTATION.exec(text)?.[1]);
  return Number.isFinite(angleDeg) ? angleDeg : null;
}

/** The angle that the stations' two pairs of coordinates show, if it is too large to be rounding or a grid's north. */
function evidentTurnDeg(stations: readonly ModemStation[]): number | null {
  if (stations.length < MIN_STATIONS_FOR_TURN || !haveOwnPositions(stations)) return null;
  const first = meshPointOf(stations[0]!);
  const isWide = stations.some((station) => distanceM(meshPointOf(station), first) > 2 * CLOSE_SPACING_M);
  const turnDeg = isWide ? fitMeshToStations(stations)?.rotationDeg : undefined;
  return turnDeg !== undefined && Math.abs(turnDeg) > MIN_TURN_DEG ? Math.round(10 * turnDeg) / 10 : null;
}

/** The data are in the mesh's axes. A block's orientation gives those, and where it is 0, a comment or the stations do. */
export function dataAxes(text: string, blocks: readonly DataBlock[], stations: readonly ModemStation[]): Axes {
  const own = statedPlacement(text, blocks[0]!.origin);
  if (own) {
    // Our mesh is square on the map about its origin, so its axes point a little differently at each station.
    const projection = localProjection(own.origin);
    return {
      azimuthOf: (block, station) => own.rotationDeg + block.orientationDeg + projection.convergenceDeg(station),
      doubts: [],
    };
  }
  const commentedDeg = commentedRotationDeg(text);
  const isUnstated = commentedDeg === null && blocks.every(({ orientationDeg }) => orientationDeg === 0);
  const turnDeg = isUnstated ? evidentTurnDeg(stations) : null;
  const inferred = doubt(
    'axes_inferred',
    'its orientation is 0, but its stations show a mesh whose x lies {turnDeg}° east of north, and the data are taken to be in those axes.',
    { turnDeg: turnDeg!, fix: 'If they are not, give their angle as the orientation (360 for north).' },
  );
  return {
    azimuthOf: ({ orientationDeg }) =>
      orientationDeg === 0 ? (commentedDeg ?? turnDeg ?? 0) : wrapAngle(orientationDeg),
    doubts: turnDeg === null ? [] : [inferred],
  };
}

function positionsIn({ origin, rotationDeg }: Frame, stations: readonly ModemStation[]): Geographic[] {
  const projection = localProjection(origin);
  return stations.map(({ xM, yM }) => projection.toGeographic(fromMeshAxes(xM, yM, rotationDeg)));
}

/** For a survey too small for its rounded positions to show which way the mesh points. */
function positionsAboutCentre(stations: readonly ModemStation[], rotationDeg: number): Geographic[] {
  const projection = localProjection(centreOf(stations));
  const turned = stations.map(({ xM, yM }) => fromMeshAxes(xM, yM, rotationDeg));
  return aboutCentroid(turned).map((point) => projection.toGeographic(point));
}

/** The written positions, with the digits that rounding took restored from X and Y where that matters. */
function ownPositions(stations: readonly ModemStation[], rotationDeg: number): Geographic[] {
  const written = stations.map(({ latitude, longitude }) => ({ latitude, longitude: wrapAngle(longitude) }));
  const isRounded = (angleDeg: number) => Number(angleDeg.toFixed(3)) === angleDeg;
  const areRounded = stations.every(({ latitude, longitude }) => isRounded(latitude) && isRounded(longitude));
  if (!areRounded || !standClose(stations)) return written;
  const frame = fitMeshToStations(stations);
  const restored = frame ? positionsIn(frame, stations) : positionsAboutCentre(stations, rotationDeg);
  const agree = restored.every(({ latitude, longitude }, i) => {
    const eastDeg = wrapAngle(longitude - written[i]!.longitude);
    return Math.max(Math.abs(latitude - written[i]!.latitude), Math.abs(eastDeg)) <= ROUNDING_DEG;
  });
  return agree ? restored : written;
}

/** Each station's place. Z is a depth in the mesh, and only our own files say at what elevation that lies. */
export function placesOf(
  text: string,
  block: DataBlock,
  stations: readonly ModemStation[],
): { places: Place[]; warnings: string[] } {
  const own = statedPlacement(text, block.origin);
  const rotationDeg = own?.rotationDeg ?? (block.orientationDeg || (commentedRotationDeg(text) ?? 0));
  const topM = own?.topElevationM ?? null;
  const withElevations = (positions: Geographic[]) =>
    positions.map((position, i) => ({ ...position, elevation: topM === null ? null : topM - stations[i]!.zM }));
  if (haveOwnPositions(stations)) return { places: withElevations(ownPositions(stations, rotationDeg)), warnings: [] };

  const [latitude = 0, longitude = 0] = block.origin;
  const origin = { latitude, longitude };
  if (Math.abs(latitude) <= 90 && hasRealPosition(origin)) {
    return {
      places: withElevations(positionsIn({ origin, rotationDeg }, stations)),
      warnings: ['its rows have no latitudes and longitudes, so the stations are placed by X and Y from its origin.'],
    };
  }
  const places = stations.map(({ xM, yM }) => {
    const { northM, eastM } = fromMeshAxes(xM, yM, rotationDeg);
    return { latitude: null, longitude: null, elevation: null, grid: { eastingM: eastM, northingM: northM } };
  });
  return { places, warnings: ['it has no latitudes and longitudes, so the stations are placed by X and Y alone.'] };
}
