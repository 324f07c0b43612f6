import { minIndex, least } from 'd3-array';
import { groupBy, indicesWhere, isPresent } from '../numerics/arrays';
import { differences } from '../numerics/cells';
import { weightedSum, type Complex } from '../numerics/complex';
import { localFitCoefficients } from '../numerics/local-fit';
import { significant } from '../numerics/rounding';
import { maximum, median, medianOrNull, sum } from '../numerics/statistics';
import { commonFrequencies, FREQUENCY_TOLERANCE_DECADES } from '../survey/frequencies';
import {
  COMPONENTS,
  emptyCurves,
  isTipper,
  measuredAt,
  type Component,
  type Station,
  type Survey,
} from '../survey/station';
import { ASSUMED_RELATIVE_ERROR, relativeError } from '../tensor/magnitude';
import { inConstantAxes } from '../tensor/rotation';

export interface DecimationOptions {
  nPerDecade: number;
  method: 'bin' | 'pick';
  /** Values whose tensor is less than this many times its error are not used. */
  snrThreshold: number;
}

/**
 * The widest step in frequency that is interpolated across. It is less than two of the station's usual steps, so that
 * one missing frequency is already a gap. The exact figures are judgements.
 */
const MAX_STEP = { usualSteps: 1.6, decades: 0.5 };

/** Stands in for a tipper's error, in the weights, where the file gives none. A judgement: it is a usual error floor. */
const ASSUMED_TIPPER_ERROR = 0.03;

/** One measured frequency for each bin: of those that many stations have, the nearest to the bin's centre. */
export function chooseFrequencies(survey: Survey, nPerDecade: number): number[] {
  const inBinWidths = (frequency: number) => nPerDecade * Math.log10(frequency);
  const bins = groupBy(commonFrequencies(survey), ({ frequency }) => Math.round(inBinWidths(frequency)));
  return [...bins].map(([centre, candidates]) => {
    const maxCount = maximum(candidates.map(({ count }) => count));
    const widespread = candidates.filter(({ count }) => count >= maxCount / 2);
    return least(widespread, ({ frequency }) => Math.abs(inBinWidths(frequency) - centre))!.frequency;
  });
}

/** How far from a target frequency values may be taken, in decades. */
interface Reach {
  halfBinWidth: number;
  maxStep: number;
}

/**
 * Which of the `usable` indices may stand for a target frequency: never a set that would need extrapolation or span a
 * gap. `offsets` are all of the station's frequencies, in decades above the target.
 */
function sourceIndices(offsets: readonly number[], usable: readonly number[], reach: Reach): number[] {
  const inBin = usable.filter((i) => Math.abs(offsets[i]!) <= reach.halfBinWidth);
  const binHasHigher = inBin.some((i) => offsets[i]! > FREQUENCY_TOLERANCE_DECADES);
  const binHasLower = inBin.some((i) => offsets[i]! < -FREQUENCY_TOLERANCE_DECADES);
  if (binHasHigher && binHasLower) return inBin;

  const exact = usable.find((i) => Math.abs(offsets[i]!) <= FREQUENCY_TOLERANCE_DECADES);
  if (exact !== undefined) return [exact];

  const higher = usable.findLast((i) => offsets[i]! > 0);
  if (higher === undefined) return [];
  const lower = higher + 1;
  const canInterpolate = usable.includes(lower) && offsets[higher]! - offsets[lower]! <= reach.maxStep;
  return canInterpolate ? [higher, lower] : [];
}

/** Which frequencies may be used, and the inverse variance of each. */
interface Weighting {
  accepted: boolean[];
  weights: number[];
}

function impedanceWeighting(station: Station, snrThreshold: number): Weighting {
  const errors = station.frequencies.map((_, i) => relativeError(station, i));
  const usualError = medianOrNull(errors) ?? ASSUMED_RELATIVE_ERROR;
  return {
    accepted: errors.map((error) => (error ?? 0) * snrThreshold <= 1),
    weights: errors.map((error) => 1 / (error ?? usualError) ** 2),
  };
}

function tipperWeighting({ frequencies, errors }: Station): Weighting {
  const variance = (error: number | null | undefined) => (error ?? ASSUMED_TIPPER_ERROR) ** 2;
  return {
    accepted: frequencies.map(() => true),
    weights: frequencies.map((_, i) => 1 / (variance(errors.tx[i]) + variance(errors.ty[i]))),
  };
}

