import type { Script } from '../../../activities/registry/plugins';
import type { NamedFiles } from '../../plan/definition/description';
import type { RunRequest } from '../../plan/protocol/requests';
import type { WorkflowType } from '../../plan/protocol/workflow-types';
import { canonicalJson } from '../../plan/resume/canonical';
import { sha256 } from '../../store/artifacts/store';
import type { Destination } from '../../store/output/run-folder';

/** A run to start, or to attach to. */
export interface LaunchRequest extends Destination {
  type: WorkflowType;
  name: string;
  workflowId: string;
  /** What the workflow is started with. */
  input: Omit<RunRequest, 'plan'> & Record<string, unknown>;
  files: NamedFiles[];
  /** Where its relative paths count from, if not from the working folder. */
  baseDir?: string;
  /** Whether its work is done by child runs. */
  hasChildren: boolean;
  /** What only a worker in this process can serve, and its code. */
  custom?: { plugins: readonly string[]; script?: Script; code: string[] };
}

/** How a run is resumed or attended is no part of what it is. Open runs hold this hash, so its recipe stays. */
export function requestHashOf({ type, input }: LaunchRequest): string {
  return sha256(
    canonicalJson([
      type,
      { ...input, resume: 0, force: 0, attended: 0, approve: 0, changes: undefined, reusable: undefined },
    ]),
  );
}
