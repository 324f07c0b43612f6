import { TASK_QUEUE } from '../../plan/definition/limits';
import {
  refusalOf,
  type Progress,
  type RunStatus,
  type StepStatus,
  type Waiting,
  type WaitingChild,
} from '../../plan/protocol/messages';
import { childNameOf, stepOfActivity, replacementOf } from '../../plan/protocol/naming';
import { pointerTo, type RunPointer } from '../../plan/protocol/requests';
import { ITERATE } from '../../plan/protocol/spreading';
import type { RunOutcome } from '../../plan/results/policy';
import type { StepResult } from '../../plan/results/result';
import type { RunHistory } from '../../plan/resume/history';
import { mapBounded } from '../../store/concurrency';
import type { RunDescription, ServerConnection } from '../connection/server-connection';
import { awaitOutcomeOrRefusal } from '../delivery/outcome';
import { isOpen, memoOf, stateOf } from './runs';

const QUERY_TIMEOUT_MS = 3000;
/** The embedded worker is sure to come, but may be only starting, on a busy machine. Any other may be gone for good. */
const EMBEDDED_QUERY_TIMEOUT_MS = 60_000;
/** A run that no worker has touched has only its start, and the scheduling of its first task. */
const EVENTS_BEFORE_FIRST_TASK = 2;

/** Every step is queued for a moment, which is not worth saying. */
const NOTICEABLE_QUEUE_SECONDS = 3;

/** Where an open run's status comes from. Null if there is none to be had now. */
export type StatusSource = (run: RunDescription) => Promise<RunStatus | null>;

/** Null if no worker answers in time. */
export function queryStatus(
  server: ServerConnection,
  run: RunPointer,
  timeoutMs = QUERY_TIMEOUT_MS,
): Promise<RunStatus | null> {
  const query = () => server.handleOf(run).query<RunStatus>('status');
  return server.client.withDeadline(Date.now() + timeoutMs, query).catch(() => null);
}

type PendingActivity = NonNullable<RunDescription['raw']['pendingActivities']>[number];

/** The open children that `iterate` for a step, or else all the others. */
async function openChildrenOf(run: RunDescription, server: ServerConnection, kind: 'steps' | 'runs') {
  const pending = (run.raw.pendingChildren ?? []).filter(
    ({ workflowTypeName }) => (workflowTypeName === ITERATE) === (kind === 'steps'),
  );
  const ids = pending.map(({ workflowId }) => workflowId ?? '').sort();
  return (await mapBounded(ids, (id) => server.find(id))).filter((child) => child !== null);
}

/** The activities of a run's steps. That of a step which is spread over workers is in a child workflow. */
async function pendingStepsOf(run: RunDescription, server: ServerConnection): Promise<PendingActivity[]> {
  const children = await openChildrenOf(run, server, 'steps');
  const inChildren = children.flatMap(({ raw }) => raw.pendingActivities ?? []);
  const leaders = inChildren.filter(({ activityType }) => activityType?.name === 'leadStep');
  return [...(run.raw.pendingActivities ?? []), ...leaders];
}

const stepOf = ({ activityId }: PendingActivity): string => stepOfActivity(activityId ?? '');

function progressOf(activity: PendingActivity | undefined, server: ServerConnection): Progress | undefined {
  const heartbeat = activity?.heartbeatDetails?.payloads?.[0];
  const progress = heartbeat && server.payloadConverter.fromPayload<Progress | undefined>(heartbeat);
  if (progress) return progress;
  const lastFailure = activity?.lastFailure?.message;
  if (lastFailure) return { message: `attempt ${activity.attempt}, after: ${lastFailure}` };
  if (!activity || activity.lastStartedTime) return undefined;
  const queuedSeconds = Date.now() / 1000 - Number(activity.scheduledTime?.seconds);
  return queuedSeconds > NOTICEABLE_QUEUE_SECONDS ? { message: 'waits for a free slot' } : undefined;
}

/** An assistant's steps, each with the later call of its tool that has taken its place, if one has. */
export function withReplacements<Step extends StepStatus>(steps: readonly Step[]): Step[] {
  const succeeded = steps
    .filter(({ state }) => state === 'success' || state === 'needs_review')
    .map(({ name }) => name);
  return steps.map((step) => {
    const replacedBy = replacementOf(step.name, succeeded);
    return replacedBy ? { ...step, replacedBy } : step;
  });
}

/** Progress rides on heartbeats, which are in the run's description and not in the workflow. */
async function withProgress(status: RunStatus, run: RunDescription, server: ServerConnection): Promise<RunStatus> {
  const pending = await pendingStepsOf(run, server);
  const activityOf = ({ name }: StepStatus) => pending.find((activity) => stepOf(activity) === name);
  const steps = status.steps.map((step) =>
    step.state === 'running' ? { ...step, progress: progressOf(activityOf(step), server) } : step,
  );
  const deciding = pending.find(({ activityType }) => activityType?.name === 'chooseAction');
  const thought = deciding?.heartbeatDetails ? progressOf(deciding, server)?.message : undefined;
  return { ...status, steps: status.routeAhead ? withReplacements(steps) : steps, thought };
}

/** The step that a child run is at, and how far that is. */
async function placeOf(
  child: RunDescription,
  server: ServerConnection,
): Promise<Pick<StepStatus, 'summary' | 'progress'>> {
  const [activity] = await pendingStepsOf(child, server);
  if (!activity) return {};
  const step = stepOf(activity);
  const progress = progressOf(activity, server);
  if (!progress) return { summary: step };
  return { progress: { ...progress, message: `${step}: ${progress.message ?? ''}` } };
}

