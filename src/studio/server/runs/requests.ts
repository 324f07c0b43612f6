/** A survey's plan file as something to launch. */
import { existsSync } from 'node:fs';
import path from 'node:path';
import { shellWord } from '../../../client/shell-word';
import type { LaunchRequest } from '../../../client/launch/request';
import { prepareRun } from '../../../client/prepare/run';
import { prepareSweep } from '../../../client/prepare/sweep';
import { surveyNames } from '../../../plan/protocol/naming';
import { pluginsFor } from '../installed';
import type { Project } from '../project/project';
import type { Snapshot } from '../project/snapshot';
import type { Launch } from '../routes/schemas';

const isSweep = ({ vary = {}, ensemble }: Launch): boolean => ensemble !== undefined || Object.keys(vary).length > 0;

export const plainRunFolder = ({ folder }: Project, { plan }: Snapshot): string =>
  path.join(folder, surveyNames([plan.name])[0]!);

function outputDirFor(project: Project, snapshot: Snapshot, launch: Launch): string {
  return plainRunFolder(project, snapshot) + (isSweep(launch) ? '-sweep' : '');
}

/** The folder of the plain run, if a sweep may take steps from it. */
function reusedFolder(project: Project, snapshot: Snapshot, launch: Launch): string | undefined {
  const folder = plainRunFolder(project, snapshot);
  return isSweep(launch) && launch.resume && existsSync(folder) ? folder : undefined;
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
  return (await prepareSweep({ ...spec, vary, ensemble, reuse: reusedFolder(project, snapshot, launch) })).request;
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
  const reused = reusedFolder(project, snapshot, launch);
  if (reused) words.push('--reuse', reused);
  if (resume) words.push('--resume');
  if (approve) words.push('--approve');
  return words.map(shellWord).join(' ');
}
