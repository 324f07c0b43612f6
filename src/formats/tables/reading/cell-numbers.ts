/** Numbers as spreadsheets save them, with a decimal point or comma and perhaps with thousands separators. */
import { isPresent } from '../../../mt/numerics/arrays';
import { parseNumber } from '../../text/numbers';

export type DecimalMark = '.' | ',';

const NUMERIC = /^[+-]?[\d.,' ]+(?:e[+-]?\d+)?$/i;
const EMPTY = /^(|-|n\/?a|#n\/a|null|none)$/i;

/** `1,234` or `1.234`: a decimal in one country, and a thousand in another. */
const DECIMAL_OR_THOUSANDS = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;

/** `1,234,567` or `1.234.567`. */
const WHOLE_IN_THOUSANDS = /^[+-]?\d{1,3}([.,]\d{3})+$/;

/** The part before the decimal mark, grouped in any usual way: `1 234`, `1'234`, `12,34,567`. */
const GROUPED_DIGITS = /^[+-]?\d{1,3}(?:[.,' ]\d{2,3})*[.,' ]\d{3}$/;

/** The decimal mark that a cell proves, if it proves one. */
export function provenMark(cell: string): DecimalMark | undefined {
  if (!NUMERIC.test(cell) || DECIMAL_OR_THOUSANDS.test(cell)) return undefined;
  const marks = (cell.match(/[.,]/g) ?? []) as DecimalMark[];
  const last = marks.at(-1);
  const isRepeated = marks.length > 1 && last === marks[0];
  if (!isRepeated) return last;
  // A mark that is repeated parts thousands, so the decimal mark is the other one.
  if (!WHOLE_IN_THOUSANDS.test(cell)) return undefined;
  return last === ',' ? '.' : ',';
}

/** The mark on which all that are known agree; undefined if they differ, or none is known. */
export function agreedMark(marks: readonly (DecimalMark | undefined)[]): DecimalMark | undefined {
  const [first, second] = new Set(marks.filter(isPresent));
  return second === undefined ? first : undefined;
}

/** What the rest of a cell's column, and of its table, prove about the decimal mark. */
export interface KnownMarks {
  column: DecimalMark | undefined;
  table: DecimalMark | undefined;
}

/** Whether a cell such as `1,234` could be read either way. */
export function isAmbiguous(cell: string, marks: KnownMarks): boolean {
  if (!DECIMAL_OR_THOUSANDS.test(cell) || marks.column !== undefined) return false;
  // A point is taken as decimal unless other columns use commas. A comma is taken as nothing without evidence.
  return cell.includes(',') ? marks.table === undefined : marks.table === ',';
}

/** A cell's number; null if it is marked as empty; undefined if it is no number. */
export function parseCell(cell: string, marks: KnownMarks): number | null | undefined {
  if (EMPTY.test(cell)) return null;
  const mark = provenMark(cell) ?? marks.column ?? marks.table ?? '.';
  const [whole = '', ...fraction] = cell.split(mark);
  const digits = GROUPED_DIGITS.test(whole) ? whole.replace(/[.,' ]/g, '') : whole;
  return parseNumber([digits, ...fraction].join('.'));
}
