import { errorCodeOf, hintOf, messageOf, type ErrorCode } from '../plan-error';
import { upgradeErrorCode } from '../upgrades';
import type { ArtifactRef } from './artifact';

export type Status = 'success' | 'needs_review' | 'failed';

/** What every agent and every run returns. `success` says that the step ran; it is no scientific approval. */
export interface AgentResult<Data = Record<string, unknown>> {
  status: Status;
  summary: string;
  data: Data;
  warnings: string[];
  /** Written by a model, and never the source of a number. */
  llmInterpretation: string | null;
  elapsedSeconds: number;
  /** Null when a model's price is not known. */
  costEstimateUsd: number | null;
  error: string | null;
  errorFixHint: string | null;
  /** For the failures that a program may need to tell apart. */
  errorCode?: ErrorCode;
  /** The step's `Provenance`. */
  provenance?: ArtifactRef<'provenance'>;
}

export type StepResult<Data = Record<string, unknown>> = AgentResult<Data> & {
  reused: boolean;
  /** On a resume, why the step ran again or was reused. */
  reason?: string;
  /** Why an assistant's model chose it. */
  why?: string;
};

export type RunResult<Steps = Record<string, StepResult>> = AgentResult<Steps> & { workflowId: string; runId: string };

const blank = { llmInterpretation: null, elapsedSeconds: 0, costEstimateUsd: 0, error: null, errorFixHint: null };

export const AgentResult = {
  success<Data>(summary: string, data: Data, warnings: string[] = []): AgentResult<Data> {
    return { status: 'success', summary, data, warnings, ...blank };
  },
  needsReview<Data>(summary: string, data: Data, warnings: string[] = []): AgentResult<Data> {
    return { status: 'needs_review', summary, data, warnings, ...blank };
  },
  failed(error: string, { hint }: { hint?: string | null } = {}): AgentResult<never> {
    return {
      status: 'failed',
      summary: error,
      data: {} as never,
      warnings: [],
      ...blank,
      error,
      errorFixHint: hint ?? null,
    };
  },
};
/** A thrown error as a failed result, with its hint and its code. */
export function failureFrom(error: unknown): AgentResult<never> {
  const result = AgentResult.failed(messageOf(error), { hint: hintOf(error) });
  const errorCode = errorCodeOf(error);
  return errorCode ? { ...result, errorCode } : result;
}

/** Whether a step did not run because one that it needs failed. */
export function isSkipped(result: Pick<AgentResult, 'status' | 'error' | 'errorCode'>): boolean {
  return result.status === 'failed' && upgradeErrorCode(result) === 'skipped';
}

const STATUS_WORDS = {
  success: 'done',
  needs_review: 'done, with a caution',
  failed: 'failed',
  cancelled: 'cancelled',
};

/** For people. A step that needs review has run to its end. */
export const statusInWords = (status: keyof typeof STATUS_WORDS): string => STATUS_WORDS[status];

/** A failure's error and fix, as one text. */
export const errorWithHint = ({ error, errorFixHint }: Pick<AgentResult, 'error' | 'errorFixHint'>): string =>
  `${error} ${errorFixHint ?? ''}`.trim();

/** Null if any of the costs is unknown. */
export function addCosts(costs: readonly (number | null)[]): number | null {
  let total = 0;
  for (const cost of costs) {
    if (cost === null) return null;
    total += cost;
  }
  return total;
}

export const formatCost = (usd: number | null): string => (usd === null ? 'cost unknown' : `$${usd.toFixed(6)}`);

/** Within a run `figurePaths` and `files` count from the output folder. Callers get them as `locate` gives them. */
export function withLocatedFiles<Result extends AgentResult>(result: Result, locate: (path: string) => string): Result {
  const data = { ...result.data };
  for (const key of ['figurePaths', 'files']) {
    const paths = data[key];
    if (!Array.isArray(paths)) continue;
    data[key] = paths.map((path: unknown) => (typeof path === 'string' ? locate(path) : path));
  }
  return { ...result, data };
}
