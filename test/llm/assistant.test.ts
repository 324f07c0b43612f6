import { configureAgents, runAssistant } from 'mtflow';
import fs from 'node:fs';
import path from 'node:path';
import { failure, followRoute, KEY, message, situationIn, toolUse, withClaude } from '../support/claude';
import { fileWith, readJson, synthetic, testLong } from '../support/data';
import { hostOf, mtflow, resultHashes, scratch, startMtflow, until } from '../support/drive.cjs';
import { untilStatus } from '../support/temporal';

const REQUEST = `QC "${synthetic('layered')}"`;
const offeredIn = (request) => request.tools.map(({ name }) => name).filter((name) => name.endsWith('Agent'));
const LOAD = toolUse('MTLoaderAgent');

const withModel = (replies, options, check) =>
  withClaude(replies, async (requests) => {
    configureAgents({ apiKey: KEY });
    const outputDir = scratch();
    await check(
      await runAssistant(REQUEST, { outputDir, ...options }).finally(() => configureAgents({})),
      requests,
      outputDir,
    );
  });

testLong('with no key it follows the route, and what it saves replays to the same files', async () => {
  const out = scratch();
  const again = scratch();
  const { json } = await mtflow([
    'ask',
    '--agent',
    `Prepare Occam2D inputs from "${synthetic('profile-clean')}", TM only`,
    '--out',
    out,
    '--json',
  ]);
  expect(json.status).toBe('success');
  expect(Object.keys(json.data)).toEqual([
    'load',
    'qc',
    'static_shift',
    'phase',
    'decimate',
    'occam2d',
    'report',
    'assistant',
  ]);
  expect(json.data.occam2d.data.nData).toBeLessThanOrEqual(2 * 24 * 25);
  await mtflow(['run', path.join(out, 'assistant/plan.json'), '--out', again]);
  expect(resultHashes(out)).toMatchObject(resultHashes(again));
  expect(Object.keys(resultHashes(again))).toContain(path.join('occam2d', 'OccamData'));
});

test('a tool is offered only once its needs exist, and every decision is saved', () =>
  withModel(followRoute, { skills: ['Use SolverAgent.'] }, (result, requests, out) => {
    expect(result.status).toBe('success');
    expect(offeredIn(requests[0])).toEqual(['MTLoaderAgent']);
    expect(offeredIn(requests[1])).toContain('DataQCAgent');
    expect(requests[0].system).toContain('Use SolverAgent.');
    expect(requests.flatMap(offeredIn)).not.toContain('SolverAgent');
    expect(requests[0].tools[0].input_schema.properties).not.toHaveProperty('path');
    expect(readJson(out, 'assistant/journal.json').turns[1]).toMatchObject({
      by: 'model',
      reason: 'Because of DataQCAgent.',
      observation: { status: 'success' },
    });
    expect(result.costEstimateUsd).toBeCloseTo(7 * 0.0045, 9);
  }));

test('it recovers from one failure, which stays visible', () =>
  withModel(
    [
      LOAD,
      toolUse('DataQCAgent', { periodRange: [1e5, 1e6] }),
      toolUse('DataQCAgent'),
      toolUse('ReportAgent'),
      toolUse('finish'),
    ],
    { changes: 'allow' },
    (result, requests, out) => {
      expect(result).toMatchObject({
        status: 'needs_review',
        data: { qc: { status: 'failed' }, qc_2: { status: 'success' } },
      });
      expect(situationIn(requests[2]).turns[1].observation.hint).toContain('seconds');
      expect(readJson(out, 'assistant/plan.json').steps.map(({ name }) => name)).toEqual(['load', 'qc_2', 'report']);
    },
  ));

