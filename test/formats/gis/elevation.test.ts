import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { registeredSystem, systemNamed } from '../../../src/agents/gis/coordinate-systems';
import { readAsciiGrid, readProjectionFile } from '../../../src/formats/gis/elevation/ascii-grid';
import { readGeoTiff } from '../../../src/formats/gis/elevation/geotiff';
import { coordinateSystem } from '../../../src/mt/geometry/coordinate-system';
import { elevationSource } from '../../../src/mt/volume/terrain/elevation-grid';
import { fileWith } from '../../support/data';
import { asciiGrid, describeGdal, gdal, gdalTransform } from '../../support/rasters';

const WGS84 = registeredSystem(4326);
const read = (text) => readAsciiGrid({ name: 'dem.asc', text });
const SMALL = 'ncols 2\nnrows 2\nxllcorner 10\nyllcorner 50\ncellsize 1\nNODATA_value -1\n1 2\n3 -1\n';

test('a plane is read back exactly anywhere between the centres of an ASCII grid', () => {
  const within = fc.double({ min: -0.4, max: 0.4, noNaN: true });
  const slope = fc.integer({ min: -900, max: 900 });
  const property = fc.property(slope, slope, within, within, (east, north, x, y) => {
    const plane = (longitude, latitude) => east * (longitude - 20) + north * (latitude + 30);
    const source = elevationSource('', read(asciiGrid({ centre: [20, -30], cell: 0.2, count: 6 }, plane)), WGS84);
    expect(source.elevationAt({ longitude: 20 + x, latitude: y - 30 })).toBeCloseTo(plane(20 + x, y - 30), 2);
  });
  fc.assert(property, { seed: 2, numRuns: 50 });
});

test('a gap has no elevation, and does not drag its neighbours down', () => {
  const { elevationAt } = elevationSource('', read(SMALL), WGS84);
  expect(elevationAt({ longitude: 11.5, latitude: 50.5 })).toBeNull();
  expect(elevationAt({ longitude: 9.9, latitude: 50.5 })).toBeNull();
  expect(elevationAt({ longitude: 10.9, latitude: 50.5 })).toBeCloseTo(3);
});

test('a grid may run past 180°', () => {
  const grid = read(SMALL.replace('xllcorner 10', 'xllcorner 179'));
  expect(elevationSource('', grid, WGS84).elevationAt({ longitude: -179.5, latitude: 51.5 })).toBeCloseTo(2);
});

test.each([
  ['centres', SMALL.replace('xllcorner 10\nyllcorner 50', 'XLLCENTER 10.5\nYLLCENTER 50.5')],
  ['decimal commas', SMALL.replace('cellsize 1', 'cellsize 1,0').replace('1 2', '1,0 2,0')],
  ['dx and dy', SMALL.replace('cellsize 1', 'dx 1\ndy 1')],
  ['a gap that it does not declare', SMALL.replace('NODATA_value -1\n', '').replace('-1', '-3.4e38')],
])('a grid with %s reads like a plain one', (_, text) => {
  expect(read(text)).toEqual(read(SMALL));
});

test.each([
  [SMALL.replace('3 -1', '3'), 'holds 3 values, but ncols × nrows is 4'],
  [SMALL.replace('3 -1', '3 x'), "line 8: 'x' is not a number"],
  [SMALL.replace('cellsize 1\n', ''), 'no cellsize'],
  [SMALL.replace('ncols 2', 'ncols 90000000'), 'the limit is 100 million'],
  ['x,y,z\n1,2,3\n', 'neither a GeoTIFF nor an ESRI ASCII grid'],
])('a broken grid is refused: %#', (text, message) => {
  expect(() => read(text)).toThrow(message);
});

test("ArcGIS's old form of .prj gives the zone and the hemisphere", () => {
  const text = 'Projection UTM\nZone 53\nDatum WGS84\nSpheroid WGS84\nUnits METERS\nYshift 10000000.0\n';
  const { definition } = readProjectionFile({ name: 'dem.prj', text });
  const place = { latitude: -19.5, longitude: 135.4 };
  expect(coordinateSystem('', definition).project(place)).toEqual(systemNamed('53S', 'crs').project(place));
});

test.each([
  [99999, 'EPSG:99999 is no map'],
  [5773, 'EPSG:5773 is no map'],
  ['mercator', "crs is 'mercator', which names no coordinate system"],
])('%s is refused as a coordinate system', (given, message) => {
  expect(() => systemNamed(given, 'crs')).toThrow(message);
});

describeGdal('files and systems as GDAL has them', () => {
  test.each([
    [2227, 'feet', -121.5, 37.5, 0.01],
    [2053, 'axes west and south', 29.2, -26, 0.01],
    [2193, 'north first', 175, -39, 0.01],
    [27700, 'an old datum', -2, 53, 5],
    [31467, 'an old datum with a grid of shifts', 9.2, 50, 5],
    [26711, 'NAD27', -117, 38, 15],
  ])('EPSG:%d, with %s, projects to the same place', (epsg, _, longitude, latitude, toleranceM) => {
    const [[x, y]] = gdalTransform([[longitude, latitude]], 'EPSG:4326', `EPSG:${epsg}`);
    const [ourX, ourY] = registeredSystem(epsg).project({ longitude, latitude });
    expect(Math.hypot(ourX - x, ourY - y)).toBeLessThan(toleranceM);
  });

  const plane = (longitude, latitude) => 500 + 4000 * (longitude - 15) + 9000 * (latitude - 46);
  const original = () => fileWith('dem.asc', asciiGrid({ centre: [15, 46], cell: 0.005, count: 20 }, plane));
  const warp = (system) => [
    'gdalwarp',
    '-s_srs',
    'EPSG:4326',
    '-t_srs',
    system,
    '-r',
    'bilinear',
    '-et',
    0,
    '-ts',
    60,
    60,
  ];
  const translate = ['gdal_translate', '-a_srs', 'EPSG:4326'];

  test.each([
    ['in UTM, tiled and deflated', [...warp('EPSG:32633'), '-co', 'TILED=YES', '-co', 'COMPRESS=DEFLATE']],
    [
      'in a projection of its own',
      [...warp('+proj=laea +lat_0=45 +lon_0=12 +datum=WGS84 +units=ft'), '-co', 'BIGTIFF=YES'],
    ],
    ['whose pixels are points', [...translate, '-mo', 'AREA_OR_POINT=Point', '-co', 'COMPRESS=LZW']],
    [
      'of scaled integers',
      [...translate, '-ot', 'Int16', '-scale', 100, 1100, 0, 10_000, '-a_scale', 0.1, '-a_offset', 100],
    ],
  ])('a GeoTIFF %s gives the elevation that it was made from', async (_, [program, ...args]) => {
    const from = original();
    gdal(program, [...args, from, `${from}.tif`]);
    const { grid, system } = await readGeoTiff('dem.tif', readFileSync(`${from}.tif`));
    const used = system.epsg ? registeredSystem(system.epsg) : coordinateSystem('', system.definition);
    const foundM = elevationSource('', grid, used).elevationAt({ longitude: 15.012, latitude: 45.987 });
    expect(Math.abs(foundM - plane(15.012, 45.987))).toBeLessThan(1);
  });

  test('a GeoTIFF that is cut short is refused', async () => {
    const from = original();
    gdal('gdal_translate', [from, `${from}.tif`]);
    await expect(readGeoTiff('dem.tif', readFileSync(`${from}.tif`).subarray(0, 900))).rejects.toThrow(
      'dem.tif: it cannot be read as a GeoTIFF',
    );
  });
});
