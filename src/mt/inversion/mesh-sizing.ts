import { roundToTenth, significant } from '../numerics/rounding';
import { median, quantile, sum } from '../numerics/statistics';
import { skinDepthM } from '../tensor/impedance';

/** What the data say about how fine and how large a mesh must be. */
export interface DepthScales {
  /** The median apparent resistivity. */
  resistivity: number;
  leastSkinDepthM: number;
  greatestSkinDepthM: number;
}

/** Quantiles stand for the least and greatest skin depth, so that one wild value cannot size the mesh. A judgement. */
const LOW_QUANTILE = 0.02;
const HIGH_QUANTILE = 0.98;

/** A tipper alone gives no resistivity, so this usual starting value stands in. */
export const NOMINAL_RESISTIVITY = 100;

const MIN_CELL_M = 0.1;

export function depthScales(points: readonly { resistivity: number; frequency: number }[]): DepthScales {
  const skinDepthsM = points.map(({ resistivity, frequency }) => skinDepthM(resistivity, frequency));
  const medianLog10Rho = median(points.map((point) => Math.log10(point.resistivity)));
  return {
    resistivity: significant(10 ** medianLog10Rho, 3),
    leastSkinDepthM: quantile(skinDepthsM, LOW_QUANTILE),
    greatestSkinDepthM: quantile(skinDepthsM, HIGH_QUANTILE),
  };
}

/** A size that the solvers' files hold exactly: three digits, and a whole number of decimetres. */
export function roundCellSize(sizeM: number): number {
  return Math.max(MIN_CELL_M, roundToTenth(significant(sizeM, 3)));
}

/** Sizes that grow from `firstM` by the factor `growth`, until they span `totalM` and there are `minCount` of them. */
export function growingCells(firstM: number, growth: number, totalM: number, minCount = 1): number[] {
  const sizesM: number[] = [];
  let nextM = firstM;
  while (sizesM.length < minCount || sum(sizesM) < totalM) {
    sizesM.push(roundCellSize(nextM));
    nextM *= growth;
  }
  return sizesM;
}
