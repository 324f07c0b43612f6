import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

export const KEY = 'sk-ant-dummy-0123456789';

export const message = (content, more = {}) => ({
  id: 'msg_1',
  type: 'message',
  role: 'assistant',
  model: 'claude-sonnet-4-6',
  content: typeof content === 'string' ? [{ type: 'text', text: content }] : content,
  stop_reason: 'end_turn',
  usage: { input_tokens: 500, output_tokens: 200 },
  ...more,
});

export const toolUse = (name, input = {}) =>
  message([{ type: 'tool_use', id: 'toolu_1', name, input: { reason: `Because of ${name}.`, ...input } }], {
    stop_reason: 'tool_use',
  });

export const failure =
  (status, headers = {}, says = 'no') =>
  (response) => {
    response.writeHead(status, { 'content-type': 'application/json', ...headers });
    response.end(JSON.stringify({ type: 'error', error: { type: 'api_error', message: says } }));
  };

function* eventsOf({ content, stop_reason, usage, ...rest }) {
  yield { type: 'message_start', message: { ...rest, content: [], usage: { ...usage, output_tokens: 1 } } };
  for (const [index, block] of content.entries()) {
    const isText = block.type === 'text';
    yield {
      type: 'content_block_start',
      index,
      content_block: { ...block, ...(isText ? { text: '' } : { input: {} }) },
    };
    for (const piece of (isText ? block.text : JSON.stringify(block.input)).match(/.{1,12}/gs) ?? []) {
      const delta = isText ? { type: 'text_delta', text: piece } : { type: 'input_json_delta', partial_json: piece };
      yield { type: 'content_block_delta', index, delta };
    }
    yield { type: 'content_block_stop', index };
  }
  yield { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: usage.output_tokens } };
  yield { type: 'message_stop' };
}

/** A message as server-sent events, a few characters in each. Its end waits for `beforeEnd`. */
export const streamed = (answer, beforeEnd) => async (response) => {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const event of eventsOf(answer)) {
    if (event.type === 'message_delta') await beforeEnd?.();
    response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
  }
  response.end();
};

/** A call of a tool, after some words. */
export const thinking = (words, call) => ({ ...call, content: [{ type: 'text', text: words }, ...call.content] });

/** What the assistant told the model, for one decision. */
export function situationIn({ messages: [{ content }] }) {
  return JSON.parse(typeof content === 'string' ? content : content.at(-1).text);
}

export const followRoute = (request) => toolUse(situationIn(request).routeAhead[0] ?? 'finish');

/** A loopback server that speaks the Messages API. `reply` gives a message, or a function that writes the response itself. */
export async function withClaude(reply, work) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = JSON.parse(await text(request));
    requests.push({
      ...body,
      path: request.url,
      key: request.headers['x-api-key'] ?? request.headers.authorization?.replace('Bearer ', ''),
      at: Date.now(),
    });
    const answer = await (Array.isArray(reply)
      ? (reply[requests.length - 1] ?? reply.at(-1))
      : reply(body, requests.length));
    if (typeof answer === 'function') return answer(response);
    if (body.stream) return streamed(answer)(response);
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(answer));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const before = process.env.ANTHROPIC_BASE_URL;
  const url = `http://127.0.0.1:${server.address().port}`;
  process.env.ANTHROPIC_BASE_URL = url;
  try {
    await work(requests, { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY });
  } finally {
    process.env.ANTHROPIC_BASE_URL = before;
    server.closeAllConnections();
    server.close();
  }
}
