import {
  FrequencyDecimationAgent,
  Occam1DAgent,
  Occam2DAgent,
  phaseTensors,
  readSurvey,
  rotateTo,
  saveSurvey,
  soundingCurve,
  StaticShiftAgent,
} from 'mtflow';
import path from 'node:path';
import { dataOf, describeField, expectClose, field, fileWith, fixture, SHARED, truthOf } from '../../support/data';
import { shiftError, truthIn } from '../../support/earths.cjs';
import { randomSurvey } from '../../support/random-earths.cjs';
import { cleanSitesOf, sitesAt, sitesOf } from '../surveys';

const trueShifts = (name) => truthOf(name).stations.map(({ shift }) => ({ te: shift.log10_te, tm: shift.log10_tm }));

const errorOn = async (name, method) =>
  shiftError(
    (await dataOf(new StaticShiftAgent({ method }), { sites: await cleanSitesOf(name) })).shiftFactors,
    trueShifts(name),
  );

test('the default leaves at most 0.05, and invents at most 0.02', async () => {
  expect(await errorOn('profile-shifted')).toBeLessThan(0.05);
  expect(await errorOn('profile-clean')).toBeLessThan(0.02);
});

test('a correction from a narrow band asks for a review, and data that are left alone do not', async () => {
  const correct = async (name, periodRange) =>
    new StaticShiftAgent().execute({ sites: await cleanSitesOf(name), periodRange });
  const narrow = await correct('profile-shifted', [0.01, 1]);
  expect([narrow.status, narrow.warnings[0]]).toEqual(['needs_review', expect.stringMatching(/only 2.0 decades/)]);
  expect((await correct('profile-shifted')).status).toBe('success');
  expect((await correct('profile-clean', [0.01, 1])).status).toBe('success');
});

test('a station with no value in the band helps the estimate, and gets no row', async () => {
  const wholeSites = await cleanSitesOf('profile-shifted');
  const sites = await saveSurvey((await readSurvey(wholeSites)).slice(1));
  const { summary, data } = await new StaticShiftAgent().execute({ sites, wholeSites });
  expect(summary).toMatch(/^Corrected 23 of 23 stations/);
  expect(shiftError(data.shiftFactors, trueShifts('profile-shifted').slice(1))).toBeLessThan(0.05);
});

test.each(['ama', 'loess', 'refmedian', 'bilateral'])(
  '%s leaves less than 0.2 of the 0.277 that was there',
  async (method) => {
    expect(await errorOn('profile-shifted', method)).toBeLessThan(0.2);
  },
);

test('measured factors give back the unshifted data, with errors scaled and the phase tensor unchanged', async () => {
  const rows = truthOf('profile-shifted').stations.map(
    ({ name, shift }) => `${name},${shift.factor_te},${shift.factor_tm},30`,
  );
  const sites = await sitesOf('profile-shifted');
  const { correctedSites } = await dataOf(new StaticShiftAgent(), {
    sites,
    factors: fileWith('tem.csv', ['station,xy,yx,axes', ...rows].join('\n')),
  });
  const [[before], [after], [clean]] = await Promise.all(
    [sites, correctedSites, await sitesOf('profile-clean')].map(readSurvey),
  );
  expectClose(after.values, clean.values, 1e-3, 1e-3);
  expectClose(after.errors.xy, clean.errors.xy, 0.1);
  expectClose(
    phaseTensors(after).map((t) => t.phiMaxDeg),
    phaseTensors(before).map((t) => t.phiMaxDeg),
  );
  expectClose(
    ...[after, before].map((station) => soundingCurve(rotateTo(station, 30), 'yx').map((point) => point.phaseDeg)),
  );
});

test('data that cannot be corrected are never passed on as corrected', async () => {
  const { status, data, warnings } = await new StaticShiftAgent().execute({
    sites: await sitesAt(fixture('quirks/plain.edi')),
  });
  expect(status).toBe('needs_review');
  expect(data.shiftFactors).toEqual([]);
  expect(warnings[0]).toContain('NOT corrected');
  expect((await readSurvey(data.correctedSites))[0].history).toEqual(['Static shift was NOT corrected.']);
});

