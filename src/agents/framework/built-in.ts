import { AssistantJournalAgent } from '../assistant/journal';
import { SweepSummaryAgent } from '../comparison/sweep-summary';
import { BatchSummaryAgent } from '../reporting/batch-summary';
import * as catalogue from '../catalogue';
import type { BaseAgent } from './base-agent';

const listedAgents: BaseAgent[] = Object.values(catalogue).map((Agent) => new Agent());

/** Only mtflow's own workflows use these. */
const unlistedAgents: BaseAgent[] = [new BatchSummaryAgent(), new SweepSummaryAgent(), new AssistantJournalAgent()];

/** A plug-in brings its own copy of the library, so a built-in class is known by a mark that every copy shares. */
const BUILT_IN_NAME = Symbol.for('mtflow.builtInName');
for (const agent of listedAgents) Object.defineProperty(agent.constructor, BUILT_IN_NAME, { value: agent.name });

/** False for a subclass of a built-in agent. */
export const hasBuiltInClass = (agent: BaseAgent): boolean => Object.hasOwn(agent.constructor, BUILT_IN_NAME);

/** The name of the built-in agent whose class this agent has, or extends. */
export const builtInBaseOf = (agent: BaseAgent) => Reflect.get(agent.constructor, BUILT_IN_NAME) as string | undefined;

export const builtInAgents = new Map([...listedAgents, ...unlistedAgents].map((agent) => [agent.name, agent]));
