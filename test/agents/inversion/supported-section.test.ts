/** What the built-in inversion makes of data that a 2-D earth does not explain, and of shifts that are known or wild. */
import {
  DataQCAgent,
  DistortionAgent,
  Forward2DAgent,
  FrequencyDecimationAgent,
  InversionEvaluationAgent,
  Invert2DAgent,
  readSurvey,
  saveSurvey,
} from 'mtflow';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'csv-parse/sync';
import { rotateTo } from '../../../src/mt/tensor/rotation';
import { dataOf, describeField, expectClose, field, fileWith, readJson, SHARED } from '../../support/data';
import { resultHashes, scratch, seeded } from '../../support/drive.cjs';
import { HOST_OHM_M, SEA, seaFloorSurvey } from '../../support/sea-floor';
import {
  errorUnderStations,
  modelError,
  sectionSampler,
  SMALL_SURVEY,
  stationSampler,
} from '../../support/section-earths.cjs';
import { sitesAt, storedInversion } from '../surveys';

const TRUTH = { ...SMALL_SURVEY, scoredDepthsM: [40, 1000] };

const rowsOf = (folder, name) => parse(readFileSync(path.join(folder, name)), { columns: true, cast: true });

async function invert(input) {
  const [folder, evaluated] = [scratch(), scratch()];
  const result = await new Invert2DAgent().execute(input, { outputDir: folder });
  expect(result.error).toBeNull();
  await dataOf(new InversionEvaluationAgent(), { inversion: result.data.inversion, outputDir: evaluated });
  return { ...result, ...result.data, folder, evaluated };
}

/** As the preset does. */
async function prepared(sites, strike) {
  const { cleanSites } = await dataOf(new DataQCAgent(), { sites });
  const { regionalSites, axesDeg } = await dataOf(new DistortionAgent(), { sites: cleanSites, strike });
  const { decimatedSites } = await dataOf(new FrequencyDecimationAgent(), { sites: regionalSites, nPerDecade: 7 });
  return { sites: decimatedSites, strike: axesDeg };
}

const errorOf = ({ evaluated }) => modelError(sectionSampler(evaluated), TRUTH);

let sites;
let plain;
beforeAll(async () => {
  ({ sites } = await dataOf(new Forward2DAgent(), SMALL_SURVEY));
  plain = await invert({ sites, strike: 30 });
});

/** The small survey, with each station's TE and TM resistivities multiplied by `factorsOf` it. */
async function shifted(factorsOf) {
  const stations = (await readSurvey(sites)).map((station) => rotateTo(station, 30));
  for (const [i, station] of stations.entries()) {
    const [te, tm] = factorsOf(i).map(Math.sqrt);
    for (const [element, gain] of Object.entries({ xx: te, xy: te, yx: tm, yy: tm })) {
      station.values[element] = station.values[element].map((z) => z.map((part) => gain * part));
      station.errors[element] = station.errors[element].map((error) => gain * error);
    }
  }
  return stations;
}

test('2-D data with honest errors are fitted as they are stated', () => {
  expect(plain).toMatchObject({ status: 'success', stopReason: 'target', nSuspect: 0, offLevelStations: [] });
  expectClose(plain.rmsWithAllowances, plain.rms, 0.05);
  expect(path.join(plain.folder, 'smoothing.csv')).not.toExist();
});

describe('noise that is five times its error bars', () => {
  let noisy;
  let found;
  beforeAll(async () => {
    const stations = await readSurvey(sites);
    const random = seeded(8);
    for (const { values, errors } of stations) {
      for (const element of ['xy', 'yx']) {
        values[element] = values[element].map((z, i) =>
          z.map((part) => part + 17 * errors[element][i] * (random() - 0.5)),
        );
      }
    }
    noisy = { sites: await saveSurvey(stations), strike: 30, modes: 'te,tm' };
    found = await invert(noisy);
  });

  test('is not fitted: the model stays near the truth, and the result says where it stopped', () => {
    expect(found).toMatchObject({ status: 'needs_review', stopReason: 'stalled' });
    expect(found.rms).toBeGreaterThan(2.5);
    expect(found.iterations).toBeLessThan(15);
    expect(stationSampler(found.evaluated)('S04', 350)).toBeLessThan(40);
    expect(errorOf(found)).toBeLessThan(errorOf(plain) + 0.1);
    expect(rowsOf(found.folder, 'smoothing.csv').filter(({ chosen }) => chosen === 'true')).toHaveLength(1);
  });

  test('gives the same bytes on one thread', async () => {
    expect(resultHashes((await invert({ ...noisy, threads: 1 })).folder)).toEqual(resultHashes(found.folder));
  });
});

