import * as m from 'mtflow';
import { mean } from 'd3-array';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { basinSurvey } from '../../support/basins.cjs';
import { dataOf, fileWith } from '../../support/data';
import { scratch } from '../../support/drive.cjs';
import { rangesAtPoints } from '../../support/ensemble-scores.cjs';
import { box, evenly, sectionSampler } from '../../support/section-earths.cjs';
import { rowsIn, SMALL_ARRAY, volumeSampler } from '../../support/volume-earths.cjs';

/** Intervals are [base, resistivity]. */
const logAt = (place, intervals, columns = 'station') =>
  fileWith(
    'holes.csv',
    [`borehole,${columns},to,resistivity`, ...intervals.map((one) => `DH1,${place},${one}`)].join('\n'),
  );

const horizonAt = (picks) =>
  fileWith('tops.csv', ['horizon,station,depth', ...picks.map((one) => `Top,${one}`)].join('\n'));

async function evaluated(Agent, input) {
  const [folder, outputDir] = [scratch(), scratch()];
  const result = await new Agent().execute({ ...input, outputDir: folder });
  expect(result.error).toBeNull();
  await dataOf(new m.InversionEvaluationAgent(), { inversion: result.data.inversion, outputDir });
  return { ...result, warnings: result.warnings.join('\n'), folder, outputDir };
}

