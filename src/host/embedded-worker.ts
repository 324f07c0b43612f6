/** The embedded worker's process, which the keeper starts. */
import { startWorker } from '../../worker';
import { hasPendingWork, keepHistoriesFor } from '../../worker/pending-work';
import { embeddedTarget } from './lease';
import { readRunning } from './lock';
import { isAlive, killLeftover } from './processes';
import type { WorkerSettings } from './protocol';

/** Long enough for a field season and its report. */
const RETENTION_DAYS = 400;
const TASK_QUEUE = 'mtflow';

const { home, address, roots, plugins } = JSON.parse(process.argv[2]!) as Pick<WorkerSettings, 'roots' | 'plugins'> & {
  home: string;
  address: string;
};
const { server: firstServer } = readRunning(home);

// With the keeper gone nothing else would ever stop the server. A new keeper's server is not ours to stop.
function orphaned(): void {
  const { keeper, server } = readRunning(home);
  const ours = keeper && isAlive(keeper) && keeper.pid !== parent ? firstServer : server;
  void (ours ? killLeftover(ours) : Promise.resolve()).then(() => process.exit());
}
const parent = process.ppid;
process.on('disconnect', orphaned);
if (!process.connected) orphaned();

const target = embeddedTarget(home, address);
const starting = startWorker({ target, taskQueue: TASK_QUEUE, roots, plugins, patienceMs: 60_000, logLevel: 'WARN' });
process.on('message', () => {
  const answer = starting.then((worker) => hasPendingWork(worker, target.namespace, TASK_QUEUE));
  void answer.catch(() => true).then((busy) => process.connected && process.send!(busy));
});
const worker = await starting;
process.on('SIGTERM', () => (worker.idleMs() > 0 ? process.exit() : void worker.stop()));
for (const error of worker.pluginErrors) console.error(error);
await keepHistoriesFor(worker, target.namespace, RETENTION_DAYS);
await worker.stopped;
process.exit();
