import type { Plan } from '../../src/plan/definition/schema';
import { PlanError } from '../../src/plan/plan-error';
import { configOfSurvey, type Batch } from '../../src/plan/protocol/messages';
import { childId } from '../../src/plan/protocol/naming';
import { asChildRequest, batchRequestSchema, parseRequest, type RunRequest } from '../../src/plan/protocol/requests';
import { batchPreviewOf } from '../../src/plan/results/batch-preview';
import { previewOf, previewOfSteps, type PreviewStep } from '../../src/plan/results/preview';
import { mapBounded } from '../../src/store/concurrency';
import type { Environment } from '../environment';
import { latestRunOf, thisRun } from '../runs';
import { begin, checkRoomForChildren, planOf, PREVIEWS_AT_ONCE } from './begin';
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

/** Each survey's own preview. */
function predict(batch: Batch, parentId: string, env: Environment): Promise<PreviewStep[][]> {
  async function stepsOf(survey: Batch['surveys'][number]): Promise<PreviewStep[]> {
    const previousRun = await latestRunOf(childId(parentId, survey.name));
    const { preview } = await begin({ ...batch.child, config: configOfSurvey(batch, survey), previousRun }, env);
    return preview.data.steps;
  }
  return mapBounded(batch.surveys, stepsOf, PREVIEWS_AT_ONCE);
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
  const batch = { run, child: { ...child, budgetId: run.settings.budgetId }, surveys, concurrency };
  const foresees = request.dryRun && (request.resume || request.force.length > 0);
  // A preview has a workflow id of its own.
  const predictions = foresees ? await predict(batch, (request.previousRun ?? thisRun()).workflowId, env) : undefined;
  const { data } = previewOf(childPlan, (step) => env.registry.modelUseOf(childPlan.name, step, request.llm).label);
  // A run's status lists its surveys, and its history has no room for them once more.
  const preview = request.dryRun
    ? batchPreviewOf(plan.name, surveys, data, predictions)
    : previewOfSteps(plan.name, data);
  return { ...batch, run: { ...run, preview } };
}
