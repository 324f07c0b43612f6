import { cpus, totalmem } from 'node:os';
import { fileURLToPath } from 'node:url';

export const FIELD = fileURLToPath(new URL('../../shared/data/field', import.meta.url));

export const synthetic = (name) =>
  fileURLToPath(
    new URL(name === 'profile-shifted' ? '../examples/profile' : `../test/fixtures/synthetic/${name}`, import.meta.url),
  );

export const machine = () =>
  `${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB, Node ${process.version}`;

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Prints a Markdown table. Numbers get three significant digits. */
export function printTable(title, heading, rows) {
  const text = (cell) =>
    typeof cell === 'number' ? String(Number.isInteger(cell) ? cell : Number(cell.toPrecision(3))) : (cell ?? '–');
  console.log(
    `\n### ${title}\n\n${[heading, heading.map(() => '---'), ...rows].map((row) => `| ${row.map(text).join(' | ')} |`).join('\n')}`,
  );
}

export const skip = (what, need) => console.log(`\nSKIPPED: ${what} (needs ${need}).`);
