import fs from 'node:fs';
import path from 'node:path';
import { collectGarbage } from '../../../src/store/artifacts/garbage';
import { hydrate, offload } from '../../../src/store/artifacts/offload';
import { blobKey, Store } from '../../../src/store/artifacts/store';
import { fc } from '../../support/arbitraries';
import { filesIn, scratch, until } from '../../support/drive.cjs';

let store;
const fileOf = (ref) => path.join(store.bucket.location, blobKey(ref.$artifact));

beforeEach(async () => {
  store = await Store.open(scratch());
});

test('an artifact is named by its SHA-256', async () => {
  // The first example of FIPS 180-2.
  const $artifact = 'ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad';
  expect(await store.put('abc', 'file')).toEqual({ $artifact, kind: 'file', bytes: 3 });
});

test('a corrupt artifact is never given out, and storing it again repairs it', async () => {
  const ref = await store.put('abc', 'file');
  fs.writeFileSync(fileOf(ref), 'abd');
  await expect(store.get(ref)).rejects.toThrow(/missing from the store .*, or corrupt/);
  await store.put('abc', 'file');
  expect(String(await store.get(ref))).toBe('abc');
});

test('a value is intact only if all that it refers to is, at any depth', async () => {
  const file = await store.put('abc', 'file');
  const result = { provenance: await store.putJson({ files: [file] }, 'provenance') };
  expect(await store.intact(result, false)).toBe(true);
  fs.rmSync(fileOf(file));
  expect(await store.intact(result, false)).toBe(false);
});

test.each([
  ['indented', (value) => JSON.stringify(value, null, 2)],
  ['within a string', (value) => JSON.stringify({ text: JSON.stringify(value) })],
  ['indented within a string', (value) => JSON.stringify({ text: JSON.stringify(value, null, 2) })],
])('a reference in JSON that is %s is kept by gc, and missed if it is lost', async (_, write) => {
  const inner = await store.put('abc', 'inner');
  // What an output file mentions need not be there.
  const file = await store.putJson({ $artifact: '0'.repeat(64) }, 'file');
  const outer = await store.put(write({ inner, file }), 'outer');
  await collectGarbage(store, [outer], { graceMs: -1000, dryRun: false });
  expect(await store.intact(outer, false)).toBe(true);
  fs.rmSync(fileOf(inner));
  expect(await store.intact(outer, false)).toBe(false);
});

test('offloaded values fit their budget, and come back as they were', () => {
  const values = fc.dictionary(
    fc.stringMatching(/^[a-z]{1,9}$/),
    fc.array(fc.integer(), { maxLength: 200, size: 'max' }),
  );
  return fc.assert(
    fc.asyncProperty(values, fc.integer({ min: 200, max: 4000 }), async (given, budget) => {
      const small = await offload(store, given, budget);
      expect(JSON.stringify(small).length).toBeLessThanOrEqual(budget + 2);
      expect(await hydrate(store, small)).toEqual(given);
    }),
    { numRuns: 25 },
  );
});

test('a path leads through a stored value into one that was stored within it', async () => {
  const outer = await store.putJson({ qc: { table: await store.putJson([{ station: 'S1' }], 'json') } }, 'json');
  expect(await hydrate(store, { ...outer, path: ['qc', 'table', '0', 'station'] })).toBe('S1');
  expect(await hydrate(store, { ...outer, path: ['qc'] })).toEqual({ table: [{ station: 'S1' }] });
  await expect(hydrate(store, { ...outer, path: ['qc', 'tabel'] })).rejects.toThrow(/finds no 'tabel'/);
});

test('gc removes only what is old, and neither needed, nor within something needed, nor in a note', async () => {
  const put = (text) => store.put(text, 'file');
  const refs = { inner: await put('1'), noted: await put('2'), renewed: await put('3'), unneeded: await put('4') };
  refs.outer = await store.putJson([refs.inner], 'json');
  await store.writeNote('checkpoints/x', [refs.noted]);
  for (const ref of Object.values(refs)) fs.utimesSync(fileOf(ref), 1, 1);
  await store.intact(refs.renewed, true);

  const collect = (dryRun) => collectGarbage(store, [refs.outer], { graceMs: 60_000, dryRun });
  expect(await collect(true)).toEqual({ removed: 1, removedBytes: 1, kept: 4 });
  expect(filesIn(path.join(store.bucket.location, 'blobs'))).toHaveLength(5);
  await collect(false);
  expect(Object.keys(refs).filter((name) => !fs.existsSync(fileOf(refs[name])))).toEqual(['unneeded']);
});

test.each([
  ['stored again', (ref) => store.put('abc', ref.kind)],
  ['reused', (ref) => store.intact(ref, true)],
])('an artifact that is %s just as gc is about to remove it is there afterwards', async (_, renew) => {
  const ref = await store.put('abc', 'file');
  fs.utimesSync(fileOf(ref), 1, 1);
  const collector = await Store.open(store.bucket.location);
  const remove = collector.bucket.remove.bind(collector.bucket);
  let renewing;
  collector.bucket.remove = async (key) => {
    if (key === blobKey(ref.$artifact)) {
      renewing = renew(ref);
      await until(() => fs.statSync(fileOf(ref)).mtimeMs > 1000);
    }
    await remove(key);
  };
  await collectGarbage(collector, [], { graceMs: 60_000, dryRun: false });
  expect(await renewing).toBeTruthy();
  expect(String(await store.get(ref))).toBe('abc');
});

test('a gc that was killed in mid-removal holds up neither a run nor the next gc', async () => {
  const ref = await store.put('abc', 'file');
  fs.utimesSync(fileOf(ref), 1, 1);
  const killed = await Store.open(store.bucket.location);
  killed.bucket.remove = () => Promise.reject(new Error('killed'));
  await expect(collectGarbage(killed, [], { graceMs: 60_000, dryRun: false })).rejects.toThrow('killed');
  const ageAll = () => {
    for (const file of filesIn(store.bucket.location)) fs.utimesSync(path.join(store.bucket.location, file), 1, 1);
  };
  ageAll();
  await store.put('abc', 'file');
  ageAll();
  await collectGarbage(store, [], { graceMs: 60_000, dryRun: false });
  expect(filesIn(store.bucket.location)).toEqual([]);
});
