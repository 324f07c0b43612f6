import {
  DataQCAgent,
  DistortionAgent,
  FrequencyDecimationAgent,
  StaticShiftAgent,
  Occam2DAgent,
  PhaseAnalysisAgent,
  readSurvey,
  saveSurvey,
  soundingCurve,
} from 'mtflow';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { dataOf, describeField, describeIf, expectClose, field, SHARED } from '../../support/data';
import { distortedLine } from '../../support/distorted-earths.cjs';
import { scratch } from '../../support/drive.cjs';
import { truthIn } from '../../support/earths.cjs';
import { sitesAt } from '../surveys';

const rms = (values) => Math.hypot(...values) / Math.sqrt(values.length);
const decompose = async (settings, options = {}) =>
  new DistortionAgent(options).execute({ sites: await saveSurvey(distortedLine(settings).stations) });

test('a deck from the regional curves is 2-D at the same strike, and loses no value', async () => {
  const { status, data } = await decompose({});
  const deck = await new Occam2DAgent({ strike: data.strike }).execute({ sites: data.regionalSites });
  expect([status, deck.status]).toEqual(['success', 'success']);
  expect(deck.data.nData).toBe(20 * 30 * 4);
});

test('a deck keeps to the axes of regional curves through later steps, and warns of any other strike', async () => {
  const { regionalSites } = (await decompose({}, { strike: 60 })).data;
  const { correctedSites } = await dataOf(new StaticShiftAgent(), { sites: regionalSites });
  const { decimatedSites: sites } = await dataOf(new FrequencyDecimationAgent(), { sites: correctedSites });
  expect((await dataOf(new Occam2DAgent(), { sites })).strike).toBe(60);
  expect(await new Occam2DAgent({ strike: 40 }).execute({ sites })).toMatchObject({
    status: 'needs_review',
    warnings: expect.arrayContaining([expect.stringContaining('mixes the corrected curves')]),
  });
});

test('3-D data are said to be so, and later steps still see it', async () => {
  const { status, summary, data } = await decompose({ skewDeg: 6 });
  expect({ status, is3D: data.is3D }).toEqual({ status: 'needs_review', is3D: true });
  expect(summary).toMatch(/^The data are 3-D/);
  expect((await dataOf(new PhaseAnalysisAgent(), { sites: data.regionalSites })).dimensionality).toBe('3D');
});

test('the band that is advised is the one without skew, and fits alone', async () => {
  const settings = { skewDeg: 6, skewFromS: 1 };
  const advice = /3-D at 1.269–100 s\. At 0.001–0.8532 s .* periodRange=([\d.,]+)\.$/m;
  const [, band] = advice.exec((await decompose(settings)).warnings.join('\n'));
  const { status, data } = await decompose(settings, { periodRange: band.split(',').map(Number) });
  expect([status, data.is3D]).toEqual(['success', false]);
});

test.each([
  ['none fits', { skewDeg: 6 }],
  ['only one period fits', { skewDeg: 6, skewFromS: 0.002, nFrequencies: 6 }],
])('no band is advised where %s', async (_, settings) => {
  const words = (await decompose(settings)).warnings.join(' ');
  expect(words).toContain('That leaves no band that is wide enough');
  expect(words).not.toContain('periodRange');
});

test('a wrong strike is used as given, and its misfit is not laid to the earth', async () => {
  const { status, warnings, data } = await decompose({}, { strike: 70 });
  expect(status).toBe('needs_review');
  expect(data).toMatchObject({ strike: 70, estimatedStrike: expect.closeTo(40, 0), is3D: null });
  expect(warnings.join()).toContain('The given strike is wrong, or');
});

test('a good fit within large errors is not taken to show a 2-D earth', async () => {
  const { status, warnings, data } = await decompose({ noise: 0.2, skewDeg: 4 });
  expect({ status, is3D: data.is3D }).toEqual({ status: 'needs_review', is3D: null });
  expect(warnings.join()).toContain('undetermined');
});

test('a layered earth is decomposed across the line, with a warning', async () => {
  const { status, warnings, data } = await decompose({ split: 0 });
  expect({ status, strike: data.strike }).toEqual({ status: 'success', strike: null });
  expect(warnings).toEqual([expect.stringContaining('across the line, at 40°')]);
});

