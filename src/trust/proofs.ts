/**
 * A proof is `NONCE.MAC`: an HMAC, under the owner's key, of a nonce and of a claim that says what is asked and of whom.
 * Open runs hold proofs, so the claims stay as they are.
 */
import { createHmac, timingSafeEqual } from 'node:crypto';
import type { Payload } from '../plan/resume/history';
import type { Owner } from './owner';

/** The name of a request's header, and of a reply's metadata key. */
const PROOF = 'mtflow-proof';

type Claim = readonly unknown[];
type Payloads = readonly Payload[] | null | undefined;
export type Headers = Record<string, Payload>;

export const textOf = (bytes: Uint8Array | null | undefined): string => Buffer.from(bytes ?? []).toString();

export const jsonPayload = (value: unknown): Payload => ({
  metadata: { encoding: Buffer.from('json/plain') },
  data: Buffer.from(JSON.stringify(value)),
});

const contentOf = (payloads: Payloads) =>
  (payloads ?? []).map(({ metadata, data }) => [textOf(metadata?.encoding), textOf(data)]);

export interface Start {
  workflowId: string;
  workflowType: string;
  taskQueue: string;
  parentRunId?: string;
  args: Payloads;
}

/** A signal, an update or a query. A run that was reset has the `firstRunId` of the one that it came from. */
export interface Message {
  firstRunId: string;
  name: string;
  args: Payloads;
}

export interface ActivityCall {
  runId: string;
  activityId: string;
  activityType: string;
  taskQueue: string;
  args: Payloads;
}

export type Outcome = 'result' | 'failure';

export const claims = {
  start: ({ workflowId, workflowType, taskQueue, parentRunId, args }: Start): Claim => [
    'start',
    workflowId,
    workflowType,
    taskQueue,
    parentRunId,
    contentOf(args),
  ],
  signal: ({ firstRunId, name, args }: Message): Claim => ['signal', firstRunId, name, contentOf(args)],
  update: ({ firstRunId, name, args }: Message): Claim => ['update', firstRunId, name, contentOf(args)],
  activity: ({ runId, activityId, activityType, taskQueue, args }: ActivityCall): Claim => [
    'activity',
    runId,
    activityId,
    activityType,
    taskQueue,
    contentOf(args),
  ],
  queryAnswer: (runId: string, name: string, json: string): Claim => ['query answer', runId, name, json],
  reply: (outcome: Outcome, payload: Payload): Claim => [outcome, contentOf([payload])],
};

export function prove({ key }: Owner, claim: Claim, nonce: string): string {
  const hmac = createHmac('sha256', key).update(JSON.stringify([nonce, claim]));
  return `${nonce}.${hmac.digest('base64url')}`;
}

/** The proof's nonce, if it is the owner's proof of this very claim. */
export function provenNonce(owner: Owner, claim: Claim, proof: string): string | undefined {
  const nonce = proof.slice(0, proof.lastIndexOf('.'));
  const expected = Buffer.from(prove(owner, claim, nonce));
  const given = Buffer.from(proof);
  return given.length === expected.length && timingSafeEqual(given, expected) ? nonce : undefined;
}

export function withProof(owner: Owner, claim: Claim, nonce: string, headers?: Headers | null): Headers {
  return { ...headers, [PROOF]: jsonPayload(prove(owner, claim, nonce)) };
}

/** The nonce of a request's proof, if that holds. */
export function nonceInHeaders(owner: Owner, claim: Claim, headers: Headers | null | undefined): string | undefined {
  // Anyone may send any bytes, so the JSON string's quotes are cut off and nothing is parsed.
  return provenNonce(owner, claim, textOf(headers?.[PROOF]?.data).slice(1, -1));
}

/** A reply has no headers, so its proof is in the payload's metadata. Its nonce is that of the request. */
export function sealed(owner: Owner, outcome: Outcome, payload: Payload, nonce: string): Payload {
  const proof = prove(owner, claims.reply(outcome, payload), nonce);
  return { metadata: { ...payload.metadata, [PROOF]: Buffer.from(proof) }, data: payload.data };
}

/** The nonce of the request that a payload replies to, if a worker of the owner made it. */
export function nonceOfReply(owner: Owner, outcome: Outcome, payload: Payload): string | undefined {
  return provenNonce(owner, claims.reply(outcome, payload), textOf(payload.metadata?.[PROOF]));
}
