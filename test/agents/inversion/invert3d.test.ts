import * as m from 'mtflow';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { readModemData } from '../../../src/formats/solvers/modem/reader';
import { dataOf, describeIf } from '../../support/data';
import { scratch } from '../../support/drive.cjs';
import { rangeScores } from '../../support/ensemble-scores.cjs';
import { firstPageOf } from '../../support/first-page';
import { prism, rowsIn, SMALL_ARRAY, volumeSampler } from '../../support/volume-earths.cjs';

const COARSE = { cellsPerSpacing: 2, layerGrowth: 1.5, paddingGrowth: 2.2, firstLayerM: 40 };
const LAYERS = [
  { topM: 0, resistivity: 30 },
  { topM: 500, resistivity: 300 },
];

const surveyOf = async (design) => (await dataOf(new m.Forward3DAgent(), design)).sites;

async function invert(input) {
  const outputDir = scratch();
  const result = await new m.Invert3DAgent().execute({ ...COARSE, ...input, outputDir });
  expect(result.error).toBeNull();
  return { ...result.data, warnings: result.warnings.join('\n'), outputDir };
}

const responseIn = ({ outputDir }) =>
  readModemData({ name: '', text: readFileSync(path.join(outputDir, 'ModEM_Response.dat'), 'utf8') });

const refusal = async (input) => (await new m.Invert3DAgent().execute({ ...COARSE, ...input })).error;

async function samplerOf({ inversion }, positionsM = SMALL_ARRAY.positionsM) {
  const outputDir = scratch();
  await dataOf(new m.InversionEvaluationAgent(), { inversion, outputDir });
  return volumeSampler(outputDir, positionsM);
}

class Edit extends m.BaseAgent {
  async run({ sites }, context) {
    return {
      summary: 'Edited.',
      data: { sites: await context.saveSurvey(this.edit(await context.readSurvey(sites))) },
    };
  }
}
const edited = async (sites, edit) => (await dataOf(Object.assign(new Edit(), { edit }), { sites })).sites;

const DISTORTION = [1.5, 0.3, -0.2, 0.7];

function distorted({ values, ...station }) {
  const [a, b, c, d] = DISTORTION;
  const mixed = (first, x, second, y) =>
    values[x].map((z, i) => z.map((part, n) => first * part + second * values[y][i][n]));
  const z = {
    xx: mixed(a, 'xx', b, 'yx'),
    xy: mixed(a, 'xy', b, 'yy'),
    yx: mixed(c, 'xx', d, 'yx'),
    yy: mixed(c, 'xy', d, 'yy'),
  };
  return { ...station, values: { ...values, ...z } };
}

let sites;
let found;
beforeAll(async () => {
  sites = await edited(await surveyOf(SMALL_ARRAY), (survey) => survey.with(2, distorted(survey[2])));
  found = await invert({ sites, threads: 2, strike: 30 });
});

test('it fits the data, and finds the conductor and the ground beside it', async () => {
  expect(found).toMatchObject({ converged: true, stopReason: 'target', nData: 9 * 3 * 12 });
  expect(found.rms).toBeLessThan(1.05);
  const sample = await samplerOf(found);
  expect(sample(100, -100)(500)).toBeLessThan(1.3);
  expect(sample(-800, 800)(100)).toBeCloseTo(2, 0.3);
});

test('it finds the distortion that was planted, in geographic axes on a turned mesh', () => {
  const rows = rowsIn(found.outputDir, 'distortion.csv').sort((a, b) => a.station.localeCompare(b.station));
  const missOf = (row, matrix) => Math.max(...['xx', 'xy', 'yx', 'yy'].map((key, i) => Math.abs(row[key] - matrix[i])));
  expect(missOf(rows[2], DISTORTION)).toBeLessThan(0.12);
  expect(Math.max(...rows.toSpliced(2, 1).map((row) => missOf(row, [1, 0, 0, 1])))).toBeLessThan(0.12);
  expect(found.figurePaths.map((file) => path.basename(file))).toContain('distortion.svg');
});

