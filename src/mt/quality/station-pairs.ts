import { inProfileOrder } from '../geometry/layout';
import { sum } from '../numerics/statistics';
import type { Station } from '../survey/station';
import { countValues } from './scores/scores';

/** A station before and after a step. */
export interface StationPair {
  before: Station;
  after: Station;
}

/** Things that each belong to one station, in the order of those stations along the survey. */
export function alongProfile<T>(items: readonly T[], stationOf: (item: T) => Station): T[] {
  const itemOf = new Map(items.map((item) => [stationOf(item), item]));
  return inProfileOrder([...itemOf.keys()]).map((station) => itemOf.get(station)!);
}

export function countLostValues(pairs: readonly StationPair[]): number {
  return sum(pairs.map(({ before, after }) => countValues(before) - countValues(after)));
}
