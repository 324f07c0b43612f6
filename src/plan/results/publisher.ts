/**
 * What a run leaves in its output folder. The worker publishes each step as it ends. A client publishes a whole run
 * where the worker cannot reach the folder, or where a copy is asked for.
 */
import { counted } from '../counted';
import { errorCodeOf, hasHint } from '../plan-error';
import { childId, usualNameOf } from '../protocol/naming';
import { pointerTo, type RunPointer } from '../protocol/requests';
import {
  failureRecord,
  fingerprintInStepFile,
  latestRecords,
  parseStateFile,
  STATE_FILE,
  stateFileText,
  stepFileName,
  stepFileText,
  withFailedRerun,
  type FinishedStep,
  type RunState,
} from '../resume/records';
import type { StepRecord } from '../resume/reuse';
import type { ArtifactRef } from './artifact';
import type { Provenance, StepFile } from './provenance';
import { AgentResult } from './result';

/** A run's folder of records. */
export interface RecordFolder {
  locationOf(name: string): string;
  read(name: string): Promise<string | null>;
  write(name: string, text: string): Promise<void>;
  remove(name: string): Promise<void>;
}

/** A run's folders, and the store that their files come from. `RunFolder` in src/store is the real one. */
export interface PublishTarget {
  records: RecordFolder;
  store: { getJson<T>(ref: ArtifactRef): Promise<T> };
  /** Makes the step's folder hold exactly these of mtflow's files. Gives a warning for each that the user had edited. */
  publishFiles(step: string, files: readonly StepFile[]): Promise<string[]>;
  holdsFiles(step: string, files: readonly StepFile[]): Promise<boolean>;
  publishedSteps(): Promise<string[]>;
  claimant(): Promise<RunPointer | null>;
  subfolders(): Promise<string[]>;
  /** A subfolder, as a child run uses it. */
  child(name: string): Promise<PublishTarget>;
  /** Removes an emptied one. */
  removeChild(name: string): Promise<void>;
}

export interface RunEnd {
  name: string;
  result: AgentResult<unknown>;
  /** Every step of the plan, reached or not. */
  stepNames: readonly string[];
  /** It has only a part of its plan, and its folder is its sweep's. */
  isPartial?: boolean;
  finished: readonly FinishedStep[];
  /** Earlier runs' records to carry forward, beside those that are already in the folder. */
  earlierRecords?: readonly StepRecord[];
  /** The names of its child runs. They may have changed their folders, so that an earlier summary of those is stale. */
  children?: readonly string[];
}

/** Warnings ride in the run's history. */
const MAX_WARNINGS_PER_STEP = 3;
const MAX_LISTED_STEPS = 10;

/** workflow_state.json, or null if there is none. */
export async function readState(records: RecordFolder): Promise<RunState | null> {
  const text = await records.read(STATE_FILE);
  return text === null ? null : parseStateFile(text, records.locationOf(STATE_FILE));
}

/** For a run that only carries the records forward. Damage is no obstacle to that, but a newer format is. */
export async function readStateUnlessDamaged(records: RecordFolder): Promise<RunState | null> {
  try {
    return await readState(records);
  } catch (error) {
    if (errorCodeOf(error) === 'damaged_records') return null;
    throw error;
  }
}

export const hasFailed = ({ record }: FinishedStep): boolean => record.result.status === 'failed';

/** The first few warnings about a step's edited files, and a count of the rest. */
function fewOf(warnings: readonly string[], step: string): string[] {
  const shown = warnings.slice(0, MAX_WARNINGS_PER_STEP);
  const nMore = warnings.length - shown.length;
  return nMore === 0 ? shown : [...shown, `The same was done for ${counted(nMore, 'more edited file')} in ${step}.`];
}

/** Removes what mtflow wrote for these steps. Gives warnings about the files that the user had edited. */
async function removeSteps(target: PublishTarget, steps: Iterable<string>): Promise<string[]> {
  const warnings: string[] = [];
  for (const step of steps) {
    warnings.push(...fewOf(await target.publishFiles(step, []), step));
    await target.records.remove(stepFileName(step));
  }
  return warnings;
}

/** The workflow that wrote there last. Undefined if the folder is no run's, or none that can be read. */
async function lastWriterOf(target: PublishTarget): Promise<string | undefined> {
  try {
    const writer = (await target.claimant()) ?? (await readState(target.records));
    return writer?.workflowId;
  } catch (error) {
    if (hasHint(error)) return undefined;
    throw error;
  }
}

