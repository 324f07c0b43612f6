import type Anthropic from '@anthropic-ai/sdk';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Usage } from './prices';

export interface Tool {
  name: string;
  description: string;
  inputSchema: Record<string, unknown>;
}

export interface Query {
  prompt: string;
  system?: string;
  maxTokens?: number;
  tools?: Tool[];
  /** Makes the reply JSON of this schema. */
  jsonSchema?: Record<string, unknown>;
}

export interface Reply {
  text: string;
  toolCalls: { name: string; input: unknown }[];
  stopReason: string;
  usage: Usage;
}

export const DEFAULT_MAX_TOKENS = 1024;

const BACKOFF_MS = [1000, 2000, 4000];
const LONGEST_WAIT_MS = 60_000;
const TIMEOUT_MS = 120_000;

function replyOf(message: Anthropic.Message): Reply {
  const usage = message.usage as Partial<Usage> | undefined;
  if (
    !Array.isArray(message.content) ||
    typeof usage?.input_tokens !== 'number' ||
    typeof usage.output_tokens !== 'number'
  ) {
    throw new SyntaxError('the reply is not a message');
  }
  return {
    text: message.content.flatMap((block) => (block.type === 'text' ? block.text : [])).join(''),
    toolCalls: message.content.flatMap((block) =>
      block.type === 'tool_use' ? { name: block.name, input: block.input } : [],
    ),
    stopReason: message.stop_reason ?? 'end_turn',
    usage: message.usage,
  };
}

const isMalformed = (error: unknown): boolean => (error as Error).name === 'SyntaxError';

/** How long to wait before another try, or null if none would help. An error without a status never reached the service whole. */
function waitAfter(error: unknown, backoffMs: number | undefined): number | null {
  const { status, headers } = error as { status?: number; headers?: Headers };
  if (backoffMs === undefined || isMalformed(error) || (status && status < 500 && ![408, 409, 429].includes(status)))
    return null;
  const asked = headers?.get('retry-after');
  const askedMs = asked ? (Number.isNaN(Number(asked)) ? Date.parse(asked) - Date.now() : 1000 * Number(asked)) : NaN;
  if (askedMs > LONGEST_WAIT_MS) return null;
  return askedMs >= 0 ? askedMs : backoffMs;
}

/** One call to the Messages API. This is the only layer that retries: the SDK's own retries are off. */
export async function askClaude(
  query: Query,
  { apiKey, model }: { apiKey: string; model: string },
  signal?: AbortSignal,
): Promise<Reply> {
  const { default: Client } = await import('@anthropic-ai/sdk');
  const client = new Client({ apiKey, authToken: null, maxRetries: 0, timeout: TIMEOUT_MS, logLevel: 'off' });
  const request: Anthropic.MessageCreateParamsNonStreaming = {
    model,
    max_tokens: query.maxTokens ?? DEFAULT_MAX_TOKENS,
    system: query.system,
    messages: [{ role: 'user', content: query.prompt }],
    ...(query.tools && {
      tools: query.tools.map(({ name, description, inputSchema }) => ({
        name,
        description,
        input_schema: { ...inputSchema, type: 'object' },
      })),
      tool_choice: { type: 'auto', disable_parallel_tool_use: true },
    }),
    ...(query.jsonSchema && { output_config: { format: { type: 'json_schema', schema: query.jsonSchema } } }),
  };
  const withoutKey = (text: string) => text.replaceAll(apiKey, '[key]');
  for (let attempt = 0; ; attempt++) {
    try {
      return JSON.parse(
        withoutKey(JSON.stringify(replyOf(await client.messages.create(request, { signal })))),
      ) as Reply;
    } catch (error) {
      signal?.throwIfAborted();
      const waitMs = waitAfter(error, BACKOFF_MS[attempt]);
      const cause = `${isMalformed(error) ? 'malformed reply: ' : ''}${withoutKey((error as Error).message).slice(0, 300)}`;
      // eslint-disable-next-line preserve-caught-error -- the SDK's error may quote the key, so it must not ride along
      if (waitMs === null) throw new Error(attempt > 0 ? `${cause} (after ${attempt + 1} tries)` : cause);
      await sleep(waitMs, undefined, { signal });
    }
  }
}
