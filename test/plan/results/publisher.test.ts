import fs from 'node:fs';
import path from 'node:path';
import { Publisher } from '../../../src/plan/results/publisher';
import { AgentResult } from '../../../src/plan/results/result';
import { Store } from '../../../src/store/artifacts/store';
import { RunFolder } from '../../../src/store/output/run-folder';
import { filesIn, scratch } from '../../support/drive.cjs';
import { recordOf } from '../../support/plans';

let outputDir, store;
const at = (file) => path.join(outputDir, file);
const visibleFiles = () => filesIn(outputDir).filter((file) => !file.startsWith('.mtflow'));
const state = () => JSON.parse(fs.readFileSync(at('checkpoints/workflow_state.json'), 'utf8'));

beforeEach(async () => {
  outputDir = scratch();
  store = await Store.open(scratch());
});

/** Publishes a run of a plan that reached the steps in `filesByStep`. Gives its warnings. */
async function publish(runId, stepNames, filesByStep, { child, children } = {}) {
  const parent = await RunFolder.open({ outputDir, checkpointDir: at('checkpoints') }, store);
  const folder = child ? await parent.child(child) : parent;
  const publisher = new Publisher(folder, { workflowId: child ? `w/${child}` : 'w', runId });
  const records = [];
  const warnings = [];
  for (const [step, names] of Object.entries(filesByStep)) {
    const content = await store.put(runId, 'file');
    const provenance = await store.putJson({ files: names.map((name) => ({ name, content })) }, 'provenance');
    records.push(recordOf(step, { ...AgentResult.success(runId, {}), provenance }));
    warnings.push(...(await publisher.publishStep({ record: records.at(-1), reused: false })));
  }
  const result = AgentResult.success('Done.', {});
  const finished = records.map((record) => ({ record, reused: false }));
  return [...warnings, ...(await publisher.publishEnd({ name: 'p', result, stepNames, finished, children }))];
}

test('a step that a run never reached loses its files, but keeps its record for a resume', async () => {
  await publish('first', ['a', 'b'], { a: ['1.csv'], b: ['2.csv'] });
  await publish('second', ['a', 'b'], { a: ['1.csv'] });
  expect(visibleFiles()).toEqual(['a/1.csv', 'checkpoints/a.json', 'checkpoints/workflow_state.json']);
  expect(state()).toMatchObject({
    runId: 'second',
    steps: { a: { result: { summary: 'second' } }, b: { result: { summary: 'first' } } },
  });
});

test("another plan's files stay, with a warning", async () => {
  await publish('first', ['old'], { old: ['1.csv'] });
  expect(await publish('second', ['a'], { a: [] })).toEqual([
    'old in the output folder are from an earlier run of another plan.',
  ]);
  expect(at('old/1.csv')).toExist();
});

test('many edited files give a few warnings, and a count of the rest', async () => {
  const names = ['1', '2', '3', '4', '5'];
  await publish('first', ['a'], { a: names });
  for (const name of names) fs.writeFileSync(at(`a/${name}`), 'mine');
  const warnings = await publish('second', ['a'], { a: names });
  expect(warnings).toHaveLength(4);
  expect(warnings[3]).toMatch(/for 2 more edited files/);
});

test('damaged records are replaced, and those of a newer format are not', async () => {
  await publish('first', ['a'], { a: [] });
  fs.writeFileSync(at('checkpoints/workflow_state.json'), '{"steps');
  await publish('second', ['a'], { a: [] });
  fs.writeFileSync(at('checkpoints/workflow_state.json'), JSON.stringify({ ...state(), formatVersion: 2 }));
  await expect(publish('third', ['a'], { a: [] })).rejects.toThrow(/format version 2/);
  expect(state().runId).toBe('second');
});

test("a dropped child takes its parent's ensemble with it, but not when the parent was cancelled", async () => {
  for (const child of ['x', 'y']) await publish('first', ['a'], { a: ['1.csv'] }, { child });
  await publish('first', ['mean', 'sweep'], { mean: ['1.csv'], sweep: ['1.csv'] }, { children: ['x', 'y'] });
  await publish('cancelled', ['mean', 'sweep'], {}, { children: ['x'] });
  expect(at('y/a/1.csv')).toExist();
  await publish('second', ['mean', 'sweep'], { mean: ['1.csv'], sweep: ['1.csv'] }, { children: ['x', 'y'] });
  await publish('third', ['sweep'], { sweep: ['1.csv'] }, { children: ['x'] });
  expect(fs.readdirSync(outputDir)).toEqual(['.mtflow', 'checkpoints', 'sweep', 'x']);
});
