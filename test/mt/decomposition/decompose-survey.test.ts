import { decomposeSurvey } from '../../../src/mt/decomposition/decompose-survey';
import { verdictOn } from '../../../src/mt/decomposition/verdict';
import { anyStation, between, fc } from '../../support/arbitraries';
import { expectClose } from '../../support/data';
import { distortedLine } from '../../support/distorted-earths.cjs';

const decompose = (stations, options = {}) => decomposeSurvey(stations, { errorFloor: 0.02, ...options });
const anglesOf = (rows) => rows.map(({ twistDeg, shearDeg }) => [twistDeg, shearDeg]);
const rms = (values) => Math.hypot(...values) / Math.sqrt(values.length);
const SMALL = { nStations: 4, nFrequencies: 12 };

/** No noise to speak of, with error bars of 1 %. With none, 5 % would be assumed, and would hide a weak strike. */
const EXACT = { noise: 1e-9, errorBarFactor: 1e7 };

/** A station with some of its elements changed at every frequency, or at one. */
function changed(station, components, change, atIndex?) {
  const curveOf = (component) =>
    station.values[component].map((value, index) =>
      atIndex === undefined || index === atIndex ? change(value) : value,
    );
  return { ...station, values: { ...station.values, ...Object.fromEntries(components.map((c) => [c, curveOf(c)])) } };
}

describe('without noise', () => {
  const anyLine = fc.record({ seed: fc.nat(1000), strikeDeg: between(1, 179), rotationDeg: between(-180, 180) });

  test('strike, twist, shear and both regional curves come back, whatever the axes of the files', () => {
    fc.assert(
      fc.property(anyLine, (settings) => {
        const { stations, truths } = distortedLine({ ...SMALL, ...settings, ...EXACT, maxShearDeg: 40 });
        const found = decompose(stations);
        expectClose(found.axesDeg, settings.strikeDeg, 0, 0.01);
        expectClose(anglesOf(found.stations), anglesOf(truths), 0, 0.05);
        const curves = found.regional.map(({ values }) => ({ te: values.xy, tm: values.yx }));
        expectClose(
          curves,
          truths.map(({ te, tm }) => ({ te, tm })),
          5e-3,
        );
      }),
      { numRuns: 20 },
    );
  });

  test('each tensor by itself gives the same angles', () => {
    const { stations, truths } = distortedLine({ ...SMALL, ...EXACT });
    const { periods } = decompose(stations, { strike: 50 }).stations[0];
    const free = periods.map((period) => period.free).filter(Boolean);
    expect(free.length).toBeGreaterThan(2);
    for (const { strikeDeg, twistDeg, shearDeg } of free) {
      expectClose([strikeDeg, twistDeg, shearDeg], [40, truths[0].twistDeg, truths[0].shearDeg], 0, 0.01);
    }
  });

  test('the normal to the strike keeps the twist and reverses the shear', () => {
    const { stations, truths } = distortedLine({ ...SMALL, noise: 0 });
    const expected = truths.map(({ twistDeg, shearDeg }) => [twistDeg, -shearDeg]);
    expectClose(anglesOf(decompose(stations, { strike: 130 }).stations), expected, 0, 0.01);
  });

  test('a gap loses the mode that it held, and no other', () => {
    const { stations, truths } = distortedLine({ ...SMALL, noise: 0, strikeDeg: 5, maxTwistDeg: 5, maxShearDeg: 5 });
    const found = decompose([changed(stations[0], ['xy'], () => null, 3)], { strike: 5 });
    const { values, frequencies } = found.regional[0];
    expectClose([values.xy[3], values.yx[3]], [null, truths[0].tm[3]], 1e-3);
    expect(found.stations[0].masked).toEqual([
      { frequency: frequencies[3], component: 'xy', reason: 'missing_element' },
    ]);
  });

  test('one element alone gives neither mode', () => {
    const { stations } = distortedLine({ ...SMALL, noise: 0 });
    const { values } = decompose([changed(stations[0], ['xx', 'yx', 'yy'], () => null, 3)], { strike: 40 }).regional[0];
    expect([values.xy[3], values.yx[3]]).toEqual([null, null]);
  });
});

