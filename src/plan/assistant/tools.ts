/** Agents as the assistant's tools, and its calls of them as steps of a plan. */
import { checkValues } from '../definition/check';
import { settingsOfStep } from '../definition/configure';
import { keysOf, type AgentDescription, type Wiring } from '../definition/description';
import { referenceTo } from '../definition/references';
import type { Plan, Step } from '../definition/schema';
import { PlanError } from '../plan-error';

export interface Tool extends Wiring {
  name: string;
  /** The inputs that the user's config gives. */
  fromConfig: string[];
  /** The inputs that the model may set: never a file, a product, or what the user has set. */
  options: string[];
}

/** For each product that exists, the reference to it. */
export type Products = Record<string, string>;

/** The one product that no tool makes: the results so far, as soon as there are any. */
export const RESULTS = 'results';

export function toolOf(agent: AgentDescription, config: Record<string, unknown>): Tool {
  if (!agent.wiring) {
    throw new PlanError(
      `${agent.name} cannot be a tool: it does not say what it requires and produces.`,
      'Give the agent a wiring.',
    );
  }
  const { step, requires = {}, notFromConfig = [] } = agent.wiring;
  const setByUser = settingsOfStep(config, step);
  checkValues(setByUser, agent, `Step '${step}'`);

  const takesArtifact = (key: string) => JSON.stringify(agent.input.properties![key]).includes('"$artifact"');
  const namesFiles = (key: string) => key in agent.fileInputs;
  const unwired = keysOf(agent.input).filter((key) => !(key in requires) && !takesArtifact(key));
  const isInConfig = (key: string) => key in config && !notFromConfig.includes(key);
  // A tool's own files are named as STEP.KEY, except by a tool that starts the chain.
  const startsChain = Object.keys(requires).length === 0;
  return {
    ...agent.wiring,
    name: agent.name,
    fromConfig: unwired.filter((key) => isInConfig(key) && (startsChain || !namesFiles(key))),
    options: unwired.filter((key) => !namesFiles(key) && !(key in config) && !(key in setByUser)),
  };
}

export interface ToolCall {
  tool: Tool;
  /** The model's options. They become literal defaults, so they can hold no reference. */
  options: Record<string, unknown>;
  reason: string;
}

/** The step that a call adds to the plan. */
export function stepFor({ tool, options, reason }: ToolCall, products: Products, plan: Plan): Step {
  const input: Record<string, unknown> = {};
  for (const key of tool.fromConfig) input[key] = referenceTo('config', key);
  // What the user set, such as a strike, holds over what a step found.
  const isSetByUser = (key: string) => tool.fromConfig.includes(key) && plan.config[key] !== null;
  for (const [key, product] of Object.entries({ ...tool.uses, ...tool.requires })) {
    if (product in products && !(key in options) && !isSetByUser(key)) input[key] = products[product];
  }
  const earlierCalls = plan.steps.filter(({ agent }) => agent === tool.name).length;
  return {
    name: earlierCalls > 0 ? `${tool.step}_${earlierCalls + 1}` : tool.step,
    agent: tool.name,
    description: reason,
    input,
    options,
    set: settingsOfStep(plan.config, tool.step),
    required: true,
  };
}

/** What exists once a tool has succeeded as the step of this name. */
export function productsOf(tool: Tool, stepName: string): Products {
  const products: Products = { [RESULTS]: referenceTo('steps') };
  const { produces = {} } = tool;
  // Uncut curves from an earlier tool lack what this one did to the survey.
  const whole: Record<string, string> = produces.survey === undefined ? {} : { whole: produces.survey };
  for (const [product, key] of Object.entries({ ...whole, ...produces })) {
    products[product] = referenceTo('steps', stepName, 'data', key);
  }
  return products;
}
