import { AssistantJournalAgent } from '../assistant/journal';
import { SweepSummaryAgent } from '../comparison/sweep-summary';
import { BatchSummaryAgent } from '../reporting/batch-summary';
import * as catalogue from '../catalogue';
import type { BaseAgent } from './base-agent';

/** Only mtflow's own workflows use these. */
const UNLISTED = [BatchSummaryAgent, SweepSummaryAgent, AssistantJournalAgent];

/** A plug-in brings its own copy of the library, so a built-in class is known by a mark that every copy shares. */
const BUILT_IN_NAME = Symbol.for('mtflow.builtInName');
for (const [name, Agent] of Object.entries(catalogue)) Object.defineProperty(Agent, BUILT_IN_NAME, { value: name });

/** False for a subclass of a built-in agent. */
export const hasBuiltInClass = (agent: BaseAgent): boolean => Object.hasOwn(agent.constructor, BUILT_IN_NAME);

/** The name of the built-in agent whose class this agent has, or extends. */
export const builtInBaseOf = (agent: BaseAgent) => Reflect.get(agent.constructor, BUILT_IN_NAME) as string | undefined;

let instances: ReadonlyMap<string, BaseAgent> | undefined;

/** Made at the first call. An agent reads the stack as it is made, which is slow while a bundle is loading. */
export function builtInAgents(): ReadonlyMap<string, BaseAgent> {
  if (instances) return instances;
  const agents: BaseAgent[] = [...Object.values(catalogue), ...UNLISTED].map((Agent) => new Agent());
  instances = new Map(agents.map((agent) => [agent.name, agent]));
  return instances;
}
