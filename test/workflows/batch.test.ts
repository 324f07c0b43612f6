import { EDIExportAgent, runBatch, saveSurvey } from 'mtflow';
import fs from 'node:fs';
import path from 'node:path';
import { parallelLines } from '../support/areal';
import { dataOf, synthetic, testLong } from '../support/data';
import { mtflow, scratch, startMtflow, until } from '../support/drive.cjs';
import { untilStatus } from '../support/temporal';
import { planFile, ref } from '../support/toys';

test('one bad survey stops no other, and a resume redoes only what failed or changed', async () => {
  const root = scratch();
  const outputDir = scratch();
  const surveys = ['a', 'b', 'c'].map((name) => path.join(root, name));
  for (const survey of surveys.slice(0, 2)) fs.cpSync(synthetic('layered'), survey, { recursive: true });
  const first = await mtflow(['batch', 'qc', ...surveys, '--out', outputDir, '--concurrency', '2']);
  expect(first.code).toBe(1);
  expect(first.stdout).toMatch(/2 done, 1 failed.*summary\.html/s);
  expect(fs.readFileSync(path.join(outputDir, 'summary/summary.html'), 'utf8')).toContain(
    'href="../a/report/report.html"',
  );

  expect((await mtflow(['report', outputDir, '--out', scratch()])).stderr).toContain('holds a batch or a sweep');

  fs.rmSync(path.join(surveys[1], 'truth.json'));
  fs.cpSync(synthetic('layered'), surveys[2], { recursive: true });
  const { status, data } = await runBatch('qc', surveys, {}, { outputDir, resume: true });
  expect(status).toBe('success');
  // The second lost a file that held no station, so only its load and its report run again.
  expect(data.summary.data.surveys.map(({ stepsRun }) => stepsRun)).toEqual([0, 2, 6]);
});

function surveysNamed(...names) {
  const root = scratch();
  for (const name of names) fs.cpSync(synthetic('layered'), path.join(root, name), { recursive: true });
  return names.map((name) => path.join(root, name));
}

const LOAD_ONLY = [{ name: 'load', agent: 'MTLoaderAgent' }];
const waitingIn = ({ waiting }) => waiting.map(({ child, step }) => `${child.name} ${step}`).join();

testLong(
  'children that wait are shown by the batch, status and list; each can be approved, or cancelled alone',
  async () => {
    const out = scratch();
    const flags = ['--out', out, '--approve', '--concurrency', '2', '--id', 'held-batch', '--json'];
    const batch = startMtflow(['batch', planFile(LOAD_ONLY), ...surveysNamed('a', 'b', 'c'), ...flags]);
    const status = await untilStatus('held-batch', (found) => waitingIn(found) === 'a load,b load');
    expect([status.state, ...status.steps.map(({ state }) => state)]).toEqual([
      'waiting',
      'waiting',
      'waiting',
      'pending',
    ]);
    await until(() => batch.seen.stderr.includes('Reply with: mtflow approve held-batch/b'));
    await until(async () => /held-batch\/b +waiting/.test((await mtflow(['list', '--limit', '500'])).stdout));
    expect((await mtflow(['list', '--limit', '500'])).stdout).toMatch(/held-batch +test batch +waiting/);
    expect((await mtflow(['approve', 'held-batch'])).stderr).toMatch(
      /'load' of 'a', 'load' of 'b'.*approve held-batch\/a/s,
    );

    await mtflow(['cancel', 'held-batch/a']);
    await untilStatus('held-batch', (found) => waitingIn(found) === 'b load,c load');
    expect((await mtflow(['approve', 'held-batch', '--step', 'c'])).stdout).toBe("Approved step 'load' of 'c'.\n");
    await untilStatus('held-batch', (found) => waitingIn(found) === 'b load');
    await mtflow(['approve', 'held-batch']);

    const { code, json } = await batch.done;
    expect([code, json.status]).toEqual([0, 'needs_review']);
    expect(json.summary).toContain('2 done, 0 failed, 1 cancelled');
    expect(fs.readFileSync(path.join(out, 'summary/summary.csv'), 'utf8')).toMatch(/^a,cancelled/m);
  },
);

test('whoever attends a batch is asked for each child, and a child is found by its folder', async () => {
  const outputDir = scratch();
  const asked = [];
  async function attend({ child }) {
    asked.push([child.name, (await mtflow(['status', path.join(outputDir, child.name), '--json'])).json.state]);
    return {};
  }
  const plan = { name: 'attended', steps: LOAD_ONLY };
  const { status } = await runBatch(plan, surveysNamed('a', 'b'), {}, { outputDir, approve: true, attend });
  expect(status).toBe('success');
  expect(asked.sort()).toEqual([
    ['a', 'waiting'],
    ['b', 'waiting'],
  ]);
});

test('--lines runs the plan on each separate line of one folder', async () => {
  const { files } = await dataOf(new EDIExportAgent(), { sites: await saveSurvey(parallelLines(2, 6)) });
  const out = scratch();
  const plan = planFile([{ name: 'load', agent: 'MTLoaderAgent', input: { path: ref('config.path') } }]);
  const { code, stderr } = await mtflow(['batch', plan, path.dirname(files[0]), '--lines', '--out', out]);
  expect({ code, stderr }).toMatchObject({ code: 0, stderr: expect.stringContaining('line-2: 6 stations') });
  const takenBy = (line) => fs.readFileSync(path.join(out, line, 'load/profile.csv'), 'utf8').match(/^L\S+?(?=,)/gm);
  expect(takenBy('line-1')).toEqual(['L1-1', 'L1-2', 'L1-3', 'L1-4', 'L1-5', 'L1-6']);
  expect(takenBy('line-2')).toEqual(['L2-1', 'L2-2', 'L2-3', 'L2-4', 'L2-5', 'L2-6']);
});
