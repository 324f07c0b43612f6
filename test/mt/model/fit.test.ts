import { isAcceptableMisfit, misfitBreakdown, worstFittedStations } from '../../../src/mt/model/fit';

const row = (station, frequency, residual) => ({
  station,
  frequency,
  component: 'te_rho',
  observed: residual,
  predicted: 0,
  error: 1,
});

test.each([
  [2.2, true],
  [2.21, false],
  [NaN, false],
])('against a target of 2, an RMS of %d is acceptable: %s', (rms, acceptable) => {
  expect(isAcceptableMisfit(rms, 2)).toBe(acceptable);
});

test('misfits are listed by rising period', () => {
  expect(misfitBreakdown([row('A', 0.1, 3), row('A', 10, -4)]).rmsByPeriod).toEqual([
    { periodS: 0.1, rms: 4, nData: 1 },
    { periodS: 10, rms: 3, nData: 1 },
  ]);
});

test('a station fitted far worse than the rest is named, unless it is within twice the target', () => {
  const misfits = misfitBreakdown([...['A', 'B', 'C', 'D', 'E'].map((name) => row(name, 1, 0.1)), row('F', 1, 3)]);
  expect(worstFittedStations(misfits, 1)).toEqual(['F']);
  expect(worstFittedStations(misfits, 2)).toEqual([]);
});