test('the conductor is tested, and the data need it', async () => {
  const tested = await invert({ sites, strike: 30, testBodies: 'C1', maxIterations: 15 });
  expect(tested.bodyTests).toMatchObject([{ body: 'C1', verdict: expect.stringMatching(/^(needed|rougher|moved)$/) }]);
  expect(tested.bodyTests[0].rmsWithout).toBeGreaterThan(tested.rms);
  expect(tested.figurePaths.map((file) => path.basename(file))).toContain('without_C1.svg');
  expect(responseIn(tested)).toEqual(responseIn(found));
});

function shifted({ values: { xx, xy, yx, yy, ...tipper }, errors, ...station }, factor) {
  const scaled = (curve) => curve.map((z) => z.map((part) => part * Math.sqrt(factor)));
  return {
    ...station,
    values: { xx: scaled(xx), xy: scaled(xy), yx: scaled(yx), yy: scaled(yy), ...tipper },
    errors: Object.fromEntries(Object.entries(errors).map(([name, curve]) => [name, curve.map(() => null)])),
  };
}

test('a station whose curves are a thousand times too low is fitted like the rest', async () => {
  const { rms } = await invert({ sites: await edited(sites, (survey) => survey.with(6, shifted(survey[6], 0.001))) });
  expect(rms).toBeLessThan(1.1);
});

test('shifts that scatter over decades are not taken for geology, and the level is said to be uncertain', async () => {
  const factors = [30, 0.1, 1, 0.03, 10, 100, 0.01, 3, 0.3];
  const scatter = (survey) => survey.map((station, i) => shifted(station, factors[i]));
  const scattered = await invert({ sites: await edited(sites, scatter) });
  expect(scattered.rms).toBeLessThan(1.1);
  const sample = await samplerOf(scattered);
  expect(sample(100, -100)(500)).toBeLessThan(1.5);
  for (const place of SMALL_ARRAY.positionsM) expect(Math.abs(sample(...place)(60) - 2)).toBeLessThan(0.3);
  expect(scattered.warnings).toMatch(/all resistivities may be \d\.\d times too high or too low/);
  expect(found.warnings).not.toMatch(/all resistivities/);
});

test('two members make a rough ensemble, which says so, and page 1 tells of it', async () => {
  const members = [];
  for (const member of [1, 2]) members.push((await invert({ sites, member })).inversion);
  const outputDir = scratch();
  const ensemble = await new m.EnsembleAgent().execute({ members, outputDir });
  expect(ensemble.data.bodies.find(({ body }) => body === 'C1').support).toBe(1);
  expect(ensemble.warnings.join()).toMatch(/2 members give only a rough spread/);
  expect(rangeScores(outputDir, { ...SMALL_ARRAY, scoredDepthM: 1000 }).held).toBeGreaterThan(0.7);
  expect(await firstPageOf({ ensemble })).toMatch(/A conductor .* fills .* median of 2 models/s);
});

test('one thread gives the bytes of two', async () => {
  expect((await invert({ sites, threads: 1, strike: 30 })).inversion).toEqual(found.inversion);
});

