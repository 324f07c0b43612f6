/** What the user has edited since a run, so that its results no longer show it. */
import path from 'node:path';
import { localFiles } from '../../../client/local-files';
import { splitStepKey } from '../../../plan/definition/configure';
import { pathsIn } from '../../../plan/definition/description';
import type { RunPointer } from '../../../plan/protocol/requests';
import { isRecord } from '../../../plan/results/artifact';
import type { Provenance } from '../../../plan/results/provenance';
import { configAskedIn, type Asked } from '../../../plan/results/shown-config';
import { canonicalJson } from '../../../plan/resume/canonical';
import { sha256 } from '../../../store/artifacts/store';
import { isAboutTheData } from '../../shared/steps';
import { hasShifts, isStudioKey } from '../project/plan-file';
import type { Snapshot } from '../project/snapshot';
import { TABLE_FILES } from '../project/tables';
import type { Services } from '../services';

/** A run of another preset is held only to the settings about the data. What a sweep varies is held to none. */
function changedSettings(asked: Asked, varied: readonly string[], { plan, edits }: Snapshot): string[] {
  const then = configAskedIn(asked);
  const isSamePlan = isRecord(asked.plan) && asked.plan.name === plan.name;
  const isOfTables = (key: string) => /\.(masks|factors|estimateRest|skipAbsentStations)$/.test(key);
  const counts = (key: string) =>
    (isSamePlan || isAboutTheData(key)) && !isStudioKey(plan, key) && !isOfTables(key) && !varied.includes(key);
  const differs = (key: string) => canonicalJson(then[key] ?? null) !== canonicalJson(edits.settings[key] ?? null);
  return Object.keys({ ...then, ...edits.settings }).filter((key) => counts(key) && differs(key));
}

const FILE_WORDS: Record<string, string> = {
  path: 'the field files',
  masks: 'the masks',
  factors: 'the static shifts',
};

/** Whether some paths now hold other files than those that were read. A file that was too large to read has no hash. */
async function haveChanged(paths: readonly string[], read: Provenance['inputs']): Promise<boolean> {
  const hashes = new Map(read.map((file) => [file.name, file.sha256]));
  const present = await localFiles(paths).catch(() => []);
  if (present.length !== hashes.size) return true;
  for (const file of present) {
    const then = hashes.get(file.name);
    if (then !== '' && then !== sha256(await file.read())) return true;
  }
  return false;
}

/** Empty too for a run that has nothing to do with any open survey's edits. A variant's are those of its sweep. */
export async function changesSince(pointer: RunPointer, services: Services): Promise<string[]> {
  const { projects, runs } = services;
  const run = await runs.describe(pointer);
  if (run.parentExecution) return changesSince(run.parentExecution as RunPointer, services);
  const { server, products } = await runs.open();
  const asked: Asked = (await server.historyOf(run)).request ?? {};
  const config = configAskedIn(asked);
  const project = projects.editedFor(config);
  if (!project) return [];

  const snapshot = await project.current();
  const inputs = await products.inputsOf(run);
  const changed = new Set<string>();
  for (const [key, value] of Object.entries(config)) {
    const inputKey = splitStepKey(key)?.inputKey ?? key;
    const read = inputs.filter((file) => file.key === inputKey);
    if (read.length > 0 && (await haveChanged(pathsIn(value), read))) changed.add(inputKey);
  }
  const tookShifts = Object.values(config).includes(path.join(project.folder, TABLE_FILES.factors));
  if (!tookShifts && hasShifts(snapshot.edits)) changed.add('factors');
  return [
    ...[...changed].map((key) => FILE_WORDS[key] ?? `the file of ${key}`),
    ...changedSettings(asked, Object.keys(asked.vary ?? {}), snapshot),
  ];
}
