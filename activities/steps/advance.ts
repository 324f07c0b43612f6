/** A step has advanced if it has saved a new checkpoint. What then interrupts it costs it no attempts. */
import { activityInfo, cancellationDetails } from '@temporalio/activity';
import { checkpointName } from '../../src/agents/framework/context';
import type { Job } from '../../src/agents/framework/job';
import type { StepUnfinished } from '../../src/plan/protocol/messages';
import { sha256, type Store } from '../../src/store/artifacts/store';
import { thisRun } from '../runs';

/** Where a step's work stood at some time. */
interface Start {
  checkpoint: string;
  /** Of that note. Null if there was none. */
  hash: string | null;
}

async function hashOf(checkpoint: string, store: Store): Promise<string | null> {
  const saved = await store.readNote<unknown>(checkpoint);
  return saved === null ? null : sha256(JSON.stringify(saved));
}

async function startOf({ run }: Job, store: Store): Promise<Start> {
  const checkpoint = checkpointName(run!);
  return { checkpoint, hash: await hashOf(checkpoint, store) };
}

async function hasAdvancedSince({ checkpoint, hash }: Start, store: Store): Promise<boolean> {
  const present = await hashOf(checkpoint, store);
  return present !== null && present !== hash;
}

/**
 * Does a job's work. A worker that stops, as a serverless one does at every deadline, cuts it off. If it has advanced,
 * the workflow calls the step again. If not it fails, so that a step too long for any worker comes to an end.
 */
export async function unlessCutOff<T>(job: Job, store: Store, work: () => Promise<T>): Promise<T | StepUnfinished> {
  const start = await startOf(job, store);
  try {
    return await work();
  } catch (error) {
    if (cancellationDetails()?.workerShutdown && (await hasAdvancedSince(start, store))) return { kind: 'unfinished' };
    throw error;
  }
}

const startNoteOf = (activityId: string): string => `starts/${sha256(`${thisRun().runId} ${activityId}`)}`;

/** A worker that is lost can say nothing, so the store is told beforehand where the activity's first attempt began. */
export async function withStartNoted<T>(job: Job, store: Store, work: () => Promise<T>): Promise<T> {
  const note = startNoteOf(activityInfo().activityId);
  if ((await store.readNote(note)) === null) await store.writeNote(note, await startOf(job, store));
  const outcome = await work();
  await store.removeNote(note);
  return outcome;
}

/** Whether any attempt of this run's activity advanced. */
export async function hasAdvanced(activityId: string, store: Store): Promise<boolean> {
  const start = await store.readNote<Start>(startNoteOf(activityId));
  return start !== null && hasAdvancedSince(start, store);
}
