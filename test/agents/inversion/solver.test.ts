import { SolverAgent } from 'mtflow';
import { readFileSync } from 'node:fs';
import { sha256, Store } from '../../../src/store/artifacts/store';
import { expectClose, fixture } from '../../support/data';
import { scratch } from '../../support/drive.cjs';

const runFiles = (...names) =>
  Object.fromEntries(names.map((name) => [name, readFileSync(fixture('solver-runs/occam2d', name), 'utf8')]));

/** The deck, iterations and checkpoint are spelt out here as version 0.1.0 stored them. */
describe('what version 0.1.0 stored', () => {
  const storeLocation = scratch();
  let store;
  let deck;
  const stored = (kind, value) => store.putJson({ formatVersion: 1, value }, kind);

  beforeAll(async () => {
    store = await Store.open(storeLocation);
    const files = runFiles('OccamStartup', 'OccamData', 'OccamMesh', 'OccamModel');
    deck = await stored('deck', { solver: 'occam2d', files, names: {} });
  });

  afterEach(() => {
    delete process.env.MTFLOW_OCCAM2D;
  });

  test('gives the inversion from a checkpoint at the last iteration, with no program to run', async () => {
    const value = [
      await stored('iteration', { iteration: 1, rms: 4.975, files: runFiles('ITER01.iter', 'RESP01.resp') }),
      await stored('iteration', {
        iteration: 2,
        rms: 1.743,
        files: runFiles('ITER02.iter', 'RESP02.resp', 'LogFile.logfile'),
      }),
    ];
    await store.writeNote(`checkpoints/${sha256('flow invert print')}`, { budgetId: 'run', value });
    const run = { workflowId: 'flow', step: 'invert', fingerprint: 'print', budgetId: 'run', inlineBytes: 1e6 };
    const job = { input: { deck, maxIterations: 2, targetRms: 1.2 }, files: {}, storeLocation, llm: {}, run };

    const { result } = await new SolverAgent().perform(job, {});
    expect(result).toMatchObject({ error: null, status: 'needs_review', data: { iterations: 2, converged: false } });
    expectClose({ startRms: result.data.startRms, rms: result.data.rms }, { startRms: 14.898, rms: 1.743 }, 1e-3);
    expect((await store.getJson(result.data.inversion)).value.targetRms).toBe(1.2);
  });

  test("is fingerprinted by the program's content alone", async () => {
    process.env.MTFLOW_OCCAM2D = require.resolve('../../support/stand-in-solver.cjs');
    const solver = sha256(readFileSync(process.env.MTFLOW_OCCAM2D));
    expect(await new SolverAgent().ingredients({ deck }, store)).toEqual({ solver });
  });
});
