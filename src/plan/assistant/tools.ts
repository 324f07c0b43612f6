/** Agents as the assistant's tools, and its calls of them as steps of a plan. */
import { checkValues } from '../definition/check';
import { settingsOfStep } from '../definition/configure';
import { keysOf, type AgentDescription, type Wiring } from '../definition/description';
import { referencesIn, referenceTo } from '../definition/references';
import type { Step } from '../definition/schema';
import { PlanError } from '../plan-error';
import { SURVEY_ROLE } from './profile';

type Values = Record<string, unknown>;

export interface Tool extends Wiring {
  name: string;
  /** The inputs that the user's config gives. */
  fromConfig: string[];
  /** The inputs that the model may set: never a file, a product, or what the user has set. */
  options: string[];
  /** Literal inputs, where neither the user nor the model gives another. */
  defaults?: Values;
  /** These two are for the preview. */
  description?: string;
  llm?: string;
}

/** For each product that exists, the reference to it. */
export type Products = Record<string, string>;

/** The one product that no tool makes: the results so far, as soon as there are any. */
export const RESULTS = 'results';

function wiringOf({ name, wiring }: AgentDescription): Wiring {
  if (wiring) return wiring;
  throw new PlanError(
    `${name} cannot be a tool: it does not say what it requires and produces.`,
    'Give the agent a wiring.',
  );
}

function literalInputsOf(step: Step | undefined): Values {
  const literals = Object.entries(step?.input ?? {}).filter(([, value]) => referencesIn(value).length === 0);
  return { ...step?.options, ...Object.fromEntries(literals), ...step?.set };
}

/** `usualStep` is the agent's step in the assistant's preset. */
export function toolOf(agent: AgentDescription, config: Values, usualStep?: Step): Tool {
  const wiring = wiringOf(agent);
  const { step, requires = {}, notFromConfig = [] } = wiring;
  const setByUser = settingsOfStep(config, step);
  checkValues(setByUser, agent, `Step '${step}'`);

  const takesArtifact = (key: string) => JSON.stringify(agent.input.properties![key]).includes('"$artifact"');
  const unwired = keysOf(agent.input).filter((key) => !(key in requires) && !takesArtifact(key));
  // A later tool's `path` names something else than the survey, such as a solver's folder.
  const startsChain = Object.keys(requires).length === 0;
  const isReached = (key: string) => !notFromConfig.includes(key) && (startsChain || key !== SURVEY_ROLE);
  return {
    ...wiring,
    name: agent.name,
    fromConfig: unwired.filter((key) => key in config && isReached(key)),
    options: unwired.filter((key) => !(key in agent.fileInputs) && !(key in config) && !(key in setByUser)),
    defaults: literalInputsOf(usualStep),
    description: usualStep?.description ?? agent.description,
  };
}

/** The products without which it cannot run. */
export const needsOf = (tool: Tool): string[] => Object.values(tool.requires ?? {});

/** Those, and the ones that it takes if they exist. */
export const readsOf = (tool: Tool): string[] => [...needsOf(tool), ...Object.values(tool.uses ?? {})];

export const produces = (tool: Tool, product: string): boolean => product in (tool.produces ?? {});

/** One run of a tool. */
export interface Call {
  tool: Tool;
  step: string;
  /** The model's. They become literal defaults, so they can hold no reference. */
  options: Values;
  /** It was not on the route. */
  isAdded?: boolean;
  /** Something that it read has since been made anew. */
  isOutdated?: boolean;
}

/** What a call makes. */
export function productsOf({ tool, step }: Pick<Call, 'tool' | 'step'>): Products {
  const products: Products = { [RESULTS]: referenceTo('steps') };
  const { produces = {} } = tool;
  // Uncut curves from an earlier tool lack what this one did to the survey.
  const whole: Record<string, string> = produces.survey === undefined ? {} : { whole: produces.survey };
  for (const [product, key] of Object.entries({ ...whole, ...produces })) {
    products[product] = referenceTo('steps', step, 'data', key);
  }
  return products;
}

/** The step that a call adds to the plan. */
export function stepFor({ tool, step, options }: Call, products: Products, config: Values): Step {
  const input: Values = {};
  for (const key of tool.fromConfig) input[key] = referenceTo('config', key);
  // What the user set, such as a strike, holds over what a step found.
  const isSetByUser = (key: string) => tool.fromConfig.includes(key) && config[key] !== null;
  for (const [key, product] of [...Object.entries(tool.requires ?? {}), ...Object.entries(tool.uses ?? {})]) {
    if (product in products && !(key in options) && !isSetByUser(key)) input[key] = products[product];
  }
  return {
    name: step,
    agent: tool.name,
    description: tool.description,
    input,
    options: { ...tool.defaults, ...options },
    set: settingsOfStep(config, tool.step),
    required: true,
  };
}

export function llmLabelsOf(tools: readonly Tool[]): (step: Step) => string {
  return ({ agent }) => tools.find(({ name }) => name === agent)?.llm ?? 'no-LLM';
}
