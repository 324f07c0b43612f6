import { checkValues } from '../../src/plan/definition/check';
import { hasHint } from '../../src/plan/plan-error';
import type { StepReply, StepRequest } from '../../src/plan/protocol/messages';
import { isArtifact } from '../../src/plan/results/artifact';
import { errorWithHint, failureFrom } from '../../src/plan/results/result';
import type { Environment } from '../environment';
import { checkRules } from '../registry/input-rules';
import { resolveAndFingerprint, type ResolvedStep } from './fingerprint';

type ApprovalRequest = Extract<StepReply, { kind: 'approval' }>;

/** A longer value is data, and no option that a person would read. */
const MAX_OPTION_LENGTH = 300;

function askForApproval({ input, fingerprint }: ResolvedStep, problem?: string): ApprovalRequest {
  const isOption = (value: unknown) => !isArtifact(value) && JSON.stringify(value).length < MAX_OPTION_LENGTH;
  const options = Object.entries(input).filter(([, value]) => isOption(value));
  return { kind: 'approval', fingerprint, options: Object.fromEntries(options), problem };
}

/** The step as a person approved it; or a request for approval, if none was given for this very fingerprint. */
export async function applyApproval(
  request: StepRequest,
  planned: ResolvedStep,
  env: Environment,
): Promise<ResolvedStep | ApprovalRequest> {
  const { approval, step } = request;
  if (!approval) return planned;
  if (approval.fingerprint === undefined) return askForApproval(planned);
  if (approval.fingerprint !== planned.fingerprint) {
    return askForApproval(planned, "The step's input changed after it was approved.");
  }
  if (!approval.set) return planned;
  try {
    checkValues(approval.set, env.registry.describe(planned.agent), `Step '${step.name}'`);
    if (env.registry.isBuiltIn(planned.agent)) checkRules(step, planned.agent, approval.set);
    const changedStep = { ...step, set: { ...step.set, ...approval.set } };
    return await resolveAndFingerprint({ ...request, step: changedStep }, env);
  } catch (error) {
    if (!hasHint(error)) throw error;
    return askForApproval(planned, errorWithHint(failureFrom(error)));
  }
}
