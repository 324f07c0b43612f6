/** An activity asks its run for the results so far, and any worker could answer. So it asks for a proof as well. */
import { randomUUID } from 'node:crypto';
import type { WorkflowClientInterceptor } from '@temporalio/client';
import type { Owner } from '../../src/trust/owner';
import { claims, jsonPayload, prove, provenNonce, textOf } from '../../src/trust/proofs';
import type { Command, Job } from './sdk-types';

/** The header that holds the nonce for the answer's proof. */
const CHALLENGE = 'mtflow-challenge';

interface ProvenAnswer {
  json: string;
  proof: string;
}

/** For the client that activities use. */
export function queryChallenger(owner: Owner): WorkflowClientInterceptor {
  return {
    async query(input, next) {
      const { queryType, workflowExecution } = input;
      const challenge = jsonPayload(randomUUID());
      const answer = await next({ ...input, headers: { ...input.headers, [CHALLENGE]: challenge } });
      const { json = '', proof = '' } = (answer ?? {}) as Partial<ProvenAnswer>;
      const claim = claims.queryAnswer(workflowExecution.runId!, queryType, json);
      if (provenNonce(owner, claim, proof) === textOf(challenge.data)) return JSON.parse(json) as unknown;
      throw new Error(`The query '${queryType}' was answered by a worker that does not have the owner's key.`);
    },
  };
}

/** Adds a proof to the answer, if the command is one and its query asked for that. */
export function proveAnswer(owner: Owner, runId: string, { respondToQuery }: Command, jobs: readonly Job[]): void {
  if (!respondToQuery?.succeeded) return;
  const query = jobs.find((job) => job.queryWorkflow?.queryId === respondToQuery.queryId)?.queryWorkflow;
  const challenge = query?.headers?.[CHALLENGE];
  if (!challenge) return;
  const json = textOf(respondToQuery.succeeded.response?.data);
  const proof = prove(owner, claims.queryAnswer(runId, query.queryType!, json), textOf(challenge.data));
  respondToQuery.succeeded.response = jsonPayload({ json, proof } satisfies ProvenAnswer);
}
