/** People give a list of one as the value alone, and a list of words as `a,b`. */
import { isArtifact } from '../results/artifact';
import type { JsonSchema } from './description';

/** A pair such as a range has `prefixItems`, and one value cannot stand for it. */
const isOnlyList = ({ type, prefixItems }: JsonSchema): boolean => type === 'array' && !prefixItems;

/** The value, in a list of its own where the input takes nothing but a list. */
export function asListIfNeeded(value: unknown, schema: JsonSchema | undefined): unknown {
  // A long list may be in the store.
  const isSingle = !Array.isArray(value) && !isArtifact(value);
  return schema && isOnlyList(schema) && isSingle ? [value] : value;
}

const splitAtCommas = (text: string): string[] => text.split(',').map((word) => word.trim());
const isNumeral = (word: string): boolean => word !== '' && Number.isFinite(Number(word));

/** One bad item makes a typed list of numbers all text. This restores the others, so that the bad one gets the blame. */
function withNumbersRestored(items: readonly string[]): readonly unknown[] {
  const words = items.flatMap(splitAtCommas);
  return words.every(isNumeral) ? items : words.map((word) => (isNumeral(word) ? Number(word) : word));
}

/** The value in a form in which a check sees each of a list's items. */
export function withItemsApart(value: unknown, schema: JsonSchema): unknown {
  const isSplit = typeof value === 'string' && schema.anyOf?.some(({ commaSeparated }) => commaSeparated);
  if (isSplit) return splitAtCommas(value);
  const list = asListIfNeeded(value, schema);
  const isAllText = Array.isArray(list) && list.every((item) => typeof item === 'string');
  return isAllText && schema.items?.type === 'number' ? withNumbersRestored(list) : list;
}
