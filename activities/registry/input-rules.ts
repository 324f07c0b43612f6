/** A plan's own check has only JSON Schema, which cannot say such things as that a range rises. A worker has the agents. */
import * as z from 'zod';
import type { BaseAgent } from '../../src/agents/framework/base-agent';
import { staticInput } from '../../src/plan/definition/configure';
import type { Plan, Step } from '../../src/plan/definition/schema';
import { parseOrExplain } from '../../src/plan/definition/validation';
import { refsIn } from '../../src/store/artifacts/store';
import type { Registry } from './registry';

/** Checks each value by itself. For built-in agents: a plug-in's rules wait for its step. */
export function checkRules(step: Step, agent: BaseAgent, values: Record<string, unknown>): void {
  if (!(agent.input instanceof z.ZodObject)) return;
  const subject = {
    name: `Step '${step.name}' (${agent.name})`,
    hint: `mtflow agents ${agent.name} lists its inputs.`,
  };
  for (const [key, value] of Object.entries(values)) {
    const field = agent.input.shape[key] as z.ZodType | undefined;
    // What is in the store is read only when the step runs.
    if (field && refsIn(value).length === 0) parseOrExplain(z.object({ [key]: field }), { [key]: value }, subject);
  }
}

/** Checks the required steps. One on another task queue is another worker's to judge. */
export function checkPlanRules(plan: Plan, registry: Registry): void {
  for (const step of plan.steps.filter(({ required, taskQueue }) => required && !taskQueue)) {
    const agent = registry.agentFor(plan.name, step);
    if (registry.isBuiltIn(agent)) checkRules(step, agent, staticInput(step, plan.config, registry.describe(agent)));
  }
}
