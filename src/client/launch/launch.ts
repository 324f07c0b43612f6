import { PlanError } from '../../plan/plan-error';
import { pointerTo } from '../../plan/protocol/requests';
import type { RunOutcome } from '../../plan/results/policy';
import { Store } from '../../store/artifacts/store';
import { retryOnOutage } from '../connection/outage';
import { withServer } from '../connection/server-connection';
import { Delivery, previewEvent, resultEvent } from '../delivery/deliver';
import { metFullDisk } from '../delivery/outcome';
import { eventStream, type Emit, type FinalEvent, type FollowOptions, type RunEvents } from '../observe/events';
import { follow } from '../observe/follow';
import { RunMarkers } from './markers';
import type { LaunchRequest } from './request';
import { stageFiles } from './staging';
import { clientPublishes, startOrAttach, type Launch, type LaunchedRun } from './start';
import { isPrivateQueue, type QueueOptions } from './task-queue';

export type LaunchOptions = FollowOptions & QueueOptions;

/** Follows the run, with a worker in this process if its queue is private. */
async function serveAndFollow(
  { server, request }: Launch,
  run: LaunchedRun,
  options: FollowOptions,
  emit: Emit,
): Promise<RunOutcome> {
  if (!isPrivateQueue(run.taskQueue)) return follow(server, run, options, emit);
  const { plugins, script } = request.custom ?? {};
  const worker = await server.startWorker({
    taskQueue: run.taskQueue,
    roots: 'anywhere',
    plugins,
    script,
    isPrivate: true,
  });
  const following = follow(server, run, options, emit);
  // If the worker fails, the run would never end.
  return Promise.race([following, worker.stopped.then(() => following)]);
}

async function deliver(launch: Launch, run: LaunchedRun, outcome: RunOutcome): Promise<FinalEvent> {
  const { server, request, store } = launch;
  const delivery = new Delivery(server, store);
  let published = outcome;
  if (clientPublishes(launch)) {
    published = await retryOnOutage(() => delivery.publishWithChildren(run, outcome, request));
  } else if (run.attached && outcome.status !== 'failed') {
    // The folder may have been changed while the run was interrupted, so it is made whole again.
    published = await retryOnOutage(() => delivery.publishRun(run, outcome, request));
  }
  return resultEvent(published, run, request.outputDir, store);
}

async function runToEnd(launch: Launch, options: LaunchOptions, emit: Emit): Promise<FinalEvent> {
  const { request } = launch;
  const run = await retryOnOutage(() => startOrAttach(launch), options.signal);
  emit({ type: 'started', run: pointerTo(run), hasChildren: request.hasChildren });
  if (options.detach) return { type: 'detached', run: pointerTo(run) };
  if (request.input.dryRun)
    return previewEvent(await serveAndFollow(launch, run, { signal: options.signal }, emit), run);

  const markers = new RunMarkers(request.workflowId);
  let outcome: RunOutcome;
  try {
    outcome = await serveAndFollow(launch, run, options, emit);
  } catch (error) {
    // A refusal is all that this run has to deliver.
    if (error instanceof PlanError) await markers.clearUndelivered();
    throw error;
  }
  // A full disk stops the server too, so the failure that it caused may come to light only now that there is room.
  if (run.attached && (await retryOnOutage(() => metFullDisk(launch.server, run, outcome)))) {
    launch.notify('That run had met a full disk, so a new one resumes it.');
    const resumed = { ...request, input: { ...request.input, resume: true } };
    return runToEnd({ ...launch, request: resumed }, options, emit);
  }
  const event = await deliver(launch, run, outcome);
  await markers.clearUndelivered();
  return event;
}

/** Starts a run, or attaches to it if the same one is open, and follows it to its result. */
export function launchRun(request: LaunchRequest, options: LaunchOptions = {}): RunEvents {
  return eventStream(async (emit, signal) => {
    const notify = (message: string) => emit({ type: 'notice', message });
    const store = await Store.open();
    // The files are read while the server starts. Their error is thrown where they are awaited.
    const staging = stageFiles(request, store, (error) => {
      // One child's missing survey stops no other.
      if (!request.hasChildren) throw error;
      notify(error.message);
    });
    staging.catch(() => null);
    const connection = { notify, detached: options.detach, startsWork: !request.custom, followsRun: true };
    return withServer(connection, async (server) => {
      const launch = { server, store, request, staged: await staging, options, notify };
      return runToEnd(launch, { ...options, signal }, emit);
    });
  }, options.signal);
}
