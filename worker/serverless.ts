import { TASK_QUEUE } from '../src/plan/definition/limits';
import { configuredTarget } from './connection';
import { runUntilIdle, startWorker, type WorkerOptions } from './index';

export interface HandlerOptions extends Partial<
  Pick<WorkerOptions, 'taskQueue' | 'roots' | 'plugins' | 'logLevel' | 'maxActivities' | 'maxSolvers'>
> {
  /** Return after this long with no work. The default is 5 s. */
  idleMs?: number;
  /** Take no new work this long before the deadline. Running steps get half of it. The default is 10 s, or a quarter of a shorter call. */
  marginMs?: number;
  /** The time that one call may take, on a platform whose context does not say. The default is 5 minutes. */
  budgetMs?: number;
}

/** The part of AWS Lambda's context that matters here. */
export interface InvocationContext {
  getRemainingTimeInMillis?(): number;
}

const MAX_DEFAULT_MARGIN_MS = 10_000;
const DEFAULT_MARGIN_SHARE = 0.25;

/** A worker needs this to start, do a short step and stop. Lambda's default timeout, 3 s, is less. */
const MIN_CALL_MS = 4000;

function tooShort(callMs: number, why: string): Error {
  const fix = "Raise the function's timeout, or budgetMs, to a minute or more.";
  return new Error(`This call has ${callMs / 1000} s, which leaves no time for work: ${why}. ${fix}`);
}

/** A handler for function platforms. Each call works until it is idle or near its deadline, and leaves the rest for the next. */
export function createHandler({
  idleMs = 5000,
  marginMs: givenMarginMs,
  budgetMs = 300_000,
  ...options
}: HandlerOptions = {}) {
  return async (_event?: unknown, context?: InvocationContext): Promise<{ stopped: 'idle' | 'deadline' }> => {
    const callMs = context?.getRemainingTimeInMillis?.() ?? budgetMs;
    const marginMs = givenMarginMs ?? Math.min(MAX_DEFAULT_MARGIN_MS, DEFAULT_MARGIN_SHARE * callMs);
    if (marginMs >= callMs) throw tooShort(callMs, `marginMs is ${marginMs}`);
    if (givenMarginMs === undefined && callMs < MIN_CALL_MS)
      throw tooShort(callMs, `a worker needs ${MIN_CALL_MS / 1000} s`);
    const deadlineMs = Date.now() + callMs - marginMs;

    const target = await configuredTarget();
    if (!target) throw new Error('A serverless worker needs a server: set TEMPORAL_ADDRESS.');
    const worker = await startWorker({
      taskQueue: TASK_QUEUE,
      roots: [process.cwd()],
      logLevel: 'WARN',
      ...options,
      target,
      graceMs: marginMs / 2,
    });
    if (Date.now() >= deadlineMs) {
      await worker.stop();
      throw tooShort(callMs, 'the worker took all of it to start');
    }
    return { stopped: await runUntilIdle(worker, idleMs, deadlineMs) };
  };
}

export const handler = createHandler();
