import { createHash, randomUUID } from 'node:crypto';
import { askClaude, DEFAULT_MAX_TOKENS, type Query, type Reply } from './claude';
import { costUsd, priceOf } from './prices';
import type { LlmSettings } from './settings';

/** Small durable records that every worker of a run can see. */
export interface Notebook {
  readNote<T>(name: string): Promise<T | null>;
  writeNote(name: string, value: unknown): Promise<void>;
  removeNote(name: string): Promise<void>;
  listNotes(folder: string): Promise<string[]>;
}

/** Whose money a call spends. An agent that is called alone has none of this. */
export interface Purse {
  notebook: Notebook;
  /** The same for a run's retries and its children. */
  budgetId: string;
  budgetUsd?: number;
  /** Replies are kept under this, which names the workflow and the step. */
  scope: string;
  /** Whether replies that earlier runs paid for may be used. */
  reuseEarlier: boolean;
}

interface Purchase {
  reply: Reply;
  costUsd: number | null;
  budgetId: string;
}

const UNUSABLE: Record<string, string> = {
  max_tokens: 'its reply was cut off at the token limit',
  model_context_window_exceeded: 'its reply was cut off at the end of its context',
  refusal: 'it refused',
  pause_turn: 'it paused before finishing',
  schema_enforcement_failed: 'its reply did not fit the schema',
};

/** One step's dealings with the model: what it spent, and what went wrong. */
export class Account {
  /** Null once a model with no known price has answered. */
  costUsd: number | null = 0;
  readonly warnings: string[] = [];
  private readonly asked = new Map<string, number>();

  constructor(
    readonly settings: LlmSettings,
    private readonly purse?: Purse,
    private readonly signal?: AbortSignal,
  ) {}

  /** Null at once without a key; null with a warning when no whole answer could be had. */
  async query(query: Query): Promise<Reply | null> {
    if (!this.settings.apiKey) return null;
    const request = JSON.stringify([this.purse?.scope, this.settings.model, query]);
    this.asked.set(request, (this.asked.get(request) ?? 0) + 1);
    const name = `replies/${createHash('sha256')
      .update(`${this.asked.get(request)} ${request}`)
      .digest('hex')}`;
    const kept = await this.purse?.notebook.readNote<Purchase>(name);
    const usable =
      kept &&
      (kept.budgetId === this.purse!.budgetId || (this.purse!.reuseEarlier && !UNUSABLE[kept.reply.stopReason]));
    const purchase = usable ? kept : await this.buy(query, name);
    if (typeof purchase === 'string') return this.giveUp(purchase);
    if (purchase.budgetId === (this.purse?.budgetId ?? '')) {
      this.costUsd = this.costUsd === null || purchase.costUsd === null ? null : this.costUsd + purchase.costUsd;
      if (purchase.costUsd === null)
        this.warnings.push(
          `The price of ${this.settings.model} is not known, so neither is the cost. Add it to MTFLOW_PRICES.`,
        );
    }
    const problem = UNUSABLE[purchase.reply.stopReason];
    return problem ? this.giveUp(problem) : purchase.reply;
  }

  private giveUp(cause: string): null {
    this.warnings.push(`No answer from ${this.settings.model}: ${cause}.`);
    return null;
  }

  /** The purchase, or why there is none. */
  private async buy(query: Query, name: string): Promise<Purchase | string> {
    const { apiKey, model, prices } = this.settings;
    const { purse } = this;
    const entry = `budgets/${purse?.budgetId}/${randomUUID()}`;
    let purchase: Purchase;
    try {
      const price = priceOf(model, prices);
      if (purse?.budgetUsd !== undefined) {
        if (!price) return 'its price is not known, so the budget could not be kept';
        // A token is at least two bytes of ordinary text; tool definitions add a few hundred of their own.
        const most = {
          input_tokens: Buffer.byteLength(JSON.stringify(query)) / 2 + 500,
          output_tokens: query.maxTokens ?? DEFAULT_MAX_TOKENS,
        };
        if (!(await reserve(purse, entry, costUsd(most, price))))
          return `the call could pass the budget of $${purse.budgetUsd}`;
      }
      const reply = await askClaude(query, { apiKey: apiKey!, model }, this.signal);
      purchase = { reply, costUsd: price ? costUsd(reply.usage, price) : null, budgetId: purse?.budgetId ?? '' };
    } catch (error) {
      if (purse?.budgetUsd !== undefined) await purse.notebook.removeNote(entry);
      this.signal?.throwIfAborted();
      return (error as Error).message;
    }
    await purse?.notebook.writeNote(name, purchase);
    if (purse?.budgetUsd !== undefined) await purse.notebook.writeNote(entry, purchase.costUsd);
    return purchase;
  }
}

/**
 * Books the most that a call can cost, and then adds up the run's bookings. Booking first means that calls made at the
 * same moment see each other. A crash leaves its booking standing, since that call may have been paid for.
 */
async function reserve({ notebook, budgetId, budgetUsd }: Purse, entry: string, mostUsd: number): Promise<boolean> {
  await notebook.writeNote(entry, mostUsd);
  const booked = await Promise.all(
    (await notebook.listNotes(`budgets/${budgetId}`)).map((name) => notebook.readNote<number>(name)),
  );
  if (booked.reduce<number>((total, usd) => total + (usd ?? 0), 0) <= budgetUsd!) return true;
  await notebook.removeNote(entry);
  return false;
}
