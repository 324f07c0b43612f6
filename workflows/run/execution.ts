import {
  CancellationScope,
  defineQuery,
  isCancellation,
  patched,
  setHandler,
  workflowInfo,
} from '@temporalio/workflow';
import { resolveMapping, stepsReadBy } from '../../src/plan/definition/references';
import { namesOf, stepsBefore, type Step } from '../../src/plan/definition/schema';
import { PlanError } from '../../src/plan/plan-error';
import {
  refusalOf,
  type Answer,
  type Approval,
  type EndingReply,
  type MappedInput,
  type Run,
  type RunResults,
  type StepDone,
  type StepRequest,
} from '../../src/plan/protocol/messages';
import { activityIdOf } from '../../src/plan/protocol/naming';
import { asChildResult } from '../../src/plan/results/child-result';
import { conclude, type RunOutcome } from '../../src/plan/results/policy';
import type { AgentResult, StepResult } from '../../src/plan/results/result';
import { failureRecord } from '../../src/plan/resume/records';
import type { Decision, StepRecord } from '../../src/plan/resume/reuse';
import { activitiesFor, bookkeeping, callStep } from './activities';
import type { RunControls } from './controls';
import { failedResultOf, ranOutOfAttempts, retriesAfterReset, workflowFailure } from './failures';
import { Pacer } from './pacer';

/** Below the 2 MB that one payload may have, and the 50 MB of a history. */
const MAX_INPUT_BYTES = 1_500_000;
const MAX_HISTORY_BYTES = 45_000_000;

/** A step that failed has no decision. */
type EndedStep = Pick<StepDone, 'record' | 'notices'> & Partial<Pick<StepDone, 'decision'>>;

function checkRoomFor(request: StepRequest): void {
  if (JSON.stringify(request).length <= MAX_INPUT_BYTES && workflowInfo().historySize <= MAX_HISTORY_BYTES) return;
  throw new PlanError(
    `The input of step '${request.step.name}' is more than the run's history has room for.`,
    'Refer to single keys of earlier results, not to all steps.',
  );
}

/** Does the work, and gives the cancellation that cut it short, if one did. */
async function cancellationOf(work: () => Promise<void>): Promise<Error | undefined> {
  try {
    await work();
    return undefined;
  } catch (error) {
    if (isCancellation(error)) return error as Error;
    throw workflowFailure(failedResultOf(error));
  }
}

/** One execution of a plan's steps: their results so far, and how each is run. */
export class Execution {
  readonly results: Record<string, StepResult> = {};
  /** Filled by `runChildren`. */
  readonly children: RunResults['children'] = {};
  /** The options that people changed when they approved a step. */
  readonly approvedChanges: Record<string, Approval['set']> = {};
  /** Every step and child run starts through it. */
  readonly pacer = new Pacer();
  private records: StepRecord[] = [];
  /** These two are about this execution only, so they stay out of the results that later steps read. */
  private readonly notices: string[] = [];
  private readonly decisions = new Map<string, Decision>();
  private readonly startedMs = Date.now();

  constructor(
    readonly run: Run,
    readonly controls: RunControls,
  ) {
    const results = () => ({ steps: this.results, config: run.plan.config, children: this.children });
    setHandler(defineQuery<RunResults>('results'), results, { description: "The finished steps' results." });
  }

  /** Runs or reuses a step. Whatever goes wrong, short of a cancel, comes back as its failed result. */
  async runStep(step: Step): Promise<StepResult> {
    await this.controls.untilUnpaused();
    this.controls.updateStep({ name: step.name, state: 'running' });
    const ended = await this.callAgent(step).catch((error: unknown) => this.recordFailure(step, error));
    return this.keep(ended);
  }

  /** Runs a step that the workflow itself adds to the plan, with literal options and no model. */
  runOwnStep(step: Pick<Step, 'name' | 'agent'> & Partial<Step>): Promise<StepResult> {
    const whole: Step = { required: true, approval: false, llm: false, input: {}, ...step };
    this.run.plan.steps.push(whole);
    return this.runStep(whole);
  }

  /** Takes back a step that a person refused, as if it had never been added. */
  withdraw({ name }: Step): void {
    delete this.results[name];
    this.records = this.records.filter(({ step }) => step !== name);
    this.controls.removeStep(name);
  }

  /** Does the work, then concludes the run. `adjust` lets a workflow add what only it knows. */
  async complete(work: () => Promise<void>, adjust = (result: RunOutcome) => result): Promise<AgentResult> {
    const cancellation = await cancellationOf(work);
    let result = adjust(this.concludeSteps());
    if (cancellation) {
      const summary = `Workflow '${this.run.plan.name}' was cancelled.`;
      result = { ...result, status: 'failed', summary, error: 'The run was cancelled.' };
    }

    const { stepResults, stepRecords, warnings, ...changes } = await this.finish(result);
    result = { ...result, ...changes, warnings: [...result.warnings, ...this.notices, ...warnings] };
    this.controls.close(cancellation ? 'cancelled' : result.status);
    if (cancellation) throw cancellation;
    const returned = this.run.brief ? asChildResult(result, { stepResults, stepRecords }) : result;
    if (result.status === 'failed') throw workflowFailure(returned);
    return returned;
  }

