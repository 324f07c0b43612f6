import path from 'node:path';
import type * as z from 'zod';
import type { Script } from '../../../activities/registry/plugins';
import { parsePlan, type PlanInput, type Step } from '../../plan/definition/schema';
import { hasHint, PlanError } from '../../plan/plan-error';
import type { Preview } from '../../plan/results/preview';
import { failureFrom, type AgentResult, type RunResult, type StepResult } from '../../plan/results/result';
import { STATE_FILE, stepFileName } from '../../plan/resume/records';
import type { SweepPreview } from '../../plan/sweep/preview';
import { CheckpointFolder } from '../../store/output/run-folder';
import { RunMarkers } from '../launch/markers';
import { destinationOf } from '../prepare/destination';
import type { RunSpec } from '../prepare/run';
import type { SweepSettings } from '../prepare/sweep';
import { runPlan, runSweep, type CallerOptions, type RunOptions } from './run-plan';
import { references, type Mapping, type References, type Results } from './typed-references';

type Agent = Script['agents'][string];
type InputOf<A extends Agent> = z.input<A['input']>;
type Config = Record<string, unknown>;

export interface CoordinatorOptions {
  /** Where the records go. The default is `checkpoints` in the output folder. */
  checkpointDir?: string;
  /** Where the files go, unless the config has an `outputDir`. The default is beside the records, or `mtflow-out/NAME`. */
  outputDir?: string;
  /** How many steps with no reference between them may overlap. */
  concurrency?: number;
}

export interface StepOptions<Input, Steps> extends Partial<
  Pick<Step, 'description' | 'required' | 'retry' | 'timeout' | 'taskQueue' | 'approval' | 'reuse'>
> {
  /** Values and references, which the workflow resolves itself. As a function, it is called once, now, with typed references. */
  input?: Mapping<Input, Steps> | ((references: References<Steps>) => Mapping<Input, Steps>);
  /** A real closure over the earlier results. It runs in an activity, and its value is recorded. */
  inputFn?: (results: Results<Steps>, config: Config) => Partial<Input> | Promise<Partial<Input>>;
}

export interface ExecuteOptions
  extends CallerOptions, Pick<RunSpec, 'dryRun' | 'resume' | 'approve' | 'llm' | 'png' | 'budgetUsd' | 'id'> {
  force?: string | string[];
}

/** A step that failed has no data, and one that was never reached is absent. */
export type StepResults<Steps> = [keyof Steps] extends [never]
  ? Record<string, StepResult>
  : { [Name in keyof Steps]: StepResult<Steps[Name]> };

const asJson = <T>(value: T): T => JSON.parse(JSON.stringify(value)) as T;

/** Only the model: a key must never reach a plan. */
function llmSettingOf(agent: Agent): Step['llm'] {
  const llm = agent.llmOption();
  if (typeof llm === 'object') return { model: llm.model };
  return llm ? true : undefined;
}

/** The output folder that goes with a folder of records. */
function outputDirBeside(checkpointDir: string): string {
  const hasUsualName = path.basename(checkpointDir) === 'checkpoints';
  return hasUsualName ? path.dirname(checkpointDir) : path.join(checkpointDir, 'files');
}

/** Builds a plan in code and runs it on Temporal. Chain `addStep` to have later steps checked against earlier ones' types. */
export class AgentCoordinator<Steps = object> {
  private readonly steps: PlanInput['steps'] = [];
  private readonly agents: Script['agents'] = {};
  private readonly closures: Script['closures'] = {};
  private lastOutputDir?: string;

  constructor(
    readonly name: string,
    private readonly options: CoordinatorOptions = {},
  ) {}

