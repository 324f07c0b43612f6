import { InversionEvaluationAgent } from 'mtflow';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { readOccamRun } from '../../../src/formats/solvers/occam2d/run';
import { dataOf, expectClose, fixture } from '../../support/data';
import { scratch } from '../../support/drive.cjs';
import { textsOf } from '../surveys';

describe('runs of the real solvers, made elsewhere', () => {
  test.each([
    ['occam2d', 1.065],
    ['modem', 5.953],
  ])("%s is evaluated to the solver's own RMS, and exported", async (solver, rms) => {
    const data = await dataOf(new InversionEvaluationAgent(), { path: fixture('solver-runs', solver) });
    expectClose(data.rms, rms, 2e-3);
    const { 'model.vtk': vtk, 'model.csv': csv } = textsOf(data);
    expect(Number(/CELL_DATA (\d+)/.exec(vtk)[1])).toBe(csv.trim().split('\n').length - 1);
  });

  test('the first misfit of an Occam2D run comes from its log, since its first response is never computed', () => {
    const files = textsOf({
      files: readdirSync(fixture('solver-runs/occam2d')).map((name) => fixture('solver-runs/occam2d', name)),
    });
    expectClose(
      readOccamRun(files).history.map(({ rms }) => rms),
      [14.898, 4.975, 1.743, 1.065],
      1e-3,
    );
  });

  test('an Occam2D run is judged by the target in its own files', async () => {
    const folder = scratch();
    cpSync(fixture('solver-runs/occam2d'), folder, { recursive: true });
    for (const file of readdirSync(folder).map((name) => path.join(folder, name))) {
      writeFileSync(
        file,
        readFileSync(file, 'utf8').replace(/(Target Misfit:\s*)\S+/i, (_, key) => `${key}0.5`),
      );
    }
    const { warnings } = await new InversionEvaluationAgent().execute({ path: folder });
    expect(warnings[0]).toContain('above the target of 0.5');
  });

  test('the Occam2D run shows the conductor where it is', async () => {
    const { bodies } = await dataOf(new InversionEvaluationAgent(), { path: fixture('solver-runs/occam2d') });
    expect(
      bodies.filter(
        (b) => b.kind === 'conductor' && b.yMinM < -2200 && b.yMaxM > -2200 && b.topM < 600 && b.bottomM > 600,
      ),
    ).toHaveLength(1);
  });

  test('a run with a file missing says which', async () => {
    const folder = scratch();
    for (const file of readdirSync(fixture('solver-runs/occam2d')).filter((name) => name !== 'OccamMesh')) {
      cpSync(fixture('solver-runs/occam2d', file), path.join(folder, file));
    }
    expect((await new InversionEvaluationAgent().execute({ path: folder })).error).toMatch(
      /OccamMesh: the run needs this file/,
    );
  });
});
