import { createHash } from 'node:crypto';
import { Booking, hasLimit, type Budget } from './budget';
import { askClaude, ServiceError, tokenLimit, type Listening, type Query, type Reply } from './claude';
import { costUsd, priceOf, type Usage } from './prices';
import type { LlmSettings } from './settings';

/** A reply as it is kept, so that a retry does not pay for it again. */
interface PaidReply {
  reply: Reply;
  costUsd: number | null;
  /** The budget that paid. */
  budgetId: string;
}

interface NoReply {
  cause: string;
}

/** The stop reasons that leave a reply incomplete, and what to tell the user of each. */
const INCOMPLETE_REPLIES: Record<string, string> = {
  max_tokens: 'its reply was cut off at the token limit',
  model_context_window_exceeded: 'its reply was cut off at the end of its context',
  refusal: 'it refused',
  pause_turn: 'it paused before finishing',
  schema_enforcement_failed: 'its reply did not fit the schema',
};

/** A token is at least this much ordinary text. */
const MIN_BYTES_PER_TOKEN = 2;
/** Tool definitions add a few hundred tokens of their own. */
const TOOL_OVERHEAD_TOKENS = 500;
/** The service shrinks a picture that would take more. */
const MAX_IMAGE_TOKENS = 5000;

function maxUsage({ images = [], ...query }: Query, model: string): Usage {
  const textTokens = Buffer.byteLength(JSON.stringify(query)) / MIN_BYTES_PER_TOKEN;
  return {
    input_tokens: textTokens + TOOL_OVERHEAD_TOKENS + MAX_IMAGE_TOKENS * images.length,
    output_tokens: tokenLimit(model, query.maxTokens),
  };
}

/** One step's calls to the model: what they cost, and what went wrong. */
export class Account {
  /** Null once a model with no known price has answered. */
  costUsd: number | null = 0;
  readonly warnings: string[] = [];
  /** With or without a key. */
  wasAsked = false;
  private readonly timesAsked = new Map<string, number>();

  constructor(
    readonly settings: LlmSettings,
    private readonly budget?: Budget,
    private readonly signal?: AbortSignal,
  ) {}

  private get budgetId(): string {
    return this.budget?.budgetId ?? '';
  }

  /** Null at once without a key; null with a warning when the service gives no whole answer. Other faults are thrown. */
  async query(query: Query, onPartial?: Listening['onPartial']): Promise<Reply | null> {
    this.wasAsked = true;
    const { apiKey } = this.settings;
    if (!apiKey) return null;
    const noteName = this.nextNoteName(query);
    const answer = (await this.keptReply(noteName)) ?? (await this.ask(query, apiKey, noteName, onPartial));
    if ('cause' in answer) return this.giveUp(answer.cause);
    if (answer.budgetId === this.budgetId) this.addCost(answer.costUsd);
    const problem = INCOMPLETE_REPLIES[answer.reply.stopReason];
    return problem ? this.giveUp(problem) : answer.reply;
  }

  /** An agent may ask the same thing twice and mean it, so the name counts the times. */
  private nextNoteName(query: Query): string {
    const request = JSON.stringify([this.budget?.scope, this.settings.model, query]);
    const count = (this.timesAsked.get(request) ?? 0) + 1;
    this.timesAsked.set(request, count);
    const hash = createHash('sha256').update(`${count} ${request}`).digest('hex');
    return `replies/${hash}`;
  }

  /** What this run has already paid for; or, on a resume, a whole reply that an earlier run did. */
  private async keptReply(noteName: string): Promise<PaidReply | null> {
    if (!this.budget) return null;
    const kept = await this.budget.notes.readNote<PaidReply>(noteName);
    if (!kept) return null;
    if (kept.budgetId === this.budgetId) return kept;
    const isWhole = !INCOMPLETE_REPLIES[kept.reply.stopReason];
    return this.budget.reuseEarlier && isWhole ? kept : null;
  }

  private async ask(
    query: Query,
    apiKey: string,
    noteName: string,
    onPartial: Listening['onPartial'],
  ): Promise<PaidReply | NoReply> {
    const { model, prices } = this.settings;
    const price = priceOf(model, prices);
    const booking = hasLimit(this.budget) ? new Booking(this.budget) : undefined;
    if (booking) {
      if (!price) return { cause: 'its price is not known, so the budget could not be kept. Add it to MTFLOW_PRICES' };
      const maxUsd = costUsd(maxUsage(query, model), price);
      if (!(await booking.reserve(maxUsd))) {
        return {
          cause: `the call could cost $${maxUsd.toFixed(3)}, and pass the budget of $${this.budget?.budgetUsd}`,
        };
      }
    }
    let reply: Reply;
    try {
      reply = await askClaude(query, { apiKey, model }, { signal: this.signal, onPartial });
    } catch (error) {
      await booking?.cancel();
      if (error instanceof ServiceError) return { cause: error.message };
      throw error;
    }
    const paid = { reply, costUsd: price ? costUsd(reply.usage, price) : null, budgetId: this.budgetId };
    await this.budget?.notes.writeNote(noteName, paid);
    await booking?.settle(paid.costUsd);
    return paid;
  }

  private addCost(usd: number | null): void {
    if (usd === null) {
      this.costUsd = null;
      this.warnings.push(
        `The price of ${this.settings.model} is not known, so neither is the cost. Add it to MTFLOW_PRICES.`,
      );
    } else if (this.costUsd !== null) {
      this.costUsd += usd;
    }
  }

  private giveUp(cause: string): null {
    this.warnings.push(`No answer from ${this.settings.model}: ${cause}.`);
    return null;
  }
}
