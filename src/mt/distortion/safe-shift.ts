/** How much of an estimate of static shift is applied. */
import { harmlessShare } from './neighbour-scatter';
import type { ShiftEstimate } from './static-shift';
import { areNegligible } from './survey-correction';

/** The share of kriging's estimate that does no harm, given how it changes the differences between neighbours. */
export function safeShare(
  { factors, looksLikeGround }: ShiftEstimate,
  bands: Parameters<typeof harmlessShare>[0],
): number {
  return areNegligible(factors) || looksLikeGround ? 0 : harmlessShare(bands);
}
