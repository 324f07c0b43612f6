import { closest, distance } from 'fastest-levenshtein';

/** A plan, a request or an input is wrong. Trying again cannot help; `hint` says what can. */
export class PlanError extends Error {
  override name = 'PlanError';

  constructor(
    message: string,
    readonly hint: string,
  ) {
    super(message);
  }
}

/** The hint of any of mtflow's errors. Each room has its own class, and a plug-in may bring a second copy of them. */
export function hintOf(error: unknown): string | undefined {
  const hint = (error as { hint?: unknown } | null)?.hint;
  return typeof hint === 'string' ? hint : undefined;
}

export const messageOf = (error: unknown): string => String((error as { message?: unknown } | null)?.message ?? error);

export function nearMiss(word: string, choices: readonly string[]): string | undefined {
  const plain = (text: string) => text.toLowerCase().replace(/[_-]|agent$/g, '');
  const candidates = choices.map(plain);
  const nearest = choices.length > 0 ? closest(plain(word), candidates) : '';
  const close = distance(plain(word), nearest) <= (word.length < 4 ? 1 : Math.max(2, Math.ceil(word.length / 4)));
  return close ? choices[candidates.indexOf(nearest)] : undefined;
}

export function didYouMean(word: string, choices: readonly string[]): string {
  if (choices.length === 0) return 'There is nothing to choose from.';
  const guess = nearMiss(word, choices);
  const all = `Choose from: ${choices.slice(0, 40).join(', ')}${choices.length > 40 ? ', …' : ''}.`;
  return guess ? `Did you mean '${guess}'? ${all}` : all;
}
