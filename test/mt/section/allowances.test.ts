import fc from 'fast-check';
import { trustIn } from '../../../src/mt/inversion/data';
import { DEG } from '../../../src/mt/numerics/angles';
import { IDENTITY } from '../../../src/mt/numerics/matrix';
import { median } from '../../../src/mt/numerics/statistics';
import { withAllowances } from '../../../src/mt/section/data/allowances';
import { buildLineData } from '../../../src/mt/section/data/build-line-data';
import { impedanceDepartures } from '../../../src/mt/section/data/departures';
import { keepFrequencies } from '../../../src/mt/survey/station';
import { impedanceOf } from '../../../src/mt/tensor/impedance';
import { rotateTo, transformTensors } from '../../../src/mt/tensor/rotation';
import { expectClose, readFolder, synthetic } from '../../support/data';
import { surveyAt } from '../../support/half-space';

const FLOORS = { modes: ['te', 'tm', 'tipper'], errorFloorRho: 0.04, errorFloorPhaseDeg: 1.15, errorFloorTipper: 0.02 };
const FREQUENCIES = Array.from({ length: 20 }, (_, i) => 10 ** (2 - i / 4));

/** Stations 100 m apart with a strike of 0°, exact to a millionth, whose phases part at `splitHz` and meet at `joinHz`. */
function splitLine(splitHz = Infinity, joinHz = 0) {
  const places = [0, 1, 2, 3, 4].map((i) => [0, 100 * i, 0]);
  return surveyAt(places, FREQUENCIES).map((station) => {
    const partOf = (frequency) => (frequency <= splitHz && frequency > joinHz ? 15 : 0);
    station.values.xy = FREQUENCIES.map((frequency) => impedanceOf(100, 45 - partOf(frequency), frequency));
    station.values.yx = FREQUENCIES.map((frequency) => impedanceOf(100, 225 + partOf(frequency), frequency));
    for (const element of ['xx', 'xy', 'yx', 'yy']) station.errors[element] = FREQUENCIES.map(() => 1e-6);
    return station;
  });
}

const profileOf = (survey, strike) => withAllowances(buildLineData(survey, { ...FLOORS, strike }).lineData, survey);

test('phases 30° apart depart by 15° × sin 2θ from a strike θ away, in any axes and under any distortion', () => {
  const angle = fc.double({ min: -90, max: 90, noNaN: true });
  const part = fc.double({ min: -0.6, max: 0.6, noNaN: true });
  fc.assert(
    fc.property(angle, angle, part, part, (strikeDeg, axesDeg, upper, lower) => {
      const distorted = transformTensors(splitLine()[0], () => [[1.5, upper, lower, 0.8], IDENTITY]);
      const sizesDeg = impedanceDepartures(rotateTo(distorted, axesDeg), strikeDeg).map(({ size }) => size / DEG);
      const expectedDeg = Math.abs(15 * Math.sin(2 * strikeDeg * DEG));
      expectClose(
        sizesDeg,
        FREQUENCIES.map(() => expectedDeg),
        1e-3,
        1e-3,
      );
    }),
    { seed: 1, numRuns: 50 },
  );
});

test('noisy, shifted data over a 2-D earth keep their weight, and lose it at a wrong strike', async () => {
  const survey = await readFolder(synthetic('profile-shifted'));
  const right = profileOf(survey, 30).data.map(trustIn);
  expect(right.filter((trust) => trust < 0.9).length / right.length).toBeLessThan(0.05);
  const wrong = profileOf(survey, 60).data.map(trustIn);
  expect(median(wrong)).toBeLessThan(0.6);
});

test('the allowance begins at the period that is not 2-D, and outlasts it in TE and in resistivity', () => {
  const { data } = profileOf(splitLine(5, 0.2), 45);
  const at = (type, frequencyHz) =>
    data.find((datum) => datum.component === type && Math.abs(datum.frequency / frequencyHz - 1) < 0.01).allowance ?? 0;
  for (const type of ['te_rho', 'te_phase', 'tm_rho', 'tm_phase']) expectClose(at(type, 100), 0, 0, 1e-6);
  expectClose([at('tm_phase', 1), at('te_phase', 1)], [15, 30], 1e-3);
  expectClose([at('tm_phase', 0.01), at('te_phase', 0.01)], [0, 30], 1e-3, 1e-6);
  // 15° over a decade and a quarter, by the dispersion relation.
  expectClose(at('tm_rho', 0.01), 2 * (2 / Math.PI) * 15 * DEG * 1.25, 1e-3);
});

test('a suspect band counts for less, and no other', () => {
  const survey = splitLine().map((station, i) => (i === 2 ? { ...station, suspectBands: [[0.5, 2]] } : station));
  const { data } = profileOf(survey, 0);
  const distrusted = data.filter((datum) => trustIn(datum) < 0.99);
  expect(new Set(distrusted.map(({ station }) => station))).toEqual(new Set([survey[2].name]));
  expectClose([...new Set(distrusted.map(({ frequency }) => frequency))], [1.778, 1, 0.5623], 1e-3);
  expect(Math.max(...distrusted.map(trustIn))).toBeLessThan(0.15);
});

test('a station with a few stray values is left out by name, and a short curve among short ones is not', () => {
  const shortened = (station) => keepFrequencies(station, [3, 11]);
  const withStray = splitLine().map((station, i) => (i === 1 ? shortened(station) : station));
  const { lineData, findings } = buildLineData(withStray, { ...FLOORS, strike: 0 });
  expect(lineData.stations.map(({ name }) => name)).toEqual(['S0', 'S2', 'S3', 'S4']);
  expect(findings).toContainEqual(expect.objectContaining({ code: 'too_few_values', values: { stations: ['S1'] } }));
  expect(buildLineData(splitLine().map(shortened), { ...FLOORS, strike: 0 }).lineData.stations).toHaveLength(5);
});
