import { range } from 'd3-array';
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import * as z from 'zod';
import { DataError } from '../../../mt/data-error';
import { sum } from '../../../mt/numerics/statistics';
import { divideAmong, Simulator, type AnySimulator, type TaskRunner } from '../../../mt/section/forward/simulator';
import { bytesFor, N_GROUPS } from '../../../mt/section/forward/tasks';
import type { ProductRequest } from '../../../mt/section/forward/task-solver';
import { packageFile } from '../../../store/locations';
import { sizeText } from '../../framework/budget/budget';
import { solverMemoryBytes } from '../../framework/budget/machine';
import type { AgentContext } from '../../framework/context';
import type { Needs } from '../../framework/job';
import type { ThreadRequest, ThreadWork } from './section-thread';

export const threads = z
  .int()
  .min(1)
  .max(N_GROUPS)
  .optional()
  .describe('The most to use. The default is its share of the cores. It changes no result.');

/** WebAssembly addresses 4 GB. */
const MAX_BYTES_IN_THREAD = 4e9;

export interface SectionWork extends ThreadWork {
  threads?: number;
  /** What the step's own thread takes meanwhile, such as a Krylov basis. */
  ownBytes?: number;
  /** Which settings make the work smaller. */
  hint: string;
}

function checkMemory({ mesh, groups, ownBytes = 0, hint }: SectionWork): void {
  const bytes = bytesFor(mesh, groups) + ownBytes;
  const limitBytes = Math.min(MAX_BYTES_IN_THREAD + ownBytes, solverMemoryBytes());
  if (bytes <= limitBytes) return;
  throw new DataError(
    `The mesh of ${mesh.yM.length} × ${mesh.levelsM.length} nodes needs ${sizeText(bytes)}, and the limit here is ${sizeText(limitBytes)}.`,
    hint,
  );
}

/** Each thread has a factorisation of its own, so more of them take more memory. */
function needsOf({ mesh, groups, threads = N_GROUPS, ownBytes = 0 }: SectionWork): Needs {
  const counts = range(1, Math.min(threads, groups.length) + 1);
  return counts.map((nThreads) => ownBytes + sum(divideAmong(groups, nThreads), (own) => bytesFor(mesh, own)));
}

function runnerOn(thread: Worker, signal: AbortSignal): TaskRunner {
  // A thread can fail while nothing is asked of it.
  const failure = new AbortController();
  thread.on('error', (error) => failure.abort(error));
  const stopped = AbortSignal.any([signal, failure.signal]);

  async function ask<Reply>(request: ThreadRequest): Promise<Reply> {
    thread.postMessage(request);
    try {
      const [reply] = (await once(thread, 'message', { signal: stopped })) as [Reply];
      return reply;
    } catch (error) {
      throw stopped.aborted ? stopped.reason : error;
    }
  }
  return { simulate: (simulate) => ask({ simulate }), multiply: (multiply) => ask({ multiply }) };
}

/**
 * A simulator on as many threads as the budget gives it. They keep nothing from one model to the next, so their number
 * can change then.
 */
class ThreadedSimulator implements AnySimulator {
  private readonly needs: Needs;
  private running: Worker[] = [];
  private simulator!: Simulator;

  constructor(
    private readonly work: SectionWork,
    private readonly context: AgentContext,
  ) {
    this.needs = needsOf(work);
  }

  async simulate(log10Rho: Float64Array): Promise<Float64Array> {
    await this.takeShare();
    return this.simulator.simulate(log10Rho);
  }

  multiply(request: ProductRequest) {
    return this.simulator.multiply(request);
  }

  async takeShare(): Promise<void> {
    const nThreads = await this.context.reserve(this.needs);
    if (nThreads === this.running.length) return;
    await this.stop();
    const divided = divideAmong(this.work.groups, nThreads);
    this.running = divided.map((groups) => {
      const workerData: ThreadWork = { mesh: this.work.mesh, groups };
      return new Worker(packageFile('dist', 'section-thread.mjs'), { workerData, execArgv: [] });
    });
    const runners = this.running.map((thread) => runnerOn(thread, this.context.signal));
    this.simulator = new Simulator(runners, divided);
  }

  async stop(): Promise<void> {
    await Promise.all(this.running.map((thread) => thread.terminate()));
  }
}

/** Refuses work that is too large for memory, and waits for room. A cancel ends the threads at once, wherever they are. */
export async function withSimulator<T>(
  work: SectionWork,
  context: AgentContext,
  use: (simulator: AnySimulator) => Promise<T>,
): Promise<T> {
  checkMemory(work);
  const simulator = new ThreadedSimulator(work, context);
  try {
    await simulator.takeShare();
    return await use(simulator);
  } finally {
    await simulator.stop();
  }
}
