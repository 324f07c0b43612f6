/** Asks again for what a run was asked, with the survey's masks and shifts as they are now. */
import { isOwnRun } from '../../../client/connection/own-runs';
import { prepareResume, resumeUnproven, type ResumeSpec } from '../../../client/prepare/resume';
import { parsePlan } from '../../../plan/definition/schema';
import { pointerTo, type RunPointer } from '../../../plan/protocol/requests';
import { configAskedIn } from '../../../plan/results/shown-config';
import { planFor, settingsOf } from '../project/plan-file';
import type { Services } from '../services';
import { withShifts } from './assistant-request';

/** A run that had no shifts has neither their table nor, in some presets, a step for them. */
async function withPresentEdits(spec: ResumeSpec, { projects, runs }: Services): Promise<ResumeSpec> {
  const project = projects.editedFor(configAskedIn(spec));
  if (!project) return spec;
  if (spec.request !== undefined) return withShifts(project, spec, runs);
  if (typeof spec.plan !== 'object' || !projects.editedFor(configAskedIn({ plan: spec.plan }))) return spec;
  const plan = parsePlan(spec.plan);
  const { edits } = await project.current();
  return { ...spec, plan: planFor(plan, { ...edits, settings: settingsOf(plan) }, project) };
}

/** A variant or a survey is resumed with the run that it is part of. */
export async function resume(pointer: RunPointer, services: Services): Promise<RunPointer> {
  const { runs, installed } = services;
  const { server } = await runs.open();
  const run = await runs.describe(pointer);
  if (run.parentExecution) return resume(pointerTo(run.parentExecution as RunPointer), services);
  if (!(await isOwnRun(server, run))) return resumeUnproven(server, run);
  const adjust = (spec: ResumeSpec) => withPresentEdits(spec, services);
  return runs.start(await prepareResume(server, run, { plugins: installed.plugins, adjust }));
}
