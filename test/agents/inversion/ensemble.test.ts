import { EnsembleAgent, Forward2DAgent, Invert2DAgent, readSurvey, saveSurvey } from 'mtflow';
import { parse } from 'csv-parse/sync';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { dataOf, describeLong } from '../../support/data';
import { scratch } from '../../support/drive.cjs';
import { rangeScores } from '../../support/ensemble-scores.cjs';
import { box, sectionSampler, SMALL_SURVEY } from '../../support/section-earths.cjs';

const surveyOf = async (changes = {}) => (await dataOf(new Forward2DAgent(), { ...SMALL_SURVEY, ...changes })).sites;
const invert = (options = {}) => dataOf(new Invert2DAgent(), { sites, strike: 30, ...options });
const rowsOf = (folder, name) => parse(readFileSync(path.join(folder, name)), { columns: true, cast: true });

let sites;
let members;
let folder;
let ensemble;
beforeAll(async () => {
  sites = await surveyOf();
  members = [];
  for (const member of [1, 2, 3, 4]) members.push(await invert({ member }));
  folder = scratch();
  ensemble = await new EnsembleAgent().execute({ members: refsOf(members), outputDir: folder });
});

const refsOf = (results) => results.map(({ inversion }) => inversion);

test('members differ, reach the target, and come out the same on any number of threads', async () => {
  expect(new Set(members.map(({ rms }) => rms)).size).toBe(4);
  // Added noise would make this 1.4.
  expect(ensemble.data.rms).toBeLessThan(1.1);
  expect(ensemble.data.comparableRms).toBeCloseTo(1, 1);
  expect((await invert({ member: 2, threads: 1 })).inversion).toEqual(members[1].inversion);
});

test('all members have the planted conductor, with about its top and its conductance', () => {
  expect(ensemble.status).toBe('success');
  const bodies = rowsOf(folder, 'bodies.csv');
  expect(bodies).toMatchObject([{ body: 'C1', support: 1 }]);
  const [{ topMinM, topMaxM, conductanceMinS, conductanceMaxS }] = bodies;
  // It is 400 m of 5 ohm·m, and its top is 220 to 280 m below the hill.
  expect(topMinM).toBeLessThan(220);
  expect(topMaxM).toBeGreaterThan(220);
  expect(topMaxM / topMinM).toBeLessThan(2);
  expect(bodies[0].topElevationM - bodies[0].bottomElevationM).toBeGreaterThan(200);
  expect(conductanceMinS).toBeLessThan(80);
  expect(conductanceMaxS).toBeGreaterThan(80);
  expect(conductanceMaxS / conductanceMinS).toBeLessThan(3);
});

test.each([2, 3])('the median of only %i members holds no body of their priors', async (nMembers) => {
  const { bodies } = await dataOf(new EnsembleAgent(), { members: refsOf(members.slice(0, nMembers)) });
  expect(bodies).toMatchObject([{ body: 'C1', support: 1 }]);
});

test("it draws the user's boreholes on the median and on the ends of the range", async () => {
  const outputDir = scratch();
  const boreholes = path.join(scratch(), 'holes.csv');
  const [, , { name }] = await readSurvey(sites);
  writeFileSync(boreholes, `borehole,station,top_m,bottom_m,resistivity_ohm_m\nDDH7,${name},0,300,100\n`);
  await dataOf(new EnsembleAgent(), { members: refsOf(members), boreholes, outputDir });
  for (const figure of ['model', 'median', 'low', 'high'])
    expect(readFileSync(path.join(outputDir, `${figure}.svg`), 'utf8')).toContain('>DDH7<');
});

test('the ranges hold the truth, and are sharper than any band of one width', () => {
  const { held, score, spreadRatio } = rangeScores(folder, { ...SMALL_SURVEY, scoredDepthsM: [30, 1100] });
  expect(held).toBeGreaterThan(0.85);
  expect(score).toBeLessThan(0.8);
  expect(Math.abs(Math.log(spreadRatio))).toBeLessThan(Math.log(2));
});

test('members turn their data within the uncertainty of the strike, and keep one mesh', async () => {
  const turned = await invert({ member: 5, strikeUncertainty: 40, maxIterations: 1 });
  expect(turned.startRms).not.toBe((await invert({ member: 5, maxIterations: 1 })).startRms);
  const outputDir = scratch();
  await dataOf(new EnsembleAgent(), { members: refsOf([...members, turned]), outputDir });
  const turnDeg = Math.abs(rowsOf(outputDir, 'members.csv').at(-1).strikeOffsetDeg);
  expect(turnDeg).toBeGreaterThan(1);
  expect(turnDeg).toBeLessThanOrEqual(10);
});

