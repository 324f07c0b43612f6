import { isOneTask, type Assignment } from '../src/plan/assistant/assignment';
import { MAX_TASKS } from '../src/plan/assistant/routing';
import { fieldsOf } from '../src/plan/assistant/skills';
import { referenceTo } from '../src/plan/definition/references';
import type { PlanInput } from '../src/plan/definition/schema';
import type { AssistRequest } from '../src/plan/protocol/requests';
import { summaryOf, type RunOutcome } from '../src/plan/results/policy';
import type { Preview } from '../src/plan/results/preview';
import { addCosts, type AgentResult } from '../src/plan/results/result';
import { AssistantLoop, type LoopEnd } from './assistant-loop';
import { bookkeeping } from './run/activities';
import type { ChildRun } from './run/children';
import { RunControls } from './run/controls';
import { Execution } from './run/execution';
import { failIfRefused } from './run/failures';
import { runSurveys } from './surveys';

/** What succeeded, with the options that it ran with, is a plan that needs no model. */
function repeatablePlan({ run: { plan }, approvedChanges }: Execution): PlanInput {
  const succeeded = plan.steps.filter(({ required }) => required);
  const steps = succeeded.map((step) => ({ ...step, set: { ...step.set, ...approvedChanges[step.name] } }));
  // A `STEP.KEY` is already in its step's `set`.
  const config = Object.entries(plan.config).filter(([key]) => key !== 'outputDir' && !key.includes('.'));
  return { version: 1, name: plan.name, config: Object.fromEntries(config), steps };
}

function replacementWarnings({ replacedSteps }: AssistantLoop): string[] {
  if (replacedSteps.length === 0) return [];
  const names = replacedSteps.join(', ');
  return [
    `The folders of ${names} hold results from before a change. They are kept to compare with, and are no part of the result.`,
  ];
}

/** The steps' result, with the model's reasons, what its decisions cost, and how the loop ended. */
function withLoop(
  result: RunOutcome,
  assignment: Assignment,
  execution: Execution,
  loop: AssistantLoop,
  end: LoopEnd,
): RunOutcome {
  const { run, readingCostUsd = 0, warnings = [] } = assignment;
  const replaced = loop.replacedSteps.flatMap((name) => execution.results[name] ?? []);
  const costs = [result, ...replaced, ...loop.decisions].map(({ costEstimateUsd }) => costEstimateUsd);
  const steps = Object.entries(result.data).map(
    ([name, step]) => [name, { ...step, why: execution.controls.stepNamed(name)?.why }] as const,
  );
  // A tool that failed is optional only in that the assistant may try another way.
  const ofSteps = result.warnings.map((warning) => warning.replace(/^Optional step/, 'Step'));
  const merged: RunOutcome = {
    ...result,
    ...(loop.changes.length > 0 && { changes: loop.changes }),
    data: Object.fromEntries(steps),
    warnings: [...warnings, ...loop.changes, ...ofSteps, ...loop.warnings, ...replacementWarnings(loop)],
    costEstimateUsd: addCosts([readingCostUsd, ...costs]),
  };
  const ending = end.finished ? 'complete' : 'incomplete';
  // No tool's failure ends the run, so only the journal's can have.
  merged.summary = summaryOf(run.plan, result.status === 'failed' ? "aborted at step 'assistant'" : ending, merged);
  if (!end.finished) {
    const lastFailure = loop.observations('failed').at(-1);
    const errorFixHint = lastFailure?.hint ?? 'assistant/report.md says what was done and what is still ahead.';
    const cause = lastFailure && !end.reason.includes(lastFailure.summary) ? ` ${lastFailure.summary}` : '';
    return { ...merged, status: 'failed', error: `Incomplete: ${end.reason}${cause}`, errorFixHint };
  }
  const hasDoubts = loop.observations('rejected').length > 0 || warnings.length > 0;
  return hasDoubts && result.status === 'success' ? { ...merged, status: 'needs_review' } : merged;
}

function writeJournal({ request, profile }: Assignment, execution: Execution, loop: AssistantLoop, end: LoopEnd) {
  const fields = fieldsOf(profile.skills);
  const options = {
    request,
    profile: profile.name,
    complete: end.finished,
    ending: end.reason,
    routeAhead: loop.routeAhead,
    turns: loop.turns,
    plan: repeatablePlan(execution),
    fields,
  };
  const input = fields.length > 0 ? { results: referenceTo('steps') } : {};
  return execution.runOwnStep({ name: 'assistant', agent: 'AssistantJournalAgent', input, options });
}

/** The assistant: a model, or with no key the profile's route, chooses one agent at a time. */
export async function assist(request: AssistRequest): Promise<AgentResult | Preview> {
  const controls = new RunControls();
  const checked = await failIfRefused(bookkeeping.beginAssist(request));
  if (!isOneTask(checked)) {
    const children = checked.parts.map((part): ChildRun => ({ ...part, type: 'assist' }));
    return runSurveys(checked, controls, children, MAX_TASKS);
  }

  const assignment = checked;
  const { run } = assignment;
  controls.open(run);
  if (run.dryRun && assignment.changes) return run.preview;

  const execution = new Execution(run, controls);
  const loop = new AssistantLoop(assignment, execution);
  let end: LoopEnd = { finished: false, reason: '' };

  async function work(): Promise<void> {
    end = await loop.run();
    await writeJournal(assignment, execution, loop, end);
  }

  return execution.complete(work, (result) => withLoop(result, assignment, execution, loop, end));
}
