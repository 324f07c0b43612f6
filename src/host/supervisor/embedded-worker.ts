/** The embedded worker's process, which the supervisor starts. */
import { startWorker } from '../../../worker';
import { hasPendingWork, keepHistoriesFor } from '../../../worker/namespace';
import { TASK_QUEUE } from '../../plan/definition/limits';
import { keepThreadPoolAwake } from '../../store/threads';
import { readRunning } from '../lock';
import { isAlive, killLeftover } from '../processes';
import type { WorkerArgument } from '../protocol';
import { embeddedTarget, SERVER_START_TIMEOUT_MS } from '../server';

/** Long enough for a field season and its report. */
const RETENTION_DAYS = 400;

keepThreadPoolAwake();

const { home, address, roots, plugins } = JSON.parse(process.argv[2]!) as WorkerArgument;
const supervisorPid = process.ppid;
const serverAtStart = readRunning(home).server;

/** With the supervisor gone nothing else would ever stop its server. A new supervisor's server is not ours to stop. */
async function stopAsOrphan(): Promise<void> {
  const { supervisor, server } = readRunning(home);
  const hasSuccessor = supervisor !== undefined && supervisor.pid !== supervisorPid && isAlive(supervisor);
  await killLeftover(hasSuccessor ? serverAtStart : server);
  process.exit();
}

process.on('disconnect', () => void stopAsOrphan());
if (!process.connected) void stopAsOrphan();

const target = embeddedTarget(home, address);
const starting = startWorker({
  target,
  taskQueue: TASK_QUEUE,
  roots,
  plugins,
  connectTimeoutMs: SERVER_START_TIMEOUT_MS,
  logLevel: 'WARN',
});

/** The supervisor's only question. In doubt the answer is yes, so that no work is cut short. */
async function tellWhetherBusy(): Promise<void> {
  const isBusy = await starting
    .then((worker) => hasPendingWork(worker, target.namespace, TASK_QUEUE))
    .catch(() => true);
  if (process.connected) process.send!(isBusy);
}

process.on('message', () => void tellWhetherBusy());

async function serve(): Promise<void> {
  const worker = await starting;
  process.on('SIGTERM', () => {
    // An orderly stop takes time, and an idle worker has nothing to hand back.
    if (worker.idleMs() > 0) process.exit();
    void worker.stop();
  });
  for (const error of worker.pluginErrors) console.error(error);
  await keepHistoriesFor(worker, target.namespace, RETENTION_DAYS);
  await worker.stopped;
  process.exit();
}

void serve();
