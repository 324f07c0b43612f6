import { existsSync } from 'node:fs';
import path from 'node:path';
import { describeField, expectClose, field, fixture, readJson, SHARED } from '../support/data';
import { mtflow } from '../support/drive.cjs';

async function check(root, { file, refuse, stations }) {
  const { code, json, stderr } = await mtflow(['inspect', path.join(root, file), '--json']);
  if (refuse)
    return expect([code, stderr.includes(refuse), stderr.includes(path.basename(file))]).toEqual([1, true, true]);
  stations.forEach(({ samples, latitude, longitude, ...rest }, s) => {
    const station = json.stations[s];
    const facts = {
      id: station.id,
      elevation: station.elevation,
      nFrequencies: station.frequencies.length,
      hasTipper: station.tipper.x.some(Boolean),
      rotation: station.rotation[0],
    };
    expectClose(Object.fromEntries(Object.keys(rest).map((key) => [key, facts[key]])), rest, 1e-3);
    if (latitude !== undefined) expectClose([station.latitude, station.longitude], [latitude, longitude], 0, 1e-4);
    for (const { frequency, component, z, error, rho } of samples) {
      const i = station.frequencies.findIndex((f) => Math.abs(f / frequency - 1) < 1e-3);
      const value = station.z[component][i];
      if (z !== undefined) expectClose(value, z, 1e-3);
      if (error !== undefined) expectClose(station.zError[component][i], error, 1e-3);
      if (rho !== undefined) expectClose((0.2 * Math.hypot(...value) ** 2) / frequency, rho, 1e-2);
    }
  });
}

test.each(readJson(fixture('expected.json')))('$file gives its established values', (entry) => check(fixture(), entry));

describeField('real files (needs ../shared)', () => {
  const entries = existsSync(field())
    ? readJson(SHARED, 'expected.json').filter(({ file }) => file.startsWith('field'))
    : [{ file: 'field' }];
  const inspect = async (...args) => (await mtflow(['inspect', ...args, '--json'])).json;

  test.each(entries)('$file gives its established values', (entry) => check(SHARED, entry));

  test('spectra give the impedances and errors that another program made of them', async () => {
    const [ours, theirs] = (await inspect(field('dialects/tf_edi_spectra_*.edi'))).stations;
    expectClose([ours.z, ours.zError, ours.tipper], [theirs.z, theirs.zError, theirs.tipper], 1e-3, 1e-6);
  });

  test('a frequency of 999 Hz in long-period data is a placeholder, and has no values', async () => {
    const { stations, warnings } = await inspect(field('kap03/kap109.edi'));
    expect([stations[0].frequencies[1], stations[0].tipper.x.slice(0, 2), warnings.join()]).toEqual([
      999,
      [null, null],
      expect.stringContaining('999 Hz'),
    ]);
  });

  test('placeholder positions are none, and a table mends them only when asked to go by order', async () => {
    const table = ['--coordinates', field('dafang/df5-coords.csv')];
    expect((await inspect(field('dafang'))).stations.map(({ latitude }) => latitude)).toEqual(Array(21).fill(null));
    expect((await inspect(field('dafang'), ...table)).errorFixHint).toMatch(/matchBy to order/);
    const { stations, warnings } = await inspect(field('dafang'), ...table, '--match-by', 'order');
    expect([stations[1].latitude, warnings.join()]).toEqual([25.76178326, expect.stringContaining('swapped')]);
  });

  test("a Zonge line's station file gives the positions that PROJ does", async () => {
    const [station] = (await inspect(field('zonge-k1/K1.AVG'), '--utm-zone', '49N')).stations;
    expectClose([station.latitude, station.elevation], [26.0524008, 574.5], 0, 1e-6);
  });
});
