/** What the user has said of single values. They are named by frequency, which outlasts a change to the period range. */
import { TYPED_TOLERANCE } from '../../formats/tables/masks/mask-bands';
import { indicesOf, type MaskRule } from '../../mt/quality/user-masks';
import { COMPONENTS, type Component, type Station } from '../../mt/survey/station';

export type Action = MaskRule['action'];

/** By `markKey`, or by `WHOLE_STATION`. */
export type Marks = Record<string, Action>;

/** Its mark lies over those of the values, which are there again once it is taken off. */
export const WHOLE_STATION = 'station';

export const markAt = (marks: Marks, key: string): Action | undefined => marks[WHOLE_STATION] ?? marks[key];

/** In the file's own axes. */
export const markKey = (frequency: number, component: Component): string => `${frequency} ${component}`;

function parseMarkKey(key: string): { frequency: number; component: Component } {
  const [frequency, component] = key.split(' ');
  return { frequency: Number(frequency), component: component as Component };
}

/** The keys of the measured values among some frequencies and components. */
export function keysAt(
  station: Station,
  indices: Iterable<number>,
  components: readonly Component[] = COMPONENTS,
): string[] {
  return [...indices].flatMap((index) => {
    const measured = components.filter((component) => station.values[component][index]);
    return measured.map((component) => markKey(station.frequencies[index]!, component));
  });
}

/** A row of the table cannot tell two frequencies within its tolerance apart, so they are edited together. */
export function valuesMeantBy(station: Station, key: string): string[] {
  const { frequency, component } = parseMarkKey(key);
  if (!COMPONENTS.includes(component)) return [];
  const band = { lowestHz: frequency * (1 - TYPED_TOLERANCE), highestHz: frequency * (1 + TYPED_TOLERANCE) };
  return keysAt(station, indicesOf(station, band) as number[], [component]);
}

const ORIGIN = 'a row of masks.csv';

export function rulesOf({ [WHOLE_STATION]: ofStation, ...ofValues }: Marks): MaskRule[] {
  const rules = Object.entries(ofValues).map(([key, action]): MaskRule => {
    const { frequency, component } = parseMarkKey(key);
    return { action, component, band: { lowestHz: frequency, highestHz: frequency }, origin: ORIGIN };
  });
  return ofStation ? [...rules, { action: ofStation, component: null, band: null, origin: ORIGIN }] : rules;
}

function valueMarksOf(station: Station, rules: readonly MaskRule[]): Marks {
  const marks: Marks = {};
  for (const { action, band, component } of rules) {
    const indices = band ? (indicesOf(station, band) as number[]) : station.frequencies.keys();
    for (const key of keysAt(station, indices, component ? [component] : COMPONENTS)) marks[key] = action;
  }
  return marks;
}

/** Where several rules name one value, the last holds. */
export function marksOf(station: Station, rules: readonly MaskRule[]): Marks {
  const last = rules.at(-1);
  if (!last || last.band || last.component) return valueMarksOf(station, rules);
  return { ...valueMarksOf(station, rules.slice(0, -1)), [WHOLE_STATION]: last.action };
}
