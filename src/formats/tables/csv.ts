import { stringify } from 'csv-stringify/sync';
import { range } from '../../mt/numerics/arrays';
import { escapeFormula } from './formulas';

export type Cell = string | number | boolean | null | undefined;

/** Without quotes, a row that starts with # would be read back as a comment. */
const QUOTING = { quoted_match: /^#/ };

/** While it is written, a table takes several times the memory of its text. */
const ROWS_AT_ONCE = 5000;

/** For cells that were read from a table of ours, and so have been made safe once. */
export const rewriteCsvRows = (rows: string[][]): string => stringify(rows, QUOTING);

const linesOf = (records: unknown[]): string =>
  stringify(records, { ...QUOTING, cast: { string: escapeFormula, boolean: String } });

/** As bytes, since one character such as ° doubles the size of a string. */
export function csvBytes<Row extends object>(columns: readonly (keyof Row & string)[], rows: readonly Row[]): Buffer {
  const parts = range(0, rows.length, ROWS_AT_ONCE).map((first) => {
    const some = rows.slice(first, first + ROWS_AT_ONCE);
    return Buffer.from(linesOf(some.map((row) => columns.map((column) => row[column]))));
  });
  return Buffer.concat([Buffer.from(linesOf([columns])), ...parts]);
}

export function writeCsv<Row extends object>(columns: readonly (keyof Row & string)[], rows: readonly Row[]): string {
  return csvBytes(columns, rows).toString();
}
