import { resolvePlan } from '../../src/plan/definition/catalogue';
import { namesOf, type Plan, type Step } from '../../src/plan/definition/schema';
import type { RunSettings, Sweep } from '../../src/plan/protocol/messages';
import { childId } from '../../src/plan/protocol/naming';
import {
  asChildRequest,
  parseRequest,
  sweepRequestSchema,
  type RunPointer,
  type RunRequest,
} from '../../src/plan/protocol/requests';
import { previewOf, type PreviewStep } from '../../src/plan/results/preview';
import { ENSEMBLE_STEP, GIS_STEP, REPORT_STEP } from '../../src/plan/sweep/ensemble';
import { requestFor, layOutSweep, reuseFor, type SweepLayout } from '../../src/plan/sweep/layout';
import { sweepPreviewOf, type Predictions } from '../../src/plan/sweep/preview';
import { mapBounded } from '../../src/store/concurrency';
import type { Environment } from '../environment';
import { checkAcceptedSteps } from '../output/acceptance';
import { checkPlanRules } from '../registry/input-rules';
import { latestRunOf, thisRun } from '../runs';
import { begin, checkRoomForChildren, PREVIEWS_AT_ONCE } from './begin';
import { openRun } from './open-run';
import { checkReady } from './readiness';

/** These are for the variants' runs. */
const OWN_RUN = { approve: false, acceptance: [], llm: false, shared: undefined };

const runsIn = ({ shared, variants }: SweepLayout) => [...shared, ...variants];

const reportsOf = (ensembles: SweepLayout['ensembles']) => ensembles.flatMap(({ report }) => report ?? []);

/** The workflow gives them their input, once the variants have ended. */
function ownSteps({ ensembles }: SweepLayout): Step[] {
  const stepsOf = (usual: Pick<Step, 'agent'>, parts: readonly { name: string; options: Step['set'] }[]) =>
    parts.map(({ name, options }) => ({ ...usual, name, set: options, required: false }));
  const combining = stepsOf(ENSEMBLE_STEP, ensembles);
  const exporting = stepsOf(
    GIS_STEP,
    ensembles.flatMap(({ gis }) => gis ?? []),
  );
  const reporting = stepsOf(REPORT_STEP, reportsOf(ensembles));
  const comparing = { name: 'sweep', agent: 'SweepSummaryAgent', required: true };
  return [...combining, ...exporting, ...reporting, comparing].map((step) => ({ ...step, input: {} }));
}

/** The comparison is quick and always made anew, so only ensembles are worth reusing. */
function ownReuse({ ensembles }: SweepLayout, resume: boolean, forced: readonly string[]) {
  const ifForced = (name: string, steps: readonly { name: string }[]) => (forced.includes(name) ? namesOf(steps) : []);
  return {
    resume: resume && ensembles.length > 0,
    force: [...ifForced(ENSEMBLE_STEP.name, ensembles), ...ifForced(REPORT_STEP.name, reportsOf(ensembles))],
  };
}

/** By the run's name. A child could look for its own, but only in an index that lags. */
async function earlierRuns(layout: SweepLayout, parentId: string): Promise<Record<string, RunPointer>> {
  const found = await mapBounded(runsIn(layout), async ({ name }) => {
    const run = await latestRunOf(childId(parentId, name));
    return run ? [[name, run] as const] : [];
  });
  return Object.fromEntries(found.flat());
}

/** Each run's own preview. */
async function predict(sweep: Omit<Sweep, 'run'>, env: Environment): Promise<Predictions> {
  const { layout, child } = sweep;
  const predictions = new Map<string, PreviewStep[]>();
  await mapBounded(
    runsIn(layout),
    async (run) => {
      const { preview } = await begin({ ...requestFor(run, child), ...reuseFor(run, sweep) }, env);
      predictions.set(run.name, preview.data.steps);
    },
    PREVIEWS_AT_ONCE,
  );
  return predictions;
}

export async function beginSweep(given: unknown, env: Environment): Promise<Sweep> {
  const { registry } = env;
  const { vary, ensemble, concurrency, reusable, ...request } = parseRequest(sweepRequestSchema, given);
  const written = resolvePlan(request.plan, registry.presets);
  const { layout, plans } = layOutSweep(
    { ...request, vary, ensemble, plan: written },
    registry.catalogueFor(written.name),
    { lenientConfig: registry.isScript(written.name) },
  );
  const first = plans[0]!;
  checkAcceptedSteps(request.acceptance, first);

  const name = `${first.name} sweep`;
  const { outputDir } = first.config;
  const resume = request.resume || request.force.length > 0 || reusable !== undefined;
  const common: RunRequest = asChildRequest({ ...request, resume, config: { ...layout.config, outputDir } });
  checkRoomForChildren(common, runsIn(layout).length, 'runs');

  const plan: Plan = { version: 1, name, config: { outputDir }, concurrency: 1, steps: ownSteps(layout) };
  async function check(settings: RunSettings): Promise<void> {
    await checkReady(first, { ...settings, uploads: request.uploads }, env);
    for (const other of plans.slice(1)) checkPlanRules(other, registry);
  }
  const stepNames = namesOf(plan.steps);
  const reuse = ownReuse(layout, resume, request.force);
  const run = await openRun({ request: { ...request, ...OWN_RUN, ...reuse }, plan, stepNames, checkReady: check }, env);

  // A preview has a workflow id of its own.
  const parentId = request.previousRun?.workflowId ?? thisRun().workflowId;
  const earlier = resume ? await earlierRuns(layout, parentId) : {};
  const sweep = { layout, child: { ...common, budgetId: run.settings.budgetId }, earlier, reusable, concurrency };
  const predictions = resume && request.dryRun ? await predict(sweep, env) : undefined;
  const { data } = previewOf(first, (step) => registry.modelUseOf(first.name, step, request.llm).label);
  return { ...sweep, run: { ...run, preview: sweepPreviewOf(name, layout, data, predictions) } };
}
