import { quantile, sum } from '../numerics/statistics';

/** A residual counts in proportion, and no longer squared, beyond this many times the usual one (Huber 1964). */
const HUBER_LIMIT = 2.5;

/**
 * The usual residual is the standard deviation of a Gaussian that has the same size at this quantile. With the median,
 * all the stations that a 2-D model suits less well would pass for outliers.
 */
const SCALE = { quantile: 0.9, nDeviations: 1.645 };

export interface RobustWeights {
  /** What each residual is multiplied by. */
  weights: Float64Array;
  /** What outliers add to the mean square of the weighted residuals, beyond what they would at the limit. */
  excess: number;
}

/** A poor fit makes every residual large, and that alone makes no outlier. */
export function robustWeights(
  residuals: Float64Array,
  { robust, targetRms }: { robust: boolean; targetRms: number },
): RobustWeights {
  const usual = quantile(Array.from(residuals, Math.abs), SCALE.quantile) / SCALE.nDeviations;
  const limit = robust ? HUBER_LIMIT * Math.max(targetRms, usual) : Infinity;
  const outliers = residuals.map(Math.abs).filter((size) => size > limit);
  return {
    weights: residuals.map((residual) => Math.sqrt(Math.min(1, limit / Math.abs(residual)))),
    excess: sum(outliers, (size) => limit * (size - limit)) / residuals.length,
  };
}
