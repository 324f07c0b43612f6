/** Reads what a run did out of its Temporal history. This needs no worker. */
import type { AssistantDecision } from '../assistant/rules';
import { namesOf } from '../definition/schema';
import {
  FAILURE,
  verdictOf,
  type Approval,
  type Run,
  type StepProgress,
  type StepReply,
  type StepRequest,
  type Verdict,
} from '../protocol/messages';
import { stepOfActivity, stepOfIterate } from '../protocol/naming';
import type { RunPointer, RunRequest } from '../protocol/requests';
import { ITERATE } from '../protocol/spreading';
import type { AgentResult } from '../results/result';
import { failureRecord, type FinishedStep } from './records';

export interface Payload {
  metadata?: Record<string, Uint8Array> | null;
  data?: Uint8Array | null;
}

/** Temporal's own payload converter. It is passed in, because this folder imports no SDK. */
export interface PayloadConverter {
  fromPayload<T>(payload: Payload): T;
}

type Payloads = { payloads?: Payload[] | null } | null | undefined;
/** A 64-bit integer. */
type Long = { toString(): string } | null | undefined;

interface Failure {
  applicationFailureInfo?: { type?: string | null; details?: Payloads } | null;
  cause?: Failure | null;
}

interface ChildEvent {
  workflowExecution?: { workflowId?: string | null; runId?: string | null } | null;
  workflowType?: { name?: string | null } | null;
}

/** The parts of a history event that matter here. */
export interface HistoryEvent {
  eventId?: Long;
  eventTime?: { seconds?: Long; nanos?: number | null } | null;
  workflowExecutionStartedEventAttributes?: { input?: Payloads } | null;
  workflowExecutionSignaledEventAttributes?: { signalName?: string | null; input?: Payloads } | null;
  workflowExecutionUpdateAcceptedEventAttributes?: {
    acceptedRequest?: { input?: { name?: string | null; args?: Payloads } | null } | null;
  } | null;
  workflowExecutionUpdateCompletedEventAttributes?: {
    acceptedEventId?: Long;
    outcome?: { success?: Payloads } | null;
  } | null;
  markerRecordedEventAttributes?: { markerName?: string | null; details?: Record<string, Payloads> | null } | null;
  childWorkflowExecutionStartedEventAttributes?: ChildEvent | null;
  childWorkflowExecutionCompletedEventAttributes?: (ChildEvent & { result?: Payloads }) | null;
  childWorkflowExecutionFailedEventAttributes?: (ChildEvent & { failure?: Failure | null }) | null;
  activityTaskScheduledEventAttributes?: {
    activityId?: string | null;
    activityType?: { name?: string | null } | null;
    input?: Payloads;
  } | null;
  activityTaskCompletedEventAttributes?: { scheduledEventId?: Long; result?: Payloads } | null;
  activityTaskFailedEventAttributes?: { scheduledEventId?: Long; failure?: Failure | null } | null;
}

export interface DatedDecision extends AssistantDecision {
  madeAt: string;
}

export interface RunHistory {
  /** What the workflow was started with. */
  request: Partial<RunRequest> | undefined;
  /** The plan's name and steps, once it has passed its check. A batch and an assistant add steps as they go. */
  planned: { name: string; stepNames: string[] } | undefined;
  /** The steps whose activity gave a result. One that was skipped, refused or timed out is only in the run's result. */
  steps: FinishedStep[];
  /** The steps that were begun, each with a solver's last word of its progress, if it gave any. */
  begun: Map<string, string | undefined>;
  /** The child runs that it started. */
  children: RunPointer[];
  /** An assistant's, in order. */
  decisions: DatedDecision[];
  /** By step, the last reply to its request for approval. */
  approvals: Map<string, Verdict>;
  notes: string[];
  lastEventAt: string;
}

const LOCAL_ACTIVITY_MARKER = 'core_local_activity';

