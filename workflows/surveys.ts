/** A parent run with one child a survey, and a summary of them all. */
import { patched } from '@temporalio/workflow';
import type { Split } from '../src/plan/assistant/assignment';
import { namesOf } from '../src/plan/definition/schema';
import type { SurveyOutcome } from '../src/plan/protocol/messages';
import { outcomeOf, withChildren } from '../src/plan/results/child-result';
import type { RunOutcome } from '../src/plan/results/policy';
import type { Preview } from '../src/plan/results/preview';
import type { AgentResult } from '../src/plan/results/result';
import { runChildren, type ChildRun } from './run/children';
import type { RunControls } from './run/controls';
import { Execution } from './run/execution';

type Parent = Omit<Split, 'parts'>;

function withSurveys(result: RunOutcome, parent: Parent, surveys: readonly SurveyOutcome[]): RunOutcome {
  const { run, readingCostUsd = 0, warnings = [] } = parent;
  if (!result.data.summary || result.status === 'failed') return result;
  const outcomes = surveys.map((outcome) => ({ ...outcome, name: outcome.survey }));
  const costs = [readingCostUsd, ...surveys.map(({ costEstimateUsd }) => costEstimateUsd)];
  const ended = { name: run.plan.name, summary: result.data.summary.summary, children: 'surveys', outcomes, costs };
  return withChildren({ ...result, warnings: [...warnings, ...result.warnings] }, ended);
}

export async function runSurveys(
  parent: Parent,
  controls: RunControls,
  surveys: readonly ChildRun[],
  concurrency: number,
): Promise<AgentResult | Preview> {
  const { run } = parent;
  controls.open(run, namesOf(surveys));
  if (run.dryRun && patched('dry-runs-start-no-children')) return run.preview;

  const execution = new Execution(run, controls);
  const title = run.plan.name;
  let outcomes: SurveyOutcome[] = [];

  async function work(): Promise<void> {
    const children = await runChildren(surveys, concurrency, execution);
    outcomes = children.map(({ name, result }) => ({ survey: name, ...outcomeOf(result) }));
    const records = children.map(({ result }) => result.stepRecords ?? null);
    const options = { title, surveys: outcomes, records };
    await execution.runOwnStep({ name: 'summary', agent: 'BatchSummaryAgent', options });
  }

  return execution.complete(work, (result) => withSurveys(result, parent, outcomes));
}
