import * as mtflow from 'mtflow';
import { readFileSync } from 'node:fs';
import { dataOf, describeField, expectClose, field, fileWith, fixture, synthetic, truthOf } from '../support/data';
import { distanceFromTruth, shiftError } from '../support/earths.cjs';

const {
  DataQCAgent,
  DenoisingAgent,
  PhaseAnalysisAgent,
  phaseTensors,
  readSurvey,
  rotateTo,
  soundingCurve,
  StaticShiftAgent,
} = mtflow;

const sitesAt = async (path) => (await dataOf(new mtflow.MTLoaderAgent(), { path })).sites;
const sitesOf = (name) => sitesAt(synthetic(name));
const cleanOf = async (name) => (await dataOf(new DataQCAgent(), { sites: await sitesOf(name) })).cleanSites;
const trueShifts = (name) => truthOf(name).stations.map(({ shift }) => ({ te: shift.log10_te, tm: shift.log10_tm }));

describe('QC', () => {
  test('finds the planted outliers, and names the junk station, the reversed one and the dead band', async () => {
    const { defects } = truthOf('profile-noisy');
    const { flags, flaggedStations, cleanSites } = await dataOf(new DataQCAgent(), {
      sites: await sitesOf('profile-noisy'),
    });
    const because = (reason) => flags.filter((flag) => flag.reason === reason);
    const planted = new Set(defects.outliers.map((o) => `${o.station} ${o.frequency_hz} ${o.component.slice(1)}`));
    const hits = because('outlier').filter((flag) =>
      planted.has(`${flag.station} ${flag.frequency} ${flag.component}`),
    );
    expect(Math.min(hits.length / planted.size, hits.length / because('outlier').length)).toBeGreaterThanOrEqual(0.95);
    expect([flaggedStations, because('junk_station')[0].station, because('reversed_polarity')[0].station]).toEqual([
      ['S06', 'S22'],
      'S22',
      'S06',
    ]);
    expect(because('dead_band').map((flag) => [flag.station, flag.frequency])).toEqual(
      defects.dead_band.stations.flatMap((name) => defects.dead_band.frequencies_hz.map((f) => [name, f])),
    );
    expect((await readSurvey(cleanSites))[0].values.xy[2]).toBeNull();
  });

  test('flags no station and at most 0.5 % of clean data', async () => {
    const { flags, flaggedStations } = await dataOf(new DataQCAgent(), { sites: await sitesOf('profile-clean') });
    expect([flaggedStations, flags.length <= 0.005 * 24 * 29 * 4]).toEqual([[], true]);
  });

  test('turns a reversed dipole back when asked', async () => {
    const flipped = await readSurvey(
      (await dataOf(new DataQCAgent({ reversedPolarity: 'flip' }), { sites: await sitesOf('profile-noisy') }))
        .cleanSites,
    );
    expect(distanceFromTruth(flipped, truthOf('profile-noisy'), ({ name }) => name === 'S06')).toBeLessThan(0.05);
  });

  test("applies the user's masks, and refuses one that fits nothing", async () => {
    const sites = await sitesOf('layered');
    const { cleanSites } = await dataOf(new DataQCAgent(), {
      sites,
      masks: fileWith('m.csv', 'station,frequency,component\nL01,631,xy\nL03,,\n'),
    });
    expect(
      (await readSurvey(cleanSites)).map(({ name, values }) => [name, values.xy[1] === null, values.yx[1] === null]),
    ).toEqual([
      ['L01', true, false],
      ['L02', false, false],
    ]);
    expect(
      (await new DataQCAgent().execute({ sites, masks: fileWith('m.csv', 'station,frequency\nL09,1\n') })).error,
    ).toMatch(/line 2: there is no station 'L09'/);
  });
});

describe('static shift', () => {
  const errorOn = async (name, method) =>
    shiftError(
      (await dataOf(new StaticShiftAgent({ method }), { sites: await cleanOf(name) })).shiftFactors,
      trueShifts(name),
    );

  test('the default leaves at most 0.04, and invents at most 0.02', async () => {
    expect(await errorOn('profile-shifted')).toBeLessThan(0.04);
    expect(await errorOn('profile-clean')).toBeLessThan(0.02);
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
    expect([status, data.shiftFactors, warnings[0], (await readSurvey(data.correctedSites))[0].history]).toEqual([
      'needs_review',
      [],
      expect.stringContaining('NOT corrected'),
      ['Static shift was NOT corrected.'],
    ]);
  });
});

test.each(['profile-clean', 'profile-shifted', 'profile-noisy'])(
  'the strike of %s is N30E within 1° and within its uncertainty',
  async (name) => {
    const { strike, strikeUncertainty, strikeSettledBy, dimensionality } = await dataOf(new PhaseAnalysisAgent(), {
      sites: await cleanOf(name),
    });
    expect(Math.abs(strike - 30)).toBeLessThan(Math.min(1, strikeUncertainty));
    expect([strikeSettledBy, dimensionality]).toEqual(['tipper', '2D']);
  },
);

