/** The frequencies that a row of masks names. An empty cell means all, so no other cell may pass for an empty one. */
import { significant } from '../../../mt/numerics/rounding';
import type { Band } from '../../../mt/quality/user-masks';
import { FormatError } from '../../format-error';
import { quoteShort } from '../../text/messages';
import { FREQUENCY_COLUMNS } from '../reading/columns';
import { FREQUENCY, PERIOD } from '../reading/measures';
import type { Row, Table } from '../reading/table';

export const BAND_COLUMNS = {
  ...FREQUENCY_COLUMNS,
  frequencyMin: { name: /^(?:(?:f|freq|frequency)min|min(?:f|freq|frequency))$/, measure: FREQUENCY },
  frequencyMax: { name: /^(?:(?:f|freq|frequency)max|max(?:f|freq|frequency))$/, measure: FREQUENCY },
  periodMin: { name: /^(?:(?:t|per|period)min|min(?:t|per|period))$/, measure: PERIOD },
  periodMax: { name: /^(?:(?:t|per|period)max|max(?:t|per|period))$/, measure: PERIOD },
};
export type BandColumn = keyof typeof BAND_COLUMNS;

/** A typed frequency is rounded, so anything within this fraction of it is meant. */
export const TYPED_TOLERANCE = 0.01;

/** A number that is rounded to so few digits can be further off than that. */
const COARSE_DIGITS = [1, 2];

/** A dash is how people mark a cell as empty on purpose. */
export const isBlank = (cell: string): boolean => cell === '' || cell === '-';

/** A cell in Hz or seconds; null if it is blank. */
function quantityOf(table: Table<BandColumn>, row: Row<BandColumn>, column: BandColumn, file: string): number | null {
  if (isBlank(row.text(column))) return null;
  const heading = table.heading(column);
  const value = row.number(column);
  if (value !== null && value >= 0) return value;
  throw new FormatError(
    file,
    row.line,
    `${quoteShort(row.text(column))} in column ${quoteShort(heading)} is not a frequency or a period.`,
    'Give a positive number, or leave the cell empty if you mean no limit.',
  );
}

/** Whether a period is that of a frequency, as far as the digits that it was typed with can tell. */
function isPeriodOf(periodS: number, frequencyHz: number): boolean {
  if (Math.abs(periodS * frequencyHz - 1) <= TYPED_TOLERANCE) return true;
  return COARSE_DIGITS.some((digits) => significant(1 / frequencyHz, digits) === periodS);
}

/** The frequencies that meet all of a row's cells. Null where it has none, and so means every frequency. */
export function maskedBand(table: Table<BandColumn>, row: Row<BandColumn>, file: string): Band | null {
  const read = (column: BandColumn) => quantityOf(table, row, column, file);
  function readAsHz(column: BandColumn): number | null {
    const periodS = read(column);
    return periodS === null ? null : 1 / periodS;
  }

  const frequencyHz = read('frequency');
  const periodS = read('period');
  const repeatsFrequency = frequencyHz !== null && periodS !== null && isPeriodOf(periodS, frequencyHz);
  const singlesHz = repeatsFrequency ? [frequencyHz] : [frequencyHz, readAsHz('period')];
  const lowerEnds = [...singlesHz, read('frequencyMin'), readAsHz('periodMax')].filter((end) => end !== null);
  const upperEnds = [...singlesHz, read('frequencyMax'), readAsHz('periodMin')].filter((end) => end !== null);
  if (lowerEnds.length + upperEnds.length === 0) return null;

  const lowestHz = Math.max(0, ...lowerEnds) * (1 - TYPED_TOLERANCE);
  const highestHz = Math.min(...upperEnds) * (1 + TYPED_TOLERANCE);
  if (lowestHz <= highestHz) return { lowestHz, highestHz };
  const hint = 'Put the smaller number under min and the larger under max, and give one band a row.';
  throw new FormatError(file, row.line, 'the band is empty: no frequency meets all the cells of this row.', hint);
}
