import { randomLcg, randomNormal } from 'd3-random';
import fc from 'fast-check';
import { MTLoaderAgent, readSurvey, saveSurvey } from 'mtflow';
import path from 'node:path';
import { layeredImpedance } from '../../../src/mt/layered/impedance';
import { mergeSites } from '../../../src/mt/merging/survey';
import { keepFrequencies } from '../../../src/mt/survey/station';
import { parseValue } from '../../../src/plan/definition/settings';
import { rotateTo, transformTensors } from '../../../src/mt/tensor/rotation';
import { describeField, field } from '../../support/data';
import { scratch } from '../../support/drive.cjs';

const EARTHS = {
  xy: { resistivities: [100, 10, 1000], thicknessesM: [200, 1000] },
  yx: { resistivities: [100, 40, 300], thicknessesM: [200, 1000] },
};
const BANDS = { amt: [4, 0.5], bb: [2.45, -3], lp: [-1, -4] };
const trueZ = (mode, hz) => layeredImpedance(EARTHS[mode], hz).map((part) => (mode === 'yx' ? -part : part));

/** A recording in turned axes, through dipoles that have their own gains. */
function sounding(
  name,
  band,
  { northM = 0, axesDeg = 0, gains = [1, 1], noise = 0.01, seed = 1, hasPlace = true } = {},
) {
  const [high, low] = BANDS[band];
  const frequencies = Array.from({ length: Math.floor(7 * (high - low)) }, (_, k) => 10 ** (high - k / 7));
  const normal = randomNormal.source(randomLcg(seed / 97))();
  const sizes = frequencies.map((hz) => noise * Math.hypot(...trueZ('xy', hz)));
  const curve = (mode) =>
    frequencies.map((hz, i) => (mode ? trueZ(mode, hz) : [0, 0]).map((part) => part + sizes[i] * normal()));
  const none = frequencies.map(() => null);
  const station = {
    ...{ name, id: name, file: name, elevation: 0, history: [], frequencies, rotation: frequencies.map(() => 0) },
    ...(hasPlace ? { latitude: northM / 110_574, longitude: 10 } : { latitude: null, longitude: null }),
    values: { xx: curve(), xy: curve('xy'), yx: curve('yx'), yy: curve(), tx: none, ty: none },
    errors: { xx: sizes, xy: sizes, yx: sizes, yy: sizes, tx: none, ty: none },
  };
  return transformTensors(rotateTo(station, axesDeg), () => [[gains[0], 0, 0, gains[1]], [1, 0, 0, 1]]); // prettier-ignore
}

function worstMiss(station) {
  const { frequencies, values } = rotateTo(station, 0);
  const missAt = (mode, i) => {
    const [z, truth] = [values[mode][i], trueZ(mode, frequencies[i])];
    return Math.hypot(z[0] - truth[0], z[1] - truth[1]) / Math.hypot(...truth);
  };
  return Math.max(...frequencies.flatMap((_, i) => [missAt('xy', i), missAt('yx', i)]));
}

const namesAfter = (survey, choice = 'auto') => mergeSites(survey, choice).stations.map(({ name }) => name);

test('three bands in any axes and at any levels give the true curves, from end to end', () => {
  const gain = fc.double({ min: 0.75, max: 1.3, noNaN: true });
  const setting = fc.record({ axesDeg: fc.integer({ min: -90, max: 90 }), gains: fc.tuple(gain, gain), seed: fc.integer({ min: 1, max: 90 }) }); // prettier-ignore
  const property = fc.property(setting, setting, (first, second) => {
    const survey = [sounding('S1_amt', 'amt', first), sounding('S1_bb', 'bb'), sounding('S1_lp', 'lp', second)];
    const { stations, sites } = mergeSites(survey, 'auto');
    expect(stations.map(({ name }) => name)).toEqual(['S1']);
    expect(sites[0].parts.filter(({ doubt }) => doubt)).toEqual([]);
    const { frequencies } = stations[0];
    expect([frequencies[0], frequencies.at(-1)]).toEqual([1e4, survey[2].frequencies.at(-1)]);
    expect(frequencies).toEqual(frequencies.toSorted((a, b) => b - a));
    expect(worstMiss(stations[0])).toBeLessThan(0.09);
  });
  fc.assert(property, { seed: 1, numRuns: 15 });
});

