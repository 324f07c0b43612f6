import path from 'node:path';
import { Mare2DEMAgent, ModEMAgent, Occam2DAgent, saveSurvey } from 'mtflow';
import { readModemData, readModemModel } from '../../../src/formats/solvers/modem/reader';
import { readGround } from '../../../src/formats/solvers/modem/run';
import { groundDepthM, sampleAt } from '../../../src/mt/model/grid';
import { gridOf } from '../../../src/mt/model/model';
import { cellAt } from '../../../src/mt/numerics/cells';
import { folderWith } from '../../support/data';
import { local, surveyAt } from '../../support/half-space';
import { asciiGrid, describeGdal, gdal } from '../../support/rasters';
import { textsOf } from '../surveys';

async function deckOf(stations, options) {
  const result = await new ModEMAgent({ paddingGrowth: 3, ...options }).execute({ sites: await saveSurvey(stations) });
  if (result.error) return result;
  const files = textsOf(result.data);
  const model = gridOf(readGround(files, 'ModEM_Model.rho'));
  const groundAt = ({ xM, yM }) =>
    result.data.topElevationM - groundDepthM(model, cellAt(model.xEdgesM, xM), cellAt(model.yEdgesM, yM));
  const written = readModemData({ name: '', text: files['ModEM_Data.dat'] });
  return { ...result, files, groundAt, written, said: result.warnings.join('\n') };
}

const COAST = [
  [-6000, -6000, -2400],
  [-6000, 6000, -900],
  [6000, -6000, 40],
  [6000, 6000, 300],
];

describe('stations from the deep sea to the hills', () => {
  let deck;
  beforeAll(async () => {
    deck = await deckOf(surveyAt(COAST), { topography: true, firstLayerM: 40 });
  });

  test('each stands at its elevation, on ground, under air or water', () => {
    const model = gridOf(readModemModel({ name: '', text: deck.files['ModEM_Model.rho'] }));
    const seen = deck.written.stations.map(({ name, xM, yM, zM }) => {
      const [, , elevationM] = COAST[Number(name.slice(1))];
      expect(Math.abs(deck.data.topElevationM - zM - elevationM)).toBeLessThanOrEqual(25);
      expect(sampleAt(model, xM, yM, zM + 0.05)).toBeCloseTo(2);
      const above = zM > 0 ? sampleAt(model, xM, yM, zM - 0.05) : null;
      return [name, above && Number((10 ** above).toFixed(3))];
    });
    expect(Object.fromEntries(seen)).toEqual({ S0: 0.3, S1: 0.3, S2: null, S3: null });
    expect(deck.said).toMatch(/On the sea floor: S[01], S[01]\./);
    expect(deck.status).toBe('success');
  });

  test("the masks are the model's air and sea, in rows from north to south as ModEM reads them", () => {
    const { nx, ny, nz, nParameters } = deck.data;
    const lines = deck.files['ModEM_Covariance.cov'].trim().split('\n').slice(22);
    const masks = [];
    for (let at = 0; at < lines.length; at += nx + 1) {
      const [first, last] = lines[at].split(' ').map(Number);
      for (let k = first; k <= last; k++) masks.push(lines.slice(at + 1, at + 1 + nx).map((row) => row.split(' ')));
    }
    const rows = deck.files['ModEM_Model.rho'].split('\n').slice(5).filter(Boolean);
    const maskOf = (ln) => (ln > 20 ? '0' : ln < 0 ? '9' : '1');
    const fromModel = masks.map((layer, k) =>
      layer.map((row, i) => row.map((_, j) => maskOf(Number(rows[k * ny + j].split(' ')[i])))),
    );
    expect(masks).toHaveLength(nz);
    expect(masks).toEqual(fromModel);
    expect(new Set(masks.flat(2))).toEqual(new Set(['0', '1', '9']));
    expect(masks.flat(2).filter((mask) => mask === '1')).toHaveLength(nParameters);
  });
});

test('land below sea level is doubted as sea floor, and stays dry when asked', async () => {
  const stations = surveyAt(COAST, [100, 1]);
  const flooded = await deckOf(stations, { topography: true });
  expect(flooded.status).toBe('needs_review');
  expect(flooded.said).toContain('periods too short to pass through so much water');
  const dry = await deckOf(stations, { topography: true, sea: false });
  expect(readGround(dry.files, 'ModEM_Model.rho').seaLevelZM).toBeUndefined();
});

