/**
 * The layered earths of a CSAMT survey, found together: each is drawn to its neighbours', and each station has a static
 * shift (a laterally constrained inversion: Auken and Christiansen 2004, Geophysics 69, 752).
 */
import { inProfileOrder, layoutOf } from '../geometry/layout';
import { distanceM, typicalSpacingM } from '../geometry/map-points';
import { constrainedMisfit, withBreaks } from '../inversion/priors/constraints';
import { curveData, floorsOfImpedance, isResistivity, type Datum } from '../inversion/data';
import type { DataMisfit } from '../inversion/data-misfit';
import { depthsBySensitivityM } from '../inversion/investigation';
import type { KrylovRoom } from '../inversion/search/krylov';
import {
  linearisedSearch,
  SEARCH_ON_A_LINE,
  type LinearisedMemory,
  type Support,
} from '../inversion/search/linearised-search';
import type { Inverter, Iterate } from '../inversion/optimiser';
import { cellsOf, type Bounds } from '../inversion/parameters';
import { BandedRegulariser, type Link, type Smoothing } from '../inversion/regulariser';
import type { Problem } from '../inversion/problem';
import { joinedSimulation } from '../layered/joined';
import { layerTopsM } from '../layered/occam1d';
import { layeredSimulation } from '../layered/simulation';
import type { Sounding } from '../layered/stitch';
import { rmsOf } from '../model/fit';
import { range } from '../numerics/arrays';
import { differences } from '../numerics/cells';
import { median, robustDeviation, sum } from '../numerics/statistics';
import type { Mode } from '../survey/station';
import {
  DEPTH_PER_DISTANCE,
  impedanceAt,
  sourceDistanceM,
  sourceTopsM,
  surfaceResistivity,
  type SourceCurve,
} from './source-curve';
import { linesOf } from './transmitter';

export interface LineProblem extends Problem {
  /** Neighbours follow each other. */
  curves: readonly (SourceCurve & { data: readonly Datum[] })[];
  topsM: readonly number[];
  /** From each station to the next, in usual spacings. */
  gaps: readonly number[];
  spacingM: number;
}

const BOUNDS_LOG10: Bounds = [-1.5, 5.5];

/** Stands in where the stations have no positions. */
const NOMINAL_SPACING_M = 50;

/** Stations that are further apart than so many usual spacings say nothing of each other, and nearer ones are repeats. */
const GAP = { greatest: 5, least: 0.25 };

/** The weight of a sideways gradient over that of a downward one, and the most that a link may have. Judgements. */
const SIDEWAYS = { weight: 4, greatest: 30 };

/** It only keeps the ground that no data see near the half-space. */
const PULL = 1e-4;

function inLineOrder(curves: readonly SourceCurve[]): SourceCurve[] {
  const curveOf = new Map(curves.map((curve) => [curve.station, curve]));
  return linesOf([...curveOf.keys()])
    .flatMap(inProfileOrder)
    .map((station) => curveOf.get(station)!);
}

/** A near field's apparent resistivities tell nothing of its depths. */
function topsOf(curves: readonly SourceCurve[], nLayers: number): number[] {
  const distancesM = curves.map(({ station }) => sourceDistanceM(station)).filter(Number.isFinite);
  const points = curves.map(({ curve }) => curve);
  return distancesM.length > 0 ? sourceTopsM(points, median(distancesM), nLayers) : layerTopsM(points.flat(), nLayers);
}

/** `errorFloor` is a fraction of |Z|. */
export function lineProblem(
  given: readonly SourceCurve[],
  { nLayers, errorFloor }: { nLayers: number; errorFloor: number },
): LineProblem {
  const topsM = topsOf(given, nLayers);
  const floors = floorsOfImpedance(errorFloor);
  const curves = inLineOrder(given).map((one) => ({
    ...one,
    data: curveData(one.station.name, one.mode, one.curve, floors),
  }));
  const { placed } = layoutOf(curves.map(({ station }) => station));
  const spacingM = typicalSpacingM(placed) ?? NOMINAL_SPACING_M;
  const placeOf = new Map(placed.map((point) => [point.station, point]));
  const gaps = curves.slice(1).map(({ station }, i) => {
    const [from, to] = [placeOf.get(curves[i]!.station), placeOf.get(station)];
    if (from && to) return distanceM(from, to) / spacingM;
    return placed.length === 0 ? 1 : Infinity;
  });

  const halfSpace = median(curves.map(({ curve }) => Math.log10(surfaceResistivity(curve))));
  const reference = new Float64Array(curves.length * topsM.length).fill(halfSpace);
  // A lone station's shift cannot be told from its earth.
  const solved = new Set(curves.length > 1 ? curves.keys() : []);
  const distortion = { reference: new Float64Array(curves.length), measured: new Set<number>(), solved };
  return {
    curves,
    topsM,
    gaps,
    spacingM,
    data: curves.flatMap(({ data }) => data),
    parameters: { reference, fixed: new Map(), bounds: BOUNDS_LOG10, distortion },
    start: new Float64Array(reference.length + curves.length),
  };
}

