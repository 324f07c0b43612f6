import fs from 'node:fs';
import path from 'node:path';
import { describeIf, fileWith, folderWith, SEED, synthetic, testLong } from '../support/data';
import { hostOf, isAlive, mtflow, scratch, startMtflow, until } from '../support/drive.cjs';
import { jobOf, reference, round, VICTIMS } from '../support/faults.cjs';
import { untilStatus } from '../support/temporal';
import { forward, planFile, ranIn, ref } from '../support/toys';

const PLUGIN = ['--plugin', path.join(__dirname, '../support/plugin.mjs')];
const lines = (file) => fs.readFileSync(file, 'utf8').split('\n').filter(Boolean);
const layered = (out, ...more) => ['run', 'qc', synthetic('layered'), '--out', out, '--json', ...more];

/** Each seed draws other victims. */
const killRounds = (job, seeds) => async () => {
  const undisturbed = await reference(job);
  const rounds = await Promise.all(seeds.map((seed) => round(seed, undisturbed)));
  expect(new Set(rounds.map(({ victims }) => victims)).size).toBe(seeds.length);
};

// The seed picks the job and the moments. One round kills all processes, and the other one of them.
const first = VICTIMS.length * SEED;
const ofThisRun = [first + (SEED % (VICTIMS.length - 1)), first + VICTIMS.length - 1];
test(
  `killing processes at random changes no file and repeats no step: ${jobOf(first)}, with TEST_SEED=${SEED}`,
  killRounds(jobOf(first), ofThisRun),
  300_000,
);
testLong('nor does killing the worker or the command of a deck', killRounds('deck', [4, 2]));
testLong('nor its server, or all', killRounds('deck', [1, 7]));
testLong('nor does it in a batch', killRounds('batch', [17, 19]));

testLong('five commands at once share one server, and with a linger of 0 it stops with them', async () => {
  const env = { MTFLOW_HOME: scratch() };
  const runs = Array.from({ length: 5 }, () => startMtflow(layered(scratch()), { env }));
  await until(() => hostOf(env.MTFLOW_HOME).worker);
  const host = hostOf(env.MTFLOW_HOME);
  expect((await Promise.all(runs.map(({ done }) => done))).map(({ code }) => code)).toEqual([0, 0, 0, 0, 0]);
  expect(hostOf(env.MTFLOW_HOME)).toEqual(host);
  expect([host.supervisor, host.server, host.worker].filter(isAlive)).toEqual([]);
});

testLong(
  'Ctrl-C says how to go on, and the same command attaches; input changed meanwhile is not passed off',
  async () => {
    const survey = folderWith(
      Object.fromEntries(
        ['L01.edi', 'L02.edi'].map((name) => [name, fs.readFileSync(path.join(synthetic('layered'), name))]),
      ),
    );
    const out = scratch();
    const log = fileWith('log', '');
    const plan = planFile([
      { name: 'load', agent: 'MTLoaderAgent' },
      { name: 'slow', agent: 'SlowAgent', input: { log, ms: 2500 } },
    ]);
    const args = ['run', plan, survey, '--out', out, '--json', ...PLUGIN];
    async function interrupt() {
      const before = lines(log).length;
      const run = startMtflow(args);
      await until(() => lines(log).length > before);
      run.child.kill('SIGINT');
      return run.done;
    }
    expect(await interrupt()).toMatchObject({
      code: 130,
      stderr: expect.stringMatching(/same command again.*mtflow cancel/s),
    });
    expect(await mtflow(args)).toMatchObject({ code: 0, stderr: expect.stringContaining('Attached') });
    await interrupt();
    fs.rmSync(path.join(survey, 'L02.edi'));
    expect((await mtflow(args)).json.data.load.data.nStations).toBe(1);
  },
);

testLong('an agent that blocks for longer than the heartbeat timeout runs once', async () => {
  const log = fileWith('log', '');
  const { code } = await mtflow([
    'run',
    planFile([{ name: 'a', agent: 'SlowAgent', input: { log, ms: 16_000, blocks: true } }]),
    '--out',
    scratch(),
    ...PLUGIN,
  ]);
  expect(code).toBe(0);
  expect(lines(log).length).toBe(1);
});

testLong('a second run cannot write where one is open, under its id or another', async () => {
  const out = scratch();
  const { json } = await mtflow([
    'run',
    planFile([forward('a', { approval: true })]),
    '--out',
    out,
    '--detach',
    '--json',
  ]);
  await untilStatus(json.workflowId, ({ state }) => state === 'waiting');
  expect(await mtflow(layered(out))).toMatchObject({ code: 2, stderr: expect.stringContaining('is still open') });
  expect(await mtflow(layered(out, '--id', 'intruder'))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('is still writing'),
  });
  await mtflow(['cancel', out]);
  expect((await mtflow(layered(out))).code).toBe(0);
});

