/** How a run's result follows from its steps'. */
import type { Plan, Step } from '../definition/schema';
import { isSkipped, addCosts, formatCost, type AgentResult, type Status, type StepResult } from './result';

/** A run's result, without its ids. */
export interface RunOutcome extends AgentResult<Record<string, StepResult>> {
  /** How an assistant left its route, if it did. */
  changes?: string[];
}

type Results = Readonly<Record<string, StepResult>>;

interface Finished {
  step: Step;
  result: StepResult;
}

export const endsRun = (step: Step, result: AgentResult): boolean => step.required && result.status === 'failed';

const countSucceeded = (results: Results): number =>
  Object.values(results).filter(({ status }) => status === 'success').length;

/** `ending` is a word or two, such as "complete". A step with a caution has run to its end, and so counts. */
export function summaryOf(
  plan: Plan,
  ending: string,
  { data, elapsedSeconds, costEstimateUsd }: Pick<RunOutcome, 'data' | 'elapsedSeconds' | 'costEstimateUsd'>,
): string {
  const namesWhere = (test: (step: StepResult) => boolean) => Object.keys(data).filter((name) => test(data[name]!));
  const steps = `${namesWhere(({ status }) => status !== 'failed').length}/${plan.steps.length} steps`;
  const spent = `${elapsedSeconds.toFixed(1)}s (${formatCost(costEstimateUsd)})`;
  const groups = {
    'With a caution': namesWhere(({ status }) => status === 'needs_review'),
    Failed: namesWhere((step) => step.status === 'failed' && !isSkipped(step)),
    Skipped: namesWhere(isSkipped),
  };
  const exceptions = Object.entries(groups)
    .filter(([, names]) => names.length > 0)
    .map(([label, names]) => ` ${label}: ${names.join(', ')}.`);
  return `Workflow '${plan.name}' ${ending}: ${steps} succeeded in ${spent}.${exceptions.join('')}`;
}

function warningsOf({ step, result }: Finished): string[] {
  if (result.status !== 'failed' || step.required) return result.warnings;
  return [...result.warnings, `Optional step '${step.name}' failed: ${result.error}`];
}

/** A run's result from its steps': the status, the pooled warnings, and the cost of what ran in this execution. */
export function conclude(plan: Plan, results: Results, elapsedSeconds: number): RunOutcome {
  const finished = plan.steps
    .filter(({ name }) => Object.hasOwn(results, name))
    .map((step): Finished => ({ step, result: results[step.name]! }));
  const data = Object.fromEntries(finished.map(({ step, result }) => [step.name, result]));
  const costEstimateUsd = addCosts(finished.map(({ result }) => result.costEstimateUsd));
  const fatal = finished.find(({ step, result }) => endsRun(step, result));

  let status: Status = countSucceeded(data) === plan.steps.length ? 'success' : 'needs_review';
  if (fatal) status = 'failed';
  const ending = fatal ? `aborted at step '${fatal.step.name}'` : 'complete';
  return {
    status,
    summary: summaryOf(plan, ending, { data, elapsedSeconds, costEstimateUsd }),
    data,
    warnings: finished.flatMap(warningsOf),
    llmInterpretation: null,
    elapsedSeconds,
    costEstimateUsd,
    error: fatal?.result.error ?? null,
    errorFixHint: fatal?.result.errorFixHint ?? null,
  };
}
