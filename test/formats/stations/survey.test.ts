import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { readFieldFiles } from '../../../src/formats/stations/survey';
import { DataError } from '../../../src/mt/data-error';
import { describeField, expectClose, field, fixture, readJson, SHARED, sourceOf } from '../../support/data';

const sourceAt = (file, named = true) => sourceOf(path.basename(file), readFileSync(file), named);
const filesIn = (folder) => readdirSync(folder).map((name) => path.join(folder, name));

/** Reads one file, with any Zonge station file that lies beside it. */
function readFile(file, options) {
  const stationFile = `${path.parse(file).name}.stn`.toLowerCase();
  const beside = filesIn(path.dirname(file)).filter((other) => path.basename(other).toLowerCase() === stationFile);
  return readFieldFiles([sourceAt(file), ...beside.map((other) => sourceAt(other, false))], options);
}

function expectSample(station, { frequency, component, z, error, rho }) {
  const index = station.frequencies.findIndex((other) => Math.abs(other / frequency - 1) < 1e-3);
  const value = station.values[component][index];
  if (z !== undefined) expectClose({ frequency, component, z: value }, { frequency, component, z }, 1e-3);
  if (error !== undefined) {
    expectClose(
      { frequency, component, error: station.errors[component][index] },
      { frequency, component, error },
      1e-3,
    );
  }
  if (rho !== undefined) {
    const found = (0.2 * Math.hypot(...value) ** 2) / frequency;
    expectClose({ frequency, component, rho: found }, { frequency, component, rho }, 1e-2);
  }
}

/** An entry of expected.json states only the facts that are established for its file. */
function expectStation(station, { samples, tipperSamples = [], latitude, longitude, ...stated }) {
  const facts = {
    id: station.id,
    elevation: station.elevation,
    nFrequencies: station.frequencies.length,
    hasTipper: station.values.tx.some((value) => value !== null),
    rotation: station.rotation[0],
  };
  expectClose(Object.fromEntries(Object.keys(stated).map((key) => [key, facts[key]])), stated, 1e-3);
  if (latitude !== undefined) {
    expectClose({ latitude: station.latitude, longitude: station.longitude }, { latitude, longitude }, 0, 1e-4);
  }
  for (const sample of samples) expectSample(station, sample);
  for (const { frequency, component, t } of tipperSamples) {
    expectSample(station, { frequency, component: `t${component}`, z: t });
  }
}

async function expectEstablished(root, { file, refuse, stations, nStations }) {
  const reading = readFile(path.join(root, file));
  if (refuse) {
    const error = await reading.catch((refusal) => refusal);
    expect(error).toBeInstanceOf(DataError);
    expect(error.message).toContain(path.basename(file));
    expect(`${error.message} ${error.hint}`).toContain(refuse);
    return;
  }
  const survey = await reading;
  expect(stations).not.toHaveLength(0);
  if (nStations !== undefined) expect(survey.stations).toHaveLength(nStations);
  for (const [i, expected] of stations.entries()) expectStation(survey.stations[i], expected);
}

test.each(readJson(fixture('expected.json')))('$file gives its established values', (entry) =>
  expectEstablished(fixture(), entry),
);

test.each(readJson(fixture('more-quirks/expected.json')))('$file gives its established values', (entry) =>
  expectEstablished(fixture('more-quirks'), entry),
);

test.each(readJson(fixture('silent-quirks/expected.json')))('$file gives its established values', (entry) =>
  expectEstablished(fixture('silent-quirks'), entry),
);

describeField('real files (needs ../shared)', () => {
  // Jest wants at least one case, even where the tests are skipped.
  const entries = existsSync(field())
    ? readJson(SHARED, 'expected.json').filter(({ file }) => file.startsWith('field'))
    : [{ file: 'field' }];

  test.each(entries)('$file gives its established values', (entry) => expectEstablished(SHARED, entry));

  test('spectra give the impedances and errors that another program made of them', async () => {
    async function comparedIn(name, errorFactor) {
      const { stations } = await readFile(field('dialects', name));
      const errorsOf = (component) => stations[0].errors[component].map((error) => error * errorFactor);
      return { values: stations[0].values, impedanceErrors: ['xx', 'xy', 'yx', 'yy'].map(errorsOf) };
    }
    // That program wrote the variance of the complex value.
    expectClose(
      await comparedIn('tf_edi_spectra_in.edi', Math.SQRT2),
      await comparedIn('tf_edi_spectra_out.edi', 1),
      1e-3,
      1e-6,
    );
  });

  test('a frequency of 999 Hz in long-period data is a placeholder, and has no values', async () => {
    const { stations, warnings } = await readFile(field('kap03/kap109.edi'));
    expect(stations[0].frequencies[1]).toBe(999);
    expect(stations[0].values.tx.slice(0, 2)).toEqual([null, null]);
    expect(warnings).toContainEqual(expect.stringContaining('999 Hz'));
  });

  test('placeholder positions are none, and a table fixes them only when asked to go by order', async () => {
    const files = filesIn(field('dafang')).map((file) => sourceAt(file, false));
    const coordinates = sourceAt(field('dafang/df5-coords.csv'));

    const alone = await readFieldFiles(files);
    expect(alone.stations.map(({ latitude }) => latitude)).toEqual(Array(21).fill(null));
    await expect(readFieldFiles(files, { coordinates })).rejects.toMatchObject({
      hint: expect.stringMatching(/matchBy to order/),
    });
    const byOrder = await readFieldFiles(files, { coordinates, matchBy: 'order' });
    expect(byOrder.stations[1].latitude).toBe(25.76178326);
    expect(byOrder.warnings).toContainEqual(expect.stringContaining('swapped'));
  });

  test("a Zonge line's station file gives the positions that PROJ does", async () => {
    const { stations } = await readFile(field('zonge-k1/K1.AVG'), { utmZone: '49N' });
    const { latitude, elevation } = stations[0];
    expectClose({ latitude, elevation }, { latitude: 26.0524008, elevation: 574.5 }, 0, 1e-6);
  });
});
