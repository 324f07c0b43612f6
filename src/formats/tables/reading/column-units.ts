/** Holds a table's headings to what its reader wants: their units, and any that would be passed over. */
import { listed } from '../../../mt/finding';
import { FormatError } from '../../format-error';
import { quoteShort } from '../../text/messages';
import type { Columns, Header } from './header';
import {
  isRemark,
  isUnitOf,
  namesColumn,
  parseHeading,
  resemblesColumn,
  statedUnit,
  unitInCell,
  type StatedUnit,
} from './headings';
import type { Measure } from './measures';

/** A place in the table that has a wanted column. */
export interface FoundColumn {
  position: number;
  heading: string;
  /** Throws if the unit is not known, so that only a column that is used must have a known one. */
  unit(): StatedUnit;
}

const UNIT_COLUMN_HINT = 'Give one unit, in brackets in that heading.';

const isEmpty = (cell = ''): boolean => cell === '' || cell === '-';

/** A row with a known unit under some heading, and no number under any. */
export function isRowOfUnits<K extends string>(
  cells: readonly string[],
  header: Header<K>,
  columns: Columns<K>,
): boolean {
  const measured = [...header.positions].filter(([column]) => columns[column].measure);
  const hasUnit = measured.some(([column, position]) => isUnitOf(cells[position] ?? '', columns[column]));
  const hasNumber = measured.some(([, position]) => /^[nsew]?\s*[-+]?[.,]?\d(?!\/)/i.test(cells[position] ?? ''));
  return cells.every(isEmpty) || (hasUnit && !hasNumber);
}

export function withUnits(headings: readonly string[], units: readonly string[]): string[] {
  return headings.map((heading, i) =>
    isEmpty(units[i]) ? heading : `${heading} (${units[i]!.replace(/^[([]([^()[\]]*)[)\]]$/, '$1')})`,
  );
}

/** For each wanted column, the place that is read, and then any others that have no other use and name it too. */
export function findColumns<K extends string>(
  file: string,
  header: Header<K>,
  columns: Columns<K>,
): Map<K, FoundColumn[]> {
  const parsed = header.headings.map(parseHeading);
  const taken = new Set(header.positions.values());
  function foundAt(position: number, key: K): FoundColumn {
    const heading = header.headings[position]!;
    const stated = statedUnit(parsed[position]!, columns[key]);
    function unit(): StatedUnit {
      if (stated) return stated;
      const problem = `the unit of the column ${quoteShort(heading)} is not known.`;
      throw new FormatError(file, header.line, problem, columns[key].measure!.hint);
    }
    return { position, heading, unit };
  }

  const found = new Map<K, FoundColumn[]>();
  for (const [key, first] of header.positions) {
    const others = [...parsed.keys()].filter((i) => !taken.has(i) && namesColumn(parsed[i]!, columns[key]));
    found.set(
      key,
      [first, ...others].map((position) => foundAt(position, key)),
    );
  }
  return found;
}

/** Whether all the cells are units of a measure, and one of them is not the unit in which its column would be read. */
function holdsOtherUnit(cells: readonly string[], measure: Measure, { unit }: StatedUnit): boolean {
  const isUnit = (cell: string) => unitInCell(cell, measure) !== undefined;
  const differs = (cell: string) => unitInCell(cell, measure)!.factor !== (unit?.factor ?? 1);
  return cells.every(isUnit) && cells.some(differs);
}

/** Refuses a table with a column of units or hemispheres that would change its numbers, and is not read. */
export function checkNoUnitPassedOver<K extends string>(
  file: string,
  { headings, positions, line }: Header<K>,
  columns: Columns<K>,
  rows: readonly (readonly string[])[],
): void {
  const taken = new Set(positions.values());
  const parsed = headings.map(parseHeading);
  const unread = [...parsed.keys()].filter((position) => !taken.has(position) && !isRemark(parsed[position]!));
  for (const position of unread) {
    const cells = [...new Set(rows.map((row) => row[position] ?? ''))].filter((cell) => !isEmpty(cell));
    for (const [key, measured] of positions) {
      const { measure } = columns[key];
      const stated = statedUnit(parsed[measured]!, columns[key]);
      if (!measure || !stated || !holdsOtherUnit(cells, measure, stated)) continue;
      const problem = `column ${position + 1} (${listed(cells)}) seems to say how ${quoteShort(headings[measured]!)} is counted, and would be ignored.`;
      const hint = `${measure.unitColumnHint ?? UNIT_COLUMN_HINT} If it is only a remark, call it note.`;
      throw new FormatError(file, line, problem, hint);
    }
  }
}

/** Refuses a table that lacks a column, and has values under a heading that seems to mean it. */
export function checkNothingPassedOver<K extends string>(
  file: string,
  header: Header<K>,
  columns: Columns<K>,
  rows: readonly (readonly string[])[],
): void {
  const taken = new Set(header.positions.values());
  const lacking = (Object.keys(columns) as K[]).filter((key) => !header.positions.has(key)).map((key) => columns[key]);
  for (const [position, heading] of header.headings.entries()) {
    if (taken.has(position)) continue;
    const parsed = parseHeading(heading);
    const meant = lacking.find((column) => resemblesColumn(parsed, column));
    if (!meant || rows.every((cells) => isEmpty(cells[position]))) continue;
    const problem = `the column ${quoteShort(heading)} is not known, and would be ignored.`;
    const hint = `Call it ${meant.resembles!.callIt}. ${meant.measure?.hint ?? ''} If it is only a remark, call it note.`;
    throw new FormatError(file, header.line, problem, hint.replace('  ', ' '));
  }
}
