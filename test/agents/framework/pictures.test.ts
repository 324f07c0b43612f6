import { ForwardModelAgent } from 'mtflow';
import { redraw } from '../../../src/agents/framework/pictures';
import { Store } from '../../../src/store/artifacts/store';

test('a step whose pictures other code drew is drawn again to the very provenance of a fresh run', async () => {
  const run = async (png) => (await new ForwardModelAgent().execute({ resistivities: [10] }, { png })).provenance;
  const [plain, withPng] = [await run(false), await run(true)];
  const store = await Store.open();
  const fresh = await store.getJson(withPng);
  const stale = await store.put('<svg/>', 'file');
  const files = fresh.files.map((file) => (/\.(svg|png)$/.test(file.name) ? { ...file, content: stale } : file));
  const provenance = await store.putJson({ ...fresh, files }, 'provenance');
  expect(provenance).not.toEqual(withPng);

  const storeLocation = store.bucket.location;
  expect(await redraw({ storeLocation, provenance, png: true })).toEqual(withPng);
  expect(await redraw({ storeLocation, provenance, png: false })).toEqual(plain);
});
