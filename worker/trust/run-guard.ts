import { tsToMs } from '@temporalio/common/lib/time';
import { Runtime } from '@temporalio/worker';
import type { Workflow } from '@temporalio/worker/lib/workflow/interface';
import type { WorkflowInfo } from '@temporalio/workflow';
import { UNPROVEN_UPDATE_FAILURE } from '../../activities/trust/refusals';
import type { Owner, RootList } from '../../src/trust/owner';
import { sealed } from '../../src/trust/proofs';
import { predatesProofs, startNonceOf } from '../../src/trust/runs';
import { Calls, detailListsOf } from './calls';
import { MessageGate, setsInputs } from './message-gate';
import { proveAnswer } from './queries';
import type { Activation, Command, Completion, Job } from './sdk-types';

/**
 * Stands between the server and one run's workflow code, outside the sandbox. It holds back what has no proof, and
 * proves what a run of the owner asks for. Anyone's run may execute workflow code, which can do nothing by itself.
 */
export class RunGuard implements Workflow {
  private readonly messages: MessageGate;
  private readonly calls: Calls;
  private isOwners = false;
  private startNonce?: string;
  /** Once the run accepts one of these updates, its work is no longer the owner's alone. */
  private readonly confiningUpdates = new Set<string>();

  constructor(
    private readonly workflow: Workflow,
    private readonly run: WorkflowInfo,
    private readonly owner: Owner,
    workerRoots: RootList,
  ) {
    this.messages = new MessageGate(owner, workerRoots, run.firstExecutionRunId);
    this.calls = new Calls(owner, run);
  }

  async activate(activation: Activation): Promise<Completion> {
    const jobs = activation.jobs ?? [];
    for (const job of jobs) {
      this.readStart(job);
      this.calls.checkReply(job);
    }
    const isBeforeProofs = activation.timestamp && tsToMs(activation.timestamp) < this.owner.guardedSinceMs;
    const refused = isBeforeProofs ? [] : jobs.filter((job) => !this.takes(job));
    activation.jobs = jobs.filter((job) => !refused.includes(job));

    const completion = await this.workflow.activate(activation);
    if (!completion.successful) return completion;
    const commands = completion.successful.commands ?? [];
    for (const command of commands) {
      this.noteAcceptedUpdate(command);
      if (this.isOwners) this.calls.addProof(command);
      this.proveEnding(command);
      proveAnswer(this.owner, this.run.runId, command, jobs);
    }
    if (isBeforeProofs) this.calls.waiveReplyProofs();
    completion.successful.commands = [...refused.flatMap(rejectionOf), ...commands];
    return completion;
  }

  getAndResetSinkCalls(): ReturnType<Workflow['getAndResetSinkCalls']> {
    return this.workflow.getAndResetSinkCalls();
  }

  dispose(): Promise<void> {
    return this.workflow.dispose();
  }

  private readStart({ initializeWorkflow: start }: Job): void {
    if (!start) return;
    const { workflowId, workflowType, taskQueue, runId, firstExecutionRunId, startTime, parent } = this.run;
    const origin = { runId, firstRunId: firstExecutionRunId, startedMs: startTime.getTime() };
    const request = { workflowId, workflowType, taskQueue, parentRunId: parent?.runId, args: start.arguments };
    this.startNonce = startNonceOf(this.owner, { ...origin, ...request, headers: start.headers });
    this.isOwners = this.startNonce !== undefined || predatesProofs(this.owner, origin);
  }

  private takes({ signalWorkflow: signal, doUpdate: update }: Job): boolean {
    if (signal && this.messages.judgeSignal(signal) === 'refused') {
      const about = { workflowId: this.run.workflowId, signal: signal.signalName };
      Runtime.instance().logger.warn("Dropped a signal that has no proof that it is from the worker's owner", about);
      return false;
    }
    if (!update) return true;
    const verdict = this.messages.judgeUpdate(update);
    if (verdict === 'confined' && setsInputs(update)) this.confiningUpdates.add(update.protocolInstanceId!);
    return verdict !== 'refused';
  }

  private noteAcceptedUpdate({ updateResponse }: Command): void {
    if (updateResponse?.accepted && this.confiningUpdates.has(updateResponse.protocolInstanceId!)) {
      this.isOwners = false;
    }
  }

  /** Only a child's result gets a proof, for its parent. With one, Temporal's CLI would not print it as plain JSON. */
  private proveEnding({ completeWorkflowExecution: completed, failWorkflowExecution: failed }: Command): void {
    const { owner, startNonce } = this;
    if (startNonce === undefined || !this.run.parent) return;
    if (completed?.result) completed.result = sealed(owner, 'result', completed.result, startNonce);
    for (const details of detailListsOf(failed?.failure)) {
      for (const [index, detail] of details.entries()) details[index] = sealed(owner, 'failure', detail, startNonce);
    }
  }
}

/** The sender of an update waits for a response. A signal has none. */
function rejectionOf({ doUpdate }: Job): Command[] {
  if (!doUpdate) return [];
  return [{ updateResponse: { protocolInstanceId: doUpdate.protocolInstanceId, rejected: UNPROVEN_UPDATE_FAILURE } }];
}
