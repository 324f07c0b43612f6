import { DataQCAgent, defineAgent, ForwardModelAgent, MTLoaderAgent, z } from 'mtflow';
import { readFileSync } from 'node:fs';
import { dataOf, synthetic } from '../../support/data';

test('an unknown key or method is an error with a suggestion', async () => {
  expect(await new MTLoaderAgent().execute({ paht: '.' })).toMatchObject({
    status: 'failed',
    errorFixHint: expect.stringContaining("Did you mean 'path'"),
  });
  const { sites } = await dataOf(new MTLoaderAgent(), { path: synthetic('layered') });
  expect((await new DataQCAgent({ method: 'spacial' }).execute({ sites })).errorFixHint).toContain(
    "Did you mean 'spatial'",
  );
});

test('figures are PNG too on request', async () => {
  const { figurePaths } = (await new ForwardModelAgent().execute({ resistivities: [10] }, { png: true })).data;
  expect(readFileSync(figurePaths[0].replace(/svg$/, 'png')).toString('latin1', 1, 4)).toBe('PNG');
});

test('words that are reported as a finding are refused, and not lost', async () => {
  function run(_, context) {
    context.report('The cover is thin.');
    return { summary: 'Done.', data: {} };
  }
  const agent = defineAgent({ name: 'WordyAgent', input: z.object({}), output: z.object({}), run });
  expect(await agent.execute({})).toMatchObject({
    status: 'failed',
    errorFixHint: expect.stringContaining('context.warn'),
  });
});
