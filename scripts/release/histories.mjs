/** Runs one of each kind of run on a release's own build, and keeps the histories for the replay test. */
import { Client, Connection } from '@temporalio/client';
import { historyToJSON } from '@temporalio/common/lib/proto-utils.js';
import { existsSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import path from 'node:path';
import { hostOf, ROOT, start, until } from '../../test/support/drive.cjs';
import { RECORDED_FOLDER, SMALL_SECTION } from '../../test/support/releases.cjs';

const PLUGIN = `
import { AgentCoordinator, defineAgent, z } from 'mtflow';
import { setTimeout as sleep } from 'node:timers/promises';
const agent = (name, run) => defineAgent({ name, input: z.looseObject({}), output: z.looseObject({}), run });
export const echo = agent('EchoAgent', (data) => ({ summary: 'Echoed.', data }));
export const slow = agent('SlowAgent', (_, { signal }) => sleep(600_000, undefined, { signal }));
export const broken = agent('BrokenAgent', () => Promise.reject(new Error('A passing fault.')));
export const asking = agent('AskingAgent', (_, context) => ({ summary: context.ask('Which?', ['tm', 'te']), data: {} }));
export const closures = new AgentCoordinator('closures')
  .addStep('a', echo, { input: { n: 1 } })
  .addStep('b', echo, { inputFn: (results) => ({ n: results.a.data.n + 1 }) })
  .addStep('c', echo, { inputFn: (results) => results.absent.data, required: false });
const together = () => sleep(1000 - (Date.now() % 1000));
const failing = agent('FailingAgent', () => together().then(() => Promise.reject(new Error('A fault.'))));
export const race = new AgentCoordinator('race', { concurrency: 2 })
  .addStep('a', echo, { inputFn: () => together().then(() => ({})) })
  .addStep('b', failing, { input: {}, retry: 1, required: false });
`;

const echo = (name, more) => ({ name, agent: 'EchoAgent', input: {}, ...more });
const slow = (name, more) => ({ name, agent: 'SlowAgent', input: {}, ...more });
const resultOf = (step) => ({ input: { earlier: `\${{ steps.${step}.data.n }}` } });

const hasState = (handle, state) => until(async () => (await handle.query('status')).state === state);
const isRunningAStep = (handle) =>
  until(async () => (await handle.describe()).raw.pendingActivities.some(({ lastStartedTime }) => lastStartedTime));
const hasTwoChildren = (handle) =>
  until(async () => (await handle.describe()).raw.pendingChildren.filter(({ runId }) => runId).length === 2);
const isInverting = ({ steps }) => steps.some(({ name, state }) => name === 'invert' && state === 'running');

const SLOW_SWEEP = { type: 'sweep', request: { concurrency: 2, vary: { 'a.n': [1, 2, 3] } }, steps: [slow('a')] };

async function approve(handle, approval = {}) {
  await hasState(handle, 'waiting');
  await handle.executeUpdate('approve', { args: [approval] });
}

/**
 * Each is started by `command` on the command line, or as workflow `type` with a `request` or a plan of `steps`.
 * `meanwhile` acts on the run. An `open` one is recorded before it ends. The `children` named are recorded too.
 */
const RUNS = {
  qc: { command: ['run', 'qc', 'edi'], out: 'qc' },
  resume: { command: ['run', 'qc', 'edi', '--resume', '--set', 'static_shift.method=ama'], out: 'qc' },
  occam2d: { command: ['run', 'occam2d', 'edi'] },
  failure: { command: ['run', 'qc', 'absent'] },
  batch: { command: ['batch', 'qc', 'edi', 'absent'] },
  assistant: { command: ['ask', '--agent', 'QC ./edi'] },
  'assistant-split': { command: ['ask', '--agent', 'QC ./edi and ./absent'] },
  'assistant-failure': { command: ['ask', '--agent', 'QC ./absent'] },
  refused: { request: { plan: 'nonsense' } },
  'dry-run': { request: { plan: 'qc', dryRun: true }, config: { path: 'edi' } },
  'input-fn': { request: { plan: 'closures' } },
  // Record this until the failure and the closure's value reach one workflow task, as they do in about one run of six.
  race: { request: { plan: 'race' } },
  timeout: { steps: [slow('a', { timeout: 1, retry: 2, required: false }), slow('b', { timeout: '1s', retry: 1 })] },
  retries: { steps: [{ name: 'a', agent: 'BrokenAgent', retry: { maxAttempts: 2, initialInterval: '100ms' } }] },
  skipped: {
    steps: [
      { name: 'a', agent: 'BrokenAgent', retry: 1, required: false },
      echo('b', { ...resultOf('a'), required: false }),
      echo('c'),
    ],
  },
  concurrent: {
    concurrency: 3,
    steps: [echo('a', { input: { n: 1 } }), echo('b'), echo('c', resultOf('a')), echo('d'), echo('e'), echo('f')],
  },
  approval: {
    steps: [echo('a', { approval: true }), echo('b', { approval: true })],
    async meanwhile(handle) {
      await approve(handle, { set: { n: 1 } });
      await approve(handle, { approved: false });
    },
  },
  question: {
    request: { attended: true },
    steps: [{ name: 'a', agent: 'AskingAgent' }],
    async meanwhile(handle) {
      await hasState(handle, 'waiting');
      await handle.executeUpdate('answer', { args: [{ answer: 'te' }] });
    },
  },
  signals: {
    steps: [echo('a', { approval: true }), echo('b')],
    async meanwhile(handle) {
      await hasState(handle, 'waiting');
      await handle.signal('pause');
      await handle.signal('note', 'Check the dipoles.');
      await approve(handle);
      await until(async () => (await handle.query('status')).steps[0].state === 'success');
      await handle.signal('continue');
    },
  },
  amend: {
    steps: [echo('a', { approval: true }), echo('b')],
    async meanwhile(handle) {
      await hasState(handle, 'waiting');
      const { version } = await handle.query('status');
      await handle.executeUpdate('amend', { args: [{ version, set: { 'b.n': 2 } }] });
      await approve(handle);
    },
  },
  'cancel-running': {
    steps: [echo('a'), slow('b'), echo('c')],
    async meanwhile(handle) {
      await until(async () => (await handle.query('status')).steps[1]?.state === 'running');
      await isRunningAStep(handle);
      await handle.cancel();
    },
  },
  'cancel-waiting': {
    steps: [echo('a', { approval: true })],
    meanwhile: (handle) => hasState(handle, 'waiting').then(() => handle.cancel()),
  },
  'cancel-batch': {
    type: 'batch',
    request: { concurrency: 2, surveys: ['a', 'b', 'c'].map((name) => ({ name, path: 'edi' })) },
    steps: [{ name: 'a', agent: 'SlowAgent' }],
    meanwhile: (handle) => hasTwoChildren(handle).then(() => handle.cancel()),
  },
  'open-waiting': {
    open: true,
    steps: [echo('a'), echo('b', { approval: true })],
    meanwhile: (handle) => hasState(handle, 'waiting'),
  },
  'open-running': { open: true, steps: [slow('a'), echo('b')], meanwhile: isRunningAStep },
  invert2d: { command: ['run', ...SMALL_SECTION] },
  invert3d: { command: ['run', 'invert3d', ...SMALL_SECTION.slice(1)], children: ['invert#1'] },
  'open-invert2d': {
    open: true,
    request: { plan: 'invert2d' },
    config: { path: 'examples/profile' },
    meanwhile: (handle) => until(async () => isInverting(await handle.query('status'))),
  },
  sweep: {
    command: ['sweep', 'qc', 'edi', '--vary', 'static_shift.method=ama,none'],
    out: 'sweep',
    children: ['shared', 'method=ama'],
  },
  'sweep-resume': {
    command: ['sweep', 'qc', 'edi', '--vary', 'static_shift.method=ama,none,loess', '--resume'],
    out: 'sweep',
  },
  'sweep-failure': { command: ['sweep', 'qc', 'edi', '--vary', 'periodRange=[0.001,1],[1e7,1e8]'] },
  ensemble: { command: ['sweep', ...SMALL_SECTION, '--ensemble', '2'] },
  'cancel-sweep': { ...SLOW_SWEEP, meanwhile: (handle) => hasTwoChildren(handle).then(() => handle.cancel()) },
  'open-sweep': { ...SLOW_SWEEP, open: true, meanwhile: hasTwoChildren },
};

/** Takes this machine's name and folders out of a history, inside its payloads too. */
function anonymous(json, { cwd, checkout }) {
  const clean = (text) =>
    text.replaceAll(cwd, RECORDED_FOLDER).replaceAll(checkout, '/mtflow').replaceAll(`@${hostname()}`, '@host');
  const cleanPayload = (base64) => {
    const text = Buffer.from(base64, 'base64').toString('latin1');
    return Buffer.from(clean(text), 'latin1').toString('base64');
  };
  return clean(json).replace(/(?<="data": ")[^"]+/g, cleanPayload);
}

async function startRun(client, workflowId, run, { cwd, mtflow }) {
  if (run.command) {
    await mtflow([...run.command, '--out', run.out ?? workflowId, '--id', workflowId]);
    return client.workflow.getHandle(workflowId);
  }
  const request = {
    plan: { name: 'recorded', concurrency: run.concurrency, steps: run.steps },
    config: { outputDir: path.join(cwd, workflowId), ...run.config },
    ...run.request,
  };
  return client.workflow.start(run.type ?? 'coordinate', { workflowId, taskQueue: 'mtflow', args: [request] });
}

const historyFile = (name) => path.join(ROOT, 'test/fixtures/histories', `${name}.json`);

async function saveHistory(name, handle, release) {
  const json = anonymous(historyToJSON(await handle.fetchHistory()), release);
  writeFileSync(historyFile(name), `${JSON.stringify(JSON.parse(json))}\n`);
}

/** Writes test/fixtures/histories/LABEL-*.json. One that is already there is never replaced: users have its like. */
export async function recordHistories(label, release) {
  const { cwd, env, bin } = release;
  writeFileSync(path.join(cwd, 'plugin.mjs'), PLUGIN);
  const up = start(process.execPath, [bin, 'up', '--plugin', 'plugin.mjs'], { cwd, env });
  await until(() => up.seen.stdout);
  const connection = await Connection.connect({ address: hostOf(env.MTFLOW_HOME).address });
  const client = new Client({ connection });
  try {
    for (const [name, run] of Object.entries(RUNS)) {
      const workflowId = `${label}-${name}`;
      if (existsSync(historyFile(workflowId))) continue;
      const handle = await startRun(client, workflowId, run, release);
      await run.meanwhile?.(handle);
      if (!run.open) await until(async () => (await handle.describe()).status.name !== 'RUNNING');
      await saveHistory(workflowId, handle, release);
      for (const child of run.children ?? []) {
        await saveHistory(`${workflowId}-${child}`, client.workflow.getHandle(`${workflowId}/${child}`), release);
      }
      if (run.open) await handle.terminate();
    }
  } finally {
    await connection.close();
    up.child.kill('SIGINT');
    await up.done;
  }
}
