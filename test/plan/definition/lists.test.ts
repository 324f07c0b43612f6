import * as z from 'zod';
import { listMatching, listOf } from '../../../src/agents/fields';
import { checkValues } from '../../../src/plan/definition/check';
import { assembleInput } from '../../../src/plan/definition/description';
import { parseSettings } from '../../../src/plan/definition/settings';

const input = z.object({
  depthsM: z.array(z.number().min(0)).optional(),
  range: z.tuple([z.number(), z.number()]).optional(),
  modes: listOf(['te', 'tm']).default(['te']).describe('The data.'),
  bodies: listMatching(z.string().regex(/^[CR]\d+$/)).optional(),
  words: z.union([z.array(z.enum(['a'])), z.string()]).optional(),
});
const agent = { name: 'Agent', input: z.toJSONSchema(input, { io: 'input' }) };

test.each([
  ['depthsM=500', { depthsM: [500] }],
  ['depthsM=500,900', { depthsM: [500, 900] }],
  ['modes=tm', { modes: ['tm'] }],
  ['modes=te, tm', { modes: ['te', 'tm'] }],
  ['bodies=C1,R2', { bodies: ['C1', 'R2'] }],
  ['words=any, text', { words: 'any, text' }],
])('%s passes the check, and reaches the agent', (setting, expected) => {
  const set = parseSettings([setting]);
  checkValues(set, agent, 'Step');
  expect(input.parse(assembleInput({ set }, {}, agent.input))).toMatchObject(expected);
});

test.each([
  ['depthsM=-5', /depthsM.0 cannot be -5/],
  ['depthsM=500,deep', /depthsM.1 cannot be "deep"/],
  ['depthsM=[500,deep]', /depthsM.1 cannot be "deep"/],
  ['range=5', /range cannot be 5/],
  ['modes=te,tx', /modes.1 cannot be "tx"/],
  ['bodies=C1,top', /bodies.1 cannot be "top"/],
])('%s is refused by the check, which names the item', (setting, message) => {
  expect(() => checkValues(parseSettings([setting]), agent, 'Step')).toThrow(message);
});

test('a list that is in the store is not put into another', () => {
  const stored = { $artifact: 'a'.repeat(64), kind: 'json', bytes: 9 };
  expect(assembleInput({}, { depthsM: stored }, agent.input)).toEqual({ depthsM: stored });
});
