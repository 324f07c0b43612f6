/** Everything that a worker does to its machine is an activity, so this is where it refuses a stranger. */
import { AsyncLocalStorage } from 'node:async_hooks';
import { activityInfo, getClient } from '@temporalio/activity';
import { defaultPayloadConverter } from '@temporalio/common';
import type { ActivityExecuteInput, ActivityInboundCallsInterceptor } from '@temporalio/worker';
import { FAILURE } from '../../src/plan/protocol/messages';
import type { Owner } from '../../src/trust/owner';
import { claims, nonceInHeaders } from '../../src/trust/proofs';
import { predatesProofs } from '../../src/trust/runs';
import { finalFailure } from '../failures';
import { UNPROVEN_WORK } from './refusals';
import { provenFailure, provenResult, proveReplyTo } from './replies';

/** In the reply to a request that had no proof. No request has it. */
const NO_NONCE = 'none';

const toPayload = (value: unknown) => defaultPayloadConverter.toPayload(value);

function nonceOf(owner: Owner, { args, headers }: ActivityExecuteInput): string | undefined {
  const { workflowExecution, activityId, activityType, taskQueue } = activityInfo();
  if (!workflowExecution) return undefined;
  const call = { runId: workflowExecution.runId, activityId, activityType, taskQueue, args: args.map(toPayload) };
  return nonceInHeaders(owner, claims.activity(call), headers);
}

/** Whether a release that had no proofs scheduled this activity, in this very run. */
async function wasLeftOpen(owner: Owner): Promise<boolean> {
  const { workflowExecution, isLocal, scheduledTimestampMs } = activityInfo();
  if (!workflowExecution || isLocal || scheduledTimestampMs >= owner.guardedSinceMs) return false;
  const { workflowId, runId } = workflowExecution;
  const { raw, startTime } = await getClient().workflow.getHandle(workflowId, runId).describe();
  const firstRunId = raw.workflowExecutionInfo?.firstRunId ?? '';
  return predatesProofs(owner, { runId, firstRunId, startedMs: startTime.getTime() });
}

const confinement = new AsyncLocalStorage<readonly string[]>();

/** What this activity is held to if a stranger asked for it. */
export const strangersRoots = (): readonly string[] | undefined => confinement.getStore();

/** Runs an activity if the owner asked for it, or else within `openRoots`, and proves that its reply is the owner's. */
export function activityGuard(
  owner: Owner,
  openRoots: () => readonly string[] | undefined,
): ActivityInboundCallsInterceptor {
  return {
    async execute(input, next) {
      const nonce = nonceOf(owner, input);
      proveReplyTo(owner, nonce ?? NO_NONCE);
      try {
        if (nonce !== undefined || (await wasLeftOpen(owner))) return provenResult(await next(input));
        const roots = openRoots();
        if (!roots) throw finalFailure(FAILURE.refused, UNPROVEN_WORK);
        return provenResult(await confinement.run(roots, next, input));
      } catch (error) {
        throw provenFailure(error);
      }
    },
  };
}
