/** Steps in a sounding curve that are too abrupt for a layered earth. */
import { pairs } from 'd3-array';
import { DEG, wrapAngle } from '../../numerics/angles';
import { windowAround } from '../../numerics/arrays';
import { abs } from '../../numerics/complex';
import { clamp } from '../../numerics/rounding';
import { median, robustDeviation } from '../../numerics/statistics';
import type { SoundingPoint } from '../../tensor/impedance';

/** No value is taken to be better than this fraction of |Z|, whatever its error bar says. As in the test for outliers. */
const ERROR_FLOOR = 0.02;

/** The scatter at a point is measured over this many points on each side. A judgement. */
const SCATTER_HALF_WINDOW = 7;

/** A running median over this many points on each side takes out a spike of as many points. */
const SPIKE_POINTS = 2;

/** The limits are exact in 1-D only. They are widened by this factor for other earths. A judgement. */
const ALLOWANCE = 1.25;

/** Where a phase nears 0° or 90° the limits close to nothing. They are never taken narrower than this far from either. */
const MIN_PHASE_MARGIN_DEG = 10;

/** A finding of a band: one value of one mode, and why. */
export interface BandFault {
  index: number;
  evidence: string;
}

export const decadesBetween = (a: SoundingPoint, b: SoundingPoint): number =>
  Math.abs(Math.log10(a.frequency / b.frequency));

/** Of ln |Z| or of the phase in radians. */
export const errorOf = (point: SoundingPoint): number => Math.max(point.relativeError ?? 0, ERROR_FLOOR);

/** The real and the imaginary part of ln Z at `to`, less that at `from`, leaving out the √f of a half-space. */
function logChange(from: SoundingPoint, to: SoundingPoint): [amplitude: number, phase: number] {
  return [Math.log(to.resistivity / from.resistivity) / 2, wrapAngle(to.phaseDeg - from.phaseDeg) * DEG];
}

/** The second differences of ln |Z| and of the phase, at each inner point. */
function bendsOf(curve: readonly SoundingPoint[]): number[][] {
  const changes = pairs(curve, logChange);
  return pairs(changes, (before, after) => [after[0] - before[0], after[1] - before[1]]);
}

/** The standard deviation of one value. A second difference has 1 + 4 + 1 times its variance. */
function scatterFrom(bends: readonly number[][]): number {
  // This is called at every point of every curve, and `flat` is many times slower.
  const values = ([] as number[]).concat(...bends);
  return values.length > 0 ? robustDeviation(values) / Math.sqrt(6) : 0;
}

/** The curve with each error raised to the scatter of the whole, since error bars often understate that. */
export function withUsualScatter(curve: readonly SoundingPoint[]): SoundingPoint[] {
  const scatter = scatterFrom(bendsOf(curve));
  return curve.map((point) => ({ ...point, relativeError: Math.max(errorOf(point), scatter) }));
}

/**
 * The curve as it is searched for steps. A running median takes out spikes, and leaves a step as sharp as it was. Each
 * error is raised to the scatter around it.
 */
export function despiked(curve: readonly SoundingPoint[]): SoundingPoint[] {
  const bends = bendsOf(curve);
  return curve.map((point, k) => {
    const window = windowAround(curve, k, Math.min(SPIKE_POINTS, k, curve.length - 1 - k));
    const scatter = scatterFrom(windowAround(bends, k - 1, SCATTER_HALF_WINDOW));
    return {
      ...point,
      resistivity: median(window.map((other) => other.resistivity)),
      phaseDeg: median(window.map((other) => other.phaseDeg)),
      relativeError: Math.max(errorOf(point), scatter),
    };
  });
}

/**
 * By how many standard deviations the change from the first point of a stretch to its last exceeds what a layered
 * earth allows. With D = d ln Z / d ln f, that is |D| ≤ sin φ and |D − 1| ≤ cos φ (Weidelt 1972, Z. Geophys. 38, 257).
 */
export function stepSigmas(stretch: readonly SoundingPoint[]): number {
  const from = stretch[0]!;
  const to = stretch.at(-1)!;
  const phasesDeg = stretch.map((point) => point.phaseDeg);
  const span = Math.log(from.frequency / to.frequency);
  const [amplitude, phase] = logChange(from, to);
  const highestDeg = clamp(Math.max(...phasesDeg), MIN_PHASE_MARGIN_DEG, 90);
  const lowestDeg = clamp(Math.min(...phasesDeg), 0, 90 - MIN_PHASE_MARGIN_DEG);
  const excess = Math.max(
    abs([amplitude - span / 2, phase]) - ALLOWANCE * span * Math.sin(highestDeg * DEG),
    abs([amplitude + span / 2, phase]) - ALLOWANCE * span * Math.cos(lowestDeg * DEG),
  );
  return excess / Math.sqrt(errorOf(from) ** 2 + errorOf(to) ** 2);
}
