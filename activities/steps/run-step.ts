import type { BaseAgent } from '../../src/agents/framework/base-agent';
import type { Job, JobOutcome } from '../../src/agents/framework/job';
import { FAILURE, type StepDone, type StepReply, type StepRequest } from '../../src/plan/protocol/messages';
import type { AgentResult } from '../../src/plan/results/result';
import type { Records } from '../../src/plan/resume/records';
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
import { comparableWith, drawingOf, resolveAndFingerprint, withAskedModel, type ResolvedStep } from './fingerprint';

/** Of a step that a sweep has run once for several variants. Undefined if the step is this run's own. */
async function sharedRecordOf(
  { settings, step }: StepRequest,
  { store }: Environment,
): Promise<StepRecord | undefined> {
  for (const ref of settings.shared ?? []) {
    const record = (await store.getJson<Records>(ref))[step.name];
    if (record) return record;
  }
  return undefined;
}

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
      fingerprint: resolved.workFingerprint,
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
  const drawing = drawingOf(settings, env);

  async function publish(
    { fingerprint, ingredients, solvedIn }: Pick<StepRecord, 'fingerprint' | 'ingredients' | 'solvedIn'>,
    result: AgentResult,
    decision: Decision,
  ): Promise<StepDone> {
    const finishedAt = new Date().toISOString();
    const record: StepRecord = { step: step.name, fingerprint, ingredients, result, finishedAt, drawing, solvedIn };
    const finished = { record, reused: decision.action === 'reuse', reason: decision.reason };
    return { kind: 'done', record, decision, notices: await publishStep(settings, finished, env) };
  }

  /** Its cost was booked when it ran. */
  async function reuse(record: StepRecord, decision: Decision): Promise<StepDone> {
    const result = { ...record.result, costEstimateUsd: 0 };
    const { provenance } = result;
    if (provenance && record.drawing !== drawing) {
      const redrawing = { storeLocation: env.store.bucket.location, provenance, png: settings.png };
      result.provenance = await env.redraw(redrawing, hooks.signal);
    }
    return publish(record, result, decision);
  }

  const shared = await sharedRecordOf(request, env);
  if (shared?.result.status === 'failed') throw finalFailure(FAILURE.step, { ...shared.result, costEstimateUsd: 0 });
  const planned = await resolveAndFingerprint(request, env);
  if (shared && isSharedWork(comparableWith(shared, planned).ingredients, shared)) return reuse(shared, SHARED_STEP);

  const prior = (await priorRecords(settings, env.store))[step.name];
  const decision = await decide({
    resume: settings.resume,
    forced: request.forced,
    reusable: step.reuse !== false,
    prior,
    drawing,
    ingredients: () => Promise.resolve(comparableWith(prior, planned).ingredients),
    // What is reused is also renewed, so that gc leaves it alone.
    artifactsIntact: (result) => env.store.intact(result, true),
  });
  if (decision.action === 'reuse') return reuse(prior!, decision);

  const approved = await applyApproval(request, planned, env);
  if ('kind' in approved) return approved;
  const job = jobFor(request, comparableWith(prior, approved), prior, env);
  const outcome = await unlessCutOff(job, env.store, () => runAgent(approved.agent, job, env, hooks));
  if ('kind' in outcome) return outcome;
  if ('asks' in outcome) return { kind: 'question', ...outcome.asks };
  if (outcome.result.status === 'failed') throw finalFailure(FAILURE.step, outcome.result);
  const { usesLlm, isSolver, checkpointIgnores } = approved.agent;
  const done = outcome.askedModel && !usesLlm ? withAskedModel(approved) : approved;
  const solvedIn = isSolver || checkpointIgnores.length > 0 ? thisRun().workflowId : undefined;
  return publish({ ...done, solvedIn }, outcome.result, decision);
}
