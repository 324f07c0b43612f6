import { DataQCAgent, MTLoaderAgent, readSurvey, saveSurvey } from 'mtflow';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { dataOf, describeField, field, fileWith, truthOf } from '../../support/data';
import { distanceFromTruth, layered } from '../../support/earths.cjs';
import { scratch } from '../../support/drive.cjs';
import {
  audioBand,
  judgedCurves,
  lineOf,
  lowPhases,
  share,
  threefoldOff,
  withNearField,
} from '../../support/quality.cjs';
import { sitesOf } from '../surveys';

test('finds the planted outliers, and names the junk station, the reversed one and the dead band', async () => {
  const { defects } = truthOf('profile-noisy');
  const { flags, flaggedStations, cleanSites } = await dataOf(new DataQCAgent(), {
    sites: await sitesOf('profile-noisy'),
  });
  const because = (reason) => flags.filter((flag) => flag.reason === reason);
  const planted = new Set(defects.outliers.map((o) => `${o.station} ${o.frequency_hz} ${o.component.slice(1)}`));
  const hits = because('outlier').filter((flag) => planted.has(`${flag.station} ${flag.frequency} ${flag.component}`));
  const recall = hits.length / planted.size;
  const precision = hits.length / because('outlier').length;
  expect(recall).toBeGreaterThanOrEqual(0.95);
  expect(precision).toBeGreaterThanOrEqual(0.95);
  expect(flaggedStations).toEqual(['S06', 'S22']);
  expect(because('junk_station')[0].station).toBe('S22');
  expect(because('reversed_polarity')[0].station).toBe('S06');
  expect(because('dead_band').map((flag) => [flag.station, flag.frequency])).toEqual(
    defects.dead_band.stations.flatMap((name) => defects.dead_band.frequencies_hz.map((f) => [name, f])),
  );
  expect((await readSurvey(cleanSites))[0].values.xy[2]).toBeNull();
});

test('flags no station and at most 0.5 % of clean data', async () => {
  const { flags, flaggedStations } = await dataOf(new DataQCAgent(), { sites: await sitesOf('profile-clean') });
  expect(flaggedStations).toEqual([]);
  expect(flags.length).toBeLessThanOrEqual(0.005 * 24 * 29 * 4);
});

test('turns a reversed dipole back when asked', async () => {
  const flipped = await readSurvey(
    (await dataOf(new DataQCAgent({ reversedPolarity: 'flip' }), { sites: await sitesOf('profile-noisy') })).cleanSites,
  );
  expect(distanceFromTruth(flipped, truthOf('profile-noisy'), ({ name }) => name === 'S06')).toBeLessThan(0.05);
});

test("applies the user's masks, and refuses one that fits nothing", async () => {
  const sites = await sitesOf('layered');
  const { cleanSites } = await dataOf(new DataQCAgent(), {
    sites,
    masks: fileWith('m.csv', 'station,frequency,component\nL01,631,xy\nL03,,\n'),
  });
  const kept = await readSurvey(cleanSites);
  const value = expect.any(Array);
  expect(kept.map(({ name, values }) => ({ name, xy: values.xy[1], yx: values.yx[1] }))).toEqual([
    { name: 'L01', xy: null, yx: value },
    { name: 'L02', xy: value, yx: value },
  ]);
  expect(
    (await new DataQCAgent().execute({ sites, masks: fileWith('m.csv', 'station,frequency\nL09,1\n') })).error,
  ).toMatch(/line 2: there is no station 'L09'/);
});

test('a keep row overrules a flag, and the evidence says so', async () => {
  const [first, second] = truthOf('profile-noisy').defects.outliers;
  const row = ({ station, frequency_hz, component }) => `${station},${frequency_hz},${component.slice(1)}`;
  const outputDir = scratch();
  const masks = fileWith('m.csv', `station,frequency,component,action\n${row(first)},keep\nS22,,,keep\n`);
  const { data } = await new DataQCAgent().execute({ sites: await sitesOf('profile-noisy'), masks }, { outputDir });
  const kept = await readSurvey(data.cleanSites);
  const valueOf = ({ station, component, frequency_index }) =>
    kept.find(({ name }) => name === station).values[component.slice(1)][frequency_index];
  expect([valueOf(first), valueOf(second)]).toEqual([expect.any(Array), null]);
  expect(kept.map(({ name }) => name)).toContain('S22');
  const evidence = readFileSync(path.join(outputDir, 'evidence.csv'), 'utf8');
  expect(evidence).toMatch(new RegExp(`${row(first)},outlier,kept_by_user,[\\d.]+ σ off the curve`));
  expect(evidence).toContain(`${row(second)},outlier,masked,`);
});

