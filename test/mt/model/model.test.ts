import { valueAt } from '../../../src/mt/model/grid';
import { gridOf, valueBelowGround } from '../../../src/mt/model/model';
import { upgradeValue } from '../../../src/plan/upgrades';

/** Two layers of 10 and 30 m, under ground that steps down by 15 m. */
const draped = {
  kind: 'section',
  mesh: {
    xEdgesM: [-0.5, 0.5],
    yEdgesM: [0, 100, 200],
    zEdgesM: [0, 10, 20, 40],
    drapedZM: [
      [0, 10, 40],
      [15, 25, 55],
    ],
  },
  log10Rho: Float64Array.of(1, 3, 2, 4),
};

test('level rows take the mean of the draped layers that they cut, and nothing above the ground', () => {
  const column = (iy) => [0, 1, 2].map((iz) => valueAt(gridOf(draped), 0, iy, iz));
  expect(column(0)).toEqual([1, 3, 3]);
  expect(column(1)).toEqual([null, 2, (5 * 2 + 15 * 4) / 20]);
});

test("a depth below the ground finds the model's own cell, and no mean", () => {
  expect([9, 11].map((depthM) => valueBelowGround(draped, 0, 150, depthM))).toEqual([2, 4]);
});

describe('a model of format version 1', () => {
  const stored = (solver, xEdgesM) => ({
    formatVersion: 1,
    value: { solver, model: { xEdgesM, yEdgesM: [0, 1], zEdgesM: [0, 1, 2], log10Rho: [null, 2] }, fit: [] },
  });

  test.each([
    ['occam1d', null, 'layered'],
    ['occam2d', null, 'section'],
    ['modem', [0, 5], 'volume'],
  ])('from %s says what it is', (solver, xEdgesM, kind) => {
    const { model } = upgradeValue('inversion', stored(solver, xEdgesM));
    expect([model.kind, valueAt(gridOf(model), 0, 0, 0), valueAt(gridOf(model), 0, 0, 1)]).toEqual([kind, null, 2]);
  });

  test("that holds an ensemble's spread is read as a grid", () => {
    expect([...upgradeValue('grid', stored('invert2d', null)).values]).toEqual([NaN, 2]);
  });
});
