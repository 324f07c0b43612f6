/** What the user has edited since a run, so that its results no longer show it. */
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { RunPointer } from '../../../plan/protocol/requests';
import { isRecord } from '../../../plan/results/artifact';
import { configAskedIn } from '../../../plan/results/shown-config';
import { canonicalJson } from '../../../plan/resume/canonical';
import { sha256 } from '../../../store/artifacts/store';
import { isAboutTheData } from '../../shared/steps';
import { hasShifts, isStudioKey } from '../project/plan-file';
import type { Snapshot } from '../project/snapshot';
import { TABLE_FILES } from '../project/tables';
import type { Services } from '../services';

interface Asked {
  plan?: unknown;
  config?: Record<string, unknown>;
  vary?: Record<string, unknown>;
}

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
  async function hasChanged(table: keyof typeof TABLE_FILES): Promise<boolean> {
    const file = path.join(project!.folder, TABLE_FILES[table]);
    if (!Object.values(config).includes(file)) return hasShifts(snapshot.edits);
    const read = inputs.find(({ key }) => key === table);
    return read !== undefined && read.sha256 !== sha256(await readFile(file));
  }
  return [
    ...((await hasChanged('masks')) ? ['the masks'] : []),
    ...((await hasChanged('factors')) ? ['the static shifts'] : []),
    ...changedSettings(asked, Object.keys(asked.vary ?? {}), snapshot),
  ];
}
