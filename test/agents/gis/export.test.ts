import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { GISExportAgent, Invert2DAgent, ModEMAgent, Occam1DAgent, saveSurvey } from 'mtflow';
import { readModemRun } from '../../../src/formats/solvers/modem/run';
import { groundCells } from '../../../src/mt/model/grid';
import { gridOf } from '../../../src/mt/model/model';
import { cellAt } from '../../../src/mt/numerics/cells';
import { sum } from '../../../src/mt/numerics/statistics';
import { impedanceOf } from '../../../src/mt/tensor/impedance';
import { dataOf, expectClose, onPath } from '../../support/data';
import { scratch } from '../../support/drive.cjs';
import { surveyAt } from '../../support/half-space';
import { apartM, featuresIn, onMap, pixelsAt, placesAbout, tableIn, vtkCells, WGS84 } from '../../support/map-files';
import { describeGdal, gdal } from '../../support/rasters';
import { savedInversion, textsOf } from '../surveys';

const FREQUENCIES = [100, 30, 10, 3, 1];

/** Each lies far from its zone's meridian, where grid north is well off true north. */
const ALPS = { latitude: 47, longitude: 11.8, utm: 'EPSG:32632' };
const ANDES = { latitude: -38, longitude: -71.7, utm: 'EPSG:32719' };

const AREA = [
  [-2100, -1900, 420],
  [-1800, 2300, 500],
  [100, 200, 610],
  [2200, -2000, 450],
  [1900, 2100, 540],
];
const LINE = [300, 340, 420, 360, 310].map((elevationM, i) => [300 * (i - 2), 400 * (i - 2), elevationM]);

function surveyAbout(centre, places) {
  const positions = placesAbout(centre, places);
  return surveyAt(places, FREQUENCIES).map((station, i) => ({ ...station, ...positions[i] }));
}

async function exported(stations, options = {}) {
  const outputDir = scratch();
  const result = await new GISExportAgent().execute({ sites: await saveSurvey(stations), ...options }, { outputDir });
  const at = (name) => path.join(outputDir, name);
  return { ...result, at, said: result.warnings.join('\n') };
}

function expectAtStations(features, stations, system, nameKey = 'station') {
  const found = new Map(features.map(({ properties, geometry }) => [properties[nameKey], geometry.coordinates]));
  expect(found.size).toBe(stations.length);
  for (const [i, place] of onMap(stations, system).entries()) {
    expect(apartM(found.get(stations[i].name), place)).toBeLessThan(1);
  }
}

describeGdal('stations', () => {
  test.each([ALPS, ANDES])('are found within a metre in every file, in $utm', async (centre) => {
    const stations = surveyAbout(centre, AREA);
    const { data, at } = await exported(stations);
    expect(data.crs).toBe(centre.utm);
    expectAtStations(featuresIn(at('stations.geojson'), centre.utm), stations, centre.utm);
    expectAtStations(featuresIn(at('stations.csv'), centre.utm), stations, centre.utm);
    expectAtStations(featuresIn(at('survey.kmz'), centre.utm, 'Stations'), stations, centre.utm, 'Name');
    expect(tableIn(at('stations.csv')).map(({ Z }) => Z)).toEqual(expect.arrayContaining([420, 610]));
  });

  test.each([
    ['Gauss–Krüger, whose first axis is north', 5343, ANDES],
    ['a European system', 'EPSG:3035', ALPS],
    ['the next zone', '33N', ALPS],
    ['degrees', 4326, ANDES],
  ])('are where they belong in %s', async (_, crs, centre) => {
    const stations = surveyAbout(centre, AREA);
    const { at } = await exported(stations, { crs });
    expectAtStations(featuresIn(at('stations.csv'), centre.utm), stations, centre.utm);
  });

  test('keep their names as text, and show what QC made of them', async () => {
    const names = ['<b>&"1"', 'Ж,2', '測点3', 'S3', 'S4'];
    const stations = surveyAbout(ALPS, AREA).map((station, i) => ({ ...station, name: names[i] }));
    const row = { fracOk: 1, snrMed: 20, skewMed: 0, confidence: 1 };
    const qcTable = names.slice(0, 4).map((station) => ({ ...row, station, flags: station === 'S3' ? 'outlier' : '' }));
    const { at } = await exported(stations.slice(0, 4), { qcTable, allSites: await saveSurvey(stations) });
    const expected = names.map((name, i) => [name, ['good', 'good', 'good', 'flagged', 'left out'][i]]);
    for (const [file, ...layer] of [['stations.geojson'], ['stations.csv'], ['survey.kmz', 'Stations']]) {
      const found = featuresIn(at(file), WGS84, ...layer).map(({ properties }) => [
        properties.station,
        properties.status,
      ]);
      expect(Object.fromEntries(found)).toEqual(Object.fromEntries(expected));
    }
  });

  test("ellipses and arrows point by true north, whatever the file's axes", async () => {
    // In axes turned 30°, the phase is 60° for currents along x and 30° across, and the tipper is 0.4 along y.
    const stations = surveyAbout(ANDES, AREA).map((station) => {
      const xy = FREQUENCIES.map((frequency) => impedanceOf(100, 60, frequency));
      const yx = FREQUENCIES.map((frequency) => impedanceOf(100, 210, frequency));
      const [tx, ty] = [0, 0.4].map((real) => FREQUENCIES.map(() => [real, 0]));
      return { ...station, rotation: FREQUENCIES.map(() => 30), values: { ...station.values, xy, yx, tx, ty } };
    });
    const { at } = await exported(stations, { mapPeriods: [0.1], convention: 'parkinson' });
    const about = `+proj=tmerc +datum=WGS84 +lat_0=${stations[0].latitude} +lon_0=${stations[0].longitude}`;
    const shapeIn = (file) =>
      featuresIn(at(file), about).find(({ properties }) => properties.station === 'S0').geometry.coordinates[0];
    const azimuthOf = ([eastM, northM]) => (Math.atan2(eastM, northM) * 180) / Math.PI;
    const byRadius = shapeIn('ellipses.geojson').sort((a, b) => Math.hypot(...b) - Math.hypot(...a));
    // Φ acts on the magnetic field, so its long axis is square to the currents with the higher phase.
    expect((azimuthOf(byRadius[0]) + 180) % 180).toBeCloseTo(120, 1);
    expect(Math.hypot(...byRadius[0]) / Math.hypot(...byRadius.at(-1))).toBeCloseTo(3, 2);
    expect(azimuthOf(shapeIn('arrows.geojson')[1])).toBeCloseTo(-60, 1);
  });
});

