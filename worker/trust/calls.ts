import type { WorkflowInfo } from '@temporalio/workflow';
import { unprovenReplyFailure } from '../../activities/trust/refusals';
import type { Owner } from '../../src/trust/owner';
import { claims, nonceOfReply, withProof } from '../../src/trust/proofs';
import type { Command, Failure, Job } from './sdk-types';

type Kind = 'activity' | 'child';

/** What an activity and a child run end with. */
type Resolution = Pick<
  NonNullable<NonNullable<Job['resolveActivity']>['result']>,
  'completed' | 'failed' | 'cancelled'
>;

/** What a run of the owner asks of activities and of child runs. Each call gets a proof, and its reply must have one. */
export class Calls {
  /** The nonces of the proven calls that have had no reply yet. */
  private readonly pending = new Set<string>();

  constructor(
    private readonly owner: Owner,
    private readonly run: WorkflowInfo,
  ) {}

  addProof(command: Command): void {
    const { runId, taskQueue } = this.run;
    const activity = command.scheduleActivity ?? command.scheduleLocalActivity;
    if (activity) {
      const claim = claims.activity({
        runId,
        activityId: activity.activityId!,
        activityType: activity.activityType!,
        taskQueue: command.scheduleActivity?.taskQueue || taskQueue,
        args: activity.arguments,
      });
      activity.headers = withProof(this.owner, claim, this.expectReply('activity', activity.seq), activity.headers);
    }

    const child = command.startChildWorkflowExecution;
    if (child) {
      const claim = claims.start({
        workflowId: child.workflowId!,
        workflowType: child.workflowType!,
        taskQueue: child.taskQueue || taskQueue,
        parentRunId: runId,
        args: child.input,
      });
      child.headers = withProof(this.owner, claim, this.expectReply('child', child.seq), child.headers);
    }
  }

  /** For the calls so far, which a release with no proofs made and may have answered. */
  waiveReplyProofs(): void {
    this.pending.clear();
  }

  /** Turns a result that someone else gave into a failure. */
  checkReply({ resolveActivity: activity, resolveChildWorkflowExecution: child }: Job): void {
    if (activity && !this.isGenuine(this.nonceOf('activity', activity.seq), activity.result!)) {
      activity.result = { failed: { failure: unprovenReplyFailure() } };
    }
    if (child && !this.isGenuine(this.nonceOf('child', child.seq), child.result!)) {
      child.result = { failed: { failure: unprovenReplyFailure() } };
    }
  }

  private nonceOf(kind: Kind, seq: number | null | undefined): string {
    return `${this.run.runId}/${kind}/${seq}`;
  }

  private expectReply(kind: Kind, seq: number | null | undefined): string {
    const nonce = this.nonceOf(kind, seq);
    this.pending.add(nonce);
    return nonce;
  }

  /** A failure with no details needs no proof: the server itself reports timeouts and cancellations. */
  private isGenuine(nonce: string, { completed, failed, cancelled }: Resolution): boolean {
    const wasProven = this.pending.delete(nonce);
    if (!wasProven) return true;
    if (completed) return nonceOfReply(this.owner, 'result', completed.result ?? {}) === nonce;
    const details = detailListsOf((failed ?? cancelled)?.failure).flat();
    return details.every((detail) => nonceOfReply(this.owner, 'failure', detail) === nonce);
  }
}

/** The details of a failure and of each of its causes. */
export function detailListsOf(failure: Failure | null | undefined) {
  const lists = [];
  for (let link = failure; link; link = link.cause) lists.push(link.applicationFailureInfo?.details?.payloads ?? []);
  return lists;
}