test('a biased band that QC suspects bends the model less than at full weight, and still counts in the RMS', async () => {
  const stations = await shifted(() => [1, 1]);
  for (const station of stations.slice(6)) {
    for (const element of ['xy', 'yx']) {
      station.values[element] = station.values[element].map((z, i) => (i >= 4 ? z.map((part) => (i / 3) * part) : z));
    }
    station.suspectBands = [[0.5, 15]];
  }
  const input = { sites: await saveSurvey(stations), strike: 30, modes: 'te,tm' };
  const [allowed, full] = [await invert(input), await invert({ ...input, allowances: false })];
  expect([allowed.nSuspect, full.nSuspect]).toEqual([5 * 3 * 4, 0]);
  expect(errorOf(allowed)).toBeLessThan(errorOf(full));
  const residuals = rowsOf(allowed.evaluated, 'residuals.csv').map(
    ({ observed, predicted, error }) => (observed - predicted) / error,
  );
  expectClose(allowed.rms, Math.hypot(...residuals) / Math.sqrt(residuals.length), 1e-3);
  expect(allowed.rms).toBeGreaterThan(2 * allowed.rmsWithAllowances);
});

test('a gain that is wrong a thousand times is named, is no static shift, and leaves the model as it was', async () => {
  const found = await invert({
    sites: await saveSurvey(await shifted((i) => (i === 8 ? [1000, 1000] : [1, 1]))),
    strike: 30,
  });
  expect(found).toMatchObject({ status: 'needs_review', offLevelStations: ['S09'] });
  expect(found.warnings).toContainEqual(expect.stringMatching(/resistivities of S09 lie further/));
  expect(rowsOf(found.folder, 'shifts.csv')[8]).toMatchObject({ te: 10, tm: 10 });
  expect(found.rms).toBeGreaterThan(10);
  expect(errorOf(found)).toBeLessThan(errorOf(plain) + 0.03);
});

describe('measured shifts', () => {
  const factorsOf = (i) => [3 + (i % 2), 2];
  const table = (heading, row, stations = [0, 3, 6, 9]) =>
    fileWith(
      'tem.csv',
      [heading, ...stations.map((i) => `S${String(i + 1).padStart(2, '0')},${row(...factorsOf(i))}`)].join('\n'),
    );

  test('are held, and take out the shift that all stations share, which the data cannot', async () => {
    const input = { sites: await saveSurvey(await shifted(factorsOf)), strike: 30 };
    const hostOf = ({ evaluated }) => stationSampler(evaluated)('S10', 150);
    const unmeasured = await invert(input);
    expect(hostOf(unmeasured)).toBeGreaterThan(1.5 * 200);
    const found = await invert({ ...input, shiftFactors: table('station,te,tm', (te, tm) => `${te},${tm}`) });
    expectClose(hostOf(found), 200, 0.2);
    const shifts = rowsOf(found.folder, 'shifts.csv');
    expect(shifts[3]).toMatchObject({ te: 4, tm: 2, measured: 'te tm' });
    expect(shifts[4].measured).toBe('');
    expectClose([shifts[7].te, shifts[7].tm], [4, 2], 0.2);
    expect(found.nParameters).toBe(unmeasured.nParameters - 8);
  });

  test("are in the files' own axes unless the table names others, though the distortion step has turned the data", async () => {
    const inFiles = (await shifted(factorsOf)).map((station) => rotateTo(station, 120));
    const input = { ...(await prepared(await saveSurvey(inFiles), 30)), maxIterations: 1 };
    const tables = [
      table('station,xy,yx', (te, tm) => `${tm},${te}`),
      table('station,xy,yx,axes', (te, tm) => `${te},${tm},30`),
    ];
    for (const shiftFactors of tables) {
      expect(rowsOf((await invert({ ...input, shiftFactors })).folder, 'shifts.csv')[3]).toMatchObject({
        te: 4,
        tm: 2,
      });
    }
  });

  test('that are wild take no solved shift past its limit, and none at all are refused', async () => {
    const found = await invert({
      sites,
      strike: 30,
      maxIterations: 2,
      shiftFactors: table('station,factor', () => 1e6),
    });
    expect(
      Math.max(
        ...rowsOf(found.folder, 'shifts.csv')
          .filter(({ measured }) => !measured)
          .map(({ te }) => te),
      ),
    ).toBeLessThanOrEqual(10);
    expect(found.warnings).toContainEqual(expect.stringMatching(/measured static shift is over 10 times at S01/));
    const { error } = await new Invert2DAgent().execute({ sites, shiftFactors: table('station,factor', () => 2, []) });
    expect(error).toMatch(/tem.csv: it gives no factor/);
  });

  test('of a station that is not there are refused, with the line', async () => {
    const { error } = await new Invert2DAgent().execute({
      sites,
      shiftFactors: table('station,factor', () => 2, [0, 76]),
    });
    expect(error).toMatch(/tem.csv, line 3.*S77/);
  });
});

