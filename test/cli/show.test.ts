import fs from 'node:fs';
import path from 'node:path';
import { fixture, folderWith } from '../support/data';
import { mtflow, scratch } from '../support/drive.cjs';

async function shown(given) {
  const out = scratch();
  const { stdout } = await mtflow(['show', given, '--out', out, '--json']);
  expect(fs.readFileSync(path.join(out, 'report/report.html'), 'utf8')).not.toContain('NaN');
  expect(fs.existsSync(path.join(out, 'evaluate/model.svg'))).toBe(true);
  return JSON.parse(stdout).data.evaluate.data;
}

test("show draws an Occam2D run from its folder, with the solver's own RMS", async () => {
  expect((await shown(fixture('solver-runs/occam2d'))).rms).toBeCloseTo(1.065, 2);
});

test('show draws the ModEM model that is named, with nothing else of its run', async () => {
  const run = fixture('solver-runs/modem');
  const name = fs.readdirSync(run).findLast((file) => /NLCG_\d+\.rho$/.test(file));
  const model = fs.readFileSync(path.join(run, name));
  const folder = folderWith({ 'final.rho': model, 'other.rho': model });
  expect((await shown(path.join(folder, 'final.rho'))).rms).toBeNull();
});
