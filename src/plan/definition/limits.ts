import { PlanError } from '../plan-error';

/** Of plan files, stored surveys and run records. */
export const FORMAT_VERSION = 1;

export const TASK_QUEUE = 'mtflow';

/** Temporal takes 2 MB in one payload and 51,200 events in one history; these stay well inside that. */
export const RUN_LIMITS = {
  steps: 1000,
  planBytes: 700_000,
  resultBytes: 256 * 2 ** 20,
  surveysInBatch: 2000,
  variantsInSweep: 200,
} as const;

const MAX_INLINE_BYTES_PER_STEP = 6000;
/** A run's result holds every step's, with the warnings twice, and must fit one payload. */
const MAX_INLINE_BYTES_PER_RUN = 500_000;

/** How much of one step's result may stay in history. */
export function inlineBytesFor(nSteps: number): number {
  const share = Math.floor(MAX_INLINE_BYTES_PER_RUN / Math.max(1, nSteps));
  return Math.min(MAX_INLINE_BYTES_PER_STEP, share);
}

export function checkFormatVersion(version: unknown, what: string, newest = FORMAT_VERSION): void {
  if (typeof version !== 'number' || version <= newest) return;
  throw new PlanError(
    `${what} has format version ${version}, and this mtflow knows up to ${newest}.`,
    'Upgrade mtflow.',
  );
}
