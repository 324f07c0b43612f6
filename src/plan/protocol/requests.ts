/** What each workflow is started with. */
import * as z from 'zod';
import { RUN_LIMITS } from '../definition/limits';
import { artifactSchema, llmSchema, valuesSchema } from '../definition/schema';
import { parseOrExplain } from '../definition/validation';

export const runPointerSchema = z.strictObject({ workflowId: z.string(), runId: z.string() });

/** What the `coordinate` workflow is started with. */
export const runRequestSchema = z.strictObject({
  plan: z.union([z.string(), valuesSchema]),
  config: valuesSchema.default({}),
  dryRun: z.boolean().default(false),
  resume: z.boolean().default(false),
  /** Steps to run again even if they could be reused. It implies `resume`. */
  force: z.array(z.string()).default([]),
  /** Wait for approval before every step. */
  approve: z.boolean().default(false),
  /** Whether a person will answer agents' questions. */
  attended: z.boolean().default(false),
  llm: llmSchema.default(false),
  png: z.boolean().default(false),
  budgetUsd: z.number().nonnegative().optional(),
  /** `STEP`, `STEP.KEY` or `STEP/FILE`: products without which the run fails. */
  acceptance: z.array(z.string()).default([]),
  checkpointDir: z.string().optional(),
  /** The keys below are set by mtflow's own clients and workflows. */
  baseDir: z.string().optional(),
  previousRun: runPointerSchema.optional(),
  /** Records from a workflow_state.json that the worker cannot see. */
  records: artifactSchema('records').optional(),
  /** Leave the files in the store, and write no output folder. */
  storeOnly: z.boolean().default(false),
  /** Input files that the client put in the store, by the JSON of the value that names them. */
  uploads: z.record(z.string(), artifactSchema('files')).optional(),
  /** The run whose budget this one draws on. */
  budgetId: z
    .string()
    .regex(/^[\w-]+$/)
    .optional(),
  /** Return a `ChildResult`: the steps' statuses, with their data left in the store. */
  brief: z.boolean().default(false),
  /** Run just these steps of the plan. */
  only: z.array(z.string()).optional(),
  /** Records of the steps that a sweep has run for this run and for others. */
  shared: z.array(artifactSchema('records')).optional(),
});

export type RunRequest = z.input<typeof runRequestSchema>;
export type RunPointer = z.output<typeof runPointerSchema>;
export type ParsedRunRequest = z.output<typeof runRequestSchema>;

const CHILD_FOLDER = /^(?!summary$|checkpoints$)[\p{L}\p{N}_][\p{L}\p{N}_ .+-]{0,79}$/iu;

const surveySchema = z.strictObject({
  name: z.string().regex(CHILD_FOLDER, 'expected a plain folder name'),
  path: z.string().min(1),
  /** Settings for this survey alone. */
  config: valuesSchema.optional(),
});

/** What the `batch` workflow is started with. Each survey's files go to a folder of its name within `config.outputDir`. */
export const batchRequestSchema = runRequestSchema.extend({
  surveys: z.array(surveySchema).min(1).max(RUN_LIMITS.surveysInBatch),
  concurrency: z.int().min(1).max(200).default(4),
});

/** What the `sweep` workflow is started with. Each variant's files go to a folder of its name within `config.outputDir`. */
export const sweepRequestSchema = runRequestSchema.omit({ only: true, shared: true }).extend({
  /** The values to try, by a key of the config or by `STEP.KEY`. Several keys make a grid. */
  vary: z.record(z.string(), z.array(z.unknown()).min(1)).default({}),
  /** How many members to invert, for each combination of those values. */
  ensemble: z.int().min(2).optional(),
  /** The records of another run, whose steps are reused where they would be the same. */
  reusable: artifactSchema('records').optional(),
  /** Child runs at a time. Workers' slots for solvers limit the work further. */
  concurrency: z.int().min(1).max(RUN_LIMITS.variantsInSweep).default(16),
});

/** What the `assist` workflow is started with. */
export const assistRequestSchema = runRequestSchema.omit({ plan: true }).extend({
  request: z.string().min(1).max(10_000),
  /** The default is the one whose description fits the request, or one for each of its tasks. */
  profile: z.string().optional(),
  /** Guidance in Markdown, beside the profile's own. */
  skills: z.array(z.string().max(20_000)).max(10).default([]),
  /** The default is three times the route's length. */
  maxToolCalls: z.int().min(1).max(100).optional(),
  /** What is done when the model would add a step, leave one out or run one again. */
  changes: z.enum(['ask', 'allow', 'refuse']).default('ask'),
  maxRecoveries: z.int().min(0).max(20).default(1),
});

export type BatchRequest = z.input<typeof batchRequestSchema>;
export type SweepRequest = z.input<typeof sweepRequestSchema>;
export type AssistRequest = z.input<typeof assistRequestSchema>;
export type ParsedAssistRequest = z.output<typeof assistRequestSchema>;

export function parseRequest<Schema extends z.ZodObject>(schema: Schema, value: unknown): z.output<Schema> {
  return parseOrExplain(schema, value, {
    name: "The workflow's input",
    hint: 'Start it with one JSON object, such as {"plan":"occam2d","config":{"path":"/data/line1","outputDir":"/data/out"}}.',
    keysAt: () => Object.keys(schema.shape),
  });
}

export const pointerTo = ({ workflowId, runId }: RunPointer): RunPointer => ({ workflowId, runId });

/** What a parent's request becomes for its children. Each has its own records, and nobody attends it. */
export function asChildRequest<Request extends Omit<RunRequest, 'plan'>>(request: Request): Request {
  return {
    ...request,
    previousRun: undefined,
    records: undefined,
    checkpointDir: undefined,
    attended: false,
    brief: true,
  };
}
