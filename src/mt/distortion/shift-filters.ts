import { distanceM, neighbourSearch, type MapPoint } from '../geometry/map-points';
import { groupBy, isPresent } from '../numerics/arrays';
import { hanning, localFitCoefficients, tricube } from '../numerics/local-fit';
import { dot } from '../numerics/matrix';
import { mean, median, robustDeviation, sum } from '../numerics/statistics';
import type { SoundingPoint } from '../tensor/impedance';
import type { Level } from './kriging/surface-level';

export type SpatialFilter = 'ama' | 'loess' | 'refmedian' | 'bilateral';

export interface PlacedCurve extends MapPoint {
  /** Distance along the line, or null where the survey is no profile. */
  offsetM: number | null;
  curve: SoundingPoint[];
}

/** One station of a window, as seen from the station at its centre. */
interface Neighbour {
  log10Rho: number;
  /** The distance as a fraction of the window's radius. */
  distance: number;
  offsetM: number;
}

/** A curve's mean log10 resistivity, by bin of frequency. */
type BinnedCurve = Map<number, number>;

/** Stations need not share their frequencies, so they are compared in bins. The width is a judgement. */
const BINS_PER_DECADE = 4;

/** The bilateral filter's tolerance of differences in log10 ρ: twice the window's scatter, and at least 12 %. A judgement. */
const BILATERAL_WIDTH = { sigmas: 2, minLog10: 0.05 };

/** Keeps a window's radius above zero where all of its stations are at one place. */
const MIN_RADIUS_M = 1;

function weightedMean(neighbours: readonly Neighbour[], weightOf: (neighbour: Neighbour) => number): number {
  return sum(neighbours, (neighbour) => weightOf(neighbour) * neighbour.log10Rho) / sum(neighbours, weightOf);
}

/** A Hanning window that adapts to the station spacing (after Torres-Verdín and Bostick 1992, Geophysics 57, 603). */
function adaptiveMovingAverage(neighbours: readonly Neighbour[]): number {
  return weightedMean(neighbours, ({ distance }) => hanning(distance));
}

/** A local straight line with tricube weights (Cleveland 1979, JASA 74, 829). */
function loessAverage(neighbours: readonly Neighbour[]): number {
  const offsetsM = neighbours.map(({ offsetM }) => offsetM);
  const weights = neighbours.map(({ distance }) => tricube(distance));
  const values = neighbours.map(({ log10Rho }) => log10Rho);
  return dot(localFitCoefficients(offsetsM, weights, 1), values);
}

/** Neighbours count less the more they differ, which keeps contacts (Tomasi and Manduchi 1998, ICCV, 839). */
function bilateralAverage(neighbours: readonly Neighbour[], ownLog10Rho: number): number {
  const scatter = robustDeviation(neighbours.map(({ log10Rho }) => log10Rho));
  const width = Math.max(BILATERAL_WIDTH.minLog10, BILATERAL_WIDTH.sigmas * scatter);
  // A Gaussian in distance, of half the window's radius, times a Gaussian in the difference.
  return weightedMean(neighbours, ({ distance, log10Rho }) =>
    Math.exp(-2 * distance ** 2 - ((log10Rho - ownLog10Rho) / width) ** 2 / 2),
  );
}

const WINDOW_AVERAGES = { ama: adaptiveMovingAverage, loess: loessAverage, bilateral: bilateralAverage };

function binCurve(curve: readonly SoundingPoint[]): BinnedCurve {
  const binned: BinnedCurve = new Map();
  for (const [bin, points] of groupBy(curve, (point) => Math.round(BINS_PER_DECADE * Math.log10(point.frequency)))) {
    binned.set(bin, mean(points.map((point) => Math.log10(point.resistivity))));
  }
  return binned;
}

/** The survey's median curve, in the bins that two or more stations have (after Jones 1988, Geophysics 53, 967). */
function medianCurve(curves: readonly BinnedCurve[]): BinnedCurve {
  const reference: BinnedCurve = new Map();
  for (const bin of new Set(curves.flatMap((curve) => [...curve.keys()]))) {
    const values = curves.map((curve) => curve.get(bin)).filter(isPresent);
    if (values.length > 1) reference.set(bin, median(values));
  }
  return reference;
}

interface BinnedStation extends PlacedCurve {
  binned: BinnedCurve;
}

/** The average curve of a window around one station, in the bins that it and another have. `window` is nearest first. */
function windowCurve(
  centre: BinnedStation,
  window: readonly BinnedStation[],
  filter: keyof typeof WINDOW_AVERAGES,
  halfWindow: number,
): BinnedCurve {
  // The radius reaches one spacing past the furthest station, so that its weight is not zero.
  const radiusM = ((halfWindow + 1) / halfWindow) * Math.max(MIN_RADIUS_M, distanceM(centre, window.at(-1)!));
  const average: BinnedCurve = new Map();
  for (const [bin, ownLog10Rho] of centre.binned) {
    const neighbours = window
      .filter((other) => other.binned.has(bin))
      .map((other) => ({
        log10Rho: other.binned.get(bin)!,
        distance: distanceM(centre, other) / radiusM,
        offsetM: (other.offsetM ?? 0) - (centre.offsetM ?? 0),
      }));
    if (neighbours.length > 1) average.set(bin, WINDOW_AVERAGES[filter](neighbours, ownLog10Rho));
  }
  return average;
}

/** The median, over frequency, of a station's departure from an average curve; null if they share no bin. */
function shiftFrom(average: BinnedCurve, station: BinnedStation, window: readonly BinnedStation[]): Level | null {
  const departures: number[] = [];
  for (const [bin, log10Rho] of station.binned) {
    if (average.has(bin)) departures.push(log10Rho - average.get(bin)!);
  }
  if (departures.length === 0) return null;

  // The average itself is as uncertain as the mean of the window's stations, judged at their highest frequencies.
  const topLevels = window.map(({ binned }) => [...binned.values()][0]).filter(isPresent);
  const varianceOfAverage = robustDeviation(topLevels) ** 2 / topLevels.length;
  return { value: median(departures), variance: robustDeviation(departures) ** 2 + varianceOfAverage };
}

/** One mode's shifts: each station's departure from a spatial average, or with `refmedian` from the whole survey's. */
export function filterShifts(
  curves: readonly PlacedCurve[],
  filter: SpatialFilter,
  halfWindow: number,
): (Level | null)[] {
  const stations = curves.map((placed): BinnedStation => ({ ...placed, binned: binCurve(placed.curve) }));
  const surveyMedian = medianCurve(stations.map(({ binned }) => binned));
  const nearest = neighbourSearch(stations);
  return stations.map((station) => {
    const window = nearest(station, 2 * halfWindow + 1).map((k) => stations[k]!);
    const average = filter === 'refmedian' ? surveyMedian : windowCurve(station, window, filter, halfWindow);
    return shiftFrom(average, station, window);
  });
}
