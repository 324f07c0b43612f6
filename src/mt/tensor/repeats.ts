/** The one rule for a frequency that a station has twice, as where two bands or decimation levels overlap. */
import { isPresent } from '../numerics/arrays';
import { sum } from '../numerics/statistics';
import { FREQUENCY_TOLERANCE } from '../survey/frequencies';
import {
  COMPONENTS,
  IMPEDANCE,
  keepFrequencies,
  measuredAt,
  TIPPER,
  type Component,
  type Station,
} from '../survey/station';
import { rotateTo } from './rotation';

/** The indices of a falling list, in groups that differ only by rounding. */
function sameFrequencies(frequencies: readonly number[]): number[][] {
  const groups: number[][] = [];
  for (const [index, frequency] of frequencies.entries()) {
    const last = groups.at(-1);
    const isSame = last && Math.abs(frequencies[last[0]!]! / frequency - 1) <= FREQUENCY_TOLERANCE;
    if (isSame) last.push(index);
    else groups.push([index]);
  }
  return groups;
}

/** The estimate with more values comes first, then the one with more errors, and then the more precise. */
function compareEstimates({ values, errors }: Station, components: readonly Component[], a: number, b: number): number {
  const nValues = (index: number) => components.filter((component) => values[component][index]).length;
  const errorsAt = (index: number) => components.map((component) => errors[component][index]).filter(isPresent);
  const variance = (index: number) => sum(errorsAt(index), (error) => error ** 2);
  return nValues(b) - nValues(a) || errorsAt(b).length - errorsAt(a).length || variance(a) - variance(b);
}

/** The indices that have values, best first. Rows without any take no part, and stay if there are no others. */
function rankedEstimates(station: Station, group: readonly number[]): number[] {
  const measured = group.filter((index) => measuredAt(station, index));
  return measured.sort((a, b) => compareEstimates(station, IMPEDANCE, a, b) || compareEstimates(station, TIPPER, a, b));
}

/** Fills the gaps at one frequency of `result` from a station of one frequency, in place. */
function fillGaps(result: Station, index: number, other: Station): void {
  const { values, errors } = rotateTo(other, result.rotation[index]!);
  for (const component of COMPONENTS) {
    if (result.values[component][index]) continue;
    result.values[component][index] = values[component][0]!;
    result.errors[component][index] = errors[component][0]!;
  }
}

/** Whether some component has two values at one frequency. */
export function hasRepeats(station: Station): boolean {
  const repeatedIn = (group: number[], component: Component) =>
    group.filter((index) => isPresent(station.values[component][index])).length > 1;
  return sameFrequencies(station.frequencies).some(
    (group) => group.length > 1 && COMPONENTS.some((component) => repeatedIn(group, component)),
  );
}

/**
 * Keeps the best estimate at each frequency, and fills its gaps from the others. They are not averaged, since they come
 * from the same time series and their errors are not independent.
 */
export function withoutRepeats(station: Station): Station {
  const groups = sameFrequencies(station.frequencies);
  if (groups.length === station.frequencies.length) return station;
  const rows = groups.flatMap((group) => {
    const ranked = rankedEstimates(station, group);
    return ranked.length > 0 ? [ranked] : group.map((index) => [index]);
  });
  const best = rows.map((ranked) => ranked[0]!);
  const result = keepFrequencies(station, best);
  for (const [index, ranked] of rows.entries()) {
    for (const other of ranked.slice(1)) fillGaps(result, index, keepFrequencies(station, [other]));
  }
  return result;
}
