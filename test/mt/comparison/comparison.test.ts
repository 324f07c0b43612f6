import { differencesAmong } from '../../../src/agents/comparison/differences';
import { tradeOffAmong } from '../../../src/agents/comparison/fits';
import { sideBySide, placeModels } from '../../../src/agents/comparison/side-by-side';
import { drawFigure } from '../../../src/figures/figure';
import { onAxesOf } from '../../../src/mt/comparison/common-axes';
import { commonMisfits } from '../../../src/mt/comparison/common-misfit';
import { roughnessOf, tradeOffOf } from '../../../src/mt/comparison/trade-off';
import { asWarning } from '../../../src/mt/finding';
import { compareModels } from '../../../src/mt/interpretation/model-comparison';
import { sampleAt } from '../../../src/mt/model/grid';
import { gridOf } from '../../../src/mt/model/model';
import { plainModel } from '../../support/models';

/** Three columns and two layers, with a station over each column. */
function section(yEdgesM, stationsM, log10Rho = [1, 2, 3, 1, 2, 5]) {
  const stations = stationsM.map((yM, index) => ({ name: 'ABC'[index], xM: 0, yM }));
  const model = plainModel({ yEdgesM, zEdgesM: [0, 10, 30], log10Rho });
  return { solver: 'any', model, stations, fit: [], history: [] };
}
const FIRST = section([0, 100, 200, 300], [50, 150, 250]);
/** The same earth, from the other end, half as long and with another origin. */
const MIRRORED = section([1000, 1050, 1100, 1150], [1125, 1075, 1025], [3, 2, 1, 5, 2, 1]);

test('a section that is reversed, shortened and moved comes back to the first', () => {
  const { model, stations } = onAxesOf(FIRST, MIRRORED);
  expect(gridOf(model)).toEqual({
    ...gridOf(FIRST.model),
    yEdgesM: FIRST.model.mesh.yEdgesM.map((yM) => expect.closeTo(yM)),
  });
  expect(stations[0].yM).toBeCloseTo(50);
});

test('a 3-D model on a mesh turned by 90° has its body back under the same station', () => {
  const edgesM = [-100, 0, 100];
  const volume = (log10Rho, places) => ({
    ...FIRST,
    model: plainModel({ xEdgesM: edgesM, yEdgesM: edgesM, zEdgesM: [0, 10], log10Rho }),
    stations: places.map(([xM, yM], index) => ({ name: 'ABC'[index], xM, yM })),
  });
  // prettier-ignore
  const [first, turned] = [
    volume([2, 2, 2, 2], [[50, 50], [-50, 50], [-50, -50]]),
    volume([2, 2, 0, 2], [[50, -50], [50, 50], [-50, 50]]),
  ];
  const { model } = onAxesOf(first, turned);
  expect(first.stations.map(({ xM, yM }) => sampleAt(gridOf(model), xM, yM, 5))).toEqual([0, 2, 2]);
});

test('sections get one scale and one view, and one that cannot be lined up is said to keep its own', () => {
  const shuffled = section([0, 1000, 2000, 3000], [1500, 500, 2500], [0, 0, 0, 0, 0, 0]);
  const placed = placeModels(
    Object.entries({ FIRST, MIRRORED, shuffled }).map(([name, inversion]) => ({ name, inversion })),
  );
  const [grid] = sideBySide(placed);
  const [first, mirrored, apart] = grid.data.sections.map(({ style }) => style);
  expect(mirrored).toEqual(first);
  expect(apart.colours).toEqual(first.colours);
  expect(first.colours.span[0]).toBe(0);
  expect(apart.distancesM[1]).toBeGreaterThan(2500);
  expect(drawFigure(JSON.parse(JSON.stringify(grid)))).toContain('shuffled (own axes)');
  expect(differencesAmong(placed).map(asWarning).join('\n')).toMatch(
    /^shuffled cannot be brought.*\n.*scaled.*MIRRORED\.\nReversed/,
  );
});

