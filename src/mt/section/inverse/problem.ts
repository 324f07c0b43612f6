/** From a profile and the user's settings to all that the iterations need, and from an iteration to an inversion. */
import type { Concern } from '../../inversion/concern';
import { modelOf, type Parameters } from '../../inversion/data-misfit';
import type { SectionIteration } from '../../inversion/linearised-search';
import { depthScales } from '../../inversion/mesh-sizing';
import { bounded, unbounded } from '../../inversion/parameters';
import { rmsOf } from '../../model/fit';
import type { FitRow, Inversion, Membership, ModelStation, SolvedShift } from '../../model/inversion';
import { significant } from '../../numerics/rounding';
import { namesOf } from '../../survey/station';
import { resistivitiesOf, type Datum, type LineData } from '../data/line-data';
import type { Earth, Region } from '../mesh/earth';
import { gridOfMesh } from '../mesh/grid-of-mesh';
import { inversionMesh, type InversionMeshOptions } from '../mesh/inversion-mesh';
import { modelShapeOf, type SectionMesh } from '../mesh/section-mesh';
import { sectionGeometry, type GeometryOptions } from './geometry';
import { fixedCells, givenModel, type Frame } from './given-models';
import { sectionData, type SectionData } from './section-data';
import { log10ShiftsOf, sectionShifts, shiftIndexOf, splitShift } from './shifts';

export interface ModelOptions extends Frame {
  startingResistivity?: number;
  startingModel?: Earth | Inversion;
  priorModel?: Earth | Inversion;
  fixed: readonly Region[];
  resistivityRange: readonly [number, number];
  freeStatics: boolean;
  measuredShifts?: readonly SolvedShift[];
}

export interface SectionLayout extends SectionData {
  lineData: LineData;
  mesh: SectionMesh;
  /** In the simulator's order. */
  data: Datum[];
  medianOhmM: number;
  concerns: Concern[];
}

export interface SectionProblem extends SectionLayout {
  parameters: Parameters;
  start: Float64Array;
  member?: Pick<Membership, 'number' | 'referenceOffsetLog10'>;
}

/** It takes little time and memory whatever the size, so a mesh that is too large can be refused after it. */
export function layOutSection(lineData: LineData, options: GeometryOptions & InversionMeshOptions): SectionLayout {
  const scales = depthScales(resistivitiesOf(lineData));
  const { geometry, concerns } = sectionGeometry(lineData.stations, options);
  const mesh = inversionMesh(geometry, scales, options);
  const { groups, order } = sectionData(lineData, mesh);
  const data = order.map((index) => lineData.data[index]!);
  return { lineData, mesh, groups, order, data, medianOhmM: scales.resistivity, concerns };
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
  return { ...layout, parameters: { reference, fixed, bounds, shifts }, start };
}

export function countParameters({ parameters: { reference, fixed, shifts } }: SectionProblem): number {
  return reference.length - fixed.size + shifts.solved.size;
}

function shiftAt({ parameters: { reference, shifts } }: SectionProblem, { unknowns }: SectionIteration, index: number) {
  return splitShift(shifts, index, unknowns[reference.length + index]!);
}

const SHIFTED_MODES = ['te', 'tm'] as const;

function shiftsOf(problem: SectionProblem, iteration: SectionIteration): SolvedShift[] | undefined {
  const { solved, measured } = problem.parameters.shifts;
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
export function stationsOffLevel(problem: SectionProblem, iteration: SectionIteration): string[] {
  const isOff = (index: number) => shiftAt(problem, iteration, index).unexplained !== 0;
  return namesOf(problem.lineData.stations.filter((_, i) => isOff(2 * i) || isOff(2 * i + 1)));
}

/** A cell whose resistivity moves by less than this share of its unknown is held by a bound. */
const HELD_SLOPE = 0.2;

export function shareAtBounds({ parameters }: SectionProblem, { unknowns }: SectionIteration): number {
  const { reference, fixed, bounds } = parameters;
  const held = reference.filter(
    (value, cell) => !fixed.has(cell) && bounded(value + unknowns[cell]!, bounds).slope < HELD_SLOPE,
  );
  return held.length / reference.length;
}

/** In the profile's order. */
function fitOf(problem: SectionProblem, iteration: SectionIteration): FitRow[] {
  const { lineData, order } = problem;
  const byDatum = new Map(order.map((index, i) => [index, iteration.predicted[i]!]));
  return lineData.data.map((datum, index) => {
    const shiftIndex = shiftIndexOf(datum);
    const unexplained = shiftIndex === null ? 0 : shiftAt(problem, iteration, shiftIndex).unexplained;
    const allowance = Math.hypot(datum.allowance ?? 0, unexplained);
    return {
      station: lineData.stations[datum.station]!.name,
      frequency: lineData.frequencies[datum.frequency]!,
      component: datum.type,
      observed: datum.value,
      predicted: byDatum.get(index)! - unexplained,
      error: datum.error,
      ...(allowance > 0 && { allowance }),
    };
  });
}

/**
 * The iteration with the RMS that is reported: in the measured errors, and with plausible shifts alone. A member of an
 * ensemble iterates in resampled errors.
 */
export function asMeasured(problem: SectionProblem, iteration: SectionIteration): SectionIteration {
  return { ...iteration, rms: rmsOf(fitOf(problem, iteration)) };
}

/** The last of the iterations as an inversion. */
export function inversionOf(problem: SectionProblem, iterations: readonly SectionIteration[]): Inversion {
  const { lineData, mesh, parameters } = problem;
  const last = iterations.at(-1)!;
  const { model, topZM } = gridOfMesh(mesh, modelOf(parameters, last.unknowns));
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
