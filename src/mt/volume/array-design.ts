import { note, applicable, type Finding } from '../finding';
import { asMapPoint } from '../geometry/map-points';
import { depthScales, NOMINAL_RESISTIVITY, type DepthScales } from '../inversion/mesh-sizing';
import { cellSizeFindings, chooseGround, type ApparentResistivity } from '../inversion/mesh-suitability';
import type { MeshPlacement } from '../model/placement';
import { isPresent } from '../numerics/arrays';
import { roundToTenth } from '../numerics/rounding';
import { maximum, mean, sum } from '../numerics/statistics';
import type { Survey } from '../survey/station';
import { averageCurve } from '../tensor/impedance';
import { buildArray, type ArrayData, type ArrayOptions, type SurveyedStation } from './array-data';
import { designMesh3D, type Mesh3D, type Mesh3DOptions } from './mesh3d';
import { meshPlan } from './terrain/columns';
import type { ElevationSource } from './terrain/elevation-grid';
import { groundFromGrid } from './terrain/gridded-ground';
import { movedFindings, seaFloorFindings, type StandingStation } from './terrain/standing';
import { groundFromStations } from './terrain/station-ground';
import { designTerrain, heightsOf, type Sea, type Terrain } from './terrain/terrain';

export interface ArrayDesignOptions extends ArrayOptions, Mesh3DOptions {
  startingResistivity?: number;
  /** True follows the stations. The default does where their relief matters. */
  topography?: boolean | ElevationSource;
  sea: Sea | null;
}

export interface ArrayDesign {
  /** With the stations where the mesh has them: moved off its edges, and on its ground. */
  array: ArrayData<StandingStation>;
  mesh: Mesh3D;
  /** Null for a flat mesh. */
  terrain: Terrain | null;
  placement: MeshPlacement;
  /** The size of the cells under the stations. */
  cellM: number;
  startingResistivity: number;
  findings: Finding[];
}

/** The part of a design that depends on the ground. */
interface GroundDesign {
  heightsM: number[];
  terrain: Terrain | null;
  topElevationM: number | null;
  stations: StandingStation[];
  /** The thickest of the cells that the stations stand on. */
  layerM: number;
  findings: Finding[];
}

function resistivitiesOf(survey: Survey, array: ArrayData, resistivity = NOMINAL_RESISTIVITY): ApparentResistivity[] {
  const measured = survey.flatMap((station) => averageCurve(station).curve);
  return measured.length > 0 ? measured : array.data.map(({ frequency }) => ({ frequency, resistivity }));
}

/** A flat mesh lies at the stations' mean elevation. */
function flatGround({ heightsM }: Mesh3D, stations: readonly SurveyedStation[]): GroundDesign {
  const elevationsM = stations.map(({ elevationM }) => elevationM);
  const topElevationM = elevationsM.every(isPresent) ? roundToTenth(mean(elevationsM)) : null;
  return {
    heightsM,
    terrain: null,
    topElevationM,
    stations: stations.map((station) => ({ ...station, zM: 0, modelElevationM: topElevationM })),
    layerM: heightsM[0]!,
    findings: [],
  };
}

/** `mesh` is the flat one, whose columns, first layer and depth are kept. */
function groundWithRelief(
  mesh: Mesh3D,
  array: ArrayData,
  scales: DepthScales,
  options: ArrayDesignOptions,
): GroundDesign {
  const { topography, sea, rotationDeg, layerGrowth } = options;
  const plan = meshPlan(mesh);
  const frame = { origin: array.origin, rotationDeg, seaLevelM: sea?.levelM ?? null };
  const ground =
    typeof topography === 'object'
      ? groundFromGrid(plan, array.stations, topography, frame)
      : { elevationsM: groundFromStations(plan, array.stations), findings: [] };

  const columns = array.stations.map((station) => plan.columnAt(station));
  const terrain = designTerrain(ground.elevationsM, columns, scales, {
    sea,
    layerGrowth,
    firstLayerM: mesh.heightsM[0]!,
    mayCoarsen: options.firstLayerM === undefined,
    depthM: sum(mesh.heightsM),
  });
  const heightsM = heightsOf(terrain);
  const topElevationM = terrain.edgesM[0]!;
  const layers = columns.map((column) => terrain.groundLayers[column]!);
  const stations = array.stations.map((station, i) => {
    const modelElevationM = terrain.edgesM[layers[i]!]!;
    return { ...station, zM: roundToTenth(topElevationM - modelElevationM), modelElevationM };
  });
  const seaFindings = terrain.sea ? seaFloorFindings(stations, array.data, terrain.sea) : [];
  return {
    heightsM,
    terrain,
    topElevationM,
    stations,
    layerM: maximum(layers.map((layer) => heightsM[layer]!)),
    findings: [...ground.findings, ...movedFindings(stations), ...seaFindings],
  };
}

export function designArray(survey: Survey, options: ArrayDesignOptions): ArrayDesign {
  const { array, findings } = buildArray(survey, options);
  const resistivities = resistivitiesOf(survey, array, options.startingResistivity);
  const scales = depthScales(resistivities);
  const { mesh, stations, cellM, sharingCells } = designMesh3D(array.stations, scales, options);
  const points = stations.map((station) => ({ ...asMapPoint(station), elevationM: station.elevationM }));
  const choice = chooseGround(points, scales, typeof options.topography === 'object' || options.topography);
  const ground = choice.hasTopography
    ? groundWithRelief(mesh, { ...array, stations }, scales, options)
    : flatGround(mesh, stations);
  const sharing = note(
    'stations_share_cells',
    'Sharing a cell of {cellM} m with another station, so that the model cannot fit what differs between them: {stations}.',
    { cellM, stations: sharingCells },
  );
  return {
    array: { ...array, stations: ground.stations },
    mesh: { ...mesh, heightsM: ground.heightsM },
    terrain: ground.terrain,
    placement: { origin: array.origin, rotationDeg: mesh.rotationDeg, topElevationM: ground.topElevationM },
    cellM,
    startingResistivity: options.startingResistivity ?? scales.resistivity,
    findings: applicable([
      ...findings,
      ...choice.findings,
      ...ground.findings,
      ...cellSizeFindings(resistivities, cellM, ground.layerM),
      sharing,
    ]),
  };
}

/** Whether a position lies within the edges, and over a hundredth of a cell from every one. */
export function isClearOfEdges(positionM: number, edgesM: readonly number[], cellM: number): boolean {
  const isWithin = positionM > edgesM[0]! && positionM < edgesM.at(-1)!;
  return isWithin && edgesM.every((edgeM) => Math.abs(edgeM - positionM) > cellM / 100);
}
