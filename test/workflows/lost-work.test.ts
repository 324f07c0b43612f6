import { runBatch, runPlan } from 'mtflow';
import fs from 'node:fs';
import path from 'node:path';
import { folderWith, testInTurn, testLong } from '../support/data';
import { filesIn, mtflow, resultHashes, scratch } from '../support/drive.cjs';
import { finishedRun, smallSurvey } from '../support/finished-run';
import { projectWith } from '../support/project';
import { ranIn } from '../support/toys';

const contentsOf = (folder) => filesIn(folder).map((file) => [file, fs.readFileSync(path.join(folder, file), 'utf8')]);

test.each([
  ['survey', (survey) => [`${survey}-typo`]],
  ['table', (survey) => [survey, '--set', 'qc.masks=typo.csv']],
])('a mistyped %s is refused before anything in a finished folder is touched', async (_, argumentsFor) => {
  const { survey, out } = await finishedRun();
  const before = contentsOf(out);
  const { code, stderr } = await mtflow(['run', 'qc', ...argumentsFor(survey), '--out', out]);
  expect(stderr).toMatch(/typo.*untouched/s);
  expect(code).toBe(2);
  expect(contentsOf(out)).toEqual(before);
});

test.each([
  ['nothing can be read', () => ({ path: folderWith({ 'S01.edi': 'not a sounding' }) })],
  ['a later step fails', () => ({ 'phase.periodRange': [1e5, 1e6] })],
])('a run that produces nothing new, because %s, removes no result and says so', async (_, config) => {
  const { run, out, at } = await finishedRun();
  const before = resultHashes(out);
  const { status, warnings } = await run(config());
  expect(status).toBe('failed');
  expect(warnings).toContainEqual(expect.stringContaining("still holds the earlier run's results"));
  expect(resultHashes(out)).toEqual(before);
  expect(at('report/report.html')).toExist();
  expect((await run()).status).not.toBe('failed');
  expect(resultHashes(out)).toEqual(before);
});

test('an output folder that is deleted in mid-run is whole at the end', async () => {
  const survey = smallSurvey();
  const calm = scratch();
  const out = scratch();
  await runPlan('qc', { path: survey }, { outputDir: calm });
  const attend = async ({ step }) => {
    if (step === 'report') fs.rmSync(out, { recursive: true });
    return {};
  };
  const { warnings } = await runPlan('qc', { path: survey }, { outputDir: out, approve: true, attend });
  expect(warnings).toContainEqual(expect.stringMatching(/Files of load, qc, .* were deleted during the run/));
  expect(filesIn(out)).toEqual(filesIn(calm));
  expect(resultHashes(out)).toEqual(resultHashes(calm));
});

test("a batch's folder that is deleted in mid-run has its finished surveys again at the end", async () => {
  const root = scratch();
  const surveys = ['a', 'b'].map((name) => path.join(root, name));
  for (const survey of surveys) fs.cpSync(smallSurvey(), survey, { recursive: true });
  const out = scratch();
  let before;
  const attend = async ({ child }) => {
    if (child.name !== 'b') return {};
    before = resultHashes(path.join(out, 'a'));
    fs.rmSync(out, { recursive: true });
    return {};
  };
  const plan = { version: 1, name: 'load', steps: [{ name: 'load', agent: 'MTLoaderAgent' }] };
  const { warnings } = await runBatch(plan, surveys, {}, { outputDir: out, concurrency: 1, approve: true, attend });
  expect(warnings).toEqual([expect.stringContaining('The folders of a were deleted during the run')]);
  expect(path.join(out, 'a/load/station_map.svg')).toExist();
  expect(resultHashes(path.join(out, 'a'))).toEqual(before);
});

test('an edited file that is no longer a result is set aside, and is in the way of no run later', async () => {
  const { run, at } = await finishedRun();
  fs.writeFileSync(at('export_edi/S05.edi'), 'edited');
  const { warnings } = await run({ 'load.exclude': 'S05' });
  const [kept] = filesIn(at('export_edi'));
  expect(kept).toMatch(/^S05\.edi\.edited-/);
  expect(warnings).toContainEqual(expect.stringContaining(kept));
  expect((await run()).data.export_edi.status).toBe('success');
  expect(fs.readFileSync(at('export_edi', kept), 'utf8')).toBe('edited');
});

describe('an artifact that only a value of a custom kind refers to', () => {
  const PLAN = `
    import { AgentCoordinator, defineAgent, z } from 'mtflow';
    const agent = (name, run) => defineAgent({ name, input: z.looseObject({}), output: z.looseObject({}), run });
    const pack = agent('PackAgent', async (_, context) => {
      const inner = await context.save('inner', { word: 'kernel' });
      return { summary: 'Packed.', data: { outer: await context.save('outer', { inner }) } };
    });
    const unpack = agent('UnpackAgent', async ({ outer }, context) => {
      const { word } = await context.read((await context.read(outer)).inner);
      return { summary: word, data: {} };
    });
    export default new AgentCoordinator('nested')
      .addStep('pack', pack, { input: {} })
      .addStep('unpack', unpack, { input: { outer: '\${{ steps.pack.data.outer }}' } });`;

  async function packed() {
    const cwd = projectWith({ 'plan.mjs': PLAN });
    const env = { MTFLOW_HOME: scratch() };
    const command = (...args) => mtflow([...args, '--json'], { cwd, env });
    const run = async (...flags) => (await command('run', 'plan.mjs', '--out', 'out', ...flags)).json;
    await run();
    return { command, run, blobs: path.join(env.MTFLOW_HOME, 'store/blobs') };
  }

  testInTurn(0, 2)('survives gc', async () => {
    const { command, run } = await packed();
    await command('gc', '--grace-hours', '0');
    const result = await run('--force', 'unpack');
    expect([ranIn(result), result.data.unpack.summary]).toEqual([['unpack'], 'kernel']);
  });

  testLong('is made again by a resume if it is lost', async () => {
    const { run, blobs } = await packed();
    const holdsWord = (file) => fs.readFileSync(path.join(blobs, file), 'utf8').includes('"word"');
    fs.rmSync(path.join(blobs, filesIn(blobs).find(holdsWord)));
    const result = await run('--force', 'unpack');
    expect([ranIn(result), result.data.unpack.summary]).toEqual([['pack', 'unpack'], 'kernel']);
  });
});
