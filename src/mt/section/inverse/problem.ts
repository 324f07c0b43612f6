/** From a line's data and the user's settings to all that the iterations need, and from an iteration to an inversion. */
import type { Finding } from '../../finding';
import { constrainedMisfit, withBreaks } from '../../inversion/priors/constraints';
import type { Datum } from '../../inversion/data';
import type { KrylovRoom } from '../../inversion/search/krylov';
import {
  linearisedSearch,
  SEARCH_ON_A_LINE,
  type Support,
  type LinearisedMemory,
} from '../../inversion/search/linearised-search';
import { depthScales } from '../../inversion/mesh-sizing';
import type { Inverter, Iterate } from '../../inversion/optimiser';
import { cellsOf, unbounded } from '../../inversion/parameters';
import { BandedRegulariser } from '../../inversion/regulariser';
import { horizontalWeightOf, type Problem } from '../../inversion/problem';
import { MEMBER_PULL_AT_DEPTH } from '../../inversion/priors/resampling';
import type { Simulation } from '../../inversion/simulation';
import type { FitRow, Inversion, ModelStation, SolvedShift } from '../../model/inversion';
import { significant } from '../../numerics/rounding';
import { namesOf } from '../../survey/station';
import { indexerOf, resistivitiesOf, type LineData } from '../data/line-data';
import { drapedModel } from '../mesh/draped-model';
import type { Earth, Region } from '../mesh/earth';
import { inversionMesh, type InversionMeshOptions } from '../mesh/inversion-mesh';
import { modelShapeOf, type SectionMesh } from '../mesh/section-mesh';
import { sectionGeometry, type GeometryOptions } from './geometry';
import { cellCentres, fixedCells, givenModel, type Frame } from './given-models';
import { shiftIndexer, log10ShiftsOf, sectionShifts, splitShift } from './shifts';
import { sectionTasks, type SectionTasks } from './simulation';
import { sectionSmoothing, type SmoothingOptions } from './smoothing';

export interface ModelOptions extends Frame {
  startingResistivity?: number;
  startingModel?: Earth | Inversion;
  priorModel?: Earth | Inversion;
  fixed: readonly Region[];
  resistivityRange: readonly [number, number];
  freeStatics: boolean;
  measuredShifts?: readonly SolvedShift[];
}

export interface SectionLayout extends SectionTasks {
  lineData: LineData;
  mesh: SectionMesh;
  /** In the simulator's order. */
  data: readonly Datum[];
  medianOhmM: number;
  findings: Finding[];
}

export type SectionProblem = SectionLayout & Problem;

/** It takes little time and memory whatever the size, so a mesh that is too large can be refused after it. */
export function layOutSection(lineData: LineData, options: GeometryOptions & InversionMeshOptions): SectionLayout {
  const scales = depthScales(resistivitiesOf(lineData));
  const { geometry, findings } = sectionGeometry(lineData.stations, options);
  const mesh = inversionMesh(geometry, scales, options);
  const { groups, order } = sectionTasks(lineData, mesh);
  const data = order.map((index) => lineData.data[index]!);
  return { lineData, mesh, groups, order, data, medianOhmM: scales.resistivity, findings };
}

/** The same with other values of the same data. Those that the other line lacks stay as they are. */
export function withValuesOf(layout: SectionLayout, other: LineData): SectionLayout {
  const keyOf = ({ station, frequency, component }: Datum) => `${station} ${frequency} ${component}`;
  const values = new Map(other.data.map((datum) => [keyOf(datum), datum.observed]));
  const data = layout.lineData.data.map((datum) => ({
    ...datum,
    observed: values.get(keyOf(datum)) ?? datum.observed,
  }));
  return { ...layout, lineData: { ...layout.lineData, data }, data: layout.order.map((index) => data[index]!) };
}

function stationsOf({ stations }: LineData): ModelStation[] {
  return stations.map(({ name, offsetM, elevationM }) => ({ name, xM: 0, yM: offsetM, elevationM }));
}

export function sectionProblem(layout: SectionLayout, options: ModelOptions): SectionProblem {
  const { lineData, mesh } = layout;
  const { nCells } = modelShapeOf(mesh);
  const [leastOhmM, greatestOhmM] = options.resistivityRange;
  const bounds = [Math.log10(leastOhmM), Math.log10(greatestOhmM)] as const;
  const halfSpace = new Float64Array(nCells).fill(Math.log10(options.startingResistivity ?? layout.medianOhmM));
  function unknownsOf(given: Earth | Inversion | undefined): Float64Array {
    const log10Rho = given ? givenModel(mesh, stationsOf(lineData), given, options) : halfSpace;
    return log10Rho.map((value) => unbounded(value, bounds));
  }

  const reference = unknownsOf(options.priorModel);
  const fixed = fixedCells(mesh, options.fixed, options);
  const shifts = sectionShifts(lineData, options.freeStatics, options.measuredShifts);
  const start = new Float64Array(nCells + shifts.reference.length);
  const { startingModel } = options;
  if (startingModel) start.set(unknownsOf(startingModel).map((value, cell) => value - reference[cell]!));
  const earlierShifts = log10ShiftsOf(lineData, startingModel && 'shifts' in startingModel ? startingModel.shifts : []);
  for (const index of shifts.solved) {
    start[nCells + index] = (earlierShifts[index] ?? shifts.reference[index]!) - shifts.reference[index]!;
  }
  return { ...layout, parameters: { reference, fixed, bounds, distortion: shifts }, start };
}

