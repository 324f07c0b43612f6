import { compareModels } from '../../../src/mt/interpretation/model-comparison';
import { between, fc } from '../../support/arbitraries';
import { plainModel } from '../../support/models';

const RAD = Math.PI / 180;
const EDGES_M = Array.from({ length: 41 }, (_, i) => 100 * (i - 20));
const CENTRES_M = EDGES_M.slice(1).map((edgeM) => edgeM - 50);
const ARRAY = [-600, 0, 600].flatMap((north) => [-600, 0, 600].map((east) => ({ north, east })));

/** log10 ρ rises by 1 a kilometre eastwards. */
const earthAt = (east) => 2 + east / 1000;

/** That earth under some stations, on a mesh whose x axis lies at an azimuth. */
function modelAt(azimuthDeg, places, isSection = false) {
  const cos = Math.cos(azimuthDeg * RAD);
  const sin = Math.sin(azimuthDeg * RAD);
  const stations = places.map(({ north, east }, i) => ({
    name: `S${i}`,
    xM: isSection ? 0 : north * cos + east * sin,
    yM: east * cos - north * sin,
  }));
  const log10Rho = isSection
    ? CENTRES_M.map((yM) => earthAt(yM / cos))
    : CENTRES_M.flatMap((xM) => CENTRES_M.map((yM) => earthAt(xM * sin + yM * cos)));
  const model = plainModel({ xEdgesM: isSection ? null : EDGES_M, yEdgesM: EDGES_M, zEdgesM: [0, 100], log10Rho });
  const row = { frequency: 1, component: 'te_rho', observed: 2, predicted: 2, error: 1 };
  return { solver: 'any', model, stations, fit: stations.map(({ name }) => ({ ...row, station: name })), history: [] };
}

test('one earth on two 3-D meshes that are turned differently differs only by the size of a cell', () => {
  fc.assert(
    fc.property(between(-80, 80), between(-80, 80), (firstDeg, secondDeg) => {
      const { rmsLog10, alignment } = compareModels(modelAt(firstDeg, ARRAY), modelAt(secondDeg, ARRAY));
      expect(alignment.turnDeg).toBeCloseTo(secondDeg - firstDeg);
      expect(rmsLog10).toBeLessThan(0.06);
    }),
    { numRuns: 10 },
  );
});

test.each([40, 180])('a line projected along a strike of %d° is scaled until its stations meet', (strikeDeg) => {
  const line = ARRAY.filter(({ north }) => north === 0);
  const { rmsLog10, alignment } = compareModels(modelAt(0, line, true), modelAt(strikeDeg, line, true));
  expect(alignment.stretch).toBeCloseTo(Math.cos(strikeDeg * RAD));
  expect(rmsLog10).toBeLessThan(0.06);
});

test('ground that the data of the second model do not see is not compared', () => {
  const seenTo = (depthOfInvestigationM) => {
    const model = modelAt(0, ARRAY);
    return { ...model, stations: model.stations.map((station) => ({ ...station, depthOfInvestigationM })) };
  };
  expect(compareModels(seenTo(100), seenTo(100)).rmsLog10).toBeCloseTo(0);
  expect(compareModels(seenTo(100), seenTo(0))).toMatchObject({ rmsLog10: NaN, correlation: null });
});

test('sections through an array in two directions are refused', () => {
  expect(() => compareModels(modelAt(0, ARRAY, true), modelAt(40, ARRAY, true))).toThrow(/on different axes/);
});
