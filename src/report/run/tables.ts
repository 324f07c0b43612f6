/** A step's tables, as a reader sees them. */
import type { ChosenValue } from '../../plan/assistant/skills';
import type { StepFile } from '../../plan/results/provenance';
import type { Table } from '../document';
import { cellInWords } from '../words/codes';
import { columnHeading } from '../words/columns';
import type { Links } from './links';
import { filesOf, hrefOf, type ReportedStep } from './reported-step';

/** A longer table goes to the appendix. */
const MAX_ROWS_IN_TEXT = 12;

/** This keeps the report of a large survey readable. The rest is in the table's file. */
export const MAX_TABLE_ROWS = 300;

export const isLongTable = ({ table }: StepFile): boolean => (table?.nRows ?? 0) > MAX_ROWS_IN_TEXT;

function tableOf(step: ReportedStep, file: StepFile, links: Links): Table {
  const { columns, rows: stored, nRows } = file.table!;
  const rows = stored.slice(0, MAX_TABLE_ROWS).map((row) =>
    row.map((cell, k) => {
      const column = columns[k]!;
      return column === 'station' ? links.toStation(step, String(cell)) : cellInWords(column, cell);
    }),
  );
  const where = nRows > rows.length ? `The first ${rows.length} of ${nRows} rows of` : 'Also in';
  const href = hrefOf(step, file);
  const caption = [`${file.caption ?? ''} ${where} `, href ? { text: file.name, href } : file.name, '.'];
  return { kind: 'table', caption, columns: columns.map(columnHeading), rows, anchor: links.tableAnchor(file) };
}

export function tablesOf(step: ReportedStep, isWanted: (file: StepFile) => boolean, links: Links): Table[] {
  const files = filesOf(step).filter((file) => file.table?.nRows && isWanted(file));
  return files.map((file) => tableOf(step, file, links));
}

/** None if no value was chosen. */
export function valueTables(values: readonly ChosenValue[]): Table[] {
  if (values.length === 0) return [];
  const rows = values.map(({ field, value, step }) => [field, value, step]);
  return [
    { kind: 'table', caption: ['Chosen values of the results.'], columns: ['Field', 'Value', 'From step'], rows },
  ];
}
