/** What can be known of runs from their descriptions, with no worker. */
import path from 'node:path';
import { PlanError } from '../../plan/plan-error';
import type { RunStatus } from '../../plan/protocol/messages';
import { childId, childNameOf } from '../../plan/protocol/naming';
import type { Destination } from '../../store/output/run-folder';
import type { RunDescription, ServerConnection } from '../connection/server-connection';
import { isPreviewId, workflowIdFor } from '../launch/workflow-ids';

/** What mtflow's clients note on a run. The workflow adds `state` and `version`. */
export interface Memo extends Partial<Destination> {
  name?: string;
  /** The hash of what was asked. */
  request?: string;
  /** The hash of the input files' content and of custom code. */
  content?: string;
  /** What it was asked to set. */
  settings?: Record<string, unknown>;
  /** Whether the client writes the output folder. */
  downloads?: boolean;
  state?: RunStatus['state'];
  version?: number;
}

export interface ListedRun extends Pick<Memo, 'settings' | 'content'> {
  workflowId: string;
  runId: string;
  name: string;
  state: RunStatus['state'];
  startedAt: string;
  outputDir: string | null;
  /** The names of the child runs that wait for a person. */
  waitingChildren: string[];
}

/** Temporal's limit. */
const MAX_PAGE_SIZE = 1000;

export const memoOf = (run: Pick<RunDescription, 'memo'>): Memo => run.memo ?? {};

export const isOpen = (run: Pick<RunDescription, 'status'>): boolean => run.status.name === 'RUNNING';

export function stateOf(run: Pick<RunDescription, 'status' | 'memo'>): RunStatus['state'] {
  switch (run.status.name) {
    case 'RUNNING':
      return memoOf(run).state ?? 'running';
    case 'COMPLETED':
      return memoOf(run).state ?? 'success';
    case 'CANCELLED':
    case 'TERMINATED':
      return 'cancelled';
    default:
      return 'failed';
  }
}

/** A run by its id, or by its output folder. A child's folder is in its parent's. */
export async function findRun(server: ServerConnection, idOrFolder: string): Promise<RunDescription> {
  const byId = await server.find(idOrFolder);
  if (byId) return byId;
  const byFolder = await server.find(await workflowIdFor(idOrFolder));
  if (byFolder) return byFolder;
  const parentId = await workflowIdFor(path.dirname(idOrFolder));
  return (await server.find(childId(parentId, path.basename(idOrFolder)))) ?? server.get(idOrFolder);
}

export async function findOpenRun(server: ServerConnection, idOrFolder: string): Promise<RunDescription> {
  const run = await findRun(server, idOrFolder);
  if (isOpen(run)) return run;
  throw new PlanError(
    `Run ${run.workflowId} has already ended (${stateOf(run)}).`,
    `mtflow result ${run.workflowId} shows how.`,
  );
}

/** The latest runs, without previews. A child run shows only under its parent, and only while it waits. */
export async function listRuns({ client }: ServerConnection, limit: number): Promise<ListedRun[]> {
  const runs: ListedRun[] = [];
  // The list has the newest first, so a child comes before its parent.
  const waiting: { parentRunId: string; name: string }[] = [];
  // Twice as many, since some are passed over.
  for await (const run of client.workflow.list({ pageSize: Math.min(MAX_PAGE_SIZE, 2 * limit) })) {
    const { workflowId, runId, parentExecution: parent } = run;
    if (parent && stateOf(run) === 'waiting') {
      waiting.push({ parentRunId: parent.runId!, name: childNameOf(parent.workflowId!, workflowId) });
    }
    if (parent || isPreviewId(workflowId)) continue;

    const { name = run.type, outputDir = null, settings, content } = memoOf(run);
    const waitingChildren = waiting.filter(({ parentRunId }) => parentRunId === runId).map((child) => child.name);
    const state = waitingChildren.length > 0 ? 'waiting' : stateOf(run);
    const startedAt = run.startTime.toISOString();
    runs.push({
      workflowId,
      runId,
      name,
      state,
      startedAt,
      outputDir,
      settings,
      content,
      waitingChildren: waitingChildren.sort(),
    });
    if (runs.length === limit) break;
  }
  return runs;
}
