import { CsvError, parse } from 'csv-parse/sync';
import { FormatError } from '../../format-error';
import { quoteShort } from '../../text/messages';
import type { TextFile } from '../../text/text';
import { agreedMark, isAmbiguous, parseCell, provenMark, type DecimalMark, type KnownMarks } from './cell-numbers';
import {
  checkNothingPassedOver,
  checkNoUnitPassedOver,
  findColumns,
  isRowOfUnits,
  withUnits,
  type FoundColumn,
} from './column-units';
import { findHeader, type Columns, type Header, type HeaderTest } from './header';
import { converted, normalHeading, type StatedUnit } from './headings';

export interface Row<K extends string> {
  line: number;
  /** Empty where the table has no such column. */
  text(column: K): string;
  /** In mtflow's own unit: metres, degrees, Hz, seconds, ohm·m or mV/km/nT. */
  number(column: K): number | null;
  /** In the column's unit, for a number whose meaning depends on other columns. */
  written(column: K): number | null;
  /** The cells of the columns that the reader did not ask for. */
  otherCells(): { heading: string; text: string }[];
}

export interface Table<K extends string> {
  rows: Row<K>[];
  has(column: K): boolean;
  /** The heading as it is written, in lower case, for messages. */
  heading(column: K): string;
  /** Throws if the heading gives one that is not known. */
  unit(column: K): StatedUnit;
}

/** One line of a table, or several where a quoted cell holds a line end. */
interface CsvRecord {
  cells: string[];
  line: number;
}

/** Two columns of one quantity, perhaps in two units, agree to within this after rounding. */
const SAME_VALUE_TOLERANCE = 0.01;

/** The first cell of a row that a spreadsheet has added up. */
const SUMMARY_LABEL = /^(?:(?:grand |sub)?totals?|sum|average|mean):?$/i;

