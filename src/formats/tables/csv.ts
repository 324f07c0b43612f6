import { stringify } from 'csv-stringify/sync';
import { escapeFormula } from './formulas';

export type Cell = string | number | boolean | null | undefined;

/** Without quotes, a row that starts with # would be read back as a comment. */
const QUOTING = { quoted_match: /^#/ };

/** For cells that were read from a table of ours, and so have been made safe once. */
export const rewriteCsvRows = (rows: string[][]): string => stringify(rows, QUOTING);

export function writeCsv<Row extends object>(columns: readonly (keyof Row & string)[], rows: readonly Row[]): string {
  const records = rows.map((row) => columns.map((column) => row[column]));
  return stringify([columns, ...records], { ...QUOTING, cast: { string: escapeFormula, boolean: String } });
}
