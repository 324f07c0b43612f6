/**
 * The static shifts of the stations that have no measured one, from those that have. Once corrected, these show each
 * property of the ground free of shift. It is carried to the other stations, and trusted as far as it predicts the
 * measured stations from each other.
 */
import { layoutOf, type PlacedStation } from '../geometry/layout';
import { distanceM, neighbourSearch, REPEAT_DISTANCE_M } from '../geometry/map-points';
import { isPresent, range } from '../numerics/arrays';
import { significant } from '../numerics/rounding';
import { mean, minimum, sum } from '../numerics/statistics';
import { MODES, type Mode, type Survey } from '../survey/station';
import { soundingCurve } from '../tensor/impedance';
import { curveGridOf } from './curve-grid';
import { referencesOf } from './shift-references';
import type { ShiftFactors } from './static-shift';
import { surfaceLevelEstimator } from './kriging/surface-level';

/** By station and mode: log10 of its shift plus that of something which neighbours share. */
type Candidate = readonly Record<Mode, number | null>[];

const N_NEIGHBOURS = 4;

/** Few measured stations may agree by chance, so a candidate counts as having missed once more, by this much. */
const ASSUMED_MISS_LOG10 = 0.15;

/** Candidates share most of their errors, so the best must count for far more than its variance alone would give it. */
const WEIGHT_POWER = 3;

function candidatesOf(placed: readonly PlacedStation[]): Candidate[] {
  const curves = placed.map(({ station }) => ({ xy: soundingCurve(station, 'xy'), yx: soundingCurve(station, 'yx') }));
  const grid = curveGridOf(curves);
  // Shifts may be alike themselves, as on one kind of soil.
  const nothing = placed.map(() => ({ xy: 0, yx: 0 }));
  if (grid.frequencies.length === 0) return [nothing];
  const levelOf = surfaceLevelEstimator();
  const levels = curves.map(({ xy, yx }) => ({ xy: levelOf(xy), yx: levelOf(yx) }));
  const { references } = referencesOf(grid, levels);
  const valuesOf = ({ readings }: (typeof references)[number]) =>
    readings.map(({ xy, yx }) => ({ xy: xy?.value ?? null, yx: yx?.value ?? null }));
  return [nothing, ...references.map(valuesOf)];
}

/** The stations are in the axes of the `measured` factors. Those without a position get none. */
export function tiedShifts(survey: Survey, measured: readonly ShiftFactors[]): ShiftFactors[] {
  const { placed } = layoutOf(survey);
  const factorsOf = new Map(measured.map((factors) => [factors.station, factors]));
  const known = placed.map(({ station }) => factorsOf.get(station.name));
  const tied = range(placed.length).filter((i) => known[i]);
  if (tied.length === 0) return [];
  const nearest = neighbourSearch(tied.map((i) => placed[i]!));
  const neighbours = placed.map((point, own) => {
    const others = nearest(point, N_NEIGHBOURS + 1).map((k) => tied[k]!);
    return others.filter((other) => other !== own).slice(0, N_NEIGHBOURS);
  });

  function shiftBy(candidate: Candidate, own: number, mode: Mode): number | null {
    const shared = neighbours[own]!.flatMap((other) => {
      const [value, factor] = [candidate[other]![mode], known[other]![mode]];
      const weight = Math.max(REPEAT_DISTANCE_M, distanceM(placed[own]!, placed[other]!)) ** -2;
      return value === null || factor === null ? [] : { weight, value: value - Math.log10(factor) };
    });
    const value = candidate[own]![mode];
    if (value === null || shared.length === 0) return null;
    return value - sum(shared, (one) => one.weight * one.value) / sum(shared, (one) => one.weight);
  }

  const judged = candidatesOf(placed).map((candidate) => {
    const missesAt = (own: number) =>
      MODES.map((mode) => {
        const [shift, factor] = [shiftBy(candidate, own, mode), known[own]![mode]];
        return shift === null || factor === null ? null : shift - Math.log10(factor);
      });
    const misses = [ASSUMED_MISS_LOG10, ...tied.flatMap(missesAt).filter(isPresent)];
    return { candidate, variance: mean(misses.map((miss) => miss ** 2)) };
  });

  function estimateAt(own: number, mode: Mode) {
    const estimates = judged.flatMap(({ candidate, variance }) => {
      const shift = shiftBy(candidate, own, mode);
      return shift === null ? [] : { shift, variance, weight: variance ** -WEIGHT_POWER };
    });
    if (estimates.length === 0 || soundingCurve(placed[own]!.station, mode).length === 0) return null;
    const averageOf = (valueOf: (one: (typeof estimates)[number]) => number) =>
      sum(estimates, (one) => one.weight * valueOf(one)) / sum(estimates, (one) => one.weight);
    const centre = averageOf(({ shift }) => shift);
    const variance = minimum(estimates.map((one) => one.variance)) + averageOf(({ shift }) => (shift - centre) ** 2);
    return { factor: significant(10 ** centre, 6), error: significant(Math.sqrt(variance), 3) };
  }

  return placed.flatMap(({ station }, own) => {
    const [xy, yx] = known[own] ? [] : MODES.map((mode) => estimateAt(own, mode));
    if (!xy && !yx) return [];
    const factors = { xy: xy?.factor ?? null, yx: yx?.factor ?? null, axes: station.rotation[0]! };
    return { station: station.name, ...factors, xyLog10Error: xy?.error ?? null, yxLog10Error: yx?.error ?? null };
  });
}
