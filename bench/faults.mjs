// Kills the worker, the server, the command, or all of them at seeded moments. A wrong file or a repeated step fails a round.
import pMap from 'p-map';
import { jobOf, reference, round } from '../test/support/faults.cjs';
import { median, printTable } from './table.mjs';

function printRounds(key, rounds) {
  const rows = [...new Set(rounds.map((one) => one[key]))].map((name) => {
    const own = rounds.filter((one) => one[key] === name);
    const seconds = own.filter(({ hit }) => hit).map(({ recoveryMs }) => recoveryMs / 1000);
    return [name, own.length, seconds.length, median(seconds), Math.max(...seconds)];
  });
  printTable(`Faults by ${key}`, [key, 'rounds passed', 'hit mid-run', 'median s to the result', 'worst s'], rows);
}

export default async function faults() {
  const first = Number(process.env.BENCH_SEED ?? 0);
  const count = Number(process.env.BENCH_ROUNDS ?? 200);
  const seeds = Array.from({ length: count }, (_, index) => first + index);
  const undisturbed = new Map();
  for (const job of new Set(seeds.map(jobOf))) undisturbed.set(job, await reference(job));

  const passed = [];
  const failedSeeds = [];
  async function play(seed) {
    const calm = undisturbed.get(jobOf(seed));
    try {
      passed.push(await round(seed, calm));
      console.error(`seed ${seed}: ${JSON.stringify(passed.at(-1))}`);
    } catch (error) {
      failedSeeds.push(seed);
      console.error(`seed ${seed}, ${calm.job}, failed:`, error);
    }
  }
  // A round mostly waits, so several can overlap. They then share the processors, which lengthens recovery.
  await pMap(seeds, play, { concurrency: Number(process.env.BENCH_LANES ?? 1) });

  printRounds('job', passed);
  printRounds('victims', passed);
  if (failedSeeds.length > 0) throw new Error(`These seeds failed: ${failedSeeds.join(', ')}.`);
}
