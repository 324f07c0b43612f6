/** From a volume's layout and the user's settings to all that the iterations need. */
import { asMapPoint, distanceM, neighbourSearch, type MapPoint } from '../../geometry/map-points';
import type { Geographic } from '../../geometry/projection';
import { constrainedMisfit } from '../../inversion/priors/constraints';
import type { Folding } from '../../inversion/search/cross-validation';
import type { Investigated } from '../../inversion/investigation';
import { linearisedSearch, type LinearisedMemory, type Support } from '../../inversion/search/linearised-search';
import type { Inverter } from '../../inversion/optimiser';
import { unbounded, type CellCentre } from '../../inversion/parameters';
import { horizontalWeightOf, type Problem } from '../../inversion/problem';
import type { Inversion, SolvedDistortion } from '../../model/inversion';
import { range } from '../../numerics/arrays';
import { spanOf } from '../../numerics/statistics';
import type { Prism, VolumeEarth } from '../mesh/earth';
import { shapeOf } from '../mesh/volume-mesh';
import { curveOf, inAxes, setMatrix } from './distortion';
import { cellPlaces, cellsOfGiven, fixedCells, givenModel, type CellPlaces } from './given-models';
import type { VolumeLayout } from './mesh/layout';
import { LogSizes } from './log-sizes';
import { VolumeRegulariser, type RegulariserRoom } from './regulariser';
import type { VolumeSimulation } from './simulation';
import type { SmoothingOptions } from './smoothing';

export interface ModelOptions {
  startingResistivity?: number;
  startingModel?: VolumeEarth | Inversion;
  priorModel?: VolumeEarth | Inversion;
  fixed: readonly Prism[];
  origin?: Geographic;
  resistivityRange: readonly [number, number];
}

export type VolumeProblem = VolumeLayout & Problem;

function placesOf({ plan, mesh, water }: VolumeLayout): CellPlaces {
  const nWetLayers = water.map(({ nLayers }) => nLayers);
  return cellPlaces(plan.columns, mesh.depthsM, nWetLayers);
}

export function volumeCellCentres(layout: VolumeLayout): CellCentre[] {
  const places = placesOf(layout);
  return places.columns.flatMap(({ xM, yM }, column) => places.depthsAt(column).map((depthM) => ({ xM, yM, depthM })));
}

/** The unknowns of the distortion that an earlier inversion found. */
function earlierDistortion({ array, sizes, distortion }: VolumeLayout, found: readonly SolvedDistortion[]) {
  const unknowns = distortion.reference.slice();
  const matrices = new Map(found.map(({ station, matrix }) => [station, matrix]));
  for (const [station, { name }] of array.stations.entries()) {
    const matrix = matrices.get(name);
    if (matrix) setMatrix(unknowns, station, inAxes(matrix, sizes.rotationDeg));
  }
  return unknowns.map((value, index) =>
    distortion.solved.has(index) && Number.isFinite(value) ? value - distortion.reference[index]! : 0,
  );
}

export function volumeProblem(layout: VolumeLayout, options: ModelOptions): VolumeProblem {
  const { array, centre, meshOf, sizes, mesh, water, distortion } = layout;
  const { nz, nCells } = shapeOf(mesh);
  const frame = { array, centre, meshOf, rotationDeg: sizes.rotationDeg, origin: options.origin };
  const places = placesOf(layout);
  const [leastOhmM, greatestOhmM] = options.resistivityRange;
  const bounds = [Math.log10(leastOhmM), Math.log10(greatestOhmM)] as const;
  const halfSpace = new Float64Array(nCells).fill(Math.log10(options.startingResistivity ?? layout.usualOhmM));
  function unknownsOf(given: VolumeEarth | Inversion | undefined): Float64Array {
    const log10Rho = given ? cellsOfGiven(givenModel(given, frame), places) : halfSpace;
    return log10Rho.map((value) => unbounded(value, bounds));
  }

  const fixed = fixedCells(options.fixed, frame, places);
  for (const [column, { nLayers, resistivity }] of water.entries()) {
    for (const layer of range(nLayers)) fixed.set(column * nz + layer, Math.log10(resistivity));
  }
  const reference = unknownsOf(options.priorModel);
  const start = new Float64Array(nCells + distortion.reference.length);
  const { startingModel } = options;
  if (startingModel) {
    start.set(unknownsOf(startingModel).map((value, cell) => (fixed.has(cell) ? 0 : value - reference[cell]!)));
    if ('distortions' in startingModel) start.set(earlierDistortion(layout, startingModel.distortions ?? []), nCells);
  }
  return { ...layout, parameters: { reference, fixed, bounds, distortion }, start };
}

