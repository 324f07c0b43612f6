/** From a sweep's request to its child runs. The client and the worker both ask here, so they cannot disagree. */
import { productsOf } from '../results/products';
import { resolvePlan, type Catalogue } from '../definition/catalogue';
import { checkedPlan, checkValues, type CheckOptions } from '../definition/check';
import { settingsOfStep, splitStepKey } from '../definition/configure';
import { namesOf, type Plan } from '../definition/schema';
import { PlanError } from '../plan-error';
import type { RunPointer, RunRequest } from '../protocol/requests';
import { axesOf, checkGridSize, configOf, combinationsOf, type Axis } from './axes';
import {
  lookOf,
  ENSEMBLE_STEP,
  ensemblesOf,
  gisOf,
  memberAxis,
  memberModelStep,
  reportOn,
  stepsOfMembers,
  type EnsembleGis,
  type EnsembleReport,
} from './ensemble';
import { groupName, variantName, type Values } from './names';
import { dependenceOf, type Dependence } from './sharing';

type Config = Record<string, unknown>;

/** A child run of a sweep: a variant, or a run of the steps that some variants share. */
export interface SweepRun {
  name: string;
  /** Of the axes that its steps depend on. */
  values: Values;
  /** What it adds to the config. A shared run has that of its first variant. */
  config: Config;
  /** The steps that it runs itself. */
  steps: string[];
  /** The shared runs from which it takes its other steps. */
  after: string[];
  /** Its part of the plan: its own steps, and those that it takes from others. Absent where that is all. */
  only?: string[];
}

/** A step of the sweep itself, which combines some of its variants. */
export interface Ensemble {
  name: string;
  members: string[];
  /** The members' step whose models it combines. */
  modelStep: string;
  /** What is set for the step. */
  options: Config;
  gis?: EnsembleGis;
  report?: EnsembleReport;
}

export interface SweepLayout {
  /** Those that are varied, in the order given. */
  keys: string[];
  /** The plan's. */
  stepNames: string[];
  /** What every child run is given. */
  config: Config;
  /** Each comes after those that it takes steps from. */
  shared: SweepRun[];
  variants: SweepRun[];
  ensembles: Ensemble[];
}

interface Reuse {
  layout: SweepLayout;
  earlier: Record<string, RunPointer>;
  reusable?: RunRequest['records'];
}

export interface SweepSpec {
  plan: unknown;
  config: Config;
  force?: readonly string[];
  vary: Record<string, readonly unknown[]>;
  ensemble?: number;
}

/** The steps that depend on just these axes. */
interface StepGroup {
  axes: Axis[];
  steps: string[];
}

const isWithin = (some: readonly Axis[], all: readonly Axis[]): boolean => some.every((axis) => all.includes(axis));

const valuesOn = (axes: readonly Axis[], values: Values): Values =>
  Object.fromEntries(axes.map(({ key }) => [key, values[key]]));

/** Those with fewer axes come first. */
function groupSteps(dependence: Dependence): StepGroup[] {
  const groups = new Map<string, StepGroup>();
  for (const [step, axes] of dependence) {
    const id = axes.map(({ key }) => key).join();
    const group = groups.get(id) ?? { axes, steps: [] };
    groups.set(id, { axes, steps: [...group.steps, step] });
  }
  return [...groups.values()].sort((a, b) => a.axes.length - b.axes.length);
}

function runsOf(axes: readonly Axis[], dependence: Dependence): Pick<SweepLayout, 'shared' | 'variants'> {
  const keys = axes.map(({ key }) => key);
  const allSteps = [...dependence.keys()];
  const groups = groupSteps(dependence);
  const sharedGroups = groups.filter((group) => group.axes.length < axes.length);
  const nameFor = (group: StepGroup, values: Values) => groupName('shared', valuesOn(group.axes, values), keys);

  function sharedRun(group: StepGroup, values: Values): SweepRun {
    const upToLast = allSteps.slice(0, allSteps.indexOf(group.steps.at(-1)!) + 1);
    const only = upToLast.filter((step) => isWithin(dependence.get(step)!, group.axes));
    const sources = sharedGroups.filter((other) => other !== group && only.includes(other.steps[0]!));
    return {
      name: nameFor(group, values),
      values: valuesOn(group.axes, values),
      config: configOf(values, axes),
      steps: group.steps,
      after: sources.map((source) => nameFor(source, values)),
      only,
    };
  }

  const grid = combinationsOf(axes);
  const shared = sharedGroups.flatMap((group) =>
    combinationsOf(group.axes).map((values) => sharedRun(group, { ...grid[0], ...values })),
  );
  const variants = grid.map((values) => ({
    name: variantName(values),
    values,
    config: configOf(values, axes),
    steps: groups.find((group) => !sharedGroups.includes(group))?.steps ?? [],
    after: sharedGroups.map((group) => nameFor(group, values)),
  }));
  return { shared, variants };
}

