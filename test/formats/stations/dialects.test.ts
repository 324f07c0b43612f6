/** Other instances of the kinds in test/fixtures/more-quirks, and the cases that look like them and are not. */
import { readFileSync } from 'node:fs';
import { readFieldFiles } from '../../../src/formats/stations/survey';
import { inWords } from '../../../src/mt/finding';
import { range } from '../../../src/mt/numerics/arrays';
import { expectClose, fixture, sourceOf } from '../../support/data';
import { EVERY_FORMAT } from '../samples';

const quirk = (name) => readFileSync(fixture('more-quirks', name), 'utf8');

async function read(files, options) {
  const sources = Object.entries(files).map(([name, text], i) => sourceOf(name, text, i === 0));
  const { stations, warnings, findings } = await readFieldFiles(sources, options);
  return { ...stations[0], findings, warnings: warnings.join('\n') };
}

function changed(text, from, to) {
  const result = text.replace(from, to);
  expect(result).not.toBe(text);
  return result;
}

describe('EDI', () => {
  const edi = (blocks) => `>HEAD\nDATAID=A\n>=MTSECT\n>FREQ //2\n10 1\n${blocks}\n>END\n`;
  const skewed = quirk('edi-skewed-dipoles.edi');

  test('the variances of the two parts give one error', async () => {
    const { errors } = await read({ 'a.edi': edi('>ZXYR\n3 3\n>ZXYI\n4 4\n>ZXYR.VAR\n1 9\n>ZXYI.VAR\n7 9') });
    expectClose(errors.xy, [2, 3]);
  });

  // 10 % in resistivity is 5 % in |Z|, and 2.86° in phase.
  test.each([
    ['decades, beside phase errors', '0.04343 0.04343\n>PHSXY.ERR\n2 2'],
    ['ohm·m, beside phase errors', '50 5\n>PHSXY.ERR\n2 2'],
    ['decades alone', '0.04343 0.04343'],
    ['ohm·m alone', '50 5'],
  ])('resistivity errors in %s are a tenth', async (_, errorBlocks) => {
    const { values, errors } = await read({
      'a.edi': edi(`>RHOXY\n500 50\n>PHSXY\n45 45\n>RHOXY.ERR\n${errorBlocks}`),
    });
    const relative = errors.xy.map((error, i) => error / Math.hypot(...values.xy[i]));
    expectClose(relative, [0.05, 0.05], 1e-3);
  });

  // Read alone, the yx errors would pass for 3 % in ohm·m.
  test('a file has one unit of resistivity error, and a warning says how it was judged', async () => {
    const curve = (name, rho) => `>RHO${name}\n${rho} ${rho}\n>PHS${name}\n45 45\n>RHO${name}.ERR\n0.04343 0.04343`;
    const { values, errors, warnings } = await read({ 'a.edi': edi(`${curve('XY', 20)}\n${curve('YX', 1.5)}`) });
    expectClose(errors.yx[0] / Math.hypot(...values.yx[0]), 0.05, 1e-3);
    expect(warnings).toContain('in decades, by their size alone');
  });

  test('a comment may follow numbers', async () => {
    const { values } = await read({ 'a.edi': edi('>ZXYR //2 !real!\n3 5 !to 1 Hz!\n>ZXYI\n4 6 ! 7') });
    expect(values.xy.flat()).toEqual([3, 4, 5, 6]);
  });

  test('a value too many among the impedances is still an error', async () => {
    await expect(read({ 'a.edi': edi('>ZXYR\n3 3 3\n>ZXYI\n4 4') })).rejects.toThrow('>ZXYR holds 3 values');
  });

  test('skewed dipoles are also known by their ends alone, or their azimuths alone', async () => {
    const { values } = await read({ 'a.edi': skewed });
    for (const part of [/(?<=Y2=\S+) AZM=\S+/g, / X=-?\d+\.\d{3}.*?Y2=\S+/g]) {
      expectClose((await read({ 'a.edi': changed(skewed, part, '') })).values, values, 1e-3);
    }
  });

  test("the dipoles' ends count where both have the placeholder AZM=0", async () => {
    const { values } = await read({ 'a.edi': changed(skewed, /(?<=Y2=\S+) AZM=\S+/g, ' AZM=0.0') });
    expectClose(values.xx[0], [26.605, 9.1611], 1e-3);
  });

  test("a section's dipoles are those that it names, and not the first in the file", async () => {
    const withOthers = changed(skewed, '>EMEAS', '>EMEAS ID=9.001 CHTYPE=EX AZM=20\n>EMEAS');
    const { values } = await read({ 'a.edi': changed(withOthers, 'NFREQ=5', 'NFREQ=5\nEX=3.001') });
    expectClose(values.xx[0], [26.605, 9.1611], 1e-3);
  });

  // The coil at 120° records Hy cos 30° − Hx sin 30°.
  test('a skewed coil is allowed for beside straight dipoles', async () => {
    const straight = changed(changed(skewed, /EX X=.*/, 'EX AZM=0'), /EY X=.*/, 'EY AZM=90');
    const { values } = await read({ 'a.edi': changed(straight, 'AZM=90.0', 'AZM=120') });
    expectClose([values.xx[0][0], values.xy[0][0]], [60.56922 - 163.4775 / 2, (163.4775 * Math.sqrt(3)) / 2]);
  });

  test.each([
    ['AZM=-14.0', 'AZM=0.0', 'give different directions'],
    [/EX X=.*/, 'EX AZM=180', '45° or more off its axis'],
  ])('a direction that is given and not believed gets a warning', async (from, to, warning) => {
    expect((await read({ 'a.edi': changed(skewed, from, to) })).warnings).toContain(warning);
  });

  test.each([
    ['have no length', /CHTYPE=(E.).*/g, 'CHTYPE=$1 X=0 Y=0 X2=0 Y2=0'],
    ['both say 0°', /CHTYPE=(E.).*/g, 'CHTYPE=$1 AZM=0'],
    ['say one direction by their ends and another by AZM', 'AZM=-14.0', 'AZM=0.0'],
    ['were allowed for by the writer', /ROT=NONE/g, 'ROT=NORTH'],
  ])('the values stay as they are where the dipoles %s', async (_, from, to) => {
    expect((await read({ 'a.edi': changed(skewed, from, to) })).values.xx[0]).toEqual([60.56922, 37.743]);
  });
});

