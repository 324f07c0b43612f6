import { quantile } from 'd3-array';
import { shiftAxes } from '../../../src/mt/distortion/shift-axes';
import { chooseFactors } from '../../../src/mt/distortion/shift-sources';
import { BAND, OVERBURDENS, shiftError, survey } from '../../support/earths.cjs';
import { COVERS, randomSurvey } from '../../support/random-earths.cjs';
import { UNSEEN_SURVEYS, UNSEEN_TITLE, unseenSurvey } from '../known-earth';

/** The default's factors, in the order of the stations. */
function factorsOf(stations) {
  const { factors } = chooseFactors(
    { survey: stations, whole: stations, axes: shiftAxes(stations) },
    { method: 'kriging', halfWindow: 3 },
  );
  return stations.map(({ name }) => factors.find((row) => row.station === name));
}

describe.each(UNSEEN_SURVEYS)(UNSEEN_TITLE, (setting) => {
  test('static shift is removed', () => {
    const { stations, shifts } = unseenSurvey(setting, 0.25);
    expect(shiftError(factorsOf(stations), shifts)).toBeLessThan(0.06);
  });

  test('no static shift is invented', () => {
    const { stations, shifts } = unseenSurvey(setting, 0);
    expect(shiftError(factorsOf(stations), shifts)).toBeLessThan(0.02);
  });
});

describe.each(Object.keys(OVERBURDENS))('where %s', (name) => {
  test('the ground is not corrected away', () => {
    const { stations, shifts } = survey(OVERBURDENS[name], BAND, { seed: 5 });
    expect(shiftError(factorsOf(stations), shifts)).toBeLessThan(0.02);
  });

  test('shift is reduced by over a third, and the stated uncertainties cover what is left', () => {
    const { stations, shifts } = survey(OVERBURDENS[name], BAND, { seed: 6, shiftSize: 0.25 });
    const factors = factorsOf(stations);
    expect(shiftError(factors, shifts)).toBeLessThan(0.16);
    const covered = factors.filter((row, i) => Math.abs(Math.log10(row.xy) - shifts[i].te) < 2.5 * row.xyLog10Error);
    expect(covered.length / factors.length).toBeGreaterThan(0.85);
  });
});

describe.each([
  ['uniform', 0.09, 0.17],
  ['smooth', 0.09, 0.17],
  ['patchy', 0.09, 0.17],
  ['thick', 0.12, 0.22],
])('over random earths with %s cover', (cover, typical, worst) => {
  const seeds = [1, 2, 3, 4, 5, 6].map((n) => COVERS.length * (100 + n) + COVERS.indexOf(cover));
  const errorsWith = (shiftSize) =>
    seeds.map((seed) => {
      const { stations, shifts } = randomSurvey(seed, shiftSize);
      return shiftError(factorsOf(stations), shifts);
    });

  test('no shift is invented', () => {
    expect(Math.max(...errorsWith(0))).toBeLessThan(0.03);
  });

  test(`of shifts of 0.25, typically under ${typical} is left, and never over ${worst}`, () => {
    const errors = errorsWith(0.25);
    expect(quantile(errors, 0.5)).toBeLessThan(typical);
    expect(Math.max(...errors)).toBeLessThan(worst);
  });
});

test('a station that is a hundredfold off is found, and drags no neighbour with it', () => {
  const { stations } = randomSurvey(401, 0);
  const { values, errors } = stations[7];
  for (const component of ['xx', 'xy', 'yx', 'yy']) {
    values[component] = values[component].map(([re, im]) => [10 * re, 10 * im]);
    errors[component] = errors[component].map((error) => 10 * error);
  }
  const shifts = factorsOf(stations).map(({ xy }) => Math.log10(xy));
  expect(shifts[7]).toBeCloseTo(2, 0.7);
  expect(Math.max(...shifts.toSpliced(7, 1).map(Math.abs))).toBeLessThan(0.03);
});
