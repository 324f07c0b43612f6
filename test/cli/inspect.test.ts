/** What `mtflow inspect` adds to the readers: finding files, its options, its JSON and its exit code. */
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describeField, expectClose, field, fixture, readJson, readText } from '../support/data';
import { mtflow } from '../support/drive.cjs';

const inspect = (...args) => mtflow(['inspect', ...args, '--json']);

test.each(['rotated.edi', 'tipper-only.edi'])('the JSON of %s holds what the reader gives', async (name) => {
  const file = fixture('quirks', name);
  const { id, latitude, longitude, elevation, frequencies, rotation, values, errors } = await readText(
    readFileSync(file),
  );
  const impedanceOnly = ({ xx, xy, yx, yy }) => ({ xx, xy, yx, yy });
  const expected = {
    id,
    latitude,
    longitude,
    elevation,
    frequencies,
    rotation,
    z: impedanceOnly(values),
    zError: impedanceOnly(errors),
    tipper: { x: values.tx, y: values.ty },
  };
  const { json } = await inspect(file);
  expect(json.stations).toMatchObject([JSON.parse(JSON.stringify(expected))]);
});

test('--sign-convention converts the files', async () => {
  const file = fixture('quirks', 'rotated.edi');
  const firstXy = async (...flags) => (await inspect(file, ...flags)).json.stations[0].z.xy[0];
  const [real, imaginary] = await firstXy();
  expect(await firstXy('--sign-convention', '-')).toEqual([real, -imaginary]);
});

const refused = readJson(fixture('expected.json')).filter(({ refuse }) => refuse);

test.each(refused)('$file exits with 1, and names the file and the cause', async ({ file, refuse }) => {
  const { code, stderr } = await inspect(fixture(file));
  expect(code).toBe(1);
  expect(stderr).toContain(path.basename(file));
  expect(stderr).toContain(refuse);
});

describeField('real files (needs ../shared)', () => {
  test('a pattern finds its files', async () => {
    const { json } = await inspect(field('dialects/tf_edi_spectra_*.edi'));
    expect(json.stations.map(({ name }) => name)).toEqual(['tf_edi_spectra_in', 'tf_edi_spectra_out']);
  });

  test('--coordinates and --match-by reach the reader', async () => {
    const withTable = [field('dafang'), '--coordinates', field('dafang/df5-coords.csv')];
    const byName = await inspect(...withTable);
    expect(byName.json.errorFixHint).toMatch(/matchBy to order/);
    const byOrder = await inspect(...withTable, '--match-by', 'order');
    expect(byOrder.json.stations[1].latitude).toBe(25.76178326);
    expect(byOrder.json.warnings).toContainEqual(expect.stringContaining('swapped'));
  });

  test('the station file beside a Zonge file is found, and --utm-zone reaches it', async () => {
    const { json } = await inspect(field('zonge-k1/K1.AVG'), '--utm-zone', '49N');
    expectClose(json.stations[0].latitude, 26.0524008, 0, 1e-6);
  });
});
