/** A section's static shifts, as log10 of the factors. They go by station, TE and then TM. */
import { EXTREME_FACTOR } from '../../distortion/survey-correction';
import { modeOf, isResistivity, type Datum } from '../../inversion/data';
import type { Distortion } from '../../inversion/parameters';
import { withMeasured } from '../../inversion/priors/shift-prior';
import type { SolvedShift } from '../../model/inversion';
import { isPresent, range } from '../../numerics/arrays';
import { clamp } from '../../numerics/rounding';
import { indexerOf, type LineData } from '../data/line-data';

const MAX_SOLVED_LOG10 = Math.log10(EXTREME_FACTOR);

export const countShifts = ({ stations }: LineData): number => 2 * stations.length;

/** Gives a datum's shift, or null for one that no shift moves. */
export function shiftIndexer(lineData: LineData): (datum: Datum) => number | null {
  const indicesOf = indexerOf(lineData);
  return (datum) => (isResistivity(datum) ? 2 * indicesOf(datum).station + (modeOf(datum) === 'te' ? 0 : 1) : null);
}

/** In the order of the line's stations, with null for each that is not given. */
export function log10ShiftsOf({ stations }: LineData, given: readonly SolvedShift[] = []): (number | null)[] {
  const byStation = new Map(given.map((shift) => [shift.station, shift]));
  const factors = stations.flatMap(({ name }) => [byStation.get(name)?.te, byStation.get(name)?.tm]);
  return factors.map((factor) => (isPresent(factor) ? Math.log10(factor) : null));
}

export function sectionShifts(
  lineData: LineData,
  areFree: boolean,
  measuredShifts?: readonly SolvedShift[],
): Distortion {
  const given = log10ShiftsOf(lineData, measuredShifts);
  const used = new Set(lineData.data.map(shiftIndexer(lineData)));
  const usedIndices = range(given.length).filter((index) => used.has(index));
  return withMeasured(given, usedIndices, areFree);
}

/**
 * A curve is moved as far as it takes, so that one wild level cannot bend the model. Only a plausible part of that move
 * counts as its static shift. The rest is `unexplained`, and stays in the misfit.
 */
export function splitShift({ reference, measured }: Distortion, index: number, unknown: number) {
  const whole = reference[index]! + unknown;
  const shift = measured.has(index) ? whole : clamp(whole, -MAX_SOLVED_LOG10, MAX_SOLVED_LOG10);
  return { shift, unexplained: whole - shift };
}
