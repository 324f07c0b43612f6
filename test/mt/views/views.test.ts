import { layoutOf } from '../../../src/mt/geometry/layout';
import { modelSurvey } from '../../../src/mt/model/model-survey';
import { sectionLine } from '../../../src/mt/model/placement';
import { range } from '../../../src/mt/numerics/arrays';
import { midpoints } from '../../../src/mt/numerics/cells';
import { cutSection, usualLines } from '../../../src/mt/views/cut';
import { placeOverlays } from '../../../src/mt/views/overlays';
import { sectionOf } from '../../../src/mt/views/section';
import { meshSlices } from '../../../src/mt/views/slices';
import { meshVolume } from '../../../src/mt/views/volume';
import { surveyAt } from '../../support/half-space';
import { plainModel } from '../../support/models';

const edgesM = range(21).map((k) => 200 * (k - 10));
const zEdgesM = range(21).map((k) => 50 * k);

/** A model whose log resistivity is a given function of the mesh's x, y and z, under a square of stations. */
function volumeOf(valueAt, rotationDeg = 0) {
  const centres = midpoints(edgesM);
  const log10Rho = midpoints(zEdgesM).flatMap((z) => centres.flatMap((x) => centres.map((y) => valueAt(x, y, z))));
  const stations = [-1000, 0, 1000].flatMap((xM) =>
    [-1000, 0, 1000].map((yM) => ({ name: `${xM}/${yM}`, xM, yM, depthOfInvestigationM: 600 })),
  );
  const meshPlacement = { origin: { latitude: -20, longitude: 135 }, rotationDeg, topElevationM: 500 };
  const model = plainModel({ xEdgesM: edgesM, yEdgesM: edgesM, zEdgesM, log10Rho });
  const inversion = { solver: 'modem', model, stations, fit: [], history: [], meshPlacement };
  return { inversion, layout: layoutOf(modelSurvey(inversion)) };
}

const eastwards = { name: 'A', from: { eastM: -1000, northM: 0 }, to: { eastM: 1000, northM: 0 } };

test.each([0, 30, -75])('a cut through a mesh turned by %i° finds the values that lie along its line', (turnDeg) => {
  const { inversion, layout } = volumeOf((x, y) => 2 + x / 1000 + y / 4000, turnDeg);
  const { grid } = cutSection(meshVolume(inversion, layout), eastwards);
  const turn = (turnDeg * Math.PI) / 180;
  for (const [iy, alongM] of midpoints(grid.yEdgesM).entries()) {
    const eastM = alongM - 1000;
    expect(grid.values[iy]).toBeCloseTo(2 + (eastM * Math.sin(turn)) / 1000 + (eastM * Math.cos(turn)) / 4000, 2);
  }
});

test('a line that misses the model is refused', () => {
  const { inversion, layout } = volumeOf(() => 2);
  const faraway = { name: 'B', from: { eastM: 9000, northM: 0 }, to: { eastM: 12000, northM: 0 } };
  expect(() => cutSection(meshVolume(inversion, layout), faraway)).toThrow(/section B does not cross/);
});

test('a usual line that misses the model is left out', () => {
  const { inversion, layout } = volumeOf(() => 2);
  const whole = meshVolume(inversion, layout);
  const [along, across] = usualLines(whole);
  const isNearEnd = ({ eastM, northM }) => Math.hypot(eastM - across.to.eastM, northM - across.to.northM) < 500;
  const patch = { ...whole, columnAt: (point) => (isNearEnd(point) ? whole.columnAt(eastwards.to) : null) };
  expect(() => cutSection(patch, along)).toThrow(/does not cross/);
  expect(usualLines(patch)).toEqual([{ ...across, name: 'A' }]);
});

test('a slice keeps its depth below sloping ground, holds no air, and is unseen below what the data reach', () => {
  const groundM = (y) => (y > 0 ? 200 : 0);
  const { inversion, layout } = volumeOf((_, y, z) => (z < groundM(y) ? null : (z - groundM(y)) / 100));
  const [shallow, deep] = meshSlices(inversion, layout, [10, 710]).slices;
  expect(new Set(shallow.values.flat())).toEqual(new Set([0.25]));
  expect(new Set(deep.values.flat())).toEqual(new Set([7.25]));
  expect([shallow.isSeen[10][10], deep.isSeen[10][10]]).toEqual([true, false]);
});

test('a borehole is projected on the section with its dip, and one too far beside it is left out', () => {
  const { inversion, layout } = volumeOf(() => 2);
  const section = cutSection(meshVolume(inversion, layout), eastwards);
  const holeAt = (name, point) => ({
    name,
    site: { coordinates: section.trace.frame.toMap(point) },
    collarElevationM: null,
    direction: { azimuthDeg: 210, dipDeg: 60 },
    intervals: [],
  });
  const boreholes = [holeAt('near', { eastM: 300, northM: 150 }), holeAt('far', { eastM: 300, northM: 250 })];
  expect(placeOverlays(section, { boreholes, horizons: [] }).boreholes).toEqual([
    expect.objectContaining({
      name: 'near',
      yM: expect.closeTo(1300, 1),
      offLineM: expect.closeTo(150, 1),
      perMetre: { yM: expect.closeTo(-0.25), depthM: expect.closeTo(Math.sqrt(3) / 2) },
    }),
  ]);
  const atStation = { ...boreholes[0], site: { station: '1000/0' } };
  const [beside] = placeOverlays(section, { boreholes: [atStation], horizons: [], reachM: 2000 }).boreholes;
  expect(beside.offLineM).toBeCloseTo(1000, -1);
});

test("a section's map has the stations where they stand, and not on its line", () => {
  const northsM = [0, 300, -300, 0];
  const survey = surveyAt(northsM.map((northM, i) => [northM, 1000 * i, 0]));
  const inversion = {
    model: plainModel({ yEdgesM: [-2000, 0, 2000], zEdgesM: [0, 100], log10Rho: [2, 2] }),
    stations: survey.map(({ name }, i) => ({ name, xM: 0, yM: 1000 * i - 1500 })),
    fit: [],
    strikeDeg: 0,
    placement: { line: sectionLine(layoutOf(survey), 0), topElevationM: 0 },
  };
  const { stations } = sectionOf(inversion).trace;
  expect(stations).toHaveLength(4);
  for (const [i, { northM }] of stations.entries()) expect(northM).toBeCloseTo(northsM[i], 0);
});