/** A parent's status with how far its child runs are, and what they wait for. */
async function withOpenChildren(
  status: RunStatus,
  run: RunDescription,
  server: ServerConnection,
  ask: StatusSource,
): Promise<RunStatus> {
  const open = await openChildrenOf(run, server, 'runs');
  const nameOf = ({ workflowId }: RunPointer) => childNameOf(run.workflowId, workflowId);
  // A child's memo says whether it waits for a person, which saves a query of each that does not.
  const waitingChildren = await mapBounded(
    open.filter((child) => stateOf(child) === 'waiting'),
    async (child): Promise<WaitingChild> => {
      return { ...pointerTo(child), name: nameOf(child), status: await runStatusOf(server, child, ask) };
    },
  );

  const places = new Map(
    await mapBounded(open, async (child) => [nameOf(child), await placeOf(child, server)] as const),
  );

  const steps = status.steps.map((step): StepStatus => {
    const waits = waitingChildren.find(({ name }) => name === step.name)?.status.waiting;
    if (waits) return { name: step.name, state: 'waiting', summary: `at ${waits.map((one) => one.step).join(', ')}` };
    return step.state === 'running' ? { ...step, ...places.get(step.name) } : step;
  });
  if (waitingChildren.length === 0) return { ...status, steps };
  const waiting = waitingChildren.flatMap((child) => child.status.waiting.map((one): Waiting => ({ child, ...one })));
  return { ...status, state: 'waiting', steps, waiting: [...status.waiting, ...waiting] };
}

/** What an open run answered, with what only the server and the run's children know. */
export async function inFull(
  status: RunStatus,
  run: RunDescription,
  server: ServerConnection,
  ask: StatusSource,
): Promise<RunStatus> {
  return withOpenChildren(await withProgress(status, run, server), run, server, ask);
}

/** Tells one wait from another, whatever else changes in its run meanwhile. */
export const keyOf = (waiting: Waiting): string => JSON.stringify({ ...waiting, child: waiting.child?.runId });

function endedStep(name: string, { status, summary, elapsedSeconds, reused, why }: StepResult): StepStatus {
  return { name, state: status, summary, elapsedSeconds, reused, why };
}

/** The steps that a cancel stopped. An assistant's step that was declined was begun too, but is no part of its run. */
export function stoppedSteps({ begun, steps, approvals }: RunHistory, run: RunDescription): StepStatus[] {
  if (stateOf(run) !== 'cancelled') return [];
  const isStopped = (name: string) =>
    !steps.some(({ record }) => record.step === name) && approvals.get(name)?.approved !== false;
  return [...begun]
    .filter(([name]) => isStopped(name))
    .map(([name, progress]) => ({
      name,
      state: 'failed',
      cancelled: true,
      summary: progress ? `Cancelled at ${progress}` : 'Cancelled.',
    }));
}

/** The steps that have ended, in the plan's order. One that was skipped, refused or timed out gave no activity's result. */
function endedSteps({ planned, steps, approvals }: RunHistory, outcome: RunOutcome | null): StepStatus[] {
  const ended = new Map<string, StepStatus>();
  for (const [name, result] of Object.entries(outcome?.data ?? {})) ended.set(name, endedStep(name, result));
  for (const { record, reused } of steps) {
    const { step, result } = record;
    ended.set(step, endedStep(step, { ...result, reused, why: ended.get(step)?.why }));
  }
  for (const [name, approval] of approvals) {
    const refused = { name, state: 'failed', summary: refusalOf(name, approval) } as const;
    const step = approval.approved ? ended.get(name) : refused;
    if (step) ended.set(name, { ...step, approval });
  }
  // An assistant plans nothing ahead, and its result lacks the steps that it replaced.
  const inOrderOfEnding = planned?.stepNames.length === 0 ? steps.map(({ record }) => record.step) : [];
  const names = new Set([...(planned?.stepNames ?? []), ...inOrderOfEnding, ...ended.keys()]);
  return [...names].flatMap((name) => ended.get(name) ?? []);
}

async function isQueued(server: ServerConnection, run: RunDescription): Promise<boolean> {
  if (!isOpen(run) || run.historyLength > EVENTS_BEFORE_FIRST_TASK) return false;
  return !(await server.isServed(run.taskQueue));
}

function queryPatiently(server: ServerConnection, run: RunDescription): Promise<RunStatus | null> {
  const isOnEmbeddedWorker = server.lease !== null && run.taskQueue === TASK_QUEUE;
  return queryStatus(server, run, isOnEmbeddedWorker ? EMBEDDED_QUERY_TIMEOUT_MS : QUERY_TIMEOUT_MS);
}

/** A run's status: from its worker while it is open, and otherwise from its history. */
export async function runStatusOf(
  server: ServerConnection,
  run: RunDescription,
  ask: StatusSource = (open) => queryPatiently(server, open),
): Promise<RunStatus> {
  const queued = await isQueued(server, run);
  const live = isOpen(run) && !queued ? await ask(run) : null;
  if (live) return inFull(live, run, server, ask);
  const { name = run.type, outputDir = null, version = 0 } = memoOf(run);
  const history = await server.historyOf(run);
  const outcome = isOpen(run) ? null : await awaitOutcomeOrRefusal(server, run);
  const steps = [...endedSteps(history, outcome), ...stoppedSteps(history, run)];
  const state = queued ? 'queued' : stateOf(run);
  return {
    name,
    state,
    version,
    outputDir,
    steps: run.type === 'assist' ? withReplacements(steps) : steps,
    waiting: [],
    notes: history.notes,
    error: outcome?.error ?? undefined,
  };
}