describe('J', () => {
  const text = quirk('j-azimuth-after-name.j');

  test('a number that is not the stated azimuth stays in the name, with a warning', async () => {
    const { id, rotation, warnings } = await read({ 'a.j': changed(text, 'BNP64  -25', 'Site 12') });
    expect([id, rotation[0]]).toEqual(['Site 12', -25]);
    expect(warnings).toContain('part of the name');
  });

  const withAzimuth = (value) => changed(text, /(?<=>AZIMUTH\s*=).*/, value);

  test.each(['-25 deg', '-25\0\0', '-25.04', '335', '-999.', 'None'])(
    'AZIMUTH = %j leaves x at −25°',
    async (value) => {
      const { id, rotation } = await read({ 'a.j': withAzimuth(value) });
      expect([id, Math.round(rotation[0] + 360) % 360]).toEqual(['BNP64', 335]);
    },
  );

  test('an azimuth that is no number is an error, and not north', async () => {
    await expect(read({ 'a.j': withAzimuth('N25W') })).rejects.toThrow(/a\.j, line \d: AZIMUTH is 'N25W'/);
  });

  test('an elevation of −999 is missing, and one that is no number gets a warning', async () => {
    expect((await read({ 'a.j': changed(text, '1232', '-999.') })).elevation).toBeNull();
    const { warnings, findings } = await read({ 'a.j': changed(text, '1232', '12E') });
    expect(warnings).toContain("'12E' is not an elevation. The elevation is not used. Correct it");
    expect(findings.map((finding) => inWords(finding, ['text', 'detail'])).join()).not.toContain('Correct it');
  });

  test('a first block whose name is damaged is an error, and is not passed over', async () => {
    await expect(read({ 'a.j': changed(text, 'ZXX', 'Z?X') })).rejects.toThrow('in no block with a known name');
  });

  test('a rejected phase alone removes the value, and the warning counts it', async () => {
    const rejected = changed(quirk('j-negative-weight-rho.j'), '-1.00  -1.00', '1.00  -1.00');
    const { values, warnings } = await read({ 'a.j': rejected });
    expect(values.xy[2]).toBeNull();
    expect(warnings).toContain('1 values that were rejected');
  });
});

test('of two estimates at one period, a Z file gives the one with the smaller errors', async () => {
  const text = quirk('z-period-twice.zss');
  const secondIsBetter = changed(text, /1\.38771E\+03(?![^]*1\.38771E\+03)/, '1.00000E+02');
  const { frequencies, values } = await read({ 'a.zss': secondIsBetter });
  expect(frequencies).toHaveLength(5);
  expect(values.xy[2]).toEqual([68.1541, 62.3366]);
});

describe('Z', () => {
  const text = quirk('z-channel-name-suffix.zss');

  test.each(['KEY  $1KEY', 'HEX  HEX$1', 'KPG  $1 01', 'Q01$1Q01'])('channels may be named as in %s', async (name) => {
    const { values } = await read({ 'a.zss': changed(text, /KPG {2}(..)A07/g, name) });
    expect(values.yx[0]).toEqual([-90.019, -102.71]);
  });

  test.each([
    ['', null],
    ['10 12 28 S 48 51 40 W', null],
    ['-10.208-148.861', -148.861],
  ])('the declination holds beside the position %j', async (position, expected) => {
    const { rotation, longitude } = await read({
      'a.zss': changed(text, /coordinate.*/, `coordinate ${position} declination 7.5`),
    });
    expect([rotation[0], longitude]).toEqual([7.5, expected]);
  });
});

