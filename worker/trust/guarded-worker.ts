import { randomUUID } from 'node:crypto';
import { getClient } from '@temporalio/activity';
import { defaultPayloadConverter, type WorkflowClientInterceptor } from '@temporalio/client';
import { Worker, type WorkerOptions } from '@temporalio/worker';
import type { WorkflowCreator } from '@temporalio/worker/lib/workflow/interface';
import { activityGuard } from '../../activities/trust/activity-guard';
import { rootsForStrangers, type Owner, type RootList } from '../../src/trust/owner';
import { claims, withProof } from '../../src/trust/proofs';
import { queryChallenger } from './queries';
import { RunGuard } from './run-guard';

export interface Guarding {
  owner: Owner;
  roots: RootList;
  /** It does no work for others even while `mtflow up` runs. */
  isPrivate: boolean;
}

/** A worker for the embedded server, which anyone on the machine can reach. */
export function createGuardedWorker(options: WorkerOptions, { owner, roots, isPrivate }: Guarding): Promise<Worker> {
  /**
   * A workflow interceptor runs in the sandbox, with no node:crypto and no files, so this protected method is used.
   * Should an SDK stop calling it, no activity gets a proof and every one is refused.
   */
  class GuardedWorker extends Worker {
    protected static override async createWorkflowCreator(
      ...args: Parameters<typeof Worker.createWorkflowCreator>
    ): Promise<WorkflowCreator> {
      const creator = await super.createWorkflowCreator(...args);
      return {
        createWorkflow: async (run) => new RunGuard(await creator.createWorkflow(run), run.info, owner, roots),
        destroy: () => creator.destroy(),
      };
    }
  }

  const inbound = activityGuard(owner, () => (isPrivate ? undefined : rootsForStrangers(owner, roots)));
  const interceptors = {
    activity: [() => ({ inbound })],
    client: { workflow: [queryChallenger(owner), signalProver(owner)] },
  };
  return GuardedWorker.create({ ...options, interceptors });
}

/** Proves the signals that an activity sends to its run. */
function signalProver(owner: Owner): WorkflowClientInterceptor {
  return {
    async signal(input, next) {
      const { workflowId, runId } = input.workflowExecution;
      const { raw } = await getClient().workflow.getHandle(workflowId, runId).describe();
      const args = input.args.map((arg) => defaultPayloadConverter.toPayload(arg));
      const claim = claims.signal({ firstRunId: raw.workflowExecutionInfo!.firstRunId!, name: input.signalName, args });
      return next({ ...input, headers: withProof(owner, claim, randomUUID(), input.headers) });
    },
  };
}
