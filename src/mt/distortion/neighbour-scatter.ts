/**
 * The check of a static-shift correction. A true shift is the same at every period, so removing it brings neighbouring
 * stations together in every band. Taking cover for shift does that at short periods, and parts them at long ones.
 */
import { layoutOf } from '../geometry/layout';
import { neighbourSearch, type MapPoint } from '../geometry/map-points';
import { isPresent } from '../numerics/arrays';
import { significant } from '../numerics/rounding';
import { median, rms } from '../numerics/statistics';
import { MODES, type Mode, type Survey } from '../survey/station';
import { soundingCurve } from '../tensor/impedance';
import { inAxes } from '../tensor/rotation';
import { curveGridOf, splitIntoBands } from './curve-grid';
import type { ShiftFactors } from './static-shift';

export const BANDS = ['short', 'middle', 'long'] as const;

/** The RMS difference of log10 of the apparent resistivity between neighbours, in one third of the periods. */
export interface BandScatter {
  band: (typeof BANDS)[number];
  fromPeriodS: number;
  toPeriodS: number;
  before: number;
  after: number;
}

/** One mode of two neighbouring stations, in log10 of the first over the second. */
interface Comparison {
  /** Of their resistivities, by frequency. */
  differences: number[];
  /** Of their factors. */
  shift: number;
}

export interface ComparedBand extends Omit<BandScatter, 'before' | 'after'> {
  comparisons: Comparison[];
}

/** The shares of an estimate that are tried in turn. Less than half is not worth applying. A judgement. */
const SHARES = [1, 0.75, 0.5];

const DIGITS = 3;

/** On a line these are the stations on each side. */
const N_NEIGHBOURS = 2;

function neighbourPairs(points: readonly MapPoint[]): [number, number][] {
  const nearest = neighbourSearch(points);
  const pairs = new Map<string, [number, number]>();
  for (const [station, point] of points.entries()) {
    const others = nearest(point, N_NEIGHBOURS + 1).filter((other) => other !== station);
    for (const other of others.slice(0, N_NEIGHBOURS)) {
      const pair: [number, number] = [Math.min(station, other), Math.max(station, other)];
      pairs.set(pair.join(), pair);
    }
  }
  return [...pairs.values()];
}

/** How neighbours with factors differ in each band, in the factors' axes. A band that no two share is left out. */
export function compareNeighbours(survey: Survey, allFactors: readonly ShiftFactors[]): ComparedBand[] {
  const factorsOf = new Map(allFactors.map((factors) => [factors.station, factors]));
  const points = layoutOf(survey).placed.filter(({ station }) => factorsOf.has(station.name));
  const factors = points.map(({ station }) => factorsOf.get(station.name)!);
  const turned = points.map(({ station }, i) => inAxes(station, factors[i]!.axes));
  const grid = curveGridOf(turned.map((one) => ({ xy: soundingCurve(one, 'xy'), yx: soundingCurve(one, 'yx') })));
  if (grid.frequencies.length === 0) return [];
  const pairs = neighbourPairs(points);

  function compare([first, second]: [number, number], mode: Mode, indices: readonly number[]): Comparison {
    const differences = indices.map((k) => {
      const own = grid.curves[first]![mode][k];
      const other = grid.curves[second]![mode][k];
      return own && other ? own.log10Rho - other.log10Rho : null;
    });
    const shift = Math.log10((factors[first]![mode] ?? 1) / (factors[second]![mode] ?? 1));
    return { differences: differences.filter(isPresent), shift };
  }

  const periodAt = (k: number) => significant(1 / grid.frequencies[k]!, DIGITS);
  return splitIntoBands(grid, BANDS.length).flatMap((indices, b) => {
    const all = pairs.flatMap((pair) => MODES.map((mode) => compare(pair, mode, indices)));
    const comparisons = all.filter(({ differences }) => differences.length > 0);
    if (comparisons.length === 0) return [];
    return { band: BANDS[b]!, fromPeriodS: periodAt(indices[0]!), toPeriodS: periodAt(indices.at(-1)!), comparisons };
  });
}

/** The sizes of the differences that are left when `share` of the factors is removed. */
function differencesLeft({ comparisons }: ComparedBand, share: number): number[] {
  return comparisons.flatMap(({ differences, shift }) => differences.map((one) => Math.abs(one - share * shift)));
}

export function scatterByBand(bands: readonly ComparedBand[], share: number): BandScatter[] {
  return bands.map((compared) => ({
    band: compared.band,
    fromPeriodS: compared.fromPeriodS,
    toPeriodS: compared.toPeriodS,
    before: significant(rms(differencesLeft(compared, 0)), DIGITS),
    after: significant(rms(differencesLeft(compared, share)), DIGITS),
  }));
}

/** The RMS is ruled by the few worst stations, so the median has to agree, for the typical one. */
function partsNeighbours(band: ComparedBand, share: number): boolean {
  const before = differencesLeft(band, 0);
  const after = differencesLeft(band, share);
  return rms(after) > rms(before) || median(after) > median(before);
}

/** The greatest share of the factors that parts neighbours at neither middle nor long periods; 0 if there is none. */
export function harmlessShare(bands: readonly ComparedBand[]): number {
  const deeper = bands.filter(({ band }) => band !== 'short');
  return SHARES.find((share) => !deeper.some((band) => partsNeighbours(band, share))) ?? 0;
}

/** The middle and long bands whose scatter a correction has raised. */
export const worsenedBands = (scatter: readonly BandScatter[]): BandScatter[] =>
  scatter.filter(({ band, before, after }) => band !== 'short' && after > before);
