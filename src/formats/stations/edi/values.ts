import { damagedFile } from '../../format-error';
import { NO_VALUE, numbersIn } from '../../text/numbers';
import type { Line } from '../../text/text';
import type { Block } from './blocks';

/** How one file writes its numbers. */
export interface NumberStyle {
  file: string;
  /** The header's marker of a missing value. */
  empty: number | null;
  decimalComma: boolean;
}

/** How many values a block must have, and the clause that says why: "…, but >FREQ holds 53." */
export interface ExpectedCount {
  count: number;
  because: string;
  /** Whether there may be more. */
  mayBePadded?: boolean;
}

/** `//`, then perhaps a whole number that is not the start of a decimal, then the rest of the line. */
const COUNT_MARK = /\/\/\s*(\d+(?![\d.,]))?(.*)$/s;

const TRAILING_COMMENT = /!.*/s;

/** The marker may be written with fewer digits in the header than among the data. */
const EMPTY_TOLERANCE = 1e-6;

/** Without a `//`, the numbers are the lines that hold no option. The keyword's own line must also start like a number. */
function unmarkedDataLines({ lines }: Block): Line[] {
  return lines.filter(({ text }, i) => !text.includes('=') && (i > 0 || /^[-+.\d]/.test(text)));
}

function withoutTrailingComment(line: Line): Line {
  return line.text.includes('!') ? { ...line, text: line.text.replace(TRAILING_COMMENT, '') } : line;
}

/** The `// N` count of a data block, and the lines of numbers after its options. */
export function blockData(block: Block): { count: number | null; lines: Line[] } {
  const markIndex = block.lines.findIndex(({ text }) => text.includes('//'));
  if (markIndex < 0) return { count: null, lines: unmarkedDataLines(block).map(withoutTrailingComment) };
  const marked = block.lines[markIndex]!;
  const [, count, rest = ''] = COUNT_MARK.exec(marked.text)!;
  return {
    count: count ? Number(count) : null,
    lines: [{ ...marked, text: rest }, ...block.lines.slice(markIndex + 1)].map(withoutTrailingComment),
  };
}

function meansMissing(value: number, empty: number | null): boolean {
  if (Math.abs(value) >= NO_VALUE) return true;
  // A marker of zero cannot be told from data here. The rules for zeros that all formats share deal with it.
  if (empty === null || empty === 0) return false;
  return Math.abs(value / empty - 1) < EMPTY_TOLERANCE;
}

/** A data block's values, with null for the missing ones. Without `expected` they are checked against its own count. */
export function blockValues(block: Block, style: NumberStyle, expected?: ExpectedCount): (number | null)[] {
  const { file, empty, decimalComma } = style;
  const what = `>${block.keyword}`;
  const { count: ownCount, lines } = blockData(block);
  // With flatMap this would be a sixth of the time that reading a survey takes.
  const values: (number | null)[] = [];
  for (const line of lines) {
    for (const value of numbersIn(line, file, what, decimalComma)) values.push(value);
  }

  const { count, because } = expected ?? { count: ownCount, because: `its count is ${ownCount}` };
  const isPadded = expected?.mayBePadded && values.length > expected.count;
  if (count !== null && values.length !== count && !isPadded) {
    throw damagedFile(file, block.line, `${what} holds ${values.length} values, but ${because}.`);
  }
  return values.map((value) => (value === null || meansMissing(value, empty) ? null : value));
}