const phasesOf = (stations) =>
  stations.flatMap((station) =>
    ['xy', 'yx'].map((mode) => soundingCurve(station, mode).map((point) => point.phaseDeg)),
  );

async function correct(sites, options = {}) {
  const result = await new StaticShiftAgent().execute({ sites, ...options });
  expect(result.error).toBeNull();
  return { ...result, before: await readSurvey(sites), after: await readSurvey(result.data.correctedSites) };
}

test('the method none gives back the very same survey, with factors of 1', async () => {
  const sites = await sitesOf('profile-shifted');
  const { status, data } = await correct(sites, { method: 'none' });
  expect(status).toBe('success');
  expect(data.correctedSites).toEqual(sites);
  expect(new Set(data.shiftFactors.flatMap(({ xy, yx }) => [xy, yx]))).toEqual(new Set([1]));
});

test('removing a true shift lowers the scatter between neighbours in every band, to that of the unshifted data', async () => {
  const { data } = await correct(await sitesOf('profile-shifted'));
  const clean = await correct(await sitesOf('profile-clean'));
  expect(data.neighbourScatter.map(({ band }) => band)).toEqual(['short', 'middle', 'long']);
  for (const [i, { before, after }] of data.neighbourScatter.entries()) {
    expect(before).toBeGreaterThan(0.4);
    expect(after).toBeCloseTo(clean.data.neighbourScatter[i].before, 1.5);
  }
  expect(data.figurePaths).toContainEqual(expect.stringContaining('neighbour_scatter'));
});

describe('under patchy cover with no shift', () => {
  const patchy = () => saveSurvey(randomSurvey(406, 0).stations);

  test('the default changes nothing, and says so', async () => {
    const { summary, before, after } = await correct(await patchy());
    expect(summary).toMatch(/Found no static shift/);
    expect(after).toEqual(before);
  });

  test('a filter is applied as asked, but is reported for parting the neighbours', async () => {
    const { status, warnings } = await correct(await patchy(), { method: 'ama' });
    expect(status).toBe('needs_review');
    expect(warnings).toContainEqual(expect.stringMatching(/raised the scatter between neighbours at .*long periods/));
  });
});

test.each([55, 143])(
  'a thick patchy cover that moves whole curves is left alone, and needs review (seed %i)',
  async (seed) => {
    const { status, warnings, before, after } = await correct(await saveSurvey(randomSurvey(seed, 0).stations));
    expect(after).toEqual(before);
    expect(status).toBe('needs_review');
    expect(warnings).toContainEqual(expect.stringContaining('as they do over a changing cover'));
  },
);

test('a shift that is the same in both modes is still removed, where the ground is even', async () => {
  const { stations, shifts } = randomSurvey(404, 0);
  const planted = shifts.map((_, i) => 0.3 * Math.sin(2.4 * i * i));
  for (const [i, { values, errors }] of stations.entries()) {
    const gain = 10 ** (planted[i] / 2);
    for (const component of ['xx', 'xy', 'yx', 'yy']) {
      values[component] = values[component].map(([re, im]) => [gain * re, gain * im]);
      errors[component] = errors[component].map((error) => gain * error);
    }
  }
  const { shiftFactors } = (await correct(await saveSurvey(stations))).data;
  const factors = stations.map(({ name }) => shiftFactors.find(({ station }) => station === name));
  expect(
    shiftError(
      factors,
      planted.map((shift) => ({ te: shift, tm: shift })),
    ),
  ).toBeLessThan(0.06);
});

test('an extreme factor is named, and needs review', async () => {
  const factors = fileWith('tem.csv', 'station,factor\nL01,1.2\nL02,0.04\nL03,9');
  const { status, data, warnings } = await correct(await sitesOf('layered'), { factors });
  expect(status).toBe('needs_review');
  expect(data.extremeStations).toEqual(['L02']);
  expect(warnings).toContainEqual(expect.stringContaining('extreme at L02 (0.04)'));
});