  addStep<Name extends string, A extends Agent>(
    name: Name,
    agent: A,
    { input, inputFn, ...policy }: StepOptions<InputOf<A>, Steps> = {},
  ): AgentCoordinator<Steps & Record<Name, z.output<A['output']>>> {
    if (this.steps.some((step) => step.name === name))
      throw new PlanError(`A step called '${name}' already exists.`, 'Give each step its own name.');
    if (typeof (agent as Partial<Agent> | undefined)?.perform !== 'function')
      throw new PlanError(
        `Step '${name}' is given no agent.`,
        'Did you forget `new`? Pass an instance of a BaseAgent, or what defineAgent returns.',
      );
    if (input && inputFn) throw new PlanError(`Step '${name}' has both input and inputFn.`, 'Give one of them.');
    const step = asJson({
      name,
      agent: agent.name,
      ...policy,
      input: typeof input === 'function' ? input(references()) : input,
      inputFn: inputFn ? true : undefined,
      options: Object.keys(agent.options).length > 0 ? agent.options : undefined,
      llm: llmSettingOf(agent),
    }) as PlanInput['steps'][number];
    parsePlan({ name: this.name, steps: [step] }, `Step '${name}'`);
    this.steps.push(step);
    this.agents[name] = agent;
    if (inputFn) this.closures[name] = inputFn;
    return this as unknown as AgentCoordinator<Steps & Record<Name, z.output<A['output']>>>;
  }

  /** The plan, with the agents and closures that go with it. A worker started with `--plugin` asks for this. */
  script(): Script {
    return {
      plan: { name: this.name, concurrency: this.options.concurrency, steps: [...this.steps] },
      agents: this.agents,
      closures: this.closures,
    };
  }

  private foldersFor(config: Config): Pick<RunSpec, 'outputDir' | 'checkpointDir'> {
    const { checkpointDir } = this.options;
    const beside = checkpointDir && outputDirBeside(checkpointDir);
    return { checkpointDir, outputDir: (config.outputDir as string | undefined) ?? this.options.outputDir ?? beside };
  }

  /** What would run. No agent runs and no output is written; without `resume` no server is needed either. */
  preview(config: Config = {}, options: ExecuteOptions = {}): Promise<Preview> {
    return this.execute(config, { ...options, dryRun: true });
  }

  /** Runs the plan. A failure, and a plan that cannot work, come back as a failed result. */
  execute(config: Config, options: ExecuteOptions & { dryRun: true }): Promise<Preview>;
  execute(config?: Config, options?: ExecuteOptions): Promise<RunResult<StepResults<Steps>>>;
  execute(config: Config = {}, options: ExecuteOptions = {}): Promise<AgentResult<unknown>> {
    return this.start(config, options, (plan, runOptions) => runPlan(plan, config, runOptions));
  }

  /** Runs the plan once for each combination of the values in `vary`, or as an ensemble, and compares the results. */
  sweep(config: Config, options: ExecuteOptions & SweepSettings & { dryRun: true }): Promise<SweepPreview>;
  sweep(config: Config, options: ExecuteOptions & SweepSettings): Promise<RunResult>;
  sweep(config: Config, options: ExecuteOptions & SweepSettings): Promise<AgentResult<unknown>> {
    return this.start(config, options, (plan, runOptions) => runSweep(plan, config, runOptions));
  }

  private async start(
    config: Config,
    { force, ...options }: ExecuteOptions,
    run: (plan: PlanInput, options: RunOptions) => Promise<AgentResult<unknown>>,
  ): Promise<AgentResult<unknown>> {
    const script = this.script();
    const folders = this.foldersFor(config);
    this.lastOutputDir = folders.outputDir;
    try {
      return await run(script.plan, { ...options, ...folders, force: [force ?? []].flat(), script });
    } catch (error) {
      if (!hasHint(error)) throw error;
      return failureFrom(error);
    }
  }

  /** Deletes the records, and makes the next run start afresh whatever history holds. The output files stay. */
  async resetCheckpoints(config: Config = { outputDir: this.lastOutputDir }): Promise<void> {
    const { workflowId, checkpointDir } = await destinationOf(this.foldersFor(config), this.name);
    await new RunMarkers(workflowId).markReset();
    const records = await CheckpointFolder.open(checkpointDir);
    await records.remove(STATE_FILE);
    for (const { name } of this.steps) await records.remove(stepFileName(name));
  }
}
