/** An ensemble is one more axis of a sweep, and a step after its variants for each combination of the other axes. */
import type { Catalogue } from '../definition/catalogue';
import { splitStepKey, staticInput } from '../definition/configure';
import { keysOf } from '../definition/description';
import { parseReference } from '../definition/references';
import { namesOf, type Plan, type Step } from '../definition/schema';
import { PlanError } from '../plan-error';
import { combinationsOf, type Axis } from './axes';
import { groupName, variantName } from './names';
import { sourcesOf, type Dependence } from './sharing';

/** The input that seeds a member, and its column in sweep.csv. */
const MEMBER = 'member';

const BODY_TESTS = 'testBodies';

export const ENSEMBLE_STEP = { name: 'ensemble', agent: 'EnsembleAgent' } as const;

export const REPORT_STEP = { name: 'report', agent: 'ReportAgent' } as const;

export const GIS_STEP = { name: 'export_gis', agent: 'GISExportAgent' } as const;

/** A step of the sweep itself, which exports an ensemble's median as the plan's own step does one model. */
export interface EnsembleGis {
  name: string;
  options: Record<string, unknown>;
  /** By input, where the members' results have its value. */
  sources: Record<string, string[]>;
}

/** A step of the sweep itself, which reports on an ensemble as the plan's own report does on one model. */
export interface EnsembleReport {
  name: string;
  /** Those of the plan's report, such as its title. */
  options: Record<string, unknown>;
  /** The members' steps that lead up to the model. */
  steps: string[];
}

/** Numbers the members on every step that takes a number. `usedKeys` are those that the caller sets or varies. */
export function memberAxis(size: number, plan: Plan, catalogue: Catalogue, usedKeys: readonly string[]): Axis {
  const seeded = plan.steps.filter((step) => keysOf(catalogue.describe(step)?.input ?? {}).includes(MEMBER));
  if (seeded.length === 0) {
    throw new PlanError(
      `No step of '${plan.name}' takes the input '${MEMBER}', so an ensemble's members would all be the same.`,
      'Use a plan with a built-in inversion, such as the preset invert2d or invert3d. To compare settings in this one, use --vary.',
    );
  }
  const configKeys = namesOf(seeded).map((name) => `${name}.${MEMBER}`);
  const taken = usedKeys.find((key) => key === MEMBER || configKeys.includes(key));
  if (taken) throw new PlanError(`An ensemble numbers its own members, and '${taken}' is given too.`, 'Leave it out.');
  const tests = usedKeys.find((key) => namesOf(seeded).some((name) => key === `${name}.${BODY_TESTS}`));
  if (tests) {
    throw new PlanError(
      `'${tests}' cannot go with an ensemble, since each member names its bodies for itself.`,
      'Test the bodies in a plain run, with mtflow run.',
    );
  }
  return { key: MEMBER, configKeys, values: Array.from({ length: size }, (_, index) => index + 1) };
}

const EVALUATING_AGENT = 'InversionEvaluationAgent';

/** These only show one model, and the ensemble's own steps show them all. */
const SHOWING_AGENTS = [EVALUATING_AGENT, GIS_STEP.agent];

/** The steps that a member runs: no report, and none that shows its model unless the caller sets it or a later step reads it. */
export function stepsOfMembers(plan: Plan, usedKeys: readonly string[]): string[] {
  const names = namesOf(plan.steps);
  const wanted = new Set(usedKeys.map((key) => splitStepKey(key)?.stepName));
  const kept: string[] = [];
  for (const [index, step] of [...plan.steps.entries()].reverse()) {
    const isShowing = SHOWING_AGENTS.includes(step.agent) && !wanted.has(step.name);
    if (isShowing || step.agent === REPORT_STEP.agent) continue;
    kept.unshift(step.name);
    for (const source of sourcesOf(step, names.slice(0, index))) wanted.add(source);
  }
  return kept;
}

/** The last step that makes a model which differs from member to member. */
export function memberModelStep(plan: Plan, members: Axis, dependence: Dependence, catalogue: Catalogue): string {
  function makesModel(step: Step): boolean {
    const { input = {}, output = {} } = catalogue.describe(step) ?? {};
    return keysOf(output).includes('inversion') && !keysOf(input).includes('inversion');
  }
  const step = plan.steps.findLast((one) => makesModel(one) && dependence.get(one.name)!.includes(members));
  if (step) return step.name;
  throw new PlanError(
    `No step of '${plan.name}' inverts the members, so there would be no models to combine.`,
    'Use a plan that runs its solver, such as the preset invert2d.',
  );
}

/** The step that combines each ensemble, and the variants that are its members. Other settings make another ensemble. */
export function ensemblesOf(varied: readonly Axis[], members: Axis): { name: string; members: string[] }[] {
  const keys = [...varied, members].map(({ key }) => key);
  return combinationsOf(varied).map((values) => ({
    name: groupName(ENSEMBLE_STEP.name, values, keys),
    members: members.values.map((member) => variantName({ ...values, [members.key]: member })),
  }));
}

/** What the plan sets for the pictures of one model, as far as the ensemble takes it too. `plan` is that of one of the members. */
export function lookOf(plan: Plan, catalogue: Catalogue): Record<string, unknown> {
  const step = plan.steps.findLast(({ agent }) => agent === EVALUATING_AGENT);
  const agent = step && catalogue.describe(step);
  const given = agent ? Object.entries(staticInput(step, plan.config, agent)) : [];
  const taken = keysOf(catalogue.describe(ENSEMBLE_STEP)?.input ?? {});
  return Object.fromEntries(given.filter(([key]) => taken.includes(key)));
}

/** Undefined where the plan exports nothing. `plan` is that of one of the members. */
export function gisOf(
  ensembleName: string,
  plan: Plan,
  modelStep: string,
  catalogue: Catalogue,
): EnsembleGis | undefined {
  const step = plan.steps.findLast(({ agent }) => agent === GIS_STEP.agent);
  const agent = step && catalogue.describe(step);
  if (!agent) return undefined;
  const names = namesOf(plan.steps);
  const beforeModel = names.slice(0, names.indexOf(modelStep));
  const sources = Object.entries(step.input ?? {}).flatMap(([key, value]) => {
    const [root, ...path] = (typeof value === 'string' && parseReference(value)) || [];
    return root === 'steps' && beforeModel.includes(path[0]!) ? [[key, path] as const] : [];
  });
  const name = ensembleName.replace(ENSEMBLE_STEP.name, GIS_STEP.name);
  return { name, options: staticInput(step, plan.config, agent), sources: Object.fromEntries(sources) };
}

/** Undefined where the plan writes no report. `plan` is that of one of the members. */
export function reportOn(
  ensembleName: string,
  plan: Plan,
  modelStep: string,
  catalogue: Catalogue,
): EnsembleReport | undefined {
  const step = plan.steps.findLast(({ agent }) => agent === REPORT_STEP.agent);
  const agent = step && catalogue.describe(step);
  if (!agent) return undefined;
  const options = staticInput(step, plan.config, agent);
  delete options.results;
  const names = namesOf(plan.steps);
  const name = ensembleName.replace(ENSEMBLE_STEP.name, REPORT_STEP.name);
  return { name, options, steps: names.slice(0, names.indexOf(modelStep)) };
}
