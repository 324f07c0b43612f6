import { PhaseAnalysisAgent, saveSurvey } from 'mtflow';
import path from 'node:path';
import { dataOf, describeField, field, SHARED } from '../../support/data';
import { cleanSitesOf, exactProfile, sitesAt, sitesOf } from '../surveys';

test.each(['profile-clean', 'profile-shifted', 'profile-noisy'])(
  'the strike of %s is N30E within 1° and within its uncertainty',
  async (name) => {
    const { strike, strikeUncertainty, strikeSettledBy, dimensionality } = await dataOf(new PhaseAnalysisAgent(), {
      sites: await cleanSitesOf(name),
    });
    expect(Math.abs(strike - 30)).toBeLessThan(Math.min(1, strikeUncertainty));
    expect({ strikeSettledBy, dimensionality }).toEqual({ strikeSettledBy: 'tipper', dimensionality: '2D' });
  },
);

test('a layered earth is 1-D, and has no strike', async () => {
  expect(await dataOf(new PhaseAnalysisAgent(), { sites: await sitesOf('layered') })).toMatchObject({
    strike: null,
    dimensionality: '1D',
  });
});

test.each([
  [32, 'success'],
  [-150, 'success'],
  [50, 'needs_review'],
  [120, 'needs_review'],
])('a given strike of %d° is passed on, and checked against the true 30°: %s', async (strike, status) => {
  const result = await new PhaseAnalysisAgent({ strike }).execute({ sites: await sitesOf('profile-clean') });
  expect(result).toMatchObject({ status, data: { strike, estimatedStrike: expect.closeTo(30, 0) } });
});

test('large errors are said to leave the dimensionality undetermined', async () => {
  expect(
    await new PhaseAnalysisAgent().execute({ sites: await saveSurvey(exactProfile({ noise: 0.2 })) }),
  ).toMatchObject({
    status: 'needs_review',
    summary: expect.stringContaining('undetermined'),
    data: { dimensionality: 'undetermined' },
  });
});

describeField('real surveys (needs ../shared)', () => {
  test('kap03, whose axes point every way, has no strike', async () => {
    const { data, summary, warnings } = await new PhaseAnalysisAgent().execute({
      sites: await sitesAt(field('kap03')),
    });
    expect(data.strike).toBeNull();
    expect(warnings.join()).toContain('too much to use as a strike');
    expect(summary).toMatch(/the direction of strike is poorly determined \(±\d+°\)/);
  });

  test.each([
    ['array-plain', '3D'],
    ['line-beside', '3D'],
    ['profile-distorted', '2D'],
    ['profile-rough', '2D'],
    ['basin-shifted', '1D'],
  ])('%s is %s, as its earth is', async (name, dimensionality) => {
    const sites = await sitesAt(path.join(SHARED, 'synthetic', name));
    const { data, warnings } = await new PhaseAnalysisAgent().execute({ sites });
    expect(data.dimensionality).toBe(dimensionality);
    expect(warnings.join().includes('off their common axis')).toBe(dimensionality === '3D');
  });

  test('willy-l18 is said to be 3-D', async () => {
    expect(await new PhaseAnalysisAgent().execute({ sites: await sitesAt(field('willy-l18')) })).toMatchObject({
      status: 'needs_review',
      data: { dimensionality: '3D' },
    });
  });
});
