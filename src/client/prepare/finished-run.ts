/** The records of a run that has ended. */
import { PlanError } from '../../plan/plan-error';
import { readState } from '../../plan/results/publisher';
import { fingerprintInStepFile, stepFileName, type Records } from '../../plan/resume/records';
import type { StepRecord } from '../../plan/resume/reuse';
import { CheckpointFolder, usualCheckpointDir } from '../../store/output/run-folder';
import { withServer } from '../connection/server-connection';
import { absoluteLocation } from '../local-files';
import { isOpen } from '../observe/runs';

const unfinishedError = (run: string): PlanError =>
  new PlanError(`The run ${run} has not finished.`, `mtflow status ${run} shows how far it is.`);

/** Those of the last run's steps; the folder also keeps older ones, and after a failure their files. Null if it is no run's. */
export async function recordsInFolder(folder: string): Promise<StepRecord[] | null> {
  const checkpoints = await CheckpointFolder.open(usualCheckpointDir(absoluteLocation(folder)));
  const state = await readState(checkpoints);
  if (!state) {
    if ((await checkpoints.bucket.list('')).length > 0) throw unfinishedError(folder);
    return null;
  }
  const records: StepRecord[] = [];
  for (const record of state.stepNames.flatMap((name) => state.steps[name] ?? [])) {
    const fingerprint = fingerprintInStepFile(await checkpoints.read(stepFileName(record.step)));
    if (fingerprint === record.fingerprint) records.push(record);
    // A later run has begun to replace the results. An empty fingerprint is only its failure.
    else if (fingerprint) throw unfinishedError(folder);
  }
  return state.failedRerun ? [...state.failedRerun.steps] : records;
}

/** The last record of each step that has ever run in a folder, whatever is going on there now. */
export async function lastRecordsIn(folder: string): Promise<Records> {
  const state = await readState(await CheckpointFolder.open(usualCheckpointDir(absoluteLocation(folder))));
  return state?.steps ?? {};
}

export function recordsInHistory(id: string): Promise<StepRecord[]> {
  return withServer({}, async (server) => {
    const run = await server.find(id);
    if (!run) throw new PlanError(`There is no folder or run '${id}'.`, "Give a run's output folder, or its id.");
    if (isOpen(run)) throw unfinishedError(id);
    const { steps } = await server.historyOf(run);
    return steps.map(({ record }) => record);
  });
}
