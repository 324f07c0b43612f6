/** A parent run with one child a survey, and a summary of them all. */
import { namesOf } from '../src/plan/definition/schema';
import type { Run, SurveyOutcome } from '../src/plan/protocol/messages';
import { outcomeOf, withChildren } from '../src/plan/results/child-result';
import type { RunOutcome } from '../src/plan/results/policy';
import type { AgentResult } from '../src/plan/results/result';
import { runChildren, type ChildRun } from './run/children';
import type { RunControls } from './run/controls';
import { Execution } from './run/execution';

function withSurveys(result: RunOutcome, name: string, surveys: readonly SurveyOutcome[]): RunOutcome {
  if (!result.data.summary || result.status === 'failed') return result;
  const outcomes = surveys.map((outcome) => ({ ...outcome, name: outcome.survey }));
  const costs = surveys.map(({ costEstimateUsd }) => costEstimateUsd);
  return withChildren(result, { name, summary: result.data.summary.summary, children: 'surveys', outcomes, costs });
}

export function runSurveys(
  run: Run,
  controls: RunControls,
  surveys: readonly ChildRun[],
  concurrency: number,
): Promise<AgentResult> {
  controls.open(run, namesOf(surveys));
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

  return execution.complete(work, (result) => withSurveys(result, title, outcomes));
}
