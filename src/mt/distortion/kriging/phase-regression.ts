/**
 * A shift has nothing to do with the phases. So whatever part of a station's level its phases predict, as those of the
 * other stations predict theirs, is ground: a thicker cover, say, which lowers a whole curve and also bends it.
 */
import { least } from 'd3-array';
import { cholesky, solveFactored } from '../../numerics/cholesky';
import { dot } from '../../numerics/matrix';
import { sum } from '../../numerics/statistics';

/** The ridges that are tried, as fractions of the features' mean sum of squares. */
const RIDGES = [0.003, 0.03, 0.3];

/** A fit is used if it predicts this share of the variance at stations that it has not seen. Chance seldom does. */
const MIN_PREDICTED_SHARE = 0.25;

/** Each coefficient needs this many stations. A judgement. */
const MIN_STATIONS_PER_FEATURE = 2.5;

interface PhaseFit {
  coefficients: Float64Array;
  /** The sum of squares of the errors when each station in turn is left out. */
  leaveOneOutSquares: number;
}

function ridgeFit(features: readonly number[][], values: readonly number[], ridge: number): PhaseFit {
  const size = features[0]!.length;
  const normal = new Float64Array(size * size);
  const rightSide = new Float64Array(size);
  for (const [station, row] of features.entries()) {
    for (let i = 0; i < size; i++) {
      rightSide[i]! += row[i]! * values[station]!;
      for (let j = 0; j <= i; j++) normal[i * size + j]! += row[i]! * row[j]!;
    }
  }
  for (let i = 0; i < size; i++) normal[i * size + i]! += ridge;
  const factor = cholesky(normal, size);
  const coefficients = solveFactored(factor, rightSide);
  const leaveOneOutSquares = sum(features, (row, station) => {
    const leverage = dot(row, solveFactored(factor, row));
    return ((values[station]! - dot(row, coefficients)) / (1 - leverage)) ** 2;
  });
  return { coefficients, leaveOneOutSquares };
}

/**
 * The coefficients of a ridge regression of `values` on `features`, with one row for each station and no constant.
 * Null unless it predicts a good part of them.
 */
export function regressOnPhases(features: readonly number[][], values: readonly number[]): Float64Array | null {
  const size = features[0]!.length;
  const meanSquares = sum(features, (row) => dot(row, row)) / size;
  if (features.length < MIN_STATIONS_PER_FEATURE * size || !(meanSquares > 0)) return null;
  const fits = RIDGES.map((ridge) => ridgeFit(features, values, ridge * meanSquares));
  const best = least(fits, ({ leaveOneOutSquares }) => leaveOneOutSquares)!;
  return best.leaveOneOutSquares < (1 - MIN_PREDICTED_SHARE) * dot(values, values) ? best.coefficients : null;
}
