/** Values that QC suspects but keeps, which a solver should trust less. */
import { range, runsWhere } from '../numerics/arrays';
import type { Station } from '../survey/station';
import { valueKey, valuesOf, type Flag, type FlagReason } from './flag';

/** These could be the earth's own doing, so a person must decide on any that are not masked. */
export const SUSPICIONS: readonly FlagReason[] = ['transition_zone', 'suspect_near_field', 'off_curve'];

/**
 * The masked station, with the bands that hold a suspect value which the user has not said to keep. A band is of all
 * elements, since later steps mix them, and reaches halfway to the next frequency, since they resample.
 */
export function withSuspectBands(clean: Station, flags: readonly Flag[], keptByUser: ReadonlySet<string>): Station {
  const values = flags.filter(({ reason }) => SUSPICIONS.includes(reason)).flatMap((flag) => valuesOf(clean, flag));
  const undecided = values.filter(({ index, component }) => !keptByUser.has(valueKey(index, component)));
  if (undecided.length === 0) return clean;

  const { frequencies } = clean;
  const indices = new Set(undecided.map(({ index }) => index));
  const halfwayHz = (index: number, step: number, beyond: number) => {
    const next = frequencies[index + step];
    return next === undefined ? beyond * frequencies[index]! : Math.sqrt(frequencies[index]! * next);
  };
  const runs = runsWhere(range(frequencies.length), (index) => indices.has(index));
  const suspectBands = runs.map((run): [number, number] => [halfwayHz(run.at(-1)!, 1, 0.5), halfwayHz(run[0]!, -1, 2)]);
  return { ...clean, suspectBands };
}
