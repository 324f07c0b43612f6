import { resolvePlan } from '../../src/plan/definition/catalogue';
import { checkedPlan, checkStepName } from '../../src/plan/definition/check';
import { namesOf, type Plan } from '../../src/plan/definition/schema';
import { PlanError } from '../../src/plan/plan-error';
import type { Run, RunSettings } from '../../src/plan/protocol/messages';
import {
  parseRequest,
  runRequestSchema,
  type ParsedRunRequest,
  type RunRequest,
} from '../../src/plan/protocol/requests';
import type { Environment } from '../environment';
import { checkAcceptedSteps } from '../output/acceptance';
import { openRun } from './open-run';
import { checkReady } from './readiness';

/** The request's plan, checked against what this worker has. */
export function planOf(request: ParsedRunRequest, { registry }: Environment): Plan {
  const written = resolvePlan(request.plan, registry.presets);
  const plan = checkedPlan({ ...request, plan: written }, registry.catalogueFor(written.name), {
    lenientConfig: registry.isScript(written.name),
  });
  checkAcceptedSteps(request.acceptance, plan);
  const { only } = request;
  if (!only) return plan;
  for (const name of only) checkStepName(name, plan, 'run');
  return { ...plan, steps: plan.steps.filter(({ name }) => only.includes(name)) };
}

export async function begin(given: unknown, env: Environment): Promise<Run> {
  const request = parseRequest(runRequestSchema, given);
  const plan = planOf(request, env);
  const check = (settings: RunSettings) => checkReady(plan, settings, env);
  return openRun({ request, plan, stepNames: namesOf(plan.steps), checkReady: check }, env);
}

/** Of child runs. Each preview reads the whole survey. */
export const PREVIEWS_AT_ONCE = 4;

/** Every child's request is in the parent's history, which may hold 50 MB. */
const MAX_REQUEST_BYTES = 20e6;

/** `children` is what a message calls them. */
export function checkRoomForChildren(child: RunRequest, count: number, children: string): void {
  if (count * JSON.stringify(child).length <= MAX_REQUEST_BYTES) return;
  throw new PlanError(
    `The plan is too large to send to ${count} ${children} at once.`,
    'Split the work, or make the plan a preset with a plug-in.',
  );
}