const LINE = [0, 1, 2, 3, 4].map((i) => [0, 1000 * (i - 2), [100, 200, 500, 200, 100][i]]);

test('the ground of a single line goes on unchanged to both sides', async () => {
  const { groundAt } = await deckOf(surveyAt(LINE), { topography: true, firstLayerM: 20 });
  expect([-30_000, 0, 30_000].map((xM) => groundAt({ xM, yM: 0 }))).toEqual([500, 500, 500]);
  expect(Math.abs(groundAt({ xM: 0, yM: 30_000 }) - 100)).toBeLessThanOrEqual(10);
});

test('a station off the centre of its cell, on a slope, stands in no pit and on no pillar', async () => {
  const places = [-1900, -1100, -700, 0, 700, 1100, 1900].map((eastM) => [0, eastM, 700 - Math.abs(eastM) / 3]);
  const { groundAt, written } = await deckOf(surveyAt(places), { topography: true, cellSizeM: 250, firstLayerM: 10 });
  for (const { name, xM, yM } of written.stations) {
    const groundM = groundAt({ xM, yM });
    expect(Math.abs(groundM - places[Number(name.slice(1))][2])).toBeLessThanOrEqual(5);
    expect([-250, 250].map((asideM) => groundAt({ xM: xM + asideM, yM }))).toEqual([groundM, groundM]);
  }
});

test.each([[ModEMAgent], [Occam2DAgent], [Mare2DEMAgent]])('%p warns of relief only if it is flat', async (Agent) => {
  const warns = async (places, topography) => {
    const sites = await saveSurvey(surveyAt(places, [10, 1, 0.1]));
    const { warnings, error } = await new Agent({ strike: 0, topography }).execute({ sites });
    return error ?? warnings.join().includes('The mesh is flat');
  };
  const gentle = LINE.map(([northM, eastM, elevationM]) => [northM, eastM, elevationM / 10]);
  expect([await warns(LINE, false), await warns(LINE, true), await warns(gentle, false)]).toEqual([true, false, false]);
});

