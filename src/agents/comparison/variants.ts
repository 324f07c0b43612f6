/** What a sweep's variants found, read from the records that they left in the store. */
import type { Inversion } from '../../mt/model/inversion';
import type { VariantOutcome } from '../../plan/protocol/messages';
import { isArtifact, type ArtifactRef } from '../../plan/results/artifact';
import type { AgentResult } from '../../plan/results/result';
import type { Records } from '../../plan/resume/records';
import { hydrate } from '../../store/artifacts/offload';
import type { Store } from '../../store/artifacts/store';
import { mapBounded } from '../../store/concurrency';
import type { AgentContext } from '../framework/context';

export interface Variant extends VariantOutcome {
  /** By step, in the plan's order. Empty if it was cancelled. */
  results: Map<string, AgentResult>;
  /** Absent if it failed, or if the plan makes no model. */
  inversion?: Inversion;
}

/** A model may be tens of megabytes. */
const MODELS_AT_ONCE = 4;

async function resultsIn(ref: ArtifactRef | null, store: Store): Promise<Variant['results']> {
  const records = ref ? await store.getJson<Records>(ref) : {};
  return new Map(Object.values(records).map(({ step, result }) => [step, result]));
}

/** By the step that made each. A step that only hands a model on is not among them. */
async function modelsIn(results: Variant['results'], store: Store): Promise<Map<string, ArtifactRef>> {
  const models = new Map<string, ArtifactRef>();
  for (const [step, { data }] of results) {
    const { inversion } = isArtifact(data) ? await hydrate<Record<string, unknown>>(store, data) : data;
    if (!isArtifact(inversion) || inversion.kind !== 'inversion') continue;
    const isHandedOn = [...models.values()].some(({ $artifact }) => $artifact === inversion.$artifact);
    if (!isHandedOn) models.set(step, inversion);
  }
  return models;
}

/** `stepNames` are the plan's. The models are those of one step in all variants: the last that makes any. */
export async function readVariants(
  outcomes: readonly VariantOutcome[],
  records: readonly (ArtifactRef | null)[],
  stepNames: readonly string[],
  context: AgentContext,
): Promise<{ variants: Variant[]; modelStep: string | undefined }> {
  const read = await mapBounded([...outcomes.entries()], async ([index, outcome]) => {
    const found = await resultsIn(records[index] ?? null, context.store);
    const results = new Map(stepNames.filter((step) => found.has(step)).map((step) => [step, found.get(step)!]));
    const models = outcome.status === 'failed' ? undefined : await modelsIn(results, context.store);
    return { outcome, results, models };
  });
  const modelStep = stepNames.findLast((step) => read.some(({ models }) => models?.has(step)));

  const variants = await mapBounded(
    read,
    async ({ outcome, results, models }): Promise<Variant> => {
      const ref = modelStep === undefined ? undefined : models?.get(modelStep);
      return { ...outcome, results, inversion: ref && (await context.read<Inversion>(ref)) };
    },
    MODELS_AT_ONCE,
  );
  return { variants, modelStep };
}
