import { readFileSync } from 'node:fs';
import { writeEdi } from '../../../../src/formats/stations/edi/writer';
import { rotateSurvey } from '../../../../src/mt/processing/survey-rotation';
import { readChecked, expectClose, fixture, readText, sourceOf } from '../../../support/data';

const read = (text, options) => readChecked([sourceOf('a.edi', text)], options);
const quirk = (name) => readFileSync(fixture('silent-quirks', name), 'utf8');

/** A file at 5 and 20 Hz. Each block is one value for both, or a list. */
function edi({ head = '', info = '', definitions = '', ...blocks }) {
  const all = { FREQ: [20, 5], ZXYR: [60, 30], ZXYI: [80, 40], ZYXR: [-60, -30], ZYXI: [-80, -40], ...blocks };
  const lines = Object.entries(all).map(
    ([key, value]) => `>${key} //2\n${[value, value].flat().slice(0, 2).join(' ')}`,
  );
  return `>HEAD\nLAT=-30.5000\nLONG=20.2500\n${head}\n>INFO\n${info}\n>=DEFINEMEAS\n${definitions}\n>=MTSECT\n${lines.join('\n')}\n>END\n`;
}

/** The impedances above, which are those of 100 ohm·m, in another unit. */
const times = (factor) => ({
  ZXYR: [60 * factor, 30 * factor],
  ZXYI: [80 * factor, 40 * factor],
  ZYXR: [-60 * factor, -30 * factor],
  ZYXI: [-80 * factor, -40 * factor],
});

describe('impedances are held against the resistivities', () => {
  test.each([
    ['mV/km/nT', 1],
    ['ohms', 4e-4 * Math.PI],
    ['(V/m)/T', 1000],
  ])('those in %s come out as mV/km/nT', async (_, factor) => {
    const { stations, needsReview } = await read(edi({ ...times(factor), 'ZXY.VAR': (2 * factor) ** 2, RHOXY: 100 }));
    expectClose([stations[0].values.xy[0], stations[0].errors.xy[0]], [[60, 80], 2]);
    expect(needsReview).toBe(false);
  });

  test.each([
    ['by the formula for ohms', 100 / (4e-4 * Math.PI) ** 2],
    ['that no unit explains', 300],
  ])('resistivities %s leave the impedance alone, and ask for a review', async (_, rho) => {
    const { stations, needsReview, warnings } = await read(edi({ RHOXY: rho }));
    expect(stations[0].values.xy[0]).toEqual([60, 80]);
    expect([needsReview, warnings[0]]).toEqual([true, expect.stringContaining('times what its impedances give')]);
  });

  test('resistivities in other axes are compared in those', async () => {
    const blocks = { ZYXR: [-6, -3], ZYXI: [-8, -4], ZROT: 0, RHOROT: 90, RHOXY: 1 };
    expect((await read(edi(blocks))).needsReview).toBe(false);
  });

  test('a damaged block of resistivities does not cost the sounding', async () => {
    const { stations, warnings } = await read(edi({ RHOXY: 'x' }));
    expect(stations[0].values.xy[0]).toEqual([60, 80]);
    expect(warnings).toContainEqual(expect.stringContaining('passed over'));
  });
});

test.each([
  ['along the turned x', 30, [0.2, 0]],
  ['along the turned x, reversed', -150, [0.2, 0]],
  ['to the north', 0, [0.2 * Math.cos(Math.PI / 6), -0.1]],
  ['anywhere else', 77, [0.2 * Math.cos(Math.PI / 6), -0.1]],
])('with TROT 0 and ZROT 30, an arrow %s decides the axes of the tipper', async (_, arrowDeg, expected) => {
  const { values } = await readText(edi({ ZROT: 30, TROT: 0, TXR: 0.2, TXI: 0, TYR: 0, TYI: 0, INDANGR: arrowDeg }));
  expectClose([values.tx[0][0], values.ty[0][0]], expected);
});

test.each([
  ['Hx', [1, 0], true],
  ['Hy', [0, 1], true],
  ['Hy in turned axes', [0.5, 0.86603], true],
  ['no channel', [0.01, 0.99], false],
])('a tipper that is a copy of %s', async (_, [x, y], isCopy) => {
  const { values } = await readText(edi({ TXR: x, TXI: 0, TYR: y, TYI: 0 }));
  expect(values.ty[0]).toEqual(isCopy ? null : [y, 0]);
});

