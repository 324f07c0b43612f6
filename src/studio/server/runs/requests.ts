/** A survey's plan file as something to launch. */
import path from 'node:path';
import { shellWord } from '../../../client/shell-word';
import type { LaunchRequest } from '../../../client/launch/request';
import { prepareRun } from '../../../client/prepare/run';
import { prepareSweep } from '../../../client/prepare/sweep';
import type { Plan } from '../../../plan/definition/schema';
import { PlanError } from '../../../plan/plan-error';
import { surveyNames } from '../../../plan/protocol/naming';
import { pluginsFor } from '../installed';
import { hasShifts } from '../project/plan-file';
import type { Project } from '../project/project';
import type { Projects } from '../project/projects';
import type { Snapshot } from '../project/snapshot';
import { TABLE_FILES } from '../project/tables';
import type { Launch } from '../routes/schemas';

export const isSweep = ({ vary = {}, ensemble }: Launch): boolean =>
  ensemble !== undefined || Object.keys(vary).length > 0;

export function outputDirFor({ folder }: Project, { plan }: Snapshot, launch: Launch): string {
  const [name] = surveyNames([plan.name]);
  return path.join(folder, isSweep(launch) ? `${name}-sweep` : name!);
}

export async function planRequest(
  project: Project,
  launch: Launch,
  { dryRun }: { dryRun: boolean },
): Promise<LaunchRequest> {
  const snapshot = await project.current();
  const { plan } = snapshot;
  const { resume, approve, vary = {}, ensemble } = launch;
  const outputDir = outputDirFor(project, snapshot, launch);
  const plugins = pluginsFor(plan, project.installed);
  const spec = { plan, plugins, outputDir, resume, approve, dryRun, attended: true };
  if (!isSweep(launch)) return (await prepareRun(spec)).request;
  for (const [key, values] of Object.entries(vary)) {
    for (const value of values) await project.checkSettings({ [key]: value }, plan);
  }
  return (await prepareSweep({ ...spec, vary, ensemble })).request;
}

/** A run that had no shifts names no table of them, so its resume would take the new masks and not the new shifts. */
export async function checkTakesShifts({ input }: LaunchRequest, projects: Projects): Promise<void> {
  const plan = input.plan as Partial<Plan> | undefined;
  const named = Object.values({ ...plan?.config, ...input.config });
  for (const { id, folder } of projects.list()) {
    const takes = (table: string) => named.includes(path.join(folder, table));
    if (!takes(TABLE_FILES.masks) || takes(TABLE_FILES.factors)) continue;
    if (!hasShifts((await projects.get(id).current()).edits)) continue;
    throw new PlanError(
      'You have set static shifts since this run, and it would not use them.',
      'Start it from the Plan screen, which reuses all that has not changed.',
    );
  }
}

/** The command that does what the studio would. */
export function commandFor(project: Project, snapshot: Snapshot, launch: Launch): string {
  const { resume, approve, vary = {}, ensemble } = launch;
  const words = ['mtflow', isSweep(launch) ? 'sweep' : 'run', project.planFile];
  words.push('--out', outputDirFor(project, snapshot, launch));
  for (const [key, values] of Object.entries(vary)) {
    words.push('--vary', `${key}=${values.map((value) => JSON.stringify(value)).join(',')}`);
  }
  if (ensemble !== undefined) words.push('--ensemble', String(ensemble));
  for (const plugin of pluginsFor(snapshot.plan, project.installed)) words.push('--plugin', plugin);
  if (resume) words.push('--resume');
  if (approve) words.push('--approve');
  return words.map(shellWord).join(' ');
}