test('a layered earth is 1-D, and has no strike', async () => {
  expect(await dataOf(new PhaseAnalysisAgent(), { sites: await sitesOf('layered') })).toMatchObject({
    strike: null,
    dimensionality: '1D',
  });
});

describe('denoising', () => {
  const truth = truthOf('profile-noisy');
  // No filter can mend a reversed or junk station: those are for QC.
  const sound = ({ name }) => name !== 'S06' && name !== 'S22';
  async function gain(method, name = 'profile-noisy') {
    const sites = await sitesOf(name);
    const { denoisedSites } = await dataOf(new DenoisingAgent({ method }), { sites });
    return (
      distanceFromTruth(await readSurvey(denoisedSites), truth, sound) /
      distanceFromTruth(await readSurvey(sites), truth, sound)
    );
  }

  test('halves the distance to the truth, and helps clean data too', async () => {
    expect(await gain()).toBeLessThan(0.5);
    expect(await gain(undefined, 'profile-clean')).toBeLessThan(0.8);
  });

  test.each(['hampel', 'rpca', 'hampel,smooth'])('%s brings the data nearer the truth', async (method) =>
    expect(await gain(method)).toBeLessThan(0.95),
  );

  test('emap averages part of the static shift away', async () =>
    expect(await gain('emap', 'profile-shifted')).toBeLessThan(0.9));
});

test('rotation to strike shrinks the diagonal, and a declination adds to the angle', async () => {
  const sites = await sitesOf('profile-clean');
  const direct = await dataOf(new mtflow.TensorRotationAgent(), { sites, angle: 30 });
  const magnetic = await dataOf(new mtflow.TensorRotationAgent(), { sites, angle: 40, declination: 10 });
  expect(direct.diagonalAfter).toBeLessThan(direct.diagonalBefore / 2);
  expectClose((await readSurvey(magnetic.rotatedSites))[3].values, (await readSurvey(direct.rotatedSites))[3].values);
  expect(
    (
      await new mtflow.TensorRotationAgent().execute({
        sites: await sitesAt(fixture('quirks/one-component.edi')),
        angle: 30,
      })
    ).status,
  ).toBe('failed');
});

test("Parkinson's real arrows point at the conductor from both sides, and Wiese's away", async () => {
  const sites = await sitesOf('profile-clean');
  const azimuths = async (convention) =>
    (await dataOf(new mtflow.TipperAnalysisAgent(), { sites, convention, period: 0.2 })).arrows
      .filter(({ station }) => /S05|S12/.test(station))
      .map((a) => a.azimuthDeg);
  expectClose(
    [await azimuths('parkinson'), await azimuths('wiese')],
    [
      [120, 300],
      [300, 120],
    ],
    0,
    6,
  );
});

test('the depth of investigation in a fixed resistivity is 1.5 skin depths', async () => {
  expectClose(
    (await dataOf(new mtflow.SensitivityAgent(), { sites: await sitesOf('layered'), resistivity: 10 })).medianDepthM,
    1.5 * 503.29 * 100,
    1e-4,
  );
});

test('the true layers fit the layered survey, and wrong ones do not', async () => {
  const sites = await sitesOf('layered');
  const misfit = async (resistivities) =>
    (await dataOf(new mtflow.ForwardModelAgent(), { sites, resistivities, thicknessesM: [500, 1000] })).misfits[0].rms;
  expect([(await misfit([100, 10, 1000])) < 0.01, (await misfit([100, 20, 1000])) > 3]).toEqual([true, true]);
});

test('figures are PNG too on request', async () => {
  const { figurePaths } = (await new mtflow.ForwardModelAgent().execute({ resistivities: [10] }, { png: true })).data;
  expect(readFileSync(figurePaths[0].replace(/svg$/, 'png')).toString('latin1', 1, 4)).toBe('PNG');
});

describeField('real surveys (needs ../shared)', () => {
  test('willy-l18 is said to be 3-D', async () => {
    expect(await new PhaseAnalysisAgent().execute({ sites: await sitesAt(field('willy-l18')) })).toMatchObject({
      status: 'needs_review',
      data: { dimensionality: '3D' },
    });
  });

  test('every CSAMT station loses its near field and keeps some far field', async () => {
    const stations = await readSurvey(
      (await dataOf(new DataQCAgent(), { sites: await sitesAt(field('tongkeng-csamt')) })).cleanSites,
    );
    expect(stations.map(({ values }) => [values.xy.slice(-4).some(Boolean), values.xy.some(Boolean)])).toEqual(
      Array(10).fill([false, true]),
    );
  });
});
