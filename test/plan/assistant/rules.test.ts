import { readRequest } from '../../../src/plan/assistant/request';
import { presetConfigOf } from '../../../src/plan/assistant/request-config';
import { objection, offeredTools, routeAhead } from '../../../src/plan/assistant/rules';
import { productsOf, stepFor, toolOf } from '../../../src/plan/assistant/tools';
import { FILTER, LOADER, ref } from '../../support/plans';

const config = { path: 'edi' };
const [loader, filter] = [LOADER, FILTER].map((agent) => toolOf(agent, config));
const assignment = { profile: { finalProduct: 'filtered' }, tools: [filter, loader] };
const loaded = productsOf(loader, 'load');
const names = (tools) => tools.map(({ name }) => name);
const call = (tool, options = {}) => ({ kind: 'tool', tool, options });

test('the route makes each product after what it needs, and is null where no tool can', () => {
  expect(names(routeAhead(assignment, {}))).toEqual(['LoaderAgent', 'FilterAgent']);
  expect(names(routeAhead(assignment, loaded))).toEqual(['FilterAgent']);
  expect(routeAhead({ ...assignment, tools: [filter] }, {})).toBeNull();
});

test('a tool is offered once its needs exist, and until it has succeeded', () => {
  const turns = [{ choice: call('LoaderAgent'), observation: { status: 'needs_review' } }];
  expect(names(offeredTools(assignment, {}, []))).toEqual(['LoaderAgent']);
  expect(names(offeredTools(assignment, loaded, turns))).toEqual(['FilterAgent']);
});

test('the model may set neither a file, nor a product, nor what the user set', () => {
  expect(loader.options).toEqual([]);
  expect(filter.options).toEqual(['method']);
  expect(toolOf(FILTER, { 'filter.method': 'ama' }).options).toEqual([]);
  expect(objection(call('LoaderAgent', { path: '/etc' }), assignment, {}, [])).toMatch(/not the assistant's to set/);
});

test('a fourth question, and an early finish, are rejected', () => {
  const question = { kind: 'question' };
  const asked = (times) => Array(times).fill({ choice: question });
  expect(objection(question, assignment, {}, asked(2))).toBeNull();
  expect(objection(question, assignment, {}, asked(3))).toMatch(/At most 3/);
  expect(objection({ kind: 'finish' }, assignment, loaded, [])).toMatch(/before 'filtered' exists/);
});

test("a tool that changes the survey leaves no earlier tool's uncut curves to be used", () => {
  const checked = productsOf({ produces: { survey: 'cleanSites', whole: 'wholeSites' } }, 'qc');
  const regional = productsOf({ produces: { survey: 'regionalSites' } }, 'distortion');
  expect(checked.whole).toBe(ref('steps.qc.data.wholeSites'));
  expect({ ...checked, ...regional }.whole).toBe(ref('steps.distortion.data.regionalSites'));
});

test('a second call of a tool is a step of its own, wired to the products', () => {
  const plan = { config, steps: [{ name: 'filter', agent: 'FilterAgent' }] };
  expect(stepFor({ tool: filter, options: { method: 'ama' }, reason: 'Again.' }, loaded, plan)).toMatchObject({
    name: 'filter_2',
    input: { sites: ref('steps.load.data.sites') },
    options: { method: 'ama' },
  });
});

test.each([
  ['invert ./edi, TE only, strike N30W', { path: './edi', strike: -30, 'occam2d.modes': ['te'] }],
  ['QC ./edi with strike 40', { path: './edi', strike: 40 }],
  ['1-D inversion of "my line" from 100 ms to 2 s', { path: 'my line', periodRange: [0.1, 2] }],
  ['QC ./edi, 1 to 10 mHz', { path: './edi' }],
])('"%s" sets only what it says', (words, expected) => {
  expect(presetConfigOf(readRequest(words).config, words)).toEqual(expected);
});

test.each([
  ['ama', 'config.method'],
  [null, 'steps.earlier.data.method'],
])('with the setting %s, an input that a product could give is %s', (method, source) => {
  const plan = { config: { method }, steps: [] };
  const tool = toolOf({ ...FILTER, wiring: { ...FILTER.wiring, uses: { method: 'method' } } }, plan.config);
  const products = { ...loaded, method: ref('steps.earlier.data.method') };
  expect(stepFor({ tool, options: {}, reason: '' }, products, plan).input.method).toBe(ref(source));
});

test("a ModEM data file is a request's survey, and its name chooses no solver", () => {
  const { config: read, unread } = readRequest('check ModEM_Data.dat');
  expect([read.dataPath, read.workflow, unread]).toEqual(['ModEM_Data.dat', 'qc', []]);
});