test('an output folder that cannot be written is a clear error, and the run can be resumed', async () => {
  const out = folderWith({ phase: 'a file where a folder must go' });
  expect((await mtflow(layered(out))).json).toMatchObject({
    status: 'failed',
    error: expect.stringContaining('a file is in the way'),
    errorFixHint: expect.stringContaining('--resume'),
  });
  fs.rmSync(path.join(out, 'phase'));
  expect(ranIn((await mtflow(layered(out, '--resume'))).json)).toEqual(['phase', 'export_edi', 'report']);
});

test('a run cannot overwrite its own input', async () => {
  const out = scratch();
  await mtflow(layered(out));
  expect(await mtflow(['run', 'qc', path.join(out, 'export_edi'), '--out', out])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("folder that step 'export_edi'"),
  });
});

describe('a solver', () => {
  const standIn = path.join(__dirname, '../support/stand-in-solver.cjs');

  function inversion(script, solver = standIn, invert = { maxIterations: 5 }) {
    const log = fileWith('log', '');
    const out = scratch();
    const home = scratch();
    const env = {
      MTFLOW_HOME: home,
      MTFLOW_OCCAM2D: solver,
      MTFLOW_MODEM: solver,
      MTFLOW_STAND_IN: JSON.stringify({ log, ...script }),
    };
    const deck =
      solver === process.env.REAL_MODEM
        ? { agent: 'ModEMAgent', options: { cellSizeM: 1000, paddingGrowth: 2.5, layerGrowth: 1.8 } }
        : { agent: 'Occam2DAgent' };
    const plan = planFile([
      { name: 'load', agent: 'MTLoaderAgent' },
      {
        name: 'thin',
        agent: 'FrequencyDecimationAgent',
        input: { sites: ref('steps.load.data.sites'), nPerDecade: 0.7 },
      },
      { name: 'deck', ...deck, input: { sites: ref('steps.thin.data.decimatedSites') } },
      { name: 'invert', agent: 'SolverAgent', input: { deck: ref('steps.deck.data.deck'), ...invert } },
    ]);
    const run = startMtflow(['run', plan, synthetic('profile-clean'), '--out', out, '--json'], { env });
    return { ...run, env, out, home, starts: () => lines(log).map((line) => JSON.parse(line)) };
  }

  const gone = (starts) => until(() => !starts.some(({ pid, helper }) => isAlive(pid) || isAlive(helper)), 20_000);

  async function killedAfterAnIteration(solver) {
    const run = inversion({ iterationMs: 1500 }, solver);
    const reached = Number((await until(() => /iteration ([12]), RMS/.exec(run.seen.stderr), 600_000))[1]);
    process.kill(hostOf(run.home).worker, 'SIGKILL');
    const { json, stderr } = await run.done;
    const { history } = json.data.invert.data;
    expect(history.map(({ iteration }) => iteration)).toEqual([0, 1, 2, 3, 4, 5]);
    expect(history[5].rms).toBeLessThan(history[reached].rms);
    expect(stderr.split(`iteration ${reached}, RMS`)[1]).not.toContain('iteration 0');
    return run;
  }

  test('shows its progress, goes on from its last iteration after the worker is killed, and leaves no orphan', async () => {
    const starts = (await killedAfterAnIteration(standIn)).starts();
    // The iteration that was cut short is started twice, and no other.
    const firsts = starts.map(({ first }) => first);
    expect([...new Set(firsts)]).toEqual([0, 1, 2, 3, 4]);
    expect(firsts.length).toBeLessThanOrEqual(6);
    expect(starts.filter(({ sawKey }) => sawKey)).toEqual([]);
    await gone(starts);
  });

  for (const name of ['OCCAM2D', 'MODEM']) {
    describeIf(process.env[`REAL_${name}`])(`the real solver in a crash (needs MTFLOW_${name})`, () => {
      test('goes on from its last iteration after the worker is killed', async () => {
        expect((await (await killedAfterAnIteration(process.env[`REAL_${name}`])).done).code).toBe(0);
      }, 900_000);
    });
  }

  testLong('is stopped by a cancel, with its children', async () => {
    const run = inversion({ fault: 'stall' });
    await until(() => run.starts().length > 0);
    await mtflow(['cancel', run.out], run);
    await gone(run.starts());
    expect((await run.done).json).toMatchObject({ error: 'The run was cancelled.', data: { deck: { reused: false } } });
  });

  testLong.each([
    ['input', /exit code 0.*# params <> # free bricks/],
    ['midway', /exit code 0.*Out of memory/],
    ['stall', /nothing for 3 s/],
  ])('with the fault "%s" is caught, and not run again', async (fault, error) => {
    const run = inversion({ fault }, standIn, { stallSeconds: 3 });
    expect((await run.done).json.error).toMatch(error);
    expect(run.starts().map(({ first }) => first)).toEqual(fault === 'input' ? [0] : [0, 1]);
    await gone(run.starts());
  });

  test('that is missing is an error before step one, which says where to get it', async () => {
    const out = scratch();
    expect(await mtflow(['run', 'occam2d-invert', synthetic('layered'), '--out', out])).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/MTFLOW_OCCAM2D is not set.*github/s),
    });
    expect(fs.readdirSync(out)).toEqual([]);
  });
});
