import type { Plan } from '../../src/plan/definition/schema';
import { PlanError } from '../../src/plan/plan-error';
import type { Batch } from '../../src/plan/protocol/messages';
import { asChildRequest, batchRequestSchema, parseRequest, type RunRequest } from '../../src/plan/protocol/requests';
import type { Environment } from '../environment';
import { planOf, checkRoomForChildren } from './begin';
import { openRun } from './open-run';
import { checkReady } from './readiness';

/** These are for the surveys' runs. The batch's own run only writes a summary. */
const SUMMARY_RUN = { resume: false, force: [], approve: false, acceptance: [], llm: false, uploads: undefined };

function checkSurveys(surveys: Batch['surveys'], child: RunRequest): void {
  const folders = new Set(surveys.map(({ name }) => name.toLowerCase()));
  if (folders.size < surveys.length) {
    throw new PlanError('Two surveys of the batch have one name.', 'Give each its own.');
  }
  checkRoomForChildren({ ...child, uploads: undefined }, surveys.length, 'surveys');
}

export async function beginBatch(given: unknown, env: Environment): Promise<Batch> {
  const { surveys, concurrency, ...request } = parseRequest(batchRequestSchema, given);
  const child = asChildRequest(request);
  checkSurveys(surveys, child);

  // The first survey stands for all, so that a plan that cannot work is refused once.
  const { path, config } = surveys[0]!;
  const childPlan = planOf({ ...request, config: { ...request.config, ...config, path } }, env);
  const plan: Plan = {
    version: 1,
    name: `${childPlan.name} batch`,
    config: { outputDir: request.config.outputDir },
    concurrency: 1,
    steps: [],
  };
  const run = await openRun(
    {
      request: { ...request, ...SUMMARY_RUN },
      plan,
      stepNames: ['summary'],
      checkReady: (settings) => checkReady(childPlan, { ...settings, outputDir: null }, env),
    },
    env,
  );
  return { run, child: { ...child, budgetId: run.settings.budgetId }, surveys, concurrency };
}
