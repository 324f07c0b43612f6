/** Values with large error bars. Such a value is at fault only if it also lies off the curve: otherwise its error is a weight. */
import { indicesWhere, isPresent, runsWhere } from '../numerics/arrays';
import { abs, type Complex } from '../numerics/complex';
import { clamp } from '../numerics/rounding';
import { median, rms } from '../numerics/statistics';
import { COMPONENTS, isOffDiagonal, isTipper, MODES, type Component, type Station } from '../survey/station';
import { impedanceScale, relativeError } from '../tensor/magnitude';
import { percent, type Flag } from './flag';
import { curvePoints, predictAt, type CurvePoint, type Prediction } from './smooth-curve';

/** A noisy band's relative errors pass both of these. Both are judgements. */
const NOISY_BAND = {
  /** Smaller errors are usable, however much better the rest of the station is. */
  minRelativeError: 0.15,
  timesMedianError: 5,
};

/** Beyond this the error in resistivity is as large as the resistivity. */
export const DEFAULT_MAX_RELATIVE_ERROR = 0.5;

/** How far from the curve, as a fraction of its size, a value may lie and still be on it. All are judgements. */
const ON_CURVE = {
  /** Three times a usual error floor of 5 %. */
  always: 0.15,
  /** Values that scatter as much as their error bars say lie about twice this far off. */
  shareOfError: 2 / 3,
  /** Nearly a factor of 2 in resistivity. */
  atMost: 0.3,
};

/** The curve at a value is fitted to this many of the nearest other values. A judgement. */
const CURVE_POINTS = 6;

/** Fewer values cannot tell a bend in the curve from scatter. */
const MIN_CURVE_POINTS = 4;

/** A curve says nothing of a value that is further than this from all of its points. A judgement. */
const MAX_REACH_DECADES = 0.6;

/** What a value's error is judged against. Diagonal elements and the tipper may well be zero, so not against themselves. */
function referenceSize(component: Component, value: Complex, tensorSize: number | null): number | null {
  if (isTipper(component)) return 1;
  if (isOffDiagonal(component)) return abs(value);
  return tensorSize;
}

function errorOverSize(station: Station, component: Component, index: number): number | null {
  const value = station.values[component][index];
  const error = station.errors[component][index];
  if (!value || !error) return null;
  const size = referenceSize(component, value, impedanceScale(station, index));
  return size ? error / size : null;
}

const decadesBetween = (a: CurvePoint, b: CurvePoint): number => Math.abs(a.logFrequency - b.logFrequency);

/** The points that the curve at `point` is fitted to, in order of frequency. */
function nearestTo(point: CurvePoint, others: readonly CurvePoint[]): CurvePoint[] {
  const byDistance = others.toSorted((a, b) => decadesBetween(point, a) - decadesBetween(point, b));
  return byDistance.slice(0, CURVE_POINTS).toSorted((a, b) => a.index - b.index);
}

function withinReach(point: CurvePoint, others: readonly CurvePoint[]): CurvePoint[] {
  return others.filter((other) => decadesBetween(point, other) <= MAX_REACH_DECADES);
}

/** Whether a curve through `others` reaches a value from both sides, and so is no extrapolation. */
function liesBetween(point: CurvePoint, others: readonly CurvePoint[]): boolean {
  const near = withinReach(point, others);
  return near.some(({ index }) => index < point.index) && near.some(({ index }) => index > point.index);
}

function distanceOverSize(point: CurvePoint, component: Component, { re, im }: Prediction): number | null {
  const size = referenceSize(component, [re, im], point.size);
  return size ? Math.hypot(point.re - re, point.im - im) / size : null;
}

const equalErrors = (): number => 1;

/** The distance from a line through the nearest values with smaller errors. */
function departureFromBetter(point: CurvePoint, component: Component, better: readonly CurvePoint[]): number | null {
  if (better.length < CURVE_POINTS || withinReach(point, better).length === 0) return null;
  const prediction = predictAt(point.logFrequency, nearestTo(point, better), equalErrors, 1);
  return distanceOverSize(point, component, prediction);
}

