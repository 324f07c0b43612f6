/** Child runs, for any parent: a batch's surveys, a sweep's variants, or the parts of a request to the assistant. */
import {
  CancellationScope,
  executeChild,
  isCancellation,
  patched,
  TerminatedFailure,
  workflowInfo,
} from '@temporalio/workflow';
import { PlanError } from '../../src/plan/plan-error';
import { childId } from '../../src/plan/protocol/naming';
import type { WorkflowType } from '../../src/plan/protocol/workflow-types';
import { partOf, type ArtifactRef } from '../../src/plan/results/artifact';
import { noteOn, outcomeOf, type ChildResult } from '../../src/plan/results/child-result';
import { AgentResult } from '../../src/plan/results/result';
import type { Execution } from './execution';
import { failedResultOf } from './failures';
import { runConcurrently } from './schedule';

export interface ChildRun {
  /** Its line in the parent's status, and the end of its workflow id. */
  name: string;
  type: WorkflowType;
  /** From `asChildRequest`. */
  request: unknown;
  /** What that line says once it has ended. The default is what went wrong or needs a review. */
  lineFor?: (result: ChildResult) => string;
}

export interface EndedChild {
  name: string;
  result: ChildResult;
}

/** A parent's status lists up to 2,000 children, and must fit one payload. */
const MAX_STATUS_SUMMARY_LENGTH = 120;

/** A child that someone stopped is that child's end, and not its parent's. A cancel of the parent is thrown again. */
function resultOfLostChild(error: unknown): AgentResult {
  const wasTerminated = (error as Error).cause instanceof TerminatedFailure;
  const wasCancelledAlone = isCancellation(error) && !CancellationScope.current().consideredCancelled;
  if (!wasTerminated && !(wasCancelledAlone && patched('cancelled-child-stops-no-other'))) return failedResultOf(error);
  return { ...AgentResult.failed('It was cancelled.', { hint: 'Run again with --resume.' }), errorCode: 'cancelled' };
}

/** Puts a child's end in its parent's status. */
export function showEnd(child: Pick<ChildRun, 'name' | 'lineFor'>, result: ChildResult, { controls }: Execution): void {
  const { name, lineFor = noteOn } = child;
  const { stepsRun, stepsReused, cancelled } = outcomeOf(result);
  controls.updateStep({
    name,
    state: result.status,
    ...(cancelled && { cancelled }),
    summary: lineFor(result).slice(0, MAX_STATUS_SUMMARY_LENGTH),
    elapsedSeconds: result.elapsedSeconds,
    reused: stepsRun === 0 && stepsReused > 0,
  });
}

/** Whatever becomes of the child comes back as its result. */
export async function runChild(child: ChildRun, execution: Execution): Promise<ChildResult> {
  const { name, type, request } = child;
  const { controls, pacer } = execution;
  await controls.untilUnpaused();
  while (!pacer.admits(request)) await pacer.untilNextTask();
  controls.updateStep({ name, state: 'running' });
  const workflowId = childId(workflowInfo().workflowId, name);
  const result = (await executeChild(type, { workflowId, args: [request] }).catch(resultOfLostChild)) as ChildResult;

  execution.children[name] = result.stepResults;
  showEnd(child, result, execution);
  return result;
}

/** Runs each as a child workflow, and gives their results in the same order. One's failure stops no other. */
export async function runChildren(
  children: readonly ChildRun[],
  concurrency: number,
  execution: Execution,
): Promise<EndedChild[]> {
  const ended: EndedChild[] = [];
  await runConcurrently([...children.entries()], { concurrency }, async ([index, child]) => {
    ended[index] = { name: child.name, result: await runChild(child, execution) };
    return 'continue';
  });
  return ended;
}

/**
 * Any part of a child's results, such as `childValue(child, 'invert', 'data', 'rms')`, to put in the input of one of the
 * parent's steps. The value stays out of the parent's history, and the step's agent receives it whole.
 */
export function childValue({ name, result }: EndedChild, ...path: string[]): ArtifactRef<'json'> {
  if (result.stepResults) return partOf(result.stepResults, path);
  throw new PlanError(`The run '${name}' left no results.`, 'Fix what stopped it, and run again with --resume.');
}
