/**
 * Separates values at stations into ground, which is continuous from station to station, and shift, which is not:
 * factorial kriging (Matheron 1982), applied to static shift after the cokriging of Tournerie, Chouteau and Marcotte
 * (2007, Geophysics 72, F25). The size of each part is found by restricted maximum likelihood.
 */
import { distanceM, neighbourSearch, typicalSpacingM, type MapPoint } from '../../geometry/map-points';
import { range, repeated } from '../../numerics/arrays';
import { cholesky, solveFactored } from '../../numerics/cholesky';
import { climbGrid } from '../../numerics/grid-climb';
import { dot } from '../../numerics/matrix';
import { median, sum } from '../../numerics/statistics';
import type { Level } from './surface-level';

/** How much the ground and the shift vary, as standard deviations of log10 ρ. */
export interface Prior {
  groundSigma: number;
  /** The distance over which the ground is correlated. */
  rangeM: number;
  shiftSigma: number;
}

export interface FittedPrior {
  prior: Prior;
  logLikelihood: number;
}

// The priors that are tried. They run from nothing to well past what surveys show; the steps between are judgements.
const SHIFT_SIGMAS = [0, 0.01, 0.02, 0.035, 0.05, 0.07, 0.1, 0.14, 0.18, 0.23, 0.3, 0.4, 0.55, 0.75];
const GROUND_SIGMAS = [0.02, 0.05, 0.1, 0.2, 0.35, 0.6, 1];

/** In station spacings. Ground that varied over less than the shortest could not be told from shift. */
const RANGES_IN_SPACINGS = [3, 6, 12, 30];

/** A station is kriged from this many of the nearest. The cost grows as its cube. */
const PATCH_SIZE = 32;

/** The prior is chosen from at most this many patches, so that its cost does not grow with the survey. */
const MAX_SAMPLE_PATCHES = 4;

/** Varying ground is accepted when it makes the values e² times as likely: chance runs among shifts seldom do. */
const LOG_EVIDENCE_FOR_GEOLOGY = 2;

/** Some neighbouring stations, and how alike the ground under them is expected to be. */
class Patch {
  private readonly correlations = new Map<number, Float64Array>();

  constructor(
    readonly stations: readonly number[],
    private readonly points: readonly MapPoint[],
  ) {}

  /** The lower triangle of a Matérn 3/2 correlation. */
  correlation(rangeM: number): Float64Array {
    const known = this.correlations.get(rangeM);
    if (known) return known;
    const places = this.stations.map((station) => this.points[station]!);
    const n = places.length;
    const matrix = new Float64Array(n * n);
    for (let i = 0; i < n; i++) {
      for (let j = 0; j <= i; j++) {
        const lag = (Math.sqrt(3) * distanceM(places[i]!, places[j]!)) / rangeM;
        matrix[i * n + j] = (1 + lag) * Math.exp(-lag);
      }
    }
    this.correlations.set(rangeM, matrix);
    return matrix;
  }
}

/** A value with the variance that its shift has beyond the prior's. */
export interface Observation extends Level {
  extremeVariance: number;
}

/** Ordinary kriging of one patch, whose mean is unknown. C is the covariance, and r the values less their mean. */
function solveKriging(patch: Patch, all: readonly Observation[], prior: Prior) {
  const observations = patch.stations.map((station) => all[station]!);
  const n = observations.length;
  const covariance = patch.correlation(prior.rangeM).slice();
  const groundVariance = prior.groundSigma ** 2;
  for (let k = 0; k < covariance.length; k++) covariance[k]! *= groundVariance;
  for (const [i, { variance, extremeVariance }] of observations.entries()) {
    covariance[i * n + i]! += prior.shiftSigma ** 2 + extremeVariance + variance;
  }

  const factor = cholesky(covariance, n);
  const values = observations.map(({ value }) => value);
  /** C⁻¹ 1 */
  const meanWeights = solveFactored(factor, repeated(1, n));
  /** 1ᵀ C⁻¹ 1 */
  const precisionOfMean = sum(meanWeights);
  const meanValue = dot(meanWeights, values) / precisionOfMean;
  const residuals = values.map((value) => value - meanValue);
  /** C⁻¹ r */
  const weightedResiduals = solveFactored(factor, residuals);
  return { factor, meanWeights, precisionOfMean, residuals, weightedResiduals };
}

