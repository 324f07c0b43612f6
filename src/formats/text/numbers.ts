import { damagedFile } from '../format-error';
import { quoteShort } from './messages';
import type { Line } from './text';

/** Fortran marks a double-precision exponent with D. */
const NUMBER = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[ed][+-]?\d+)?$/i;

/** `NaN`, `nan(ind)`, `Infinity`, Microsoft's `1.#QNAN`, and the asterisks of a Fortran field that overflowed. */
const MISSING = /^(?:[+-]?(?:nan(?:\(\w*\))?|inf(?:inity)?|1\.#\w+)|\*+)$/i;

const NUMBER_WITH_DECIMAL_COMMA = /^[+-]?\d+,\d+(?:[ed][+-]?\d+)?$/i;

/** A number as Fortran or C writes it; null for the ways that they write none; undefined for anything else. */
export function parseNumber(token: string): number | null | undefined {
  if (!NUMBER.test(token)) return MISSING.test(token) ? null : undefined;
  let value = Number(token);
  if (Number.isNaN(value)) value = Number(token.replace(/d/i, 'e'));
  return Number.isFinite(value) ? value : null;
}

/** A single header value, in which a comma can only be the decimal mark. */
export const parseScalar = (text: string): number | null | undefined => parseNumber(text.trim().replace(',', '.'));

/** Whether a header value was left unset, in any of the ways that writers do that. */
export const isBlank = (text: string): boolean => /^(|none|null)$/i.test(text.trim());

/** The words of lines of numbers, parted by blanks, semicolons or only the next one's sign. Commas stay in the words. */
export function numberWords(lines: readonly Line[]): string[] {
  return lines.flatMap(({ text }) => text.split(/[\s;]+|(?<=\d)(?=[+-])/)).filter((word) => word !== '');
}

/** Whether commas can only be decimal marks: the lines have no point, and every comma stands alone inside a number. */
export function usesDecimalComma(lines: readonly Line[]): boolean {
  if (lines.some(({ text }) => text.includes('.'))) return false;
  const withComma = numberWords(lines).filter((word) => word.includes(','));
  return withComma.length > 0 && withComma.every((word) => NUMBER_WITH_DECIMAL_COMMA.test(word));
}

/** Fixed-width numbers that have run together, as in `1.5-2.5`; undefined if the word is not that. */
function parseRunTogether(word: string): (number | null)[] | undefined {
  const values: (number | null)[] = [];
  for (const part of word.split(/(?<=[\d.])(?=[+-])/)) {
    // Each needs its point: `1.5-100` is how Fortran writes 1.5E-100, and no pair of numbers.
    const value = part.includes('.') ? parseNumber(part) : undefined;
    if (value === undefined) return undefined;
    values.push(value);
  }
  return values;
}

/** Nearly every line is only decimal numbers and blanks, which are read in half the time. Null for any other. */
function plainNumbersIn(text: string): number[] | null {
  if (!/^[-+.\d][-+.\deE ]*[.\d]$/.test(text)) return null;
  const values = text.split(/ +/).map(Number);
  return values.every(Number.isFinite) ? values : null;
}

/**
 * A line's numbers, whether blanks, commas or semicolons part them, or only the next one's sign. `what` names them in
 * the error for a word that is no number.
 */
export function numbersIn(line: Line, file: string, what: string, decimalComma = false): (number | null)[] {
  const text = decimalComma ? line.text.replaceAll(',', '.') : line.text;
  const plain = plainNumbersIn(text);
  if (plain) return plain;
  const values: (number | null)[] = [];
  for (const word of text.split(/[\s,;]+/)) {
    if (word === '') continue;
    const single = parseNumber(word);
    if (single !== undefined) {
      values.push(single);
      continue;
    }
    const several = parseRunTogether(word);
    if (!several) throw damagedFile(file, line.number, `${what} holds ${quoteShort(word)}, which is not a number.`);
    for (const value of several) values.push(value);
  }
  return values;
}

/** Real values are many orders of magnitude smaller; programs use numbers this large to mean "none". */
export const NO_VALUE = 1e30;
