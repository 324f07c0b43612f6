import fs from 'node:fs';
import path from 'node:path';
import { synthetic, testLong } from '../support/data';
import { filesIn, mtflow, scratch } from '../support/drive.cjs';
import { ranIn } from '../support/toys';

const out = scratch();
const env = { MTFLOW_STORE: scratch() };
const read = (file) => fs.readFileSync(path.join(out, file), 'utf8');
const pngs = () => filesIn(out).filter((file) => file.endsWith('.png'));

async function resume(...flags) {
  const command = ['run', 'occam1d', synthetic('layered'), '--out', out, '--set', 'decimate.nPerDecade=2'];
  const { json } = await mtflow([...command, '--resume', '--json', ...flags], { env });
  expect(json.error).toBeNull();
  return json;
}

/** A solver writes its checkpoint anew after each piece of work. */
function checkpointTimes() {
  const folder = path.join(env.MTFLOW_STORE, 'notes/checkpoints');
  return filesIn(folder).map((file) => fs.statSync(path.join(folder, file)).mtimeMs);
}

beforeEach(() => resume());

test('--png on a resume draws every figure and runs only the report, as its preview says; without it they go again', async () => {
  const { steps } = (await resume('--png', '--dry-run')).data;
  expect(steps.filter(({ action }) => action === 'run').map(({ name }) => name)).toEqual(['report']);
  expect(ranIn(await resume('--png'))).toEqual(['report']);
  const svgs = filesIn(out).filter((file) => file.endsWith('.svg'));
  expect(pngs()).toContain('occam1d/section.png');
  expect(pngs().sort()).toEqual(svgs.map((file) => file.replace(/svg$/, 'png')).sort());
  expect(ranIn(await resume())).toEqual(['report']);
  expect(pngs()).toEqual([]);
});

testLong("a report's options run the report alone", async () => {
  expect(ranIn(await resume('--set', 'report.title=Another'))).toEqual(['report']);
  expect(read('report/report.md')).toContain('Another');
});

testLong("a figure's look inverts nothing again, and an error floor does", async () => {
  const before = { times: checkpointTimes(), section: read('occam1d/section.svg'), models: read('occam1d/models.csv') };
  await resume('--set', 'occam1d.range=[2,500]', '--set', 'occam1d.maxDepthM=800');
  expect(checkpointTimes()).toEqual(before.times);
  expect(read('occam1d/section.svg')).not.toBe(before.section);
  expect(read('occam1d/models.csv')).toBe(before.models);
  await resume('--set', 'occam1d.errorFloor=0.2');
  expect(checkpointTimes()).toHaveLength(before.times.length + 1);
  expect(read('occam1d/models.csv')).not.toBe(before.models);
});