const sharedSynthetic = (name) => path.join(SHARED, 'synthetic', name);

describeIf(existsSync(sharedSynthetic('profile-rough')))('2-D earths (needs ../shared)', () => {
  test.each([
    ['profile-distorted', 0.4, 0.5, []],
    ['profile-rough', 0.7, 1, ['R03', 'R11']],
  ])('on %s distortion.csv is within %d° and the strike within %d°', async (name, angleDeg, strikeDeg, faulty) => {
    const truth = truthIn(sharedSynthetic(name));
    const outputDir = scratch();
    const { data } = await new DistortionAgent().execute(
      { sites: await sitesAt(sharedSynthetic(name)) },
      { outputDir },
    );
    const [heading, ...lines] = readFileSync(path.join(outputDir, 'distortion.csv'), 'utf8').trim().split(/\r?\n/);
    const rows = lines.map((line) => line.split(','));
    const trueOf = (station) => truth.stations.find((one) => one.name === station);
    expect(heading).toBe('station,twist_deg,shear_deg,rms');
    expect(rms(rows.map(([station, twist]) => twist - trueOf(station).twist_deg))).toBeLessThan(angleDeg);
    expect(rms(rows.map(([station, , shear]) => shear - trueOf(station).shear_deg))).toBeLessThan(angleDeg);
    expectClose(data.strike, truth.strike_deg, 0, strikeDeg);
    expect(data.undecomposedStations.map(({ station }) => station)).toEqual(faulty);
    expect(data.is3D).toBe(false);
  });

  test('the regional phases of profile-distorted are the true TE and TM, to within the noise', async () => {
    const truth = truthIn(sharedSynthetic('profile-distorted'));
    const { regionalSites } = await dataOf(new DistortionAgent(), {
      sites: await sitesAt(sharedSynthetic('profile-distorted')),
    });
    const errorsDeg = (await readSurvey(regionalSites)).flatMap((station, i) => {
      const { phase_te, phase_tm } = truth.stations[i].response;
      return [
        ...soundingCurve(station, 'xy').map(({ index, phaseDeg }) => phaseDeg - phase_te[index]),
        ...soundingCurve(station, 'yx').map(({ index, phaseDeg }) => phaseDeg - 180 - phase_tm[index]),
      ];
    });
    // An error of 2 % is 1.15° where both modes are of one size, and more in the weaker where they are not.
    expect(rms(errorsDeg)).toBeLessThan(1.5);
  });
});

describeField('real surveys (needs ../shared)', () => {
  // A few of kap03's curves pass smoothly beyond 90°, and willy-l18's fall below 0° in man-made noise.
  test.each([
    ['willy-l18', 0],
    ['kap03', 0.03],
  ])('%s is 3-D, and at most %d of its regional phases leave their quadrant', async (name, share) => {
    const { cleanSites } = await dataOf(new DataQCAgent(), { sites: await sitesAt(field(name)) });
    const { status, data } = await new DistortionAgent().execute({ sites: cleanSites });
    const decomposed = (await readSurvey(data.regionalSites)).filter(({ history }) => /^Removed/.test(history.at(-1)));
    const points = decomposed.flatMap((station) => ['xy', 'yx'].flatMap((mode) => soundingCurve(station, mode)));
    expect({ status, is3D: data.is3D }).toEqual({ status: 'needs_review', is3D: true });
    expect(points.length).toBeGreaterThan(500);
    const outside = points.filter(({ phaseDeg }) => phaseDeg <= 0 || phaseDeg >= 90);
    expect(outside.length / points.length).toBeLessThanOrEqual(share);
  });

  test('scalar CSAMT passes through unchanged, and the step says so', async () => {
    const sites = await sitesAt(field('tongkeng-csamt'));
    const { status, summary, data } = await new DistortionAgent().execute({ sites });
    const valuesOf = async (ref) => (await readSurvey(ref)).map(({ values }) => values);
    expect({ status, summary }).toEqual({ status: 'needs_review', summary: 'No distortion was removed.' });
    expect(await valuesOf(data.regionalSites)).toEqual(await valuesOf(sites));
  });
});
