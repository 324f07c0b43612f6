import type { BaseAgent } from '../../src/agents/framework/base-agent';
import { snapshotFiles } from '../../src/agents/framework/snapshot';
import type { ModelUse } from '../../src/llm/model-use';
import {
  assembleInput,
  withDefaults,
  withoutDescriptions,
  type AgentDescription,
  type FileInput,
} from '../../src/plan/definition/description';
import type { StepRequest } from '../../src/plan/protocol/messages';
import { isArtifact } from '../../src/plan/results/artifact';
import { canonicalJson } from '../../src/plan/resume/canonical';
import type { Ingredients, StepRecord } from '../../src/plan/resume/reuse';
import { hydrate } from '../../src/store/artifacts/offload';
import { sha256, type Store } from '../../src/store/artifacts/store';
import type { InputFile } from '../../src/store/input/input-files';
import type { Environment } from '../environment';

type MappedStep = Pick<StepRequest, 'settings' | 'step' | 'input'>;

/** A step as it would run now. */
export interface ResolvedStep {
  agent: BaseAgent;
  input: Record<string, unknown>;
  files: Record<string, InputFile[]>;
  model: ModelUse;
  ingredients: Ingredients;
  fingerprint: string;
  /** What its checkpoints are kept under. */
  workFingerprint: string;
  /** The ingredient `askedModel`, should the agent ask the model without having declared `usesLlm`. */
  modelIfAsked: string;
}

/** Half a SHA-256 is plenty to tell one value from its predecessor, and every ingredient is kept in history. */
const INGREDIENT_HASH_LENGTH = 32;

const hashOf = (value: unknown): string => sha256(canonicalJson(value)).slice(0, INGREDIENT_HASH_LENGTH);

/** Stations take their names from their files, so those names count. A table's does not. */
function hashOfFiles(files: readonly InputFile[], kind: FileInput | undefined): string {
  // A file that is too large to read has no hash, and its size stands in.
  return hashOf(files.map((file) => [kind === 'table' || kind === 'grid' ? '' : file.name, file.sha256 || file.size]));
}

async function wholeInput(
  { step, input: mapped }: MappedStep,
  agent: BaseAgent,
  description: AgentDescription,
  store: Store,
): Promise<Record<string, unknown>> {
  const options = { ...agent.options, ...step.options };
  const values = isArtifact(mapped) ? await hydrate(store, mapped) : mapped;
  const input = assembleInput({ ...step, options }, values, description.input);
  // A long list of paths may have been offloaded.
  for (const key of Object.keys(description.fileInputs)) {
    if (key in input) input[key] = await hydrate(store, input[key]);
  }
  return input;
}

const fingerprintOf = (ingredients: Ingredients): string => sha256(canonicalJson(ingredients));

function ingredientsOfInput(
  input: Record<string, unknown>,
  files: ResolvedStep['files'],
  { fileInputs }: AgentDescription,
): Ingredients {
  const ingredients: Ingredients = {};
  for (const [key, value] of Object.entries(input)) {
    // Where the results go is no part of what they are.
    if (key === 'outputDir') continue;
    if (key in files) ingredients[`files:${key}`] = hashOfFiles(files[key]!, fileInputs[key]);
    else ingredients[`input:${key}`] = hashOf(value);
  }
  return ingredients;
}

/** A checkpoint holds no interpretation, so the model counts only where the agent itself asks it. */
function workFingerprintOf(agent: BaseAgent, ingredients: Ingredients): string {
  const ignored = [...agent.checkpointIgnores, ...(agent.usesLlm ? [] : ['model'])];
  const kept = Object.entries(ingredients).filter(([label]) => !ignored.includes(label));
  return fingerprintOf(Object.fromEntries(kept));
}

/** Finds a step's agent, input and files, and hashes all that its result depends on. */
export async function resolveAndFingerprint(request: MappedStep, env: Environment): Promise<ResolvedStep> {
  const { settings, step } = request;
  const { registry, store, roots } = env;
  const agent = registry.agentFor(settings.name, step);
  const description = registry.describe(agent);
  const input = await wholeInput(request, agent, description, store);
  const files = await snapshotFiles(description.fileInputs, input, { ...settings, roots, store });
  const model = registry.modelUseOf(settings.name, step, settings.llm);

  const code = registry.codeOf(agent);
  const schemas = [description.input, description.output].map(withoutDescriptions);
  const agentWith = (codeHash: string) => hashOf([agent.name, agent.version, code.isKnown && codeHash, schemas]);
  const ingredients: Ingredients = {
    agent: agentWith(code.step),
    ...ingredientsOfInput(withDefaults(input, description.input), files, description),
    ...(await agent.ingredients?.(input, store)),
  };
  if (model.identity) ingredients.model = hashOf([model.identity, registry.codeHashes.llm]);
  if (!code.isKnown) ingredients.unknownCode = code.step;

  return {
    agent,
    input,
    files,
    model,
    ingredients,
    fingerprint: fingerprintOf(ingredients),
    workFingerprint: workFingerprintOf(agent, { ...ingredients, agent: agentWith(code.checkpoint) }),
    modelIfAsked: hashOf([model.labelIfAsked, registry.codeHashes.llm]),
  };
}

/** The step of an agent that has turned out to ask the model, though it does not declare `usesLlm`. */
export function withAskedModel(step: ResolvedStep): ResolvedStep {
  const askedModel = step.modelIfAsked;
  const ingredients = { ...step.ingredients, askedModel };
  const workFingerprint = fingerprintOf({ work: step.workFingerprint, askedModel });
  return { ...step, ingredients, fingerprint: fingerprintOf(ingredients), workFingerprint };
}

/** The step as it is to be compared with an earlier record of it. */
export function comparableWith(record: StepRecord | undefined, step: ResolvedStep): ResolvedStep {
  return record?.ingredients.askedModel ? withAskedModel(step) : step;
}

/** What a step's pictures depend on besides its figures' data. */
export function drawingOf({ png }: StepRequest['settings'], { registry }: Environment): string {
  return hashOf([registry.codeHashes.pictures, Boolean(png)]);
}
