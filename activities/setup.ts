import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import type { BaseAgent } from '../src/agents/framework/base-agent';
import { processBudget } from '../src/agents/framework/budget/budget';
import { countCores } from '../src/agents/framework/budget/machine';
import type { Hooks, Job, JobOutcome } from '../src/agents/framework/job';
import { laneQueueOf, ownQueueOf } from '../src/plan/protocol/naming';
import { Store } from '../src/store/artifacts/store';
import { Roots } from '../src/store/input/roots';
import { packageFile, storeLocation } from '../src/store/locations';
import type { Owner } from '../src/trust/owner';
import type { Environment } from './environment';
import { AgentExecutor } from './execution/agent-executor';
import { BackupHeartbeats, type ServerAddress } from './execution/backup-heartbeats';
import { createActivities } from './index';
import type { Script } from './registry/plugins';
import { openRegistry } from './registry/registry';
import { Lanes } from './spreading/lanes';
import { strangersRoots } from './trust/activity-guard';

export interface ActivityOptions {
  taskQueue: string;
  /** Folders and S3 prefixes that plans may read and write. */
  roots: readonly string[] | 'anywhere';
  plugins?: readonly string[];
  script?: Script;
  /** Solver steps at a time, apart from the rest. The default is the number of cores. */
  maxSolvers?: number;
}

export const WORKFLOW_BUNDLE = packageFile('dist', 'workflow-bundle.js');

/** A worker's activities, and what they hold open. `server.name` stays the same when the address does not. */
export async function openActivities(
  options: ActivityOptions,
  server: ServerAddress & { name: string; owner?: Owner },
) {
  const executor = new AgentExecutor();
  // A script's agents may all be its own, and need no thread.
  if (!options.script) executor.warmUp();
  const registry = await openRegistry(options.plugins, options.script);
  const store = await Store.open();
  const hasCustomCode = options.script !== undefined || registry.plugins.length > 0;
  const backupHeartbeats = hasCustomCode ? new BackupHeartbeats(server) : undefined;

  function runAgent(agent: BaseAgent, job: Job, hooks: Hooks): Promise<JobOutcome> {
    const needsThread = registry.isBuiltIn(agent) && !agent.mostlyWaits;
    const work = (given: Hooks) =>
      needsThread ? executor.runInThread(agent, job, given) : executor.runOnMainThread(agent, job, given);
    return agent.isSolver ? processBudget.spend(hooks, work, options.maxSolvers) : work(hooks);
  }

  const { taskQueue } = options;
  // A process's id may come again, as in containers, and one process may have several workers.
  const identity = `${process.pid}@${hostname()}-${randomUUID().slice(0, 8)}`;
  const queues = {
    lanes: laneQueueOf(taskQueue, registry.codeHashes.library.checkpoint),
    own: ownQueueOf(taskQueue, identity),
  };
  const env: Environment = {
    store,
    get roots() {
      return new Roots(strangersRoots() ?? options.roots, storeLocation());
    },
    registry,
    server: server.name,
    worker: { taskQueue, identity, laneQueue: queues.lanes },
    lanes: new Lanes(store, queues.own),
    owner: server.owner,
    backupHeartbeats,
    runAgent,
    redraw: (redrawing, signal) => executor.redraw(redrawing, signal),
  };

  const activities = createActivities(env);

  async function close(): Promise<void> {
    await Promise.all([executor.close(), backupHeartbeats?.close()]);
  }
  const nCores = countCores();
  return { activities, registry, identity, queues, nCores, maxSolvers: options.maxSolvers ?? nCores, close };
}
