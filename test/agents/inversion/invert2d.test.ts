import { Forward2DAgent, InversionEvaluationAgent, Invert2DAgent, readSurvey, saveSurvey } from 'mtflow';
import { readFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { dataOf, expectClose, testLong } from '../../support/data';
import { resultHashes, scratch, until } from '../../support/drive.cjs';
import { box, sectionSampler, SMALL_SURVEY } from '../../support/section-earths.cjs';
import { storedInversion } from '../surveys';

const { earth, offsetsM } = SMALL_SURVEY;
const surveyOf = async (changes = {}) => (await dataOf(new Forward2DAgent(), { ...SMALL_SURVEY, ...changes })).sites;

let sites;
let plain;
beforeAll(async () => {
  sites = await surveyOf();
  plain = await invert();
});

/** The inversion, its evaluation, and `at`, which gives the resistivity at a y and a depth below the ground. */
async function invert(options = {}) {
  const [folder, evaluated] = [scratch(), scratch()];
  const result = await new Invert2DAgent().execute({ sites, strike: 30, ...options }, { outputDir: folder });
  expect(result.error).toBeNull();
  const evaluation = await dataOf(new InversionEvaluationAgent(), {
    inversion: result.data.inversion,
    outputDir: evaluated,
  });
  const sample = sectionSampler(evaluated);
  const at = (yM, depthM) => sample((yM - offsetsM[0]) / (offsetsM.at(-1) - offsetsM[0]), depthM);
  return { ...result, ...result.data, evaluation, at, folder, evaluated };
}

function rowsOf(folder, name) {
  const [heading, ...lines] = readFileSync(path.join(folder, name), 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split(','));
  return lines.map((cells) => Object.fromEntries(heading.map((key, i) => [key, cells[i]])));
}

async function edited(change) {
  const stations = await readSurvey(sites);
  change(stations);
  return saveSurvey(stations);
}

const times = (factor) => (z) => z.map((part) => factor * part);

test('a conductor under a hill is found in its place, and nothing else', () => {
  expect([plain.status, plain.stopReason]).toEqual(['success', 'target']);
  expect(plain.rms).toBeCloseTo(0.98, 1);
  expect(plain.evaluation.rms).toBeCloseTo(plain.rms, 3);
  expect(plain.at(-400, 350)).toBeLessThan(20);
  expectClose(plain.at(800, 350), 200, 0.25);
  expect(plain.evaluation.bodies).toMatchObject([{ kind: 'conductor', closedBelow: true }]);
  expectClose(plain.evaluation.bodies[0].topM, 200, 0, 80);
  expect(plain.evaluation).toMatchObject({ depthOfInvestigationM: 1250, depthLimitedBy: 'length' });
});

test('the data sense about as deep as the skin depth of their longest period, which is 7 km', async () => {
  const { stations } = await storedInversion(plain.inversion);
  expectClose(Math.log10(stations[5].depthOfInvestigationM), Math.log10(7000), 0, 0.3);
});

test('model.csv and stations.csv put the section on the ground and on the map', async () => {
  const stations = await readSurvey(sites);
  const cells = rowsOf(plain.evaluated, 'model.csv');
  expect(Object.keys(cells[0]).join()).toBe(
    'y_m,depth_m,resistivity_ohm_m,elevation_m,easting_m,northing_m,longitude,latitude',
  );
  for (const [i, { offsetM, elevationM }] of rowsOf(plain.evaluated, 'stations.csv').entries()) {
    const top = cells.find((cell) => Math.abs(cell.y_m - offsetM) < 1);
    expectClose(Number(elevationM), stations[i].elevation);
    expectClose(Number(top.elevation_m) + Number(top.depth_m), stations[i].elevation, 0, 8);
    expectClose([top.latitude, top.longitude].map(Number), [stations[i].latitude, stations[i].longitude], 0, 1e-5);
  }
  // 45° N on the central meridian of zone 31.
  const middle = cells.find((cell) => Math.abs(cell.y_m) < 1);
  expectClose([middle.easting_m, middle.northing_m].map(Number), [500_000, 4_982_950], 0, 2);
});

describe('on six cores', () => {
  beforeEach(() => jest.spyOn(os, 'availableParallelism').mockReturnValue(6));
  afterEach(() => jest.restoreAllMocks());

  /** Gives a mock that is called with whatever an inversion reserves, and gives what it got. */
  function watchReservations() {
    const reserved = jest.fn((reserve, needs) => reserve(needs));
    const { perform } = Invert2DAgent.prototype;
    jest.spyOn(Invert2DAgent.prototype, 'perform').mockImplementation(function (job, hooks) {
      return perform.call(this, job, { ...hooks, reserve: (needs) => reserved(hooks.reserve, needs) });
    });
    return reserved;
  }

  test('inversions share them as they come and go, and the same bytes come of any number of threads', async () => {
    const reserved = watchReservations();
    const first = invert();
    await until(() => reserved.mock.calls.length > 0);
    const results = await Promise.all([first, invert({ threads: 1 })]);
    const counts = await Promise.all(reserved.mock.results.map(({ value }) => value));
    expect([...new Set(counts)].sort()).toEqual([1, 5, 6]);
    for (const { folder } of results) expect(resultHashes(folder)).toEqual(resultHashes(plain.folder));
  });

  test("a mesh is refused if it and the Krylov basis need over half of the container's memory", async () => {
    const reserved = watchReservations();
    const { nParameters } = await invert({ maxIterations: 1 });
    const [[, [leastBytes]]] = reserved.mock.calls;
    const basisBytes = 8 * 400 * nParameters;
    expect(leastBytes).toBeGreaterThan(basisBytes + 1e6);
    jest.spyOn(process, 'constrainedMemory').mockReturnValue(2 * (leastBytes - basisBytes / 2));
    expect((await new Invert2DAgent().execute({ sites, strike: 30 })).error).toMatch(/The mesh .* the limit here is/);
  });
});

test('static shifts are found, and leave the model as it was', async () => {
  const shifted = await edited((stations) => {
    stations[2].values.xy = stations[2].values.xy.map(times(Math.sqrt(3)));
    stations[8].values.yx = stations[8].values.yx.map(times(Math.sqrt(0.4)));
  });
  const found = await invert({ sites: shifted });
  const shifts = rowsOf(found.folder, 'shifts.csv');
  expectClose([shifts[2].te, shifts[2].tm, shifts[8].te, shifts[8].tm].map(Number), [3, 1, 1, 0.4], 0.15);
  expectClose(found.at(800, 100), plain.at(800, 100), 0.1);
  expect(found.figurePaths).toContainEqual(expect.stringContaining('shifts.svg'));

  const held = await invert({ sites: shifted, freeStatics: false, robust: false });
  expect([held.status, held.stopReason]).toEqual(['needs_review', 'stalled']);
  expect(held.warnings).toContainEqual(expect.stringMatching(/left-out stations .* The misfit is .* in TE/));
});

test('outliers are listed and do not move the model, and the RMS still counts them', async () => {
  const spoilt = await edited((stations) => {
    for (const i of [1, 7]) stations[i].values.yx[3] = times(2)(stations[i].values.yx[3]);
  });
  const found = await invert({ sites: spoilt });
  const worst = rowsOf(found.folder, 'down_weighted.csv').filter(({ weight }) => weight < 0.3);
  expect(worst.map(({ station, component }) => `${station} ${component}`)).toEqual(['S02 tm_rho', 'S08 tm_rho']);
  expect(found.rms).toBeGreaterThan(1.5);
  expect(found.evaluation.rms).toBeCloseTo(found.rms, 3);
  expect([found.status, found.stopReason]).toEqual(['needs_review', 'outliers']);
  expectClose(found.at(500, 300), plain.at(500, 300), 0.3);
});

test('modes and their floors reach the data', async () => {
  const { evaluated, nData } = await invert({
    modes: 'te,tm',
    errorFloorRhoTe: 0.5,
    errorFloorPhaseTmDeg: 4,
    maxIterations: 1,
  });
  const errorOf = (name) =>
    Number(rowsOf(evaluated, 'residuals.csv').find(({ component }) => component === name).error);
  expect(nData).toBe((plain.nData * 4) / 6);
  expectClose([errorOf('te_rho'), errorOf('tm_phase')], [0.5 / Math.LN10, 4], 1e-3);
  expect(errorOf('tm_rho')).toBeLessThan(0.03);
});

testLong('smoothing: smooth boundaries are less rough, and a horizontal weight draws the body out', async () => {
  expect((await invert({ boundaries: 'smooth' })).roughness).toBeLessThan(plain.roughness);
  const widthOf = ({ evaluation: { bodies } }) => bodies[0].yMaxM - bodies[0].yMinM;
  expect(widthOf(await invert({ horizontalWeight: 200 }))).toBeGreaterThan(
    widthOf(await invert({ horizontalWeight: 0.05 })),
  );
});

test('bounds and fixed regions hold', async () => {
  const fixed = [box(777, [600, 1100], [900, 1800])];
  const { at, evaluated, nParameters } = await invert({ resistivityRange: [30, 1000], fixed, maxIterations: 4 });
  const least = Math.min(...rowsOf(evaluated, 'model.csv').map((cell) => cell.resistivity_ohm_m));
  expect(least).toBeGreaterThanOrEqual(30);
  expect(least).toBeLessThan(35);
  expectClose(at(850, 1300), 777, 1e-3);
  expect(nParameters).toBeLessThan(plain.nParameters);
});

testLong('an earth or an earlier inversion serves as the start, or as the prior', async () => {
  expect(plain.startRms).toBeGreaterThan(6);
  expect((await invert({ startingModel: plain.inversion, maxIterations: 1 })).startRms).toBeLessThan(1.1);
  const guided = await invert({ priorModel: earth });
  expect(guided.startRms).toBeLessThan(2);
  expectClose(guided.at(-400, 350), 5, 0.3);

  const moved = { ...earth, bodies: [box(5, [4300, 4900], [1200, 1600])], ground: [] };
  const inOtherAxes = await invert({
    priorModel: moved,
    firstStationYM: offsetsM[0] + 5000,
    datumElevationM: 1000,
    maxIterations: 1,
  });
  expectClose(inOtherAxes.startRms, guided.startRms, 1e-3);
});

test('an earlier iteration can be delivered', async () => {
  const { rms, iterations, evaluation, warnings } = await invert({ deliverIteration: 1 });
  expect([rms, iterations]).toEqual([plain.history[1].rms, plain.iterations]);
  expect(evaluation.rms).toBeCloseTo(rms, 2);
  expect(warnings).toContainEqual(expect.stringContaining('iteration 1 was asked for'));
});

testLong('a stated sea explains its coast effect, as the same water does when it is a body', async () => {
  const water = {
    resistivity: 0.3,
    outline: [
      [1600, 0],
      [1e8, 0],
      [1e8, 100],
      [2400, 100],
    ],
  };
  const coast = {
    sites: await surveyOf({ earth: { layers: earth.layers, bodies: [water] } }),
    startingResistivity: 200,
    maxIterations: 1,
  };
  const floor = [
    [1600, 0],
    [2000, -50],
    [2400, -100],
  ];
  expect((await invert(coast)).startRms).toBeGreaterThan(8);
  const { startRms } = await invert({ ...coast, sea: { floor } });
  expect(startRms).toBeLessThan(2);

  const ownFloor = [[0, -9], ...floor].map(([yM, elevationM]) => [yM + 5000, elevationM]);
  const inOwnAxes = await invert({ ...coast, sea: { floor: ownFloor }, firstStationYM: offsetsM[0] + 5000 });
  expectClose(inOwnAxes.startRms, startRms, 1e-3);
  expect(inOwnAxes.warnings).toContainEqual(expect.stringMatching(/3750 to 6250 m, so 1 of the points of sea.floor/));
});

test('a deep sea beside the line neither thickens the cells under it nor squeezes the figure', async () => {
  const floor = [
    [20_000, 0],
    [40_000, -5000],
  ];
  const { evaluated } = await invert({ sea: { floor }, maxIterations: 1 });
  const topDepthIn = (folder) => Number(rowsOf(folder, 'model.csv').find((cell) => Math.abs(cell.y_m) < 1).depth_m);
  expectClose(topDepthIn(evaluated), topDepthIn(plain.evaluated), 0.2);
  const labelsIn = (folder) => readFileSync(path.join(folder, 'model.svg'), 'utf8').match(/>Elevation[^<]*/g);
  expect(labelsIn(evaluated)).toEqual(labelsIn(plain.evaluated));
});

test('a missing elevation gives flat ground and a warning, or an error if topography was asked for', async () => {
  const partial = await edited((stations) => (stations[3].elevation = null));
  expect((await invert({ sites: partial, maxIterations: 1 })).warnings).toContainEqual(
    expect.stringMatching(/taken as flat.*S04/),
  );
  expect((await new Invert2DAgent().execute({ sites: partial, topography: true })).error).toMatch(/S04 has none/);
});

test.each([
  [{ fixed: [box(1, [0, 1], [-900, -800])] }, /fixed\[0\] holds the centre of no cell/, /z down/],
  [{ sea: { levelM: -50 } }, /No ground lies below/, /sea.floor/],
  [{ priorModel: { layers: [{ topM: 0 }] } }, /priorModel.layers.0.resistivity/, /Invert2DAgent/],
  [{ deliverIteration: 9, maxIterations: 1 }, /no iteration 9/, /deliverIteration/],
])('what cannot be done is refused, with the fix (%#)', async (options, reason, fix) => {
  const { error, errorFixHint } = await new Invert2DAgent().execute({ sites, ...options });
  expect(error).toMatch(reason);
  expect(errorFixHint).toMatch(fix);
});

test('a mesh that is too large for memory is refused, with the settings to change', async () => {
  const [station] = await readSurvey(sites);
  const many = Array.from({ length: 600 }, (_, i) => ({ ...station, name: `M${i}`, longitude: 3 + i / 1000 }));
  const input = { sites: await saveSurvey(many), cellsPerSpacing: 20, layerGrowth: 1.05, firstLayerM: 0.1 };
  const { error, errorFixHint } = await new Invert2DAgent().execute(input);
  expect(error).toMatch(/needs \d+.\d GB/);
  expect(errorFixHint).toMatch(/cellsPerSpacing/);
});

test('a cancel ends it within the iteration that it is in', async () => {
  const cancel = new AbortController();
  const seen = [];
  function onProgress({ done }) {
    seen.push(done);
    setTimeout(() => cancel.abort(new Error('Cancelled.')));
  }
  await expect(new Invert2DAgent().execute({ sites }, { signal: cancel.signal, onProgress })).rejects.toThrow(
    'Cancelled.',
  );
  expect(seen).toEqual([0]);
});
