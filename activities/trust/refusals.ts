/** What a request or a reply without the owner's proof is told. */
import { FAILURE } from '../../src/plan/protocol/messages';
import { AgentResult, errorWithHint } from '../../src/plan/results/result';
import { jsonPayload } from '../../src/trust/proofs';

export const UNPROVEN_WORK = AgentResult.failed("The request has no proof that it is from this worker's owner.", {
  hint:
    "Use the mtflow command. Temporal's own tools are served only while mtflow up runs, and not on a private task " +
    'queue. Start the run again with "resume": true to reuse the steps that finished.',
});

export const UNPROVEN_UPDATE_FAILURE = {
  message:
    "The update has no proof that it is from this worker's owner. Use the mtflow command, or keep mtflow up " +
    "running, with roots that include those of the run's worker.",
  applicationFailureInfo: { type: 'Refused', nonRetryable: true },
};

const UNPROVEN_REPLY = AgentResult.failed("The result came from a worker that does not have the owner's key.", {
  hint: 'Start every worker with this MTFLOW_HOME and this version of mtflow, and run again with --resume.',
});

/** Takes the place of a result that someone else gave. */
export const unprovenReplyFailure = () => ({
  message: errorWithHint(UNPROVEN_REPLY),
  applicationFailureInfo: {
    type: FAILURE.step,
    nonRetryable: true,
    details: { payloads: [jsonPayload(UNPROVEN_REPLY)] },
  },
});
