// Whole processes, on willy-l18, beside pyCSAMT. Every time is a median.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { mtflow, scratch, start } from '../test/support/drive.cjs';
import { PEER, peer, seconds } from './processes.mjs';
import { FIELD, median, printTable, skip, synthetic } from './table.mjs';

const DECK_PLAN = 'bench/deck.yaml';

const COLD_HOME = scratch();
const ROUNDS = 5;
const WARM_RUNS_A_ROUND = 3;

async function timesOf(count, run) {
  const times = [];
  for (let i = 0; i < count; i++) times.push(await seconds(run));
  return times;
}

const timed = async (count, run) => median(await timesOf(count, run));

/** The machine's speed drifts, so each round has all three. The cold runs have a home of their own. */
async function raced(args, theirs) {
  const lingering = () => mtflow(args('warm'), { env: { MTFLOW_LINGER: '600' } });
  const apart = { env: { MTFLOW_HOME: COLD_HOME, MTFLOW_LINGER: '600' } };
  const [cold, warm, other] = [[], [], []];
  await seconds(lingering);
  for (let round = 0; round < ROUNDS; round++) {
    warm.push(...(await timesOf(WARM_RUNS_A_ROUND, lingering)));
    cold.push(await seconds(() => mtflow(args('cold'), apart)));
    await mtflow(['down'], apart);
    if (PEER) other.push(await seconds(theirs));
  }
  await mtflow(['down']);
  return { cold: median(cold), warm: median(warm), other: PEER ? median(other) : null };
}

export default async function speed() {
  const willy = path.join(FIELD, 'willy-l18');
  if (!existsSync(willy)) return skip('speed', '../shared');
  if (!PEER) skip('the comparison with pyCSAMT', 'PYCSAMT_PYTHON');
  const kept = { warm: scratch(), cold: scratch() };
  const peerKept = scratch();
  const resume = (start) => ['run', 'qc', willy, '--out', kept[start], '--resume'];
  const chains = {
    'load to report': [() => ['run', 'qc', willy, '--out', scratch()], () => peer('report', willy, scratch())],
    'load to Occam2D deck': [() => ['run', DECK_PLAN, willy, '--out', scratch()], () => peer('deck', willy, scratch())],
    'resume, nothing changed': [resume, () => peer('resume', willy, peerKept)],
  };
  // These also leave both programs' files in the system's cache, and Python's compiled.
  await seconds(() => mtflow(resume('cold'), { env: { MTFLOW_HOME: COLD_HOME, MTFLOW_LINGER: '0' } }));
  if (PEER) await seconds(() => peer('report', willy, peerKept));
  const rows = [];
  for (const [name, [args, theirs]] of Object.entries(chains)) {
    const { warm, cold, other } = await raced(args, theirs);
    rows.push([name, other, warm, other && other / warm, cold, other && other / cold]);
  }
  printTable(
    'Speed on willy-l18',
    ['chain', 'pyCSAMT (s)', 'server lingering (s)', 'times faster', 'nothing running (s)', 'times faster'],
    rows,
  );

  const bare = await timed(15, () => start(process.execPath, ['-e', '0']).done);
  const light = {
    '--help': ['--help'],
    agents: ['agents'],
    'run --dry-run': ['run', 'occam2d', willy, '--dry-run'],
    'inspect (1 file)': ['inspect', path.join(synthetic('layered'), 'L01.edi')],
    'inspect (willy-l18)': ['inspect', willy],
  };
  const lightRows = [];
  for (const [name, args] of Object.entries(light))
    lightRows.push(await timed(9, () => mtflow(args)).then((time) => [name, time, time / bare]));
  printTable('Commands that need no server', ['command', 's', `times \`node -e 0\` (${bare.toFixed(3)} s)`], lightRows);
}
