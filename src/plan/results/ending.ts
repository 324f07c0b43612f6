/** How a run ended, for people. Its summary counts only the steps that raised no doubt, which reads as if the rest had not run. */
import { counted } from '../counted';
import { withPlainTally } from './child-result';
import { formatCost, isSkipped, type RunResult, type StepResult } from './result';

/** A batch, a sweep, a cancelled run and an assistant that gave up have other summaries. */
const COUNT_OF_SUCCESSES = / (complete|aborted at step '.*'): \d+\/\d+ steps succeeded/;

export function endingOf(
  { status, summary, data, elapsedSeconds, costEstimateUsd }: RunResult,
  isPiped: boolean,
): string {
  // With no doubt the count is true, and scripts look for it.
  if (status === 'success' && isPiped) return summary;
  if (!COUNT_OF_SUCCESSES.test(summary)) return withPlainTally(summary);
  const namesWhere = (test: (step: StepResult) => boolean) => Object.keys(data).filter((name) => test(data[name]!));
  const done = namesWhere((step) => step.status !== 'failed');
  const cost = costEstimateUsd === 0 ? '' : ` (${formatCost(costEstimateUsd)})`;
  const ending = status === 'failed' ? 'Stopped after' : 'Done:';
  const groups = {
    'With a caution': namesWhere((step) => step.status === 'needs_review'),
    Failed: namesWhere((step) => step.status === 'failed' && !isSkipped(step)),
    Skipped: namesWhere(isSkipped),
  };
  const exceptions = Object.entries(groups)
    .filter(([, names]) => names.length > 0)
    .map(([label, names]) => `${label}: ${names.join(', ')}.`);
  return [`${ending} ${counted(done.length, 'step')} in ${elapsedSeconds.toFixed(1)} s${cost}.`, ...exceptions].join(
    ' ',
  );
}