function lineSmoothing({ curves, topsM, gaps, spacingM }: LineProblem): Smoothing {
  const nLayers = topsM.length;
  const layerStep = Math.log(topsM[2]! / topsM[1]!);
  const links: Link[] = [];
  for (const station of curves.keys()) {
    const gap = Math.max(GAP.least, gaps[station] ?? Infinity);
    for (const [layer, topM] of topsM.entries()) {
      const first = station * nLayers + layer;
      if (layer + 1 < nLayers) links.push({ first, second: first + 1, weight: 1, perDepth: 1 / layerStep });
      if (gap > GAP.greatest) continue;
      const perDepth = (topM + spacingM) / (gap * spacingM);
      const weight = Math.min(SIDEWAYS.greatest, SIDEWAYS.weight * (layerStep * perDepth) ** 2);
      links.push({ first, second: first + nLayers, weight, perDepth });
    }
  }
  return { links, pulls: range(curves.length * nLayers).map(() => PULL), boundaries: 'smooth' };
}

export function lineInverter(
  problem: LineProblem,
  { targetRms, room, support }: { targetRms: number; room: KrylovRoom; support?: Support },
): Inverter<LinearisedMemory> {
  const { curves, topsM, parameters, start } = problem;
  const parts = curves.map(({ station, mode, data }, i) => ({
    simulation: layeredSimulation(data, differences(topsM), impedanceAt(station, mode)),
    firstCell: i * topsM.length,
    shifts: data.map((datum) => (isResistivity(datum) ? parameters.reference.length + i : null)),
  }));
  const indices = new Map(curves.map(({ station }, i) => [station.name, i]));
  const stationOf = ({ station }: Datum) => indices.get(station)!;
  const curveOf = (datum: Datum) => (isResistivity(datum) ? stationOf(datum) : null);
  const { weightsPerSquaredScatter, leastTargetShare } = SEARCH_ON_A_LINE;
  const folding = { weightsPerSquaredScatter, stationOf, curveOf };
  return {
    misfit: constrainedMisfit(joinedSimulation(parts, topsM.length, start.length), problem),
    regulariser: new BandedRegulariser(withBreaks(lineSmoothing(problem), problem.constraints), parameters, room),
    search: linearisedSearch({ robust: true, folding, support, leastTargetShare }),
    start,
    targetRms,
  };
}

export interface LineSounding extends Sounding {
  mode: Mode;
  /** The factor by which its apparent resistivities were too high. */
  shift: number;
}

export function soundingsOf({ curves, topsM, parameters }: LineProblem, iterate: Iterate): LineSounding[] {
  const cells = cellsOf(parameters, iterate.unknowns);
  let firstDatum = 0;
  return curves.map((curve, i) => {
    const predicted = [...iterate.predicted.subarray(firstDatum, firstDatum + curve.data.length)];
    firstDatum += predicted.length;
    return {
      ...curve,
      predicted,
      log10Rho: [...cells.subarray(i * topsM.length, (i + 1) * topsM.length)],
      shift: 10 ** iterate.unknowns[cells.length + i]!,
      rms: rmsOf(curve.data.map((datum, k) => ({ ...datum, predicted: predicted[k]! }))),
      iterations: iterate.iteration,
    };
  });
}

/** With each one's depth of investigation, from the sensitivities of the stations around it. */
export async function withDepths(problem: LineProblem, misfit: DataMisfit, iterate: Iterate): Promise<LineSounding[]> {
  const { curves, topsM, gaps, spacingM } = problem;
  const apartM = (a: number, b: number) => spacingM * sum(gaps.slice(Math.min(a, b), Math.max(a, b)));
  const { residuals } = await misfit.evaluate(iterate.unknowns);
  const investigated = {
    depthsM: [...topsM, 2 * topsM.at(-1)!],
    nStations: curves.length,
    stations: curves.flatMap(({ data }, i) => data.map(() => i)),
    isAround: (station: number, other: number, depthM: number) => apartM(station, other) <= depthM / 2,
  };
  // Outliers hardly shape the model, and so do not dim its view.
  const depthsM = await depthsBySensitivityM(misfit, investigated, robustDeviation([...residuals]));
  return soundingsOf(problem, iterate).map((sounding, i) => ({
    ...sounding,
    depthOfInvestigationM: Math.min(depthsM[i]!, DEPTH_PER_DISTANCE * sourceDistanceM(sounding.station)),
  }));
}
