/** The ground from an elevation grid, and how far that grid can be trusted for the survey. */
import { DataError } from '../../data-error';
import { neighbourSearch } from '../../geometry/map-points';
import { localProjection } from '../../geometry/projection';
import { applicableConcerns, type Concern } from '../../inversion/concern';
import { fromMeshAxes, type MeshPlacement } from '../../model/placement';
import { indicesWhere, isPresent, range } from '../../numerics/arrays';
import { extent, mean, median } from '../../numerics/statistics';
import { namesOf } from '../../survey/station';
import type { SurveyedStation } from '../array-data';
import { asMapPoint, type Column, type MeshPlan } from './columns';
import type { ElevationSource } from './elevation-grid';

type Frame = Pick<MeshPlacement, 'origin' | 'rotationDeg'>;

/** A column's elevation is the mean of this many places each way. */
const SAMPLES_PER_SIDE = 5;

/** Public grids and hand-held receivers are each good to 10 or 15 m. */
const AGREEMENT_M = 30;

/** Each column's mean elevation; null where the grid has nothing in it. */
function sampledColumns(columns: readonly Column[], source: ElevationSource, frame: Frame): (number | null)[] {
  const projection = localProjection(frame.origin);
  const shares = range(SAMPLES_PER_SIDE).map((k) => (k + 0.5) / SAMPLES_PER_SIDE - 0.5);
  return columns.map(({ xM, yM, xWidthM, yWidthM }) => {
    const points = shares.flatMap((x) =>
      shares.map((y) => fromMeshAxes(xM + x * xWidthM, yM + y * yWidthM, frame.rotationDeg)),
    );
    const samplesM = points.map((point) => source.elevationAt(projection.toGeographic(point))).filter(isPresent);
    return samplesM.length > 0 ? mean(samplesM) : null;
  });
}

function filledFromNearest(columns: readonly Column[], elevationsM: readonly (number | null)[]): number[] {
  const known = indicesWhere(elevationsM, isPresent);
  const nearest = neighbourSearch(known.map((i) => asMapPoint(columns[i]!)));
  return columns.map((column, i) => elevationsM[i] ?? elevationsM[known[nearest(asMapPoint(column), 1)[0]!]!]!);
}

function gapConcerns(
  { columns }: MeshPlan,
  stations: readonly SurveyedStation[],
  sampledM: readonly (number | null)[],
  file: string,
): Concern[] {
  const gaps = columns.filter((_, i) => sampledM[i] === null);
  if (gaps.length === 0) return [];
  const [southM, northM] = extent(stations.map(({ xM }) => xM));
  const [westM, eastM] = extent(stations.map(({ yM }) => yM));
  const nInside = gaps.filter(({ xM, yM }) => xM > southM && xM < northM && yM > westM && yM < eastM).length;
  const where = nInside > 0 ? `${nInside} of them among the stations` : 'none of them between stations';
  const text = `${file} does not cover the mesh: it has no elevation for ${gaps.length} of the ${columns.length} columns, ${where}. They take that of the nearest column that has one, so any sea there becomes land.`;
  return [{ text, serious: nInside > 0 }];
}

/** Grids of the land, such as SRTM and Copernicus, give the sea's surface or nothing where the sea is. */
function seaSurfaceConcerns(sampledM: readonly (number | null)[], seaLevelM: number | null, file: string): Concern[] {
  const nLevel = sampledM.filter((elevationM) => elevationM === seaLevelM).length;
  if (seaLevelM === null || nLevel === 0) return [];
  const text = `${file} is exactly at sea level in ${nLevel} of the ${sampledM.length} columns, so it seems to give the sea's surface and not its floor. The model has dry land there, and no coast effect. Use a grid with bathymetry, such as GEBCO's, or set sea: false.`;
  return [{ text, serious: true }];
}

function disagreementConcerns(
  stations: readonly SurveyedStation[],
  gridM: readonly (number | null)[],
  file: string,
): Concern[] {
  const compared = stations.flatMap(({ name, elevationM }, i) =>
    isPresent(elevationM) && isPresent(gridM[i]) ? [{ name, aboveM: elevationM - gridM[i] }] : [],
  );
  const apart = compared.filter(({ aboveM }) => Math.abs(aboveM) > AGREEMENT_M);
  const names = apart.map(({ name, aboveM }) => `${name} (${aboveM > 0 ? '+' : '−'}${Math.abs(aboveM).toFixed(0)} m)`);
  const typicalM = median(compared.map(({ aboveM }) => Math.abs(aboveM)));
  const isGeneral = typicalM > AGREEMENT_M;
  const text = isGeneral
    ? `${file} disagrees with the stations' elevations, typically by ${typicalM.toFixed(0)} m. Check its coordinate system, its unit and its datum. The grid is followed, and these lie over ${AGREEMENT_M} m above or below it`
    : `${file} is followed, but by their own elevations these stations lie over ${AGREEMENT_M} m above or below it`;
  return [{ text, names, serious: isGeneral }];
}

/** The elevation of each column. `seaLevelM` is null where there is no sea. */
export function groundFromGrid(
  plan: MeshPlan,
  stations: readonly SurveyedStation[],
  source: ElevationSource,
  frame: Frame & { seaLevelM: number | null },
): { elevationsM: number[]; concerns: Concern[] } {
  const atStationsM = stations.map((station) => source.elevationAt(station));
  if (!atStationsM.some(isPresent)) {
    const { name, latitude, longitude } = stations[0]!;
    throw new DataError(
      `${source.name} has an elevation at none of the stations. It covers ${source.coverage}, and ${name} is at latitude ${latitude.toFixed(4)}, longitude ${longitude.toFixed(4)}.`,
      'Check that it is the right grid. If its coordinate system is another, give that as topographyCrs.',
    );
  }
  const sampledM = sampledColumns(plan.columns, source, frame);
  const gaps = gapConcerns(plan, stations, sampledM, source.name);
  const seaSurface = seaSurfaceConcerns(sampledM, frame.seaLevelM, source.name);

  const isUnderSea = (elevationM: number) => frame.seaLevelM !== null && elevationM < frame.seaLevelM;
  for (const [i, station] of stations.entries()) {
    const column = plan.columnAt(station);
    const ownM = atStationsM[i] ?? station.elevationM;
    const meanM = sampledM[column];
    // On a coast, a column's mean could drown a station on land or strand one at sea.
    if (ownM !== null && (!isPresent(meanM) || isUnderSea(meanM) !== isUnderSea(ownM))) sampledM[column] = ownM;
  }
  const uncovered = {
    text: `${source.name} has no elevation at these stations`,
    names: namesOf(stations.filter((_, i) => atStationsM[i] === null)),
    serious: true,
  };
  return {
    elevationsM: filledFromNearest(plan.columns, sampledM),
    concerns: applicableConcerns([
      ...gaps,
      ...seaSurface,
      uncovered,
      ...disagreementConcerns(stations, atStationsM, source.name),
    ]),
  };
}
