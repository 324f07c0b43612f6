/** Whatever this worker can tell, before step one, will keep a step from running. */
import { staticInput } from '../../src/plan/definition/configure';
import { pathsIn } from '../../src/plan/definition/description';
import { referencesIn } from '../../src/plan/definition/references';
import { namesOf, type Plan, type Step } from '../../src/plan/definition/schema';
import { hasHint, hintOf, messageOf, PlanError } from '../../src/plan/plan-error';
import type { RunSettings } from '../../src/plan/protocol/messages';
import { isS3 } from '../../src/store/buckets/bucket';
import { findFiles } from '../../src/store/input/find-files';
import { joinLocation } from '../../src/store/locations';
import { OutputFolder } from '../../src/store/output/output-folder';
import { isInside, resolveLinks } from '../../src/store/paths';
import type { Environment } from '../environment';
import { checkPlanRules } from '../registry/input-rules';

/** A run replaces and removes what is in its steps' folders, so its input must not be there. */
async function checkInputsLieElsewhere(
  fileValues: readonly unknown[],
  stepNames: readonly string[],
  { outputDir, baseDir }: RunSettings,
  { roots }: Environment,
): Promise<void> {
  if (outputDir === null || isS3(outputDir)) return;
  const realOutputDir = await resolveLinks(outputDir);
  for (const given of fileValues.flat()) {
    if (typeof given !== 'string' || isS3(given)) continue;
    const real = await resolveLinks(roots.absolute(given, baseDir));
    const step = stepNames.find((name) => isInside(joinLocation(realOutputDir, name), real));
    if (step) {
      throw new PlanError(
        `The input ${given} is in the folder that step '${step}' of this run writes to.`,
        'Choose another output folder.',
      );
    }
  }
}

/**
 * A mistyped path must not cost a finished folder its results. With nothing to lose it is left for the step to report,
 * since an earlier step may yet make the file.
 */
async function checkInputsExist(
  fileValues: readonly unknown[],
  { outputDir, baseDir, uploads }: RunSettings,
  { roots, store }: Environment,
): Promise<void> {
  if (outputDir === null) return;
  const folder = await OutputFolder.open(outputDir, store);
  if ((await folder.publishedSteps()).length === 0) return;
  for (const value of fileValues) {
    if (uploads?.[JSON.stringify(value)]) continue;
    try {
      await findFiles(pathsIn(value), roots, baseDir);
    } catch (error) {
      if (!hasHint(error)) throw error;
      throw new PlanError(messageOf(error), `${hintOf(error)} The earlier results in ${outputDir} are untouched.`);
    }
  }
}

/** For each input, the agent whose result it refers to; empty if it refers to none. */
function sourcesOf(step: Step, plan: Plan): Record<string, string> {
  const sources: Record<string, string> = {};
  for (const [key, value] of Object.entries(step.input ?? {})) {
    const [, sourceName] = referencesIn(value)[0] ?? [];
    sources[key] = plan.steps.find(({ name }) => name === sourceName)?.agent ?? '';
  }
  return sources;
}

export async function checkReady(plan: Plan, settings: RunSettings, env: Environment): Promise<void> {
  const { registry } = env;
  checkPlanRules(plan, registry);
  const fileValues: unknown[] = [];
  const requiredFileValues: unknown[] = [];
  // A step on another task queue is another worker's to judge.
  for (const step of plan.steps.filter(({ taskQueue }) => !taskQueue)) {
    // These two throw if this worker lacks the agent or the closure.
    const agent = registry.agentFor(plan.name, step);
    if (step.inputFn) registry.closureFor(plan.name, step.name);

    const description = registry.describe(agent);
    const input = staticInput(step, plan.config, description);
    const named = Object.keys(description.fileInputs).map((key) => input[key]);
    fileValues.push(...named);
    if (!step.required) continue;
    requiredFileValues.push(...named);
    await agent.checkReady?.({ input, sources: sourcesOf(step, plan) });
  }
  await checkInputsLieElsewhere(fileValues, namesOf(plan.steps), settings, env);
  await checkInputsExist(requiredFileValues, settings, env);
}
