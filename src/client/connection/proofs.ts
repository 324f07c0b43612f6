/** A client of the embedded server proves that its starts, signals and updates are the owner's. */
import { randomUUID } from 'node:crypto';
import {
  Client,
  defaultPayloadConverter,
  type ClientOptions,
  type WorkflowClientInterceptor,
} from '@temporalio/client';
import type { Owner } from '../../trust/owner';
import { claims, withProof } from '../../trust/proofs';
import { spendStart } from '../../trust/runs';

const payloadsOf = (args: readonly unknown[]) => args.map((arg) => defaultPayloadConverter.toPayload(arg));

export function proofInterceptor(owner: Owner, options: ClientOptions): WorkflowClientInterceptor {
  const plainClient = new Client(options);

  async function firstRunIdOf({ workflowId, runId }: { workflowId: string; runId?: string }): Promise<string> {
    const { raw } = await plainClient.workflow.getHandle(workflowId, runId).describe();
    return raw.workflowExecutionInfo!.firstRunId!;
  }

  return {
    async startWithDetails(input, next) {
      const { workflowId, taskQueue, args } = input.options;
      const claim = claims.start({ workflowId, workflowType: input.workflowType, taskQueue, args: payloadsOf(args) });
      const nonce = randomUUID();
      const started = await next({ ...input, headers: withProof(owner, claim, nonce, input.headers) });
      // Anyone can read the proof from now on, and it may be long before a worker sees it.
      spendStart(owner, nonce, started.runId);
      return started;
    },

    async signal(input, next) {
      const firstRunId = await firstRunIdOf(input.workflowExecution);
      const claim = claims.signal({ firstRunId, name: input.signalName, args: payloadsOf(input.args) });
      return next({ ...input, headers: withProof(owner, claim, randomUUID(), input.headers) });
    },

    async startUpdate(input, next) {
      const firstRunId = await firstRunIdOf(input.workflowExecution);
      const claim = claims.update({ firstRunId, name: input.updateName, args: payloadsOf(input.args) });
      const updateId = input.options.updateId ?? randomUUID();
      const headers = withProof(owner, claim, updateId, input.headers);
      return next({ ...input, headers, options: { ...input.options, updateId } });
    },
  };
}