test('spectra without ROTSPEC are freed of the skew of their dipoles', async () => {
  const text = quirk('edi-spectra-without-rotspec.edi');
  const recorded = (await readText(text)).values;
  // Ey at 60° from x records Ex / 2 + Ey √3 / 2.
  const { values } = await readText(text.replace(/CHTYPE=EY.*/, 'CHTYPE=EY AZM=87'));
  const along = values.xy[0].map((part, k) => part / 2 + (values.yy[0][k] * Math.sqrt(3)) / 2);
  expectClose(along, recorded.yy[0], 1e-3);
});

test('sections from other sensors stay stations, though one is called a mean', async () => {
  const text = quirk('edi-mean-and-partial-sections.edi').replace('EX=4.1', 'EX=8.1');
  expect((await read(text)).stations).toHaveLength(3);
});

describe('two positions in one file', () => {
  test.each([
    ['a lost sign', 'REFLAT=30.5000 REFLONG=20.2500', true],
    ['minutes taken for decimals', 'REFLAT=-30:50:00 REFLONG=20:25:00', true],
    ['the same in D:M:S', 'REFLAT=-30:30:00 REFLONG=20:15:00', false],
    ['rounding', 'REFLAT=-30.5 REFLONG=20.3', false],
    ['a blank', 'REFLAT=0:00:00 REFLONG=0:00:00', false],
    ["the sensors' offset", 'REFLAT=-30.5090 REFLONG=20.2500\n>HMEAS ID=1 CHTYPE=HX X=1000 Y=0', false],
  ])('that differ by %s', async (_, definitions, isDoubted) => {
    const { stations, needsReview } = await read(edi({ definitions }));
    expect([stations[0].latitude, needsReview]).toEqual([-30.5, isDoubted]);
  });

  test('are settled by a table', async () => {
    const coordinates = sourceOf('places.csv', 'station,latitude,longitude\na,-30.5,20.25\n');
    const survey = await read(edi({ definitions: 'REFLAT=30.5000 REFLONG=20.2500' }), { coordinates });
    expect(survey.needsReview).toBe(false);
  });
});

describe('a declination', () => {
  const MAGNETIC = 'COORDINATE_SYSTEM=geomagnetic\nDECLINATION=12.5';

  test.each([
    ['is added to geomagnetic axes', { head: MAGNETIC, ZROT: 10 }, 22.5, false],
    ['is not added to geographic axes', { head: 'COORDINATE_SYSTEM=geographic\nDECLINATION=12.5' }, 0, false],
    ['is not added to angles that hold it', { head: MAGNETIC, ZROT: 12.5 }, 12.5, false],
    ['is not added to an export that says it was', { head: MAGNETIC, info: 'mtflow - Added a declination' }, 0, false],
    ["beside MTpy 1's default is doubted", { head: 'COORDINATE_SYSTEM=Geomagnetic North\nDECLINATION=12.5' }, 0, true],
    ["of None beside MTpy 1's default is nothing", { head: 'COORDSYS=Geomagnetic North\nDECLINATION=None' }, 0, false],
    [
      'is doubted where >INFO disagrees',
      { head: MAGNETIC, info: 'transfer_function.coordinate_system = geographic' },
      0,
      true,
    ],
    ['that is no angle is doubted', { head: 'COORDINATE_SYSTEM=geomagnetic\nDECLINATION=east' }, 0, true],
  ])('%s', async (_, parts, rotationDeg, isDoubted) => {
    const { stations, needsReview } = await read(edi(parts));
    expect([stations[0].rotation[0], needsReview]).toEqual([rotationDeg, isDoubted]);
  });

  test.each([MAGNETIC, 'COORDINATE_SYSTEM=Geomagnetic North\nDECLINATION=12.5'])(
    'counts once, through a rotation that is given it and an export: %j',
    async (head) => {
      const [{ after }] = rotateSurvey([await readText(edi({ head }))], 0, 12.5);
      const exported = writeEdi(after);
      expect(exported).not.toMatch(/geomagnetic/i);
      const { stations, needsReview } = await read(exported);
      expect([stations[0].rotation[0], needsReview]).toEqual([12.5, false]);
    },
  );
});
