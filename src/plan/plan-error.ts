/** What a program may need to tell apart. Messages are for people, and no code reads them. */
export type ErrorCode =
  /** The step needs the result of one that failed. */
  | 'skipped'
  /** Someone cancelled or terminated a child run. */
  | 'cancelled'
  /** A file could not be written for lack of space. */
  | 'disk_full'
  /** A run's records cannot be read. */
  | 'damaged_records';

/** A plan, a request or an input is wrong. Trying again cannot help; `hint` says what can. */
export class PlanError extends Error {
  override name = 'PlanError';

  constructor(
    message: string,
    readonly hint: string,
    readonly errorCode?: ErrorCode,
  ) {
    super(message);
  }
}

// Errors are known by their fields and not by their class: each folder has its own class, and a plug-in may bring a
// second copy of them all.
type AnyError = { hint?: unknown; errorCode?: ErrorCode } | null | undefined;

export function hintOf(error: unknown): string | undefined {
  const hint = (error as AnyError)?.hint;
  return typeof hint === 'string' ? hint : undefined;
}

/** Whether this is one of mtflow's own errors, which says what is wrong and how to fix it. Any other is a fault. */
export const hasHint = (error: unknown): boolean => hintOf(error) !== undefined;

export const errorCodeOf = (error: unknown): ErrorCode | undefined => (error as AnyError)?.errorCode;

export const messageOf = (error: unknown): string => String((error as { message?: unknown } | null)?.message ?? error);
