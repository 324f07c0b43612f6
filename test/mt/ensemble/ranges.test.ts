import { deviation, mean, range } from 'd3-array';
import { rangesOf } from '../../../src/mt/ensemble/ranges';
import { drawEarth } from '../../../src/mt/inversion/priors/random-prior';
import { gridOf } from '../../../src/mt/model/model';
import { correlation } from '../../../src/mt/numerics/statistics';
import { plainModel } from '../../support/models';

const [N_COLUMNS, N_ROWS] = [20, 30];

/** Of cells 100 m wide and 20 m thick. */
function rangesIn(log10RhoAt, { deviationAt = () => 0, levelError = 0, logged = undefined } = {}) {
  const valuesOf = (valueAt) => range(N_ROWS).flatMap((row) => range(N_COLUMNS).map(() => valueAt(row)));
  const edges = { yEdgesM: range(0, 100 * N_COLUMNS + 1, 100), zEdgesM: range(0, 20 * N_ROWS + 1, 20) };
  const model = plainModel({ ...edges, log10Rho: valuesOf(log10RhoAt) });
  const stations = range(N_COLUMNS).map((i) => ({
    name: `S${i}`,
    xM: 0,
    yM: 100 * i + 50,
    depthOfInvestigationM: 400,
  }));
  const scatter = {
    deviation: { ...gridOf(model), values: Float64Array.from(valuesOf(deviationAt)) },
    levelError,
    rms: 1,
  };
  const { low, high } = rangesOf({ model, stations, fit: [], logged }, scatter);
  return (column, row) => [low, high].map(({ values }) => values[row * N_COLUMNS + column]);
}

const step = (row) => (row < 10 ? 1 : 3);

test('beside a boundary the range holds both sides, and away from it only its own', () => {
  const at = rangesIn(step);
  for (const row of [8, 11]) {
    expect(at(5, row)[0]).toBeLessThan(1.4);
    expect(at(5, row)[1]).toBeGreaterThan(2.6);
  }
  expect(at(5, 2)).toEqual([0.94, 1.06]);
  // A resistor may be more so.
  expect(at(5, 20)[0]).toBe(2.94);
  expect(at(5, 20)[1]).toBeGreaterThan(3.5);
});

test('a log takes that away at its hole, as deep as it reaches', () => {
  const at = rangesIn(step, { logged: [10, 200].map((depthM) => ({ xM: 0, yM: 550, depthM })) });
  expect(at(5, 8)[1]).toBeLessThan(1.2);
  expect([at(5, 11), at(15, 8)]).toEqual([rangesIn(step)(5, 11), rangesIn(step)(15, 8)]);
});

test('a blank model keeps the scatter of ground that is not seen, and the error of its level', () => {
  const at = rangesIn(() => 2, { deviationAt: (row) => (row > 25 ? 0.5 : 0), levelError: 0.1 });
  expect(at(5, 28)[1]).toBeCloseTo(2 + 1.645 * 0.5);
  expect(at(5, 2)[0]).toBeCloseTo(2 - 1.645 * 0.1);
});

test('random earths have a variance of 1, and features that are wider at depth', () => {
  const earths = range(600).map((seed) => drawEarth(`earth ${seed}`, 100));
  const at = (yM, depthM) => earths.map((earth) => earth({ xM: 0, yM, depthM }));
  expect(Math.abs(mean(at(70, 300)))).toBeLessThan(0.15);
  expect(deviation(at(70, 300))).toBeCloseTo(1, 0.6);
  expect(Math.abs(correlation(at(0, 10), at(600, 10)))).toBeLessThan(0.2);
  expect(correlation(at(0, 3000), at(600, 3000))).toBeGreaterThan(0.9);
  expect(Math.abs(correlation(at(0, 100), at(0, 1000)))).toBeLessThan(0.2);
});
