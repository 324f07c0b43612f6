import { NativeConnection, Worker, type NativeConnectionOptions } from '@temporalio/worker';
import { setTimeout as sleep } from 'node:timers/promises';
import { openActivities, WORKFLOW_BUNDLE, type ActivityOptions } from '../activities/setup';
import type { Target } from './connection';
import { installRuntime, type Telemetry } from './runtime';

export interface WorkerOptions extends ActivityOptions, Telemetry {
  target: Target;
  taskQueue: string;
  /** How long to wait for a server that is not up yet. */
  patienceMs?: number;
  /** How long running steps may go on after `stop`, before they are cut short and left for another worker. */
  graceMs?: number;
  maxActivities?: number;
}

export interface RunningWorker {
  connection: NativeConnection;
  pluginErrors: string[];
  /** For how long it has had nothing to do. */
  idleMs(): number;
  /** Settles when the worker has stopped, by `stop` or by a fault. */
  stopped: Promise<void>;
  stop(): Promise<void>;
}

async function connect({ connection }: Target, patienceMs: number): Promise<NativeConnection> {
  for (const deadline = Date.now() + patienceMs; ; await sleep(25)) {
    try {
      return await NativeConnection.connect(connection as NativeConnectionOptions);
    } catch (error) {
      if (Date.now() < deadline) continue;
      const hint = 'Check TEMPORAL_ADDRESS, and the TLS and API key settings.';
      throw Object.assign(
        new Error(`Cannot reach Temporal at ${connection.address}: ${(error as Error).message}`, { cause: error }),
        { hint },
      );
    }
  }
}

/** Starts a worker. It holds no state: all of that is in Temporal and in the store. */
export async function startWorker(options: WorkerOptions): Promise<RunningWorker> {
  installRuntime(options);
  const { target, taskQueue } = options;
  const { activities, registry, close } = await openActivities(options, target);
  const connection = await connect(target, options.patienceMs ?? 0).catch((error: unknown) =>
    close().then(() => Promise.reject(error as Error)),
  );
  let [underWay, lastWorkMs] = [0, Date.now()];
  const counted = Object.entries(activities as Record<string, (...args: unknown[]) => Promise<unknown>>).map(
    ([name, activity]) => {
      const run = (...args: unknown[]) => {
        underWay++;
        return activity(...args).finally(() => ([underWay, lastWorkMs] = [underWay - 1, Date.now()]));
      };
      return [name, run] as const;
    },
  );
  const worker = await Worker.create({
    connection,
    namespace: target.namespace,
    taskQueue,
    workflowBundle: { codePath: WORKFLOW_BUNDLE },
    activities: Object.fromEntries(counted),
    maxConcurrentActivityTaskExecutions: options.maxActivities ?? 16,
    maxCachedWorkflows: 300,
    // A dead worker's own queue holds a task for this long, and a cancel arrives with the next heartbeat.
    stickyQueueScheduleToStartTimeout: 2000,
    maxHeartbeatThrottleInterval: 1000,
    shutdownGraceTime: options.graceMs ?? 0,
  });
  const stopped = worker.run().finally(() => Promise.all([close(), connection.close()]));
  lastWorkMs = Date.now();
  return {
    connection,
    pluginErrors: registry.plugins.flatMap(({ source, error }) =>
      error ? `The plug-in ${source} did not load: ${error}` : [],
    ),
    idleMs: () => (underWay > 0 || worker.getStatus().numInFlightWorkflowActivations > 0 ? 0 : Date.now() - lastWorkMs),
    stopped,
    stop() {
      if (worker.getState() === 'RUNNING') worker.shutdown();
      return stopped;
    },
  };
}

/** Stops a worker once it has been idle for `idleMs`, or at `deadlineMs`. Says which. */
export async function runUntilIdle(
  worker: RunningWorker,
  idleMs: number,
  deadlineMs = Infinity,
): Promise<'idle' | 'deadline'> {
  while (worker.idleMs() < idleMs && Date.now() < deadlineMs) {
    if (await Promise.race([worker.stopped.then(() => true), sleep(50)])) break;
  }
  const reason = Date.now() < deadlineMs ? 'idle' : 'deadline';
  await worker.stop();
  return reason;
}