/** The indices of some points in an order that keeps neighbours together: halved across their longer side, again and again. */
function inNeighbourOrder(points: readonly MapPoint[], indices = range(points.length)): number[] {
  if (indices.length <= 1) return indices;
  const spanAlong = (key: keyof MapPoint) => spanOf(indices.map((i) => points[i]![key]));
  const key = spanAlong('northM') > spanAlong('eastM') ? 'northM' : 'eastM';
  const sorted = indices.toSorted((a, b) => points[a]![key] - points[b]![key]);
  const half = Math.ceil(sorted.length / 2);
  return [...inNeighbourOrder(points, sorted.slice(0, half)), ...inNeighbourOrder(points, sorted.slice(half))];
}

/**
 * Both are far less than in a section, whose allowances take in what it cannot fit. Here most of an early scatter is structure
 * that is still to be found. And stations may be too far apart to predict each other, though each sees real ground. Judgements.
 */
const WEIGHTS_PER_SQUARED_SCATTER = { least: 0.25, greatest: 3 };

function foldingOf({ array, data, places, distortion }: VolumeProblem, simulation: LogSizes): Folding {
  const order = inNeighbourOrder(array.stations.map(asMapPoint));
  const turns = new Map(order.map((station, turn) => [array.stations[station]!.name, turn]));
  const curves = new Map(data.map((datum, i) => [datum, curveOf(places[i]!)]));
  return {
    weightsPerSquaredScatter: WEIGHTS_PER_SQUARED_SCATTER,
    stationOf: ({ station }) => turns.get(station)!,
    curveOf: (datum) => (distortion.solved.size > 0 ? (curves.get(datum) ?? null) : null),
    slopesOf: (index) => simulation.slopesOf(index),
  };
}

export interface InverterOptions extends SmoothingOptions {
  targetRms: number;
  robust: boolean;
  simulation: VolumeSimulation;
  room: RegulariserRoom;
  support?: Support;
}

/** Less than in a section. A compact body shows in so few of an array's data that its misfit can pass for outliers. */
const LEAST_TARGET_SHARE = 0.75;

export function volumeInverter(problem: VolumeProblem, options: InverterOptions): Inverter<LinearisedMemory> {
  const { room, targetRms, robust, support } = options;
  const simulation = new LogSizes(options.simulation, problem.data, problem.places);
  const horizontalWeight = horizontalWeightOf(problem, options.horizontalWeight);
  return {
    misfit: constrainedMisfit(simulation, problem),
    regulariser: new VolumeRegulariser(problem, { ...options, horizontalWeight }, room),
    search: linearisedSearch({
      robust,
      support,
      folding: foldingOf(problem, simulation),
      isInexact: true,
      leastTargetShare: LEAST_TARGET_SHARE,
    }),
    start: problem.start,
    targetRms,
  };
}

/** The ground under a station is seen by at least this many more. */
const N_NEIGHBOURS = 4;

/** Deep ground is seen by every station over a body that is as wide as it is deep. */
export function investigatedVolume({ array, mesh, places }: VolumeLayout): Investigated {
  const points = array.stations.map(asMapPoint);
  const search = neighbourSearch(points);
  const nearest = points.map((point) => new Set(search(point, N_NEIGHBOURS + 1)));
  return {
    depthsM: mesh.depthsM,
    nStations: points.length,
    stations: places.map(({ station }) => station),
    isAround: (i, k, depthM) => nearest[i]!.has(k) || distanceM(points[i]!, points[k]!) <= depthM / 2,
  };
}
