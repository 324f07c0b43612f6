/** The ground and the sea of a section, from the stations' elevations. The mesh's z is the depth below elevation 0. */
import { DataError } from '../../data-error';
import { note, applicable, type Finding } from '../../finding';
import { isPresent } from '../../numerics/arrays';
import { extent, maximum, mean } from '../../numerics/statistics';
import { namesOf } from '../../survey/station';
import type { LineStation } from '../data/line-data';
import type { Point } from '../mesh/earth';
import { withoutCliffs } from '../mesh/ground-line';
import type { SectionGeometry } from '../mesh/inversion-mesh';

export interface GeometryOptions {
  /** `auto` follows the elevations if every station has one. */
  topography: boolean | 'auto';
  /** `floor` has points of [y, elevation]. */
  sea?: { levelM: number; resistivity: number; floor: readonly Point[] };
  /** On the floor's axis. By default that is the stations' own. */
  firstStationYM?: number;
}

/** A station that the mesh puts further than this from its elevation is named. */
const NOTICED_MOVE_M = 2;

function flatGeometry(stations: readonly LineStation[]): SectionGeometry {
  const offsetsM = stations.map(({ offsetM }) => offsetM);
  const elevationsM = stations.map(({ elevationM }) => elevationM).filter(isPresent);
  return { offsetsM, ground: [[offsetsM[0]!, elevationsM.length > 0 ? -mean(elevationsM) : 0]] };
}

/** Between the end stations, their own elevations stand. */
function withSea(geometry: SectionGeometry, sea: NonNullable<GeometryOptions['sea']>, firstStationYM?: number) {
  const { offsetsM } = geometry;
  const { levelM, resistivity, floor } = sea;
  const moveM = offsetsM[0]! - (firstStationYM ?? offsetsM[0]!);
  const floorPoints = floor.map(([yM, elevationM]): Point => [yM + moveM, -elevationM]);
  const ground = [
    ...floorPoints.filter(([yM]) => yM < offsetsM[0]!),
    ...geometry.ground,
    ...floorPoints.filter(([yM]) => yM > offsetsM.at(-1)!),
  ];
  if (maximum(ground.map(([, zM]) => zM)) <= -levelM) {
    throw new DataError(
      `No ground lies below the sea's level of ${levelM} m.`,
      'Give sea.floor as [y, elevation] points beyond the end stations, with negative elevations under water.',
    );
  }
  const nUnused = floor.length + geometry.ground.length - ground.length;
  const [firstM, lastM] = extent(offsetsM).map((offsetM) => Math.round(offsetM - moveM));
  const text =
    "The stations' elevations give the ground from y = {firstM} to {lastM} m, so {nUnused} of the points of sea.floor are not used.";
  return {
    geometry: { offsetsM, ground, sea: { levelZM: -levelM, resistivity } },
    findings: nUnused > 0 ? [note('sea_floor_not_used', text, { firstM: firstM!, lastM: lastM!, nUnused })] : [],
  };
}

export function sectionGeometry(
  stations: readonly LineStation[],
  { topography, sea, firstStationYM }: GeometryOptions,
): { geometry: SectionGeometry; findings: Finding[] } {
  if (topography === false) {
    if (sea) throw new DataError('A sea needs a floor, and topography is off.', 'Leave out one of the two.');
    return { geometry: flatGeometry(stations), findings: [] };
  }
  const unknown = namesOf(stations.filter(({ elevationM }) => elevationM === null));
  if (unknown.length > 0) {
    if (topography === true || sea) {
      throw new DataError(
        `Topography needs every station's elevation, and ${unknown[0]} has none.`,
        'Give elevations with load.coordinates, or turn topography off.',
      );
    }
    const text = 'The ground is taken as flat, for want of an elevation at: {stations}.';
    return { geometry: flatGeometry(stations), findings: [note('no_elevation', text, { stations: unknown })] };
  }

  const ground = withoutCliffs(stations.map(({ offsetM, elevationM }) => [offsetM, -elevationM!]));
  const moved = stations.filter(({ elevationM }, i) => Math.abs(ground[i]![1] + elevationM!) > NOTICED_MOVE_M);
  const onLand = { offsetsM: stations.map(({ offsetM }) => offsetM), ground };
  const text =
    'The elevations would make slopes of over 35° along the line, so the ground was evened out at: {stations}.';
  const { geometry, findings } = sea ? withSea(onLand, sea, firstStationYM) : { geometry: onLand, findings: [] };
  return { geometry, findings: applicable([note('ground_evened', text, { stations: namesOf(moved) }), ...findings]) };
}
