/** Staying up for others: `mtflow up`, `mtflow down` and `mtflow worker`. */
import { once } from 'node:events';
import type { WorkerOptions } from '../../../worker';
import { configuredTarget } from '../../../worker/connection';
import { StoppedError } from '../../host/host-error';
import { whileOpenToAll } from '../../host/owner';
import { stopServices } from '../../host/supervisor-link';
import { PlanError } from '../../plan/plan-error';
import { mtflowHome } from '../../store/locations';
import { withServer, type ConnectionOptions, type ServerConnection } from './server-connection';

async function untilAborted(signal: AbortSignal): Promise<void> {
  if (!signal.aborted) await once(signal, 'abort');
}

/**
 * Keeps the embedded server, its worker and the Web UI up until `signal` aborts, or `mtflow down` stops them. Meanwhile
 * requests with no proof are served within `openRoots`.
 */
export async function hostInForeground(
  { openRoots, ...options }: ConnectionOptions & { openRoots: readonly string[] },
  signal: AbortSignal,
  onReady: (where: { address: string; uiAddress: string }) => void,
): Promise<void> {
  if (await configuredTarget()) {
    throw new PlanError(
      'A Temporal server is already configured, so there is no embedded one to start.',
      'Unset TEMPORAL_ADDRESS, or run mtflow worker.',
    );
  }

  async function stayUp({ lease }: ServerConnection): Promise<void> {
    const { welcome } = lease!;
    if (!welcome.workerFits) {
      throw new PlanError(
        'mtflow up is already running for this MTFLOW_HOME, with other settings.',
        'Stop it first, or set another MTFLOW_HOME.',
      );
    }
    onReady(welcome);
    await untilAborted(signal);
  }

  const host = () => withServer({ ...options, foreground: true, startsWork: true }, stayUp);
  try {
    // Opened before the worker starts, which would else refuse the runs that an earlier `mtflow up` left unfinished.
    await whileOpenToAll(mtflowHome(), openRoots, host);
  } catch (error) {
    if (!(error instanceof StoppedError)) throw error;
    options.notify?.(error.message);
  }
}

/** Says whether it was running. The commands that use it end, and their runs stay open. */
export const stopEmbeddedServer = (): Promise<boolean> => stopServices(mtflowHome());

export interface ServingOptions extends Omit<WorkerOptions, 'target'> {
  /** Stop after this long with no work. */
  idleMs?: number;
  /** Stop at this time, whatever there is to do. */
  deadlineMs?: number;
}

/** Runs a worker until `signal` aborts, or until it is idle or out of time. */
export function serve(
  { idleMs = Infinity, deadlineMs, ...options }: ServingOptions,
  signal: AbortSignal,
  onReady: (address: string, pluginErrors: string[]) => void,
): Promise<void> {
  return withServer({}, async (server) => {
    const { runUntilIdle } = await import('../../../worker');
    const worker = await server.startWorker(options);
    onReady(server.target.connection.address!, worker.pluginErrors);
    // A fault in stopping is reported by `runUntilIdle`.
    untilAborted(signal)
      .then(() => worker.stop())
      .catch(() => null);
    await runUntilIdle(worker, idleMs, deadlineMs);
  });
}
