// A sweep on one and on two workers, each held to one core. Linux only, for taskset.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { mtflow, scratch } from '../test/support/drive.cjs';
import { seconds, withServer, withWorkers } from './processes.mjs';
import { printTable, skip, synthetic } from './table.mjs';

const survey = synthetic('profile-shifted');
const SIXTEEN = '0.5,1,1.5,2,3,4,6,8';

/** Each weight is tried with two error floors. The finer mesh makes a variant take as long as on a field line. */
const SWEEPS = {
  '8 short': { weights: '1,2,4,8', cellsPerSpacing: 2 },
  '16 short': { weights: SIXTEEN, cellsPerSpacing: 2 },
  '16 long': { weights: SIXTEEN, cellsPerSpacing: 5 },
};
const SIZES = process.env.BENCH_VARIANTS?.split(',') ?? Object.keys(SWEEPS);

function timeOn(nWorkers, size) {
  const { weights, cellsPerSpacing } = SWEEPS[size];
  const varied = [`invert.horizontalWeight=${weights}`, 'invert.errorFloorRho=0.04,0.08'];
  const grid = [...varied.flatMap((axis) => ['--vary', axis]), '--set', `invert.cellsPerSpacing=${cellsPerSpacing}`];
  const out = scratch();
  return withWorkers(['0', '1'].slice(0, nWorkers), [out, survey], async (taskQueue) => {
    const sweep = () => mtflow(['sweep', 'invert2d', survey, ...grid, '--out', out, '--task-queue', taskQueue]);
    return { time: await seconds(sweep), page: readFileSync(path.join(out, 'sweep/sweep.html'), 'utf8') };
  });
}

export default function sweep() {
  if (process.platform !== 'linux' || availableParallelism() < 2) return skip('sweep', 'Linux and two cores');
  return withServer({}, async () => {
    const rows = [];
    for (const size of SIZES) {
      const one = await timeOn(1, size);
      const two = await timeOn(2, size);
      assert.ok(one.page === two.page, 'The results differ.');
      rows.push([size, one.time, two.time, one.time / two.time]);
    }
    printTable(
      'A sweep of invert2d, as a whole command',
      ['variants', 'one worker (s)', 'two workers (s)', 'times as fast'],
      rows,
    );
  });
}
