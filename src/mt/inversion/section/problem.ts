/** From a profile and the user's settings to all that the iterations need, and from an iteration to an inversion. */
import type { Earth, Region } from '../../forward/section/earth';
import { gridOfMesh } from '../../mesh/section/grid-of-mesh';
import { inversionMesh, type InversionMeshOptions } from '../../mesh/section/inversion-mesh';
import { modelShapeOf, type SectionMesh } from '../../mesh/section/section-mesh';
import { depthScales } from '../../mesh/sizing';
import { isPresent } from '../../numerics/arrays';
import { significant } from '../../numerics/rounding';
import type { Concern } from '../data/concern';
import { resistivitiesOf, type Datum, type Profile } from '../data/profile';
import type { FitRow, Inversion, Membership, ModelStation, SolvedShift } from '../inversion';
import { rmsOf } from '../misfit';
import { unbounded } from './bounds';
import { modelOf, type Parameters } from './data-fit';
import { sectionGeometry, type GeometryOptions } from './geometry';
import { fixedCells, givenModel, type Frame } from './given-models';
import type { SectionIteration } from './iterate';
import { sectionData, shiftIndexOf, type SectionData } from './section-data';

export interface ModelOptions extends Frame {
  startingResistivity?: number;
  startingModel?: Earth | Inversion;
  priorModel?: Earth | Inversion;
  fixed: readonly Region[];
  resistivityRange: readonly [number, number];
  freeStatics: boolean;
}

export interface SectionLayout extends SectionData {
  profile: Profile;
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
export function layOutSection(profile: Profile, options: GeometryOptions & InversionMeshOptions): SectionLayout {
  const scales = depthScales(resistivitiesOf(profile));
  const { geometry, concerns } = sectionGeometry(profile.stations, options);
  const mesh = inversionMesh(geometry, scales, options);
  const { shares, order } = sectionData(profile, mesh);
  const data = order.map((index) => profile.data[index]!);
  return { profile, mesh, shares, order, data, medianOhmM: scales.resistivity, concerns };
}

function stationsOf({ stations }: Profile): ModelStation[] {
  return stations.map(({ name, offsetM, elevationM }) => ({ name, xM: 0, yM: offsetM, elevationM }));
}

/** Those of the inversion that this one starts from, if it does, as log10. */
function earlierShifts({ stations }: Profile, given: ModelOptions['startingModel']): number[] {
  const shifts = given && 'shifts' in given ? given.shifts : undefined;
  const byStation = new Map(shifts?.map((shift) => [shift.station, shift]));
  return stations.flatMap(({ name }) => [byStation.get(name)?.te ?? 1, byStation.get(name)?.tm ?? 1]).map(Math.log10);
}

export function sectionProblem(layout: SectionLayout, options: ModelOptions): SectionProblem {
  const { profile, mesh } = layout;
  const { nCells } = modelShapeOf(mesh);
  const [leastOhmM, greatestOhmM] = options.resistivityRange;
  const bounds = [Math.log10(leastOhmM), Math.log10(greatestOhmM)] as const;
  const halfSpace = new Float64Array(nCells).fill(Math.log10(options.startingResistivity ?? layout.medianOhmM));
  function unknownsOf(given: Earth | Inversion | undefined): Float64Array {
    const log10Rho = given ? givenModel(mesh, stationsOf(profile), given, options) : halfSpace;
    return log10Rho.map((value) => unbounded(value, bounds));
  }

  const reference = unknownsOf(options.priorModel);
  const fixed = fixedCells(mesh, options.fixed, options);
  const nShifts = options.freeStatics ? 2 * profile.stations.length : 0;
  const solvedShifts = new Set(options.freeStatics ? layout.data.map(shiftIndexOf).filter(isPresent) : []);
  const start = new Float64Array(nCells + nShifts);
  if (options.startingModel)
    start.set(unknownsOf(options.startingModel).map((value, cell) => value - reference[cell]!));
  if (nShifts > 0) start.set(earlierShifts(profile, options.startingModel), nCells);
  return { ...layout, parameters: { reference, fixed, bounds, nShifts, solvedShifts }, start };
}

export function countParameters({ parameters: { reference, fixed, solvedShifts } }: SectionProblem): number {
  return reference.length - fixed.size + solvedShifts.size;
}

function shiftsOf(problem: SectionProblem, { unknowns }: SectionIteration): SolvedShift[] | undefined {
  const solved = problem.parameters.solvedShifts;
  if (solved.size === 0) return undefined;
  const factorAt = (index: number) =>
    solved.has(index) ? significant(10 ** unknowns[problem.parameters.reference.length + index]!) : null;
  return problem.profile.stations.map(({ name }, i) => ({
    station: name,
    te: factorAt(2 * i),
    tm: factorAt(2 * i + 1),
  }));
}

/** In the profile's order. */
function fitOf({ profile, order }: SectionProblem, { predicted }: SectionIteration): FitRow[] {
  const byDatum = new Map(order.map((index, i) => [index, predicted[i]!]));
  return profile.data.map(({ station, frequency, type, value, error }, index) => ({
    station: profile.stations[station]!.name,
    frequency: profile.frequencies[frequency]!,
    component: type,
    observed: value,
    predicted: byDatum.get(index)!,
    error,
  }));
}

/** The iteration with its RMS in the measured errors. A member of an ensemble iterates in resampled ones. */
export function asMeasured(problem: SectionProblem, iteration: SectionIteration): SectionIteration {
  return problem.member ? { ...iteration, rms: rmsOf(fitOf(problem, iteration)) } : iteration;
}

/** The last of the iterations as an inversion. */
export function inversionOf(problem: SectionProblem, iterations: readonly SectionIteration[]): Inversion {
  const { profile, mesh, parameters } = problem;
  const last = iterations.at(-1)!;
  const { model, topZM } = gridOfMesh(mesh, modelOf(parameters, last.unknowns));
  const hasElevations = profile.stations.every(({ elevationM }) => elevationM !== null);
  return {
    solver: 'invert2d',
    strikeDeg: profile.strikeDeg,
    model,
    stations: stationsOf(profile),
    fit: fitOf(problem, last),
    history: iterations.map(({ iteration, rms }) => ({ iteration, rms })),
    errorFloors: profile.errorFloors,
    placement: { line: profile.line, topElevationM: hasElevations ? -topZM : null },
    shifts: shiftsOf(problem, last),
  };
}