export interface InverterOptions extends SmoothingOptions {
  targetRms: number;
  robust: boolean;
  simulation: Simulation;
  room: KrylovRoom;
  support?: Support;
}

export function sectionInverter(problem: SectionProblem, options: InverterOptions): Inverter<LinearisedMemory> {
  const { lineData, mesh, parameters, start, member } = problem;
  const { simulation, room, targetRms, robust, support } = options;
  const indicesOf = indexerOf(lineData);
  const shiftIndexOf = shiftIndexer(lineData);
  function curveOf(datum: Datum): number | null {
    const index = shiftIndexOf(datum);
    return index !== null && parameters.distortion.solved.has(index) ? index : null;
  }
  const stationOf = (datum: Datum) => indicesOf(datum).station;
  const folding = { weightsPerSquaredScatter: SEARCH_ON_A_LINE.weightsPerSquaredScatter, stationOf, curveOf };
  const horizontalWeight = horizontalWeightOf(problem, options.horizontalWeight);
  const smoothing = sectionSmoothing(mesh, {
    ...options,
    horizontalWeight,
    pullAtDepth: member ? MEMBER_PULL_AT_DEPTH : 0,
  });
  return {
    misfit: constrainedMisfit(simulation, problem),
    regulariser: new BandedRegulariser(withBreaks(smoothing, problem.constraints), parameters, room),
    search: linearisedSearch({ robust, folding, support, leastTargetShare: SEARCH_ON_A_LINE.leastTargetShare }),
    start,
    targetRms,
  };
}

function shiftAt({ parameters: { reference, distortion } }: SectionProblem, { unknowns }: Iterate, index: number) {
  return splitShift(distortion, index, unknowns[reference.length + index]!);
}

const SHIFTED_MODES = ['te', 'tm'] as const;

function shiftsOf(problem: SectionProblem, iteration: Iterate): SolvedShift[] | undefined {
  const { solved, measured } = problem.parameters.distortion;
  if (solved.size + measured.size === 0) return undefined;
  const factorAt = (index: number) =>
    solved.has(index) || measured.has(index) ? significant(10 ** shiftAt(problem, iteration, index).shift) : null;
  return problem.lineData.stations.map(({ name }, i) => ({
    station: name,
    te: factorAt(2 * i),
    tm: factorAt(2 * i + 1),
    ...(measured.size > 0 && { measured: SHIFTED_MODES.filter((_, mode) => measured.has(2 * i + mode)) }),
  }));
}

/** The stations with a resistivity curve that lies further from the model's than a plausible shift explains. */
export function stationsOffLevel(problem: SectionProblem, iteration: Iterate): string[] {
  const isOff = (index: number) => shiftAt(problem, iteration, index).unexplained !== 0;
  return namesOf(problem.lineData.stations.filter((_, i) => isOff(2 * i) || isOff(2 * i + 1)));
}

/** In the order of the line's data, and with plausible shifts alone. */
function fitOf(problem: SectionProblem, iteration: Iterate): FitRow[] {
  const { lineData, order } = problem;
  const byDatum = new Map(order.map((index, i) => [index, iteration.predicted[i]!]));
  const shiftIndexOf = shiftIndexer(lineData);
  return lineData.data.map((datum, index) => {
    const shiftIndex = shiftIndexOf(datum);
    const unexplained = shiftIndex === null ? 0 : shiftAt(problem, iteration, shiftIndex).unexplained;
    const allowance = Math.hypot(datum.allowance ?? 0, unexplained);
    return { ...datum, predicted: byDatum.get(index)! - unexplained, ...(allowance > 0 && { allowance }) };
  });
}

/** The last of the iterations as an inversion. */
function inversionOf(problem: SectionProblem, iterations: readonly Iterate[]): Inversion {
  const { lineData, mesh, parameters } = problem;
  const last = iterations.at(-1)!;
  const { model, topZM } = drapedModel(mesh, cellsOf(parameters, last.unknowns));
  const hasElevations = lineData.stations.every(({ elevationM }) => elevationM !== null);
  return {
    solver: 'invert2d',
    strikeDeg: lineData.strikeDeg,
    model,
    stations: stationsOf(lineData),
    fit: fitOf(problem, last),
    history: iterations.map(({ iteration, rms }) => ({ iteration, rms })),
    errorFloors: lineData.errorFloors,
    placement: { line: lineData.line, topElevationM: hasElevations ? -topZM : null },
    shifts: shiftsOf(problem, last),
  };
}

/** What sets the built-in solver of sections apart. */
export const SECTION = {
  name: 'invert2d',
  title: 'The built-in 2-D inversion',
  inversionOf,
  fitOf,
  cellCentres: ({ mesh }: SectionProblem) => cellCentres(mesh),
};