/** −(rᵀ C⁻¹ r + ln det C + ln 1ᵀ C⁻¹ 1) / 2, less a constant. */
function restrictedLogLikelihood(patch: Patch, observations: readonly Observation[], prior: Prior): number {
  const n = patch.stations.length;
  const { factor, precisionOfMean, residuals, weightedResiduals } = solveKriging(patch, observations, prior);
  const logDeterminant = 2 * sum(range(n), (i) => Math.log(factor[i * n + i]!));
  return -(dot(residuals, weightedResiduals) + logDeterminant + Math.log(precisionOfMean)) / 2;
}

/** The kriging of any values at one set of stations. */
export class FactorialKriging {
  private readonly nearest: (to: MapPoint, count: number) => number[];
  private readonly spacingM: number;
  private readonly samples: Patch[];

  constructor(private readonly points: readonly MapPoint[]) {
    this.nearest = neighbourSearch(points);
    // Stations that are all repeats of one site have no spacing, and any range will do.
    this.spacingM = typicalSpacingM(points) ?? 1;
    const nPatches = Math.min(MAX_SAMPLE_PATCHES, Math.ceil(points.length / PATCH_SIZE));
    // Stations come in order along the survey, so these are spread through it and hardly overlap.
    this.samples = range(nPatches).map((k) => {
      const size = Math.min(PATCH_SIZE, Math.ceil(points.length / nPatches));
      return this.patchAround(Math.floor(((k + 0.5) * points.length) / nPatches), size);
    });
  }

  /** The other stations that are nearest to one. */
  neighboursOf(station: number, count: number): number[] {
    const nearest = this.nearest(this.points[station]!, count + 1);
    return nearest.filter((other) => other !== station).slice(0, count);
  }

  /** The likeliest prior whose `shiftSigma` is no less than `minShiftSigma`. */
  fit(observations: readonly Observation[], minShiftSigma: number): FittedPrior {
    const allowed = SHIFT_SIGMAS.filter((sigma) => sigma >= minShiftSigma);
    const shiftSigmas = allowed.length > 0 ? allowed : [minShiftSigma];
    const rangesM = RANGES_IN_SPACINGS.map((spacings) => spacings * this.spacingM);
    const climbFrom = (start: Prior, groundSigmas: readonly number[], ranges: readonly number[]) =>
      climbGrid({ shiftSigma: shiftSigmas, groundSigma: groundSigmas, rangeM: ranges }, start, (prior) =>
        sum(this.samples, (patch) => restrictedLogLikelihood(patch, observations, prior)),
      );

    const rangeM = rangesM[1]!;
    const flat = climbFrom({ shiftSigma: median(shiftSigmas), groundSigma: 0, rangeM }, [0], [rangeM]);
    // Start with the ground as varied as the values are, and the shift half as much.
    const spread = flat.place.shiftSigma;
    const varying = climbFrom({ shiftSigma: spread / 2, groundSigma: spread, rangeM }, GROUND_SIGMAS, rangesM);
    const varyingHeight = varying.height - LOG_EVIDENCE_FOR_GEOLOGY;
    if (varyingHeight > flat.height) return { prior: varying.place, logLikelihood: varyingHeight };
    return { prior: flat.place, logLikelihood: flat.height };
  }

  /** The part of each station's value that is shift. */
  shiftsOf(observations: readonly Observation[], prior: Prior): Level[] {
    const solve = (patch: Patch) => ({ patch, ...solveKriging(patch, observations, prior) });
    const isSmall = this.points.length <= 2 * PATCH_SIZE;
    const whole = isSmall ? solve(new Patch(range(this.points.length), this.points)) : undefined;
    return observations.map(({ extremeVariance }, station) => {
      const { patch, factor, meanWeights, precisionOfMean, weightedResiduals } =
        whole ?? solve(this.patchAround(station, PATCH_SIZE));
      const i = patch.stations.indexOf(station);
      const unitVector = patch.stations.map((other) => (other === station ? 1 : 0));
      const precision = solveFactored(factor, unitVector)[i]! - meanWeights[i]! ** 2 / precisionOfMean;
      const shiftVariance = prior.shiftSigma ** 2 + extremeVariance;
      return {
        value: shiftVariance * weightedResiduals[i]!,
        variance: Math.max(0, shiftVariance - shiftVariance ** 2 * precision),
      };
    });
  }

  private patchAround(station: number, size: number): Patch {
    return new Patch([station, ...this.neighboursOf(station, size - 1)], this.points);
  }
}