test('the same layers under flat ground and under a hill do not differ', () => {
  const withLayers = (log10Rho) => ({
    ...FIRST,
    model: plainModel({ yEdgesM: FIRST.model.mesh.yEdgesM, zEdgesM: [0, 10, 20, 30], log10Rho }),
  });
  const flat = withLayers([1, 1, 1, 3, 3, 3, 3, 3, 3]);
  const hilly = withLayers([null, 1, null, 1, 3, 1, 3, 3, 3]);
  expect([compareModels(flat, hilly).rmsLog10, compareModels(hilly, flat).rmsLog10]).toEqual([0, 0]);
});

test('roughness sums squared steps between cells, but not into air or between stitched soundings', () => {
  expect(roughnessOf(FIRST)).toBe(1 + 1 + (1 + 9) + 4);
  expect(roughnessOf({ model: { ...FIRST.model, kind: 'layered' } })).toBe(4);
  expect(roughnessOf(section([0, 1, 2, 3], [], [1, 2, null, 1, 2, 5]))).toBe(1 + (1 + 9));
});

describe('a common misfit', () => {
  const row = (component, residual, error) => {
    return { station: 'A', frequency: 1, component, observed: residual, predicted: 0, error };
  };

  test('is the same for one model under two floors, and leaves out what only some fitted', () => {
    const fits = [[row('tm_rho', 3, 1)], [row('tm_rho', 3, 3), row('te_rho', 50, 1)]];
    expect(commonMisfits(fits)).toEqual({ misfits: [3, 3], nData: 1 });
  });

  test('takes no error from another value of the same datum', () => {
    expect(commonMisfits([[row('tm_rho', 3, 1)], [row('tm_rho', 4, 2)]]).misfits).toEqual([3, 2]);
  });

  test('does not exist for different modes', () => {
    expect(commonMisfits([[row('tm_rho', 3, 1)], [row('te_rho', 3, 1)]])).toBeNull();
  });
});

describe('the corner', () => {
  const pointsOf = (roughnesses, rmsOf) => roughnesses.map((roughness) => ({ roughness, rms: rmsOf(roughness) }));
  const DECADES = [0.01, 0.1, 1, 10, 100, 1000];

  test('of 1 + 1/x is where its two asymptotes meet, whatever worse points there are', () => {
    const worse = { roughness: 50, rms: 40 };
    const { front, corner } = tradeOffOf([worse, ...pointsOf(DECADES, (x) => 1 + 1 / x).reverse()]);
    expect(front.map(({ roughness }) => roughness)).toEqual(DECADES);
    expect(corner.roughness).toBe(1);
  });

  test('is still found where the misfit levels off towards a uniform earth', () => {
    const points = pointsOf([1e-12, 1e-8, 1e-4, ...DECADES], (x) => 1 + 1 / (x + 0.001));
    expect(tradeOffOf(points).corner.roughness).toBe(1);
  });

  test.each([
    ['a power law', pointsOf(DECADES, (x) => x ** -0.3)],
    ['a curve that bends the other way', pointsOf(DECADES, (x) => 1 / (1 + x))],
    ['fits that all reach their target', pointsOf(DECADES, (x) => 1 + 1e-4 / x)],
    ['two points', pointsOf([1, 10], (x) => 1 / x)],
    ['uniform models', pointsOf([0, 0, 0], () => 2)],
  ])('is not made up for %s', (_, points) => {
    expect(tradeOffOf(points).corner).toBeNull();
  });
});

test('a variant is not made the corner by leaving out the mode that it fits badly', () => {
  const row = (component, predicted) => ({ station: 'A', frequency: 1, component, observed: 0, predicted, error: 1 });
  const variant = (name, roughness, fit) => ({ name, label: name, roughness, inversion: { ...FIRST, fit } });
  const withMiddle = (fit) => [
    variant('smooth', 1, [row('tm_rho', 4)]),
    variant('middle', 2, fit),
    variant('rough', 100, [row('tm_rho', 1)]),
  ];
  const tradeOffWith = (...fit) => tradeOffAmong({ models: withMiddle(fit), legend: '' });
  expect(tradeOffWith(row('tm_rho', 1.2)).corner).toBe('middle');
  expect(tradeOffWith(row('tm_rho', 1.2), row('te_rho', 9))).toMatchObject({
    corner: null,
    conclusion: expect.stringContaining('different modes'),
  });
});
