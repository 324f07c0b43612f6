import { catalogueOf } from '../../../src/plan/definition/catalogue';
import { layOutSweep } from '../../../src/plan/sweep/layout';
import { variantName } from '../../../src/plan/sweep/names';
import { FILTER, ref, refusalOf } from '../../support/plans';

const agent = (name, input, output) => ({
  ...FILTER,
  name,
  input: { type: 'object', properties: input },
  output: { type: 'object', properties: output },
});
const AGENTS = [
  agent('AnyAgent', { from: {}, and: {}, x: { type: 'number' } }, { out: {} }),
  agent('SeededAgent', { from: {}, member: {} }, { inversion: {} }),
  agent('DeckAgent', { member: {} }, { deck: {} }),
  agent('ShowingAgent', { inversion: {} }, { inversion: {} }),
  agent('InversionEvaluationAgent', { inversion: {}, x: {} }, { out: {} }),
  agent('ReportAgent', { results: {}, title: {} }, {}),
  agent('EnsembleAgent', { members: {}, contrast: { type: 'number' } }, {}),
];
const CATALOGUE = catalogueOf({ agents: AGENTS, presets: {}, profiles: [] });

const out = (name) => ref(`steps.${name}.data.out`);
const step = (name, input = {}, more = {}) => ({ name, agent: 'AnyAgent', input, ...more });
const layOut = (steps, vary, more = {}) =>
  layOutSweep({ plan: { name: 'p', config: { strike: 0 }, steps }, config: {}, vary, ...more }, CATALOGUE).layout;
const stepsByRun = ({ shared, variants }) =>
  Object.fromEntries([...shared, ...variants].map(({ name, steps }) => [name, steps.join()]));

const CHAIN = [
  step('load'),
  step('turn', { from: out('load'), x: ref('config.strike') }),
  step('invert', { from: out('turn') }),
  step('export', { from: out('load') }),
];

test('a step is run once for each combination of the values that reach it', () => {
  const layout = layOut(CHAIN, { strike: [20, -30], 'invert.x': [1, 2] });
  expect(stepsByRun(layout)).toEqual({
    shared: 'load,export',
    'shared_strike=20': 'turn',
    'shared_strike=-30': 'turn',
    'strike=20_x=1': 'invert',
    'strike=20_x=2': 'invert',
    'strike=-30_x=1': 'invert',
    'strike=-30_x=2': 'invert',
  });
  expect(layout.shared[2]).toMatchObject({ only: ['load', 'turn'], after: ['shared'], config: { strike: -30 } });
  expect(layout.variants[2].after).toEqual(['shared', 'shared_strike=-30']);
});

test('two branches are each shared along their own axis', () => {
  const steps = [step('a'), step('b'), step('both', { from: out('a'), and: out('b') })];
  const { shared, variants } = layOut(steps, { 'a.x': [1, 2], 'b.x': [3, 4] });
  expect(shared.map(({ name, only, after }) => [name, only, after])).toEqual([
    ['shared_a.x=1', ['a'], []],
    ['shared_a.x=2', ['a'], []],
    ['shared_b.x=3', ['b'], []],
    ['shared_b.x=4', ['b'], []],
  ]);
  expect(variants[1].after).toEqual(['shared_a.x=1', 'shared_b.x=4']);
});

test.each([
  ['a closure, which may read anything', { name: 'last', agent: 'AnyAgent', inputFn: true }, { 'first.x': [1] }],
  ['a closure, which is given the config', { name: 'last', agent: 'AnyAgent', inputFn: true }, { strike: [1] }],
  ['all steps', step('last', { from: ref('steps') }), { 'first.x': [1] }],
  ['the whole config', step('last', { from: ref('config') }), { strike: [1] }],
  ['no mapping', { name: 'last', agent: 'AnyAgent' }, { x: [1] }],
])('a step with %s is not shared', (_, last, vary) => {
  expect(layOut([step('first'), last], vary).variants[0].steps).toContain('last');
});