function timeOf(event: HistoryEvent | undefined): string {
  const seconds = Number(event?.eventTime?.seconds?.toString() ?? 0);
  const nanos = event?.eventTime?.nanos ?? 0;
  return new Date(1000 * seconds + nanos / 1e6).toISOString();
}

function firstValue<T>(payloads: Payloads, converter: PayloadConverter): T | undefined {
  const payload = payloads?.payloads?.[0];
  return payload && converter.fromPayload<T>(payload);
}

/** Every workflow starts with a local activity that gives its checked `Run`, alone or under `run`. */
function plannedIn(events: readonly HistoryEvent[], converter: PayloadConverter): RunHistory['planned'] {
  for (const { markerRecordedEventAttributes: marker } of events) {
    if (marker?.markerName !== LOCAL_ACTIVITY_MARKER) continue;
    const begun = firstValue<Run | { run: Run }>(marker.details?.result, converter);
    // An attempt that failed has no result.
    if (!begun) continue;
    const { plan } = 'run' in begun ? begun.run : begun;
    return { name: plan.name, stepNames: namesOf(plan.steps) };
  }
  return undefined;
}

const isIterate = (child: ChildEvent | null | undefined): boolean => child?.workflowType?.name === ITERATE;

/** What an event says of the end of an activity, or of a child that stands for one. */
export function endingIn(event: HistoryEvent): { result?: Payloads; failure?: Failure['applicationFailureInfo'] } {
  const completedChild = event.childWorkflowExecutionCompletedEventAttributes;
  const failedChild = event.childWorkflowExecutionFailedEventAttributes;
  if (isIterate(completedChild)) return { result: completedChild!.result };
  if (isIterate(failedChild)) return { failure: failedChild!.failure?.cause?.applicationFailureInfo };
  return {
    result: event.activityTaskCompletedEventAttributes?.result,
    failure: event.activityTaskFailedEventAttributes?.failure?.applicationFailureInfo,
  };
}

/** The step whose call an event ends, if any. `scheduled` has the steps by the events that scheduled their activities. */
function stepEndedBy(event: HistoryEvent, scheduled: ReadonlyMap<string, string>): string | undefined {
  const child =
    event.childWorkflowExecutionCompletedEventAttributes ?? event.childWorkflowExecutionFailedEventAttributes;
  if (isIterate(child)) return stepOfIterate(child!.workflowExecution!.workflowId!);
  const activity = event.activityTaskCompletedEventAttributes ?? event.activityTaskFailedEventAttributes;
  return scheduled.get(String(activity?.scheduledEventId));
}

function finishedSteps(events: readonly HistoryEvent[], converter: PayloadConverter): FinishedStep[] {
  const stepByEventId = new Map<string, string>();
  const steps: FinishedStep[] = [];
  for (const event of events) {
    const scheduled = event.activityTaskScheduledEventAttributes;
    if (scheduled?.activityType?.name === 'runStep') {
      stepByEventId.set(String(event.eventId), stepOfActivity(scheduled.activityId!));
    }
    const step = stepEndedBy(event, stepByEventId);
    if (step === undefined) continue;

    const { result, failure } = endingIn(event);
    const reply = firstValue<StepReply>(result, converter);
    if (reply?.kind === 'done') {
      steps.push({ record: reply.record, reused: reply.decision.action === 'reuse', reason: reply.decision.reason });
    }
    if (failure?.type === FAILURE.step) {
      const failed = firstValue<AgentResult>(failure.details, converter)!;
      steps.push({ record: failureRecord(step, failed, timeOf(event)), reused: false });
    }
  }
  return steps;
}

function begunSteps(events: readonly HistoryEvent[], converter: PayloadConverter): RunHistory['begun'] {
  const begun: RunHistory['begun'] = new Map();
  for (const event of events) {
    const scheduled = event.activityTaskScheduledEventAttributes;
    const child = event.childWorkflowExecutionStartedEventAttributes;
    const signal = event.workflowExecutionSignaledEventAttributes;
    if (scheduled?.activityType?.name === 'runStep') begun.set(stepOfActivity(scheduled.activityId!), undefined);
    if (isIterate(child)) begun.set(stepOfIterate(child!.workflowExecution!.workflowId!), undefined);
    const progress = signal?.signalName === 'progress' && firstValue<StepProgress>(signal.input, converter);
    if (progress && begun.has(progress.step)) begun.set(progress.step, String(progress.message));
  }
  return begun;
}

