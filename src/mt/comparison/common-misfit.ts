/** Misfits that can be compared. A higher error floor lowers the RMS of the very same model, and so does less data. */
import { modeOf } from '../inversion/data';
import { rmsBy, rmsOf } from '../model/fit';
import type { FitRow } from '../model/inversion';
import { minimum } from '../numerics/statistics';

type Fit = readonly FitRow[];

/** Fewer data in common than this share of the smallest fit would not speak for the models. A judgement. */
const MIN_COMMON_SHARE = 0.5;

/** Solvers' files round frequencies and values. */
const DIGITS = 4;

const datumOf = ({ station, frequency, component }: FitRow): string =>
  `${component} ${frequency.toPrecision(DIGITS)} ${station}`;

/** In other axes, or after another correction, a datum has another value, which the first one's error does not go with. */
const readingOf = (row: FitRow): string => `${row.observed.toPrecision(DIGITS)} ${datumOf(row)}`;

function smallestErrors(fits: readonly Fit[]): Map<string, number> {
  const errors = new Map<string, number>();
  for (const row of fits.flat()) {
    const reading = readingOf(row);
    errors.set(reading, Math.min(row.error, errors.get(reading) ?? Infinity));
  }
  return errors;
}

/**
 * Each fit's RMS over the stations, frequencies and components that all have, each value with the smallest error that
 * any fit gave it. Null if those are too few.
 */
export function commonMisfits(fits: readonly Fit[]): { misfits: number[]; nData: number } | null {
  const [first = [], ...others] = fits.map((fit) => new Set(fit.map(datumOf)));
  const common = new Set([...first].filter((datum) => others.every((data) => data.has(datum))));
  if (common.size === 0 || common.size < MIN_COMMON_SHARE * minimum(fits.map((fit) => fit.length))) return null;

  const errors = smallestErrors(fits);
  const misfits = fits.map((fit) => {
    const rows = fit.filter((row) => common.has(datumOf(row)));
    return rmsOf(rows.map((row) => ({ ...row, error: errors.get(readingOf(row))! })));
  });
  return { misfits, nData: common.size };
}

export const rmsByMode = (fit: Fit): Map<string, number> =>
  new Map(rmsBy(fit, modeOf).map(({ key, rms }) => [key, rms]));
