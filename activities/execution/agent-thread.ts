/** The entry of a pool thread, in which built-in agents compute. */
import { setFlagsFromString } from 'node:v8';
import type { MessagePort } from 'node:worker_threads';
import { builtInAgents } from '../../src/agents/framework/built-in';
import type { Job, JobOutcome } from '../../src/agents/framework/job';
import type { Progress } from '../../src/plan/protocol/messages';

export interface ThreadTask {
  agent: string;
  job: Job;
  progress: MessagePort;
}

/** Progress is passed on only with the heartbeats, so more often would be wasted. */
const PROGRESS_EVERY_MS = 200;

// V8 lets a heap grow to four times what is in use before it collects, so a large survey's garbage would be most of it.
setFlagsFromString('--heap-growing-percent=50');

export default async function run({ agent, job, progress: port }: ThreadTask): Promise<JobOutcome> {
  let lastSentMs = 0;
  function onProgress(progress: Progress): void {
    if (performance.now() - lastSentMs < PROGRESS_EVERY_MS) return;
    lastSentMs = performance.now();
    port.postMessage(progress);
  }
  try {
    return await builtInAgents.get(agent)!.perform(job, { onProgress });
  } finally {
    port.close();
  }
}
