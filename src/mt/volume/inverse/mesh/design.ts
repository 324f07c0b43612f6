/** The mesh of a 3-D inversion. */
import { least } from 'd3-array';
import { applicable, note } from '../../../finding';
import { layoutOf } from '../../../geometry/layout';
import { asMapPoint, typicalSpacingM } from '../../../geometry/map-points';
import { localProjection, type Geographic } from '../../../geometry/projection';
import { depthScales, growingCells, type DepthScales } from '../../../inversion/mesh-sizing';
import { isAllGround } from '../../../model/grid';
import type { Inversion } from '../../../model/inversion';
import { gridOf } from '../../../model/model';
import { toMeshAxes, type MeshPlacement } from '../../../model/placement';
import { range } from '../../../numerics/arrays';
import { differences } from '../../../numerics/cells';
import { gradedLines, sizeFunction } from '../../../numerics/graded-lines';
import { significant } from '../../../numerics/rounding';
import { extent, spanOf, sum } from '../../../numerics/statistics';
import { hasFullTensor, hasImpedance, type Survey } from '../../../survey/station';
import { buildArray, type ArrayData, type ArrayOptions, type SurveyedStation } from '../../array-data';
import { designMesh3D, type Mesh3D, type Mesh3DOptions } from '../../mesh3d';
import { meshPlan } from '../../terrain/columns';
import { locatorIn, placesIn } from '../given-models';
import { groundUnder, type Ground, type GroundOptions } from './ground';
import { resistivitiesOf, usualResistivity, withSuspicion } from '../volume-data';

export interface DesignOptions extends Omit<ArrayOptions & Mesh3DOptions, 'rotationDeg'>, GroundOptions {
  /** The azimuth of the mesh's x axis. */
  strike?: number;
  cellsPerSpacing: number;
  allowances: boolean;
  startingResistivity?: number;
  /**
   * A model whose ground and sea are taken over. So are its columns, and its layers if it has no air, unless the options
   * give a strike or the size of a cell.
   */
  foreignModel?: Inversion;
  /** Of that model's (0, 0), if it does not say. */
  origin?: Geographic;
}

export interface VolumeDesign extends Ground {
  array: ArrayData;
  /** Of the stations. It is the array's origin, unless the mesh is another model's. */
  centre: Geographic;
  /** The model whose mesh was taken over. */
  meshOf?: Inversion;
  sizes: Mesh3D;
  /** Typical of the stations. */
  spacingM: number;
  /** Of the half-space that the model is drawn to. */
  usualOhmM: number;
}

/** The default first layer is the least skin depth over this. */
const LAYERS_PER_LEAST_SKIN_DEPTH = 12;

/** The default cells are made wider rather than have more columns than this over the stations' extent. */
const MAX_DEFAULT_COLUMNS = 3000;

/** The mesh is turned from north if that leaves under this share of the columns, with so many of padding each way. */
const TURNING = { share: 0.8, nPadding: 20 };

function spansM(points: readonly { xM: number; yM: number }[]): [number, number] {
  return [spanOf(points.map(({ xM }) => xM)), spanOf(points.map(({ yM }) => yM))];
}

/** Impedances that cannot be rotated keep the mesh in their own axes. */
function chosenRotationDeg(survey: Survey, cellsPerSpacing: number): number {
  const unrotatable = survey.find((station) => hasImpedance(station) && !hasFullTensor(station));
  if (unrotatable) return unrotatable.rotation[0] ?? 0;
  const { placed } = layoutOf(survey);
  const cellM = (typicalSpacingM(placed) ?? Infinity) / cellsPerSpacing;
  function columnsAt(rotationDeg: number): number {
    const [xM, yM] = spansM(placed.map((point) => toMeshAxes(point, rotationDeg)));
    return (xM / cellM + TURNING.nPadding) * (yM / cellM + TURNING.nPadding);
  }
  const bestDeg = least(range(-45, 45), columnsAt)!;
  return columnsAt(bestDeg) < TURNING.share * columnsAt(0) ? bestDeg : 0;
}

