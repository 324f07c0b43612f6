import { greatest } from 'd3-array';
import { FormatError } from '../../format-error';
import { quoteShort } from '../../text/messages';
import type { TextFile } from '../../text/text';
import { namesColumn, normalHeading, parseHeading, type Column } from './headings';

export type Columns<K extends string> = Record<K, Column>;

/** Whether a header has enough of the wanted columns to be the table that a reader is after. */
export type HeaderTest<K extends string> = (has: (column: K) => boolean) => boolean;

export interface Header<K extends string> {
  /** Counted from 1. */
  line: number;
  /** A blank stands for any run of blanks and tabs. */
  delimiter: string;
  /** As they are written. */
  headings: string[];
  /** Where each wanted column is, if the table has it. */
  positions: Map<K, number>;
}

/** In order of preference. */
const DELIMITERS = [',', ';', '\t', '|', ' '];

/** How far into a file a header is looked for. The limits keep the search of a large file that is no table short. */
const MAX_TITLE_LINES = 60;
const MAX_TITLE_CHARACTERS = 100_000;

const STARTS_AS_NUMBER = /^\s*[-+]?\.?\d/;

/** A comment's sign, or the tags that a copy from a web page leaves before the first heading. */
const LEADING_MARKS = /^\s*(?:[#%!]|(?:<[^<>]*>\s*)+)\s*/;

/** A unit in brackets stays with its heading, whatever blanks or delimiters it holds or follows. */
function splitHeadings(line: string, delimiter: string): string[] {
  const uncommented = line.replace(LEADING_MARKS, '').replaceAll('"', '');
  if (delimiter === ' ') {
    const blanksNotBeforeBracket = /\s+(?![([])/;
    return uncommented.trim().split(blanksNotBeforeBracket);
  }
  const delimiterOutsideBrackets = new RegExp(`[${delimiter}](?![^([]{0,20}[)\\]])`);
  return uncommented.split(delimiterOutsideBrackets);
}

function readAsHeader<K extends string>(text: string, line: number, delimiter: string, columns: Columns<K>): Header<K> {
  const headings = splitHeadings(text, delimiter);
  // A line of numbers, as in most files that are no table, names nothing.
  const parsed = headings.map((heading) => (STARTS_AS_NUMBER.test(heading) ? null : parseHeading(heading)));
  const positions = new Map<K, number>();
  for (const column of Object.keys(columns) as K[]) {
    const position = parsed.findIndex((heading) => heading && namesColumn(heading, columns[column]));
    if (position >= 0) positions.set(column, position);
  }
  return { line, delimiter, headings, positions };
}

function checkDistinct<K extends string>(file: string, { line, headings, positions }: Header<K>): void {
  const names = headings.map(normalHeading);
  for (const position of positions.values()) {
    if (names.lastIndexOf(names[position]!) === position) continue;
    const problem = `two columns are called ${quoteShort(headings[position]!)}.`;
    throw new FormatError(file, line, problem, 'Remove or rename one.');
  }
}

/** The first line near the top that has the columns which `accept` asks for; null if there is none. */
export function findHeader<K extends string>(
  source: TextFile,
  columns: Columns<K>,
  accept: HeaderTest<K>,
): Header<K> | null {
  const top = source.text.slice(0, MAX_TITLE_CHARACTERS).split('\n', MAX_TITLE_LINES);
  for (const [index, text] of top.entries()) {
    // Headings may hold other delimiters, so the one that separates the most known columns is the table's.
    const candidates = DELIMITERS.map((delimiter) => readAsHeader(text, index + 1, delimiter, columns));
    const header = greatest(candidates, ({ positions }) => positions.size)!;
    if (!accept((column) => header.positions.has(column))) continue;
    checkDistinct(source.name, header);
    return header;
  }
  return null;
}
