import type { BaseAgent } from '../src/agents/framework/base-agent';
import type { Hooks, Job, JobOutcome } from '../src/agents/framework/job';
import type { Redrawing } from '../src/agents/framework/pictures';
import type { ArtifactRef } from '../src/plan/results/artifact';
import type { Store } from '../src/store/artifacts/store';
import type { Roots } from '../src/store/input/roots';
import type { Owner } from '../src/trust/owner';
import type { HeartbeatListener } from './execution/heartbeats';
import type { Registry } from './registry/registry';
import type { Lanes } from './spreading/lanes';

/** What a worker gives its activities. */
export interface Environment {
  store: Store;
  /** Those of the activity that is running. */
  readonly roots: Roots;
  registry: Registry;
  /** Names the Temporal server and namespace. */
  server: string;
  /** The queue that it was started for, what the server calls it, and where it takes lanes from. */
  worker: { taskQueue: string; identity: string; laneQueue: string };
  lanes: Lanes;
  /** Set on the embedded server. */
  owner?: Owner;
  /** Set where custom code may block the main thread. */
  backupHeartbeats?: HeartbeatListener;
  /** Runs an agent so that its computing cannot hold up the heartbeats. */
  runAgent(agent: BaseAgent, job: Job, hooks: Hooks): Promise<JobOutcome>;
  /** Draws a finished step's pictures again, and gives its new provenance. */
  redraw(redrawing: Redrawing, signal: AbortSignal): Promise<ArtifactRef<'provenance'>>;
}
