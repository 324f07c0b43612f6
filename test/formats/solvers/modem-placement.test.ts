import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { modemPlacement, placementComment } from '../../../src/formats/solvers/modem/placement';
import { readModemRun } from '../../../src/formats/solvers/modem/run';
import { meshLocator, positionerOf } from '../../../src/mt/model/placement';
import { fixture } from '../../support/data';

const NO_LEVELS = { topZM: 0, seaZM: null };

const placements = fc.record({
  origin: fc.record({ latitude: fc.integer({ min: -75, max: 75 }), longitude: fc.integer({ min: -179, max: 179 }) }),
  rotationDeg: fc.integer({ min: -179, max: 179 }),
  topElevationM: fc.constant(null),
});

/** Stations that lie to one side of the mesh's origin. */
function stationsIn(meshPlacement) {
  const positionAt = positionerOf({ meshPlacement });
  const points = [
    [9000, 2000],
    [14_000, 5000],
    [11_000, 9000],
  ];
  return points.map(([xM, yM], i) => ({ name: `S${i}`, xM, yM, zM: 0, ...positionAt(xM, yM) }));
}

test('x of a mesh turned by 90° points east, and y south', () => {
  const meshPlacement = { origin: { latitude: 0, longitude: 15 }, rotationDeg: 90, topElevationM: 0 };
  const positionAt = positionerOf({ meshPlacement });
  // On the central meridian of zone 33, a metre on the ground is 0.9996 m on the grid.
  expect(positionAt(1000, 0).eastingM).toBeCloseTo(500_999.6, 2);
  expect(positionAt(0, 1000).northingM).toBeCloseTo(-999.6, 2);
  const { xM, yM } = meshLocator(meshPlacement)(positionAt(300, -700));
  expect(Math.hypot(xM - 300, yM + 700)).toBeLessThan(1e-3);
});

test("another program's mesh is placed by its stations, whatever its header says", () => {
  const property = fc.property(placements, (truth) => {
    const found = modemPlacement('', { stations: stationsIn(truth), data: [], origin: [0, 0] }, NO_LEVELS);
    expect(found.rotationDeg).toBeCloseTo(truth.rotationDeg, 3);
    const { xM, yM } = meshLocator(truth)(found.origin);
    expect(Math.hypot(xM, yM)).toBeLessThan(0.1);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test.each([
  ['are all at 0, 0', (station) => ({ ...station, latitude: 0, longitude: 0 })],
  ['have x and y swapped', (station) => ({ ...station, xM: station.yM, yM: station.xM })],
])('a mesh whose stations %s is not placed', (_, spoil) => {
  const stations = stationsIn({ origin: { latitude: 40, longitude: 9 }, rotationDeg: 0 }).map(spoil);
  expect(modemPlacement('', { stations, data: [], origin: [40, 9] }, NO_LEVELS)).toBeUndefined();
});

test.each([
  ["MTpy's third number, with z from sea level", [40, 9, -67], { topZM: -67, seaZM: null }, 0],
  ["MTpy's third number, with z from the top", [40, 9, -67], NO_LEVELS, 67],
  ["the sea's surface", [40, 9], { topZM: 0, seaZM: 250 }, 250],
  ['nothing', [40, 9, 0], NO_LEVELS, null],
])('the elevation of z = 0 comes from %s', (_, origin, levels, expected) => {
  const stations = stationsIn({ origin: { latitude: 40, longitude: 9 }, rotationDeg: 0 });
  expect(modemPlacement('', { stations, data: [], origin }, levels).topElevationM).toBe(expected);
});

test('our own comment gives back the placement that it was written from', () => {
  const placement = { origin: { latitude: -20, longitude: 135 }, rotationDeg: -32.5, topElevationM: 812.3 };
  const data = { stations: [], data: [], origin: [-20, 135] };
  expect(modemPlacement(placementComment(placement), data, NO_LEVELS)).toEqual(placement);
});

test('a run of the real program is placed where its header says', () => {
  const folder = fixture('solver-runs/modem');
  const files = Object.fromEntries(
    readdirSync(folder).map((name) => [name, readFileSync(`${folder}/${name}`, 'utf8')]),
  );
  const { origin, rotationDeg } = readModemRun(files).meshPlacement;
  expect(origin.latitude).toBeCloseTo(46.85, 3);
  expect(origin.longitude).toBeCloseTo(16.35, 3);
  expect(Math.abs(rotationDeg)).toBeLessThan(0.1);
});
