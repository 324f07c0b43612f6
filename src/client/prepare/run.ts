/** Turns what a caller asks for into a `LaunchRequest`, checking whatever can be checked without a server. */
import type { Script } from '../../../activities/registry/plugins';
import { configuredTarget } from '../../../worker/connection';
import { liveLock } from '../../host/lock';
import { catalogueOf, resolvePlan, type Catalogue } from '../../plan/definition/catalogue';
import { checkedPlan, type CheckOptions } from '../../plan/definition/check';
import type { Plan, PlanInput, Step } from '../../plan/definition/schema';
import { withTypedTexts } from '../../plan/definition/typed-texts';
import { PlanError } from '../../plan/plan-error';
import type { RunRequest } from '../../plan/protocol/requests';
import { previewOf, type Preview } from '../../plan/results/preview';
import { mtflowHome } from '../../store/locations';
import { readBuiltIns, customRegistry, type Notify } from '../installation';
import type { LaunchRequest } from '../launch/request';
import { filesNamedBy } from '../launch/staging';
import { destinationOf, type DestinationOptions } from './destination';

export interface RunSpec
  extends
    DestinationOptions,
    Pick<RunRequest, 'dryRun' | 'resume' | 'force' | 'approve' | 'attended' | 'llm' | 'png' | 'budgetUsd'> {
  /** A preset's name, or a plan. */
  plan: string | PlanInput;
  config?: Record<string, unknown>;
  /** How the config's values were typed on a command line. */
  typedTexts?: Record<string, string>;
  plugins?: readonly string[];
  script?: Script;
}

/** A plan with what it is checked against. */
export interface OpenedPlan {
  registry: Awaited<ReturnType<typeof customRegistry>>;
  written: Plan;
  catalogue: Catalogue;
  /** The caller's. */
  config: Record<string, unknown>;
  checkOptions: CheckOptions;
}

export type LlmLabelOf = (step: Step, usesLlm: boolean) => string;

export interface PreparedRun {
  request: LaunchRequest;
  /** Whether a step's agent would estimate what it takes. */
  hasEstimates?: boolean;
  /** Made without a server, so without what a resume would do. `llmLabelOf` is asked only where no registry is open. */
  preview(llmLabelOf: LlmLabelOf): Preview;
}

/** A resume's preview depends on earlier runs, and an estimate on the survey. */
export function previewNeedsNoServer({ dryRun, resume, force }: Omit<RunSpec, 'plan'>, prepared: PreparedRun): boolean {
  return Boolean(dryRun) && !resume && !force?.length && !prepared.hasEstimates;
}

/** Workers of a configured server, or of `mtflow up`, may have agents that are not known here. They check for themselves. */
async function otherWorkersMayServe({ dryRun, script }: RunSpec): Promise<boolean> {
  if (dryRun || script) return false;
  return liveLock(mtflowHome()) !== undefined || (await configuredTarget()) !== null;
}

function outputDirIn({ config: { outputDir } }: Plan): string | undefined {
  if (outputDir === undefined || typeof outputDir === 'string') return outputDir;
  throw new PlanError('outputDir is not a path.', 'Give the folder that the files go to.');
}

export async function openPlan(spec: RunSpec, notify?: Notify): Promise<OpenedPlan> {
  const registry = await customRegistry(spec, notify);
  const listing = registry?.listing ?? readBuiltIns();
  const written = resolvePlan(spec.plan, listing.presets);
  const catalogue = registry?.catalogueFor(written.name) ?? catalogueOf(listing);
  const hasUnknownAgent = written.steps.some((step) => !catalogue.describe(step));
  const config = withTypedTexts(spec.config ?? {}, spec.typedTexts ?? {}, written.steps, catalogue);
  const checkOptions = {
    lenientConfig: registry?.isScript(written.name),
    unknownAgents: hasUnknownAgent && (await otherWorkersMayServe(spec)),
  };
  return { registry, written, catalogue, config, checkOptions };
}

/** `plan` is the opened one, checked. */
export async function preparedRun(spec: RunSpec, opened: OpenedPlan, plan: Plan): Promise<PreparedRun> {
  const { plugins = [], script, id, outputDir, checkpointDir, ...workflowInput } = spec;
  delete workflowInput.typedTexts;
  const { registry, catalogue, config } = opened;
  const configuredOutputDir = outputDirIn(plan);
  const destination = await destinationOf(
    { id, checkpointDir, outputDir: outputDir ?? configuredOutputDir },
    plan.name,
  );
  const request: LaunchRequest = {
    type: 'coordinate',
    name: plan.name,
    ...destination,
    input: {
      ...workflowInput,
      config: { ...config, outputDir: destination.outputDir },
      checkpointDir: checkpointDir && destination.checkpointDir,
    },
    files: filesNamedBy(plan, catalogue),
    hasChildren: false,
  };
  if (registry?.needsThisProcess(plan.name)) {
    request.custom = { plugins, script, code: registry.customCodeOf(plan.name, plan.steps) };
  }

  const preview: PreparedRun['preview'] = (llmLabelOf) =>
    previewOf({ ...plan, config: { ...plan.config, outputDir: destination.outputDir } }, (step) => {
      if (registry) return registry.modelUseOf(plan.name, step, spec.llm).label;
      return llmLabelOf(step, catalogue.describe(step)?.usesLlm ?? false);
    });
  return { request, preview, hasEstimates: plan.steps.some((step) => catalogue.describe(step)?.hasEstimate) };
}

export async function prepareRun(spec: RunSpec, notify?: Notify): Promise<PreparedRun> {
  const opened = await openPlan(spec, notify);
  const { written, config, catalogue, checkOptions } = opened;
  return preparedRun(spec, opened, checkedPlan({ ...spec, config, plan: written }, catalogue, checkOptions));
}