/** What a parent made of children that are now dropped, such as their ensemble. Its last step tells its kind. */
function droppedOwnSteps(earlier: readonly string[], present: readonly string[]): string[] {
  const isSameKind = earlier.at(-1) === present.at(-1);
  return isSameKind ? earlier.filter((step) => !present.includes(step)) : [];
}

export class Publisher {
  constructor(
    private readonly target: PublishTarget,
    private readonly run: RunPointer,
  ) {}

  /** Writes a step's files and its record. Gives warnings for the user. */
  async publishStep(finished: FinishedStep): Promise<string[]> {
    const { target, run } = this;
    const { step, result } = finished.record;
    const warnings = await target.publishFiles(step, await this.filesOf(result));
    await target.records.write(stepFileName(step), stepFileText(finished, run));
    return fewOf(warnings, step);
  }

  /**
   * Records the failures, brings back what has gone missing since it was published, removes what is stale, and writes
   * workflow_state.json. Gives warnings for the user.
   */
  async publishEnd(end: RunEnd): Promise<string[]> {
    if (await this.wouldOnlyDestroy(end)) {
      await this.noteFailedRerun(end);
      return ["The run produced nothing new, so the output folder still holds the earlier run's results."];
    }
    const warnings: string[] = [];
    for (const finished of end.finished.filter(hasFailed)) warnings.push(...(await this.publishStep(finished)));
    warnings.push(...(await this.restoreMissingSteps(end.finished)));
    warnings.push(...(await this.removeUnreachedSteps(end)));
    warnings.push(...(await this.removeDroppedChildren(end)));
    warnings.push(...(await this.warnOfOtherPlans(end)));
    await this.writeState(end);
    return warnings;
  }

  /** Publishes again the steps that lack a file or their record. Gives warnings for the user if there were any. */
  async restoreMissingSteps(finished: readonly FinishedStep[]): Promise<string[]> {
    const warnings: string[] = [];
    const restored: string[] = [];
    for (const one of finished.filter((step) => !hasFailed(step))) {
      const { step, result } = one.record;
      const hasFiles = await this.target.holdsFiles(step, await this.filesOf(result));
      const hasRecord = (await this.target.records.read(stepFileName(step))) !== null;
      if (hasFiles && hasRecord) continue;
      warnings.push(...(await this.publishStep(one)));
      restored.push(step);
    }
    if (restored.length === 0) return [];
    const steps = restored.slice(0, MAX_LISTED_STEPS).join(', ');
    return [`Files of ${steps} were deleted during the run, and have been written again.`, ...warnings];
  }

  private async filesOf({ provenance }: AgentResult): Promise<readonly StepFile[]> {
    return provenance ? (await this.target.store.getJson<Provenance>(provenance)).files : [];
  }

  /** Whether the run failed with nothing to show but what the folder had already, beside results that it would remove. */
  private async wouldOnlyDestroy({ result, stepNames, finished, children = [] }: RunEnd): Promise<boolean> {
    if (children.length > 0) return false;
    // A second failure is an optional step's, which has been published already.
    if (result.status !== 'failed' || finished.filter(hasFailed).length > 1) return false;
    const earlier = (await readStateUnlessDamaged(this.target.records))?.steps;
    if (!earlier) return false;
    const succeeded = finished.filter((step) => !hasFailed(step)).map(({ record }) => record);
    if (succeeded.some(({ step, fingerprint }) => earlier[step]?.fingerprint !== fingerprint)) return false;

    const redone = new Set(succeeded.map(({ step }) => step));
    const published = await this.target.publishedSteps();
    const atStake = published.filter((step) => stepNames.includes(step) && !redone.has(step));
    for (const step of atStake) {
      // A run that was cut off before its end may have left files that do not belong with the rest.
      const fingerprint = fingerprintInStepFile(await this.target.records.read(stepFileName(step)));
      if (fingerprint !== earlier[step]?.fingerprint) return false;
    }
    return atStake.length > 0;
  }

