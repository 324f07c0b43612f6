import { defineAgent, z } from 'mtflow';
import fs from 'node:fs';
import path from 'node:path';
import { fileWith, testInTurn } from '../support/data';
import { scratch, until } from '../support/drive.cjs';
import { smallSurvey } from '../support/finished-run';
import { ownServer } from '../support/own-server';
import { coordinator } from '../support/toys';

const QUICK_RETRY = { maxAttempts: 2, initialInterval: 0.01 };

/** Runs a solver that needs three iterations. Each attempt but the last fails, after one iteration if `advances` says so. */
async function runFaltering(advances) {
  let nAttempts = 0;
  async function run(_, context) {
    const done = (await context.loadCheckpoint()) ?? 0;
    nAttempts++;
    if (done === 3) return { summary: 'Solved.', data: {} };
    if (advances(nAttempts)) await context.saveCheckpoint(done + 1);
    throw new Error('The connection was lost.');
  }
  const solver = defineAgent({
    name: 'FalteringAgent',
    isSolver: true,
    input: z.object({}),
    output: z.object({}),
    run,
  });
  const { status } = await coordinator().addStep('solve', solver, { input: {}, retry: QUICK_RETRY }).execute();
  return { status, nAttempts };
}

test('a solver that makes progress never runs out of attempts, even if only its last attempt makes any', async () => {
  expect(await runFaltering((attempt) => attempt % 2 === 0)).toEqual({ status: 'success', nAttempts: 7 });
});

test('a solver that has stopped making progress runs out of them', async () => {
  expect(await runFaltering((attempt) => attempt === 1)).toEqual({ status: 'failed', nAttempts: 4 });
});

testInTurn(1, 3)('an inversion with one attempt outlives the loss of two workers', async () => {
  const log = fileWith('log', '');
  const server = ownServer();
  Object.assign(server.env, {
    MTFLOW_OCCAM2D: path.join(__dirname, '../support/stand-in-solver.cjs'),
    MTFLOW_STAND_IN: JSON.stringify({ log, iterationMs: 1500 }),
  });
  const plan = path.join(scratch(), 'plan.yaml');
  await server.mtflow('init', plan, '--preset', 'occam2d-invert');
  const preset = fs.readFileSync(plan, 'utf8').replace(/^ *retry:.*\n/m, '');
  fs.writeFileSync(plan, preset.replace('agent: SolverAgent', 'agent: SolverAgent\n    retry: 1'));

  const flags = ['--out', scratch(), '--set', 'invert.maxIterations=4', '--json'];
  const running = server.mtflow('run', plan, smallSurvey(), ...flags);
  let hasEnded = false;
  void running.then(() => (hasEnded = true));
  for (const iteration of [1, 2]) {
    await until(() => hasEnded || fs.readFileSync(log, 'utf8').includes(`"first":${iteration}`));
    if (!hasEnded) await server.replaceWorker();
  }
  const { json } = await running;
  expect(json.data.invert).toMatchObject({ error: null, data: { iterations: 4 } });
});
