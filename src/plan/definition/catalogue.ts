import type { AssistantProfile } from '../assistant/profile';
import { PlanError } from '../plan-error';
import { didYouMean } from '../suggestions';
import type { AgentDescription } from './description';
import { parsePlan, type Plan, type Step } from './schema';

/** Agents, presets and assistants as plain data. */
export interface CatalogueData {
  agents: AgentDescription[];
  presets: Record<string, unknown>;
  profiles: AssistantProfile[];
}

/** Of some code with all that it reaches, but for what draws pictures or talks to the model. */
export interface CodeHash {
  step: string;
  /** Also without what builds figures and reports. */
  checkpoint: string;
}

/** What scripts/code-hashes.mjs finds when mtflow is built. */
export interface CodeHashes {
  /** By the name of the built-in agent. */
  agents: Record<string, CodeHash>;
  /** Of all those that write no report. A custom agent may call any of their code. */
  library: CodeHash;
  pictures: string;
  llm: string;
}

/** dist/catalogue.json. */
export interface BuiltCatalogue extends CatalogueData {
  codeHashes: CodeHashes;
}

/** What a plan may name. */
export interface Catalogue {
  agentNames: readonly string[];
  /** Undefined for an agent that is not known here. */
  describe(step: Pick<Step, 'name' | 'agent'>): AgentDescription | undefined;
  presets: Readonly<Record<string, unknown>>;
}

export function catalogueOf({ agents, presets }: CatalogueData): Catalogue {
  return {
    agentNames: agents.map(({ name }) => name),
    describe: ({ agent }) => agents.find(({ name }) => name === agent),
    presets,
  };
}

/** A plan from a preset's name, or from the plan itself. */
export function resolvePlan(plan: unknown, presets: Catalogue['presets']): Plan {
  if (typeof plan !== 'string') return parsePlan(plan);
  if (!Object.hasOwn(presets, plan)) {
    throw new PlanError(`There is no preset '${plan}'.`, didYouMean(plan, Object.keys(presets)));
  }
  return parsePlan(presets[plan], `Preset '${plan}'`);
}
