/** A request in words, with the survey's edits and the inputs that were picked, as something to launch. */
import path from 'node:path';
import type { LaunchRequest } from '../../../client/launch/request';
import { prepareAssist, type AssistSpec } from '../../../client/prepare/assist';
import { rolesOf } from '../../../plan/assistant/profile';
import { pathsNamedIn } from '../../../plan/assistant/request';
import { isWorkflow } from '../../../plan/assistant/request-config';
import { PlanError } from '../../../plan/plan-error';
import { isAboutTheData, STATIC_SHIFT, STUDIO_ROLES } from '../../shared/steps';
import { hasShifts, tableConfig } from '../project/plan-file';
import type { Project } from '../project/project';
import type { Ask } from '../routes/schemas';
import type { RunLink } from './run-link';

/** The assistant calls its steps by their agents' usual names. */
const STEPS = { qc: 'qc', shift: 'static_shift' };

/** Every file comes from a picker, and lies in a folder that is open. */
async function checkInputs(project: Project, { request, inputs }: Ask): Promise<void> {
  const [named] = pathsNamedIn(request);
  if (named) {
    throw new PlanError(
      `The request names ${named.path}, but here it is about the survey that is open.`,
      'Leave the path out, and pick any other file under the request.',
    );
  }
  const roles = project.installed.profiles.flatMap(rolesOf).filter(({ name }) => !STUDIO_ROLES.includes(name));
  const unknown = Object.keys(inputs).find((key) => !roles.some(({ name }) => name === key));
  if (unknown !== undefined) throw new PlanError(`No assistant takes an input '${unknown}'.`, 'Reload the page.');
  await project.checkOpen(Object.values(inputs).flatMap((value) => value ?? []));
}

/** A route that leaves static shift to its solver applies the user's factors, and estimates no others. */
export async function withShifts<Spec extends AssistSpec>(project: Project, spec: Spec, runs: RunLink): Promise<Spec> {
  if (!hasShifts((await project.current()).edits)) return spec;
  const { steps } = await runs.preview(await prepareAssist({ ...spec, dryRun: true }));
  const method = steps.some(({ agent }) => agent === STATIC_SHIFT) ? {} : { [`${STEPS.shift}.method`]: 'none' };
  return { ...spec, config: { ...spec.config, ...tableConfig(project.folder, STEPS.qc, STEPS.shift), ...method } };
}

export async function assistantRequest(project: Project, ask: Ask, runs: RunLink): Promise<LaunchRequest> {
  await checkInputs(project, ask);
  const { inputs, ...asked } = ask;
  const { edits } = await project.current();
  const settings = Object.entries(edits.settings).filter(([key]) => isAboutTheData(key));
  const config = {
    ...Object.fromEntries(settings),
    ...inputs,
    ...tableConfig(project.folder, STEPS.qc, undefined),
    path: project.survey,
  };
  // A run with plug-ins goes on only while the studio is open.
  const plugins = isWorkflow(asked.profile) ? [] : project.installed.plugins;
  const outputDir = path.join(project.folder, 'asked');
  const spec = { ...asked, config, plugins, outputDir, attended: true, resume: true };
  return prepareAssist(await withShifts(project, spec, runs));
}
