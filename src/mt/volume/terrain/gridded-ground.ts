/** The ground from an elevation grid, and how far that grid can be trusted for the survey. */
import { DataError } from '../../data-error';
import { note, doubt, type Finding } from '../../finding';
import { asMapPoint, neighbourSearch } from '../../geometry/map-points';
import { localProjection } from '../../geometry/projection';
import { fromMeshAxes, type MeshPlacement } from '../../model/placement';
import { indicesWhere, isPresent, range } from '../../numerics/arrays';
import { extent, mean, median } from '../../numerics/statistics';
import { namesOf } from '../../survey/station';
import type { SurveyedStation } from '../array-data';
import type { Column, MeshPlan } from './columns';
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

function gapFindings(
  { columns }: MeshPlan,
  stations: readonly SurveyedStation[],
  sampledM: readonly (number | null)[],
  file: string,
): Finding[] {
  const gaps = columns.filter((_, i) => sampledM[i] === null);
  if (gaps.length === 0) return [];
  const [southM, northM] = extent(stations.map(({ xM }) => xM));
  const [westM, eastM] = extent(stations.map(({ yM }) => yM));
  const nInside = gaps.filter(({ xM, yM }) => xM > southM && xM < northM && yM > westM && yM < eastM).length;
  const where = nInside > 0 ? `${nInside} of them among the stations` : 'none of them between stations';
  const uncovered = note(
    'grid_too_small',
    '{file} does not cover the mesh: it has no elevation for {nGaps} of the {nColumns} columns, {where}.',
    {
      file,
      nGaps: gaps.length,
      nColumns: columns.length,
      where,
      detail: 'They take that of the nearest column that has one, so any sea there becomes land.',
    },
  );
  return [nInside > 0 ? { ...uncovered, weight: 'review' } : uncovered];
}

/** Grids of the land, such as SRTM and Copernicus, give the sea's surface or nothing where the sea is. */
function seaSurfaceFindings(sampledM: readonly (number | null)[], seaLevelM: number | null, file: string): Finding[] {
  const nLevel = sampledM.filter((elevationM) => elevationM === seaLevelM).length;
  if (seaLevelM === null || nLevel === 0) return [];
  return [
    doubt(
      'grid_without_sea_floor',
      "{file} is exactly at sea level in {nLevel} of the {nColumns} columns, so it seems to give the sea's surface and not its floor.",
      {
        file,
        nLevel,
        nColumns: sampledM.length,
        detail: 'The model has dry land there, and no coast effect.',
        fix: "Use a grid with bathymetry, such as GEBCO's, or set sea: false.",
      },
    ),
  ];
}

function disagreementFindings(
  stations: readonly SurveyedStation[],
  gridM: readonly (number | null)[],
  file: string,
): Finding[] {
  const compared = stations.flatMap(({ name, elevationM }, i) =>
    isPresent(elevationM) && isPresent(gridM[i]) ? [{ name, aboveM: elevationM - gridM[i] }] : [],
  );
  const apart = compared.filter(({ aboveM }) => Math.abs(aboveM) > AGREEMENT_M);
  const names = apart.map(({ name, aboveM }) => `${name} (${aboveM > 0 ? '+' : '−'}${Math.abs(aboveM).toFixed(0)} m)`);
  const typicalM = median(compared.map(({ aboveM }) => Math.abs(aboveM)));
  const beyond = `lie over ${AGREEMENT_M} m above or below it: {stations}.`;
  const values = { file, typicalM, stations: names };
  if (typicalM <= AGREEMENT_M) {
    return [
      note('stations_off_grid', `{file} is followed, but by their own elevations these stations ${beyond}`, values),
    ];
  }
  const detail = `The grid is followed, and these ${beyond}`;
  const fix = 'Check its coordinate system, its unit and its datum.';
  const text = "{file} disagrees with the stations' elevations, typically by {typicalM:0} m.";
  return [doubt('grid_disagrees', text, { ...values, detail, fix })];
}

/** The elevation of each column. `seaLevelM` is null where there is no sea. */
export function groundFromGrid(
  plan: MeshPlan,
  stations: readonly SurveyedStation[],
  source: ElevationSource,
  frame: Frame & { seaLevelM: number | null },
): { elevationsM: number[]; findings: Finding[] } {
  const atStationsM = stations.map((station) => source.elevationAt(station));
  if (!atStationsM.some(isPresent)) {
    const { name, latitude, longitude } = stations[0]!;
    throw new DataError(
      `${source.name} has an elevation at none of the stations. It covers ${source.coverage}, and ${name} is at latitude ${latitude.toFixed(4)}, longitude ${longitude.toFixed(4)}.`,
      'Check that it is the right grid. If its coordinate system is another, give that as topographyCrs.',
    );
  }
  const sampledM = sampledColumns(plan.columns, source, frame);
  const gaps = gapFindings(plan, stations, sampledM, source.name);
  const seaSurface = seaSurfaceFindings(sampledM, frame.seaLevelM, source.name);

  const isUnderSea = (elevationM: number) => frame.seaLevelM !== null && elevationM < frame.seaLevelM;
  for (const [i, station] of stations.entries()) {
    const column = plan.columnAt(station);
    const ownM = atStationsM[i] ?? station.elevationM;
    const meanM = sampledM[column];
    // On a coast, a column's mean could drown a station on land or strand one at sea.
    if (ownM !== null && (!isPresent(meanM) || isUnderSea(meanM) !== isUnderSea(ownM))) sampledM[column] = ownM;
  }
  const uncovered = doubt('grid_misses_stations', '{file} has no elevation at these stations: {stations}.', {
    file: source.name,
    stations: namesOf(stations.filter((_, i) => atStationsM[i] === null)),
  });
  return {
    elevationsM: filledFromNearest(plan.columns, sampledM),
    findings: [...gaps, ...seaSurface, uncovered, ...disagreementFindings(stations, atStationsM, source.name)],
  };
}
