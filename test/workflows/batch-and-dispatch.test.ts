import { amendPacket, dispatch, packetState, runBatch } from 'mtflow';
import { jsonSchemas, receiptSchema } from 'mtflow/contract';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { synthetic } from '../support/data';
import { mtflow, ROOT, scratch, start, until } from '../support/drive.cjs';
import { forward } from '../support/toys';

test('one bad survey stops no other, and a resume redoes only what failed or changed', async () => {
  const [root, outputDir] = [scratch(), scratch()];
  const surveys = ['a', 'b', 'c'].map((name) => path.join(root, name));
  for (const survey of surveys.slice(0, 2)) fs.cpSync(synthetic('layered'), survey, { recursive: true });
  const first = await mtflow(['batch', 'qc', ...surveys, '--out', outputDir, '--concurrency', '2']);
  expect([first.code, first.stdout]).toEqual([
    1,
    expect.stringMatching(/2 succeeded, 0 need a review, 1 failed.*summary\.html/s),
  ]);
  expect(fs.readFileSync(path.join(outputDir, 'summary/summary.html'), 'utf8')).toContain(
    'href="../a/report/report.html"',
  );

  fs.rmSync(path.join(surveys[1], 'truth.json'));
  fs.cpSync(synthetic('layered'), surveys[2], { recursive: true });
  const { status, data } = await runBatch('qc', surveys, {}, { outputDir, resume: true });
  expect([status, data.summary.data.surveys.map(({ stepsRun }) => stepsRun)]).toEqual(['success', [0, 6, 6]]);
});

const envelope = (packetId, more) => ({
  packetId,
  plan: { name: 'p', steps: [forward('a'), forward('b')] },
  config: {},
  mode: 'synchronous',
  ...more,
});
const withApproval = { plan: { name: 'p', steps: [forward('a', { approval: true }), forward('b')] } };

test('one packet sent twenty times is one run, whose deliverables are in the store under their hashes', async () => {
  const receipts = await Promise.all(
    Array.from({ length: 19 }, () =>
      dispatch(envelope('twenty', { acceptance: ['a.response', 'b/response.csv'], priority: 2 })),
    ),
  );
  const { json, code } = await mtflow(['dispatch'], {
    input: JSON.stringify(envelope('twenty', { acceptance: ['a.response', 'b/response.csv'], mode: 'queued' })),
  });
  expect([code, new Set([...receipts, json].map(({ runId, state }) => `${runId} ${state}`)).size]).toEqual([0, 1]);
  expect(receiptSchema.parse(json)).toMatchObject({ state: 'delivered', usage: { stepsRun: 2, costEstimateUsd: 0 } });
  expect(
    json.deliverables.map(
      ({ uri, sha256 }) => createHash('sha256').update(fs.readFileSync(uri)).digest('hex') === sha256,
    ),
  ).toEqual([true, true, true, true]);
  await expect(dispatch(envelope('twenty'))).rejects.toThrow(/other content/);
});

test('a packet without its accepted products has failed', async () => {
  expect(await dispatch(envelope('short', { acceptance: ['a/model.vtk'] }))).toMatchObject({
    state: 'failed',
    error: expect.stringContaining('a/model.vtk'),
  });
});

test('a packet that no worker takes stays queued past its timeout', async () => {
  const unserved = envelope('unserved', { runtime: 'nobody', timeoutSeconds: 0.5 });
  expect([(await dispatch({ ...unserved, mode: 'queued' })).state, (await dispatch(unserved)).state]).toEqual([
    'queued',
    'queued',
  ]);
});

test('a blocked packet can be amended, but not against an old version', async () => {
  const { state, version, workflowId } = await dispatch(envelope('amended', withApproval));
  const set = { 'b.resistivities': [77] };
  expect([state, (await amendPacket({ packetId: 'amended', version, set })).version > version]).toEqual([
    'blocked',
    true,
  ]);
  await expect(amendPacket({ packetId: 'amended', version, set })).rejects.toThrow(/against version/);
  await mtflow(['approve', workflowId]);
  await until(async () => (await packetState('amended')).state === 'delivered');
  expect((await mtflow(['result', workflowId, '--json'])).json.data.b.data.response[0].resistivity).toBeCloseTo(77);
});

test('the contract has JSON Schemas, and loads nothing but zod', async () => {
  const { json } = await start(process.execPath, [
    '-e',
    "require('mtflow/contract'); console.log(JSON.stringify(Object.keys(require.cache)))",
  ]).done;
  expect([jsonSchemas.envelope.required, json.filter((file) => !file.includes(`${path.sep}zod${path.sep}`))]).toEqual([
    ['packetId', 'plan', 'mode'],
    [path.join(ROOT, 'dist/contract.js')],
  ]);
});
