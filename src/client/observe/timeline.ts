/** All that a page shows of a run, open or closed, in one value. */
import type { Finding } from '../../mt/finding';
import type { RunStatus, StepStatus } from '../../plan/protocol/messages';
import { childNameOf } from '../../plan/protocol/naming';
import { pointerTo, type RunPointer } from '../../plan/protocol/requests';
import { noteOn, type ChildResult } from '../../plan/results/child-result';
import { addCosts, type AgentResult } from '../../plan/results/result';
import { shownSettingsOf } from '../../plan/results/shown-config';
import type { DatedDecision, RunHistory } from '../../plan/resume/history';
import { hydrate } from '../../store/artifacts/offload';
import type { Store } from '../../store/artifacts/store';
import { mapBounded } from '../../store/concurrency';
import type { RunDescription, ServerConnection } from '../connection/server-connection';
import { awaitOutcomeOrRefusal } from '../delivery/outcome';
import { locationFrom } from '../local-files';
import { isOpen, memoOf, stateOf } from './runs';
import { inFull, stoppedSteps, withReplacements } from './status';
import { StatusCache } from './status-cache';

type Remarks = Pick<AgentResult, 'warnings' | 'error' | 'errorFixHint' | 'costEstimateUsd' | 'llmInterpretation'>;

export interface TimelineStep extends StepStatus, Partial<Remarks> {
  finishedAt?: string;
  /** Those of its warnings that ask for a review. */
  doubts?: Finding[];
  /** Where the step is a run of its own. */
  child?: RunPointer;
}

type FromStatus = Pick<
  RunStatus,
  'name' | 'state' | 'isPaused' | 'outputDir' | 'waiting' | 'notes' | 'routeAhead' | 'thought'
>;

export interface Timeline extends RunPointer, FromStatus {
  isOpen: boolean;
  startedAt: string;
  endedAt: string | null;
  parent: RunPointer | null;
  /** The survey that it was given, if that is one path. */
  surveyPath: string | null;
  /** What the assistant was asked. */
  request: string | null;
  /** What it was asked to set. */
  settings: Record<string, unknown>;
  steps: TimelineStep[];
  decisions: DatedDecision[];
  /** So far. Null if a model's price is not known. */
  costEstimateUsd: number | null;
  /** Of a closed run. Its warnings are those that no step has. */
  ending: Pick<AgentResult, 'summary' | 'error' | 'errorFixHint' | 'warnings'> | null;
  webUi: string | null;
}

/** What changes only with a run's history. */
interface Past {
  historyLength: number;
  history: RunHistory;
  ended: Map<string, TimelineStep>;
  outcome: AgentResult<unknown> | null;
}

const MAX_REMEMBERED_RUNS = 20;

function surveyPathOf({ request }: RunHistory): string | null {
  const plan = typeof request?.plan === 'object' ? (request.plan as { config?: Record<string, unknown> }) : {};
  const path = request?.config?.path ?? plan.config?.path;
  return typeof path === 'string' && !path.includes('://') ? locationFrom(request?.baseDir, path) : null;
}

const nameIn = (parent: RunPointer, child: RunPointer): string => childNameOf(parent.workflowId, child.workflowId);

function costSoFar({ history, outcome }: Past): number | null {
  if (outcome) return outcome.costEstimateUsd;
  const paid = [
    ...history.steps.filter(({ reused }) => !reused).map(({ record }) => record.result),
    ...history.decisions,
  ];
  return addCosts(paid.map(({ costEstimateUsd }) => costEstimateUsd));
}

/** The status has the steps' order and what is under way. Where there is none, what is not known to have ended is pending. */
function stepsOf(run: RunDescription, { history, ended }: Past, status: RunStatus | null): TimelineStep[] {
  const children = new Map(history.children.map((child) => [nameIn(run, child), child]));
  const live = new Map(status?.steps.map((step) => [step.name, step]));
  const names = new Set([...live.keys(), ...children.keys(), ...(history.planned?.stepNames ?? []), ...ended.keys()]);
  return [...names].map((name) => {
    const approval = history.approvals.get(name);
    return { name, state: 'pending', approval, ...ended.get(name), ...live.get(name), child: children.get(name) };
  });
}

/** Reads runs' timelines again and again. A history is fetched, and a worker asked, only when the run has changed. */
export class Timelines {
  private readonly statuses: StatusCache;
  private readonly pasts = new Map<string, Past>();
  private readonly lastStatuses = new Map<string, RunStatus>();

  constructor(
    private readonly server: ServerConnection,
    private readonly store: Store,
  ) {
    this.statuses = new StatusCache(server);
  }

