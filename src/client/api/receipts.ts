/** A run as another system sees it. */
import type { Deliverable, Receipt } from '../../plan/protocol/contract';
import type { RunStatus } from '../../plan/protocol/messages';
import { childNameOf } from '../../plan/protocol/naming';
import type { ChildResult } from '../../plan/results/child-result';
import type { Provenance } from '../../plan/results/provenance';
import type { AgentResult } from '../../plan/results/result';
import { blobKey, Store } from '../../store/artifacts/store';
import { mapBounded } from '../../store/concurrency';
import { joinLocation } from '../../store/locations';
import type { RunDescription, ServerConnection } from '../connection/server-connection';
import { awaitOutcomeOrRefusal } from '../delivery/outcome';
import { isOpen, memoOf } from '../observe/runs';
import { runStatusOf } from '../observe/status';

type ReceiptState = Omit<Receipt, 'packetId' | 'workflowId' | 'runId'>;
type NamedResult = [step: string, result: AgentResult];

/** Whether the run goes no further without a person. */
export const isBlocked = (state: RunStatus['state'] | undefined): boolean => state === 'waiting' || state === 'paused';

async function deliverablesOf(step: string, { provenance }: AgentResult, store: Store): Promise<Deliverable[]> {
  if (!provenance) return [];
  const { files } = await store.getJson<Provenance>(provenance);
  return files.map(({ name, content }) => ({
    step,
    name,
    uri: joinLocation(store.bucket.location, blobKey(content.$artifact)),
    sha256: content.$artifact,
    bytes: content.bytes,
  }));
}

function openState({ state, version, waiting }: RunStatus): ReceiptState {
  if (!isBlocked(state)) return { state: state === 'queued' ? 'queued' : 'running', version };
  const waits = waiting.map(({ kind, step, change, why }) => {
    const proposal = change ? `, where the assistant wants to ${change} (${why})` : '';
    return `${kind} for step '${step}'${proposal}`;
  });
  return { state: 'blocked', version, blockedOn: waits.join(', ') || state };
}

/** The steps of a request's tasks, each as `TASK/STEP`. */
async function stepsOfTasks(server: ServerConnection, run: RunDescription, store: Store): Promise<NamedResult[]> {
  const { children } = run.type === 'assist' ? await server.historyOf(run) : { children: [] };
  const byTask = await mapBounded(children, async (child) => {
    const { stepResults } = (await awaitOutcomeOrRefusal(server, child)) as ChildResult;
    const results = stepResults ? await store.getJson<Record<string, AgentResult>>(stepResults) : {};
    const task = childNameOf(run.workflowId, child.workflowId);
    return Object.entries(results).map(([step, result]): NamedResult => [`${task}/${step}`, result]);
  });
  return byTask.flat();
}

async function closedState(server: ServerConnection, run: RunDescription): Promise<ReceiptState> {
  const outcome = await awaitOutcomeOrRefusal(server, run);
  const { status, costEstimateUsd, elapsedSeconds, warnings, error, errorFixHint } = outcome;
  const { version = 1 } = memoOf(run);
  const store = await Store.open();
  const steps = [...(await stepsOfTasks(server, run, store)), ...Object.entries(outcome.data)];
  const deliverables = await Promise.all(steps.map(([name, result]) => deliverablesOf(name, result, store)));
  const state: ReceiptState = {
    state: status === 'failed' ? 'failed' : 'delivered',
    version,
    deliverables: deliverables.flat(),
    usage: { costEstimateUsd, elapsedSeconds, stepsRun: steps.length },
    needsReview: status === 'needs_review',
    warnings,
  };
  return error === null ? state : { ...state, error, errorFixHint: errorFixHint ?? undefined };
}

export async function receiptOf(server: ServerConnection, packetId: string, run: RunDescription): Promise<Receipt> {
  const state = isOpen(run) ? openState(await runStatusOf(server, run)) : await closedState(server, run);
  return { packetId, workflowId: run.workflowId, runId: run.runId, ...state };
}
