import { readFileSync } from 'node:fs';
import { registeredSystem, statedSystem, systemNamed } from '../../../src/agents/gis/coordinate-systems';
import { readProjectionFile } from '../../../src/formats/gis/elevation/ascii-grid';
import { readGeoTiff } from '../../../src/formats/gis/elevation/geotiff';
import { fileWith } from '../../support/data';
import { apartM } from '../../support/map-files';
import { asciiGrid, describeGdal, gdal, gdalTransform } from '../../support/rasters';

const PLACE = { latitude: -19.5, longitude: 135.4 };

const ofPrj = (text, place) => statedSystem('dem.prj', readProjectionFile({ name: 'dem.prj', text }).system, place);

test("ArcGIS's old form of .prj gives the zone and the hemisphere, on a modern datum only", async () => {
  const text = 'Projection UTM\nZone 53\nDatum WGS84\nSpheroid GRS80\nUnits METERS\nYshift 10000000.0\n';
  const [stated, named] = [await ofPrj(text, PLACE), await systemNamed('53S', 'crs', PLACE)];
  expect(apartM(stated.project(PLACE), named.project(PLACE))).toBeLessThan(1e-6);
  expect(() => ofPrj(text.replace('WGS84', 'GGRS87'), PLACE)).toThrow('of this old form');
});

test.each([
  [99999, 'EPSG:99999 is no map'],
  [5773, '(EPSG:5773) is no map'],
  ['mercator', "crs is 'mercator', which names no coordinate system"],
  [2192, 'EPSG has withdrawn'],
  [4807, 'not in degrees'],
  [4087, 'Programs differ by kilometres'],
  [2218, 'cannot compute the projection'],
  [2100, 'no shift from WGS84 to the datum of GGRS87'],
])('%s is refused for a survey in Australia', async (given, message) => {
  await expect(systemNamed(given, 'crs', PLACE)).rejects.toThrow(message);
});

test.each(['', 'PROJCS["cut short', 'not a system '.repeat(50_000)])(
  'a broken .prj is refused, and harms no later one: %#',
  async (text) => {
    await expect(ofPrj(text, PLACE)).rejects.toThrow('dem.prj holds no coordinate system');
    expect((await registeredSystem(4326, PLACE)).project(PLACE)).toEqual([135.4, -19.5]);
  },
);

describeGdal('a place is where GDAL has it', () => {
  // The tolerance is wider where GDAL may have a grid of shifts.
  describe.each([
    [2393, 'rotations of one sign', 27, 62, 0.1],
    [28992, 'rotations of the other', 5.4, 52.2, 0.5],
    [31370, 'a cone with its origin at the pole', 4.5, 50.6, 0.5],
    [27700, 'an old datum', -2, 53, 5],
    [31467, 'an old datum with a grid of shifts', 9.2, 50, 5],
    [26711, 'NAD27 in Nevada', -117, 38, 15],
    [26705, 'NAD27 in Alaska, where its shift is another', -152, 62, 15],
    [2100, 'a shifted datum on GRS80', 23, 38.5, 0.1],
    [4547, 'a modern datum with no published shift', 114, 30, 0.01],
    [9067, 'a frame that moves with a plate', 10, 50, 1e-5],
    [27572, 'the meridian of Paris', 2, 47, 5],
    [3413, 'a polar projection', -40, 75, 0.01],
    [2049, 'axes west and south', 21.3, -30, 0.01],
    [5513, 'axes south and west', 15, 50, 1],
    [2227, 'feet', -121.5, 37.5, 5],
    [2193, 'north first', 175, -39, 0.01],
  ])('in EPSG:%d, with %s,', (epsg, _, longitude, latitude, toleranceM) => {
    const place = { longitude, latitude };
    function expectAsGdal(system, definition) {
      const [expected] = gdalTransform([[longitude, latitude]], 'EPSG:4326', definition);
      expect(apartM(system.project(place), expected) * system.metresPerUnit).toBeLessThan(toleranceM);
      expect(system.unproject(system.project(place)).latitude).toBeCloseTo(latitude, 6);
    }

    test('by its code, and by the .prj that is exported', async () => {
      const system = await registeredSystem(epsg, place);
      expectAsGdal(system, `EPSG:${epsg}`);
      expectAsGdal(system, system.wkt);
    });

    test("by ESRI's .prj", async () => {
      const text = gdal('gdalsrsinfo', ['--single-line', '-o', 'wkt_esri', `EPSG:${epsg}`]);
      expectAsGdal(await ofPrj(text, place), `EPSG:${epsg}`);
    });
  });

  test("by a GeoTIFF's own shift to WGS84", async () => {
    const own = '+proj=utm +zone=34 +ellps=intl +towgs84=-90,40,120,1,2,3,4';
    const stated = await statedSystem('dem.tif', await systemOfTiff(own), { longitude: 21, latitude: 40 });
    const [expected] = gdalTransform([[21, 40]], 'EPSG:4326', own);
    expect(apartM(stated.project({ longitude: 21, latitude: 40 }), expected)).toBeLessThan(0.01);
  });

  async function systemOfTiff(definition) {
    const from = fileWith(
      'dem.asc',
      asciiGrid({ centre: [0, 0], cell: 1, count: 2 }, () => 0),
    );
    gdal('gdal_translate', ['-a_srs', definition, from, `${from}.tif`]);
    return (await readGeoTiff('dem.tif', readFileSync(`${from}.tif`))).system;
  }

  /** Changed a little, so that GDAL finds no code for it and writes its parts. */
  function ownVersionOf(epsg) {
    const esri = gdal('gdalsrsinfo', ['--single-line', '-o', 'wkt_esri', `EPSG:${epsg}`]).trim();
    return esri
      .replace(/^PROJCS\["[^"]*/, 'PROJCS["Mine')
      .replace(/("False_Easting",)[\d.]+/, (_, key) => `${key}1234`);
  }

  test.each([
    ['on a shifted datum', 2100, 23, 38.5],
    ['about the south pole', 3031, 60, -75],
    ['of Mercator with a standard parallel', 3994, 170, -45],
    ['on a cone, in feet', 2227, -121.5, 37.5],
    ['of equal areas, on an old ellipsoid', 3309, -121, 38],
    ['with axes west and south', 2049, 21.3, -30],
  ])("by a GeoTIFF's own projection %s", async (_, epsg, longitude, latitude) => {
    const system = await systemOfTiff(ownVersionOf(epsg));
    const [expected] = gdalTransform([[longitude, latitude]], 'EPSG:4326', ownVersionOf(epsg));
    const place = { longitude, latitude };
    expect(apartM((await statedSystem('dem.tif', system, place)).project(place), expected)).toBeLessThan(10);
  });
});