test('a noisy repeat does not spoil a good one, and an equal one narrows its errors', () => {
  const good = sounding('S1a', 'bb');
  const mergedWith = (options) =>
    mergeSites([good, sounding('S1b', 'bb', { seed: 2, ...options })], 'auto').stations[0];
  expect(worstMiss(mergedWith({ noise: 0.15 }))).toBeLessThan(1.1 * worstMiss(good));
  const ratios = mergedWith({}).errors.xy.map((error, i) => error / good.errors.xy[i]);
  expect(Math.min(...ratios)).toBeCloseTo(Math.SQRT1_2, 1);
});

test("a noisy sounding that is the wider does not give the site its axes' errors or a false level", () => {
  const [station] = mergeSites(
    [sounding('S1a', 'bb', { noise: 0.1 }), sounding('S1b', 'bb', { seed: 2 })],
    'auto',
  ).stations;
  expect(worstMiss(station)).toBeLessThan(0.05);
});

const within = (station, lowHz, highHz) => (_, i) => station.frequencies[i] > lowHz && station.frequencies[i] < highHz;

test('a gap in the widest band is filled from another', () => {
  const whole = sounding('S1_bb', 'bb');
  const gapped = keepFrequencies(
    whole,
    [...whole.frequencies.keys()].filter((i) => !within(whole, 8, 80)(0, i)),
  );
  const [station] = mergeSites([gapped, sounding('S1_amt', 'amt')], 'auto').stations;
  expect(station.frequencies.filter(within(station, 8, 80))).toHaveLength(7);
  expect(worstMiss(station)).toBeLessThan(0.06);
});

test('a biased overlap with large errors moves no level, and is doubted', () => {
  const bb = sounding('S1_bb', 'bb');
  for (const i of bb.frequencies.keys()) {
    if (bb.frequencies[i] < 2) continue;
    for (const component of ['xx', 'xy', 'yx', 'yy']) {
      bb.values[component][i] = bb.values[component][i].map((part) => 0.75 * part);
      bb.errors[component][i] *= 50;
    }
  }
  const { stations, sites } = mergeSites([bb, sounding('S1_amt', 'amt')], 'auto');
  expect(sites[0].parts[1]).toMatchObject({ factors: { xy: 1, yx: 1 }, doubt: 'no_overlap' });
  const ofAmt = [...stations[0].frequencies.keys()].filter((i) => stations[0].frequencies[i] > 5);
  expect(worstMiss(keepFrequencies(stations[0], ofAmt))).toBeLessThan(0.06);
});

test('a reversed wire in the widest band is turned back by the other', () => {
  const [station] = mergeSites(
    [sounding('S1_bb', 'bb', { gains: [-1, 1] }), sounding('S1_amt', 'amt')],
    'auto',
  ).stations;
  expect(worstMiss(station)).toBeLessThan(0.06);
});