/** One component at a target frequency, from a weighted straight line through its values at `sources`. */
function interpolate(
  station: Station,
  component: Component,
  sources: readonly { index: number; offset: number; weight: number }[],
): { value: Complex; error: number | null } {
  const offsets = sources.map(({ offset }) => offset);
  const weights = sources.map(({ weight }) => weight);
  let coefficients = localFitCoefficients(offsets, weights, 1);
  if (!isTipper(component)) {
    // The line goes through Z/√f, which is level over a half-space, so each value is scaled by √(target / f).
    coefficients = coefficients.map((coefficient, k) => coefficient * 10 ** (-offsets[k]! / 2));
  }
  const values = sources.map(({ index }) => station.values[component][index]!);
  const value = weightedSum(values, coefficients);

  const errors = sources.map(({ index }) => station.errors[component][index]);
  if (!errors.every(isPresent)) return { value, error: null };
  const variance = sum(errors, (error, k) => (coefficients[k]! * error) ** 2);
  return { value, error: Math.sqrt(variance) };
}

/** Correlations change slowly with frequency, so those of the nearest one serve. */
function nearestCorrelations(
  { correlations, frequencies }: Station,
  targets: readonly number[],
): Station['correlations'] {
  if (!correlations) return undefined;
  return targets.map((target) => {
    const nearest = minIndex(frequencies, (frequency) => Math.abs(Math.log(frequency / target)));
    return correlations[nearest] ?? null;
  });
}

function emptyResult(station: Station, frequencies: readonly number[], options: DecimationOptions): Station {
  const how = options.method === 'bin' ? 'binning' : 'picking';
  return {
    ...station,
    frequencies: [...frequencies],
    rotation: frequencies.map(() => station.rotation[0] ?? 0),
    values: emptyCurves(frequencies.length),
    errors: emptyCurves(frequencies.length),
    correlations: nearestCorrelations(station, frequencies),
    history: [...station.history, `Decimated to ${significant(options.nPerDecade)} periods a decade by ${how}.`],
  };
}

/**
 * A station at the given frequencies. Each value is an error-weighted straight line in log frequency through Z/√f
 * (or the tipper) within its bin. All elements share their weights, so the result is the same in any axes.
 */
export function resample(original: Station, frequencies: readonly number[], options: DecimationOptions): Station {
  const station = inConstantAxes(original);
  const logFrequencies = station.frequencies.map(Math.log10);
  const usualStep = -median(differences(logFrequencies));
  const reach: Reach = {
    halfBinWidth: options.method === 'bin' ? 0.5 / options.nPerDecade : 0,
    maxStep: Math.min(MAX_STEP.decades, MAX_STEP.usualSteps * usualStep),
  };
  const forImpedance = impedanceWeighting(station, options.snrThreshold);
  const forTipper = tipperWeighting(station);
  // A station that cannot be rotated may still change axes within the band.
  const inFirstAxes = (i: number) => station.rotation[i] === station.rotation[0];

  const result = emptyResult(station, frequencies, options);
  for (const component of COMPONENTS) {
    const { accepted, weights } = isTipper(component) ? forTipper : forImpedance;
    const present = indicesWhere(station.values[component], isPresent);
    const usable = present.filter((i) => accepted[i] && inFirstAxes(i));
    if (usable.length === 0) continue;

    for (const [target, frequency] of frequencies.entries()) {
      const logTarget = Math.log10(frequency);
      const offsets = logFrequencies.map((logFrequency) => logFrequency - logTarget);
      const indices = sourceIndices(offsets, usable, reach);
      if (indices.length === 0) continue;
      const sources = indices.map((index) => ({ index, offset: offsets[index]!, weight: weights[index]! }));
      const { value, error } = interpolate(station, component, sources);
      result.values[component][target] = value;
      result.errors[component][target] = error;
    }
  }
  return result;
}

export interface PeriodCoverage {
  periodS: number;
  nStations: number;
  /** Whether under half of the stations have data at this period. */
  deadBand: boolean;
}

/** For a survey whose stations all have these frequencies. */
export function periodCoverage(survey: Survey, frequencies: readonly number[]): PeriodCoverage[] {
  return frequencies.map((frequency, i) => {
    const nStations = survey.filter((station) => measuredAt(station, i)).length;
    return { periodS: 1 / frequency, nStations, deadBand: nStations < survey.length / 2 };
  });
}
