import { hasHint, PlanError } from '../../plan/plan-error';
import { FAILURE } from '../../plan/protocol/messages';
import type { RunPointer } from '../../plan/protocol/requests';
import { isRunFailure } from '../../plan/protocol/server-errors';
import type { RunOutcome } from '../../plan/results/policy';
import { AgentResult, failureFrom } from '../../plan/results/result';
import { mapBounded } from '../../store/concurrency';
import { retryOnOutage } from '../connection/outage';
import type { ServerConnection } from '../connection/server-connection';

/** Why a workflow failed. Ours have a `type`, and their result as the first detail. */
type Cause = Error & { type?: string; details?: [RunOutcome?] };

function howItEnded(cause: Cause | undefined): string {
  if (cause?.name === 'CancelledFailure') return 'cancelled';
  if (cause?.name === 'TerminatedFailure') return 'terminated';
  return `stopped (${cause?.message})`;
}

/** A run that was cut short gave no result, but its history has the steps that finished. */
async function interruptedOutcome(server: ServerConnection, run: RunPointer, cause?: Cause): Promise<RunOutcome> {
  const { steps } = await server.historyOf(run);
  const data = Object.fromEntries(steps.map(({ record, reused }) => [record.step, { ...record.result, reused }]));
  const hint = 'Run it again with --resume to reuse the steps that finished.';
  return { ...AgentResult.failed(`The run was ${howItEnded(cause)}.`, { hint }), data };
}

/** Waits for a run to close, and gives its result as history has it. A refusal is thrown. */
export async function awaitOutcome(
  server: ServerConnection,
  run: RunPointer,
  signal?: AbortSignal,
): Promise<RunOutcome> {
  try {
    return (await retryOnOutage(() => server.resultOf(run, signal), signal)) as RunOutcome;
  } catch (error) {
    if (!isRunFailure(error)) throw error;
    const cause = (error as Error).cause as Cause | undefined;
    const outcome = cause?.details?.[0];
    if (outcome && cause.type === FAILURE.refused) throw new PlanError(outcome.error!, outcome.errorFixHint ?? '');
    if (outcome && cause.type === FAILURE.step) return outcome;
    return interruptedOutcome(server, run, cause);
  }
}

/** The same, but a refusal is a failed result too. */
export async function awaitOutcomeOrRefusal(server: ServerConnection, run: RunPointer): Promise<RunOutcome> {
  try {
    return await awaitOutcome(server, run);
  } catch (error) {
    if (!hasHint(error)) throw error;
    return failureFrom(error);
  }
}

/** Whether a closed run, or a child of one that failed, lost a step to a full disk. */
export async function metFullDisk(server: ServerConnection, run: RunPointer, outcome: RunOutcome): Promise<boolean> {
  // Whoever stopped a run does not want it started again.
  const { status } = await server.handleOf(run).describe();
  if (!['COMPLETED', 'FAILED'].includes(status.name)) return false;
  const { steps, children } = await server.historyOf(run);
  const results = [outcome, ...steps.map(({ record }) => record.result)];
  if (results.some(({ errorCode }) => errorCode === 'disk_full')) return true;
  if (outcome.status !== 'failed') return false;
  const ofChildren = await mapBounded(children, async (child) => {
    const childOutcome = await awaitOutcomeOrRefusal(server, child);
    return childOutcome.status === 'failed' && metFullDisk(server, child, childOutcome);
  });
  return ofChildren.includes(true);
}