/** Keys and values that are each distinct can still join into one name, as `a=1_b` with `c` and `a=1` with `b_c` do. */
function checkFolders(runs: readonly SweepRun[]): void {
  const folders = new Set<string>();
  for (const { name } of runs) {
    if (folders.has(name.toLowerCase())) {
      throw new PlanError(`Two runs of the sweep would have the folder ${name}.`, 'Rename one of the keys.');
    }
    folders.add(name.toLowerCase());
  }
}

/** `--set ensemble.KEY` and `--force ensemble` are for the sweep's own steps, and not for the plan's. */
function withoutEnsembleStep(spec: SweepSpec): SweepSpec {
  if (spec.ensemble === undefined) return spec;
  const kept = Object.entries(spec.config).filter(([key]) => splitStepKey(key)?.stepName !== ENSEMBLE_STEP.name);
  const force = spec.force?.filter((step) => step !== ENSEMBLE_STEP.name);
  return { ...spec, config: Object.fromEntries(kept), force };
}

function ensembleOptionsIn(config: Config, catalogue: Catalogue): Config {
  const options = settingsOfStep(config, ENSEMBLE_STEP.name);
  const agent = catalogue.describe(ENSEMBLE_STEP);
  if (agent) checkValues(options, agent, `Step '${ENSEMBLE_STEP.name}' (${agent.name})`);
  return options;
}

/** Lays a sweep out, and gives each variant's checked plan with it. One variant that cannot work refuses them all. */
export function layOutSweep(
  given: SweepSpec,
  catalogue: Catalogue,
  options: CheckOptions = {},
): { layout: SweepLayout; plans: Plan[] } {
  const { vary, ensemble: size, config, force } = withoutEnsembleStep(given);
  const counts = Object.values(vary).map((values) => values.length);
  checkGridSize(size === undefined ? counts : [...counts, size]);

  const plan = resolvePlan(given.plan, catalogue.presets);
  const usedKeys = Object.keys({ ...config, ...vary });
  const members = size === undefined ? undefined : memberAxis(size, plan, catalogue, usedKeys);
  const varied = axesOf(vary, config);
  const axes = members ? [...varied, members] : varied;
  const plans = combinationsOf(axes).map((values) =>
    checkedPlan({ plan, force, config: { ...config, ...configOf(values, axes) } }, catalogue, options),
  );

  const dependence = dependenceOf(plans[0]!, axes, catalogue);
  const only = members && stepsOfMembers(plans[0]!, usedKeys);
  const runs = runsOf(axes, new Map([...dependence].filter(([step]) => only?.includes(step) ?? true)));
  const { shared } = runs;
  const variants = runs.variants.map((variant) => ({ ...variant, ...(only && { only }) }));
  checkFolders([...shared, ...variants]);
  const keys = axes.map(({ key }) => key);
  const layout = { keys, stepNames: namesOf(plan.steps), config, shared, variants, ensembles: [] };
  if (!members) return { layout, plans };

  const modelStep = memberModelStep(plan, members, dependence, catalogue);
  const set = ensembleOptionsIn(given.config, catalogue);
  const ensembles = ensemblesOf(varied, members).map((ensemble) => {
    const ofMember = plans[namesOf(variants).indexOf(ensemble.members[0]!)]!;
    const options = { ...lookOf(ofMember, catalogue), ...set };
    const gis = gisOf(ensemble.name, ofMember, modelStep, catalogue);
    return { ...ensemble, modelStep, options, gis, report: reportOn(ensemble.name, ofMember, modelStep, catalogue) };
  });
  return { layout: { ...layout, ensembles }, plans };
}

/**
 * What one run of a sweep may reuse. Of two records of a step only the later is tried, so a variant that has run before
 * keeps to its own.
 */
export function reuseFor(
  run: SweepRun,
  { layout, earlier, reusable }: Reuse,
): Pick<RunRequest, 'previousRun' | 'records'> {
  const previousRun = earlier[run.name];
  return { previousRun, records: !previousRun || layout.shared.includes(run) ? reusable : undefined };
}

/** What one run of a sweep is started with. `child` is what they all have in common. */
export function requestFor(run: SweepRun, child: RunRequest): RunRequest {
  const request = {
    ...child,
    config: { ...child.config, ...run.config, outputDir: `${String(child.config?.outputDir)}/${run.name}` },
    force: child.force?.filter((step) => run.steps.includes(step)),
  };
  // A part of the plan need not have what the whole produces.
  const { only } = run;
  return only ? { ...request, only, acceptance: productsOf(only, child.acceptance ?? []) } : request;
}
