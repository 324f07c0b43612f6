import { parsePlan } from '../../../src/plan/definition/schema';
import { asChildResult, countSteps } from '../../../src/plan/results/child-result';
import { conclude } from '../../../src/plan/results/policy';
import { AgentResult } from '../../../src/plan/results/result';

const PLAN = parsePlan({
  name: 'p',
  steps: [
    { name: 'a', agent: 'A' },
    { name: 'b', agent: 'B', required: false },
  ],
});
const ok = { ...AgentResult.success('Fine.', { big: 'x' }, ['careful']), costEstimateUsd: 0.25, reused: false };
const failed = { ...AgentResult.failed('It broke.', { hint: 'Fix it.' }), reused: false };

test('a run succeeds when every step does, with pooled warnings and summed cost', () => {
  expect(conclude(PLAN, { a: ok, b: ok }, 0.54)).toMatchObject({
    status: 'success',
    summary: "Workflow 'p' complete: 2/2 steps succeeded in 0.5s ($0.500000).",
    warnings: ['careful', 'careful'],
  });
});

test("an optional step's failure is a warning", () => {
  expect(conclude(PLAN, { a: ok, b: failed }, 1)).toMatchObject({
    status: 'needs_review',
    error: null,
    warnings: ['careful', "Optional step 'b' failed: It broke."],
  });
});

test('a step with a caution counts as done, and is named', () => {
  expect(conclude(PLAN, { a: { ...ok, status: 'needs_review' }, b: failed }, 1).summary).toMatch(
    /complete: 1\/2 steps succeeded .*\. With a caution: a\. Failed: b\.$/,
  );
});

test("a required step's failure is the run's", () => {
  expect(conclude(PLAN, { a: failed }, 1)).toMatchObject({
    status: 'failed',
    summary: expect.stringContaining("aborted at step 'a': 0/2"),
    error: 'It broke.',
    errorFixHint: 'Fix it.',
  });
});

test('one unknown cost makes the total unknown', () => {
  expect(conclude(PLAN, { a: ok, b: { ...ok, costEstimateUsd: null } }, 1).summary).toContain('cost unknown');
});

test("a child's result keeps its steps' statuses, and none of their data", () => {
  const result = asChildResult(conclude(PLAN, { a: { ...ok, reused: true }, b: failed }, 1), undefined);
  expect(result.data).toEqual({ a: { status: 'success', reused: true }, b: { status: 'failed', reused: false } });
  expect(countSteps(result)).toEqual({ stepsRun: 1, stepsReused: 1 });
});
