/**
 * Digital filters for Hankel transforms (Ghosh 1971, Geophysical Prospecting 19, 192; Johansen and Sørensen 1979, ibid.
 * 27, 876). The weights come from the Mellin transform of the Bessel function, so they can be had for any radius on one
 * grid of wavenumbers. A whole wire, loop or waveform then takes one set of weights.
 */
import { range } from '../numerics/arrays';
import { sum } from '../numerics/statistics';

/** Wavenumbers, or angular frequencies, evenly spaced in log. */
export interface FilterGrid {
  points: Float64Array;
  /** In natural logarithms. */
  step: number;
}

/** One transform of a sum of them. */
export interface Term {
  radius: number;
  coefficient: number;
}

export function filterGrid(least: number, greatest: number, perDecade: number): FilterGrid {
  const step = Math.LN10 / perDecade;
  const count = Math.ceil(Math.log(greatest / least) / step) + 1;
  return { step, points: Float64Array.from(range(count), (i) => least * Math.exp(i * step)) };
}

/** From this real part on, three terms of Stirling's series are good to 1e-12. */
const STIRLING_FROM = 16;

/** The argument of Γ(x + iy), unwrapped. */
function gammaArgument(x: number, y: number): number {
  const far = x + STIRLING_FROM;
  const modulus = Math.hypot(far, y);
  const angle = Math.atan2(y, far);
  const term = (power: number) => -Math.sin(power * angle) / modulus ** power;
  const stirling = (far - 0.5) * angle + y * Math.log(modulus) - y + term(1) / 12 - term(3) / 360 + term(5) / 1260;
  return stirling - sum(range(STIRLING_FROM), (i) => Math.atan2(y, x + i));
}

/** The spectrum is cut at the grid's Nyquist limit, by an edge that is this share of the limit wide. */
const EDGE_SHARE = 0.15;

/** Its samples lie so far apart that the weights repeat only after 27 decades. */
const SPECTRUM_STEP = 0.1;

/** The edge has fallen to 1e-12 so many of its widths from the limit. */
const EDGE_WIDTHS = 7;

/** 1 up to the limit and 0 beyond, with the edge of an error function, so that the weights die away as a Gaussian. */
function spectralWindow(limit: number): Float64Array {
  const width = EDGE_SHARE * limit;
  const count = Math.ceil((limit + EDGE_WIDTHS * width) / SPECTRUM_STEP);
  const falls = range(count).map((i) => Math.exp(-((((i + 0.5) * SPECTRUM_STEP - limit) / width) ** 2) / 2));
  const total = sum(falls);
  let left = total;
  return Float64Array.from(falls, (fall) => {
    const share = left / total;
    left -= fall;
    return share;
  });
}

/** The weights w for which Σ wₙ K(λₙ) is the sum over the terms of coefficient × ∫ K(λ) J(λ radius) dλ. */
export function besselWeights({ points, step }: FilterGrid, order: number, terms: readonly Term[]): Float64Array {
  const weights = new Float64Array(points.length);
  const logPoints = points.map(Math.log);
  for (const [i, share] of spectralWindow(Math.PI / step).entries()) {
    const k = i * SPECTRUM_STEP;
    // ∫ x^ik J(x) dx has a modulus of 1, and this argument.
    const mellin = k * Math.LN2 + 2 * gammaArgument((order + 1) / 2, k / 2);
    let re = 0;
    let im = 0;
    for (const { radius, coefficient } of terms) {
      const angle = mellin - k * Math.log(radius);
      re += (coefficient / radius) * Math.cos(angle);
      im += (coefficient / radius) * Math.sin(angle);
    }
    const factor = ((i === 0 ? 0.5 : 1) * share * SPECTRUM_STEP * step) / Math.PI;
    for (const [n, logPoint] of logPoints.entries()) {
      weights[n]! += factor * (re * Math.cos(k * logPoint) + im * Math.sin(k * logPoint));
    }
  }
  return weights;
}

/** The same for ∫ K(ω) sin(ω t) dω, with the times as the radii. */
export function sineWeights(grid: FilterGrid, terms: readonly Term[]): Float64Array {
  // sin x = √(πx/2) J½(x)
  const scaled = terms.map(({ radius, coefficient }) => ({ radius, coefficient: coefficient * Math.sqrt(radius) }));
  return besselWeights(grid, 0.5, scaled).map((weight, n) => weight * Math.sqrt((Math.PI * grid.points[n]!) / 2));
}

const GAUSS_RULE = [
  { at: -0.8611363115940526, weight: 0.3478548451374538 },
  { at: -0.3399810435848563, weight: 0.6521451548625461 },
  { at: 0.3399810435848563, weight: 0.6521451548625461 },
  { at: 0.8611363115940526, weight: 0.3478548451374538 },
];

/** Gauss's four points on each of some equal panels. The weights add up to the length. */
export function gaussPoints(from: number, to: number, nPanels: number): { at: number; weight: number }[] {
  const halfWidth = (to - from) / nPanels / 2;
  return range(nPanels).flatMap((panel) =>
    GAUSS_RULE.map(({ at, weight }) => ({ at: from + (2 * panel + 1 + at) * halfWidth, weight: weight * halfWidth })),
  );
}