test('the spread is small where the data see, and the references take over near the longest skin depth', () => {
  expect(Object.keys(rowsOf(folder, 'model.csv')[0]).join()).toBe(
    'y_m,depth_m,resistivity_ohm_m,elevation_m,easting_m,northing_m,longitude,latitude,log10_spread,log10_low,log10_high',
  );
  const spreadAt = sectionSampler(folder, 'log10_spread');
  expect(spreadAt(0.8, 100)).toBeLessThan(0.05);
  expect(spreadAt(0.8, 15_000)).toBeGreaterThan(0.1);
  // That skin depth is 7 km.
  for (const { byReferencesM } of rowsOf(folder, 'investigation.csv')) {
    expect(byReferencesM).toBeGreaterThan(4000);
    expect(byReferencesM).toBeLessThan(12_000);
  }
});

test('it draws its figures, and fades the model', () => {
  const names = ensemble.data.figurePaths.map((file) => path.basename(file, '.svg'));
  expect(names).toEqual(['model', 'median', 'low', 'high', 'spread', 'investigation']);
  const hasGrey = (name) => readFileSync(path.join(folder, name), 'utf8').includes('fill="#d4d4d4" fill-opacity');
  expect([hasGrey('model.svg'), hasGrey('median.svg')]).toEqual([true, false]);
});

async function pairWith(options) {
  const pair = [];
  for (const member of [1, 2]) pair.push(await new Invert2DAgent().execute({ sites, member, ...options }));
  const combined = await new EnsembleAgent().execute({ members: pair.map(({ data }) => data.inversion) });
  return { first: pair[0], combined };
}

test("the inversion's doubts about the data are the ensemble's too", async () => {
  // Every other station moves 2 km along the strike of 30°, which changes nothing that it measures.
  const northDeg = (2000 * Math.cos(Math.PI / 6)) / 111_200;
  const scattered = (await readSurvey(sites)).map((station, i) => {
    const eastDeg = 1000 / (111_200 * Math.cos((station.latitude * Math.PI) / 180));
    return i % 2
      ? station
      : { ...station, latitude: station.latitude + northDeg, longitude: station.longitude + eastDeg };
  });
  const { first, combined } = await pairWith({ sites: await saveSurvey(scattered), strike: 30, targetRms: 1.5 });
  expect(first.warnings[0]).toMatch(/do not lie on one line/);
  expect(combined.status).toBe('needs_review');
  expect(combined.warnings).toContain(first.warnings[0]);
});

test('members that never left their references are refused', async () => {
  const { combined } = await pairWith({ strike: 30, targetRms: 100 });
  expect(combined).toMatchObject({ error: expect.stringMatching(/show nothing of the ground/) });
});

test('a member that did not fit is named and left out, and the order of the members changes nothing', async () => {
  const unfinished = await invert({ member: 5, maxIterations: 1 });
  const outputDir = scratch();
  const result = await new EnsembleAgent().execute({ members: refsOf([...members, unfinished]).reverse(), outputDir });
  expect(result).toMatchObject({ status: 'needs_review', data: { nMembers: 4, leftOut: [5] } });
  expect(result.data.unfitted).toContain(5);
  expect(result.warnings[0]).toMatch(/left out: 5 \(RMS \d/);
  expect(rowsOf(outputDir, 'model.csv')).toEqual(rowsOf(folder, 'model.csv'));
});

test.each([
  [{}, /members\[4\] is a plain inversion/],
  [{ member: 4 }, /Member 4 is given 2 times/],
  [{ member: 5, strike: 35 }, /Members 1 and 5 have different strikes/],
  [{ member: 5, modes: 'te' }, /different data/],
  [{ member: 5, errorFloorRho: 0.1 }, /different errors/],
  [{ member: 5, layerGrowth: 1.4 }, /different meshes/],
])('an inversion with %j does not belong', async (options, message) => {
  const stranger = await invert({ ...options, maxIterations: 1 });
  const { error } = await new EnsembleAgent().execute({ members: refsOf([...members, stranger]) });
  expect(error).toMatch(message);
});

describe('the test of a body', () => {
  test('one that only the prior put there, in the shadow of the conductor, is not needed', async () => {
    const { earth } = SMALL_SURVEY;
    const priorModel = { layers: earth.layers, bodies: [box(5000, [-600, -200], [800, 1200])] };
    const { bodyTests } = await invert({ priorModel, testBodies: 'R1' });
    expect(bodyTests).toMatchObject([{ body: 'R1', verdict: 'not_needed' }]);
  });

  test('a name that the model lacks is refused, with those that it has', async () => {
    const { error } = await new Invert2DAgent().execute({ sites, strike: 30, testBodies: 'C7' });
    expect(error).toMatch(/'C7', and the model's bodies are: C1\./);
  });
});

describeLong('the test of a real body', () => {
  test('does not clear it, and leaves the model as it was', async () => {
    const tested = await invert({ testBodies: ['C1'], maxIterations: 60 });
    expect(['needed', 'rougher']).toContain(tested.bodyTests[0].verdict);
    expect(tested.inversion).toEqual((await invert()).inversion);
  });
});