describe('Zonge', () => {
  const avg = quirk('avg-stn-lists-electrodes.avg');

  test('a station lies halfway between its electrodes', async () => {
    const { grid } = await read({ 'a.avg': avg, 'a.stn': quirk('avg-stn-lists-electrodes.stn') });
    expect(grid).toEqual({ eastingM: 412_096, northingM: 5_120_072 });
  });

  test('a station file that cannot be read is named, and costs only the positions', async () => {
    const { values, grid, warnings } = await read({ 'a.avg': avg, 'a.stn': 'station,easting,northing\n120,far,away' });
    expect(values.xy).toHaveLength(4);
    expect(grid).toBeUndefined();
    expect(warnings).toContain('a.stn, line 2');
  });

  test('an extra column is refused where unknown headings could have run together', async () => {
    const text = changed(quirk('avg-unnamed-last-column.avg'), 'Amps', 'AmpsGain');
    await expect(read({ 'a.avg': text })).rejects.toThrow('this row has 18 values');
  });

  test('the form with commas may have an unnamed last column too', async () => {
    const { values } = await read({ 'a.avg': changed(avg, /^1, 1,.*/gm, '$&, 0.0') });
    expect(values).toEqual((await read({ 'a.avg': avg })).values);
  });

  test('phases are in the unit that the file states', async () => {
    const withUnit = (unit) => ({ 'a.avg': changed(changed(avg, '=mrad', `=${unit}`), '782.3', '45') });
    const [re, im] = (await read(withUnit('deg'))).values.xy[0];
    expectClose(im / re, 1);
    await expect(read(withUnit('grad'))).rejects.toThrow("Unit.Phase is 'grad'");
  });

  test('a station file is named beside the stations that it lacks', async () => {
    const { warnings } = await read({ 'a.avg': avg, 'a.stn': 'station,easting,northing\n120,412096,5120072' });
    expect(warnings).toContain('a.stn has no position for 160, 200.');
  });

  test('one bad row of a station file costs no other station its position', async () => {
    const stn = changed(quirk('avg-stn-lists-electrodes.stn'), '412176.0', '4I2176.0');
    const { grid, warnings } = await read({ 'a.avg': avg, 'a.stn': stn });
    expect(grid).toEqual({ eastingM: 412_096, northingM: 5_120_072 });
    expect(warnings).toMatch(/a\.stn, line 5: .*That row is not used.*a\.stn has no position for 200\./s);
  });

  test('z up reverses the elements that have one y in them', async () => {
    const files = { 'a.avg': quirk('avg-remote-components.avg') };
    const down = (await read(files)).values;
    const up = (await read(files, { zongeZUp: true })).values;
    const reversed = (curve) => curve.map(([re, im]) => [-re, -im]);
    expect(up).toEqual({ ...down, xy: reversed(down.xy), yx: reversed(down.yx) });
  });
});

test.each(Object.entries(EVERY_FORMAT).filter(([, text]) => text.includes('-30.5')))(
  'a latitude that cannot be read costs a %s file its position, and nothing else',
  async (_, text) => {
    const whole = await read({ 'a.dat': text });
    const broken = await read({ 'a.dat': text.replaceAll('-30.5', '-130.5') });
    expect([broken.latitude, broken.longitude]).toEqual([null, null]);
    expect(broken.values).toEqual(whole.values);
    expect(broken.warnings).toMatch(/^No position for .*\na\.dat: .*'-130\.5\d*' is not a latitude/);
  },
);

test("the prose of a survey's XML metadata is no table", async () => {
  const xml =
    '<?xml version="1.0"?>\n<abstract>\nAt long periods the phase and resistivity of all periods\n</abstract>';
  const { warnings } = await read({ 'a.edi': EVERY_FORMAT.EDI, 'survey.xml': xml });
  expect(warnings).toContain('Not transfer functions, and so not read: survey.xml');
});

test("a table may give a station's position on any of its rows", async () => {
  const table = 'station,latitude,longitude,frequency,zxy_re,zxy_im\nA,,,10,1,1\nA,-30.5,140,1,1,1';
  expect(await read({ 'a.csv': table })).toMatchObject({ latitude: -30.5, longitude: 140 });
});

describe('a file that is past a limit is refused before its later rows are read', () => {
  const table = (heading, nRows, rowAt) => [heading, ...range(nRows).map(rowAt), '"never closed'].join('\n');

  test.each([
    ['20000 stations', 'station,frequency,zxy_re,zxy_im', 21_000, (i) => `S${i},10,1,1`],
    ['5000 frequencies', 'frequency,zxy_re,zxy_im', 5100, (i) => `${i + 1},1,1`],
    ['20000 stations', 'Station Freq Comp Ephz Resistivity Phase', 21_000, (i) => `${i} 10 ExHy 1 100 700`],
  ])('%s, under %s', async (limit, heading, nRows, rowAt) => {
    await expect(read({ 'a.dat': table(heading, nRows, rowAt) })).rejects.toThrow(`more than the limit of ${limit}`);
  });

  test('40000 rows of positions', async () => {
    const rows = table('station,lat,lon', 40_001, (i) => `S${i},1,2`);
    const coordinates = sourceOf('b.csv', rows);
    await expect(read({ 'a.edi': EVERY_FORMAT.EDI }, { coordinates })).rejects.toThrow('limit of 40000 rows');
  });
});
