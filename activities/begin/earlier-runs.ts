/** What a resume may reuse. */
import type { RunSettings } from '../../src/plan/protocol/messages';
import type { RunPointer, RunRequest } from '../../src/plan/protocol/requests';
import { readState } from '../../src/plan/results/publisher';
import { latestRecords, type Records } from '../../src/plan/resume/records';
import type { StepRecord } from '../../src/plan/resume/reuse';
import type { Store } from '../../src/store/artifacts/store';
import { CheckpointFolder } from '../../src/store/output/run-folder';
import type { Owner } from '../../src/trust/owner';
import type { Environment } from '../environment';
import { historyOf, precedingRun } from '../runs';

/** How many runs back to look for a step that the latest ones never reached. */
const MAX_RUNS_BACK = 20;

/** Goes back from one run to the one that it resumed, until each step has a record. */
async function recordsInHistories(
  latest: RunPointer | undefined,
  stepNames: readonly string[],
  owner: Owner | undefined,
): Promise<StepRecord[]> {
  const records: StepRecord[] = [];
  let run = latest;
  for (let back = 0; run && back < MAX_RUNS_BACK; back++) {
    const history = await historyOf(run, owner);
    if (!history) break;
    records.push(...history.steps.map(({ record }) => record));
    const found = new Set(records.map(({ step }) => step));
    if (stepNames.every((name) => found.has(name))) break;
    run = history.request?.previousRun;
  }
  return records;
}

/** The latest record of each step: from earlier runs' histories, and from workflow_state.json where those have expired. */
export async function earlierRecords(
  request: Pick<RunRequest, 'previousRun' | 'records'>,
  checkpointDir: string | null,
  stepNames: readonly string[],
  { store, owner }: Environment,
): Promise<Records> {
  const state = checkpointDir === null ? null : await readState(await CheckpointFolder.open(checkpointDir));
  const uploaded = request.records ? await store.getJson<Records>(request.records) : {};
  const latestRun = request.previousRun ?? (await precedingRun()) ?? state ?? undefined;
  return latestRecords([
    ...Object.values(state?.steps ?? {}),
    ...Object.values(uploaded),
    ...(await recordsInHistories(latestRun, stepNames, owner)),
  ]);
}

let lastLoaded: { hash: string; records: Records } | undefined;

/** The earlier records as the run stored them when it began. Its every step asks for the same, so the last are kept. */
export async function priorRecords({ prior }: RunSettings, store: Store): Promise<Records> {
  if (!prior) return {};
  if (lastLoaded?.hash !== prior.$artifact) {
    lastLoaded = { hash: prior.$artifact, records: await store.getJson<Records>(prior) };
  }
  return lastLoaded.records;
}
