/** Gives a closed run's files and result to whoever asked for it. */
import { PlanError } from '../../plan/plan-error';
import { childNameOf } from '../../plan/protocol/naming';
import { pointerTo, type RunPointer } from '../../plan/protocol/requests';
import type { ChildResult } from '../../plan/results/child-result';
import type { RunOutcome } from '../../plan/results/policy';
import type { Preview } from '../../plan/results/preview';
import { hasFailed, Publisher } from '../../plan/results/publisher';
import { withLocatedFiles, type AgentResult, type StepResult } from '../../plan/results/result';
import type { RunHistory } from '../../plan/resume/history';
import { failureRecord, type FinishedStep } from '../../plan/resume/records';
import { hydrate } from '../../store/artifacts/offload';
import type { Store } from '../../store/artifacts/store';
import { mapBounded } from '../../store/concurrency';
import { joinLocation } from '../../store/locations';
import { RunFolder, usualCheckpointDir, type Destination } from '../../store/output/run-folder';
import type { ServerConnection } from '../connection/server-connection';
import type { FinalEvent } from '../observe/events';
import { awaitOutcomeOrRefusal } from './outcome';

/** Larger tables stay references in a result; they are files too. */
const MAX_HYDRATED_BYTES = 2_000_000;
/** Each child's own files are already fetched many at a time. */
const CHILDREN_AT_ONCE = 4;
/** Nothing, dots alone, or a name with a separator or a drive in it. */
const LEAVES_FOLDER = /^\.*$|[\\/:]/;

/** The steps in a run's history, and those that failed with no activity to record it: skipped, refused or timed out. */
async function stepsOf(history: RunHistory, outcome: RunOutcome, store: Store): Promise<FinishedStep[]> {
  const { stepResults } = outcome as ChildResult;
  const results = stepResults ? await store.getJson<Record<string, AgentResult>>(stepResults) : outcome.data;
  const steps = [...history.steps];
  for (const [name, result] of Object.entries(results)) {
    const isInHistory = history.steps.some(({ record }) => record.step === name);
    if (isInHistory || !result.error) continue;
    const { reused = false, ...failure } = result as Partial<StepResult> & AgentResult;
    steps.push({ record: failureRecord(name, failure, history.lastEventAt), reused });
  }
  return steps;
}

/** Whoever answers a run's workflow tasks chooses its children's ids, so one could name any folder. */
function folderOfChild(parent: RunPointer, child: RunPointer): string {
  const name = childNameOf(parent.workflowId, child.workflowId);
  if (!LEAVES_FOLDER.test(name)) return name;
  throw new PlanError(
    `Run ${parent.workflowId} has a child, ${child.workflowId}, whose files would go outside the output folder.`,
    'mtflow starts no such child. Find out who else uses this server.',
  );
}

/** Writes closed runs' files and records from the store. */
export class Delivery {
  constructor(
    private readonly server: ServerConnection,
    private readonly store: Store,
  ) {}

  /** The run's own steps. Gives the outcome with any new warnings about the folder. */
  async publishRun(run: RunPointer, outcome: RunOutcome, destination: Destination): Promise<RunOutcome> {
    return this.publish(run, await this.server.historyOf(run), outcome, destination);
  }

  /** The same, and each child run in a folder of its name. */
  async publishWithChildren(run: RunPointer, outcome: RunOutcome, destination: Destination): Promise<RunOutcome> {
    const history = await this.server.historyOf(run);
    const publishChild = async (child: RunPointer) => {
      const childOutcome = await awaitOutcomeOrRefusal(this.server, child);
      const outputDir = joinLocation(destination.outputDir, folderOfChild(run, child));
      await this.publishWithChildren(child, childOutcome, { outputDir, checkpointDir: usualCheckpointDir(outputDir) });
    };
    const published = await this.publish(run, history, outcome, destination);
    await mapBounded(history.children, publishChild, CHILDREN_AT_ONCE);
    return published;
  }

  private async publish(
    run: RunPointer,
    history: RunHistory,
    outcome: RunOutcome,
    to: Destination,
  ): Promise<RunOutcome> {
    // A run that never began has nothing to put in the folder, and no reason to change it.
    if (!history.planned) return outcome;
    const steps = await stepsOf(history, outcome, this.store);
    const recorded = steps.map(({ record }) => record.step);
    // The steps that an assistant replaced are in its history, and not in its result.
    const isStanding = (step: string) => history.decisions.length === 0 || step in outcome.data;
    const stepNames = [...new Set([...history.planned.stepNames, ...recorded.filter(isStanding)])];

    const folder = await RunFolder.open(to, this.store);
    const publisher = new Publisher(folder, run);
    const warnings: string[] = [];
    for (const step of steps.filter((one) => !hasFailed(one))) warnings.push(...(await publisher.publishStep(step)));
    const children = history.children.map((child) => childNameOf(run.workflowId, child.workflowId));
    const end = { name: history.planned.name, result: outcome, stepNames, finished: steps, children };
    warnings.push(...(await publisher.publishEnd(end)));
    await folder.removePartials();

    // The worker may have published to this folder too, and said the same.
    const newWarnings = warnings.filter((warning) => !outcome.warnings.includes(warning));
    return { ...outcome, warnings: [...outcome.warnings, ...newWarnings] };
  }
}

/** The result as callers get it: with its tables read from the store, and whole paths to its files. */
export async function resultEvent(
  outcome: RunOutcome,
  run: RunPointer,
  outputDir: string | null,
  store: Store,
): Promise<FinalEvent> {
  async function inFull(step: StepResult): Promise<StepResult> {
    const hydrated = await hydrate(store, step, MAX_HYDRATED_BYTES);
    // A child run's steps have no data.
    if (outputDir === null || !hydrated.data) return hydrated;
    return withLocatedFiles(hydrated, (file) => joinLocation(outputDir, file));
  }
  const steps = Object.entries(outcome.data).map(async ([name, step]) => [name, await inFull(step)] as const);
  const data = Object.fromEntries(await Promise.all(steps));
  return { type: 'result', result: { ...outcome, data, ...pointerTo(run) } };
}

/** What a dry run returns is its preview, unless it was cut short. */
export function previewEvent(outcome: RunOutcome, run: RunPointer): FinalEvent {
  const result = { ...outcome, ...pointerTo(run) };
  if (outcome.status === 'failed') return { type: 'result', result };
  return { type: 'preview', preview: result as unknown as Preview & RunPointer };
}
