import { readRequest } from '../../../src/plan/assistant/request';
import { presetConfigOf } from '../../../src/plan/assistant/request-config';
import { moveFor, routeAhead } from '../../../src/plan/assistant/route';
import { objection, offeredTools } from '../../../src/plan/assistant/rules';
import { productsOf, stepFor, toolOf } from '../../../src/plan/assistant/tools';
import { FILTER, LOADER, ref } from '../../support/plans';

const config = { path: 'edi' };
const [loader, filter] = [LOADER, FILTER].map((agent) => toolOf(agent, config));
const assignment = {
  profile: { finalProduct: 'filtered' },
  tools: [filter, loader],
  run: { plan: { config } },
  maxToolCalls: 3,
  changes: 'ask',
};
const START = { calls: [], stepNames: [] };
const after = (position, tool, options = {}) => moveFor(tool, options, assignment, position).position;
const LOADED = after(START, loader);
const FILTERED = after(LOADED, filter);
const loaded = productsOf({ tool: loader, step: 'load' });
const names = (tools) => tools.map(({ name }) => name);
const call = (tool, options = {}) => ({ kind: 'tool', tool, options });

test('the route makes each product after what it needs, and is null where no tool can', () => {
  expect(names(routeAhead(assignment, []))).toEqual(['LoaderAgent', 'FilterAgent']);
  expect(names(routeAhead(assignment, LOADED.calls))).toEqual(['FilterAgent']);
  expect(routeAhead({ ...assignment, tools: [filter] }, [])).toBeNull();
});

test('a tool is offered once its needs exist, and after it has succeeded only if it has options', () => {
  expect(names(offeredTools(assignment, []))).toEqual(['LoaderAgent']);
  expect(names(offeredTools(assignment, LOADED.calls))).toEqual(['FilterAgent']);
  expect(names(offeredTools(assignment, FILTERED.calls))).toEqual(['FilterAgent']);
});

test('a finished tool runs again only with new options, within the calls that are left, until three changes are declined', () => {
  const again = call('FilterAgent', { method: 'ama' });
  const declined = Array(3).fill({ choice: again, observation: { status: 'declined' } });
  expect(objection(call('FilterAgent'), assignment, FILTERED, [])).toMatch(/already succeeded/);
  expect(objection(again, assignment, FILTERED, [])).toBeNull();
  expect(objection(again, { ...assignment, maxToolCalls: 2 }, FILTERED, [])).toMatch(/too few tool calls/);
  expect(objection(again, assignment, FILTERED, declined)).toMatch(/no more may be proposed/);
});

test('what read a product is on the route again once that is made anew', () => {
  const reloaded = after(FILTERED, loader);
  expect(names(routeAhead(assignment, reloaded.calls))).toEqual(['FilterAgent']);
  expect(objection({ kind: 'finish' }, assignment, reloaded, [])).toMatch(/before 'filtered' exists/);
  expect(moveFor(filter, {}, assignment, reloaded).step).toMatchObject({
    name: 'filter_2',
    input: { sites: ref('steps.load_2.data.sites') },
  });
});

test('the model may set neither a file, nor a product, nor what the user set', () => {
  expect(loader.options).toEqual([]);
  expect(filter.options).toEqual(['method']);
  expect(toolOf(FILTER, { 'filter.method': 'ama' }).options).toEqual([]);
  expect(objection(call('LoaderAgent', { path: '/etc' }), assignment, START, [])).toMatch(/not the assistant's to set/);
});

test('a fourth question, and an early finish, are rejected', () => {
  const question = { kind: 'question' };
  const asked = (times) => Array(times).fill({ choice: question });
  expect(objection(question, assignment, START, asked(2))).toBeNull();
  expect(objection(question, assignment, START, asked(3))).toMatch(/At most 3/);
  expect(objection({ kind: 'finish' }, assignment, LOADED, [])).toMatch(/before 'filtered' exists/);
});

test("a tool that changes the survey leaves no earlier tool's uncut curves to be used", () => {
  const checked = productsOf({ tool: { produces: { survey: 'cleanSites', whole: 'wholeSites' } }, step: 'qc' });
  const regional = productsOf({ tool: { produces: { survey: 'regionalSites' } }, step: 'distortion' });
  expect(checked.whole).toBe(ref('steps.qc.data.wholeSites'));
  expect({ ...checked, ...regional }.whole).toBe(ref('steps.distortion.data.regionalSites'));
});

test.each([
  ['invert ./edi with Occam2D, TE only, strike N30W', { path: './edi', strike: -30, 'occam2d.modes': ['te'] }],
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
  const settings = { method };
  const tool = toolOf({ ...FILTER, wiring: { ...FILTER.wiring, uses: { method: 'method' } } }, settings);
  const products = { ...loaded, method: ref('steps.earlier.data.method') };
  expect(stepFor({ tool, step: 'filter', options: {} }, products, settings).input.method).toBe(ref(source));
});

test("a ModEM data file is a request's survey, and its name chooses no solver", () => {
  const { config: read, unread } = readRequest('check ModEM_Data.dat');
  expect([read.dataPath, read.workflow, unread]).toEqual(['ModEM_Data.dat', 'qc', []]);
});
