/**
 * How the errors of one frequency's elements go together. Correlations are kept, and not covariances, so that they stay
 * true when a step scales or floors the errors.
 */
import type { Correlations, Component } from './station';

/** The pairs that a change of axes mixes. */
export const CORRELATED_PAIRS = [
  ['xx', 'xy'],
  ['xx', 'yx'],
  ['xx', 'yy'],
  ['xy', 'yx'],
  ['xy', 'yy'],
  ['yx', 'yy'],
  ['tx', 'ty'],
] as const;

export function correlationOf(correlations: Correlations, a: Component, b: Component): number {
  if (a === b) return 1;
  const index = CORRELATED_PAIRS.findIndex(
    (pair) => (pair[0] === a && pair[1] === b) || (pair[0] === b && pair[1] === a),
  );
  return correlations[index] ?? 0;
}

/** Two channels' powers, and the real part of their cross power. */
export interface PairPowers {
  xx: number;
  yy: number;
  xy: number;
}

/** 0 for powers that are unknown, or that no two signals could have. */
function coefficientOf(powers: PairPowers | null): number {
  if (!powers) return 0;
  const coefficient = powers.xy / Math.sqrt(powers.xx * powers.yy);
  return Math.abs(coefficient) < 1 ? coefficient : 0;
}

/**
 * Cov(Zᵢⱼ, Zₖₗ) = Nᵢₖ Sⱼₗ, for the electric residuals N and the inverse signal power S (Eisel and Egbert 2001, Geophys.
 * J. Int. 144, 65). The imaginary parts of N and S cancel in every product L Z R of real matrices, and are left out.
 */
export function regressionCorrelations(
  residual: PairPowers | null,
  inverseSignal: PairPowers | null,
  tipperInverseSignal = inverseSignal,
): Correlations | null {
  const ofRows = coefficientOf(residual);
  const ofColumns = coefficientOf(inverseSignal);
  const ofBoth = ofRows * ofColumns;
  const correlations = [ofColumns, ofRows, ofBoth, ofBoth, ofRows, ofColumns, coefficientOf(tipperInverseSignal)];
  return correlations.some((coefficient) => coefficient !== 0) ? correlations : null;
}
