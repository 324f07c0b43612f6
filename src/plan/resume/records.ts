/** The records that a run leaves for people, and for a resume once its history has expired. */
import { checkFormatVersion, FORMAT_VERSION } from '../definition/limits';
import { PlanError } from '../plan-error';
import type { RunPointer } from '../protocol/requests';
import type { AgentResult } from '../results/result';
import { upgradeStepNames } from '../upgrades';
import type { StepRecord } from './reuse';

export const STATE_FILE = 'workflow_state.json';

export const stepFileName = (step: string): string => `${step}.json`;

/** By the step's name. */
export type Records = Record<string, StepRecord>;

/** A step as one run ended it. */
export interface FinishedStep {
  record: StepRecord;
  reused: boolean;
  /** Why it ran or was reused. */
  reason?: string;
}

/** What a resume needs of workflow_state.json. */
export interface RunState extends RunPointer {
  /** It keeps those of earlier runs too. */
  steps: Records;
  /** Of the last run's plan, in order. */
  stepNames: readonly string[];
  /** A later run that failed with nothing new to show, and so left this one's results in place. */
  failedRerun?: RunPointer & { steps: readonly StepRecord[] };
}

const indentedJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

export const failureRecord = (step: string, result: AgentResult, finishedAt: string): StepRecord => ({
  step,
  fingerprint: '',
  ingredients: {},
  result,
  finishedAt,
});

/** The text of `<step>.json`. */
export function stepFileText({ record, reused, reason }: FinishedStep, { workflowId, runId }: RunPointer): string {
  const { step, result, fingerprint, finishedAt } = record;
  const { status, summary, elapsedSeconds, costEstimateUsd, warnings, error, errorFixHint } = result;
  return indentedJson({
    formatVersion: FORMAT_VERSION,
    step,
    status,
    summary,
    reused,
    reason,
    elapsedSeconds,
    costEstimateUsd,
    warnings,
    error,
    errorFixHint,
    fingerprint,
    finishedAt,
    workflowId,
    runId,
  });
}

/** Undefined if there is no such file, or it is damaged. */
export function fingerprintInStepFile(text: string | null): string | undefined {
  try {
    return (JSON.parse(text ?? '{}') as Partial<StepRecord>).fingerprint;
  } catch {
    return undefined;
  }
}

/** The text of workflow_state.json. */
export function stateFileText(name: string, result: AgentResult<unknown>, state: RunState): string {
  const { status, summary, error, costEstimateUsd } = result;
  const { workflowId, runId, stepNames, steps } = state;
  return indentedJson({
    formatVersion: FORMAT_VERSION,
    name,
    status,
    summary,
    error,
    costEstimateUsd,
    workflowId,
    runId,
    stepNames,
    steps,
  });
}

/** That text with a note of a later run, which failed. */
export function withFailedRerun(stateText: string, failedRerun: RunState['failedRerun']): string {
  return indentedJson({ ...(JSON.parse(stateText) as RunState), failedRerun });
}

const isWhole = (record: Partial<StepRecord> | null): boolean =>
  Boolean(record?.result?.status && record.ingredients && record.finishedAt);

export function parseStateFile(text: string, location: string): RunState {
  const damaged = new PlanError(
    `${location} is damaged.`,
    "Delete it: the run's history still holds what it recorded.",
    'damaged_records',
  );
  let state: Partial<RunState & { formatVersion: number }> | null;
  try {
    state = JSON.parse(text) as typeof state;
  } catch {
    throw damaged;
  }
  checkFormatVersion(state?.formatVersion, location);
  const { workflowId, runId, stepNames, steps, failedRerun } = state ?? {};
  if (!workflowId || !runId || !steps || !Object.values(steps).every(isWhole)) throw damaged;
  return { workflowId, runId, stepNames: upgradeStepNames({ stepNames, steps }), steps, failedRerun };
}

/** For each step, the record that was made last. */
export function latestRecords(records: Iterable<StepRecord>): Records {
  const latest: Records = {};
  for (const record of records) {
    const rival = latest[record.step];
    if (!rival || record.finishedAt >= rival.finishedAt) latest[record.step] = record;
  }
  return latest;
}
