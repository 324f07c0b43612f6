import { once } from 'node:events';
import { availableParallelism, totalmem } from 'node:os';
import { Worker } from 'node:worker_threads';
import * as z from 'zod';
import { DataError } from '../../../mt/data-error';
import { sum } from '../../../mt/numerics/statistics';
import { divideAmong, Simulator, type TaskRunner } from '../../../mt/section/forward/simulator';
import { bytesFor, N_GROUPS, type TaskGroup } from '../../../mt/section/forward/tasks';
import { packageFile } from '../../../store/locations';
import type { ThreadRequest, ThreadWork } from './section-thread';

export const threads = z
  .int()
  .min(1)
  .max(N_GROUPS)
  .optional()
  .describe('The most to use. The default is the number of cores. It changes no result.');

/** WebAssembly addresses 4 GB. */
const MAX_BYTES = 4e9;
const MAX_SHARE_OF_MEMORY = 0.5;

export interface SectionWork extends ThreadWork {
  threads?: number;
  /** Which settings make the work smaller. */
  hint: string;
}

const limitBytes = (): number => Math.min(MAX_BYTES, MAX_SHARE_OF_MEMORY * totalmem());

function checkMemory({ mesh, groups, hint }: SectionWork): void {
  const bytes = bytesFor(mesh, groups);
  if (bytes <= limitBytes()) return;
  const inGb = (count: number) => (count / 1e9).toFixed(1);
  throw new DataError(
    `The mesh of ${mesh.yM.length} × ${mesh.levelsM.length} nodes needs ${inGb(bytes)} GB, and the limit here is ${inGb(limitBytes())} GB.`,
    hint,
  );
}

/** Each thread has a factorisation of its own, so a large mesh gets fewer of them. */
function divideWithinMemory({ mesh, groups, threads = availableParallelism() }: SectionWork): TaskGroup[][] {
  for (let nThreads = threads; nThreads > 1; nThreads--) {
    const divided = divideAmong(groups, nThreads);
    if (sum(divided, (own) => bytesFor(mesh, own)) <= limitBytes()) return divided;
  }
  return [groups];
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

/** Refuses work that is too large for memory. A cancel ends the threads at once, wherever they are. */
export async function withSimulator<T>(
  work: SectionWork,
  signal: AbortSignal,
  use: (simulator: Simulator) => Promise<T>,
): Promise<T> {
  checkMemory(work);
  const divided = divideWithinMemory(work);
  const running = divided.map((groups) => {
    const workerData: ThreadWork = { mesh: work.mesh, groups };
    return new Worker(packageFile('dist', 'section-thread.mjs'), { workerData, execArgv: [] });
  });
  try {
    const runners = running.map((thread) => runnerOn(thread, signal));
    return await use(new Simulator(runners, divided));
  } finally {
    await Promise.all(running.map((thread) => thread.terminate()));
  }
}
