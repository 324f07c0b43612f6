/** Asks again for what an earlier run was asked, as its command with `--resume` would. */
import { PlanError } from '../../plan/plan-error';
import { isOwnRun } from '../connection/own-runs';
import type { RunDescription, ServerConnection } from '../connection/server-connection';
import type { LaunchRequest } from '../launch/request';
import { isPrivateQueue } from '../launch/task-queue';
import { locationFrom } from '../local-files';
import { prepareAssist, type AssistSpec } from './assist';
import { prepareBatch, type BatchSpec } from './batch';
import { prepareRun } from './run';
import { prepareSweep, type SweepSpec } from './sweep';

/** What a launch adds to a workflow's input, and what was meant for that one run. */
const OF_ONE_LAUNCH = ['baseDir', 'uploads', 'previousRun', 'records', 'storeOnly', 'force'];

async function checkResumable(
  server: ServerConnection,
  run: RunDescription,
  plugins: readonly string[],
): Promise<void> {
  if (run.parentExecution) {
    throw new PlanError(`Run ${run.workflowId} is part of another.`, `Resume ${run.parentExecution.workflowId}.`);
  }
  // Starting it again would give a stranger's plan the owner's proof.
  if (!(await isOwnRun(server, run))) {
    throw new PlanError(
      `Run ${run.workflowId} was not started by your mtflow command.`,
      'Start it again as it was started, with "resume": true.',
    );
  }
  if (isPrivateQueue(run.taskQueue) && plugins.length === 0) {
    throw new PlanError(
      `Run ${run.workflowId} was served by the command or script that started it.`,
      'Run that again with --resume.',
    );
  }
}

async function prepareAs(type: string, spec: SweepSpec & BatchSpec & AssistSpec): Promise<LaunchRequest> {
  if (type === 'assist') return prepareAssist(spec);
  if (type === 'batch') return (await prepareBatch(spec)).request;
  return (await (type === 'sweep' ? prepareSweep(spec) : prepareRun(spec))).request;
}

/** `plugins` are for a run that was served by the process that started it. */
export async function prepareResume(
  server: ServerConnection,
  run: RunDescription,
  plugins: readonly string[] = [],
): Promise<LaunchRequest> {
  await checkResumable(server, run, plugins);
  const { request = {} } = await server.historyOf(run);
  const { baseDir, config } = request;
  if (typeof config?.outputDir !== 'string') {
    throw new PlanError(`Run ${run.workflowId} has no output folder.`, 'Send its request again.');
  }
  const asked = Object.fromEntries(Object.entries(request).filter(([key]) => !OF_ONE_LAUNCH.includes(key)));
  const outputDir = locationFrom(baseDir, config.outputDir);
  const served = isPrivateQueue(run.taskQueue) ? { plugins } : {};
  const spec = { ...asked, ...served, id: run.workflowId, outputDir, resume: true };
  return { ...(await prepareAs(run.type, spec as SweepSpec & BatchSpec & AssistSpec)), baseDir };
}
