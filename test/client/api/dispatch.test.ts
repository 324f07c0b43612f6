import { amendPacket, dispatch, packetState } from 'mtflow';
import { jsonSchemas, receiptSchema } from 'mtflow/contract';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { mtflow, ROOT, start, until } from '../../support/drive.cjs';
import { forward } from '../../support/toys';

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
  expect(code).toBe(0);
  expect(new Set([...receipts, json].map(({ runId, state }) => `${runId} ${state}`)).size).toBe(1);
  expect(receiptSchema.parse(json)).toMatchObject({ state: 'delivered', usage: { stepsRun: 2, costEstimateUsd: 0 } });
  expect(json.deliverables).toHaveLength(4);
  for (const { uri, sha256 } of json.deliverables) {
    expect(createHash('sha256').update(fs.readFileSync(uri)).digest('hex')).toBe(sha256);
  }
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
  expect((await dispatch({ ...unserved, mode: 'queued' })).state).toBe('queued');
  expect((await dispatch(unserved)).state).toBe('queued');
});

test('a blocked packet can be amended, but not against an old version', async () => {
  const { state, version, workflowId } = await dispatch(envelope('amended', withApproval));
  const set = { 'b.resistivities': [77] };
  expect(state).toBe('blocked');
  expect((await amendPacket({ packetId: 'amended', version, set })).version).toBeGreaterThan(version);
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
  expect(jsonSchemas.envelope.required).toEqual(['packetId', 'mode']);
  expect(json.filter((file) => !file.includes(`${path.sep}zod${path.sep}`))).toEqual([
    path.join(ROOT, 'dist/contract.js'),
  ]);
});
