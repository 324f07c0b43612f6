import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { readAsciiGrid } from '../../../src/formats/gis/elevation/ascii-grid';
import { readGeoTiff } from '../../../src/formats/gis/elevation/geotiff';
import { elevationGridOf } from '../../../src/formats/gis/elevation/raster';
import { elevationSource } from '../../../src/mt/volume/terrain/elevation-grid';
import { fileWith } from '../../support/data';
import { asciiGrid, describeGdal, gdal } from '../../support/rasters';

const WGS84 = { name: 'WGS84', isGeographic: true, project: ({ longitude, latitude }) => [longitude, latitude] };
const read = (text) => elevationGridOf(readAsciiGrid({ name: 'dem.asc', text }), { metresPerUnit: 1, isDepth: false });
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

test('a peak in feet is no gap, though no ground is as many metres high', () => {
  const raster = readAsciiGrid({ name: 'dem.asc', text: SMALL.replace('1 2', '20000 -32768') });
  const { elevationsM } = elevationGridOf(raster, { metresPerUnit: 0.3048, isDepth: false });
  expect([...elevationsM.slice(0, 2)]).toEqual([6096, NaN]);
});

describeGdal('a GeoTIFF', () => {
  const COUNT = 40;
  const GAP = 99;
  /** Rough, so that differences carry between bytes, and with a corner of gaps that fills whole blocks. */
  const roughGrid = (limit) => {
    const [values] = fc.sample(fc.array(fc.nat(limit), { minLength: COUNT ** 2, maxLength: COUNT ** 2 }), {
      seed: 5,
      numRuns: 1,
    });
    return values.map((value, i) => (i < 16 * COUNT ? GAP : value));
  };

  function tiffOf(values, args) {
    const header = `ncols ${COUNT}\nnrows ${COUNT}\nxllcorner 0\nyllcorner 0\ncellsize 1\nNODATA_value ${GAP}\n`;
    const rows = Array.from({ length: COUNT }, (_, row) => values.slice(row * COUNT, (row + 1) * COUNT).join(' '));
    const from = fileWith('dem.asc', `${header}${rows.join('\n')}\n`);
    gdal('gdal_translate', [...args, from, `${from}.tif`]);
    return readFileSync(`${from}.tif`);
  }

  async function expectReadBack(type, options, args = []) {
    const values = roughGrid(type === 'Byte' ? 255 : 8000);
    const bytes = tiffOf(values, ['-ot', type, ...options.flatMap((option) => ['-co', option]), ...args]);
    const { raster } = await readGeoTiff('dem.tif', bytes);
    expect([...raster.values]).toEqual(values.map((value) => (value === GAP ? NaN : value)));
  }

  const TILED = ['TILED=YES', 'BLOCKXSIZE=16', 'BLOCKYSIZE=16'];
  const LAYOUTS = [['BLOCKYSIZE=7'], TILED, [...TILED, 'SPARSE_OK=YES', 'BIGTIFF=YES']];
  const cases = ['LITTLE', 'BIG'].flatMap((order) =>
    ['Byte', 'Int16', 'UInt16', 'Int32', 'Float32', 'Float64'].flatMap((type) =>
      (type.startsWith('Float') && order === 'LITTLE' ? [1, 2, 3] : [1, 2]).map((predictor) => [
        order,
        type,
        predictor,
      ]),
    ),
  );

  test.each(cases)('%s-endian, of %s, with predictor %d gives what GDAL was given', async (order, type, predictor) => {
    for (const [i, compression] of ['LZW', 'DEFLATE', 'ZSTD'].entries()) {
      const layout = LAYOUTS[(i + predictor) % LAYOUTS.length];
      await expectReadBack(type, [
        `ENDIANNESS=${order}`,
        `PREDICTOR=${predictor}`,
        `COMPRESS=${compression}`,
        ...layout,
      ]);
    }
  });

  test.each([
    ['an alpha band', ['ALPHA=YES', 'COMPRESS=LZW', 'PREDICTOR=2'], ['-b', 1, '-b', 'mask']],
    ['a mask', [], ['-mask', 'mask,1', '--config', 'GDAL_TIFF_INTERNAL_MASK', 'YES']],
  ])('has gaps where %s says so', async (_, options, args) => {
    await expectReadBack('Int16', ['ENDIANNESS=BIG', ...options], ['-a_nodata', 'none', ...args]);
  });

  test('is read when big-endian, with more blocks than its first kilobyte can list', async () => {
    const large = ['-outsize', COUNT, 30 * COUNT, '-co', 'BLOCKYSIZE=1', '-co', 'ENDIANNESS=BIG'];
    const values = roughGrid(8000);
    const { raster } = await readGeoTiff('dem.tif', tiffOf(values, large));
    expect([...raster.values.slice(-COUNT)]).toEqual(values.slice(-COUNT));
  });

  test.each([
    ['big-endian with predictor 3', '-ot Float32 -co ENDIANNESS=BIG -co COMPRESS=LZW -co PREDICTOR=3'],
    ['LERC with NaN', '-ot Float32 -a_nodata nan -co COMPRESS=LERC'],
    ['LERC with under 16 bits', '-ot Byte -co COMPRESS=LERC'],
  ])('that would be misread is refused: %s', async (words, args) => {
    await expect(readGeoTiff('dem.tif', tiffOf(roughGrid(255), args.split(' ')))).rejects.toThrow(words);
  });

  test('that is cut short is refused', async () => {
    await expect(readGeoTiff('dem.tif', tiffOf(roughGrid(8000), []).subarray(0, 900))).rejects.toThrow(
      'dem.tif: it cannot be read as a GeoTIFF',
    );
  });
});
