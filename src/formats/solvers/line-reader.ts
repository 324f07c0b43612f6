import { isPresent } from '../../mt/numerics/arrays';
import { damagedFile, FormatError } from '../format-error';
import { numbersIn, parseNumber } from '../text/numbers';
import { linesOf, type Line, type TextFile } from '../text/text';

/** Matches a file's first line, for formats in which that is a title. */
export const TITLE_LINE = /^.*/;

/**
 * Reads a file from top to bottom, as the solvers' Fortran does. Blank lines are skipped. Each method's `what` names
 * the thing that it reads, for errors.
 */
export class LineReader {
  private readonly file: string;
  private readonly lines: Line[];
  private linesRead = 0;

  /** Text that matches `ignored`, such as comments, is removed first. */
  constructor(source: TextFile, ignored?: RegExp) {
    this.file = source.name;
    this.lines = linesOf(ignored ? source.text.replace(ignored, '') : source.text);
  }

  /** The next line, without reading it; undefined at the end of the file. */
  peek(): string | undefined {
    return this.lines[this.linesRead]?.text;
  }

  atEnd(): boolean {
    return this.linesRead >= this.lines.length;
  }

  /** The number of the line that was read last. */
  lineNumber(): number {
    return this.lines[this.linesRead - 1]!.number;
  }

  /** An error at the line that was read last. */
  error(problem: string): FormatError {
    return damagedFile(this.file, this.lines[this.linesRead - 1]?.number ?? null, problem);
  }

  line(what: string): string {
    return this.nextLine(what).text;
  }

  /** What follows the colon of the next line. */
  value(what: string): string {
    const withoutKey = this.line(what).replace(/^[^:]*:/, '');
    return withoutKey.trim();
  }

  /** A count that follows the colon of the next line. */
  count(what: string): number {
    return this.parseCount(what, this.value(what));
  }

  /** A count from the line that was read last. Seven digits are more than any real file needs. */
  parseCount(what: string, text: string): number {
    if (!/^\d{1,7}$/.test(text)) throw this.error(`${what} is not a count.`);
    return Number(text);
  }

  /** The number in one column, counted from 0, of the line that was read last. */
  parseColumn(words: readonly string[], column: number): number {
    const value = parseNumber(words[column] ?? '');
    if (!isPresent(value)) throw this.error(`column ${column + 1} is not a number.`);
    return value;
  }

  /** The next `count` numbers, over as many lines as they take. The rest of the last line is dropped. */
  numbers(count: number, what: string): number[] {
    const values: number[] = [];
    while (values.length < count) {
      const line = this.nextLine(`the end of ${what}`);
      for (const value of numbersIn(line, this.file, what)) {
        if (value === null) throw this.error(`${what} holds a value that is not finite.`);
        values.push(value);
      }
    }
    return values.slice(0, count);
  }

  private nextLine(what: string): Line {
    const line = this.lines[this.linesRead];
    if (!line) throw this.error(`the file ends before ${what}.`);
    this.linesRead++;
    return line;
  }
}