describe('a section over a conductor', () => {
  const design = {
    earth: { layers: [{ topM: 0, resistivity: 200 }], bodies: [box(10, [-700, 700], [200, 500])] },
    offsetsM: evenly(-1250, 1250, 11),
    frequencies: [1000, 300, 100, 30, 10, 3, 1],
    noise: 0.02,
    staticShift: 0.15,
    strike: 0,
    refinement: 0.6,
  };
  const LOG = [[200, 200], [500, 10], [900, 200]]; // prettier-ignore
  let sites;
  let stations;
  let alone;
  const invert = (input) => evaluated(m.Invert2DAgent, { sites, strike: 0, ...input });
  beforeAll(async () => {
    sites = (await dataOf(new m.Forward2DAgent(), design)).sites;
    stations = await m.readSurvey(sites);
    alone = await invert({});
  });

  function missUnderMiddle({ outputDir }) {
    const truthAt = (depthM) => LOG.find(([baseM]) => depthM < baseM)[1];
    const misses = evenly(50, 850, 33).map((depthM) =>
      Math.log10(sectionSampler(outputDir)(0.5, depthM) / truthAt(depthM)),
    );
    return Math.sqrt(mean(misses, (miss) => miss ** 2));
  }

  test('follows a log that is placed on the map, and fits the data as well', async () => {
    const { latitude, longitude } = stations[5];
    const held = await invert({ boreholes: logAt([latitude, longitude], LOG, 'latitude,longitude') });
    expect(missUnderMiddle(held)).toBeLessThan(0.7 * missUnderMiddle(alone));
    expect(held.data.rms).toBeLessThan(1.1);
    expect(rowsIn(held.folder, 'boreholes.csv')).toMatchObject([{ borehole: 'DH1', used: 'true' }]);
  });

  test('an iteration from before the log was taken up is not said to follow it', async () => {
    const boreholes = logAt(stations[5].name, LOG);
    const [early, last] = [await invert({ boreholes, deliverIteration: 2 }), await invert({ boreholes })];
    expect([early, last].map(({ folder }) => existsSync(path.join(folder, 'boreholes.csv')))).toEqual([false, true]);
  });

  test('names a wrong log, and stays as it was', async () => {
    const held = await invert({ boreholes: logAt(stations[5].name, [[900, 200]]) });
    expect(held).toMatchObject({ status: 'needs_review', data: { rms: alone.data.rms } });
    expect(held.warnings).toMatch(/At odds with the soundings, and so not used: the log of DH1/);
  });

  test("an ensemble names the log that its members left, and a report's first page the one they followed", async () => {
    const boreholes = logAt(stations[5].name, [[900, 200]]);
    const members = [];
    for (const member of [1, 2]) members.push((await invert({ boreholes, member })).data.inversion);
    const { warnings } = await new m.EnsembleAgent().execute({ members });
    expect(warnings.filter((warning) => /At odds with the soundings.*DH1/.test(warning))).toHaveLength(1);

    const results = {
      load: await new m.MTLoaderAgent().execute({ sites }),
      invert: await new m.Invert2DAgent().execute({ sites, strike: 0, boreholes: logAt(stations[5].name, LOG) }),
    };
    const outputDir = scratch();
    await dataOf(new m.ReportAgent(), { results, formats: ['md'], outputDir });
    const [summary] = readFileSync(path.join(outputDir, 'report.md'), 'utf8').split('Cautions');
    expect(summary).toContain('The model was drawn to DH1');
  });

  test('names a log that is far from the line, and stays as it was', async () => {
    const { latitude, longitude } = stations[5];
    const held = await invert({ boreholes: logAt([latitude + 0.1, longitude], LOG, 'latitude,longitude') });
    expect(held.data.rms).toBe(alone.data.rms);
    expect(held.warnings).toMatch(/too far from the stations: DH1/);
  });

  test('jumps at a horizon', async () => {
    const held = await invert({ horizons: horizonAt([3, 7].map((i) => [stations[i].name, 500])) });
    const jumpIn = ({ outputDir }) => sectionSampler(outputDir)(0.5, 600) / sectionSampler(outputDir)(0.5, 420);
    expect(jumpIn(held)).toBeGreaterThan(2 * jumpIn(alone));
    expect(held.data.rms).toBeLessThan(1.1);
  });

  test('has narrower ranges near a hole, which still hold, and the same ones far from it', async () => {
    async function rangesWith(input) {
      const members = [];
      for (const member of [1, 2, 3, 4]) {
        members.push((await dataOf(new m.Invert2DAgent(), { sites, strike: 0, member, ...input })).inversion);
      }
      const outputDir = scratch();
      await dataOf(new m.EnsembleAgent(), { members, outputDir });
      const points = rangesAtPoints(outputDir, { ...design, scoredDepthsM: [50, 850] });
      const within = (from, to) => points.slice(from * points.length, to * points.length);
      const widthOf = (some) => mean(some, ({ low, high }) => high - low);
      const near = within(0.475, 0.525);
      const held = mean(near, ({ low, high, truth }) => Number(truth >= low && truth <= high));
      return { near: widthOf(near), far: widthOf(within(0, 0.1)), held };
    }
    const [without, withHole] = [await rangesWith({}), await rangesWith({ boreholes: logAt(stations[5].name, LOG) })];
    expect(withHole.near).toBeLessThan(0.7 * without.near);
    expect(withHole.far / without.far).toBeCloseTo(1, 0);
    expect(withHole.held).toBeGreaterThan(0.75);
  });
});

test('a volume follows an inclined log, and jumps at a horizon', async () => {
  const { sites } = await dataOf(new m.Forward3DAgent(), SMALL_ARRAY);
  const { name } = (await m.readSurvey(sites))[4];
  const coarse = { sites, cellsPerSpacing: 2, layerGrowth: 1.3, paddingGrowth: 2.2, firstLayerM: 40 };
  const boreholes = logAt([name, 80, 45], [[305, 100], [914, 5], [1500, 100]], 'station,dip,azimuth'); // prettier-ignore
  const results = [];
  for (const known of [{}, { boreholes, horizons: horizonAt([[name, 900]]) }]) {
    results.push(await evaluated(m.Invert3DAgent, { ...coarse, ...known }));
  }
  const [alone, held] = results.map(({ outputDir }) => volumeSampler(outputDir, SMALL_ARRAY.positionsM)(100, 100));
  const missOf = (valueAt) => Math.abs(valueAt(750) - Math.log10(5)) + Math.abs(valueAt(1150) - 2);
  expect(missOf(held)).toBeLessThan(0.5 * missOf(alone));
  expect(results[1].data.rms).toBeLessThan(1.1);
});

