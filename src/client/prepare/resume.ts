/** Asks again for what an earlier run was asked, as its command with `--resume` would. */
import { PlanError } from '../../plan/plan-error';
import type { RunPointer } from '../../plan/protocol/requests';
import type { RunDescription, ServerConnection } from '../connection/server-connection';
import type { LaunchRequest } from '../launch/request';
import { isPrivateQueue } from '../launch/task-queue';
import { locationFrom } from '../local-files';
import { prepareAssist, type AssistSpec } from './assist';
import { prepareBatch, type BatchSpec } from './batch';
import { prepareRun } from './run';
import { prepareSweep, type SweepSpec } from './sweep';

/** What a launch adds to a workflow's input, and what was meant for that one run. */
const OF_ONE_LAUNCH = ['baseDir', 'uploads', 'previousRun', 'records', 'reusable', 'storeOnly', 'force'];

export type ResumeSpec = SweepSpec & BatchSpec & AssistSpec;

async function prepareAs(type: string, spec: ResumeSpec): Promise<LaunchRequest> {
  if (type === 'assist') return prepareAssist(spec);
  if (type === 'batch') return (await prepareBatch(spec)).request;
  return (await (type === 'sweep' ? prepareSweep(spec) : prepareRun(spec))).request;
}

interface ResumeOptions {
  /** For a run that was served by the process that started it. */
  plugins: readonly string[];
  /** A change to what it was asked. */
  adjust: (spec: ResumeSpec) => Promise<ResumeSpec>;
}

/** For a run of the user's own. Starting a stranger's this way would give its plan the owner's proof. */
export async function prepareResume(
  server: ServerConnection,
  run: RunDescription,
  { plugins, adjust }: ResumeOptions,
): Promise<LaunchRequest> {
  if (isPrivateQueue(run.taskQueue) && plugins.length === 0) {
    throw new PlanError(
      `Run ${run.workflowId} needs the plug-ins or the script that started it.`,
      'Start the studio with those plug-ins, or start that script again.',
    );
  }
  const { request = {} } = await server.historyOf(run);
  const { baseDir, config } = request;
  if (typeof config?.outputDir !== 'string') {
    throw new PlanError(`Run ${run.workflowId} has no output folder.`, 'Send its request again.');
  }
  const asked = Object.fromEntries(Object.entries(request).filter(([key]) => !OF_ONE_LAUNCH.includes(key)));
  const outputDir = locationFrom(baseDir, config.outputDir);
  const served = isPrivateQueue(run.taskQueue) ? { plugins } : {};
  const spec = await adjust({ ...asked, ...served, id: run.workflowId, outputDir, resume: true } as ResumeSpec);
  return { ...(await prepareAs(run.type, spec)), baseDir };
}

/** For a run that Temporal's own tools started. The new one has no more rights than that had. */
export async function resumeUnproven(server: ServerConnection, run: RunDescription): Promise<RunPointer> {
  const { request } = await server.historyOf(run);
  const { type, workflowId, taskQueue } = run;
  return server.startUnproven(type, { workflowId, taskQueue, args: [{ ...request, resume: true, force: [] }] });
}
