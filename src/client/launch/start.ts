/** Carries out `decideLaunch`: gathers what it needs to know, and does what it says. */
import { PlanError } from '../../plan/plan-error';
import { pointerTo, type RunPointer, type RunRequest } from '../../plan/protocol/requests';
import { isAlreadyStarted } from '../../plan/protocol/server-errors';
import { readState } from '../../plan/results/publisher';
import { shownSettingsOf } from '../../plan/results/shown-config';
import { sha256, type Store } from '../../store/artifacts/store';
import { isS3 } from '../../store/buckets/bucket';
import { CheckpointFolder } from '../../store/output/run-folder';
import { isOwnRun } from '../connection/own-runs';
import type { RunDescription, ServerConnection } from '../connection/server-connection';
import type { Notify } from '../installation';
import { isOpen, memoOf, type Memo } from '../observe/runs';
import { decideLaunch, type LastRun, type Start, type Wanted } from './decision';
import { RunMarkers } from './markers';
import { requestHashOf, type LaunchRequest } from './request';
import type { StagedFiles } from './staging';
import { chooseTaskQueue, type QueueOptions } from './task-queue';
import { previewIdFor } from './workflow-ids';

export interface Launch {
  server: ServerConnection;
  store: Store;
  request: LaunchRequest;
  staged: StagedFiles;
  options: QueueOptions;
  notify: Notify;
}

export interface LaunchedRun extends RunPointer {
  taskQueue: string;
  /** It was already open. */
  attached: boolean;
}

/** With a store on S3 the workers are taken to be on other machines, so a local output folder is this client's to write. */
export const clientPublishes = ({ store, request }: Launch): boolean =>
  isS3(store.bucket.location) && !isS3(request.outputDir);

function wantedBy({ request, staged }: Launch): Wanted {
  return {
    requestHash: requestHashOf(request),
    contentHash: sha256(JSON.stringify([staged.contentHash, request.custom?.code])),
    resume: request.input.resume ?? false,
    dryRun: request.input.dryRun ?? false,
  };
}

/** An open run that is not the owner's has no content hash to go by, so it is never attached to. */
async function asLastRun(server: ServerConnection, run: RunDescription): Promise<LastRun> {
  const { request, content } = memoOf(run);
  const mayAttach = isOpen(run) && (await isOwnRun(server, run));
  return { runId: run.runId, isOpen: isOpen(run), requestHash: request, contentHash: mayAttach ? content : undefined };
}

function replacementNotice({ contentHash }: LastRun): string {
  const why = contentHash
    ? 'The input has changed since the open run began'
    : 'The open run was not started by your mtflow command';
  return `${why}, so a new run replaces it and reuses what still holds.`;
}

function stillOpenError(workflowId: string): PlanError {
  return new PlanError(
    `Run ${workflowId} is still open, with another plan or options.`,
    `Follow it with mtflow watch ${workflowId}, stop it with mtflow cancel ${workflowId}, or choose another output folder.`,
  );
}

/** A worker on another machine cannot see workflow_state.json, so its records are sent along. */
async function uploadRecords({ request, store }: Launch): Promise<RunRequest['records']> {
  const state = await readState(await CheckpointFolder.open(request.checkpointDir));
  return state ? store.putJson(state.steps, 'records') : undefined;
}

async function workflowInputFor(launch: Launch, { resume }: Start, lastRun: RunDescription | null, isReset: boolean) {
  const { baseDir = process.cwd() } = launch.request;
  const input = { ...launch.request.input, resume, baseDir, uploads: launch.staged.uploads };
  // Forcing a step implies a resume.
  if (isReset) input.force = [];
  if (lastRun && !isReset) input.previousRun = pointerTo(lastRun);
  if (clientPublishes(launch)) {
    input.storeOnly = true;
    if (resume) input.records = await uploadRecords(launch);
  }
  return input;
}

function memoFor(launch: Launch, { requestHash, contentHash }: Wanted): Memo {
  const { name, input, outputDir, checkpointDir } = launch.request;
  return {
    name,
    request: requestHash,
    content: contentHash,
    settings: shownSettingsOf(input),
    outputDir,
    checkpointDir,
    downloads: clientPublishes(launch),
  };
}

export async function startOrAttach(launch: Launch): Promise<LaunchedRun> {
  const { server, request, notify } = launch;
  const markers = new RunMarkers(request.workflowId);
  const [last, isReset, undelivered] = await Promise.all([
    server.find(request.workflowId),
    markers.isReset(),
    markers.undelivered(),
  ]);
  const wanted = wantedBy(launch);
  const lastRun = last ? await asLastRun(server, last) : undefined;
  const decision = decideLaunch(wanted, { lastRun, undelivered, isReset });

  if (decision.action === 'refuse') throw stillOpenError(request.workflowId);
  if (decision.action === 'attach') {
    notify(`Attached to the open run ${request.workflowId}.`);
    return { ...pointerTo(last!), taskQueue: last!.taskQueue, attached: true };
  }
  if (decision.action === 'replace') {
    if (!isReset) notify(replacementNotice(lastRun!));
    await server.handleOf(last!).terminate('Replaced by a newer run.');
  }

  const taskQueue = await chooseTaskQueue(server, request, launch.options, notify);
  const input = await workflowInputFor(launch, decision, last, isReset);
  const workflowId = wanted.dryRun ? previewIdFor(request.workflowId) : request.workflowId;
  const memo = { ...memoFor(launch, wanted) };
  if (decision.undelivered) await markers.markUndelivered(decision.undelivered);
  try {
    const options = { workflowId, taskQueue, args: [input], memo, staticSummary: request.name };
    const { firstExecutionRunId: runId } = await server.client.workflow.start(request.type, options);
    if (isReset && !wanted.dryRun) await markers.clearReset();
    return { workflowId, runId, taskQueue, attached: false };
  } catch (error) {
    if (!isAlreadyStarted(error)) throw error;
    // Another command got there first, so the decision is made anew.
    return startOrAttach(launch);
  }
}
