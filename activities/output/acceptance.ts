/** The products without which a run has failed. */
import { checkStepName } from '../../src/plan/definition/check';
import type { Plan } from '../../src/plan/definition/schema';
import { isRecord } from '../../src/plan/results/artifact';
import { stepOfProduct } from '../../src/plan/results/products';
import type { Provenance } from '../../src/plan/results/provenance';
import type { AgentResult } from '../../src/plan/results/result';
import type { StepRecord } from '../../src/plan/resume/reuse';
import { hydrate } from '../../src/store/artifacts/offload';
import type { Store } from '../../src/store/artifacts/store';

export function checkAcceptedSteps(products: readonly string[], plan: Plan): void {
  for (const product of products) checkStepName(stepOfProduct(product), plan, `deliver '${product}'`);
}

async function hasFile({ provenance }: AgentResult, fileName: string, store: Store): Promise<boolean> {
  if (!provenance) return false;
  const { files } = await store.getJson<Provenance>(provenance);
  return files.some(({ name }) => name === fileName);
}

async function hasValue({ data }: AgentResult, keys: readonly string[], store: Store): Promise<boolean> {
  let value: unknown = await hydrate(store, data);
  for (const key of keys) value = isRecord(value) ? value[key] : undefined;
  return value !== undefined && value !== null;
}

async function wasProduced(product: string, records: readonly StepRecord[], store: Store): Promise<boolean> {
  const step = stepOfProduct(product);
  const result = records.find((record) => record.step === step)?.result;
  if (!result || result.status === 'failed') return false;
  const part = product.slice(step.length);
  if (part.startsWith('/')) return hasFile(result, part.slice(1), store);
  return hasValue(result, part.split('.').filter(Boolean), store);
}

export async function missingProducts(
  products: readonly string[],
  records: readonly StepRecord[],
  store: Store,
): Promise<string[]> {
  const missing: string[] = [];
  for (const product of products) {
    if (!(await wasProduced(product, records, store))) missing.push(product);
  }
  return missing;
}
