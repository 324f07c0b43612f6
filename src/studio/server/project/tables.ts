/** The stations' edits as the tables that the qc and static_shift steps take. */
import { parse } from 'csv-parse/sync';
import { rewriteCsvRows, writeCsv } from '../../../formats/tables/csv';
import { escapeFormula } from '../../../formats/tables/formulas';
import { readMasks } from '../../../formats/tables/masks/masks';
import { readShiftFactors } from '../../../formats/tables/shift-factors';
import { COMPONENTS, type Component, type Station, type Survey } from '../../../mt/survey/station';
import { editsOf, type Edits, type StationEdits } from '../../shared/edits';
import { keysAt, markKey, marksOf, WHOLE_STATION, type Action, type Marks } from '../../shared/marks';

export const TABLE_FILES = { masks: 'masks.csv', factors: 'factors.csv' };

export type TableTexts = Record<keyof typeof TABLE_FILES, string>;

interface MaskRow {
  station: string;
  frequency?: number;
  component?: Component;
  action: Action;
}

/** Undefined unless all the values have one and the same. */
function sharedAction(marks: Marks, keys: readonly string[]): Action | undefined {
  const action = marks[keys[0] ?? ''];
  return keys.every((key) => marks[key] === action) ? action : undefined;
}

/** One row stands for a whole component or frequency where it can, so that people can read the table. The station's own comes last. */
function maskRows(station: Station, marks: Marks): MaskRow[] {
  const { name, frequencies } = station;
  const rows: MaskRow[] = [];
  const mixed: Component[] = [];
  for (const component of COMPONENTS) {
    const action = sharedAction(marks, keysAt(station, frequencies.keys(), [component]));
    if (action) rows.push({ station: name, component, action });
    else mixed.push(component);
  }
  for (const [index, frequency] of frequencies.entries()) {
    const ofFrequency = sharedAction(marks, keysAt(station, [index]));
    const marked = mixed.filter((component) => marks[markKey(frequency, component)]);
    if (ofFrequency && marked.length > 1) {
      rows.push({ station: name, frequency, action: ofFrequency });
      continue;
    }
    for (const component of marked)
      rows.push({ station: name, frequency, component, action: marks[markKey(frequency, component)]! });
  }
  const ofStation = marks[WHOLE_STATION];
  return ofStation ? [...rows, { station: name, action: ofStation }] : rows;
}

export function writeTables(stations: Edits['stations'], survey: Survey): TableTexts {
  const edited = survey
    .filter(({ name }) => stations.has(name))
    .map((station) => ({ station, ...editsOf({ stations }, station.name) }));
  const masks = edited.flatMap(({ station, marks }) => maskRows(station, marks));
  const factors = edited.flatMap(({ station, shift }) => (shift ? [{ station: station.name, ...shift }] : []));
  return {
    masks: writeCsv(['station', 'frequency', 'component', 'action'], masks),
    factors: writeCsv(['station', 'xy', 'yx', 'axes'], factors),
  };
}

export const EMPTY_TABLES = writeTables(new Map(), []);

/**
 * New tables, with the rows that the earlier ones have for stations whose files are away. Those of a table with other
 * columns cannot be carried over, but such a table is someone's own, and is kept as a copy.
 */
export function withRowsOf(absent: readonly string[], earlier: TableTexts, tables: TableTexts): TableTexts {
  const cells = new Set([...absent, ...absent.map(escapeFormula)]);
  function carriedInto(name: keyof TableTexts): string {
    if (absent.length === 0 || !earlier[name].startsWith(EMPTY_TABLES[name])) return tables[name];
    const rows: string[][] = parse(earlier[name], { from_line: 2, relax_column_count: true, relax_quotes: true });
    return tables[name] + rewriteCsvRows(rows.filter(([station]) => cells.has(station!)));
  }
  return { masks: carriedInto('masks'), factors: carriedInto('factors') };
}

/** They are read just as the steps will read them. `absent` has the names of the rows that mean no station. */
export function readTables(texts: TableTexts, survey: Survey): { stations: Edits['stations']; absent: string[] } {
  const absent = new Set<string>();
  const onAbsent = (name: string) => absent.add(name);
  const rules = readMasks({ name: TABLE_FILES.masks, text: texts.masks }, survey, onAbsent);
  const factors = readShiftFactors({ name: TABLE_FILES.factors, text: texts.factors }, survey, onAbsent);

  const stations = new Map<string, StationEdits>();
  for (const [station, own] of rules) {
    if (own.length > 0) stations.set(station.name, { marks: marksOf(station, own), shift: null });
  }
  for (const { station, xy, yx, axes } of factors) {
    stations.set(station, { ...editsOf({ stations }, station), shift: { xy, yx, axes } });
  }
  return { stations, absent: [...absent] };
}
