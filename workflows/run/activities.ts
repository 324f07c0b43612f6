import {
  ActivityCancellationType,
  ActivityFailure,
  executeChild,
  proxyActivities,
  proxyLocalActivities,
  workflowInfo,
  type ActivityOptions,
  type RetryPolicy,
} from '@temporalio/workflow';
import type { Activities } from '../../activities';
import type { Step } from '../../src/plan/definition/schema';
import { QUICK_HEARTBEATS } from '../../src/plan/protocol/heartbeats';
import type { RunSettings, StepReply, StepRequest } from '../../src/plan/protocol/messages';
import { activityIdOf, iterateIdOf, solverQueueOf } from '../../src/plan/protocol/naming';
import { ITERATE, type IterateRequest } from '../../src/plan/protocol/spreading';

const DEFAULT_RETRY = { maximumAttempts: 5, initialInterval: 500, backoffCoefficient: 2, maximumInterval: 30_000 };

/** Longer than any inversion. A lost worker is found out by its heartbeats, and not by this. */
const DEFAULT_TIMEOUT = '30 days';

/** As local activities these cost no round trip, and the Web UI shows one activity a step. */
export const bookkeeping = proxyLocalActivities<
  Pick<Activities, 'begin' | 'beginBatch' | 'beginAssist' | 'beginSweep' | 'hasAdvanced' | 'recordFailure' | 'finish'>
>({
  startToCloseTimeout: '30 minutes',
  retry: DEFAULT_RETRY,
});

/** In a plan a bare number is seconds; to Temporal it is milliseconds. */
const asDuration = (value: string | number): string | number => (typeof value === 'number' ? 1000 * value : value);

function retryPolicyOf(retry: Step['retry'] = {}): RetryPolicy {
  if (typeof retry === 'number') return { ...DEFAULT_RETRY, maximumAttempts: retry };
  const maximumAttempts = retry.maxAttempts ?? DEFAULT_RETRY.maximumAttempts;
  if (!retry.initialInterval) return { ...DEFAULT_RETRY, maximumAttempts };
  // The plan's first wait may be above our longest, so the longest is left to Temporal.
  return { maximumAttempts, initialInterval: asDuration(retry.initialInterval) };
}

/** Undefined is the run's own queue. */
export function taskQueueOf(step: Step, { solverAgents = [] }: RunSettings): string | undefined {
  if (step.taskQueue !== undefined || !solverAgents.includes(step.agent)) return step.taskQueue;
  return solverQueueOf(workflowInfo().taskQueue);
}

/** The activities as one step calls them. `call` tells its several calls apart. */
export function activitiesFor(
  step: Pick<Step, 'name' | 'agent' | 'retry' | 'timeout' | 'taskQueue'>,
  { heartbeatTimeoutMs = QUICK_HEARTBEATS.timeoutMs }: Pick<RunSettings, 'heartbeatTimeoutMs'>,
  call?: string | number,
) {
  return proxyActivities<Pick<Activities, 'runStep' | 'leadStep' | 'mapInput' | 'chooseAction'>>({
    activityId: activityIdOf(step.name, call),
    summary: `${step.name}: ${step.agent}`,
    taskQueue: step.taskQueue,
    startToCloseTimeout: asDuration(step.timeout ?? DEFAULT_TIMEOUT),
    heartbeatTimeout: heartbeatTimeoutMs,
    cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
    retry: retryPolicyOf(step.retry),
  });
}

/** Their workflow does not wait for a cancel to reach them. */
function spreadActivities(
  options: Pick<ActivityOptions, 'summary' | 'taskQueue' | 'retry'>,
  { heartbeatTimeoutMs = QUICK_HEARTBEATS.timeoutMs }: RunSettings,
) {
  return proxyActivities<Pick<Activities, 'lendCore' | 'solveGroup'>>({
    ...options,
    startToCloseTimeout: DEFAULT_TIMEOUT,
    heartbeatTimeout: heartbeatTimeoutMs,
    cancellationType: ActivityCancellationType.TRY_CANCEL,
  });
}

/** It is never tried again: its workflow must learn that it is lost, and asks for another. */
export const laneActivity = (summary: string, taskQueue: string, settings: RunSettings) =>
  spreadActivities({ summary, taskQueue, retry: { maximumAttempts: 1 } }, settings).lendCore;

export const taskActivity = (summary: string, taskQueue: string, settings: RunSettings) =>
  spreadActivities({ summary, taskQueue, retry: DEFAULT_RETRY }, settings).solveGroup;

async function callInChild(request: StepRequest, call?: number): Promise<StepReply> {
  const workflowId = iterateIdOf(workflowInfo().workflowId, request.step.name, call);
  try {
    return (await executeChild(ITERATE, {
      workflowId,
      args: [{ request, call } satisfies IterateRequest],
    })) as StepReply;
  } catch (error) {
    const { cause } = error as Error;
    throw cause instanceof ActivityFailure ? cause : error;
  }
}

/** One call of a step: an activity, or a child workflow that ends and fails as that would. */
export function callStep(request: StepRequest, call?: number): Promise<StepReply> {
  const { step, settings } = request;
  if (settings.spreadAgents?.includes(step.agent)) return callInChild(request, call);
  return activitiesFor({ ...step, taskQueue: taskQueueOf(step, settings) }, settings, call).runStep(request);
}