  async of(run: RunDescription): Promise<Timeline> {
    const status = isOpen(run) ? await this.liveStatus(run) : null;
    const past = await this.pastOf(run);
    const { request, planned, decisions, notes } = past.history;
    const steps = stepsOf(run, past, status);
    const { workflowId, runId } = run.parentExecution ?? {};
    const outputDir = memoOf(run).outputDir ?? request?.config?.outputDir;
    const stepWarnings = steps.flatMap((step) => step.warnings ?? []);
    const { outcome } = past;
    const parent = workflowId && runId ? { workflowId, runId } : null;
    return {
      ...pointerTo(run),
      name: parent ? nameIn(parent, run) : (memoOf(run).name ?? planned?.name ?? run.type),
      state: status?.state ?? stateOf(run),
      isPaused: status?.isPaused,
      isOpen: isOpen(run),
      startedAt: run.startTime.toISOString(),
      endedAt: run.closeTime?.toISOString() ?? null,
      outputDir: typeof outputDir === 'string' ? outputDir : null,
      parent,
      settings: shownSettingsOf(request ?? {}),
      surveyPath: surveyPathOf(past.history),
      request: run.type === 'assist' ? String((request as { request?: string }).request) : null,
      steps: run.type === 'assist' ? withReplacements(steps) : steps,
      routeAhead: status?.routeAhead,
      thought: status?.thought,
      decisions,
      waiting: status?.waiting ?? [],
      notes: status?.notes ?? notes,
      costEstimateUsd: costSoFar(past),
      ending: outcome && {
        summary: outcome.summary,
        error: outcome.error,
        errorFixHint: outcome.errorFixHint,
        warnings: outcome.warnings.filter((warning) => !stepWarnings.some((own) => warning.endsWith(own))),
      },
      webUi: webUiLink(this.server, run),
    };
  }

  /** While no worker answers, the last answer stands in. */
  private async liveStatus(run: RunDescription): Promise<RunStatus | null> {
    const status = (await this.statuses.statusOf(run)) ?? this.lastStatuses.get(run.runId);
    if (!status) return null;
    this.lastStatuses.set(run.runId, status);
    return inFull(status, run, this.server, (child) => this.statuses.statusOf(child));
  }

  private async pastOf(run: RunDescription): Promise<Past> {
    const known = this.pasts.get(run.runId);
    if (known?.historyLength === run.historyLength) return known;

    const history = await this.server.historyOf(run);
    const outcome = isOpen(run) ? null : await awaitOutcomeOrRefusal(this.server, run);
    const ended = new Map<string, TimelineStep>();
    for (const { record, reused, reason } of history.steps) {
      const step = await this.stepOf(record.step, record.result);
      const why = history.request?.resume ? reason : undefined;
      ended.set(record.step, { ...step, reused, reason: why, finishedAt: record.finishedAt });
    }
    // A step that was skipped or refused, and a child run, are only in the outcome.
    const others = Object.entries(outcome?.data ?? {}).filter(([name]) => !ended.has(name));
    for (const [name, result] of others) ended.set(name, await this.stepOf(name, result));
    for (const step of stoppedSteps(history, run)) ended.set(step.name, step);
    // A sweep's outcome does not hold its children's.
    const unlisted = outcome ? history.children.filter((child) => !ended.has(nameIn(run, child))) : [];
    for (const step of await mapBounded(unlisted, (child) => this.endedChild(nameIn(run, child), child))) {
      if (step) ended.set(step.name, step);
    }

    const warnings = await hydrate(this.store, outcome?.warnings ?? []);
    const past = { historyLength: run.historyLength, history, ended, outcome: outcome && { ...outcome, warnings } };
    if (this.pasts.size >= MAX_REMEMBERED_RUNS) this.pasts.clear();
    this.pasts.set(run.runId, past);
    return past;
  }

  /** Null if it is still open, or its history has expired. */
  private async endedChild(name: string, { workflowId, runId }: RunPointer): Promise<TimelineStep | null> {
    const child = await this.server.find(workflowId, runId);
    if (!child || isOpen(child)) return null;
    const result = (await awaitOutcomeOrRefusal(this.server, child)) as ChildResult;
    const step = await this.stepOf(name, { ...result, summary: noteOn(result), warnings: [] });
    return { ...step, cancelled: result.errorCode === 'cancelled' };
  }

  private async stepOf(name: string, result: AgentResult): Promise<TimelineStep> {
    const { status, summary, elapsedSeconds, warnings, error, errorFixHint, costEstimateUsd, llmInterpretation } =
      result;
    const remarks = await hydrate(this.store, { warnings, error, errorFixHint, costEstimateUsd, llmInterpretation });
    return { name, state: status, summary, elapsedSeconds, ...remarks, doubts: await this.doubtsOf(result) };
  }

  private async doubtsOf({ status, provenance }: AgentResult): Promise<Finding[]> {
    if (status !== 'needs_review' || !provenance) return [];
    const { findings = [] } = await this.store
      .getJson<{ findings?: Finding[] }>(provenance)
      .catch(() => ({ findings: [] }));
    return findings.filter(({ weight }) => weight === 'review');
  }
}

const CLOUD_ADDRESS = /\.(tmprl\.cloud|api\.temporal\.io)(:\d+)?$/;
const CLOUD_UI = 'https://cloud.temporal.io';

/** A server does not say where its Web UI is, so for one of the user's own that is `MTFLOW_WEB_UI`. */
function webUiOf({ lease, target }: ServerConnection): string | undefined {
  if (lease) return lease.welcome.uiAddress;
  const given = process.env.MTFLOW_WEB_UI?.replace(/\/+$/, '');
  return given || (CLOUD_ADDRESS.test(target.connection.address ?? '') ? CLOUD_UI : undefined);
}

/** A run's page in Temporal's Web UI; null if it is not known where that is. */
function webUiLink(server: ServerConnection, { workflowId, runId }: RunPointer): string | null {
  const base = webUiOf(server);
  const parts = ['namespaces', server.target.namespace, 'workflows', workflowId, runId, 'history'];
  return base ? `${base}/${parts.map(encodeURIComponent).join('/')}` : null;
}