function defaultCellM(stations: readonly SurveyedStation[], wantedM: number): number {
  const [xM, yM] = spansM(stations);
  return significant(Math.max(wantedM, Math.sqrt((xM * yM) / MAX_DEFAULT_COLUMNS)), 2);
}

/** A mesh that is taken over gets more padding where it has under this share of what the data ask for. */
const LEAST_PADDING_SHARE = 0.7;

/** With as many more cells at each end as it takes to reach so far beyond the stations. */
function padded(edgesM: readonly number[], placesM: readonly number[], reachM: number, growth: number) {
  const widthsM = differences(edgesM);
  const beyond = (outerM: number, hasM: number) =>
    hasM < LEAST_PADDING_SHARE * reachM ? growingCells(growth * outerM, growth, reachM - hasM) : [];
  const [firstM, lastM] = extent(placesM);
  const beforeM = beyond(widthsM[0]!, firstM - edgesM[0]!).reverse();
  const afterM = beyond(widthsM.at(-1)!, edgesM.at(-1)! - lastM);
  return { widthsM: [...beforeM, ...widthsM, ...afterM], startM: edgesM[0]! - sum(beforeM) };
}

/** `stations` are on the model's mesh. */
function sizesOfModel(
  { model }: Inversion,
  stations: readonly SurveyedStation[],
  own: ReturnType<typeof designedMesh>,
  growth: number,
): Mesh3D {
  const { xEdgesM, yEdgesM, zEdgesM } = model.mesh;
  const hasAir = !isAllGround(gridOf(model)) && model.seaLevelZM !== zEdgesM[0];
  const reachM = (sum(own.sizes.xWidthsM) - spansM(own.array.stations)[0]) / 2;
  const x = padded(
    xEdgesM,
    stations.map(({ xM }) => xM),
    reachM,
    growth,
  );
  const y = padded(
    yEdgesM,
    stations.map(({ yM }) => yM),
    reachM,
    growth,
  );
  const { heightsM, rotationDeg } = own.sizes;
  return {
    xWidthsM: x.widthsM,
    yWidthsM: y.widthsM,
    heightsM: hasAir ? heightsM : differences(zEdgesM),
    cornerM: [x.startM, y.startM],
    rotationDeg,
  };
}

function designedMesh(array: ArrayData, scales: DepthScales, rotationDeg: number, options: DesignOptions) {
  const spacingM = typicalSpacingM(array.stations.map(asMapPoint)) ?? scales.leastSkinDepthM;
  const design = designMesh3D(array.stations, scales, {
    ...options,
    rotationDeg,
    cellSizeM: options.cellSizeM ?? defaultCellM(array.stations, spacingM / options.cellsPerSpacing),
    firstLayerM: options.firstLayerM ?? scales.leastSkinDepthM / LAYERS_PER_LEAST_SKIN_DEPTH,
  });
  const sharing = note(
    'stations_share_cells',
    'Sharing a cell of {cellM} m with another station, so that the model cannot fit all that differs between them: {stations}.',
    { cellM: design.cellM, stations: design.sharingCells },
  );
  return { sizes: design.mesh, array: { ...array, stations: design.stations }, spacingM, findings: [sharing] };
}

/** Thin layers may number this many between the shallowest and the deepest station on the sea floor. */
const MAX_FLOOR_LAYERS = 30;

