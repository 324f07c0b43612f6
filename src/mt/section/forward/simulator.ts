import { range } from 'd3-array';
import type { ProductRequest, GroupProducts } from './task-solver';
import { countValues, type TaskGroup } from './tasks';

/** A `TaskSolver`, here or in another thread. */
export interface TaskRunner {
  simulate(log10Rho: Float64Array): Float64Array | Promise<Float64Array>;
  multiply(request: ProductRequest): GroupProducts | Promise<GroupProducts>;
}

/** Consecutive groups for each of at most `nRunners`. */
export function divideAmong(groups: readonly TaskGroup[], nRunners: number): TaskGroup[][] {
  const nUsed = Math.min(nRunners, groups.length);
  const firstOf = (runner: number) => Math.round((runner * groups.length) / nUsed);
  return range(nUsed).map((runner) => groups.slice(firstOf(runner), firstOf(runner + 1)));
}

/** A section's response and sensitivities, from runners that each have some of the groups of tasks. */
export class Simulator {
  private readonly firstValues: number[];
  private readonly nValues: number;

  constructor(
    private readonly runners: readonly TaskRunner[],
    groupsByRunner: readonly TaskGroup[][],
  ) {
    this.firstValues = runners.map((_, i) => countValues(groupsByRunner.slice(0, i).flat()));
    this.nValues = countValues(groupsByRunner.flat());
  }

  async simulate(log10Rho: Float64Array): Promise<Float64Array> {
    return this.join(await Promise.all(this.runners.map(async (runner) => runner.simulate(log10Rho))));
  }

  async multiply({ vector, gains, values }: ProductRequest): Promise<{ values: Float64Array; total: Float64Array }> {
    const replies = await Promise.all(
      this.runners.map(async (runner, i) => {
        const [start, end] = this.firstValues.slice(i);
        return runner.multiply({ vector, gains: gains.slice(start, end), values: values.slice(start, end) });
      }),
    );
    const total = new Float64Array(vector.length);
    for (const ofGroup of replies.flatMap(({ totals }) => totals)) {
      for (let cell = 0; cell < total.length; cell++) total[cell]! += ofGroup[cell]!;
    }
    return { values: this.join(replies.map((reply) => reply.values)), total };
  }

  private join(byRunner: readonly Float64Array[]): Float64Array {
    const values = new Float64Array(this.nValues);
    for (const [i, part] of byRunner.entries()) values.set(part, this.firstValues[i]);
    return values;
  }
}

/** All that its users need of it, so that another may stand in which changes its runners between models. */
export type AnySimulator = Pick<Simulator, 'simulate' | 'multiply'>;
