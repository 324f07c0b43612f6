import { AgentResult } from '../../../src/plan/results/result';
import { canonicalJson } from '../../../src/plan/resume/canonical';
import { latestRecords, parseStateFile, stateFileText } from '../../../src/plan/resume/records';
import { decide } from '../../../src/plan/resume/reuse';
import { fc } from '../../support/arbitraries';
import { recordOf, refusalOf } from '../../support/plans';

const UNCHANGED = {
  resume: true,
  forced: false,
  reusable: true,
  prior: recordOf('a'),
  ingredients: async () => ({ agent: 'a' }),
  artifactsIntact: async () => true,
};

test('a step with nothing changed is reused', async () => {
  expect(await decide(UNCHANGED)).toMatchObject({ action: 'reuse', changed: false });
});

test.each([
  ['this is a fresh run', { resume: false }],
  ['it has no earlier result', { prior: undefined }],
  ['it failed last time', { prior: recordOf('a', AgentResult.failed('No.')) }],
  ['it is marked reuse: false', { reusable: false }],
  ["the agent's version or code changed", { ingredients: async () => ({ agent: 'b' }) }],
  ["its input 'method' changed", { ingredients: async () => ({ agent: 'a', 'input:method': 'x' }) }],
  ["the content of the files in 'path' changed", { ingredients: async () => ({ agent: 'a', 'files:path': 'x' }) }],
  ['the solver changed', { prior: { ...recordOf('a'), ingredients: { agent: 'a', solver: 'x' } } }],
])('it runs, and may give another result, when %s', async (reason, change) => {
  expect(await decide({ ...UNCHANGED, ...change })).toEqual({ action: 'run', reason, changed: true });
});

test.each([
  ['it is forced', { forced: true }],
  ['its stored artifacts are lost or corrupt', { artifactsIntact: async () => false }],
])('it runs, and should give the same result, when %s', async (reason, change) => {
  expect(await decide({ ...UNCHANGED, ...change })).toEqual({ action: 'run', reason, changed: false });
});

test('the order of keys is no part of a value, and nothing else is lost', () => {
  const entries = fc.uniqueArray(fc.tuple(fc.stringMatching(/^[a-z]{1,4}$/), fc.integer()), {
    selector: ([key]) => key,
  });
  fc.assert(
    fc.property(entries, (given) => {
      const text = canonicalJson([{ inner: Object.fromEntries(given) }]);
      expect(canonicalJson([{ inner: Object.fromEntries(given.toReversed()) }])).toBe(text);
      expect(JSON.parse(text)).toEqual([{ inner: Object.fromEntries(given) }]);
    }),
  );
});

test("a result's time and cost are no part of it, but a user's keys of those names are", () => {
  const result = AgentResult.success('Done.', {});
  expect(canonicalJson({ ...result, elapsedSeconds: 9, costEstimateUsd: 1, reused: true })).toBe(canonicalJson(result));
  expect(canonicalJson({ elapsedSeconds: 9 })).toBe('{"elapsedSeconds":9}');
});

test('of several records of a step the last made counts, in whatever order they come', () => {
  const older = recordOf('a', undefined, '2026-01-01T00:00:00.000Z');
  const newer = recordOf('a', undefined, '2026-02-01T00:00:00.000Z');
  expect(latestRecords([newer, older])).toEqual({ a: newer });
  expect(latestRecords([older, newer])).toEqual({ a: newer });
});

describe('workflow_state.json', () => {
  const state = { workflowId: 'w', runId: 'r', stepNames: ['a'], steps: { a: recordOf('a') } };

  test('reads back', () => {
    expect(parseStateFile(stateFileText('p', AgentResult.success('Done.', {}), state), 'f')).toEqual(state);
  });

  test.each(['', 'null', '{"steps":', JSON.stringify({ ...state, steps: { a: {} } })])('%j is damaged', (text) => {
    expect(refusalOf(() => parseStateFile(text, 'out/state.json'))).toMatch(/out\/state.json is damaged. Delete it/);
  });
});
