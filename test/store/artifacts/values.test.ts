import { collectGarbage } from '../../../src/store/artifacts/garbage';
import { blobKey, refsInContent, Store } from '../../../src/store/artifacts/store';
import { getValue, putValue } from '../../../src/store/artifacts/values';
import { fc } from '../../support/arbitraries';
import { scratch } from '../../support/drive.cjs';

let store;
beforeEach(async () => {
  store = await Store.open(scratch());
});

test('arrays come back bit for bit, from any part of a buffer and at any depth', async () => {
  await fc.assert(
    fc.asyncProperty(fc.float64Array(), fc.nat(3), fc.string(), async (array, start, name) => {
      const value = { name, models: [{ cells: array.subarray(start) }, array] };
      const back = await getValue(store, await putValue(store, value, 'any'));
      expect([back.name, [...back.models[0].cells], [...back.models[1]]]).toEqual([
        name,
        [...array.subarray(start)],
        [...array],
      ]);
    }),
    { numRuns: 20 },
  );
});

describe('a model of a million cells, with its file', () => {
  const cells = new Float64Array(1_000_000).map((_, i) => (i % 7 === 0 ? NaN : Math.sin(i)));
  // A chunk ends inside one of these letters.
  const file = `x${'Ω'.repeat(2_200_000)}`;

  test('passes through no JSON, and outlives a collection', async () => {
    const ref = await putValue(store, { cells, file }, 'any');
    expect(ref.bytes).toBeLessThan(1000);
    await collectGarbage(store, [ref], { graceMs: -1000, dryRun: false });
    const back = await getValue(store, ref);
    expect(Buffer.from(back.cells.buffer).equals(Buffer.from(cells.buffer))).toBe(true);
    expect(back.file === file).toBe(true);
  });

  test('is not whole without one of its chunks', async () => {
    const ref = await putValue(store, { cells }, 'any');
    const [, second] = refsInContent(await store.get(ref));
    await store.bucket.remove(blobKey(second.$artifact));
    expect(await store.intact(ref, false)).toBe(false);
    await expect(getValue(store, ref)).rejects.toThrow(/chunk .* is missing/);
  });
});
