import { runPlan } from 'mtflow';
import fs from 'node:fs';
import path from 'node:path';
import { folderWith, synthetic, testLong } from '../support/data';
import { mtflow, scratch, startMtflow, until } from '../support/drive.cjs';
import { untilStatus } from '../support/temporal';
import { coordinator, forward, planFile, ref, toy } from '../support/toys';

const detach = async (plan, ...more) =>
  (await mtflow(['run', plan, ...more, '--out', scratch(), '--detach', '--json'])).json.workflowId;
const waitingAt = (id, step) => untilStatus(id, ({ waiting }) => waiting[0]?.step === step);
const resultOf = async (id) => (await mtflow(['result', id, '--json'])).json;
const LOAD = { name: 'load', agent: 'MTLoaderAgent' };

testLong('an approval shows the earlier steps, survives a bad change, and may change an option', async () => {
  const id = await detach(
    planFile([
      LOAD,
      { name: 'depth', agent: 'SensitivityAgent', approval: true, input: { sites: ref('steps.load.data.sites') } },
    ]),
    synthetic('layered'),
    '--id',
    'approve-me',
  );
  await waitingAt(id, 'depth');
  expect((await mtflow(['list', '--limit', '500'])).stdout).toMatch(/approve-me +test +waiting/);
  expect(await mtflow(['approve', id, '--set', 'resistivty=10'])).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(/Loaded 3 stations.*pseudosection\.svg.*Did you mean 'resistivity'.*still waits/s),
  });
  await untilStatus(id, ({ waiting }) => waiting[0]?.problem?.includes("Did you mean 'resistivity'"));
  await mtflow(['approve', id, '--set', 'resistivity=10']);
  expect(Math.round((await mtflow(['watch', id, '--json'])).json.data.depth.data.medianDepthM)).toBe(75_494);
});

test('a range that falls is refused in an approval, and the step goes on waiting', async () => {
  const qc = { name: 'qc', agent: 'DataQCAgent', approval: true, input: { sites: ref('steps.load.data.sites') } };
  const id = await detach(planFile([LOAD, qc]), synthetic('layered'));
  await waitingAt(id, 'qc');
  await mtflow(['approve', id, '--set', 'periodRange=10,1']);
  await untilStatus(id, ({ waiting }) => waiting[0]?.problem?.includes('shorter period comes first'));
  expect((await mtflow(['approve', id, '--set', 'periodRange=1,10'])).code).toBe(0);
  expect((await resultOf(id)).error).toBeNull();
});

test('an approval is bound to the fingerprint that was approved, and can be a refusal', async () => {
  const survey = folderWith({ 'a.edi': fs.readFileSync(path.join(synthetic('layered'), 'L01.edi')) });
  const id = await detach('qc', survey, '--approve');
  const [{ fingerprint }] = (await waitingAt(id, 'load')).waiting;
  fs.appendFileSync(path.join(survey, 'a.edi'), '\n');
  await mtflow(['approve', id]);
  await untilStatus(id, ({ waiting }) => waiting[0]?.problem?.includes('changed after it was approved'));
  expect((await mtflow(['approve', id, '--fingerprint', fingerprint])).code).toBe(2);
  await mtflow(['approve', id, '--refuse', '--reason', 'wrong line']);
  expect(await resultOf(id)).toMatchObject({ status: 'failed', error: "Step 'load' was refused: wrong line" });
});

testLong('a pause holds the next step until continue, and notes are kept', async () => {
  const id = await detach(planFile([forward('a', { approval: true }), forward('b')]));
  await waitingAt(id, 'a');
  for (const command of [
    ['pause', id],
    ['note', id, 'check the dipoles'],
    ['approve', id],
  ])
    await mtflow(command);
  expect(await untilStatus(id, ({ steps }) => steps[0].state === 'success')).toMatchObject({
    state: 'paused',
    steps: [{}, { state: 'pending' }],
    notes: ['check the dipoles'],
  });
  await mtflow(['continue', id]);
  expect((await resultOf(id)).status).toBe('success');
});

test('a question is answered by whoever attends; with nobody, the first option is taken and noted', async () => {
  const plan = () =>
    coordinator().addStep(
      'a',
      toy((_, context) => ({ summary: 'Asked.', data: { mode: context.ask('Which mode?', ['tm', 'te']) } })),
    );
  expect(await plan().execute()).toMatchObject({
    data: { a: { data: { mode: 'tm' } } },
    warnings: [expect.stringContaining('Nobody was there')],
  });
  expect((await plan().execute({}, { attend: async ({ options }) => ({ answer: options[1] }) })).data.a.data.mode).toBe(
    'te',
  );
});

testLong('a question can be answered from another terminal, with one of its options only', async () => {
  const out = scratch();
  const run = startMtflow([
    'run',
    planFile([{ name: 'a', agent: 'AskingAgent', approval: false }]),
    '--out',
    out,
    '--approve',
    '--json',
    '--plugin',
    path.join(__dirname, '../support/plugin.mjs'),
  ]);
  await until(() => run.seen.stderr.includes('mtflow answer'));
  expect((await mtflow(['answer', out, 'xy'])).code).toBe(2);
  expect((await mtflow(['answer', out, 'te'])).code).toBe(0);
  expect((await run.done).json.data.a.data.mode).toBe('te');
});

test('a reused step needs no second approval', async () => {
  const outputDir = scratch();
  const attend = jest.fn(async () => ({}));
  for (const resume of [false, true])
    await runPlan({ name: 'once', steps: [forward('a', { approval: true })] }, {}, { outputDir, attend, resume });
  expect(attend).toHaveBeenCalledTimes(1);
});

test('an answer that the run rejects is asked for again', async () => {
  const answers = ['xy', 'te'];
  const notices = [];
  const asking = toy((_, context) => ({ summary: context.ask('Which mode?', ['tm', 'te']), data: {} }));
  const attend = async () => ({ answer: answers.shift() });
  const onNotice = (notice) => notices.push(notice);
  const { data } = await coordinator().addStep('a', asking).execute({}, { attend, onNotice });
  expect(data.a.summary).toBe('te');
  expect(notices).toEqual(['The reply was not taken: The answer must be one of: tm, te.']);
});

test('status names a refused step and a skipped one, and keeps the reasons, while the run is open and after', async () => {
  const steps = [
    forward('a', { approval: true }),
    { name: 'b', agent: 'MTLoaderAgent', approval: true, required: false },
    { name: 'c', agent: 'DataQCAgent', required: false, input: { sites: ref('steps.b.data.sites') } },
    forward('d', { approval: true }),
  ];
  const id = await detach(planFile(steps), synthetic('layered'));
  await waitingAt(id, 'a');
  await mtflow(['approve', id, '--reason', 'checked by Ana']);
  await waitingAt(id, 'b');
  await mtflow(['approve', id, '--refuse', '--reason', 'wrong line']);
  const known = [
    { name: 'a', state: 'success', approval: { approved: true, reason: 'checked by Ana' } },
    { name: 'b', state: 'failed', approval: { approved: false, reason: 'wrong line' } },
    { name: 'c', state: 'failed', summary: expect.stringContaining('Skipped') },
  ];
  expect((await waitingAt(id, 'd')).steps).toMatchObject([...known, { state: 'waiting' }]);

  await mtflow(['approve', id, '--refuse', '--reason', 'too dear']);
  const { steps: atEnd } = await untilStatus(id, ({ state }) => state === 'failed');
  expect(atEnd).toMatchObject([...known, { name: 'd', state: 'failed' }]);
  expect((await mtflow(['status', id])).stdout).toMatch(/approved: checked by Ana.*'d' was refused: too dear/s);
});
