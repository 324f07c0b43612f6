/** Writing for people. Results go to stdout; progress, notices and errors go to stderr. */

type Stream = NodeJS.WriteStream;

const CODES = { red: 31, green: 32, yellow: 33, cyan: 36, dim: 2, bold: 1 } as const;

export type Colour = keyof typeof CODES;

export const isLive = (stream: Stream): boolean => stream.isTTY && process.env.TERM !== 'dumb';

export const paint = (colour: Colour, text: string, stream: Stream = process.stdout): string =>
  isLive(stream) && !process.env.NO_COLOR ? `\u001b[${CODES[colour]}m${text}\u001b[0m` : text;

/** Text from files and plans cannot move the cursor or recolour the terminal. */
export const harmless = (text: string): string => text.replace(/(?!\n)\p{Cc}/gu, ' ');

export const print = (text: string): void => void process.stdout.write(`${text}\n`);
export const printJson = (value: unknown): void => print(JSON.stringify(value, null, process.stdout.isTTY ? 2 : 0));
export const tell = (text: string): void => void process.stderr.write(`${harmless(text)}\n`);

export const printWarning = (warning: string): void => print(`${paint('yellow', 'warning:')} ${harmless(warning)}`);

export function tellError(error: string, hint: string | null | undefined): void {
  process.stderr.write(
    `${paint('red', 'error:', process.stderr)} ${harmless(error)}\n${hint ? `${harmless(hint)}\n` : ''}`,
  );
}

/** Columns padded to their widest cell. The first row is the heading, if `headed`. */
export function table(rows: readonly (readonly string[])[], headed = true): string {
  const cells = rows.map((row) => row.map((cell) => harmless(cell).replaceAll('\n', ' ')));
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  const lines = cells.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column]!))
      .join('  ')
      .trimEnd(),
  );
  return lines.map((line, i) => (i === 0 && headed ? paint('bold', line) : line)).join('\n');
}

export const EXIT = { ok: 0, failed: 1, usage: 2, needsReview: 3, interrupted: 130 } as const;

/** Aborts at the first Ctrl-C or termination. A second ends the process at once. */
export function interruption(): AbortController {
  const controller = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(signal, () => (controller.signal.aborted ? process.exit(EXIT.interrupted) : controller.abort()));
  return controller;
}
