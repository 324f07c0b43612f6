import { MTLoaderAgent, readSurvey } from 'mtflow';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { dataOf, describeField, expectClose, field, fileWith, folderWith, synthetic } from '../../support/data';
import { scratch } from '../../support/drive.cjs';
import { quirk, stationsOf } from '../surveys';

const load = (input) => new MTLoaderAgent().execute(input);

test('a missing path, an empty folder and a folder of unreadable files are three errors, each with a fix', async () => {
  const results = await Promise.all(
    [path.join(scratch(), 'no'), scratch(), folderWith({ 'a.edi': 'x', 'b.edi': '' })].map((given) =>
      load({ path: given }),
    ),
  );
  expect(results.map(({ error }) => error)).toEqual(
    [/does not exist/, /holds no files/, /None of the 2 data files could be read/].map((text) =>
      expect.stringMatching(text),
    ),
  );
  const hints = results.map(({ errorFixHint }) => errorFixHint);
  expect([...new Set(hints)]).toEqual(Array(3).fill(expect.stringMatching(/.{21}/s)));
});

test('one bad file is skipped with its cause and asks for a review; a stray file does not', async () => {
  const files = { 'a.edi': quirk('plain'), 'notes.txt': 'rain', '.DS_Store': '\0' };
  expect(await load({ path: folderWith(files) })).toMatchObject({
    status: 'success',
    warnings: [expect.stringContaining('notes.txt')],
  });
  const folder = folderWith({ ...files, 'b.edi': quirk('bad-short-block') });
  expect(await load({ path: folder })).toMatchObject({
    status: 'needs_review',
    data: { nStations: 1, skipped: [{ file: 'b.edi', error: expect.stringContaining('line 22') }] },
  });
  expect((await load({ path: folder, exclude: 'b' })).status).toBe('success');
});

test('a list, a glob, include and exclude choose the stations', async () => {
  const folder = synthetic('profile-clean');
  const names = async (input) => (await dataOf(new MTLoaderAgent(), input)).stationNames;
  expect(await names({ path: ['S10.edi', 'S02.edi'].map((file) => path.join(folder, file)) })).toEqual(['S02', 'S10']);
  expect(await names({ path: path.join(folder, 'S2*.edi'), exclude: ['S21', 'S24.edi'] })).toEqual([
    'S20',
    'S22',
    'S23',
  ]);
  expect(await load({ path: folder, include: 's0[12],S99' })).toMatchObject({
    status: 'needs_review',
    data: { stationNames: ['S01', 'S02'] },
    warnings: expect.arrayContaining([expect.stringContaining('S99')]),
  });
});

test('files of one name and identifier in two folders are two stations, said to be at one place', async () => {
  const root = scratch();
  for (const line of ['L1', 'L2']) {
    mkdirSync(path.join(root, line));
    writeFileSync(path.join(root, line, 'a.edi'), quirk('plain'));
  }
  const { data, warnings, status } = await load({ path: path.join(root, '**/*.edi') });
  expect(data.stationNames).toEqual(['a', 'L2_a']);
  expect(status).toBe('needs_review');
  expect(warnings.join()).toMatch(/at one place.*share an identifier/);
});

describe('a table of positions', () => {
  const folder = folderWith({ '007.edi': quirk('no-position'), 'b.edi': quirk('no-position') });
  const positions = async (table, more) =>
    (await stationsOf({ path: folder, coordinates: fileWith('p.csv', table), ...more })).map((s) => [
      s.latitude,
      s.longitude,
      s.elevation,
    ]);

  test.each([
    [
      'semicolons, decimal commas and a title',
      'Line 1\n\nSite;Lat (°);Long (°);Elev (m)\n7;-1,5;3,0;1.200,5\nB;-1,25;3,0;9\n;;;\n',
    ],
    ['tabs and D:M:S', 'name\tlatitude\tlongitude\theight\n007\t1°30\'00"S\t3:00:00\t1200.5\nb\t-1:15:00\t3\t9\n'],
    [
      'quotes and thousands',
      '\ufeff"station","lat","lon","elevation"\r\n"007","-1.5","3","1,200.5"\r\n"b.edi","-1.25","3","9"\r\n',
    ],
  ])('is read with %s', async (_, table) =>
    expect(await positions(table)).toEqual([
      [-1.5, 3, 1200.5],
      [-1.25, 3, 9],
    ]),
  );

  test('may be UTM, with a zone column or an EPSG code', async () => {
    const expected = [
      [0, 3, null],
      [0.00905, 3, null],
    ];
    expectClose(
      await positions('station,easting,northing,zone\n007,500000,0,31N\nb,500000,1000,31N\n'),
      expected,
      0,
      1e-5,
    );
    expectClose(await positions('station,x,y\n007,500000,0\nb,500000,1000\n', { utmZone: 32631 }), expected, 0, 1e-5);
  });

  test('names what it leaves unmatched, and puts nothing at 0°, 0°', async () => {
    const { status, warnings, data } = await load({
      path: folder,
      coordinates: fileWith('p.csv', 'station,lat,lon\n007,5,6\nzz,1,2\nb,0,0\n'),
    });
    expect(status).toBe('needs_review');
    expect(warnings.join()).toMatch(/has no position for b.*no station: zz/);
    expect((await readSurvey(data.sites))[1]).toMatchObject({ name: 'b', latitude: null });
  });
});

describeField('willy-l18 (needs ../shared)', () => {
  test('has its published figures', async () => {
    const { stationNames, summaryStats, qualityTable } = await dataOf(new MTLoaderAgent(), {
      path: field('willy-l18'),
    });
    expect(stationNames.slice(0, 5)).toEqual(['18-001A', '18-002U', '18-003A', '18-004A', '18-005U']);
    const published = {
      nStations: 28,
      nWithZ: 28,
      nWithCoords: 28,
      nWithTipper: 0,
      meanQcScore: 82.964,
      minQcScore: 81,
      medianNFreq: 53,
      globalTMinS: 9.615e-5,
      globalTMaxS: 0.99206,
    };
    expectClose(summaryStats, published, 1e-4);
    expect(Object.keys(qualityTable[0]).join()).toBe(
      'station,hasZ,hasTipper,hasCoords,nFreq,tMinS,tMaxS,snrProxy,qcScore',
    );
  });
});
