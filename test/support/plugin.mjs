// Agents that misbehave on request, for tests that drive the command line.
import { defineAgent, z } from 'mtflow';
import { appendFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const agent = (name, input, run) => defineAgent({ name, input: z.object(input), output: z.looseObject({}), run });

export const slow = agent(
  'SlowAgent',
  { log: z.string(), ms: z.number(), blocks: z.boolean().default(false) },
  async ({ log, ms, blocks }, context) => {
    appendFileSync(log, `${process.pid}\n`);
    if (blocks) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
    else await sleep(ms, undefined, { signal: context.signal });
    return { summary: 'Waited.', data: {} };
  },
);

export const asking = agent('AskingAgent', {}, (_, context) => ({
  summary: 'Asked.',
  data: { mode: context.ask('Which mode?', ['tm', 'te']) },
}));

export const writing = agent('WritingAgent', { name: z.string() }, ({ name }, context) => ({
  summary: 'Wrote.',
  data: { files: [context.writeFile(name, 'x')] },
}));