/** The ground under the sea's floor needs layers as thin as that under dry land. */
function withThinFloors(sizes: Mesh3D, waterM: readonly number[], growth: number): Mesh3D {
  const [firstM] = sizes.heightsM as [number];
  const sizeM = Math.max(firstM, spanOf(waterM) / MAX_FLOOR_LAYERS);
  const floorsM = [0];
  for (const depthM of waterM.toSorted((a, b) => a - b)) {
    if (depthM - floorsM.at(-1)! > sizeM / 2) floorsM.push(depthM);
  }
  const features = floorsM.map((atM) => ({ atM, sizeM: atM === 0 ? firstM : sizeM }));
  const bottomM = floorsM.at(-1)! + sum(sizes.heightsM);
  return { ...sizes, heightsM: differences(gradedLines([...floorsM, bottomM], sizeFunction(features, growth - 1, 1))) };
}

/** Gives the array with its data in the mesh's axes, and their azimuth at the mesh's origin. */
function arrayFor(survey: Survey, meshOf: Inversion | undefined, options: DesignOptions) {
  const placement = meshOf?.meshPlacement;
  const givenDeg = meshOf ? (placement?.rotationDeg ?? 0) : options.strike;
  const rotationDeg = Number((givenDeg ?? chosenRotationDeg(survey, options.cellsPerSpacing)).toFixed(2));
  // North at another mesh's origin is not north at the stations' centre.
  const origin = meshOf && (placement?.origin ?? options.origin);
  const centre = origin && layoutOf(survey).centre;
  const turnDeg = centre ? localProjection(origin).convergenceDeg(centre) : 0;
  const { array, findings } = buildArray(survey, { ...options, rotationDeg: rotationDeg + turnDeg });
  const data = options.allowances ? withSuspicion(array.data, survey) : array.data;
  return { array: { ...array, data }, rotationDeg, findings };
}

const MESH_TAKEN_OVER = note('mesh_taken_over', "The mesh is the given model's.", {
  fix: 'For one that is designed for the survey, set cellSizeM, firstLayerM or strike.',
});

/** `checkSize` is called before any work that grows with the mesh. */
export function designVolume(survey: Survey, options: DesignOptions, checkSize: (sizes: Mesh3D) => void): VolumeDesign {
  const { foreignModel: given, origin } = options;
  const isDesigned = [options.cellSizeM, options.firstLayerM, options.strike].some((value) => value !== undefined);
  const meshOf = isDesigned ? undefined : given;
  const { array: surveyed, rotationDeg, findings } = arrayFor(survey, meshOf, options);
  const resistivities = resistivitiesOf(surveyed, options.startingResistivity);
  const scales = depthScales(resistivities);
  const designed = designedMesh(surveyed, scales, rotationDeg, options);
  const array = meshOf ? placesIn(meshOf, surveyed, origin) : designed.array;
  const dry = meshOf ? sizesOfModel(meshOf, array.stations, designed, options.paddingGrowth) : designed.sizes;
  checkSize(dry);

  const plan = meshPlan(dry);
  const model = given && { given, toGiven: locatorIn(given, { array, meshOf, origin }) };
  const ground = groundUnder(plan, { array, rotationDeg, model }, options);
  const seaLevelM = ground.sea?.levelM ?? -Infinity;
  const waterM = array.stations.map((station) => seaLevelM - ground.elevationsM[plan.columnAt(station)]!);
  const wetM = waterM.filter((depthM) => depthM > 0);
  const hasOwnLayers = dry.heightsM === designed.sizes.heightsM;
  return {
    ...ground,
    array,
    centre: surveyed.origin,
    meshOf,
    sizes: hasOwnLayers && wetM.length > 0 ? withThinFloors(dry, wetM, options.layerGrowth) : dry,
    spacingM: designed.spacingM,
    usualOhmM: usualResistivity(resistivities),
    findings: applicable([...findings, ...(meshOf ? [MESH_TAKEN_OVER] : designed.findings), ...ground.findings]),
  };
}

/** `topZM` is the z, below elevation 0, of a model's top. */
export function placementOf({ array, sizes, hasDatum }: VolumeDesign, topZM: number): MeshPlacement {
  return { origin: array.origin, rotationDeg: sizes.rotationDeg, topElevationM: hasDatum ? -topZM : null };
}