  /** The results that stay must not pass for this run's. A run that was cancelled has failed at the step that it was at. */
  private async noteFailedRerun({ result, stepNames, finished }: RunEnd): Promise<void> {
    const { records } = this.target;
    const steps = finished.map(({ record }) => record);
    const unfinished = stepNames.find((name) => !steps.some(({ step }) => step === name));
    if (unfinished !== undefined && !finished.some(hasFailed)) {
      steps.push(failureRecord(unfinished, AgentResult.failed(result.error!), new Date().toISOString()));
    }
    const stateText = (await records.read(STATE_FILE))!;
    await records.write(STATE_FILE, withFailedRerun(stateText, { ...pointerTo(this.run), steps }));
  }

  /** An older result of a step that this run never reached would pass for this run's. A resume can bring it back. */
  private async removeUnreachedSteps({ stepNames, isPartial, finished }: RunEnd): Promise<string[]> {
    const reached = new Set(finished.map(({ record }) => record.step));
    const published = await this.target.publishedSteps();
    const reruns = published.filter(
      (step) => stepNames.includes('assistant') && stepNames.map(usualNameOf).includes(usualNameOf(step)),
    );
    const unreached = [...new Set([...stepNames, ...(isPartial ? published : reruns)])].filter(
      (step) => !reached.has(step),
    );
    return removeSteps(this.target, unreached);
  }

  /** So would the folder of an earlier run's child that this run does not have. */
  private async removeDroppedChildren({ children = [], finished, stepNames }: RunEnd): Promise<string[]> {
    // A parent's own steps follow its children. One that was cancelled before them has not started all that it has.
    if (children.length === 0 || finished.length === 0) return [];
    const earlier = await readStateUnlessDamaged(this.target.records);
    const dropped = await this.childFoldersBeside(children, earlier);
    if (dropped.length === 0) return [];
    const edits = await removeSteps(this.target, droppedOwnSteps(earlier?.stepNames ?? [], stepNames));
    for (const name of dropped) edits.push(...(await this.removeChild(name)));
    const names = dropped.slice(0, MAX_LISTED_STEPS).join(', ');
    const more = dropped.length > MAX_LISTED_STEPS ? ` and ${dropped.length - MAX_LISTED_STEPS} more` : '';
    return [
      `${names}${more} of an earlier run had no part in this one, so their results were removed. Name them again with --resume to bring them back.`,
      ...fewOf(edits, 'those folders'),
    ];
  }

  /** A copy under another name, and a run that the user pointed there, are no child's folder. */
  private async childFoldersBeside(children: readonly string[], earlier: RunState | null): Promise<string[]> {
    const { target, run } = this;
    // A folder that was moved has had another id.
    const parentIds = [run.workflowId, earlier?.workflowId ?? run.workflowId];
    const others = (await target.subfolders()).filter((name) => !children.includes(name));
    const found: string[] = [];
    for (const name of others.sort()) {
      const writer = await lastWriterOf(await target.child(name));
      if (parentIds.some((id) => writer === childId(id, name))) found.push(name);
    }
    return found;
  }

  /** Gives warnings about the files that the user had edited. */
  private async removeChild(name: string): Promise<string[]> {
    const child = await this.target.child(name);
    const state = await readStateUnlessDamaged(child.records);
    const steps = new Set([...(await child.publishedSteps()), ...Object.keys(state?.steps ?? {})]);
    const warnings = await removeSteps(child, steps);
    await child.records.remove(STATE_FILE);
    await this.target.removeChild(name);
    return warnings.map((warning) => `In ${name}: ${warning}`);
  }

  private async warnOfOtherPlans({ stepNames, finished }: RunEnd): Promise<string[]> {
    const published = await this.target.publishedSteps();
    // An assistant's plan lacks the steps that it replaced.
    const own = [...stepNames, ...finished.map(({ record }) => record.step)];
    const others = published.filter((step) => !own.includes(step)).slice(0, MAX_LISTED_STEPS);
    if (others.length === 0) return [];
    return [`${others.join(', ')} in the output folder are from an earlier run of another plan.`];
  }

  private async writeState({ name, result, stepNames, finished, earlierRecords = [] }: RunEnd): Promise<void> {
    const stored = await readStateUnlessDamaged(this.target.records);
    const earlier = latestRecords([...Object.values(stored?.steps ?? {}), ...earlierRecords]);
    const steps = { ...earlier, ...latestRecords(finished.map(({ record }) => record)) };
    await this.target.records.write(STATE_FILE, stateFileText(name, result, { ...this.run, stepNames, steps }));
  }
}
