import { setTimeout as sleep } from 'node:timers/promises';
import type Anthropic from '@anthropic-ai/sdk';
import type { Usage } from './prices';

export interface Tool {
  name: string;
  description: string;
  inputSchema: Record<string, unknown>;
}

export interface Query {
  prompt: string;
  system?: string;
  /** PNG pictures in base 64, which come before the prompt. */
  images?: string[];
  /** For the reply itself. A model that thinks first gets room for that as well. */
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

/** A reply that is still coming. */
export interface PartialReply {
  /** Its thinking and its text. */
  text: string;
  /** The start of the JSON of a tool's input. */
  toolInput: string;
}

export interface Listening {
  signal?: AbortSignal;
  /** With this the reply is streamed. A retry starts it from nothing. */
  onPartial?: (reply: PartialReply) => void;
}

/** The service gave no usable reply. Any other error is a fault of ours. */
export class ServiceError extends Error {
  override name = 'ServiceError';
}

const BACKOFF_MS = [1000, 2000, 4000];
/** A service that asks for a longer wait than this is not waited for. */
const MAX_WAIT_MS = 60_000;
const MIN_TIMEOUT_MS = 120_000;
/** The SDK's own allowance: 128,000 tokens an hour. */
const MS_PER_TOKEN = 3_600_000 / 128_000;
/** Request timeout, conflict and rate limit: the client errors that may pass. */
const PASSING_STATUSES = [408, 409, 429];
const MAX_ERROR_CHARACTERS = 300;

function replyOf(message: Anthropic.Message): Reply {
  const usage = message.usage as Partial<Usage> | undefined;
  const hasUsage = typeof usage?.input_tokens === 'number' && typeof usage.output_tokens === 'number';
  if (!Array.isArray(message.content) || !hasUsage) throw new SyntaxError('the reply is not a message');
  const texts = message.content.filter((block) => block.type === 'text');
  const toolUses = message.content.filter((block) => block.type === 'tool_use');
  return {
    text: texts.map(({ text }) => text).join(''),
    toolCalls: toolUses.map(({ name, input }) => ({ name, input })),
    stopReason: message.stop_reason ?? 'end_turn',
    usage: message.usage,
  };
}

const isMalformed = (error: unknown): boolean => (error as Error).name === 'SyntaxError';

/** The wait that a `retry-after` header asks for, as seconds or as a date. NaN if it asks for none. */
function retryAfterMs(headers: Headers | undefined): number {
  const value = headers?.get('retry-after');
  if (!value) return NaN;
  const seconds = Number(value);
  return Number.isNaN(seconds) ? Date.parse(value) - Date.now() : 1000 * seconds;
}

/** How long to wait before another try, or null if none would help. */
function waitAfter(error: unknown, backoffMs: number | undefined): number | null {
  if (backoffMs === undefined || isMalformed(error)) return null;
  const { status, headers } = error as { status?: number; headers?: Headers };
  // An error without a status never reached the service whole.
  const mayPass = !status || status >= 500 || PASSING_STATUSES.includes(status);
  if (!mayPass) return null;
  const askedMs = retryAfterMs(headers);
  if (askedMs > MAX_WAIT_MS) return null;
  return askedMs >= 0 ? askedMs : backoffMs;
}

function contentOf({ prompt, images = [] }: Query): Anthropic.MessageParam['content'] {
  if (images.length === 0) return prompt;
  const pictures = images.map((data): Anthropic.ImageBlockParam => {
    return { type: 'image', source: { type: 'base64', media_type: 'image/png', data } };
  });
  return [...pictures, { type: 'text', text: prompt }];
}

function requestFor(query: Query, model: string): Anthropic.MessageCreateParamsNonStreaming {
  const request: Anthropic.MessageCreateParamsNonStreaming = {
    model,
    max_tokens: tokenLimit(model, query.maxTokens),
    system: query.system,
    messages: [{ role: 'user', content: contentOf(query) }],
  };
  if (query.tools) {
    request.tools = query.tools.map(({ name, description, inputSchema }) => ({
      name,
      description,
      input_schema: { ...inputSchema, type: 'object' },
    }));
    request.tool_choice = { type: 'auto', disable_parallel_tool_use: true };
  }
  if (query.jsonSchema) request.output_config = { format: { type: 'json_schema', schema: query.jsonSchema } };
  return request;
}

/** The SDK's timeout ends once a stream has begun, so a stream has one of its own. */
async function streamed(
  client: Anthropic,
  request: Anthropic.MessageCreateParamsNonStreaming,
  { signal, onPartial }: Listening,
): Promise<Anthropic.Message> {
  const deadline = AbortSignal.timeout(client.timeout);
  const stream = client.messages.stream(request, { signal: signal ? AbortSignal.any([signal, deadline]) : deadline });
  const partial = { text: '', toolInput: '' };
  const appendTo = (part: keyof PartialReply) => (delta: string) => {
    partial[part] += delta;
    onPartial?.(partial);
  };
  stream.on('thinking', appendTo('text')).on('text', appendTo('text')).on('inputJson', appendTo('toolInput'));
  stream.on('contentBlock', () => appendTo('text')('\n'));
  return stream.finalMessage();
}

/** One call to the Messages API. This is the only layer that retries: the SDK's own retries are off. */
export async function askClaude(
  query: Query,
  { apiKey, model }: { apiKey: string; model: string },
  { signal, onPartial }: Listening = {},
): Promise<Reply> {
  const { default: Client } = await import('@anthropic-ai/sdk');
  const request = requestFor(query, model);
  const timeout = Math.max(MIN_TIMEOUT_MS, Math.ceil(MS_PER_TOKEN * request.max_tokens));
  const client = new Client({ apiKey, authToken: null, maxRetries: 0, timeout, logLevel: 'off' });
  const withoutKey = (text: string) => text.replaceAll(apiKey, '[key]');
  const passOn = ({ text, toolInput }: PartialReply) =>
    onPartial?.({ text: withoutKey(text), toolInput: withoutKey(toolInput) });
  const send = () =>
    onPartial ? streamed(client, request, { signal, onPartial: passOn }) : client.messages.create(request, { signal });
  for (let attempt = 0; ; attempt++) {
    try {
      const reply = replyOf(await send());
      return JSON.parse(withoutKey(JSON.stringify(reply))) as Reply;
    } catch (error) {
      signal?.throwIfAborted();
      const waitMs = waitAfter(error, BACKOFF_MS[attempt]);
      if (waitMs === null) {
        const kind = isMalformed(error) ? 'malformed reply: ' : '';
        const cause = withoutKey((error as Error).message).slice(0, MAX_ERROR_CHARACTERS);
        const tries = attempt > 0 ? ` (after ${attempt + 1} tries)` : '';
        // The SDK's error may quote the key, so it does not ride along as the cause.
        throw new ServiceError(kind + cause + tries);
      }
      await sleep(waitMs, undefined, { signal });
    }
  }
}

/** How many tokens a call may produce. Thinking counts towards `max_tokens`, and is billed as output. */

const DEFAULT_REPLY_TOKENS = 1024;

/** Several times what our short questions need. Only what is used is paid for. */
const THINKING_TOKENS = 8000;

/** These think only when asked to. Every later model does by default, and some cannot be told not to. */
const THINKS_ONLY_ON_REQUEST = /claude-(3|(opus|sonnet|haiku)-4)\b/;

/** The `max_tokens` that leaves `replyTokens` for the reply itself. */
export function tokenLimit(model: string, replyTokens = DEFAULT_REPLY_TOKENS): number {
  return THINKS_ONLY_ON_REQUEST.test(model) ? replyTokens : replyTokens + THINKING_TOKENS;
}