test.each([
  ['a tool outside the allowlist', [LOAD, toolUse('SolverAgent')], {}, /not among this profile's tools/],
  ['a path of its own', [toolUse('MTLoaderAgent', { path: '/elsewhere' })], {}, /not the assistant's to set/],
  ['a repeat', [LOAD], {}, /already succeeded/],
  ['finishing early', [LOAD, toolUse('finish')], {}, /cannot finish before 'report'/],
  ['two replies of text alone', [LOAD, message('All looks fine.')], {}, /twice replied without an action/],
  ['being blocked', [toolUse('blocked')], {}, /Because of blocked/],
  ['a model error', [LOAD, failure(401)], {}, /401/],
  ['the limit on calls', followRoute, { maxToolCalls: 2 }, /All 2 tool calls/],
  ['the budget', followRoute, { budgetUsd: 0.001 }, /budget/],
])('%s ends in an honest incomplete report', (_, replies, options, why) =>
  withModel(replies, options, (result, requests, out) => {
    expect(result.status).toBe('failed');
    expect(result.error).toMatch(why);
    expect(requests.length).toBeLessThanOrEqual(3);
    expect(fs.readFileSync(path.join(out, 'assistant/report.md'), 'utf8')).toMatch(
      /Incomplete.*\bProfile: .*Still ahead: .*ReportAgent/s,
    );
  }),
);

test('a reply that is only text gets one more request, and the run goes on to its report', () =>
  withModel(
    (request, n) => (n === 2 ? message('The stations loaded well.') : followRoute(request)),
    {},
    (result, requests) => {
      expect(situationIn(requests[2])).toMatchObject({ lastReply: 'The stations loaded well.' });
      expect([result.status, result.data.report.status]).toEqual(['success', 'success']);
    },
  ));

test("a skill's Planner section goes to the model, and its Reporter section chooses values for the report", () => {
  const skill = '# Notes\nFor people.\n## Planner\nMind the fence.\n## Reporter\n- field: load.nStations\n';
  return withModel(followRoute, { skills: [skill] }, (_, [{ system }], out) => {
    expect(system).toContain('Mind the fence.');
    expect(system).not.toMatch(/For people|field:/);
    expect(fs.readFileSync(path.join(out, 'report/report.md'), 'utf8')).toMatch(/Key values.*nStations[^\n]*\| 3 /s);
  });
});

test('its question goes to whoever attends, and the answer to the next decision', () =>
  withModel(
    [toolUse('ask_user', { question: 'Denoise?', options: ['no', 'yes'] }), toolUse('blocked')],
    { attend: async () => ({ answer: 'yes' }) },
    (_, requests) => {
      expect(situationIn(requests[1]).turns[0].observation).toEqual({ status: 'answered', summary: 'yes' });
    },
  ));

testLong(
  'it waits for approval, hears a note, and survives its worker being killed without buying a decision twice',
  () =>
    withClaude(followRoute, async (requests, variables) => {
      const out = scratch();
      const options = { env: { ...variables, MTFLOW_HOME: scratch() } };
      const run = startMtflow(
        ['ask', '--agent', REQUEST, '--approve', '--out', out, '--json', '--id', 'steered'],
        options,
      );
      await until(() => run.seen.stderr.includes('mtflow approve'));
      await mtflow(['note', 'steered', 'mind the fence'], options);
      process.kill(hostOf(options.env.MTFLOW_HOME).worker, 'SIGKILL');
      for (const step of ['load', 'qc', 'static_shift', 'phase', 'export_edi', 'report']) {
        await untilStatus('steered', ({ waiting }) => waiting[0]?.step === step, options);
        await mtflow(['approve', 'steered'], options);
      }
      expect((await run.done).json.status).toBe('success');
      expect(requests.length).toBe(7);
      expect(situationIn(requests[1]).notes).toEqual(['mind the fence']);
    }),
);

testLong('a request about several surveys is split, merged in the order given, and kept within one budget', () =>
  withClaude(followRoute, async (requests, env) => {
    const request = `QC "${synthetic('profile-clean')}" and "${synthetic('layered')}"`;
    const ask = async (...flags) =>
      (await mtflow(['ask', '--agent', request, '--out', scratch(), '--json', ...flags], { env })).json;
    expect((await ask()).data.summary.data.surveys.map(({ survey, status }) => [survey, status])).toEqual([
      ['profile-clean', 'success'],
      ['layered', 'success'],
    ]);
    requests.length = 0;
    expect((await ask('--budget', '0.05')).status).toBe('failed');
    expect(requests.length * 0.0045).toBeLessThanOrEqual(0.05);
    expect((await mtflow(['ask', '--agent', `QC ${'./a '.repeat(9)}`, '--out', scratch()])).stderr).toContain(
      'at most 8',
    );
  }),
);

testLong('a plug-in adds an agent, a preset and an assistant, and a broken one takes no other down', async () => {
  const plugins = [
    '--plugin',
    fileWith('broken.mjs', 'throw new Error("no licence")'),
    '--plugin',
    'examples/survey-note.mjs',
  ];
  expect((await mtflow(['agents', ...plugins])).stdout).toMatch(
    /SurveyNoteAgent.*qc-with-note.*Write a note.*broken.mjs did not load: no licence/s,
  );
  const { json } = await mtflow([
    'ask',
    '--yes',
    `Write a note on "${synthetic('layered')}"`,
    '--out',
    scratch(),
    '--json',
    ...plugins,
  ]);
  expect(json.status).toBe('success');
  expect(json.data.note.summary).toContain('3 stations');
});
