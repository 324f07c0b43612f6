/** The smoothest layered earth that fits a sounding. */
import { constrainedMisfit, withBreaks, type Constraints } from '../inversion/priors/constraints';
import { isResistivity, type Datum } from '../inversion/data';
import type { KrylovRoom } from '../inversion/search/krylov';
import { isOver, nextIterate } from '../inversion/optimiser';
import { cellsOf, NO_DISTORTION, type Bounds, type Parameters } from '../inversion/parameters';
import { BandedRegulariser, type Smoothing } from '../inversion/regulariser';
import { trialSearch } from '../inversion/search/trial-search';
import { rmsOf } from '../model/fit';
import { range } from '../numerics/arrays';
import { differences } from '../numerics/cells';
import { mean, minimum } from '../numerics/statistics';
import { depthOfInvestigationM, skinDepthM, type SoundingPoint } from '../tensor/impedance';
import { logTopsM } from './likeliest';
import { layeredSimulation } from './simulation';

export interface Occam1DOptions {
  targetRms: number;
  maxIterations: number;
  /** For as many unknowns as there are layers, at `LAYERED_PRECISION`. */
  room: KrylovRoom;
  constraints?: Constraints;
}

export interface Occam1DResult {
  log10Rho: number[];
  rms: number;
  iterations: number;
  /** For each datum. */
  predicted: number[];
}

/** The sensitivities are in double precision. */
export const LAYERED_PRECISION = 1e-13;

/** The first layer is the least skin depth over this, so that it is thinner than the data can resolve. A judgement. */
const LAYERS_PER_LEAST_SKIN_DEPTH = 5;

/** They are wider than rocks, and only keep a wild trial model finite. */
const BOUNDS_LOG10: Bounds = [-4.2, 8.1];

/** Differences alone leave a model's level free, so the top layer is drawn to the reference, too weakly to show. */
const TOP_LAYER_PULL = 1e-10;

/** Layer tops, spaced evenly in log depth down to the depth of investigation. */
export function layerTopsM(points: readonly SoundingPoint[], nLayers: number): number[] {
  const skinDepthsM = points.map((point) => skinDepthM(point.resistivity, point.frequency));
  const firstM = minimum(skinDepthsM) / LAYERS_PER_LEAST_SKIN_DEPTH;
  return logTopsM(firstM, depthOfInvestigationM(points), nLayers);
}

/** First differences. */
function layeredSmoothing(nLayers: number): Smoothing {
  return {
    links: range(nLayers - 1).map((first) => ({ first, second: first + 1, weight: 1, perDepth: 1 })),
    pulls: range(nLayers).map((layer) => (layer === 0 ? TOP_LAYER_PULL : 0)),
    boundaries: 'smooth',
  };
}

export async function invertOccam1D(
  data: readonly Datum[],
  topsM: readonly number[],
  { targetRms, maxIterations, room, constraints }: Occam1DOptions,
): Promise<Occam1DResult> {
  const start = new Float64Array(topsM.length);
  const halfSpace = mean(data.filter(isResistivity).map(({ observed }) => observed));
  const reference = start.map(() => halfSpace);
  const parameters: Parameters = { reference, fixed: new Map(), bounds: BOUNDS_LOG10, distortion: NO_DISTORTION };
  const misfit = constrainedMisfit(layeredSimulation(data, differences(topsM)), { data, parameters, constraints });
  const regulariser = new BandedRegulariser(withBreaks(layeredSmoothing(topsM.length), constraints), parameters, room);
  const inverter = { misfit, regulariser, search: trialSearch, start, targetRms };

  const iterates = [await nextIterate(inverter, [])];
  while (!isOver(iterates, maxIterations)) iterates.push(await nextIterate(inverter, iterates));

  const { unknowns, predicted: withLogs } = iterates.at(-1)!;
  const predicted = [...withLogs.subarray(0, data.length)];
  const rms = rmsOf(data.map((datum, i) => ({ ...datum, predicted: predicted[i]! })));
  const nModels = new Set(iterates.map((iterate) => iterate.unknowns)).size;
  return { log10Rho: [...cellsOf(parameters, unknowns)], rms, iterations: nModels - 1, predicted };
}