describe('sites', () => {
  const line = (names, band, stepM, fromM = 0) => names.map((name, i) => sounding(name, band, { northM: fromM + i * stepM, seed: i + 1 })); // prettier-ignore

  test.each([
    ['neighbours 5 m apart', line(['1', '2', '3'], 'amt', 5)],
    [
      'neighbours whose positions were rounded to one',
      [...line(['S1', 'S2'], 'amt', 0), ...line(['S3'], 'amt', 0, 30)],
    ],
    ['neighbours that are told apart by letters', line(['10A', '10B', '10C', '11A'], 'amt', 20)],
    ['the same, with no other number', line(['10A', '10B', '10C', '10D'], 'amt', 20)],
    ['two lettered neighbours', line(['10A', '10B'], 'amt', 50)],
    ['namesakes 2 km apart', [sounding('A1', 'amt'), sounding('B1', 'bb', { northM: 2000 })]],
    [
      'a broadband site between two AMT stations',
      [...line(['1', '2'], 'amt', 40), sounding('BB7', 'bb', { northM: 18 })],
    ],
    ['one band with no positions', ['L1_5', 'L1_5b'].map((name) => sounding(name, 'amt', { hasPlace: false }))],
  ])('are never made of %s', (_, survey) => {
    expect(namesAfter(survey)).toHaveLength(survey.length);
  });

  test('are found by name, or by one place and other bands, also on a dense line', () => {
    const survey = [...line(['A01', 'A02', 'A03'], 'amt', 25), sounding('BB9', 'bb', { northM: 26 }), sounding('A03_rep', 'amt', { northM: 52 })]; // prettier-ignore
    expect(namesAfter(survey)).toEqual(['A01', 'BB9', 'A03']);
    expect(namesAfter(['amt', 'bb'].map((band) => sounding(`Hill-${band}`, band, { hasPlace: false })))).toEqual([
      'Hill',
    ]);
  });

  test('are named by what their soundings share', () => {
    expect(namesAfter([sounding('15125A_imp', 'amt'), sounding('15125A_spe', 'bb')])).toEqual(['15125A']);
    expect(namesAfter([sounding('18-021A', 'amt'), sounding('18-021U', 'bb')])).toEqual(['18-021']);
  });

  test('are those that the user names, or none', () => {
    const survey = [sounding('S1a', 'amt'), sounding('S1b', 'bb'), sounding('X', 'lp', { northM: 900 })];
    expect(namesAfter(survey, 'none')).toEqual(['S1a', 'S1b', 'X']);
    expect(namesAfter(survey, parseValue('[[S1b, X]]'))).toEqual(['S1a', 'S1b']);
    expect(() => namesAfter(survey, ['S1b', 'Y'])).toThrow(/'Y', which is no station/);
  });
});

describe('the loader', () => {
  const load = async (survey) => new MTLoaderAgent().execute({ sites: await saveSurvey(survey), outputDir: scratch() });

  test('gives two bands at one site as one station with its position, and draws them', async () => {
    const { status, data } = await load([sounding('S1_amt', 'amt', { gains: [1.2, 1] }), sounding('S1_bb', 'bb')]);
    expect(status).toBe('success');
    expect(await readSurvey(data.sites)).toMatchObject([{ name: 'S1', longitude: 10 }]);
    expect(data.figurePaths.map((file) => path.basename(file))).toEqual(
      expect.arrayContaining(['S1_xy.svg', 'S1_yx.svg']),
    );
  });

  test.each([
    ['amt', { gains: [2, 1] }, 1, /Merged, though their resistivities are over twice apart/],
    ['amt', { gains: [-1, 1] }, 1, /Merged, though one has a reversed wire/],
    ['bb', { gains: [-1, 1], northM: 2 }, 2, /not merged, since one has a reversed wire/],
    ['bb', { gains: [10, 10], northM: 2 }, 2, /not merged, since their resistivities/],
  ])('asks for a review of a second sounding in %s with %j', async (band, options, nStations, message) => {
    const { status, warnings, data } = await load([sounding('S1a', 'bb'), sounding('S1b', band, options)]);
    expect([status, data.nStations]).toEqual(['needs_review', nStations]);
    expect(warnings[0]).toMatch(message);
  });
});

describeField('real surveys', () => {
  test("willy-l18's three repeats disagree, and stay apart", async () => {
    const { data, warnings } = await new MTLoaderAgent().execute({ path: field('willy-l18') });
    expect(data.nStations).toBe(28);
    expect(warnings.join().match(/18-02\d[A-Z]/g)).toHaveLength(6);
  });
});