test('a band that the user cut raises no low_coverage', async () => {
  const [full, other] = await readSurvey(await sitesOf('layered'));
  const withoutLongPeriods = (curve) => curve.map((value, index) => (index < 10 ? value : null));
  const values = Object.fromEntries(
    Object.entries(other.values).map(([key, curve]) => [key, withoutLongPeriods(curve)]),
  );
  const sites = await saveSurvey([full, { ...other, values }]);
  const masks = fileWith('m.csv', 'station,period_min\nL*,0.01\n');
  for (const cut of [{ masks }, { periodRange: [10, 1000] }]) {
    const { status, data } = await new DataQCAgent().execute({ sites, ...cut });
    expect({ status, flagged: data.flaggedStations }).toEqual({ status: 'success', flagged: [] });
  }
});

test('suspect values need review until the user masks or keeps them', async () => {
  const response = withNearField((frequency) => layered([100], [], frequency), 30, 1.3);
  const sites = await saveSurvey(lineOf([response], audioBand(10), { noise: 0.01 }));
  const undecided = await new DataQCAgent().execute({ sites });
  expect(undecided.status).toBe('needs_review');
  const [, mask] = /--set qc.mask=(\S+)\./.exec(undecided.warnings[0]);
  const masks = fileWith('m.csv', 'station,frequency_max,action\n*,30,keep\n');
  for (const decision of [{ mask }, { masks }]) {
    expect((await new DataQCAgent().execute({ sites, ...decision })).status).toBe('success');
  }
});

test('curves say why values were masked, and show diagonals and tipper when asked', async () => {
  const outputDir = scratch();
  const [station] = truthOf('profile-noisy').defects.dead_band.stations;
  await new DataQCAgent().execute({ sites: await sitesOf('profile-noisy'), curves: 'diagonals,tipper' }, { outputDir });
  for (const [folder, series] of Object.entries({ curves: 'xy', diagonals: 'xx', tipper: 'Tipper x' })) {
    const svg = readFileSync(path.join(outputDir, folder, `${station}.svg`), 'utf8');
    expect(svg).toContain(`>${series}<`);
    expect(svg).toContain('>rejected: dead band<');
  }
});

describeField('real surveys (needs ../shared)', () => {
  async function curvesOf(folder) {
    const { sites } = await dataOf(new MTLoaderAgent(), { path: field(folder), transmitter: 'none' });
    const { flags, cleanSites } = await dataOf(new DataQCAgent(), { sites });
    return judgedCurves(await readSurvey(sites), flags, await readSurvey(cleanSites));
  }
  const isFlagged = ({ reason }) => reason;

  test("willy-l18's biased dead band and cultural near field are flagged", async () => {
    const curves = await curvesOf('willy-l18');
    expect(share(curves.flatMap(threefoldOff), isFlagged)).toBeGreaterThanOrEqual(0.85);
    expect(share(curves.flatMap(lowPhases), isFlagged)).toBeGreaterThanOrEqual(0.75);
  });

  test("East Tennant's large errors and low phases are kept", async () => {
    const curves = await curvesOf('east-tennant');
    expect(curves.flat().filter(({ reason }) => reason && reason !== 'outlier')).toEqual([]);
    expect(share(curves.flatMap(lowPhases), isFlagged)).toBe(0);
  });

  test('with no transmitter every CSAMT station loses its near field from 256 Hz down, and its transition at 512 Hz', async () => {
    const curves = (await curvesOf('tongkeng-csamt')).filter((curve) => curve.length > 0);
    expect(curves).toHaveLength(10);
    for (const curve of curves) {
      const nearField = curve.filter(({ reason, masked }) => reason === 'near_field' && masked);
      expect(nearField).toEqual(curve.filter(({ frequency }) => frequency < 300));
      const justAbove = curve.findLast(({ frequency }) => frequency > 300);
      expect(justAbove).toMatchObject({ reason: 'transition_zone', masked: true });
    }
    // The other two have phases far below 0° at every frequency above 1 kHz.
    expect(curves.filter((curve) => curve.some(({ masked }) => !masked))).toHaveLength(8);
  });

  test('zonge-k1 keeps no value that is suspected of being near field', async () => {
    const kept = (await curvesOf('zonge-k1')).flat().filter(({ masked }) => !masked);
    expect(kept.filter(({ reason }) => reason === 'suspect_near_field')).toEqual([]);
  });
});

test('a reversed station that is masked comes with the way to keep it', async () => {
  const sites = await sitesOf('profile-noisy');
  const saidWith = async (options) => (await new DataQCAgent(options).execute({ sites })).warnings.join();
  expect(await saidWith({})).toContain('qc.reversedPolarity=flip');
  expect(await saidWith({ reversedPolarity: 'flip' })).not.toContain('qc.reversedPolarity=flip');
});
