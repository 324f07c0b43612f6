import { ModEMAgent, saveSurvey } from 'mtflow';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { readModemData, readModemModel } from '../../../src/formats/solvers/modem/reader';
import { writeModemModel } from '../../../src/formats/solvers/modem/writer';
import { dataOf, expectClose, truthOf } from '../../support/data';
import { exactProfile, textsOf } from '../surveys';

const truth = truthOf('profile-clean');

test('turns mesh and data together, across the date line, and keeps a table of its names', async () => {
  const stations = exactProfile({ latitude: -20, longitude: 180 }).map((station, i) => ({
    ...station,
    name: `line one/site ${i}`,
  }));
  const data = await dataOf(new ModEMAgent({ strike: 30 }), { sites: await saveSurvey(stations) });
  const written = readModemData({ name: 'data', text: textsOf(data)['ModEM_Data.dat'] });
  expectClose(
    written.stations.at(-1).yM - written.stations[0].yM,
    truth.stations.at(-1).y_m - truth.stations[0].y_m,
    0.005,
  );
  const te = written.data.filter((row) => row.station === written.stations[6].name && row.component === 'xy');
  expectClose(
    te.map(({ observed, frequency }) => (0.2 * Math.hypot(...observed) ** 2) / frequency),
    truth.stations[6].response.rho_te,
    1e-3,
  );
  expect(readFileSync(path.join(path.dirname(data.files[0]), 'stations.csv'), 'utf8')).toContain(
    `line one/site 6,${written.stations[6].name},`,
  );
});

test("writes a model's rows from north to south, and reads them back", () => {
  const mesh = { xWidthsM: [1, 2], yWidthsM: [3, 4, 5], heightsM: [6], cornerM: [-1, -2], rotationDeg: 0 };
  const text = writeModemModel(mesh, (ix, iy) => Math.exp(ix + iy / 10));
  expect(text.split('\n')[6]).toBe('1.00000 0.00000');
  expectClose(
    [...readModemModel({ name: 'model', text }).log10Rho],
    [0, 0.1, 0.2, 1, 1.1, 1.2].map((ln) => ln / Math.LN10),
  );
});
