import fs from 'node:fs';
import path from 'node:path';
import { testLong } from '../support/data';
import { mtflow, start } from '../support/drive.cjs';
import { projectWith } from '../support/project';

const FILES = {
  'helper.mjs': `export { scale } from './deeper.cjs';`,
  'deeper.cjs': 'exports.scale = (n) => 2 * n;',
  'plan.mjs': `
    import { AgentCoordinator, BaseAgent, defineAgent, ForwardModelAgent, z } from 'mtflow';
    import { scale } from './helper.mjs';
    const input = z.object({ n: z.number().default(10) });
    const output = z.object({ n: z.number() });
    class ClassAgent extends BaseAgent {
      input = input;
      output = output;
      run({ n }) {
        return { summary: 'Scaled.', data: { n: scale(n) } };
      }
    }
    const defined = defineAgent({ name: 'DefinedAgent', input, output, run: ({ n }) => ({ summary: 'Scaled.', data: { n: scale(n) } }) });
    export default new AgentCoordinator('custom')
      .addStep('built_in', new ForwardModelAgent({ resistivities: [10] }), { input: {} })
      .addStep('a', new ClassAgent(), { input: {} })
      .addStep('b', defined, { input: {} });`,
  'script.mjs': `
    import plan from './plan.mjs';
    console.log(JSON.stringify(await plan.execute({ outputDir: 'out' }, { resume: true })));`,
};

function edit(file, from, to) {
  const text = fs.readFileSync(file, 'utf8');
  expect(text).toContain(from);
  fs.writeFileSync(file, text.replace(from, to));
}

describe.each([
  ['a module', (cwd) => mtflow(['run', 'plan.mjs', '--out', 'out', '--resume', '--json'], { cwd })],
  ['a script', (cwd) => start(process.execPath, ['script.mjs'], { cwd }).done],
])('the custom agents of %s', (_, command) => {
  testLong('run again when a default or a helper changes, and not for a comment', async () => {
    const cwd = projectWith(FILES);
    async function resume() {
      const { built_in: builtIn, a, b } = (await command(cwd)).json.data;
      return { reused: [builtIn.reused, a.reused, b.reused], values: [a.data.n, b.data.n] };
    }
    await resume();
    edit(path.join(cwd, 'deeper.cjs'), 'exports', '// Doubles.\nexports');
    expect(await resume()).toEqual({ reused: [true, true, true], values: [20, 20] });
    edit(path.join(cwd, 'plan.mjs'), 'default(10)', 'default(50)');
    expect(await resume()).toEqual({ reused: [true, false, false], values: [100, 100] });
    edit(path.join(cwd, 'deeper.cjs'), '2 * n', '3 * n');
    expect(await resume()).toEqual({ reused: [true, false, false], values: [150, 150] });
  });
});

testLong('an agent runs again when a file that it loads through createRequire changes', async () => {
  const cwd = projectWith({
    ...FILES,
    'helper.mjs': `
      import { createRequire } from 'node:module';
      const require = createRequire(import.meta.url);
      export const scale = (n) => require('./deeper.cjs').scale(n) + require('./offset').n;`,
    'offset.json': '{ "n": 1 }',
  });
  async function resume() {
    const { a } = (await mtflow(['run', 'plan.mjs', '--out', 'out', '--resume', '--json'], { cwd })).json.data;
    return [a.reused, a.data.n];
  }
  await resume();
  expect(await resume()).toEqual([true, 21]);
  edit(path.join(cwd, 'deeper.cjs'), '2 * n', '3 * n');
  expect(await resume()).toEqual([false, 31]);
  edit(path.join(cwd, 'offset.json'), '1', '2');
  expect(await resume()).toEqual([false, 32]);
});

testLong('an agent whose module cannot be followed is never reused by another process, and says why', async () => {
  const unreachable = "\nexport const later = () => import('./absent.mjs');";
  const cwd = projectWith({ ...FILES, 'helper.mjs': FILES['helper.mjs'] + unreachable });
  const resume = () => mtflow(['run', 'plan.mjs', '--out', 'out', '--resume', '--json'], { cwd });
  await resume();
  expect((await resume()).json.data.a).toMatchObject({
    reused: false,
    reason: expect.stringMatching(/could not be read/),
  });
});

test('an agent that declares usesLlm previews with its model, and its neighbour does not', async () => {
  const cwd = projectWith({
    'plan.mjs': `
      import { AgentCoordinator, defineAgent, z } from 'mtflow';
      const rest = { input: z.object({}), output: z.object({}), run: () => ({ summary: 'Done.', data: {} }) };
      export default new AgentCoordinator('mixed')
        .addStep('asking', defineAgent({ name: 'AskingAgent', usesLlm: true, ...rest }), { input: {} })
        .addStep('quiet', defineAgent({ name: 'QuietAgent', ...rest }), { input: {} });`,
  });
  const env = { ANTHROPIC_API_KEY: 'dummy', ANTHROPIC_BASE_URL: 'http://127.0.0.1:9' };
  const { json } = await mtflow(['run', 'plan.mjs', '--out', 'out', '--dry-run', '--json'], { cwd, env });
  expect(json.data.steps.map(({ llm }) => llm)).toEqual([expect.stringMatching(/^anthropic\//), 'no-LLM']);
});