describe('layered earths over a basin', () => {
  const { stations, depthsM } = basinSurvey(3, { nStations: 3, shiftSize: 0 });
  const [{ name }] = stations;
  const floorM = depthsM[name];
  let sites;
  beforeAll(async () => {
    sites = await m.saveSurvey(stations);
  });

  const modelsOf = async (input) => (await dataOf(new m.Occam1DAgent(), { sites, ...input })).models;
  function ohmMAt(models, depthM) {
    const { depthTopM, resistivityOhmM } = models.find(({ station }) => station === name);
    return resistivityOhmM[depthTopM.findLastIndex((topM) => topM <= depthM)];
  }
  const jumpIn = (models) => ohmMAt(models, 1.3 * floorM) / ohmMAt(models, floorM / 1.3);
  const ofOthers = (rows) => rows.filter(({ station }) => station !== name);

  test('a smooth one jumps at a horizon under its station alone, unless that is only to be drawn', async () => {
    const horizons = horizonAt([[name, floorM]]);
    const [alone, held] = [await modelsOf({}), await modelsOf({ horizons })];
    expect(jumpIn(held)).toBeGreaterThan(2 * jumpIn(alone));
    expect(ofOthers(held)).toEqual(ofOthers(alone));
    expect(await modelsOf({ horizons, constrain: false })).toEqual(alone);
  });

  async function sampled(input) {
    const { data, warnings } = await new m.Bayes1DAgent().execute({ sites, shiftSigma: 0.25, ...input });
    const { depths } = await dataOf(new m.HorizonAgent(), { posterior: data.posterior });
    return { depths, own: depths.find(({ station }) => station === name), warnings: warnings.join('\n') };
  }

  test('a log with its basement far too shallow is named, and moves no depth', async () => {
    const coverOhmM = ohmMAt(await modelsOf({}), floorM / 4);
    const boreholes = logAt(name, [[floorM / 4, coverOhmM], [1.5 * floorM, 2000]]); // prettier-ignore
    const smooth = await new m.Occam1DAgent().execute({ sites, boreholes });
    expect(smooth.warnings.join('\n')).toMatch(/At odds with the soundings.*DH1/);
    const wrong = await sampled({ boreholes });
    expect(wrong.warnings).toMatch(/At odds with the soundings.*DH1/);
    expect(wrong.depths).toEqual((await sampled({})).depths);
  });

  test('a horizon where the soundings show no boundary is named', async () => {
    const { warnings, own } = await sampled({ horizons: horizonAt([[name, 0.4 * floorM]]) });
    expect(warnings).toMatch(/show no boundary there: Top/);
    expect(own.p95M).toBeGreaterThan(floorM);
  });

  test('a horizon above the ground is refused', async () => {
    const horizons = fileWith('tops.csv', `horizon,station,elevation\nTop,${name},900`);
    const { error } = await new m.Occam1DAgent().execute({ sites, horizons });
    expect(error).toMatch(/above the ground/);
  });

  test('a log narrows the sampled depth and finds the shift, and a wrong one is named', async () => {
    const coverOhmM = ohmMAt(await modelsOf({}), floorM / 4);
    const alone = await sampled({});
    const held = await sampled({ boreholes: logAt(name, [[floorM, coverOhmM], [1.5 * floorM, 2000]]) }); // prettier-ignore
    const widthOf = ({ own }) => Math.log(own.p95M / own.p05M);
    expect(widthOf(held)).toBeLessThan(0.4 * widthOf(alone));
    expect(held.own.p05M).toBeLessThan(floorM);
    expect(held.own.p95M).toBeGreaterThan(floorM);
    expect(ofOthers(held.depths)).toEqual(ofOthers(alone.depths));

    const wrong = await sampled({ boreholes: logAt(name, [[floorM, 20 * coverOhmM]]) });
    expect(wrong.warnings).toMatch(/At odds with the soundings.*DH1/);
    expect(wrong.depths).toEqual(alone.depths);
  });
});