/** A comment, or the fence of a Markdown code block. */
const IGNORED_LINE = /^\s*(?:#(?!N\/A)|```)/;

/** Sees each line's cells as they are parsed, and may throw to stop that. */
export type LineCheck<K extends string> = (cellIn: (column: K) => string) => void;

/** The records below the header. */
function readRecords<K extends string>(source: TextFile, header: Header<K>, checkLine?: LineCheck<K>): CsvRecord[] {
  const { line: headerLine, delimiter, positions } = header;
  // Unwanted lines are emptied, not removed, so that the others keep their numbers.
  const lines = source.text.split('\n').map((line, i) => (i < headerLine || IGNORED_LINE.test(line) ? '' : line));
  let body = lines.join('\n');
  if (delimiter === ' ') body = body.replace(/[ \t]+/g, ' ').replace(/^ | $/gm, '');

  const records: CsvRecord[] = [];
  function keep(record: string[], { lines: line }: { lines: number }): null {
    const cells = record.map((cell) => cell.trim().replace(/^"(.*)"$/, '$1'));
    checkLine?.((column) => cells[positions.get(column) ?? -1] ?? '');
    records.push({ cells, line });
    return null;
  }
  try {
    parse(body, { delimiter, record_delimiter: '\n', relax_quotes: true, relax_column_count: true, on_record: keep });
    return records;
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const line = (error as { lines?: number }).lines ?? null;
    throw new FormatError(source.name, line, 'a quotation mark is never closed.', 'Save the table again as CSV.');
  }
}

/** Leaves out blank rows, totals, and the header where it comes again because tables were joined. */
function dataRecords(records: readonly CsvRecord[], { headings, positions }: Header<string>): CsvRecord[] {
  const names = headings.map(normalHeading);
  const knownPositions = [...positions.values()];
  return records.filter(({ cells }) => {
    const isBlank = cells.every((cell) => cell === '');
    const repeatsHeader = knownPositions.every((position) => normalHeading(cells[position] ?? '') === names[position]);
    return !isBlank && !repeatsHeader && !SUMMARY_LABEL.test(cells[0]!);
  });
}

/** What each wanted column, and the table as a whole, proves about the decimal mark. */
function decimalMarks<K extends string>(
  records: readonly CsvRecord[],
  { positions }: Header<K>,
): (column: K) => KnownMarks {
  const byColumn = new Map<K, DecimalMark | undefined>();
  for (const [column, position] of positions) {
    byColumn.set(column, agreedMark(records.map(({ cells }) => provenMark(cells[position] ?? ''))));
  }
  const table = agreedMark([...byColumn.values()]);
  return (column) => ({ column: byColumn.get(column), table });
}

function checkCellCount(file: string, { cells, line }: CsvRecord, { headings, delimiter }: Header<string>): void {
  const hasExtra = cells.slice(headings.length).some((cell) => cell !== '');
  // Where blanks part the cells, a missing one moves all that follow into the wrong column.
  const hasGap = delimiter === ' ' && cells.length < headings.length;
  if (!hasExtra && !hasGap) return;
  throw new FormatError(
    file,
    line,
    `this row has ${cells.length} values, but the header has ${headings.length}.`,
    'Look for a decimal comma, a blank in a name or a missing value, and save the table again as CSV.',
  );
}

function toRow<K extends string>(
  file: string,
  { cells, line }: CsvRecord,
  { headings, positions }: Header<K>,
  found: ReadonlyMap<K, FoundColumn[]>,
  marksOf: (column: K) => KnownMarks,
): Row<K> {
  // A leading apostrophe is how spreadsheets, and mtflow's own tables, mark a cell as text.
  const cellAt = (position: number) => (cells[position] ?? '').replace(/^'/, '');
  const text = (column: K) => cellAt(positions.get(column) ?? -1);

  function writtenIn({ position, heading }: FoundColumn, column: K): number | null {
    const cell = cellAt(position);
    const badCell = (problem: string, hint: string) =>
      new FormatError(file, line, `${quoteShort(cell)} in column ${quoteShort(heading)} ${problem}`, hint);
    const marks = marksOf(column);
    if (isAmbiguous(cell, marks)) {
      throw badCell(
        'could be a decimal or thousands.',
        'Save the table with decimal points and no thousands separators.',
      );
    }
    const value = parseCell(cell, marks);
    if (value === undefined) throw badCell('is not a number.', 'Correct it, or leave the cell empty.');
    return value;
  }

  function numberIn(place: FoundColumn, column: K): number | null {
    const value = writtenIn(place, column);
    return value === null ? null : converted(value, place.unit());
  }

  function number(column: K): number | null {
    const [first, ...others] = found.get(column) ?? [];
    if (!first) return null;
    let value = numberIn(first, column);
    for (const other of others) {
      const second = numberIn(other, column);
      value ??= second;
      if (second === null || Math.abs(second - value!) <= SAME_VALUE_TOLERANCE * Math.abs(second)) continue;
      const problem = `the columns ${quoteShort(first.heading)} and ${quoteShort(other.heading)} mean the same, and disagree.`;
      throw new FormatError(file, line, problem, 'Remove one, or call it note.');
    }
    return value;
  }

  function written(column: K): number | null {
    const [first] = found.get(column) ?? [];
    return first ? writtenIn(first, column) : null;
  }

  function otherCells() {
    const wanted = [...positions.values()];
    const all = headings.map((heading, position) => ({ heading, text: cells[position] ?? '' }));
    return all.filter((_, position) => !wanted.includes(position));
  }

  return { line, text, number, written, otherCells };
}

/**
 * Reads a table as spreadsheets save it: any common delimiter, titles above the header, a row of units below it,
 * blank rows, totals, decimal commas.
 * Null if no line near the top has the columns that `accept` asks for.
 */
export function readTable<K extends string>(
  source: TextFile,
  columns: Columns<K>,
  accept: HeaderTest<K>,
  checkLine?: LineCheck<K>,
): Table<K> | null {
  const header = findHeader(source, columns, accept);
  if (!header) return null;
  let records = dataRecords(readRecords(source, header, checkLine), header);
  const first = records[0];
  if (first && isRowOfUnits(first.cells, header, columns)) {
    header.headings = withUnits(header.headings, first.cells);
    records = records.slice(1);
  }
  for (const record of records) checkCellCount(source.name, record, header);

  const cellsOfRows = records.map(({ cells }) => cells);
  checkNothingPassedOver(source.name, header, columns, cellsOfRows);
  checkNoUnitPassedOver(source.name, header, columns, cellsOfRows);

  const found = findColumns(source.name, header, columns);
  const marksOf = decimalMarks(records, header);
  return {
    rows: records.map((record) => toRow(source.name, record, header, found, marksOf)),
    unit: (column) => found.get(column)?.[0]!.unit() ?? {},
    has: (column) => header.positions.has(column),
    heading(column) {
      const position = header.positions.get(column);
      return position === undefined ? '' : header.headings[position]!.toLowerCase();
    },
  };
}
