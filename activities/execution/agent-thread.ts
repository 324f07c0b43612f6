/** The entry of a pool thread, in which built-in agents compute, and pictures are drawn again. */
import { once } from 'node:events';
import { setFlagsFromString } from 'node:v8';
import type { MessagePort } from 'node:worker_threads';
import { builtInAgents } from '../../src/agents/framework/built-in';
import type { Crew, Hooks, Job, JobOutcome } from '../../src/agents/framework/job';
import type { Progress } from '../../src/plan/protocol/messages';
import { letThreadEndSafely } from '../../src/store/threads';

export { redraw } from '../../src/agents/framework/pictures';

export interface ThreadTask {
  agent: string;
  job: Job;
  port: MessagePort;
  mayReserve: boolean;
  hasCrew: boolean;
}

/** The hooks that answer. They run on the main thread, one at a time. */
export type AskedHooks = Required<Pick<Hooks, 'reserve'>> & Crew;

export type ThreadMessage = { progress: Progress } | { hook: keyof AskedHooks; argument: unknown };

/** Progress is passed on only with the heartbeats, so more often would be wasted. */
const PROGRESS_EVERY_MS = 200;

// A change of V8's flags must wait until the code cache has been saved.
setImmediate(() => {
  // V8 lets a heap grow to four times what is in use before it collects, so a large survey's garbage would be most of it.
  setFlagsFromString('--heap-growing-percent=50');
  letThreadEndSafely();
});

export default async function run({ agent, job, port, mayReserve, hasCrew }: ThreadTask): Promise<JobOutcome> {
  let lastSentMs = 0;
  function onProgress(progress: Progress): void {
    // Details are few, and must not crowd out the progress that they lead to.
    if (progress.detail === undefined) {
      if (performance.now() - lastSentMs < PROGRESS_EVERY_MS) return;
      lastSentMs = performance.now();
    }
    port.postMessage({ progress } satisfies ThreadMessage);
  }

  async function ask<Answer>(hook: keyof AskedHooks, argument?: unknown): Promise<Answer> {
    port.postMessage({ hook, argument } satisfies ThreadMessage);
    const [answer] = (await once(port, 'message')) as [Answer];
    return answer;
  }

  const hooks: Hooks = { onProgress };
  if (mayReserve) hooks.reserve = (needs) => ask('reserve', needs);
  if (hasCrew) {
    hooks.crew = {
      hasPeers: () => ask('hasPeers'),
      handOut: (round) => ask('handOut', round),
      countLanes: () => ask('countLanes'),
      isHistoryLong: () => ask('isHistoryLong'),
    };
  }
  try {
    return await builtInAgents().get(agent)!.perform(job, hooks);
  } finally {
    port.close();
  }
}