describeGdal('shapes on the date line', () => {
  const FIJI = { latitude: -16.8, longitude: 179.999 };

  test('are cut there, and keep their size', async () => {
    const about = (longitude) => `+proj=laea +datum=WGS84 +lat_0=${FIJI.latitude} +lon_0=${longitude}`;
    async function shapesAt(longitude, file, ...layer) {
      const stations = surveyAbout({ ...FIJI, longitude }, AREA).map((station) => {
        const [tx, ty] = [0.1, 0.4].map((real) => FREQUENCIES.map(() => [real, 0.1]));
        return { ...station, values: { ...station.values, tx, ty } };
      });
      const { at } = await exported(stations, { mapPeriods: [0.1] });
      const [inDegrees, inMetres] = [WGS84, about(longitude)].map((system) => featuresIn(at(file), system, ...layer));
      return { inDegrees: inDegrees.flatMap(pathsOf), inMetres: inMetres.flatMap(pathsOf) };
    }
    const pathsOf = ({ geometry: { type, coordinates } }) =>
      type === 'MultiPolygon' ? coordinates.flat() : coordinates;
    const total = (paths, measure) => sum(paths.flatMap((path) => path.slice(1).map((to, i) => measure(path[i], to))));
    const area = ([x0, y0], [x1, y1]) => (x0 * y1 - x1 * y0) / 2;

    for (const [measure, ...file] of [
      [area, 'ellipses.geojson'],
      [area, 'survey.kmz', 'Phase tensors at 0.1 s'],
      [apartM, 'arrows.geojson'],
    ]) {
      const [across, clear] = [await shapesAt(FIJI.longitude, ...file), await shapesAt(170, ...file)];
      expect(across.inDegrees.length).toBeGreaterThan(clear.inDegrees.length);
      expect(total(across.inDegrees, ([from], [to]) => Math.abs(to - from))).toBeLessThan(1);
      expect(total(across.inMetres, measure) / total(clear.inMetres, measure)).toBeCloseTo(1, 4);
    }
  });
});

