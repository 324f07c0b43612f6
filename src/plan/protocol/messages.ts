/** What workflows, activities and clients say to each other. These are in users' histories, so they only ever grow. */
import type { Plan, Step } from '../definition/schema';
import type { ArtifactRef } from '../results/artifact';
import type { Preview } from '../results/preview';
import type { AgentResult, Status, StepResult } from '../results/result';
import type { Decision, StepRecord } from '../resume/reuse';
import type { SweepLayout } from '../sweep/layout';
import type { RunPointer, RunRequest } from './requests';

/** The `type` of the failures that carry an `AgentResult` as their first detail. */
export const FAILURE = { refused: 'PlanRefused', step: 'StepFailed' } as const;

/** What every step of a run shares. */
export interface RunSettings extends Pick<RunRequest, 'baseDir' | 'uploads' | 'budgetUsd' | 'shared'> {
  name: string;
  /** Null where the files stay in the store. */
  outputDir: string | null;
  checkpointDir: string | null;
  resume: boolean;
  attended: boolean;
  llm: boolean | { model?: string };
  png: boolean;
  budgetId: string;
  inlineBytes: number;
  /** The run has only a part of its plan, so the results of any other step in its folder are stale. */
  isPartial?: boolean;
  /** The agents whose steps go to the queue for solvers. A run that version 0.1 began has none. */
  solverAgents?: string[];
  /** Those of them whose steps run in the child workflow `iterate`. */
  spreadAgents?: string[];
  /** Set on a configured server, where heartbeats are few. */
  heartbeatTimeoutMs?: number;
  /** Earlier runs' `StepRecord`s, by step. */
  prior?: ArtifactRef<'records'>;
}

/** A request that has been checked. */
export interface Run {
  plan: Plan;
  settings: RunSettings;
  preview: Preview;
  dryRun: boolean;
  force: string[];
  approve: boolean;
  acceptance: string[];
  brief: boolean;
}

export interface StepRequest {
  settings: RunSettings;
  step: Step;
  /** The mapping's value. */
  input: Record<string, unknown>;
  forced: boolean;
  /** Present where approval is needed. `fingerprint` is what was approved, and `set` the options that the person changed. */
  approval?: { fingerprint?: string; set?: Record<string, unknown> };
  answers: Record<string, string>;
}

export interface Question {
  question: string;
  options: string[];
}

/** The value of a step's mapping or closure. */
export interface MappedInput {
  input: Record<string, unknown>;
}

export interface StepDone {
  kind: 'done';
  record: StepRecord;
  decision: Decision;
  /** Warnings about the output folder. */
  notices: string[];
}

/** The step has saved a new checkpoint, from which the next call goes on. Its worker stopped, or its history grew long. */
export interface StepUnfinished {
  kind: 'unfinished';
}

export type StepReply =
  | StepDone
  | StepUnfinished
  | { kind: 'approval'; fingerprint: string; options: Record<string, unknown>; problem?: string }
  | ({ kind: 'question' } & Question);

export interface Progress {
  message?: string;
  done?: number;
  total?: number;
  /** How far the next of those is. It changes too often for a log. */
  detail?: string;
  /** Of an inversion: every iteration so far, since only the latest progress is kept. */
  iterations?: IterationProgress[];
}

export const progressWords = ({ message, detail }: Progress): string => [message, detail].filter(Boolean).join('; ');

export interface IterationProgress {
  iteration: number;
  rms: number;
  /** Without its fit. Of the iterations that an earlier attempt made, only the last has one. */
  model?: ArtifactRef<'inversion'>;
}

/** The argument of the `progress` signal, by which a solver's step tells its run how far it is. */
export interface StepProgress {
  step: string;
  message: string;
}

export type StepState = 'pending' | 'running' | 'waiting' | Status;

/** What an assistant's model says of a step that it chose. */
export interface Grounds {
  why?: string;
  /** How the step leaves the route, if it does. */
  change?: string;
}

export interface StepStatus extends Grounds {
  name: string;
  state: StepState;
  /** Of a child run: its state is `failed`, but by someone's choice. */
  cancelled?: boolean;
  summary?: string;
  reused?: boolean;
  /** Why it ran or was reused, on a resume. */
  reason?: string;
  /** The later step that an assistant ran in its place. */
  replacedBy?: string;
  /** The last reply that a person gave when it waited for approval. */
  approval?: Verdict;
  elapsedSeconds?: number;
  progress?: Progress;
}

/** The child run in which a step waits. A client adds these to a parent's status; the parent does not know of them. */
export interface WaitingChild extends RunPointer {
  name: string;
  status: RunStatus;
}

export type Waiting = { step: string; child?: WaitingChild } & Grounds & Exclude<StepReply, StepDone | StepUnfinished>;

