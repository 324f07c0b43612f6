import * as z from 'zod';

const priceSchema = z.strictObject({
  input: z.number().nonnegative(),
  output: z.number().nonnegative(),
  cacheWrite: z.number().nonnegative().optional(),
  cacheRead: z.number().nonnegative().optional(),
});

/** US dollars a million tokens. Cache writes cost 1.25 times the input price (2 for an hour's) and reads 0.1, unless given. */
export type Price = z.output<typeof priceSchema>;

const LIST_PRICES: Record<string, Price> = {
  'claude-sonnet-4-6': { input: 3, output: 15 },
  'claude-sonnet-4-5': { input: 3, output: 15 },
  'claude-haiku-4-5': { input: 1, output: 5 },
  'claude-opus-4-6': { input: 5, output: 25 },
  'claude-opus-4-5': { input: 5, output: 25 },
};

export interface Usage {
  input_tokens: number;
  output_tokens: number;
  cache_creation_input_tokens?: number | null;
  cache_read_input_tokens?: number | null;
  cache_creation?: { ephemeral_1h_input_tokens: number } | null;
}

function environmentPrices(): Record<string, Price> {
  try {
    return z.record(z.string(), priceSchema).parse(JSON.parse(process.env.MTFLOW_PRICES || '{}'));
  } catch (cause) {
    throw new Error('MTFLOW_PRICES is not JSON of the form {"MODEL":{"input":3,"output":15}}', { cause });
  }
}

/** A dated snapshot costs what its model does. Undefined for a model that no table has. */
export function priceOf(model: string, extra: Record<string, Price>): Price | undefined {
  const table = new Map(Object.entries({ ...LIST_PRICES, ...environmentPrices(), ...extra }));
  return table.get(model) ?? table.get(model.replace(/-\d{8}$/, ''));
}

export function costUsd(usage: Usage, price: Price): number {
  const forAnHour = usage.cache_creation?.ephemeral_1h_input_tokens ?? 0;
  const micro =
    usage.input_tokens * price.input +
    usage.output_tokens * price.output +
    ((usage.cache_creation_input_tokens ?? 0) - forAnHour) * (price.cacheWrite ?? 1.25 * price.input) +
    forAnHour * 2 * price.input +
    (usage.cache_read_input_tokens ?? 0) * (price.cacheRead ?? 0.1 * price.input);
  return micro / 1e6;
}
