/** What a child run gives its parent: little enough for a history to hold thousands, and a way to all the rest. */
import type { ChildOutcome } from '../protocol/messages';
import type { ArtifactRef } from './artifact';
import type { RunOutcome } from './policy';
import { addCosts, errorWithHint, formatCost, type AgentResult, type StepResult } from './result';

export interface ChildResult
  extends AgentResult<Record<string, Pick<StepResult, 'status' | 'reused'>>>, Pick<RunOutcome, 'changes'> {
  /** The whole result of each step, by name. Absent if the child never began, or was run by version 0.1.0. */
  stepResults?: ArtifactRef<'json'>;
  /** The same with their fingerprints, for other runs to take the steps from. */
  stepRecords?: ArtifactRef<'records'>;
  /** The misfit that its last step to give one gave. */
  rms?: number;
}

/** What a parent knows once its children have ended. */
export interface EndedChildren {
  /** The parent's. */
  name: string;
  summary: string;
  /** What a message calls them. */
  children: string;
  outcomes: readonly (ChildOutcome & { name: string })[];
  costs: readonly (number | null)[];
}

const MAX_WARNINGS = 3;
const MAX_WARNING_LENGTH = 200;
const MAX_NOTE_LENGTH = 300;

export function asChildResult(
  result: RunOutcome,
  stored: Pick<ChildResult, 'stepResults' | 'stepRecords'>,
): ChildResult {
  const misfits = Object.values(result.data).map(({ data }) => data.rms);
  const steps = Object.entries(result.data).map(([name, { status, reused }]) => [name, { status, reused }] as const);
  return {
    ...result,
    warnings: result.warnings.slice(0, MAX_WARNINGS).map((warning) => warning.slice(0, MAX_WARNING_LENGTH)),
    data: Object.fromEntries(steps),
    ...stored,
    rms: misfits.findLast((rms) => typeof rms === 'number'),
  };
}

export function countSteps({ data }: ChildResult): { stepsRun: number; stepsReused: number } {
  const steps = Object.values(data);
  const stepsReused = steps.filter(({ reused }) => reused).length;
  return { stepsRun: steps.length - stepsReused, stepsReused };
}

/** A line on what went wrong. Otherwise, since children mostly have the same warnings, the misfit and the steps that have any. */
export function noteOn(result: ChildResult): string {
  if (result.error) return errorWithHint(result).slice(0, MAX_NOTE_LENGTH);
  const toReview = Object.keys(result.data).filter((step) => result.data[step]!.status !== 'success');
  const misfit = result.rms === undefined ? '' : `RMS ${result.rms.toFixed(2)}.`;
  const review = toReview.length === 0 ? '' : `Worth a look: ${toReview.join(', ')}.`;
  return [misfit, ...(result.changes ?? []), review].filter(Boolean).join(' ').slice(0, MAX_NOTE_LENGTH);
}

export function outcomeOf(result: ChildResult): ChildOutcome {
  return {
    status: result.status,
    ...countSteps(result),
    elapsedSeconds: result.elapsedSeconds,
    costEstimateUsd: result.costEstimateUsd,
    note: noteOn(result),
    cancelled: result.errorCode === 'cancelled',
    hasReport: result.data.report?.status === 'success',
  };
}

export const statusOf = ({ status, cancelled }: ChildOutcome): ChildOutcome['status'] | 'cancelled' =>
  cancelled ? 'cancelled' : status;

/** Such as `3 done (2 with a caution), 1 failed`. */
export function tallyOf(outcomes: readonly ChildOutcome[]): string {
  const countOf = (status: string) => outcomes.filter((outcome) => statusOf(outcome) === status).length;
  const nDone = countOf('success') + countOf('needs_review');
  const cautions = countOf('needs_review') > 0 ? ` (${countOf('needs_review')} with a caution)` : '';
  const cancelled = countOf('cancelled') > 0 ? `, ${countOf('cancelled')} cancelled` : '';
  return `${nDone} done${cautions}, ${countOf('failed')} failed${cancelled}`;
}

/** The parent's result, with what its children cost. It fails if any of them did, other than by a cancel. */
export function withChildren(result: RunOutcome, ended: EndedChildren): RunOutcome {
  const { name, summary, children, outcomes } = ended;
  const costEstimateUsd = addCosts(ended.costs);
  const spent = `${result.elapsedSeconds.toFixed(1)}s (${formatCost(costEstimateUsd)})`;
  const merged = { ...result, summary: `Workflow '${name}' complete in ${spent}. ${summary}`, costEstimateUsd };

  const failed = outcomes.filter((outcome) => statusOf(outcome) === 'failed');
  const nCancelled = outcomes.filter(({ cancelled }) => cancelled).length;
  if (nCancelled > 0)
    merged.warnings = [...merged.warnings, `${nCancelled} of the ${children} were cancelled, and have no result.`];
  const [first] = failed;
  if (!first) return merged;
  return {
    ...merged,
    status: 'failed',
    error: `${failed.length} of ${outcomes.length} ${children} failed. ${first.name}: ${first.note}`,
    errorFixHint: 'Run again with --resume: only what failed or changed is redone.',
  };
}