test('its own model, as a reference or as ModEM files, starts another inversion where it ended', async () => {
  const again = await invert({ sites, startingModel: found.inversion, strike: 30, maxIterations: 0 });
  expect(again.rms).toBeCloseTo(found.rms, 2);
  const fromFiles = await invert({ sites, startingModel: found.files, maxIterations: 0, firstLayerM: undefined });
  expect(fromFiles.warnings).toMatch(/The mesh is the given model's/);
  expect([fromFiles.nx, fromFiles.ny, fromFiles.nz]).toEqual([found.nx, found.ny, found.nz]);
  const [first, second] = [found, fromFiles].map((run) => responseIn(run).data);
  const misses = first.map(
    ({ observed, error }, i) => Math.hypot(...observed.map((part, n) => part - second[i].observed[n])) / error,
  );
  expect(Math.max(...misses)).toBeLessThan(0.05);
});

describe('over layers', () => {
  const design = { ...SMALL_ARRAY, earth: { layers: LAYERS }, frequencies: [1000, 300, 100, 30, 10, 3, 1] };
  let layered;
  beforeAll(async () => {
    layered = await surveyOf(design);
  });
  const startRmsOf = async (input) =>
    (await invert({ sites: layered, maxIterations: 0, firstLayerM: 10, layerGrowth: 1.2, ...input })).rms;

  test('an earth, 1-D models and a section each start it near the data', async () => {
    const soundings = await dataOf(new m.Occam1DAgent(), { sites: layered });
    const line = await edited(layered, (survey) => survey.slice(3, 6));
    const section = await dataOf(new m.Invert2DAgent(), { sites: line, strike: 0 });
    expect(await startRmsOf({})).toBeGreaterThan(4);
    for (const startingModel of [design.earth, soundings.inversion, section.inversion]) {
      expect(await startRmsOf({ startingModel })).toBeLessThan(1.8);
    }
  });
});

test('a fixed region is held and the bounds are kept', async () => {
  const fixed = [prism(5, [-500, 700], [-700, 500], [300, 900])];
  const sample = await samplerOf(
    await invert({ sites, fixed, resistivityRange: [50, 150], boundaries: 'smooth', maxIterations: 1 }),
  );
  expect(sample(100, -100)(550)).toBeCloseTo(Math.log10(5), 3);
  for (const depthM of [50, 1500]) expect(Math.abs(sample(100, -100)(depthM) - Math.log10(87))).toBeLessThan(0.24);
});

test('one line is enough, though its stations differ in periods and components', async () => {
  const blank = (curve) => curve.map(() => null);
  function thinned({ values, ...station }, i) {
    const lost = [{ tx: blank(values.tx), ty: blank(values.ty) }, { xx: blank(values.xx), yy: blank(values.yy) }, {}][
      i
    ];
    const curves = Object.entries({ ...values, ...lost }).map(([name, curve]) => [
      name,
      i === 2 ? curve.with(0, null) : curve,
    ]);
    return { ...station, values: Object.fromEntries(curves) };
  }
  const { rms, startRms, nData } = await invert({
    sites: await edited(sites, (survey) => survey.slice(3, 6).map(thinned)),
  });
  expect(nData).toBe(24 + 24 + 24);
  expect(startRms).toBeGreaterThan(5);
  // Noise alone takes the RMS of so few data to 1.2 now and then.
  expect(rms).toBeLessThan(1.25);
});

test('a uniform hill is fitted by uniform ground, and not by a flat mesh', async () => {
  const linesM = [-2400, -800, 0, 800, 2400];
  const zM = linesM.map((northM) => linesM.map((eastM) => -0.25 * Math.max(0, 1600 - Math.hypot(northM, eastM))));
  const earth = { layers: [{ topM: 0, resistivity: 100 }], ground: { northsM: linesM, eastsM: linesM, zM } };
  const placesM = [-2000, -1200, -400, 400, 1200, 2000];
  const positionsM = placesM.flatMap((northM) => placesM.map((eastM) => [northM, eastM]));
  const hilly = await surveyOf({ ...SMALL_ARRAY, earth, positionsM, frequencies: [30], datumElevationM: 100 });
  const uniform = { sites: hilly, startingResistivity: 100, maxIterations: 0 };
  const [draped, flat] = [await invert(uniform), await invert({ ...uniform, topography: false })];
  const beyondNoise = ({ rms }) => rms ** 2 - 1;
  expect(beyondNoise(draped)).toBeLessThan(beyondNoise(flat) / 3);
  const outputDir = scratch();
  await dataOf(new m.InversionEvaluationAgent(), { inversion: draped.inversion, outputDir });
  const groundsM = rowsIn(outputDir, 'model.csv').map((row) => Number(row.elevation_m) + Number(row.depth_m));
  const highestM = Math.max(...(await m.readSurvey(hilly)).map(({ elevation }) => elevation));
  expect(Math.abs(Math.max(...groundsM) - highestM)).toBeLessThan(15);
});

test('stations well under sea level stand on the floor of a sea', async () => {
  const earth = { layers: [{ topM: 0, resistivity: 20 }], ground: { northsM: [0], eastsM: [0], zM: [[500]] }, sea: {} };
  const marine = await surveyOf({ ...SMALL_ARRAY, earth, frequencies: [0.1, 0.01] });
  const { rms, warnings } = await invert({ sites: marine, startingResistivity: 20, maxIterations: 0 });
  expect(rms).toBeLessThan(1.2);
  expect(warnings).toMatch(/On the sea floor: S01/);
});

test('under deep water the response is that of the ground, however thick the layers would have grown', async () => {
  const earth = { layers: [{ topM: 0, resistivity: 1 }], ground: { northsM: [0], eastsM: [0], zM: [[4000]] }, sea: {} };
  const marine = await surveyOf({ ...SMALL_ARRAY, earth, frequencies: [0.1], noise: 0, refinement: 1 });
  const defaults = { firstLayerM: undefined, layerGrowth: undefined };
  const { outputDir } = await invert({ sites: marine, ...defaults, startingResistivity: 1, maxIterations: 0 });
  const observed = (await m.readSurvey(marine))[0].values.xy[0];
  const predicted = responseIn({ outputDir }).data[1].observed;
  for (const part of [...observed, ...predicted]) expect(part / Math.sqrt(2.5 * 0.1)).toBeCloseTo(1, 1.6);
});

test('scalar data on a turned mesh give one shift, in their own axes', async () => {
  const blank = (curve) => curve.map(() => null);
  function scalar({ values, rotation, ...station }, i) {
    const none = Object.fromEntries(Object.entries(values).map(([name, curve]) => [name, blank(curve)]));
    const xy = values.xy.map((z) => z.map((part) => (i === 4 ? 0.4 * part : part)));
    return { ...station, rotation: rotation.map(() => 135), values: { ...none, xy } };
  }
  const flat = await surveyOf({ ...SMALL_ARRAY, earth: { layers: LAYERS } });
  const { outputDir } = await invert({ sites: await edited(flat, (survey) => survey.map(scalar)), maxIterations: 4 });
  const row = rowsIn(outputDir, 'distortion.csv').find(({ station }) => station === 'S05');
  expect(row).toMatchObject({ axesDeg: '135', shiftY: '', twistDeg: '' });
  expect(Math.log10(row.shiftX / 0.16)).toBeCloseTo(0, 0.4);
});

test('an elevation far from those around is named', async () => {
  const mistyped = await edited(sites, (survey) => survey.with(4, { ...survey[4], elevation: 2200 }));
  expect((await invert({ sites: mistyped, periodRange: [0.5, 2], maxIterations: 0 })).warnings).toMatch(
    /peak or pit.*: S05\./,
  );
});

test('a mesh that is too large, a region in no cell and a file that is no model are refused in words', async () => {
  expect(await refusal({ sites, cellSizeM: 2 })).toMatch(/The mesh of \d+ × \d+ × \d+ cells needs over/);
  expect(await refusal({ sites, fixed: [prism(5, [1, 2], [1, 2], [1, 2])] })).toMatch(
    /fixed\[0\] holds the centre of no cell/,
  );
  expect(await refusal({ sites, priorModel: path.join(found.outputDir, 'ModEM_Response.dat') })).toMatch(
    /names no ModEM model/,
  );
});

describeIf(process.env.REAL_MODEM)('the real ModEM (needs MTFLOW_MODEM)', () => {
  test('reproduces the response from the model', async () => {
    const { outputDir: cwd } = await invert({ sites, firstLayerM: 15, layerGrowth: 1.3, paddingGrowth: 1.6 });
    execFileSync(process.env.REAL_MODEM, ['-F', 'ModEM_Model.rho', 'ModEM_Response.dat', 'real.dat'], { cwd });
    const [ours, real] = ['ModEM_Response.dat', 'real.dat'].map(
      (name) => readModemData({ name, text: readFileSync(path.join(cwd, name), 'utf8') }).data,
    );
    for (const { station, frequency, component, observed, error } of ours) {
      const twin = real.find(
        (one) =>
          one.station === station && one.component === component && Math.abs(one.frequency / frequency - 1) < 1e-4,
      );
      expect(Math.hypot(...observed.map((part, n) => part - twin.observed[n]))).toBeLessThan(error);
    }
  });
});
