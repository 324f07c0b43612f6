import { DEFAULT_DIMENSIONALITY_LIMITS, surveyDimensionality } from '../../../src/mt/tensor/dimensionality';
import { phaseTensors } from '../../../src/mt/tensor/phase-tensor';
import { distortedLine } from '../../support/distorted-earths.cjs';
import { layered, profileSites, survey } from '../../support/earths.cjs';
import { truth } from '../known-earth';

const frequencies = truth.frequencies_hz;
const te = frequencies.map((frequency) => layered([100, 10], [500], frequency));
const LAYERED = profileSites(truth).map(({ x, y }) => ({ x, y, te, tm: te.map(([re, im]) => [-re, -im]) }));

function dimensionalityOver(sites, noise) {
  const { stations } = survey(sites, frequencies, { strike: 30, noise });
  return surveyDimensionality(stations.flatMap(phaseTensors), DEFAULT_DIMENSIONALITY_LIMITS).overall;
}

test.each([0.01, 0.035, 0.05])('noise of %d does not make a layered earth 2-D', (noise) => {
  expect(dimensionalityOver(LAYERED, noise)).toBe('1D');
});

test.each([0.01, 0.05])('a 2-D earth is seen to be so through noise of %d', (noise) => {
  expect(dimensionalityOver(profileSites(truth), noise)).toBe('2D');
});

test.each([0.1, 0.2, 0.5])('errors of %d leave any earth undetermined', (noise) => {
  expect([LAYERED, profileSites(truth)].map((sites) => dimensionalityOver(sites, noise))).toEqual([
    'undetermined',
    'undetermined',
  ]);
});

const judge = (tensors) => surveyDimensionality(tensors, DEFAULT_DIMENSIONALITY_LIMITS);
const tensorsOf = (settings) => distortedLine(settings).stations.flatMap(phaseTensors);

test.each([
  ['along the line', (_, i, all) => i < all.length / 2],
  ['with period', ({ frequency }) => frequency > 3],
])('a strike that changes %s is 3-D, though no tensor has skew', (_, isOfFirst) => {
  const [first, second] = [40, 70].map((strikeDeg) => tensorsOf({ strikeDeg, noise: 0.005 }));
  const mixed = first.map((tensor, i) => (isOfFirst(tensor, i, first) ? tensor : second[i]));
  expect([first, second].map((tensors) => judge(tensors).overall)).toEqual(['2D', '2D']);
  expect(judge(mixed)).toMatchObject({ overall: '3D', counts: { '3D': 0 } });
});

test('one misaligned station does not make a line 3-D', () => {
  const [line, turned] = [40, 70].map((strikeDeg) => distortedLine({ strikeDeg }).stations);
  expect(judge(line.with(7, turned[7]).flatMap(phaseTensors)).overall).toBe('2D');
});

test.each([
  { noise: 0.05 },
  { split: 0.15 },
  { heavyTails: true, outlierShare: 0.05 },
  { split: 0, noise: 0.04, errorBarFactor: 1 / 3 },
  { split: 0.15, noise: 0.04, errorBarFactor: 1 / 3 },
  { nStations: 3, nFrequencies: 12 },
])('noise does not make the axes of a 2-D earth disagree: %j', (settings) => {
  const verdicts = Array.from({ length: 30 }, (_, i) => judge(tensorsOf({ ...settings, seed: 500 + i })).overall);
  expect(verdicts).not.toContain('3D');
});