/** What the last step of an agent was called with. */
export function lastRequestTo(
  agent: string,
  events: readonly HistoryEvent[],
  converter: PayloadConverter,
): StepRequest | undefined {
  const calls = events.flatMap(({ activityTaskScheduledEventAttributes: scheduled }) =>
    scheduled?.activityType?.name === 'runStep' ? firstValue<StepRequest>(scheduled.input, converter)! : [],
  );
  return calls.findLast(({ step }) => step.agent === agent);
}

function decisionsIn(events: readonly HistoryEvent[], converter: PayloadConverter): DatedDecision[] {
  const asking = events.filter(
    (event) => event.activityTaskScheduledEventAttributes?.activityType?.name === 'chooseAction',
  );
  const askingIds = new Set(asking.map(({ eventId }) => String(eventId)));
  return events.flatMap((event) => {
    const completed = event.activityTaskCompletedEventAttributes;
    if (!completed || !askingIds.has(String(completed.scheduledEventId))) return [];
    const decision = firstValue<AssistantDecision>(completed.result, converter);
    return decision ? [{ ...decision, madeAt: timeOf(event) }] : [];
  });
}

/** An approval need not name its step, but the update's result does. */
function approvalsIn(events: readonly HistoryEvent[], converter: PayloadConverter): Map<string, Verdict> {
  const byEventId = new Map<string, Verdict>();
  const byStep = new Map<string, Verdict>();
  for (const event of events) {
    const input = event.workflowExecutionUpdateAcceptedEventAttributes?.acceptedRequest?.input;
    if (input?.name === 'approve') {
      byEventId.set(String(event.eventId), verdictOf(firstValue<Approval>(input.args, converter)));
    }

    const completed = event.workflowExecutionUpdateCompletedEventAttributes;
    const verdict = byEventId.get(String(completed?.acceptedEventId));
    const step = verdict && firstValue<string>(completed?.outcome?.success, converter);
    if (step) byStep.set(step, verdict);
  }
  return byStep;
}

function notesIn(events: readonly HistoryEvent[], converter: PayloadConverter): string[] {
  return events.flatMap(({ workflowExecutionSignaledEventAttributes: signal }) => {
    if (signal?.signalName !== 'note') return [];
    const note = firstValue<unknown>(signal.input, converter);
    return [typeof note === 'string' ? note : JSON.stringify(note ?? '')];
  });
}

function childrenIn(events: readonly HistoryEvent[]): RunPointer[] {
  const children: RunPointer[] = [];
  for (const { childWorkflowExecutionStartedEventAttributes: child } of events) {
    const { workflowId, runId } = child?.workflowExecution ?? {};
    if (workflowId && runId && !isIterate(child)) children.push({ workflowId, runId });
  }
  return children;
}

const isPayload = (value: object): value is Payload => 'metadata' in value && 'data' in value;

/** Every payload in some events, wherever in an event it sits. */
export function payloadsIn(value: unknown): Payload[] {
  if (typeof value !== 'object' || value === null || value instanceof Uint8Array) return [];
  return isPayload(value) ? [value] : Object.values(value).flatMap(payloadsIn);
}

export function readHistory(events: readonly HistoryEvent[], converter: PayloadConverter): RunHistory {
  return {
    request: firstValue(events[0]?.workflowExecutionStartedEventAttributes?.input, converter),
    planned: plannedIn(events, converter),
    steps: finishedSteps(events, converter),
    begun: begunSteps(events, converter),
    children: childrenIn(events),
    decisions: decisionsIn(events, converter),
    approvals: approvalsIn(events, converter),
    notes: notesIn(events, converter),
    lastEventAt: timeOf(events.at(-1)),
  };
}
