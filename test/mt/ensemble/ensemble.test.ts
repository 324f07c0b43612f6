import { deviation, mean, range, variance } from 'd3-array';
import { bodySupports } from '../../../src/mt/ensemble/body-support';
import { combineMembers } from '../../../src/mt/ensemble/combine';
import { findBodies } from '../../../src/mt/interpretation/bodies';
import { resampled } from '../../../src/mt/inversion/priors/resampling';
import { judgeBody, placeOf } from '../../../src/mt/interpretation/without-body';
import { plainModel } from '../../support/models';

const SIZE = 12;
const edgesM = range(SIZE + 1).map((i) => 100 * i);

/** A section of cells 200 m wide and 100 m thick, with a station over each column. Its length supports 1100 m. */
function sectionOf(log10RhoAt, extras = {}) {
  const log10Rho = range(SIZE).flatMap((row) => range(SIZE).map((column) => log10RhoAt(column, row)));
  const stations = range(SIZE).map((i) => ({ name: `S${i}`, xM: 0, yM: 200 * i + 100, depthOfInvestigationM: 1100 }));
  return {
    model: plainModel({ yEdgesM: edgesM.map((edgeM) => 2 * edgeM), zEdgesM: edgesM, log10Rho }),
    stations,
    fit: [],
    ...extras,
  };
}

/** 10 ohm·m in 100, three columns wide. */
const conductor =
  (firstRow, lastRow, firstColumn = 4) =>
  (column, row) =>
    column >= firstColumn && column < firstColumn + 3 && row >= firstRow && row <= lastRow ? 1 : 2;

const withReference = (referenceOffsetLog10) => ({ member: { referenceOffsetLog10 } });

test('resampling moves a weighted mean by its standard error, and leaves the data and their mean weight alone', () => {
  const data = range(400).map((i) => ({
    station: i,
    frequency: 0,
    component: 'te_rho',
    observed: i % 2 ? 1 : -1,
    error: 1,
  }));
  const members = range(1, 301).map((member) => resampled(data, member));
  const weights = members[0].map(({ error }) => error ** -2);
  expect(members[0].map(({ observed }) => observed)).toEqual(data.map(({ observed }) => observed));
  expect(mean(weights)).toBeCloseTo(1, 10);
  expect(variance(weights)).toBeCloseTo(1, 0);
  const estimates = members.map((member) => mean(member, ({ observed, error }) => observed / error ** 2));
  expect(deviation(estimates) * Math.sqrt(400)).toBeCloseTo(1, 0.7);
});

test('the depth of investigation is where the members follow their references for good', () => {
  // The index is 0.5 in the second row, and otherwise the depth over 3 km.
  const indexIn = (row) => (row === 1 ? 0.5 : (100 * row + 50) / 3000);
  const members = [1, -1, 0].map((offset) => sectionOf((_, row) => 2 + offset * indexIn(row), withReference(offset)));
  const { depths, median, scatter } = combineMembers(members);
  expect(depths[3]).toMatchObject({ byReferencesM: 600, bySensitivityM: 1100 });
  expect(median.stations[3].depthOfInvestigationM).toBe(600);
  expect(new Set(median.model.log10Rho)).toEqual(new Set([2]));
  expect(scatter.deviation.values[SIZE]).toBeCloseTo(0.5);
});

test.each([
  ['references_too_close', [0.01, -0.01]],
  // Those of members 1 and 3. Their scatter would pass for an index of 0.23 from the surface down.
  ['references_too_close', [0.7, 0.35]],
  // An index of 0.06 at every depth would say that the data decide all of the mesh.
  ['references_not_followed', [0.7, -0.7]],
])('scatter does not pass for an index: %s with offsets of %j', (whyNoIndex, offsets) => {
  const members = offsets.map((offset, i) => sectionOf(() => 2 - 0.08 * i, withReference(offset)));
  const ensemble = combineMembers(members);
  expect(ensemble).toMatchObject({ referenceIndex: null, whyNoIndex, depths: { 0: { byReferencesM: null } } });
  expect(ensemble.median.stations[0].depthOfInvestigationM).toBe(1100);
});

test('support counts the members that have a body in its place, the ranges hold theirs, and a poor fit weakens both', () => {
  const resistor = (column, row) => 4 - conductor(3, 5)(column, row);
  const members = [conductor(3, 5), conductor(2, 6), conductor(4, 5), conductor(3, 5, 8), resistor].map((at) =>
    sectionOf(at),
  );
  const { bodies } = findBodies(members[0], 3);
  const supportAt = (rms) => bodySupports({ median: members[0], scatter: { rms, levelError: 0 } }, members, bodies)[0];
  // The members' tops are 200 to 400 m, and their conductances 20 to 50 S.
  const fitted = supportAt(1);
  expect(fitted).toMatchObject({ support: 0.6, conductanceS: 30 });
  expect([fitted.topMinM < 200, fitted.topMaxM > 400]).toEqual([true, true]);
  expect([fitted.conductanceMinS < 20, fitted.conductanceMaxS > 50]).toEqual([true, true]);
  expect(supportAt(5).support).toBeLessThan(0.45);
  expect(supportAt(5).conductanceMaxS).toBeGreaterThan(2 * fitted.conductanceMaxS);
});

describe('the verdict on a body', () => {
  /** 60 data that see the body, and 940 that do not. */
  const fitOf = (seeing, others) =>
    range(1000).map((i) => ({ observed: i < 60 ? seeing : others, predicted: 0, error: 1 }));

  test.each([
    ['not_needed', 'the fit comes back', { first: 1, seeing: 1.05 }],
    ['needed', 'only the few data that see it fit worse', { first: 1, seeing: 1.4 }],
    ['undecided', 'the misfit was still falling', { first: 1, seeing: 1.4, hasEnded: false }],
    ['rougher', 'a wild model fits', { first: 1, seeing: 1, roughnessRatio: 10 }],
    ['moved', 'it grows again just below', { first: 1, seeing: 1, at: conductor(6, 8) }],
    ['undecided', 'a poor fit stays as poor', { first: 4, seeing: 4.2 }],
    ['needed', 'a poor fit gets clearly poorer', { first: 4, seeing: 5 }],
  ])('is %s where %s', (verdict, _, { first, seeing, at = () => 2, hasEnded = true, roughnessRatio = 1 }) => {
    const inversion = sectionOf(conductor(3, 5), { fit: fitOf(first, first) });
    const tested = { inversion, body: findBodies(inversion, 3).bodies[0] };
    const replaced = sectionOf(() => 2, { fit: fitOf(20, first) });
    const refitted = sectionOf(at, { fit: fitOf(seeing, first) });
    const trial = { replaced, refitted, roughnessRatio, hasEnded };
    expect(judgeBody(tested, trial, { robust: true, targetRms: 1 })).toMatchObject({ verdict, nSeeing: 60 });
  });
});

test('the place that is tested takes in what goes on below the depth that a short line supports', () => {
  const long = sectionOf(conductor(3, 9));
  const inversion = { ...long, stations: long.stations.slice(2, 9) };
  const [body] = findBodies(inversion, 3).bodies;
  expect(body).toMatchObject({ bottomM: 600, closedBelow: false });
  expect(placeOf({ inversion, body }).size).toBe(3 * 7);
});