describe.each([
  ['Gaussian noise', {}],
  ['heavy tails and outliers', { heavyTails: true, outlierShare: 0.05 }],
  ['error bars that are too small', { noise: 0.04, errorBarFactor: 1 / 3 }],
  ['one noisy channel', { exNoiseFactor: 5 }],
])('under %s', (_, settings) => {
  const lines = [1, 2, 3, 4, 5, 6].map((seed) => distortedLine({ ...settings, seed, nStations: 10 }));
  const results = lines.map(({ stations }) => decompose(stations));

  test('the angles are as far from the truth as their errors say', () => {
    const scores = results.flatMap(({ stations }, i) =>
      stations.flatMap((found, k) => [
        (found.twistDeg - lines[i].truths[k].twistDeg) / found.twistErrorDeg,
        (found.shearDeg - lines[i].truths[k].shearDeg) / found.shearErrorDeg,
      ]),
    );
    expect(scores).toHaveLength(120);
    expectClose(rms(scores), 1, 0.25);
  });

  test('the strike is inside its interval at least five times in six', () => {
    const inside = results.filter(({ strike }) => Math.abs(strike.strikeDeg - 40) < strike.uncertaintyDeg);
    expect(inside.length).toBeGreaterThanOrEqual(5);
  });

  test('the data are not called 3-D', () => {
    expect(results.filter(({ stations }) => verdictOn(stations).is3D)).toEqual([]);
  });
});

/** The distance of each regional value from the truth, in its own error bars. */
function regionalScores(settings) {
  const { stations, truths } = distortedLine(settings);
  return decompose(stations).regional.flatMap(({ values, errors }, i) =>
    Object.entries({ xy: truths[i].te, yx: truths[i].tm }).flatMap(([mode, curve]) =>
      values[mode].flatMap((value, k) => value?.map((part, n) => (part - curve[k][n]) / errors[mode][k]) ?? []),
    ),
  );
}

test('the errors of the regional curves are honest, also at a shear near 45°', () => {
  expectClose(rms(regionalScores({ maxShearDeg: 44 })), 1, 0.1);
});

test('an outlier that spoils both modes gets errors to match', () => {
  const scores = regionalScores({ outlierShare: 0.1 });
  expect(scores.filter((score) => Math.abs(score) > 5).length / scores.length).toBeLessThan(0.015);
});

test('the regional values do not depend on error bars that jump from period to period', () => {
  const { stations } = distortedLine({ ...SMALL, nStations: 1, skewDeg: 4 });
  const [station] = stations;
  const xy = station.errors.xy.map((error, index) => (index === 5 ? 10 * error : error));
  const valueOf = (one) => decompose([one], { strike: 40 }).regional[0].values.xy[5];
  expectClose(valueOf({ ...station, errors: { ...station.errors, xy } }), valueOf(station), 0.003);
});

test('a distorted layered earth has no strike', () => {
  expect(decompose(distortedLine({ split: 0 }).stations).strike).toBeNull();
});

test('skew at long periods is found there, and a band without it fits', () => {
  const { stations } = distortedLine({ skewDeg: 6, skewFromS: 1 });
  const whole = verdictOn(decompose(stations).stations);
  expect(whole.is3D).toBe(true);
  expect(whole.runs3D).toMatchObject([{ shortestS: expect.closeTo(1.27, 2), longestS: expect.closeTo(100) }]);
  const short = verdictOn(decompose(stations, { periodRange: [0.001, 0.9] }).stations);
  expect(short).toMatchObject({ is3D: false, runs3D: [], failsOutsideBand: true });
});

test.each([
  ['a reversed Ex', ['xx', 'xy'], ([re, im]) => [-re, -im], 'out_of_bounds'],
  ['a reversed Hy', ['xy', 'yy'], ([re, im]) => [-re, -im], 'out_of_bounds'],
  ['no diagonal', ['xx', 'yy'], () => null, 'too_few_tensors'],
])('a station with %s is left as it was measured', (_, components, change, reason) => {
  const [first, ...others] = distortedLine({ nStations: 8, strikeDeg: 10, maxShearDeg: 10 }).stations;
  const faulty = changed(first, components, change);
  const { omitted, regional, axesDeg } = decompose([faulty, ...others]);
  expect(omitted).toEqual([{ station: 'D1', reason }]);
  expect(regional[0]).toEqual({ ...faulty, history: ['Twist and shear were NOT removed.'] });
  expectClose(axesDeg, 10, 0, 0.5);
});

test('any numbers at all, with any gaps, give finite results or an omission', () => {
  const refuseNonFinite = (key, value) => {
    if (typeof value === 'number' && !Number.isFinite(value)) throw new Error(`${key} is ${value}`);
    return value;
  };
  fc.assert(
    fc.property(fc.array(fc.oneof(anyStation(false), anyStation(true)), { minLength: 1, maxLength: 4 }), (stations) => {
      const found = decompose(stations.map((station) => ({ ...station, latitude: 0, longitude: 0 })));
      expect(found.stations.length + found.omitted.length).toBe(stations.length);
      JSON.stringify(found, refuseNonFinite);
    }),
    { numRuns: 200 },
  );
});