/** Leave-one-out: the distance from a quadratic through a value's neighbours, however large their own errors. */
function departureFromNeighbours(point: CurvePoint, component: Component, curve: readonly CurvePoint[]): number | null {
  const others = curve.filter((other) => other !== point);
  if (others.length < MIN_CURVE_POINTS || withinReach(point, others).length === 0) return null;
  const prediction = predictAt(point.logFrequency, nearestTo(point, others), equalErrors, 2);
  const distance = distanceOverSize(point, component, prediction);
  if (distance === null) return null;
  // Part of the distance is the neighbours' scatter, and at the end of a curve it is the larger part.
  return distance / Math.sqrt(1 + prediction.variance);
}

/** By index, how far each `doubted` value lies off the curve, over its size. Null where there is no curve to go by. */
function departures(points: readonly CurvePoint[], component: Component, doubted: readonly number[]) {
  const better = points.filter(({ index }) => !doubted.includes(index));
  const judged = points.filter(({ index }) => doubted.includes(index));
  function departure(point: CurvePoint): number | null {
    const fromBetter = departureFromBetter(point, component, better);
    if (fromBetter !== null && liesBetween(point, better)) return fromBetter;
    // An extrapolated line misses every bend, so it can clear a value but not condemn it.
    const fromNeighbours = departureFromNeighbours(point, component, points);
    if (fromNeighbours === null) return null;
    return Math.min(fromNeighbours, fromBetter ?? Infinity);
  }
  return new Map(judged.map((point) => [point.index, departure(point)]));
}

function isOnCurve(distance: number, error: number): boolean {
  return distance <= clamp(ON_CURVE.shareOfError * error, ON_CURVE.always, ON_CURVE.atMost);
}

function departureText(distance: number | null): string {
  return distance === null ? 'no values nearby to compare with' : `${percent(distance)} off the curve`;
}

/** A `limit` that the user gave holds for every value. The default holds only for those that lie off the curve. */
export function highErrorFlags(station: Station, limit: number | undefined): Flag[] {
  const maxError = limit ?? DEFAULT_MAX_RELATIVE_ERROR;
  const pointsOf = curvePoints(station);
  const flags: Flag[] = [];
  for (const component of COMPONENTS) {
    const errors = station.frequencies.map((_, index) => errorOverSize(station, component, index) ?? 0);
    const large = indicesWhere(errors, (error) => error > maxError);
    if (large.length === 0) continue;
    const distances = departures(pointsOf(component), component, large);
    for (const index of large) {
      const distance = distances.get(index) ?? null;
      const isOffCurve = distance !== null && !isOnCurve(distance, errors[index]!);
      if (limit === undefined && !isOffCurve) continue;
      const evidence = `error ${percent(errors[index]!)}, over ${percent(maxError)}; ${departureText(distance)}`;
      flags.push({ index, component, reason: 'high_error', evidence });
    }
  }
  return flags;
}

/** Runs of two or more frequencies whose errors are above `limit`. One without errors neither belongs to a run nor breaks it. */
function noisyRuns(errors: readonly (number | null)[], limit: number): number[][] {
  const runs = runsWhere(indicesWhere(errors, isPresent), (index) => errors[index]! > limit);
  return runs.filter((run) => run.length >= 2);
}

/** The runs of frequencies whose errors are far above the station's usual error, and whose values scatter off the curve. */
export function noisyBandFlags(station: Station): Flag[] {
  const errors = station.frequencies.map((_, index) => relativeError(station, index));
  const usualError = median(errors.filter(isPresent));
  const runs = noisyRuns(errors, Math.max(NOISY_BAND.minRelativeError, NOISY_BAND.timesMedianError * usualError));
  if (runs.length === 0) return [];
  const pointsOf = curvePoints(station);
  const byMode = MODES.map((mode) => departures(pointsOf(mode), mode, runs.flat()));

  return runs.flatMap((run) => {
    const distances = run.flatMap((index) => byMode.map((ofMode) => ofMode.get(index))).filter(isPresent);
    if (distances.length === 0) return [];
    const scatter = rms(distances);
    if (isOnCurve(scatter, rms(run.map((index) => errors[index]!)))) return [];
    return run.map((index): Flag => {
      const error = `error ${percent(errors[index]!)} against the station's usual ${percent(usualError)}`;
      const evidence = `${error}, in a run of ${run.length}; ${departureText(scatter)}`;
      return { index, component: null, reason: 'dead_band', evidence };
    });
  });
}
