/** log10 ρ stays between bounds because the unknown is another number, which equals it until it nears one. */
export type Bounds = readonly [low: number, high: number];

/** The unknown and log10 ρ part this far from a bound, or a quarter of the way to the other if that is less. */
const MARGIN_LOG10 = 0.3;

/** A value on a bound would have an endless unknown, which could never leave it. */
const MAX_SATURATION = 0.9;

function interiorOf([low, high]: Bounds, value: number): { nearest: number; margin: number } {
  const margin = Math.min(MARGIN_LOG10, (high - low) / 4);
  return { nearest: Math.min(Math.max(value, low + margin), high - margin), margin };
}

export function bounded(unknown: number, bounds: Bounds): { value: number; slope: number } {
  const { nearest, margin } = interiorOf(bounds, unknown);
  const saturation = Math.tanh((unknown - nearest) / margin);
  return { value: nearest + margin * saturation, slope: 1 - saturation ** 2 };
}

export function unbounded(value: number, bounds: Bounds): number {
  const { nearest, margin } = interiorOf(bounds, value);
  const saturation = Math.min(Math.max((value - nearest) / margin, -MAX_SATURATION), MAX_SATURATION);
  return nearest + margin * Math.atanh(saturation);
}
