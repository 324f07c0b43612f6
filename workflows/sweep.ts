import { namesOf } from '../src/plan/definition/schema';
import type { Sweep, VariantOutcome } from '../src/plan/protocol/messages';
import type { SweepRequest } from '../src/plan/protocol/requests';
import { isArtifact, partOf } from '../src/plan/results/artifact';
import { outcomeOf, withChildren, type ChildResult } from '../src/plan/results/child-result';
import type { RunOutcome } from '../src/plan/results/policy';
import type { Preview } from '../src/plan/results/preview';
import type { AgentResult } from '../src/plan/results/result';
import type { Ensemble } from '../src/plan/sweep/layout';
import { bookkeeping } from './run/activities';
import { childValue } from './run/children';
import { RunControls } from './run/controls';
import { Execution } from './run/execution';
import { failIfRefused } from './run/failures';
import { runVariants, type Results } from './variants';

function outcomesOf({ layout }: Sweep, results: Results): VariantOutcome[] {
  return layout.variants.map(({ name, values }) => {
    const result = results.get(name)!;
    return { variant: name, values, ...outcomeOf(result) };
  });
}

/** The models of the members that have not failed. */
function ensembleInput({ members, modelStep }: Ensemble, results: Results) {
  const hasModel = ({ status, data }: ChildResult) => status !== 'failed' && data[modelStep]?.status !== 'failed';
  const children = members
    .map((name) => ({ name, result: results.get(name)! }))
    .filter(({ result }) => hasModel(result));
  return { members: children.map((child) => childValue(child, modelStep, 'data', 'inversion')) };
}

/** The first member to have results. All have the same steps before their models. */
function firstWithResults({ members }: Ensemble, results: Results) {
  return members.map((name) => ({ name, result: results.get(name)! })).find(({ result }) => result.stepResults);
}

function gisInput(ensemble: Ensemble, results: Results, own: Record<string, AgentResult>) {
  const child = firstWithResults(ensemble, results);
  const sources = child ? Object.entries(ensemble.gis!.sources) : [];
  const { data } = own[ensemble.name]!;
  return {
    ...Object.fromEntries(sources.map(([key, path]) => [key, childValue(child!, ...path)])),
    inversion: isArtifact(data) ? partOf(data, ['medianModel']) : data.medianModel,
  };
}

/** The steps that led to the members, and then the ensemble's own. */
function reportInput(ensemble: Ensemble, results: Results, own: Record<string, AgentResult>) {
  const { name, gis, report } = ensemble;
  const child = firstWithResults(ensemble, results);
  const steps = report!.steps.filter((step) => child?.result.data[step]);
  const ownSteps = (gis ? [name, gis.name] : [name]).map((step) => [step, own[step]] as const);
  return {
    results: Object.fromEntries<unknown>([
      ...steps.map((step) => [step, childValue(child!, step)] as const),
      ...ownSteps,
    ]),
    folders: Object.fromEntries(steps.map((step) => [step, `${child!.name}/${step}`])),
  };
}

/** `own` has the results of the sweep's own steps so far. */
function comparisonInput(sweep: Sweep, results: Results, own: Record<string, AgentResult>) {
  const ensembles = Object.fromEntries(sweep.layout.ensembles.map(({ name }) => [name, own[name]]));
  const { keys, stepNames, variants } = sweep.layout;
  const records = variants.map(({ name }) => results.get(name)!.stepRecords ?? null);
  return { title: sweep.run.plan.name, keys, stepNames, variants: outcomesOf(sweep, results), records, ensembles };
}

function inputOf(step: string, sweep: Sweep, results: Results, own: Record<string, AgentResult>) {
  const { ensembles } = sweep.layout;
  const combined = ensembles.find(({ name }) => name === step);
  if (combined) return ensembleInput(combined, results);
  const exported = ensembles.find(({ gis }) => gis?.name === step);
  if (exported) return gisInput(exported, results, own);
  const reported = ensembles.find(({ report }) => report?.name === step);
  return reported ? reportInput(reported, results, own) : comparisonInput(sweep, results, own);
}

/** The sweep's own steps: each ensemble, its files for GIS and its report, and then the comparison. */
async function sumUp(sweep: Sweep, results: Results, execution: Execution): Promise<void> {
  for (const step of sweep.run.plan.steps) {
    await execution.runStep({ ...step, options: inputOf(step.name, sweep, results, execution.results) });
  }
}

/** The sweep's result, with its variants'. An ensemble is optional only so that the comparison is written without it. */
function withVariants(result: RunOutcome, sweep: Sweep, results: Results): RunOutcome {
  const comparison = result.data.sweep;
  if (!comparison || result.status === 'failed') return result;
  const merged = withChildren(result, {
    name: sweep.run.plan.name,
    summary: comparison.summary,
    children: 'variants',
    outcomes: outcomesOf(sweep, results).map((outcome) => ({ ...outcome, name: outcome.variant })),
    costs: [result, ...results.values()].map(({ costEstimateUsd }) => costEstimateUsd),
  });
  const failed = Object.values(result.data).find(({ status }) => status === 'failed');
  if (merged.status === 'failed' || !failed) return merged;
  return { ...merged, status: 'failed', error: failed.error, errorFixHint: failed.errorFixHint };
}

/** Runs one plan with many settings, and compares what comes of them. */
export async function sweep(request: SweepRequest): Promise<AgentResult | Preview> {
  const controls = new RunControls();
  const checked = await failIfRefused(bookkeeping.beginSweep(request));
  const { run, layout } = checked;
  controls.open(run, namesOf([...layout.shared, ...layout.variants, ...run.plan.steps]));
  controls.status.variants = namesOf(layout.variants);
  if (run.dryRun) return run.preview;

  const execution = new Execution(run, controls);
  let results: Results = new Map();

  async function work(): Promise<void> {
    results = await runVariants(checked, execution);
    await sumUp(checked, results, execution);
  }

  return execution.complete(work, (result) => withVariants(result, checked, results));
}
