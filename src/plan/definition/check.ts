/** Rules out, before step one, everything that can be known to fail. */
import * as z from 'zod';
import { PlanError } from '../plan-error';
import { isArtifact } from '../results/artifact';
import { didYouMean, nearMiss } from '../suggestions';
import { resolvePlan, type Catalogue } from './catalogue';
import { checkReferences } from './check-references';
import { configure, staticInput } from './configure';
import { takesAnyKey, keysOf, withItemsApart, type AgentDescription } from './description';
import { referencesIn } from './references';
import { namesOf, type Plan, type Step } from './schema';
import { checkKeys, parseOrExplain } from './validation';

export interface CheckOptions {
  /** A script's config may hold keys for its own use, so there only a near miss of a known key is refused. */
  lenientConfig?: boolean;
  /** Other workers may have agents that are not known here. */
  unknownAgents?: boolean;
}

/** Checks each value by itself, against the agent's schema as plain data. */
export function checkValues(values: Record<string, unknown>, agent: AgentDescription, subject: string): void {
  const whereListed = `mtflow agents ${agent.name} lists its inputs.`;
  if (!takesAnyKey(agent.input)) checkKeys(Object.keys(values), keysOf(agent.input), subject);
  for (const [key, value] of Object.entries(values)) {
    const schema = agent.input.properties?.[key];
    if (!schema || isArtifact(value)) continue;
    // A schema that refers to its own definitions is checked whole, when the step runs.
    if (JSON.stringify(schema).includes('"$ref"')) continue;
    const field = z.fromJSONSchema(schema as z.core.JSONSchema.JSONSchema);
    const hint = schema.description ? `${key}: ${schema.description} ${whereListed}` : whereListed;
    parseOrExplain(z.object({ [key]: field }), { [key]: withItemsApart(value, schema) }, { name: subject, hint });
  }
}

function checkInput(step: Step, plan: Plan, agent: AgentDescription): void {
  const subject = `Step '${step.name}' (${agent.name})`;
  const knownValues = staticInput(step, plan.config, agent);
  const givenKeys = Object.keys({ ...knownValues, ...step.input });
  if (!takesAnyKey(agent.input)) checkKeys(givenKeys, keysOf(agent.input), subject);
  const missingKey = agent.input.required?.find((key) => !givenKeys.includes(key));
  if (missingKey && !step.inputFn) {
    throw new PlanError(
      `${subject}: ${missingKey} is missing.`,
      `Give it under the step's input. mtflow agents ${agent.name} lists them.`,
    );
  }
  checkValues(knownValues, agent, subject);
}

function checkNamesAndAgents(plan: Plan, catalogue: Catalogue, { unknownAgents }: CheckOptions): void {
  // A step's name is also its folder's, and some disks ignore case.
  const folders = new Set<string>();
  for (const step of plan.steps) {
    const folder = step.name.toLowerCase();
    if (folders.has(folder))
      throw new PlanError(`Two steps are called '${step.name}'.`, 'Give each step its own name.');
    folders.add(folder);

    const mayRunElsewhere = unknownAgents || step.taskQueue;
    if (!catalogue.describe(step) && !mayRunElsewhere) {
      throw new PlanError(
        `Step '${step.name}': there is no agent '${step.agent}'.`,
        didYouMean(step.agent, catalogue.agentNames),
      );
    }
  }
}

/** The keys of the config that a step reads, or `any` where that cannot be known. */
export function configKeysReadBy(step: Step, catalogue: Catalogue): string[] | 'any' {
  if (step.inputFn) return 'any';
  if (!step.input) {
    const schema = catalogue.describe(step)?.input ?? {};
    return takesAnyKey(schema) ? 'any' : keysOf(schema);
  }
  const paths = referencesIn(step.input).filter(([root]) => root === 'config');
  const readsWholeConfig = paths.some((path) => path.length === 1);
  return readsWholeConfig ? 'any' : paths.map((path) => path[1]!);
}

/** A config key that the plan neither declares nor reads is a mistake. */
function checkConfigKeys(plan: Plan, declared: readonly string[], catalogue: Catalogue, options: CheckOptions): void {
  const keysByStep = plan.steps.map((step) => configKeysReadBy(step, catalogue));
  if (keysByStep.includes('any')) return;
  const known = [...new Set(['outputDir', ...declared, ...keysByStep.flat()])];
  const unread = Object.keys(plan.config).filter((key) => !known.includes(key));
  const mistake = options.lenientConfig ? unread.find((key) => nearMiss(key, known)) : unread[0];
  if (mistake === undefined) return;
  const stepWithInput = plan.steps.find((step) => keysOf(catalogue.describe(step)?.input ?? {}).includes(mistake));
  throw new PlanError(
    `No step reads the config key '${mistake}'.`,
    stepWithInput ? `Did you mean '${stepWithInput.name}.${mistake}'?` : didYouMean(mistake, known),
  );
}

export function checkStepName(name: string, plan: Plan, purpose: string): void {
  const names = namesOf(plan.steps);
  if (!names.includes(name)) throw new PlanError(`There is no step '${name}' to ${purpose}.`, didYouMean(name, names));
}

/** The plan with its config merged in, once it has passed every check. */
export function checkedPlan(
  request: { plan: unknown; config?: Record<string, unknown>; force?: readonly string[] },
  catalogue: Catalogue,
  options: CheckOptions = {},
): Plan {
  const written = resolvePlan(request.plan, catalogue.presets);
  const plan = configure(written, request.config ?? {});
  checkNamesAndAgents(plan, catalogue, options);
  checkConfigKeys(plan, Object.keys(written.config), catalogue, options);
  for (const step of plan.steps) {
    checkReferences(step, plan, catalogue);
    const agent = catalogue.describe(step);
    if (agent) checkInput(step, plan, agent);
  }
  for (const name of request.force ?? []) checkStepName(name, plan, 'force');
  return plan;
}