test.each([[ModEMAgent], [Occam2DAgent], [Mare2DEMAgent]])(
  '%p follows relief that matters by default',
  async (Agent) => {
    const deckFor = async (places, topography) => {
      const sites = await saveSurvey(surveyAt(places, [10, 1, 0.1]));
      const { data, warnings } = await new Agent({ strike: 0, topography }).execute({ sites });
      return { deck: data.deck.$artifact, said: warnings.join() };
    };
    const rough = await deckFor(LINE);
    expect(rough).toEqual({
      deck: (await deckFor(LINE, true)).deck,
      said: expect.stringContaining('follows the ground'),
    });
    expect(rough.deck).not.toBe((await deckFor(LINE, false)).deck);

    const gentle = LINE.map(([northM, eastM, elevationM]) => [northM, eastM, elevationM / 10]);
    expect(await deckFor(gentle)).toEqual(await deckFor(gentle, false));
    const incomplete = LINE.map(([northM, eastM, elevationM], i) => [northM, eastM, i === 1 ? null : elevationM]);
    expect((await deckFor(incomplete)).said).toMatch(/The mesh is flat.*every station's elevation/);
  },
);

test('by default a sea covers a sea floor, and not a shore that is a few metres off', async () => {
  const lowestM = Math.min(...LINE.map(([, , elevationM]) => elevationM));
  const saidWithLowestAt = async (levelM) => {
    const places = LINE.map(([northM, eastM, elevationM]) => [northM, eastM, elevationM - lowestM + levelM]);
    return (await deckOf(surveyAt(places), {})).said;
  };
  expect(await saidWithLowestAt(-100)).toContain('under a sea');
  const level = LINE.map(([northM, eastM]) => [northM, eastM, -1000]);
  expect((await deckOf(surveyAt(level), {})).said).toContain('under a sea');
  expect(await saidWithLowestAt(-15)).not.toContain('under a sea');
});

test('cells that are coarse for the periods, and shared cells, are named', async () => {
  const { said } = await deckOf(surveyAt(LINE, [5000, 100, 1]), {
    cellSizeM: 2100,
    firstLayerM: 50,
    topography: false,
  });
  expect(said).toContain('Cells of 2100 m are too wide for the periods of 0.0002 to 0.01 s');
  expect(said).toContain('Layers of 50 m under the stations are too thick for the periods of 0.0002 s');
  expect(said).toContain('Sharing a cell of 2100 m');
  expect((await deckOf(surveyAt(LINE))).said).not.toMatch(/too wide|too thick|Sharing/);
});

test('a frequency that is masked at every station costs no other', async () => {
  const stations = surveyAt(LINE, [10, 1, 0.1]);
  for (const { values } of stations) for (const curve of Object.values(values)) curve[1] = null;
  const { written } = await deckOf(stations);
  expect([...new Set(written.data.map(({ frequency }) => frequency))]).toEqual([10, 0.1]);
});

describe('an elevation grid', () => {
  const slope = ({ northM, eastM }) => 900 + 0.05 * northM + 0.02 * eastM;
  const places = COAST.map(([northM, eastM]) => [northM, eastM, slope({ northM, eastM })]);
  const PRJ =
    'GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137,298.257223563]],PRIMEM["Greenwich",0],UNIT["Degree",0.0174532925199433]]';

  function gridFile({ change = (elevationM) => elevationM, centre = [140, -30], beside = { 'dem.prj': PRJ } } = {}) {
    const elevationAt = (longitude, latitude) => {
      const point = local.toMap({ longitude, latitude });
      return change(slope(point), point);
    };
    const text = asciiGrid({ centre, cell: 0.01, count: 26 }, elevationAt);
    return path.join(folderWith({ 'dem.asc': text, ...beside }), 'dem.asc');
  }
  const options = { cellSizeM: 1000, firstLayerM: 20 };

  test("that has the sea's surface for its floor asks for a review, unless no sea is wanted", async () => {
    const topography = gridFile({ change: (elevationM, { northM }) => (northM < -8000 ? 0 : elevationM) });
    const deck = await deckOf(surveyAt(places), { ...options, topography, sea: true });
    expect(deck.status).toBe('needs_review');
    expect(deck.said).toMatch(/exactly at sea level.*The model has no sea/s);
    expect((await deckOf(surveyAt(places), { ...options, topography, sea: false })).status).toBe('success');
  });

  test('lies the right way under a turned mesh, and its edge is said', async () => {
    const deck = await deckOf(surveyAt(places), { ...options, strike: 90, topography: gridFile() });
    // x is east and y south.
    expect(Math.abs(deck.groundAt({ xM: 3000, yM: -4000 }) - slope({ northM: 4000, eastM: 3000 }))).toBeLessThan(50);
    expect(deck.said).toMatch(/dem.asc does not cover the mesh.* none of them between stations/);
    expect(deck.status).toBe('success');
  });

  test.each([
    ['lies high', (elevationM) => elevationM + 200, "disagrees with the stations' elevations, typically by 200"],
    [
      'has a hole',
      (elevationM, at) => (Math.hypot(at.northM, at.eastM) < 3000 ? null : elevationM),
      'of them among the stations',
    ],
    [
      'misses stations',
      (elevationM, at) => (at.northM > 4000 ? null : elevationM),
      'has no elevation at these stations: S',
    ],
  ])('that %s asks for a review', async (_, change, words) => {
    const deck = await deckOf(surveyAt(places), { cellSizeM: 2000, topography: gridFile({ change }) });
    expect(deck.said).toContain(words);
    expect(deck.status).toBe('needs_review');
  });

  const inFeet = (elevationM) => elevationM / 0.3048;
  const asDepth = (elevationM) => -elevationM;
  const vertical = (direction, unit) =>
    `${PRJ},VERTCS["V",VDATUM["Unknown"],PARAMETER["Vertical_Shift",0.0],PARAMETER["Direction",${direction}],UNIT[${unit}]]`;
  const KEYED = 'Projection GEOGRAPHIC\nDatum WGS84\nUnits DD\n';

  test.each([
    ['feet, by its .prj', inFeet, vertical('1.0', '"Foot",0.3048'), {}],
    ['depths, by its .prj', asDepth, vertical('-1.0', '"Meter",1.0'), {}],
    ['feet, by an old .prj', inFeet, `${KEYED}Zunits FEET\n`, {}],
    ['decimetres, by an old .prj', (elevationM) => 10 * elevationM, `${KEYED}Zunits 10\n`, {}],
    ['feet, by the option', inFeet, PRJ, { topographyUnit: 'ft' }],
    ['depths, by the option', asDepth, PRJ, { topographyPositive: 'down' }],
    ['feet, by its .prj, in a system given apart', inFeet, vertical('1.0', '"Foot",0.3048'), { topographyCrs: 4326 }],
  ])('of %s gives heights in metres', async (_, change, prj, given) => {
    const topography = gridFile({ change, beside: { 'dem.prj': prj } });
    const deck = await deckOf(surveyAt(places), { ...options, ...given, topography });
    expect(Math.abs(deck.groundAt({ xM: 4000, yM: 3000 }) - slope({ northM: 4000, eastM: 3000 }))).toBeLessThan(50);
    expect(deck.status).toBe('success');
  });

  test.each([
    ['heights in ft', inFeet],
    ['depths in m', asDepth],
    ['depths in ft', (elevationM) => asDepth(inFeet(elevationM))],
  ])('that holds %s and does not say so is found out by the stations', async (words, change) => {
    const { error, errorFixHint } = await deckOf(surveyAt(places), { topography: gridFile({ change }) });
    expect(error).toContain(`dem.asc seems to hold ${words}`);
    expect(errorFixHint).toContain('topographyUnit');
  });

  describeGdal('as a GeoTIFF', () => {
    function tiffOf(change, args, program = 'gdal_translate') {
      const from = gridFile({ change });
      gdal(program, [...args, from, `${from}.tif`]);
      return `${from}.tif`;
    }
    const unmeasured = surveyAt(places.map(([northM, eastM]) => [northM, eastM, null]));
    const MAP_IN_FEET = ['-t_srs', '+proj=laea +lat_0=-29 +lon_0=139 +datum=WGS84 +units=ft', '-r', 'bilinear'];

    test.each([
      ['of US feet', inFeet, ['-a_srs', 'EPSG:4326+6360']],
      ['of depths', asDepth, ['-a_srs', 'EPSG:4326+5715']],
      ['of depths in feet', (elevationM) => asDepth(inFeet(elevationM)), ['-a_srs', 'EPSG:4326+6358']],
      [
        'of scaled integers',
        (elevationM) => 10 * (elevationM - 100),
        ['-ot', 'Int16', '-a_scale', 0.1, '-a_offset', 100],
      ],
      ['whose pixels are points', undefined, ['-mo', 'AREA_OR_POINT=Point']],
    ])('%s needs no station to tell', async (_, change, args) => {
      const deck = await deckOf(unmeasured, { ...options, topography: tiffOf(change, args) });
      expect(Math.abs(deck.groundAt({ xM: 4000, yM: 3000 }) - slope({ northM: 4000, eastM: 3000 }))).toBeLessThan(50);
    });

    test('on a map in feet needs its unit, unless the stations show metres', async () => {
      const topography = tiffOf(undefined, MAP_IN_FEET, 'gdalwarp');
      expect((await deckOf(unmeasured, { ...options, topography })).errorFixHint).toContain('topographyUnit');
      expect((await deckOf(surveyAt(places), { ...options, topography })).status).toBe('success');
    });
  });

  test('of another place is refused', async () => {
    const { error } = await deckOf(surveyAt(places), { topography: gridFile({ centre: [141, -30] }) });
    expect(error).toContain('has an elevation at none of the stations');
  });

  test('with no .prj needs its system to be stated, and serves stations with no elevation', async () => {
    const stations = surveyAt(places.map(([northM, eastM]) => [northM, eastM, null]));
    const topography = gridFile({ beside: {} });
    expect((await deckOf(stations, { topography })).errorFixHint).toContain('topographyCrs');
    expect((await deckOf(stations, { topography, topographyCrs: 4326 })).error).toBeNull();
    expect((await deckOf(stations, { topography: true })).error).toContain("needs every station's elevation");
  });
});
