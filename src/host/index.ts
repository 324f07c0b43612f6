/** What a client needs of servers and workers. The worker's code loads only when it is asked for. */
import type { Registry, Script } from '../../worker/registry';

export type { RunningWorker, WorkerOptions } from '../../worker';
export type { Plugin, Registry, Script } from '../../worker/registry';
export { configuredTarget, type Target } from '../../worker/connection';
export { ensureTemporal, findTemporal } from './binary';
export { Lease, type LeaseOptions } from './lease';
export { liveLock, readRunning } from './lock';
export type { Places } from './protocol';

export const loadWorker = () => import('../../worker');

export const loadRegistry = async (plugins: readonly string[], script?: Script): Promise<Registry> =>
  (await import('../../worker/registry')).openRegistry(plugins, script);
