// npm run bench [-- NAME...]. With no name it runs the ones that take minutes, not hours.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { machine } from './table.mjs';

const QUICK = ['speed', 'science', 'quality', 'shift', 'distortion', 'scale', 'studio', 'throughput'];
const ALL = [
  ...QUICK,
  'section',
  'section-halves',
  'section-field',
  'section-speed',
  'volume',
  'volume-field',
  'volume-speed',
  'volume-workers',
  'ensemble',
  'basement',
  'sources',
  'solvers',
  'relief',
  'sweep',
  'faults',
];
const names = process.argv.length > 2 ? process.argv.slice(2) : QUICK;
if (!names.every((name) => ALL.includes(name))) throw new Error(`Choose from: ${ALL.join(', ')}.`);

const root = mkdtempSync(path.join(tmpdir(), 'mtflow-bench-'));
for (const name of Object.keys(process.env))
  if (/^(ANTHROPIC_|TEMPORAL_|MTFLOW_STORE)/.test(name)) delete process.env[name];
Object.assign(process.env, {
  TEST_ROOT: root,
  MTFLOW_HOME: path.join(root, 'home'),
  MTFLOW_LINGER: '0',
  TEMPORAL_CONFIG_FILE: path.join(root, 'none.toml'),
});
console.log(`Machine: ${machine()}`);
for (const name of names) await (await import(`./${name}.mjs`)).default();
if (!process.env.BENCH_KEEP) rmSync(root, { recursive: true, force: true });
