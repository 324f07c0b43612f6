import { pointerTo } from '../../plan/protocol/requests';
import { listsChildren } from '../../plan/protocol/workflow-types';
import { Store } from '../../store/artifacts/store';
import { usualCheckpointDir, type Destination } from '../../store/output/run-folder';
import { trustedMemo } from '../connection/own-runs';
import { withServer, type RunDescription, type ServerConnection } from '../connection/server-connection';
import { Delivery, previewEvent, resultEvent } from '../delivery/deliver';
import { RunMarkers } from '../launch/markers';
import { absoluteLocation } from '../local-files';
import { eventStream, type Emit, type FinalEvent, type FollowOptions, type RunEvents } from './events';
import { follow } from './follow';
import { findRun, memoOf } from './runs';

export interface WatchOptions extends FollowOptions {
  /** A folder to fetch the run's files into, from the store. */
  copyTo?: string;
}

/** Where this client is to write the run's files, if anywhere: a copy, or the folder that the worker could not reach. */
async function localDestinationOf(
  server: ServerConnection,
  run: RunDescription,
  copyTo: string | undefined,
): Promise<Destination | undefined> {
  if (copyTo) {
    const outputDir = absoluteLocation(copyTo);
    return { outputDir, checkpointDir: usualCheckpointDir(outputDir) };
  }
  if (!memoOf(run).downloads) return undefined;
  const { downloads, outputDir, checkpointDir } = memoOf(await trustedMemo(server, run));
  return downloads && outputDir && checkpointDir ? { outputDir, checkpointDir } : undefined;
}

async function watch(server: ServerConnection, id: string, options: WatchOptions, emit: Emit): Promise<FinalEvent> {
  const run = await findRun(server, id);
  emit({ type: 'started', run: pointerTo(run), hasChildren: listsChildren(run.type) });
  const outcome = await follow(server, run, options, emit);
  const { request } = await server.historyOf(run);
  if (request?.dryRun && 'plan' in outcome.data) return previewEvent(outcome, run);

  const store = await Store.open();
  const destination = await localDestinationOf(server, run, options.copyTo);
  const delivery = new Delivery(server, store);
  const published = destination ? await delivery.publishWithChildren(run, outcome, destination) : outcome;
  await new RunMarkers(run.workflowId).clearUndelivered();
  // A run that was started from Temporal's own tools has no memo.
  const outputDir = destination?.outputDir ?? memoOf(run).outputDir ?? request?.config?.outputDir;
  return resultEvent(published, run, typeof outputDir === 'string' ? outputDir : null, store);
}

/** Follows a run that exists, open or closed, to its result. `id` may also be its output folder. */
export function watchRun(id: string, options: WatchOptions = {}): RunEvents {
  return eventStream(
    (emit, signal) => withServer({}, (server) => watch(server, id, { ...options, signal }, emit)),
    options.signal,
  );
}