  /** A step without a mapping receives the run's config. One with a mapping receives exactly what that names. */
  private async mapInput(step: Step): Promise<MappedInput> {
    const { plan, settings } = this.run;
    // The closure is on the run's own worker, wherever the step itself runs.
    if (step.inputFn)
      return activitiesFor({ ...step, taskQueue: undefined }, settings, 'input').mapInput(settings, step.name);
    if (!step.input) return { input: plan.config };
    const read = stepsReadBy(step.input, namesOf(stepsBefore(step, plan)));
    const steps = Object.fromEntries(read.map((name) => [name, this.results[name]!]));
    return { input: resolveMapping(step.input, { config: plan.config, steps }) };
  }

  /**
   * Calls the step's activity, and again after each cut-off, approval or answer. Overlapping steps issue their commands
   * in the order in which their promises settle, so one `await` more or fewer here breaks stored histories.
   */
  private async callAgent(step: Step): Promise<StepDone> {
    const { settings, force, approve } = this.run;
    const { input } = await this.mapInput(step);
    const request: StepRequest = {
      settings,
      step,
      input,
      forced: force.includes(step.name),
      approval: (step.approval ?? approve) ? {} : undefined,
      answers: {},
    };
    checkRoomFor(request);

    for (let call = 1; ; call++) {
      const suffix = call > 1 ? call : undefined;
      while (!this.pacer.admits(request)) await this.pacer.untilNextTask();
      const reply = await callStep(request, suffix).catch((error: unknown) => {
        if (this.mayTryAgain(step, call, error)) return null;
        if (!this.mayEarnAttempts(step, error)) throw error;
        return this.throwUnlessAdvanced(activityIdOf(step.name, suffix), error);
      });
      if (reply === null || reply.kind === 'unfinished') continue;
      if (reply.kind === 'done') return reply;
      if (reply.kind === 'approval') {
        const approval = await this.controls.waitFor<Approval>({ ...reply, step: step.name });
        request.approval = this.acceptApproval(step, reply.fingerprint, approval);
      } else {
        const { answer } = await this.controls.waitFor<Answer>({ ...reply, step: step.name });
        request.answers[reply.question] = answer;
      }
    }
  }

  private mayTryAgain(step: Step, call: number, error: unknown): boolean {
    return step.required && retriesAfterReset(error, activityIdOf(step.name, call), this.run.plan.concurrency > 1);
  }

  private mayEarnAttempts(step: Step, error: unknown): boolean {
    const { solverAgents = [] } = this.run.settings;
    return solverAgents.includes(step.agent) && ranOutOfAttempts(error) && patched('progress-earns-attempts');
  }

  /** A solver that saved a checkpoint in any of its attempts gets as many again. */
  private async throwUnlessAdvanced(activityId: string, error: unknown): Promise<null> {
    if (await bookkeeping.hasAdvanced(activityId)) return null;
    throw error;
  }

  private acceptApproval(step: Step, fingerprint: string, approval: Approval): StepRequest['approval'] {
    const { approved = true, set } = approval;
    if (!approved) {
      throw new PlanError(refusalOf(step.name, approval), 'Change the plan or the data, and run again with --resume.');
    }
    this.approvedChanges[step.name] = set;
    return { fingerprint, set };
  }

  private async recordFailure(step: Step, error: unknown): Promise<EndedStep> {
    const record = failureRecord(step.name, failedResultOf(error), new Date().toISOString());
    // The output folder may be the very thing that is broken, and then the step's own error says so.
    await bookkeeping.recordFailure(this.run.settings, record, step.required).catch(failedResultOf);
    return { record, notices: [] };
  }

  private keep({ record, decision, notices }: EndedStep): StepResult {
    const name = record.step;
    const reused = decision?.action === 'reuse';
    const reason = this.run.settings.resume ? decision?.reason : undefined;
    const result = { ...record.result, reused };
    this.results[name] = result;
    this.records.push(record);
    this.notices.push(...notices);
    if (decision) this.decisions.set(name, decision);

    const { status, summary, elapsedSeconds } = result;
    this.controls.updateStep({ name, state: status, summary, elapsedSeconds, reused, reason });
    return result;
  }

  private concludeSteps(): RunOutcome {
    const results = { ...this.results };
    if (this.run.settings.resume) {
      for (const [name, { reason }] of this.decisions) results[name] = { ...results[name]!, reason };
    }
    return conclude(this.run.plan, results, (Date.now() - this.startedMs) / 1000);
  }

  /** Writes the run's records, even after a cancel. If that fails it fails the run, unless that has failed already. */
  private async finish(result: RunOutcome): Promise<EndingReply> {
    const { plan, settings, acceptance, brief } = this.run;
    const ending = {
      settings,
      stepNames: namesOf(plan.steps),
      result: { ...result, data: null, warnings: [] },
      records: this.records,
      decisions: Object.fromEntries(this.decisions),
      acceptance,
      isChild: brief,
      children: Object.keys(this.children),
    };
    try {
      return await CancellationScope.nonCancellable(() => bookkeeping.finish(ending));
    } catch (cause) {
      const { status, error, errorFixHint, errorCode } = failedResultOf(cause);
      if (result.status === 'failed') return { warnings: [] };
      return { status, summary: error!, error, errorFixHint, errorCode, warnings: [] };
    }
  }
}