test('bounds that hold every cell leave the depth of investigation what the data sense', async () => {
  const depthOf = async ({ inversion }) => (await storedInversion(inversion)).stations[8].depthOfInvestigationM;
  const bounded = await invert({ sites, strike: 30, resistivityRange: [99, 101] });
  // The skin depth of the shortest period is 160 m. The misfit of so poor a model hides what the longer ones sense.
  expect(await depthOf(bounded)).toBeGreaterThan(2 * 160);
  expect(bounded.warnings).toContainEqual(expect.stringMatching(/cells are held at the bounds of resistivityRange/));
});

test('a few short curves with large shifts and noise are not answered with a blank model', async () => {
  const random = seeded(2);
  const stations = (await shifted(() => [10 ** (1.6 * random() - 0.8), 1])).filter((_, i) => i % 2 === 1);
  for (const { values, errors } of stations) {
    values.xy = values.xy.map((z, i) => z.map((part) => part + 30 * errors.xy[i] * (random() - 0.5)));
  }
  const found = await invert({ sites: await saveSurvey(stations), strike: 30, modes: 'te' });
  // The noise is 30 / √12 errors.
  expect(found.rms).toBeLessThan(1.2 * 8.7);
  const at = stationSampler(found.evaluated);
  expect(at('S04', 350)).toBeLessThan(0.7 * at('S10', 350));
});

test("a coast's phases pass through the preset's steps, and are fitted by the true earth and sea", async () => {
  const input = await prepared(await saveSurvey(seaFloorSurvey()), 0);
  const mesh = { layerGrowth: 1.5, firstLayerM: 100, startingResistivity: HOST_OHM_M };
  const found = await invert({ ...input, ...mesh, sea: SEA, maxIterations: 1 });
  const phases = rowsOf(found.evaluated, 'residuals.csv').filter(({ component }) => component === 'te_phase');
  expect(phases.filter(({ observed }) => observed < 0 || observed > 90).length).toBeGreaterThan(45);
  expect(found.startRms).toBeLessThan(3);
});

describeField('lines that are not 2-D (needs ../shared)', () => {
  test('line-beside is nearer its 3-D earth than any uniform one, with the conductor that it crosses', async () => {
    const folder = path.join(SHARED, 'synthetic/line-beside');
    const found = await invert(await prepared(await sitesAt(folder)));
    expect(errorUnderStations(found.evaluated, readJson(folder, 'truth.json'))).toBeLessThan(0.42);
    expect(stationSampler(found.evaluated)('VL16', 700)).toBeLessThan(40);
  });

  test('kap03 has plausible shifts and resistivities, and its craton', async () => {
    const found = await invert(await prepared(await sitesAt(field('kap03'))));
    const factors = rowsOf(found.folder, 'shifts.csv')
      .flatMap(({ te, tm }) => [te, tm])
      .filter(Boolean);
    expect(factors.filter((factor) => factor > 0.1 && factor < 10).length).toBeGreaterThan(0.8 * factors.length);
    const at = stationSampler(found.evaluated);
    expect(at('kap139', 50_000)).toBeGreaterThan(10 * at('kap155', 50_000));
    const cells = rowsOf(found.evaluated, 'model.csv').map((cell) => cell.resistivity_ohm_m);
    expect(cells.filter((ohmM) => ohmM < 0.3 || ohmM > 50_000).length).toBeLessThan(0.02 * cells.length);
  });
});
