import { AsyncResource } from 'node:async_hooks';
import { MessageChannel } from 'node:worker_threads';
import { Piscina } from 'piscina';
import type { BaseAgent } from '../../src/agents/framework/base-agent';
import { countCores } from '../../src/agents/framework/budget/machine';
import type { Hooks, Job, JobOutcome } from '../../src/agents/framework/job';
import type { Redrawing } from '../../src/agents/framework/pictures';
import type { ArtifactRef } from '../../src/plan/results/artifact';
import { packageFile } from '../../src/store/locations';
import type { AskedHooks, ThreadMessage, ThreadTask } from './agent-thread';

/** After a cancel, how long an agent that ignores its signal is waited for before it is left behind. */
const CANCEL_GRACE_MS = 3000;
/** A thread holds the memory of the last survey that it worked on. */
const THREAD_IDLE_MS = 30_000;

function rejectAfterCancel(signal: AbortSignal | undefined): Promise<never> {
  return new Promise((_, reject) => {
    const giveUp = () => reject(signal?.reason as Error);
    signal?.addEventListener('abort', () => setTimeout(giveUp, CANCEL_GRACE_MS).unref());
  });
}

/**
 * Runs agents. Built-in ones compute in a pool of threads, so that heartbeats go on and a cancel can end them.
 * A custom agent may close over anything, so it has to run on the main thread.
 */
export class AgentExecutor {
  /** Solvers have threads of their own, so that other steps never wait behind them. */
  private readonly pools = new Map<'steps' | 'solvers', Piscina>();

  /** Has one thread ready for the first step. */
  warmUp(): void {
    this.threads('steps');
  }

  async runInThread(agent: BaseAgent, job: Job, { signal, onProgress, reserve, crew }: Hooks): Promise<JobOutcome> {
    const { port1: receiver, port2: sender } = new MessageChannel();
    // A hook that fails ends the thread, which would else wait for its answer.
    const refusal = new AbortController();
    const asked = { reserve, ...crew } as Record<keyof AskedHooks, (argument: unknown) => Promise<unknown>>;
    async function take(message: ThreadMessage): Promise<void> {
      if ('progress' in message) onProgress?.(message.progress);
      else receiver.postMessage(await asked[message.hook](message.argument));
    }
    // The hooks ask Temporal which activity they are in.
    const takeInActivity = AsyncResource.bind(take);
    receiver.on('message', (message: ThreadMessage) => {
      takeInActivity(message).catch((error: unknown) => refusal.abort(error));
    });
    const offered = { mayReserve: reserve !== undefined, hasCrew: crew !== undefined };
    const task: ThreadTask = { agent: agent.name, job, port: sender, ...offered };
    try {
      return (await this.threads(agent.isSolver ? 'solvers' : 'steps').run(task, {
        signal: signal ? AbortSignal.any([signal, refusal.signal]) : refusal.signal,
        transferList: [sender] as never,
      })) as JobOutcome;
    } catch (error) {
      throw refusal.signal.aborted ? refusal.signal.reason : error;
    } finally {
      receiver.close();
    }
  }

  redraw(redrawing: Redrawing, signal: AbortSignal): Promise<ArtifactRef<'provenance'>> {
    return this.threads('steps').run(redrawing, { name: 'redraw', signal }) as Promise<ArtifactRef<'provenance'>>;
  }

  runOnMainThread(agent: BaseAgent, job: Job, hooks: Hooks): Promise<JobOutcome> {
    return Promise.race([rejectAfterCancel(hooks.signal), agent.perform(job, hooks)]);
  }

  async close(): Promise<void> {
    await Promise.all([...this.pools.values()].map((pool) => pool.destroy()));
  }

  private threads(kind: 'steps' | 'solvers'): Piscina {
    const open = this.pools.get(kind);
    if (open) return open;
    const pool = new Piscina({
      filename: packageFile('dist', 'agent-thread.js'),
      minThreads: kind === 'steps' ? 1 : 0,
      // The worker's budget is the solvers' limit.
      maxThreads: kind === 'steps' ? countCores() : Infinity,
      idleTimeout: THREAD_IDLE_MS,
      atomics: 'disabled',
      env: { ...process.env } as Record<string, string>,
      execArgv: [],
    });
    this.pools.set(kind, pool);
    return pool;
  }
}
