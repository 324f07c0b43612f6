/** What a client needs of servers and workers. The worker's code loads only when it is asked for. */
import type { Registry, Script } from '../../worker/registry';

export type { RunningWorker, WorkerOptions } from '../../worker';
export { configuredTarget, type Target } from '../../worker/connection';
export type { Plugin, Registry, Script } from '../../worker/registry';
export * from '../../worker/trust';
export { findTemporal } from './binary';
export { blameFullDisk } from './full-disk';
export { StoppedError } from './host-error';
export { Lease, type LeaseOptions } from './lease';
export { liveLock } from './lock';
export { whileOpenToAll } from './owner';
export { SERVER_START_TIMEOUT_MS, withOwnerIfEmbedded } from './server';
export { stopServices } from './supervisor-link';

export const loadWorker = () => import('../../worker');

export async function loadRegistry(plugins: readonly string[], script?: Script): Promise<Registry> {
  const { openRegistry } = await import('../../worker/registry');
  return openRegistry(plugins, script);
}

export async function loadOutsidePrograms() {
  const { outsidePrograms } = await import('../../worker/registry');
  return outsidePrograms();
}
