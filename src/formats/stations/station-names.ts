import { ascending } from 'd3-array';
import { groupBy } from '../../mt/numerics/arrays';
import type { Station, Survey } from '../../mt/survey/station';

const collator = new Intl.Collator('en', { numeric: true });

/** S2 before S10, and the same on every machine. Names that collate alike, as S01 and S1 do, go by their characters. */
export const naturalOrder = (a: string, b: string): number => collator.compare(a, b) || ascending(a, b);

/** A path without its folders. */
export const baseNameOf = (path: string): string => path.replace(/^.*[\\/]/, '');

/** A path without its folders and its extension. */
export const stemOf = (path: string): string => baseNameOf(path).replace(/(?<=.)\.[^.]*$/, '');

/** A name without what spreadsheets do to it: they change letter case, and turn 007 into 7 and 150 into 150.0. */
export function looseName(name: string): string {
  const plain = name
    .normalize('NFC')
    .trim()
    .toLowerCase()
    .replace(/\.(edi|xml|j|z(mm|ss|rr)|avg)$/, '');
  const isNumber = /^\d+([.,]\d+)?$/.test(plain);
  return isNumber ? String(Number(plain.replace(',', '.'))) : plain;
}

/**
 * Finds the station that a table's row means: by name, else by the file's identifier, else by either loosely.
 * Undefined if it could mean none, or several.
 */
export function stationFinder(stations: Survey): (name: string) => Station | undefined {
  const byName = groupBy(stations, ({ name }) => name);
  const byId = groupBy(stations, ({ id }) => id);
  const byLooseName = groupBy(stations, ({ name }) => looseName(name));
  const byLooseId = groupBy(stations, ({ id }) => looseName(id));
  return (name) => {
    const loose = looseName(name);
    const found = byName.get(name) ?? byId.get(name) ?? byLooseName.get(loose) ?? byLooseId.get(loose);
    return found?.length === 1 ? found[0] : undefined;
  };
}

/** The station's name after its folder's, or failing that with a number. `taken` is in lower case. */
function unusedName({ file, name }: Station, taken: ReadonlySet<string>): string {
  const folder = file.split(/[\\/]/).at(-2);
  let candidate = folder ? `${folder}_${name}` : name;
  for (let copy = 2; taken.has(candidate.toLowerCase()); copy++) candidate = `${name}_${copy}`;
  return candidate;
}

/** Renames, in place, all but the first of any stations that share a name in any letter case. Gives those renamed. */
export function makeNamesUnique(stations: Survey): Station[] {
  const byName = groupBy(stations, ({ name }) => name.toLowerCase());
  const taken = new Set(byName.keys());
  const clashing = [...byName.values()].flatMap((namesakes) => namesakes.slice(1));
  for (const station of clashing) {
    station.name = unusedName(station, taken);
    taken.add(station.name.toLowerCase());
  }
  return clashing;
}