test('without a strike no phase moves, whatever axes each file has, and even if they change with frequency', async () => {
  const { stations } = randomSurvey(404, 0.25);
  const turning = stations[0].frequencies.map((_, k) => 3 * k);
  const resaved = stations.map((station, i) => rotateTo(station, i === 4 ? turning : 10 * (i % 3)));
  const { summary, before, after } = await correct(await saveSurvey(resaved));
  expect(summary).toMatch(/Corrected .* in the measured axes/);
  expectClose(phasesOf(after), phasesOf(before));
});

test.each([
  [30, false],
  [120, false],
  [90, true],
])('after a correction at 30°, a deck or a 1-D mode at a strike of %i° asks for a review: %s', async (strike, asks) => {
  const { correctedSites } = (await correct(await sitesOf('profile-shifted'))).data;
  const { decimatedSites: sites } = await dataOf(new FrequencyDecimationAgent(), {
    sites: correctedSites,
    nPerDecade: 1,
  });
  for (const agent of [new Occam2DAgent(), new Occam1DAgent({ mode: 'te', maxIterations: 1 })]) {
    const { warnings } = await agent.execute({ sites, strike });
    expect(warnings.filter((warning) => warning.startsWith('Static shift was removed in axes at 30°'))).toHaveLength(
      asks ? 1 : 0,
    );
  }
});

describeField('on the shared surveys', () => {
  test.each([
    ['basin-unshifted', 0.03],
    ['basin-shifted', 0.06],
  ])('%s is left with a shift under %f', async (name, limit) => {
    const folder = path.join(SHARED, 'synthetic', name);
    const truths = new Map(truthIn(folder).stations.map(({ name, shift }) => [name, shift]));
    const { shiftFactors } = (await correct(await sitesAt(folder))).data;
    const shifts = shiftFactors.map(({ station }) => truths.get(station));
    const inModes = shifts.map((shift) => ({ te: shift.log10_te, tm: shift.log10_tm }));
    expect(shiftError(shiftFactors, inModes)).toBeLessThan(limit);
  });

  test.each(['east-tennant', 'kap03', 'tongkeng-csamt', 'willy-l18', 'zonge-k1'])(
    'on %s no phase moves, no value is lost, and neighbours part at neither middle nor long periods',
    async (name) => {
      const { data, before, after } = await correct(await sitesAt(field(name)));
      expectClose(phasesOf(after), phasesOf(before));
      const [, middle, long] = data.neighbourScatter;
      expect(middle.after).toBeLessThanOrEqual(middle.before);
      expect(long.after).toBeLessThanOrEqual(long.before);
    },
  );

  test('kap151 is named as extreme', async () => {
    const { status, data } = await correct(await sitesAt(field('kap03')));
    expect([status, data.extremeStations[0]]).toEqual(['needs_review', 'kap151']);
  });

  test('in axes that the user gives for 3-D data, no phase is pushed out of its quadrant', async () => {
    const { status, data, before, after, warnings } = await correct(await sitesAt(field('willy-l18')), { strike: 52 });
    const isOut = ({ phaseDeg }) => phaseDeg <= 0 || phaseDeg >= 90;
    const outOfQuadrant = (stations) =>
      stations.flatMap((station) =>
        ['xy', 'yx'].flatMap((mode) =>
          soundingCurve(station, mode)
            .filter(isOut)
            .map(({ index }) => `${station.name} ${mode} ${index}`),
        ),
      );
    expect(data.shiftFactors[0].axes).toBe(52);
    expect(outOfQuadrant(before)).toEqual(expect.arrayContaining(outOfQuadrant(after)));
    expect(warnings).toContainEqual(expect.stringMatching(/values are masked/));
    expect(status).toBe('needs_review');
  });
});

test('where only given factors are applied, the summary counts those alone', async () => {
  const factors = fileWith('hand.csv', 'station,factor\nL02,2');
  const { summary } = await correct(await sitesOf('layered'), { factors, method: 'none', estimateRest: true });
  expect(summary).toMatch(/^Corrected 1 of \d+ stations by given factors; the typical factor is 2.00/);
});
