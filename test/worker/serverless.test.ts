import fs from 'node:fs';
import path from 'node:path';
import { describeIf, fileWith, IS_LONG, testLong } from '../support/data';
import { filesIn, mtflow, resultHashes, ROOT, scratch, start } from '../support/drive.cjs';
import { smallSurvey } from '../support/finished-run';
import { processes } from '../support/services';
import { planFile } from '../support/toys';

const { bareServer } = processes();
const PLUGIN = path.join(__dirname, '../support/plugin.mjs');
const MAX_CALLS = 25;
const env = { MTFLOW_STORE: scratch() };

beforeAll(async () => {
  env.TEMPORAL_ADDRESS = await bareServer();
});

/** One call of the handler, in a process of its own, from the package in `cwd`. */
function call(timeoutMs, options, { cwd, ...more } = {}) {
  const handler = `require('./dist/serverless').createHandler(${JSON.stringify(options)})`;
  const script = `${handler}({}, { getRemainingTimeInMillis: () => ${timeoutMs} })`;
  return start(process.execPath, ['-e', script], { cwd, env: { ...env, ...more } }).done;
}

/** Starts a run with no worker, and calls the handler until it has ended. */
async function runInCalls(args, timeoutMs, more = {}) {
  const out = scratch();
  const taskQueue = path.basename(out);
  const started = await mtflow(['run', ...args, '--out', out, '--detach', '--json', '--task-queue', taskQueue], {
    env,
  });
  const { workflowId } = started.json;
  const isOpen = async () => {
    const { json } = await mtflow(['list', '--json'], { env });
    return json.find((run) => run.workflowId === workflowId).state === 'running';
  };
  const options = { taskQueue, roots: [process.env.TEST_ROOT], plugins: more.cwd ? [] : [PLUGIN] };
  let nCalls = 0;
  for (; await isOpen(); nCalls++) {
    expect(nCalls).toBeLessThan(MAX_CALLS);
    const { code, stderr } = await call(timeoutMs, options, more);
    expect(code === 0 ? '' : stderr).toBe('');
  }
  return { out, nCalls, result: (await mtflow(['result', workflowId, '--json'], { env })).json };
}

test.each([
  [3000, {}, /has 3 s.*a worker needs 4 s.*Raise the function's timeout/],
  [8000, { marginMs: 10_000 }, /has 8 s.*marginMs is 10000/],
  [8000, { marginMs: 7999 }, /took all of it to start/],
])('a call of %d ms with %j is an error with the fix', async (timeoutMs, options, message) => {
  expect(await call(timeoutMs, options)).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
});

testLong(
  'an inversion with one attempt goes on through calls of 10 s, and gives the files of an unbroken one',
  async () => {
    const solver = (iterationMs) => ({
      MTFLOW_OCCAM2D: path.join(__dirname, '../support/stand-in-solver.cjs'),
      MTFLOW_STAND_IN: JSON.stringify({ log: fileWith('log', ''), iterationMs }),
    });
    const ref = (name) => `\${{ steps.${name} }}`;
    const plan = planFile([
      { name: 'load', agent: 'MTLoaderAgent' },
      { name: 'deck', agent: 'Occam2DAgent', input: { sites: ref('load.data.sites') } },
      { name: 'invert', agent: 'SolverAgent', input: { deck: ref('deck.data.deck'), maxIterations: 16 }, retry: 1 },
    ]);
    const survey = smallSurvey();
    const unbroken = scratch();
    await mtflow(['run', plan, survey, '--out', unbroken], { env: { ...solver(0), MTFLOW_HOME: scratch() } });

    const { out, nCalls, result } = await runInCalls([plan, survey], 10_000, solver(1000));
    expect(result.error).toBeNull();
    expect(result.data.invert.data.iterations).toBe(16);
    expect(nCalls).toBeGreaterThan(2);
    expect(resultHashes(out)).toEqual(resultHashes(unbroken));
  },
);

testLong('a step that saves nothing within a call uses up its attempts, and the error says why', async () => {
  const log = fileWith('log', '');
  const plan = planFile([{ name: 'slow', agent: 'SlowAgent', input: { log, ms: 60_000 }, retry: 2 }]);
  const { result } = await runInCalls([plan], 6000);
  expect(result).toMatchObject({
    error: expect.stringContaining('before the step had saved any progress'),
    errorFixHint: expect.stringContaining('more time'),
  });
  expect(fs.readFileSync(log, 'utf8').trim().split('\n')).toHaveLength(2);
});

describeIf(IS_LONG && process.platform === 'linux')('the build for Lambda (npm run test:long, on Linux)', () => {
  const build = (...args) => start(process.execPath, ['scripts/lambda.mjs', ...args]).done;

  test('is under 250 MB, holds all of dist, and runs a survey to its report by itself', async () => {
    const cwd = scratch();
    expect(await build('--out', cwd, '--arch', process.arch)).toMatchObject({ code: 0 });
    const { stdout } = await start('du', ['--summarize', '--bytes', cwd]).done;
    expect(parseInt(stdout)).toBeLessThan(250e6);
    const built = filesIn(path.join(ROOT, 'dist')).filter((name) => !name.endsWith('.bytecode'));
    expect(filesIn(path.join(cwd, 'dist'))).toEqual(built);

    const { out, result } = await runInCalls(['qc', smallSurvey()], 60_000, { cwd });
    expect(result.error).toBeNull();
    expect(path.join(out, 'report/report.html')).toExist();
  }, 600_000);

  test('overwrites nothing', async () => {
    const folder = path.dirname(fileWith('mine', ''));
    expect(await build('--out', folder)).toMatchObject({ code: 1, stderr: expect.stringContaining('is not empty') });
    expect(filesIn(folder)).toEqual(['mine']);
  });
});