test("a name depends on the variant's own values alone, and is one plain folder", () => {
  expect(variantName({ strike: 30, 'invert.modes': ['te', 'tm'] })).toBe('modes=te+tm_strike=30');
  expect(variantName({ 'invert.modes': ['te', 'tm'], strike: 30 })).toBe('modes=te+tm_strike=30');
  const awkward = ['../../up', '..', 'a/b', 'a\\b', 'end.', '<b>', '', '測線', 'x'.repeat(500), { a: 1 }, { a: 2 }];
  const names = awkward.map((path) => variantName({ path }));
  expect(new Set(names).size).toBe(awkward.length);
  for (const name of names) expect(name).toMatch(/^path=[\w-]{1,40}$/);
});

const upTo = (count) => Array.from({ length: count }, (_, index) => index);

test.each([
  [{}, {}, /varies nothing/],
  [{ strike: upTo(67), 'invert.x': upTo(3) }, {}, /201 variants \(67 × 3\); the limit is 200/],
  [{ strike: [1, 1] }, {}, /share one folder/],
  [{ 'invert.from': ['a', 'A'] }, {}, /share one folder/],
  [{ 'invrt.x': [1] }, {}, /Did you mean 'invert'/],
  [{ 'invert.x': [1, 'two'] }, {}, /x cannot be "two"/],
  [{ strike: [1] }, { config: { strike: 2 } }, /both set and varied/],
  [{ strike: [1] }, { config: { 'turn.x': 2 } }, /would change no step/],
  [{ outputDir: ['a'] }, {}, /cannot be varied/],
  [{}, { ensemble: 4 }, /No step of 'p' takes the input 'member'/],
])('varying %j with %j is refused', (vary, more, message) => {
  expect(refusalOf(() => layOut(CHAIN, vary, more))).toMatch(message);
});

describe('an ensemble', () => {
  const STEPS = [
    step('load'),
    { name: 'invert', agent: 'SeededAgent', input: { from: out('load') } },
    { name: 'show', agent: 'ShowingAgent', input: { inversion: ref('steps.invert.data.inversion') } },
  ];

  test('is made for each value varied, and keeps the settings of its own step', () => {
    const more = { ensemble: 2, config: { 'ensemble.contrast': 5 }, force: ['ensemble'] };
    const { variants, ensembles, config } = layOut(STEPS, { 'load.x': [7, 8] }, more);
    expect(variants.map(({ config }) => Object.values(config).join())).toEqual(['7,1', '7,2', '8,1', '8,2']);
    expect(Object.keys(variants[0].config)).toEqual(['load.x', 'invert.member']);
    expect(ensembles).toEqual([
      {
        name: 'ensemble_x=7',
        members: ['member=1_x=7', 'member=2_x=7'],
        modelStep: 'invert',
        options: { contrast: 5 },
      },
      {
        name: 'ensemble_x=8',
        members: ['member=1_x=8', 'member=2_x=8'],
        modelStep: 'invert',
        options: { contrast: 5 },
      },
    ]);
    expect(config).toEqual({});
    expect(layOut(STEPS, {}, more).ensembles[0].name).toBe('ensemble');
  });

  test('has members that write no report, and show their models only if that is set or read', () => {
    const evaluate = { ...STEPS[2], name: 'evaluate', agent: 'InversionEvaluationAgent' };
    const report = { name: 'report', agent: 'ReportAgent', input: { results: ref('steps') } };
    function stepsOfMember(config, ...later) {
      const steps = [...STEPS.slice(0, 2), evaluate, ...later, report];
      return layOut(steps, {}, { ensemble: 2, config }).variants[0].only.join();
    }
    expect(stepsOfMember({ 'report.title': 'Line 1' })).toBe('load,invert');
    expect(stepsOfMember({ 'evaluate.x': 1 })).toBe('load,invert,evaluate');
    expect(stepsOfMember({}, step('own', { from: out('evaluate') }))).toBe('load,invert,evaluate,own');
  });

  test.each([
    [STEPS, { config: { 'invert.member': 1 } }, /numbers its own members/],
    [STEPS, { config: { 'invert.testBodies': 'C1' } }, /names its bodies for itself/],
    [STEPS, { config: { 'ensemble.contrst': 1 } }, /Did you mean 'contrast'/],
    [STEPS, { ensemble: 1e9 }, /the limit is 200/],
    [[{ name: 'deck', agent: 'DeckAgent', input: {} }], {}, /no models to combine/],
  ])('that cannot work is refused (%#)', (steps, more, message) => {
    expect(refusalOf(() => layOut(steps, {}, { ensemble: 2, ...more }))).toMatch(message);
  });
});
