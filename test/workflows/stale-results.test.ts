import { runBatch, runPlan } from 'mtflow';
import fs from 'node:fs';
import path from 'node:path';
import { synthetic, testLong } from '../support/data';
import { filesIn, mtflow, resultHashes, scratch } from '../support/drive.cjs';
import { finishedRun } from '../support/finished-run';
import { planFile, ref } from '../support/toys';

test('the report of a folder is that of its last run, also of one that failed and left the results alone', async () => {
  const { run, out, at } = await finishedRun();
  async function report() {
    const folder = scratch();
    expect((await mtflow(['report', out, '--out', folder])).code).toBe(0);
    return fs.readFileSync(path.join(folder, 'report/report.md'), 'utf8');
  }

  const { error } = await run({ 'phase.periodRange': [1e5, 1e6] });
  expect(at('export_edi/S05.edi')).toExist();
  const ofFailure = await report();
  expect(ofFailure).toContain(`It failed. ${error.slice(0, 20)}`);
  expect(ofFailure).not.toContain('export_edi/');

  await run();
  expect(await report()).not.toContain('It failed.');
});

describe('a member that is dropped', () => {
  const LOAD = { name: 'load', agent: 'MTLoaderAgent', input: { path: ref('config.path') } };

  test("from a batch loses what mtflow wrote, keeps what is the user's, and comes back on a resume", async () => {
    const surveys = ['a', 'b', 'c'].map((name) => path.join(scratch(), name));
    for (const survey of surveys) fs.cpSync(synthetic('layered'), survey, { recursive: true });
    const outputDir = scratch();
    const at = (file) => path.join(outputDir, file);
    const plan = { name: 'loading', steps: [LOAD] };
    await runBatch(plan, surveys, {}, { outputDir });
    const before = resultHashes(at('b'));
    fs.cpSync(at('b'), at('copy'), { recursive: true });
    await runPlan(plan, { path: surveys[0] }, { outputDir: at('own') });
    fs.writeFileSync(at('c/notes.txt'), 'mine');
    fs.writeFileSync(at('c/load/station_map.svg'), 'edited');

    const { warnings } = await runBatch(plan, surveys.slice(0, 1), {}, { outputDir, resume: true });
    expect(at('b')).not.toExist();
    expect(filesIn(at('c'))).toEqual([expect.stringContaining('station_map.svg.edited-'), 'notes.txt']);
    expect(warnings).toEqual([
      expect.stringMatching(/^b, c .*removed/),
      expect.stringContaining('In c: load/station_map'),
    ]);
    for (const kept of ['a', 'copy', 'own']) expect(resultHashes(at(kept))).toEqual(before);

    const { data } = await runBatch(plan, surveys.slice(0, 2), {}, { outputDir, resume: true });
    expect(data.summary.data.surveys.map(({ stepsRun }) => stepsRun)).toEqual([0, 0]);
    expect(resultHashes(at('b'))).toEqual(before);
  });

  testLong('from a sweep is gone, also from a folder that was moved, and compare does not take it', async () => {
    const plan = planFile([LOAD, { name: 'qc', agent: 'DataQCAgent', input: { sites: ref('steps.load.data.sites') } }]);
    const [first, moved] = ['first', 'moved'].map((name) => path.join(scratch(), name));
    const sweep = (out, values) => mtflow(['sweep', plan, synthetic('layered'), '--out', out, '--vary', values]);
    expect((await sweep(first, 'qc.periodRange=[1,10],[1,100]')).code).toBe(0);
    fs.renameSync(first, moved);
    expect((await sweep(moved, 'qc.periodRange=[1,10],[1,50]')).code).toBe(0);
    const variants = fs.readdirSync(moved).filter((name) => name.includes('='));
    expect(variants).toEqual(['periodRange=1+10', 'periodRange=1+50']);
    const dropped = path.join(moved, 'periodRange=1+100');
    expect((await mtflow(['compare', dropped, dropped])).stderr).toContain('There is no folder or run');
  });
});
