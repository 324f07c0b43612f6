/** How a request finds its assistants and their inputs. */
import { dispatch, runAssistant, runPlan } from 'mtflow';
import fs from 'node:fs';
import path from 'node:path';
import { followRoute, message, withClaude } from '../support/claude';
import { fileWith, synthetic } from '../support/data';
import { mtflow, ROOT, scratch } from '../support/drive.cjs';

const LAYERED = synthetic('layered');
const PROFILE = synthetic('profile-clean');
const WELLS = path.join(ROOT, 'examples/profile-wells.csv');

async function ask(words, flags = [], options = {}) {
  const out = scratch();
  return { out, ...(await mtflow(['ask', words, '--out', out, '--json', ...flags], options)) };
}

const routeOf = (words, flags = [], options = {}) => ask(words, ['--agent', '--dry-run', ...flags], options);
const stepsIn = ({ json }) => json.data.steps.map(({ name }) => name);

test.each([[['--yes']], [['--agent', '--yes']]])('words that no assistant fits run nothing, with %j', async (flags) => {
  const { code, stderr } = await ask('make me a coffee', flags);
  expect([code, stderr]).toEqual([2, expect.stringContaining('Not understood: "make me a coffee". Nothing was run.')]);
});

test("a plug-in's own request goes to the plug-in, and to nobody without it", async () => {
  const words = `Write a note on "${LAYERED}" for the client`;
  expect(stepsIn(await routeOf(words, ['--plugin', 'examples/survey-note.mjs']))).toEqual(['load', 'qc', 'note']);
  expect((await routeOf(words)).stderr).toContain('Not understood');
});

test('an assistant that lacks its solver says so', async () => {
  const { stderr } = await routeOf(`Invert "${PROFILE}" with ModEM`, [], { env: { MTFLOW_MODEM: '' } });
  expect(stderr).toContain('It needs the ModEM program: set MTFLOW_MODEM.');
});

test.each(['qc', 'occam1d', 'basement', 'invert2d', 'invert3d', 'modem', 'occam2d', 'mare2dem'])(
  'the route of %s has the steps of its preset',
  async (name) => {
    const options = { dryRun: true, outputDir: scratch() };
    const agentsIn = ({ data }) => data.steps.map((step) => `${step.name} ${step.agent}`);
    const route = await runAssistant(`"${PROFILE}"`, { ...options, profile: name });
    expect(agentsIn(route)).toEqual(agentsIn(await runPlan(name, { path: PROFILE }, options)));
  },
);

describe("a role's value reaches its agent", () => {
  const plugin = fileWith(
    'wells.ts',
    `import { defineAgent, sitesSchema, z } from ${JSON.stringify(path.join(ROOT, 'dist/index.js'))};
    const count = defineAgent({
      name: 'WellCountAgent',
      wiring: { step: 'count', requires: { sites: 'survey' }, produces: { count: 'nLines' } },
      fileInputs: { wellsFile: 'table' },
      input: z.object({ sites: sitesSchema, wellsFile: z.string() }),
      output: z.object({ nLines: z.number() }),
      async run(_, context) {
        const nLines: number = (await context.inputText('wellsFile'))!.text.trim().split('\\n').length;
        return { summary: 'Counted.', data: { nLines } };
      },
    });
    const inputRoles = { path: 'the survey.', wellsFile: 'the wells.' };
    const tools = ['MTLoaderAgent', 'WellCountAgent'];
    const examples = ['Count the wells of ./edi in wells.csv'];
    export default { agents: [count], assistants: [{ name: 'wells', examples, inputRoles, tools, finalProduct: 'count' }] };`,
  );

  test.each([
    ['from --set', `Count the wells of "${LAYERED}"`, ['--set', `wellsFile=${WELLS}`]],
    ['from the request', `Count the wells of "${LAYERED}" in "${WELLS}"`, []],
  ])('%s', async (_, words, flags) => {
    const { json } = await ask(words, ['--yes', '--plugin', plugin, ...flags]);
    expect(json.data.count).toMatchObject({ error: null, data: { nLines: 5 } });
  });
});

test('a folder is sorted into roles, the sorting is shown, and it can be corrected', async () => {
  const folder = path.join(scratch(), 'job');
  fs.cpSync(synthetic('profile-shifted'), folder, { recursive: true });
  fs.copyFileSync(WELLS, path.join(folder, 'holes.csv'));
  fs.writeFileSync(path.join(folder, 'positions.csv'), 'station,latitude,longitude\nS01,46.87,16.27\n');
  fs.writeFileSync(path.join(folder, 'masks.csv'), 'station\nS03\n');
  const inFolder = (name) => path.join(folder, name);

  expect((await routeOf(`Invert "${folder}"`)).json.data.config).toMatchObject({
    path: folder,
    coordinates: inFolder('positions.csv'),
    masks: inFolder('masks.csv'),
    boreholes: inFolder('holes.csv'),
  });
  expect((await routeOf(`Invert "${folder}"`, ['--set', 'masks=null'])).json.data.config.masks).toBeNull();

  const { json, stderr, out } = await ask(`QC "${folder}"`, ['--yes']);
  expect(stderr).toContain(`coordinates: ${inFolder('positions.csv')}`);
  expect(json.data.load.warnings).toContain('Not transfer functions, and so not read: holes.csv.');
  expect(fs.readFileSync(path.join(out, 'export_edi/S01.edi'), 'utf8')).toMatch(/LAT=\+?46:52:12/);
});

