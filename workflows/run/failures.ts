/** Between Temporal's failures and our failed results. */
import {
  ActivityFailure,
  ApplicationFailure,
  isCancellation,
  patched,
  TemporalFailure,
  TimeoutFailure,
  workflowInfo,
} from '@temporalio/workflow';
import { hasHint, messageOf } from '../../src/plan/plan-error';
import { FAILURE } from '../../src/plan/protocol/messages';
import { AgentResult, errorWithHint, failureFrom } from '../../src/plan/results/result';

/** An error, its cause, the cause of that, and so on. */
function chainOf(error: unknown): unknown[] {
  const cause = (error as { cause?: unknown } | null)?.cause;
  return cause ? [error, ...chainOf(cause)] : [error];
}

/** What an activity or a child run of ours put in its failure. */
function detailsOf(error: unknown): { type: string; result?: AgentResult; runId?: string } | undefined {
  const failure = chainOf(error)
    .filter((link) => link instanceof ApplicationFailure)
    .find(({ type }) => type === FAILURE.step || type === FAILURE.refused);
  if (!failure) return undefined;
  const [result, runId] = (failure.details ?? []) as [AgentResult?, string?];
  return { type: failure.type!, result, runId };
}

function timeoutResult({ timeoutType }: TimeoutFailure): AgentResult {
  if (timeoutType === 'HEARTBEAT') {
    return AgentResult.failed('The worker was lost on the last attempt.', {
      hint: "See the worker's log and memory, then run again with --resume.",
    });
  }
  return AgentResult.failed('The step passed its timeout on the last attempt.', {
    hint: "Raise the step's timeout, and run again with --resume.",
  });
}

/** The SDK's failure for an activity that its worker's stop has cut off. */
const isCutOff = (error: unknown): boolean => error instanceof ApplicationFailure && error.type === 'WorkerShutdown';

/** Whether passing faults, such as lost workers, took all of an activity's attempts. A step's own timeout is no fault. */
export function ranOutOfAttempts(error: unknown): boolean {
  if (!(error instanceof ActivityFailure) || error.retryState !== 'MAXIMUM_ATTEMPTS_REACHED') return false;
  return !(error.cause instanceof TimeoutFailure && error.cause.timeoutType === 'START_TO_CLOSE');
}

/** Any failure as a failed result. A cancellation is thrown again. */
export function failedResultOf(error: unknown): AgentResult {
  if (isCancellation(error)) throw error;
  const result = detailsOf(error)?.result;
  if (result) return result;
  if (hasHint(error)) return failureFrom(error);
  if (!(error instanceof TemporalFailure)) {
    const [, place = ''] = (error as Error).stack?.split('\n') ?? [];
    return AgentResult.failed(`A fault in mtflow's workflow code: ${messageOf(error)} ${place.trim()}`, {
      hint: "It is no fault of your data or plan. Please report it, with the run's history.",
    });
  }
  const chain = chainOf(error);
  const timeout = chain.find((link) => link instanceof TimeoutFailure);
  if (timeout) return timeoutResult(timeout);
  if (chain.some(isCutOff)) {
    return AgentResult.failed('The worker stopped on the last attempt, before the step had saved any progress.', {
      hint: "Give workers more time (a function's timeout, or --max-seconds), and run again with --resume.",
    });
  }
  // Temporal's own wrapper says no more than that the activity failed.
  const [, cause = error] = chain;
  return AgentResult.failed(messageOf(cause), {
    hint: 'It was retried and did not pass. Remove the cause, and run again with --resume.',
  });
}

/**
 * Whether to call an activity again because `temporal workflow reset` has made a new run from just after its failure.
 * A run's id changes with each reset, so the choice is recorded under `callId`, and a replay repeats it whatever the id
 * is by then. Version 0.1 recorded nothing, and went by the id alone in a plan whose steps never overlap.
 */
export function retriesAfterReset(error: unknown, callId: string, stepsOverlap: boolean): boolean {
  const failedIn = detailsOf(error)?.runId;
  if (failedIn === undefined) return false;
  const wasReset = failedIn !== workflowInfo().runId;
  if (!patched('retries-after-reset-are-recorded')) return wasReset && !stepsOverlap;
  return wasReset && patched(`retry-after-reset ${callId}`);
}

/** Fails the workflow, with the result in the details. Any other kind of error would have its task retried for ever. */
export const workflowFailure = (result: AgentResult<unknown>, type: string = FAILURE.step): ApplicationFailure =>
  ApplicationFailure.nonRetryable(errorWithHint(result), type, result);

/** Awaits the check of a request, and fails the workflow if it does not pass. */
export async function failIfRefused<T>(check: Promise<T>): Promise<T> {
  try {
    return await check;
  } catch (error) {
    throw workflowFailure(failedResultOf(error), detailsOf(error)?.type);
  }
}
