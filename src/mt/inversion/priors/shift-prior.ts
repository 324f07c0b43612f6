/** What makes some static shifts less likely than others. The constants are judgements; docs/benchmarks.md says which. */
import { dot } from '../../numerics/matrix';
import { robustDeviation, sum } from '../../numerics/statistics';
import type { Distortion } from '../parameters';

/**
 * The weight of a squared log10 shift. It falls beyond a size (Cauchy), so that one wild curve does not bend the model.
 * Where all shifts are large none is wild, and the size grows with their spread, or they would soak up the geology.
 */
const SHIFT = { weight: 3, leastSize: 0.5, sizePerSpread: 5 };

/** The data hardly tell a shift of all stations from a change of scale, so unless some are measured their mean is held this many times harder. */
const MEAN_SHIFT_STIFFNESS = 30;

/** A quadratic penalty on log10 of the shifts. Its matrix is W½ S⁻² W½, where W has the weights and S is `stiffen`. */
export interface ShiftPrior {
  weights: Float64Array;
  of(shifts: Float64Array): number;
  /** Shrinks, in place, the part of a vector that would move the mean. */
  stiffen(vector: Float64Array): void;
}

/** The robust standard deviation of the log10 shifts that are solved for. */
export const spreadOfShifts = (shifts: Float64Array, { solved }: Distortion): number =>
  robustDeviation([...shifts.filter((_, index) => solved.has(index))]) || 0;

/** It stands for the true penalty near these unknowns, which are the first of the distortion's. */
export function shiftPriorAround(shifts: Float64Array, distortion: Distortion): ShiftPrior {
  const { solved, measured } = distortion;
  const wildShift = Math.max(SHIFT.leastSize, SHIFT.sizePerSpread * spreadOfShifts(shifts, distortion));
  const weights = shifts.map((shift) => SHIFT.weight / (1 + (shift / wildShift) ** 2));
  const meanWeights = weights.map((weight, index) => (measured.size === 0 && solved.has(index) ? weight : 0));
  const totalWeight = sum(meanWeights) || 1;
  const meanDirection = meanWeights.map((weight) => Math.sqrt(weight / totalWeight));
  return {
    weights,
    of: (at) =>
      sum(weights, (weight, i) => weight * at[i]! ** 2) +
      (MEAN_SHIFT_STIFFNESS * dot(meanWeights, at) ** 2) / totalWeight,
    stiffen(vector) {
      const change = (1 / Math.sqrt(1 + MEAN_SHIFT_STIFFNESS) - 1) * dot(meanDirection, vector);
      for (let i = 0; i < vector.length; i++) vector[i]! += change * meanDirection[i]!;
    },
  };
}

/** Shifts that were not measured are drawn to the mean of those that were, and of this many more of 1. A judgement. */
const N_ASSUMED_UNSHIFTED = 4;

/** `given` has log10 of each shift that was measured, and `used` the indices of those that some datum depends on. */
export function withMeasured(given: readonly (number | null)[], used: readonly number[], areFree: boolean): Distortion {
  const measured = used.filter((index) => given[index] !== null);
  const solved = areFree ? used.filter((index) => given[index] === null) : [];
  const usual = areFree ? sum(measured, (index) => given[index]) / (measured.length + N_ASSUMED_UNSHIFTED) : 0;
  const reference = Float64Array.from(given, (shift) => shift ?? usual);
  return { reference, measured: new Set(measured), solved: new Set(solved) };
}