/** The answer to the `status` query. */
export interface RunStatus {
  name: string;
  state: 'queued' | 'running' | 'paused' | 'waiting' | 'cancelled' | Status;
  /** It will start no further step. One that is running goes on to its end, and a question can still be answered. */
  isPaused?: boolean;
  /** Rises with every change, so that an amendment can say what it was made against. */
  version: number;
  outputDir: string | null;
  steps: StepStatus[];
  /** Of a sweep: which of the steps are its variants. */
  variants?: string[];
  /** Of an assistant: the steps between those that it has started and its final product. */
  routeAhead?: string[];
  /** Its decisions that made no step, such as a look at a table, each with its reason. */
  asides?: string[];
  /** What its model has said so far of the decision that it is making. A client adds this; no history holds it. */
  thought?: string;
  waiting: Waiting[];
  notes: string[];
  /** Why a closed run failed. */
  error?: string;
}

/** The argument of the `approve` update. With none, the one waiting step is approved as it stands. */
export interface Approval {
  step?: string;
  approved?: boolean;
  /** If given, the approval counts only for this fingerprint. */
  fingerprint?: string;
  set?: Record<string, unknown>;
  reason?: string;
}

/** What a status keeps of an `Approval`. */
export interface Verdict {
  approved: boolean;
  reason?: string;
}

/** A status lists up to 1,000 steps, and must fit one payload. */
const MAX_REASON_LENGTH = 500;

export function verdictOf({ approved, reason }: Approval = {}): Verdict {
  return { approved: approved !== false, reason: reason ? String(reason).slice(0, MAX_REASON_LENGTH) : undefined };
}

export const refusalOf = (step: string, { reason }: Pick<Approval, 'reason'>): string =>
  `Step '${step}' was refused${reason ? `: ${reason}` : '.'}`;

export interface Answer {
  step?: string;
  answer: string;
}

/** Changes inputs of steps that have not started, as `STEP.KEY`. */
export interface Amendment {
  version: number;
  set: Record<string, unknown>;
}

export interface RunEnding {
  settings: RunSettings;
  stepNames: string[];
  result: AgentResult<unknown>;
  records: StepRecord[];
  /** How each step came by its record. Histories of version 0.1 lack it. */
  decisions?: Record<string, Pick<Decision, 'action' | 'reason'>>;
  acceptance: string[];
  /** Whether to store the steps' results, for a parent run to read. */
  isChild?: boolean;
  /** The names of its child runs, each of which has a folder of that name in its own. */
  children?: string[];
}

/** What the end of a run changes in its result. */
export interface EndingReply extends Partial<
  Pick<AgentResult, 'status' | 'summary' | 'error' | 'errorFixHint' | 'errorCode'>
> {
  warnings: string[];
  stepResults?: ArtifactRef<'json'>;
  stepRecords?: ArtifactRef<'records'>;
}

/** The answer to the `results` query. */
export interface RunResults {
  steps: Record<string, StepResult>;
  config: Record<string, unknown>;
  /** For each child run that has ended, its steps' results in the store. */
  children: Record<string, ArtifactRef<'json'> | undefined>;
}

/** How a child run ended. */
export interface ChildOutcome {
  status: Status;
  stepsRun: number;
  stepsReused: number;
  elapsedSeconds: number;
  costEstimateUsd: number | null;
  note: string;
  hasReport: boolean;
  /** Its status is `failed`, but by someone's choice. */
  cancelled?: boolean;
}

/** One survey of a batch, or of a request that the assistant split. */
export interface SurveyOutcome extends ChildOutcome {
  survey: string;
}

export interface VariantOutcome extends ChildOutcome {
  variant: string;
  /** By the key that is varied. */
  values: Record<string, unknown>;
}

/** The measures are null for a variant that has no model. */
export interface MeasuredVariant extends VariantOutcome {
  rms: number | null;
  roughness: number | null;
}

export interface Batch {
  /** The batch's own run, whose one step writes the summary. */
  run: Run;
  /** What every child is started with, less its own path and output folder. */
  child: RunRequest;
  surveys: { name: string; path: string; config?: Record<string, unknown> }[];
  concurrency: number;
}

export function configOfSurvey({ child }: Batch, { name, path, config }: Batch['surveys'][number]) {
  return { ...child.config, ...config, path, outputDir: `${String(child.config?.outputDir)}/${name}` };
}

export interface Sweep {
  /** The sweep's own run, whose steps combine and compare the variants. */
  run: Run;
  layout: SweepLayout;
  /** What every child is started with, less its own values and output folder. */
  child: RunRequest;
  /** On a resume, each child's last run, by its name. */
  earlier: Record<string, RunPointer>;
  reusable?: RunRequest['records'];
  concurrency: number;
}