describe('several tasks', () => {
  const partsIn = (result) => [...new Set(stepsIn(result).map((step) => step.split('/')[0]))];
  const hasDeck = (out, part) => fs.existsSync(path.join(out, part, 'modem'));

  test('are split by their words with no key, and each gets its own assistant and folder', async () => {
    const { json, out } = await ask(`QC "${LAYERED}" and prepare ModEM inputs from "${PROFILE}"`, ['--yes']);
    expect(json.data.summary.data.surveys.map(({ survey }) => survey)).toEqual(['layered', 'profile-clean']);
    expect([hasDeck(out, 'layered'), hasDeck(out, 'profile-clean')]).toEqual([false, true]);
  });

  const words = (n) =>
    `See whether "${LAYERED}" is any good${'!'.repeat(n)}, and get "${PROFILE}" ready for Gary's code`;
  const reading = (second) => (request) => {
    const tasks = [
      { assistant: 'qc', request: `Check "${LAYERED}"` },
      { assistant: 'modem', request: `Prepare "${second}"` },
    ];
    return request.tools ? followRoute(request) : message(JSON.stringify({ tasks, notUnderstood: [] }));
  };

  test('are split by the model where the words are not plain', () =>
    withClaude(reading(PROFILE), async (_, env) => {
      const route = await routeOf(words(1), [], { env: { ...env, MTFLOW_HOME: scratch() } });
      expect(partsIn(route)).toEqual(['layered', 'profile-clean']);
      expect(stepsIn(route).filter((step) => step.endsWith('/modem'))).toEqual(['profile-clean/modem']);
    }));

  test('are refused if the model names a path that the user did not', () =>
    withClaude(reading('/elsewhere/edi'), async (_, env) => {
      const { stderr } = await routeOf(words(2), [], { env: { ...env, MTFLOW_HOME: scratch() } });
      expect(stderr).toMatch(/Nothing was run.*it has '\/elsewhere\/edi', which the request does not/s);
    }));
});

test('a packet with a request is handed to an assistant, with its skills', async () => {
  const skills = ['## Reporter\n- field: load.nStations'];
  const packet = { packetId: 'in-words', request: `QC "${LAYERED}"`, skills, budgetUsd: 1, mode: 'synchronous' };
  const { state, deliverables } = await dispatch({ ...packet, acceptance: ['report/report.md'] });
  expect(state).toBe('delivered');
  const report = deliverables.find(({ step, name }) => step === 'report' && name === 'report.md');
  expect(fs.readFileSync(report.uri, 'utf8')).toContain('Key values');
  await expect(dispatch({ ...packet, packetId: 'both', plan: 'qc' })).rejects.toThrow(/both a plan and/);
});

describe('words that could be misread', () => {
  const NEGATED = `Invert "${PROFILE}" but ignore the band from 45 to 55 Hz`;

  test('are refused with no key, even for a named assistant', async () => {
    expect((await routeOf(NEGATED, ['--profile', 'invert2d'])).stderr).toContain('Not understood: "but ignore the"');
  });

  test('set nothing with a key, since the model reads them', () =>
    withClaude(followRoute, async (_, env) => {
      const { json } = await routeOf(NEGATED, ['--profile', 'invert2d'], { env: { ...env, MTFLOW_HOME: scratch() } });
      expect(Object.keys(json.data.config).sort()).toEqual(['outputDir', 'path']);
    }));
});

test('a table that only looks like one of positions or masks is not used', async () => {
  const folder = path.join(scratch(), 'job');
  fs.cpSync(LAYERED, folder, { recursive: true });
  fs.writeFileSync(path.join(folder, 'planned_sites.csv'), 'station,latitude,longitude\nL01,10,10\n');
  fs.writeFileSync(path.join(folder, 'unmasked_stations.csv'), 'station,comment\nL02,fine\n');
  const { json } = await routeOf(`QC "${folder}"`);
  expect(Object.keys(json.data.config).sort()).toEqual(['outputDir', 'path']);
  expect(json.warnings).toEqual([expect.stringMatching(/planned_sites.csv may not be meant as coordinates/)]);
});
