/** The library's ways to run things. Each follows the run's events, and gives its result. */
/* eslint-disable @typescript-eslint/unbound-method -- see CallerOptions */
import type { Script } from '../../../activities/registry/plugins';
import type { PlanInput } from '../../plan/definition/schema';
import type { Answer, Approval, RunStatus, Waiting } from '../../plan/protocol/messages';
import type { RunPointer } from '../../plan/protocol/requests';
import type { BatchPreview } from '../../plan/results/batch-preview';
import type { Preview } from '../../plan/results/preview';
import type { RunResult } from '../../plan/results/result';
import type { SweepPreview } from '../../plan/sweep/preview';
import { loadRegistry } from '../installation';
import { launchRun } from '../launch/launch';
import type { LaunchRequest } from '../launch/request';
import { prepareAssist, type AssistSpec } from '../prepare/assist';
import { prepareBatch, type BatchSurvey } from '../prepare/batch';
import { comparisonPlan } from '../prepare/comparison';
import { prepareRun, previewNeedsNoServer, type RunSpec } from '../prepare/run';
import { prepareSweep, type SweepSettings } from '../prepare/sweep';

/**
 * How a caller follows a run, and where it runs. The callbacks are declared as methods, which lets a caller's own take
 * narrower arguments, but none is called with a `this`.
 */
export interface CallerOptions {
  onStarted?(run: RunPointer): void;
  onStatus?(status: RunStatus): void;
  /** Things that a person should know, as they happen. */
  onNotice?(message: string): void;
  /** Replies to an approval or a question. `signal` aborts if someone else replies first. */
  attend?(waiting: Waiting, status: RunStatus, signal: AbortSignal): Promise<Approval | Answer>;
  /** Stops following. The run itself goes on. */
  signal?: AbortSignal;
  taskQueue?: string;
}

export type RunOptions = Omit<RunSpec, 'plan' | 'config' | 'typedTexts' | 'attended'> & CallerOptions;

export type SweepOptions = RunOptions & SweepSettings;

type Config = Record<string, unknown>;

/** Stands in for a script where there is none, so that the registry is opened and `configureAgents` is honoured. */
const NO_SCRIPT: Script = { plan: { name: '', steps: [] }, agents: {}, closures: {} };

/** Separates what the run is from how it is followed. */
function separate<Options extends RunOptions>(options: Options) {
  const { onStarted, onStatus, onNotice, attend, signal, taskQueue, script = NO_SCRIPT, ...rest } = options;
  const caller: CallerOptions = { onStarted, onStatus, onNotice, attend, signal, taskQueue };
  return { caller, script, spec: { ...rest, attended: attend !== undefined } };
}

/** Launches a run, passes its events to the caller's callbacks, and gives its result or its preview. */
export async function launchAndWait(request: LaunchRequest, caller: CallerOptions): Promise<RunResult | Preview> {
  const { attend, signal, taskQueue } = caller;
  const live = caller.onStatus !== undefined;
  for await (const event of launchRun(request, { live, attend, signal, taskQueue })) {
    if (event.type === 'started') caller.onStarted?.(event.run);
    if (event.type === 'status') caller.onStatus?.(event.status);
    if (event.type === 'notice') caller.onNotice?.(event.message);
    if (event.type === 'result') return event.result;
    if (event.type === 'preview') return event.preview;
  }
  throw new TypeError('The run ended with no result.');
}

/** Runs a preset or a plan. A failed run comes back as its result; a refused plan is thrown. */
export function runPlan(
  plan: string | PlanInput,
  config: Config,
  options: RunOptions & { dryRun: true },
): Promise<Preview>;
export function runPlan(plan: string | PlanInput, config: Config, options?: RunOptions): Promise<RunResult>;
export async function runPlan(plan: string | PlanInput, config: Config, options: RunOptions = {}): Promise<unknown> {
  const { caller, script, spec } = separate(options);
  const prepared = await prepareRun({ ...spec, script, plan, config }, caller.onNotice);
  if (previewNeedsNoServer(spec, prepared)) return prepared.preview(() => 'no-LLM');
  return launchAndWait(prepared.request, caller);
}

type BatchOptions = RunOptions & { concurrency?: number };

/** Runs a plan on each of many surveys. */
export function runBatch(
  plan: string | PlanInput,
  surveys: readonly BatchSurvey[],
  config: Config,
  options: BatchOptions & { dryRun: true },
): Promise<BatchPreview>;
export function runBatch(
  plan: string | PlanInput,
  surveys: readonly BatchSurvey[],
  config: Config,
  options?: BatchOptions,
): Promise<RunResult>;
export async function runBatch(
  plan: string | PlanInput,
  surveys: readonly BatchSurvey[],
  config: Config,
  options: BatchOptions = {},
): Promise<unknown> {
  const { caller, script, spec } = separate(options);
  const prepared = await prepareBatch({ ...spec, script, plan, config, surveys }, caller.onNotice);
  if (previewNeedsNoServer(spec, prepared)) return prepared.preview(() => 'no-LLM');
  return launchAndWait(prepared.request, caller);
}

/** Runs a plan once for each combination of the values in `vary`, or for each member of an ensemble, and compares them. */
export function runSweep(
  plan: string | PlanInput,
  config: Config,
  options: SweepOptions & { dryRun: true },
): Promise<SweepPreview>;
export function runSweep(plan: string | PlanInput, config: Config, options: SweepOptions): Promise<RunResult>;
export async function runSweep(plan: string | PlanInput, config: Config, options: SweepOptions): Promise<unknown> {
  const { caller, script, spec } = separate(options);
  const prepared = await prepareSweep({ ...spec, script, plan, config }, caller.onNotice);
  if (previewNeedsNoServer(spec, prepared)) return prepared.preview(() => 'no-LLM');
  return launchAndWait(prepared.request, caller);
}

/** Compares the models of two finished runs, each given by its output folder or its id. */
export async function compareRuns(
  first: string,
  second: string,
  options: Omit<RunOptions, 'dryRun'> = {},
): Promise<RunResult> {
  return runPlan(await comparisonPlan(first, second), {}, options);
}

type AssistantOptions = RunOptions & Omit<AssistSpec, 'request'>;

/** Gives a request in plain words to the assistant. With no `attend` to ask, it keeps to its route unless `changes` is given. */
export function runAssistant(request: string, options: AssistantOptions & { dryRun: true }): Promise<Preview>;
export function runAssistant(request: string, options?: AssistantOptions): Promise<RunResult>;
export async function runAssistant(request: string, options: AssistantOptions = {}): Promise<unknown> {
  const { caller, script, spec } = separate(options);
  const { changes = spec.attended || spec.approve ? 'ask' : 'refuse' } = spec;
  const launchRequest = await prepareAssist({ ...spec, request, changes }, caller.onNotice);
  const registry = await loadRegistry([], script);
  // What `configureAgents` has set is in this process alone.
  if (registry.needsThisProcess(NO_SCRIPT.plan.name)) launchRequest.custom ??= { plugins: [], code: [] };
  return launchAndWait(launchRequest, caller);
}
