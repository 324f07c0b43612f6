import { mapDepths } from '../../../src/mt/interpretation/depth-maps';
import { plainModel } from '../../support/models';

test("a map holds each station's value at the depth around it, and is blank far from all", () => {
  const positions = { A: [0, 0], B: [0, 100], C: [100, 0], D: [2000, 2000] };
  const placed = Object.entries(positions).map(([name, [northM, eastM]]) => ({ station: { name }, northM, eastM }));
  const section = {
    model: plainModel({ yEdgesM: [0, 1, 2, 3, 4], zEdgesM: [0, 10, 100], log10Rho: [0, 0, 0, 0, 1, 2, 3, 4] }),
    stations: placed.map(({ station }, column) => ({ name: station.name, xM: 0, yM: column + 0.5 })),
    fit: [],
  };
  const [level] = mapDepths(section, placed, { gridding: 'nearest', depthsM: [50] }).levels;
  expect(level.atStations).toEqual([1, 2, 3, 4]);
  const { grid } = level;
  expect({ atA: grid[5][5], between: grid[30][30], atD: grid[55][55] }).toEqual({ atA: 1, between: null, atD: 4 });
});
