/** An activity's reply gets its proof whichever way it goes: through the SDK, or straight to the server after a stall. */
import { Context } from '@temporalio/activity';
import { ApplicationFailure, defaultPayloadConverter } from '@temporalio/common';
import type { Owner } from '../../src/trust/owner';
import { sealed, type Outcome } from '../../src/trust/proofs';
import { RawValue } from './raw-value';

/** An activity on a configured server is not in here, and its replies stay as they are. */
const guarded = new WeakMap<Context, { owner: Owner; nonce: string }>();

/** Has the running activity's reply proven, as the reply to the request with this nonce. */
export function proveReplyTo(owner: Owner, nonce: string): void {
  guarded.set(Context.current(), { owner, nonce });
}

function proven(outcome: Outcome, value: unknown): unknown {
  const request = guarded.get(Context.current());
  if (!request) return value;
  return RawValue.fromPayload(sealed(request.owner, outcome, defaultPayloadConverter.toPayload(value), request.nonce));
}

export const provenResult = (result: unknown): unknown => proven('result', result);

/** A failure's details hold the step's result. */
export function provenFailure(error: unknown): unknown {
  if (!(error instanceof ApplicationFailure) || !error.details) return error;
  return Object.assign(error, { details: error.details.map((detail) => proven('failure', detail)) });
}