describeGdal('a model', () => {
  /** A deck on a turned mesh, read back as a finished run, with 1, 2, 3, … ohm·m under the stations. */
  async function markedVolume(stations) {
    const options = { strike: 35, topography: true, cellSizeM: 1000, firstLayerM: 20, paddingGrowth: 3 };
    const files = textsOf(await dataOf(new ModEMAgent(options), { sites: await saveSurvey(stations) }));
    const run = { 'a_NLCG_000.rho': files['ModEM_Model.rho'], 'a_NLCG_000.dat': files['ModEM_Data.dat'] };
    const inversion = readModemRun({ ...files, ...run });
    const { model } = inversion;
    for (const { index, ix, iy } of groundCells(gridOf(model))) {
      const over = inversion.stations.find(
        ({ xM, yM }) => cellAt(model.mesh.xEdgesM, xM) === ix && cellAt(model.mesh.yEdgesM, yM) === iy,
      );
      if (over) model.log10Rho[index] = Math.log10(1 + Number(over.name.slice(1)));
    }
    return inversion;
  }

  const shareOf = (edgesM, atM) => {
    const cell = cellAt(edgesM, atM);
    return (atM - edgesM[cell]) / (edgesM[cell + 1] - edgesM[cell]);
  };

  test.each([ALPS, ANDES])('on a turned 3-D mesh lies under its stations, with no air, in $utm', async (centre) => {
    const stations = surveyAbout(centre, AREA);
    const inversion = await markedVolume(stations);
    const { at } = await exported(stations, { inversion: await savedInversion(inversion), depthsM: [10, 500] });
    for (const name of ['slice_10m.tif', 'slice_500m.tif']) expectClose(pixelsAt(at(name), stations), [1, 2, 3, 4, 5]);
    expect(gdal('gdalsrsinfo', ['-o', 'epsg', at('slice_10m.tif')]).trim()).toBe(centre.utm);
    expect(gdal('gdalsrsinfo', ['-o', 'epsg', at('model.prj')]).trim()).toBe(centre.utm);

    const points = featuresIn(at('model_points.csv'), centre.utm);
    const cells = vtkCells(at('model.vtk'));
    expect(Math.max(...points.map(({ properties }) => properties.resistivity_ohm_m))).toBeCloseTo(100);
    for (const [i, place] of onMap(stations, centre.utm).entries()) {
      const top = points.findIndex(({ properties }) => properties.resistivity_ohm_m === i + 1);
      const [origin, alongY, opposite, alongX] = cells[top].slice(4);
      const { xM, yM } = inversion.stations.find(({ name }) => name === stations[i].name);
      const [xShare, yShare] = [shareOf(inversion.model.mesh.xEdgesM, xM), shareOf(inversion.model.mesh.yEdgesM, yM)];
      const inCell = origin.map((start, k) => start + xShare * (alongX[k] - start) + yShare * (alongY[k] - start));
      expect(apartM(inCell, place)).toBeLessThan(1);
      const middle = origin.map((start, k) => (start + opposite[k]) / 2);
      expect(apartM(points[top].geometry.coordinates, middle)).toBeLessThan(1);
      expect(Math.abs(origin[2] - stations[i].elevation)).toBeLessThanOrEqual(10);
      expect(points[top].properties.Z + points[top].properties.depth_m).toBeCloseTo(origin[2], 1);
    }
  });

  test.each([
    ['2-D', () => new Invert2DAgent({ strike: 10, maxIterations: 1 }), 'quad'],
    ['1-D', () => new Occam1DAgent({ nLayers: 10 }), 'line'],
  ])('in %s hangs from the ground at each station of an oblique line', async (_, agent, shape) => {
    const stations = surveyAbout(ANDES, LINE);
    const { inversion } = await dataOf(agent(), { sites: await saveSurvey(stations) });
    const { at, said } = await exported(stations, { inversion, depthsM: [200, 1e6] });
    const points = featuresIn(at('model_points.csv'), ANDES.utm);
    for (const [i, place] of onMap(stations, ANDES.utm).entries()) {
      const { Z, depth_m: depthM } = points.find(({ geometry }) => apartM(geometry.coordinates, place) < 1).properties;
      // A section's ground goes in steps. Neighbours differ by 40 m or more.
      expect(Math.abs(Z + depthM - stations[i].elevation)).toBeLessThan(15);
    }
    expectClose(pixelsAt(at('slice_200m.tif'), stations), [100, 100, 100, 100, 100], 0.3);
    expect(pixelsAt(at('slice_200m.tif'), placesAbout(ANDES, [[-900, 1100]]))).toEqual([NaN]);
    expect(said).toContain('There is no slice at 1000000 m');
    expect(readFileSync(at('model.vtk'), 'utf8').split('\n')[1]).toContain(ANDES.utm);
    if (onPath('meshio')) {
      const info = execFileSync('meshio', ['info', at('model.vtk')], { encoding: 'utf8' });
      expect(info).toContain(`${shape}: ${points.length}`);
      expect(info).toContain('resistivity_ohm_m');
    }
  });
});

describe('what cannot be put on a map', () => {
  const nowhere = surveyAt(LINE, FREQUENCIES).map((station) => ({ ...station, latitude: null, longitude: null }));

  test('stations with no position give no files, and the way to place them', async () => {
    const { data, said } = await exported(nowhere);
    expect(data).toEqual({ files: [], crs: null });
    expect(said).toContain('load.coordinates');
  });

  test('a survey on a grid of its own stays on it, and claims no system', async () => {
    const stations = nowhere.map((station, i) => ({ ...station, grid: { eastingM: 100 * i, northingM: 7000 } }));
    const { inversion } = await dataOf(new Occam1DAgent({ nLayers: 10 }), { sites: await saveSurvey(stations) });
    const { data, at, said } = await exported(stations, { inversion });
    expect(data.files).toEqual(['stations.csv', 'model_points.csv', 'model.vtk'].map(at));
    expect(tableIn(at('model_points.csv'))[4]).toMatchObject({ X: 400, Y: 7000 });
    expect(said).toContain('grid of unknown projection');
  });

  test.each([
    ['Mercator', 'names no coordinate system'],
    [999999, 'is no map or geographic coordinate system'],
    [6349, 'has heights of its own'],
    ['54N', 'lies outside the area'],
  ])('crs %s is refused, or doubted', async (crs, words) => {
    const { error, said } = await exported(surveyAt(LINE), { crs });
    expect(error ?? said).toContain(words);
  });
});
