/** The ground and the sea under a 3-D inversion's mesh. */
import { note, type Finding } from '../../../finding';
import { asMapPoint, distanceM, neighbourSearch } from '../../../geometry/map-points';
import { groundAtM, isAllGround } from '../../../model/grid';
import type { Inversion } from '../../../model/inversion';
import { gridOf } from '../../../model/model';
import { isPresent } from '../../../numerics/arrays';
import { mean, median } from '../../../numerics/statistics';
import { namesOf } from '../../../survey/station';
import type { ArrayData, SurveyedStation } from '../../array-data';
import type { MeshPlan, MeshPoint } from '../../terrain/columns';
import type { ElevationSource } from '../../terrain/elevation-grid';
import { groundFromGrid } from '../../terrain/gridded-ground';
import { seaFloorFindings } from '../../terrain/standing';
import { groundFromStations } from '../../terrain/station-ground';
import { MIN_SEA_FLOOR_M, type Sea } from '../../terrain/terrain';

export interface GroundOptions {
  /** `auto` follows the stations' elevations if every one has one. */
  topography: boolean | 'auto' | ElevationSource;
  /** `auto` is sea water at elevation 0, unless only elevations that may be a receiver's error lie below that. */
  sea: Sea | 'auto' | null;
}

/** A 3-D model, and where each place of the mesh lies in it. */
export interface PlacedModel {
  given: Inversion;
  toGiven: (place: MeshPoint) => MeshPoint;
}

const SEA_WATER: Sea = { levelM: 0, resistivity: 0.3 };

/** An elevation is named if it is further from that of its neighbours than a rise and a slope. Judgements. */
const LONE = { nNeighbours: 4, leastRiseM: 100, slope: 0.25 };

export interface Ground {
  /** Of each column's ground, or sea floor. */
  elevationsM: readonly number[];
  /** Whether they count from sea level, and not from an unknown datum. */
  hasDatum: boolean;
  sea: Sea | null;
  findings: Finding[];
}

function flatGround({ columns }: MeshPlan, stations: readonly SurveyedStation[], findings: Finding[] = []): Ground {
  const knownM = stations.map(({ elevationM }) => elevationM).filter(isPresent);
  const hasDatum = knownM.length === stations.length;
  const levelM = hasDatum ? mean(knownM) : 0;
  return { elevationsM: columns.map(() => levelM), hasDatum, sea: null, findings };
}

/** A peak or a pit of one station is more often a slip of the pen. */
function loneElevations(stations: readonly SurveyedStation[]): Finding {
  const points = stations.map(asMapPoint);
  const search = neighbourSearch(points);
  function isLone(station: SurveyedStation, own: number): boolean {
    const others = search(points[own]!, LONE.nNeighbours + 1).filter((other) => other !== own);
    const riseM = Math.abs(station.elevationM! - median(others.map((other) => stations[other]!.elevationM!)));
    const awayM = median(others.map((other) => distanceM(points[own]!, points[other]!)));
    return riseM > Math.max(LONE.leastRiseM, LONE.slope * awayM);
  }
  const text = 'The ground has a steep peak or pit, for elevations far from those around, at: {stations}.';
  return note('lone_elevations', text, { stations: namesOf(stations.filter(isLone)), fix: 'Check those elevations.' });
}

function ownGround(
  plan: MeshPlan,
  { stations, origin }: ArrayData,
  rotationDeg: number,
  options: GroundOptions,
): Ground {
  const { topography } = options;
  const givenSea = options.sea === 'auto' ? null : options.sea;
  if (topography === false) return flatGround(plan, stations);
  if (typeof topography === 'object') {
    const sea = options.sea === 'auto' ? SEA_WATER : givenSea;
    const frame = { origin, rotationDeg, seaLevelM: sea?.levelM ?? null };
    return { ...groundFromGrid(plan, stations, topography, frame), hasDatum: true, sea };
  }
  const unknown = namesOf(stations.filter(({ elevationM }) => elevationM === null));
  if (topography === 'auto' && !givenSea && unknown.length > 0) {
    const text = 'The ground is taken as flat, for want of an elevation at: {stations}.';
    return flatGround(plan, stations, [note('no_elevation', text, { stations: unknown })]);
  }
  const elevationsM = groundFromStations(plan, stations);
  const isMarine = options.sea === 'auto' && elevationsM.some((elevationM) => elevationM < -MIN_SEA_FLOOR_M);
  return { elevationsM, hasDatum: true, sea: isMarine ? SEA_WATER : givenSea, findings: [loneElevations(stations)] };
}

/** A model that has no air and no sea says nothing of the ground. */
function groundOfModel(plan: MeshPlan, { given, toGiven }: PlacedModel, options: GroundOptions): Ground | null {
  const { model, meshPlacement } = given;
  const grid = gridOf(model);
  if (isAllGround(grid) || options.topography === false || typeof options.topography === 'object') return null;
  const topElevationM = meshPlacement?.topElevationM ?? model.seaLevelZM ?? null;
  const elevationOf = (zM: number) => (topElevationM ?? 0) - zM;
  const { resistivity } = options.sea === 'auto' || !options.sea ? SEA_WATER : options.sea;
  const hasSea = model.seaLevelZM !== undefined && options.sea !== null;
  return {
    elevationsM: plan.columns.map(toGiven).map(({ xM, yM }) => elevationOf(groundAtM(grid, xM, yM))),
    hasDatum: topElevationM !== null,
    sea: hasSea ? { levelM: elevationOf(model.seaLevelZM!), resistivity } : null,
    findings: [],
  };
}

function seaFindings({ stations, data }: ArrayData, plan: MeshPlan, { elevationsM, sea }: Ground): Finding[] {
  if (!sea) return [];
  const standing = stations.map((station) => ({
    ...station,
    zM: 0,
    modelElevationM: elevationsM[plan.columnAt(station)]!,
  }));
  return seaFloorFindings(standing, data, sea);
}

/** `model` has the say where it has air or sea, unless the options name a grid or no topography. */
export function groundUnder(
  plan: MeshPlan,
  { array, rotationDeg, model }: { array: ArrayData; rotationDeg: number; model?: PlacedModel },
  options: GroundOptions,
): Ground {
  const found = (model && groundOfModel(plan, model, options)) ?? ownGround(plan, array, rotationDeg, options);
  const isWet = found.elevationsM.some((elevationM) => elevationM < (found.sea?.levelM ?? -Infinity));
  const ground = { ...found, sea: isWet ? found.sea : null };
  return { ...ground, findings: [...ground.findings, ...seaFindings(array, plan, ground)] };
}
