import type { BaseAgent } from '../../src/agents/framework/base-agent';
import type { Job, JobOutcome } from '../../src/agents/framework/job';
import { FAILURE, type StepDone, type StepReply, type StepRequest } from '../../src/plan/protocol/messages';
import type { AgentResult } from '../../src/plan/results/result';
import { decide, isSharedWork, SHARED_STEP, type Decision, type StepRecord } from '../../src/plan/resume/reuse';
import { priorRecords } from '../begin/earlier-runs';
import type { Environment } from '../environment';
import type { ActivityHooks } from '../execution/heartbeats';
import { withProgressSignals } from '../execution/progress-signals';
import { finalFailure } from '../failures';
import { publishStep } from '../output/run-output';
import { thisRun } from '../runs';
import { unlessCutOff, withStartNoted } from './advance';
import { applyApproval } from './approval';
import { resolveAndFingerprint, type ResolvedStep } from './fingerprint';
import { sharedRecordOf } from './shared';

function jobFor(request: StepRequest, resolved: ResolvedStep, prior: StepRecord | undefined, env: Environment): Job {
  const { settings, step, forced, answers } = request;
  const { budgetId, budgetUsd, attended, inlineBytes } = settings;
  return {
    input: resolved.input,
    files: resolved.files,
    storeLocation: env.store.bucket.location,
    png: settings.png,
    narrate: resolved.model.narrate,
    llm: resolved.model.options,
    run: {
      workflowId: thisRun().workflowId,
      earlierWorkflowId: prior?.solvedIn,
      step: step.name,
      ...resolved.work,
      budgetId,
      budgetUsd,
      reuseEarlier: settings.resume && !forced && step.reuse !== false,
      attended,
      answers,
      inlineBytes,
    },
  };
}

async function runAgent(agent: BaseAgent, job: Job, env: Environment, hooks: ActivityHooks): Promise<JobOutcome> {
  const work = (given: ActivityHooks) => env.runAgent(agent, job, given);
  const sender = { step: job.run!.step, isEmbedded: env.owner !== undefined };
  const solve = () => withStartNoted(job, env.store, () => withProgressSignals(sender, hooks, work));
  const outcome = await (agent.isSolver ? solve() : work(hooks));
  hooks.signal.throwIfAborted();
  return outcome;
}

/** One step: take its shared result, reuse its earlier one, or run its agent; then publish its files. */
export async function runStep(request: StepRequest, env: Environment, hooks: ActivityHooks): Promise<StepReply> {
  const { settings, step } = request;

  async function publish(
    { fingerprint, ingredients, solvedIn }: Pick<StepRecord, 'fingerprint' | 'ingredients' | 'solvedIn'>,
    result: AgentResult,
    decision: Decision,
  ): Promise<StepDone> {
    const finishedAt = new Date().toISOString();
    const record: StepRecord = { step: step.name, fingerprint, ingredients, result, finishedAt, solvedIn };
    const finished = { record, reused: decision.action === 'reuse', reason: decision.reason };
    return { kind: 'done', record, decision, notices: await publishStep(settings, finished, env) };
  }

  const shared = await sharedRecordOf(request, env.store);
  if (shared?.result.status === 'failed') throw finalFailure(FAILURE.step, shared.result);
  const planned = await resolveAndFingerprint(request, env);
  if (shared && isSharedWork(planned.ingredients, shared)) return publish(shared, shared.result, SHARED_STEP);

  const prior = (await priorRecords(settings, env.store))[step.name];
  const decision = await decide({
    resume: settings.resume,
    forced: request.forced,
    reusable: step.reuse !== false,
    prior,
    ingredients: () => Promise.resolve(planned.ingredients),
    // What is reused is also renewed, so that gc leaves it alone.
    artifactsIntact: (result) => env.store.intact(result, true),
  });
  if (decision.action === 'reuse') return publish(prior!, { ...prior!.result, costEstimateUsd: 0 }, decision);

  const approved = await applyApproval(request, planned, env);
  if ('kind' in approved) return approved;
  const job = jobFor(request, approved, prior, env);
  const outcome = await unlessCutOff(job, env.store, () => runAgent(approved.agent, job, env, hooks));
  if ('kind' in outcome) return outcome;
  if ('asks' in outcome) return { kind: 'question', ...outcome.asks };
  if (outcome.result.status === 'failed') throw finalFailure(FAILURE.step, outcome.result);
  const solvedIn = approved.agent.isSolver ? thisRun().workflowId : undefined;
  return publish({ ...approved, solvedIn }, outcome.result, decision);
}
