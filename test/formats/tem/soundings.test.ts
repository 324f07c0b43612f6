import fc from 'fast-check';
import { readTemSoundings } from '../../../src/formats/tem/soundings';
import { usableGates } from '../../../src/mt/tem/sounding';
import { expectClose, sourceOf } from '../../support/data';

const readAll = (files) => readTemSoundings(Object.entries(files).map(([name, text]) => sourceOf(name, text, false)));
const read = async (text, name = 'a.usf') => (await readAll({ [name]: text })).soundings[0];

const usf = (keywords, rows = 'TIME, VOLTAGE\n1e-4, 2e-6\n2e-4, 5e-7') =>
  ['//USF: Universal Sounding Format', '//END', ...Object.entries({ ARRAY: 'CENTRAL LOOP TEM', LOOP_SIZE: '40, 50', VOLTAGE_UNITS: 'V/AM2', ...keywords }).map(([key, value]) => `/${key}: ${value}`), '/END', rows, '/END'].join('\n'); // prettier-ignore

describe('USF', () => {
  test.each([
    [{}, 2e-6],
    [{ VOLTAGE_UNITS: 'uV/AM2' }, 2e-12],
    [{ VOLTAGE_UNITS: 'V/M2', CURRENT: 4 }, 5e-7],
    [{ VOLTAGE_UNITS: 'V', CURRENT: 4, COIL_SIZE: 100 }, 5e-9],
    [{ VOLTAGE_UNITS: 'V/AMP', ARRAY: 'COINCIDENT LOOP TEM', CURRENT: 4 }, 1e-9],
    [{ LOOP_TURNS: 2, FIELD_SHIFT_FACTOR: 1.04 }, 1.04e-6],
  ])('with %j is read in V/(A·m²)', async (keywords, voltage) => {
    expectClose((await read(usf(keywords))).gates[0].voltage, voltage, 1e-9, 0);
  });

  test('counts times from the end of the ramp, unless it describes its waveform', async () => {
    const timeOf = async (more) => (await read(usf({ RAMP_TIME: 1e-5, TIME_DELAY: 1e-6, ...more }))).gates[0].timeS;
    expectClose([await timeOf({}), await timeOf({ TX_TURNONTIME: 99999 })], [1.01e-4, 0.91e-4], 1e-9, 0);
  });

  test.each([
    ['ERROR_BAR', 4e-8],
    ['ERROR_BAR', 2],
    ['ST_DEV', 4e-8],
  ])('has errors as %s of %d', async (column, error) => {
    const { gates } = await read(usf({}, `INDEX,\tTIME,\tVOLTAGE\t${column}\n1, 1e-4, 2e-6, ${error}`));
    expectClose(gates[0].error, 4e-8, 1e-9, 0);
  });

  test.each([
    [{ EPSG: 4326, LOCATION: '111.0, 27.1, 5' }, { latitude: 27.1, longitude: 111 }],
    [{ EPSG: 32649, LOCATION: '500000, 0, 5' }, { latitude: expect.closeTo(0), longitude: expect.closeTo(111) }],
    [{ LOCATION: '500000.5, 3000000.5, 5' }, { latitude: null, grid: { eastingM: 500000.5, northingM: 3000000.5 } }],
    [{ EPSG: 4326, LOCATION: '99999, 99999, 99999' }, { latitude: null, longitude: null }],
  ])('with %j has its place', async (keywords, place) => {
    expect(await read(usf(keywords))).toMatchObject(place);
  }); // prettier-ignore

  test('stacks its sweeps, without noise sweeps, bad gates, saturation, or what has sunk into the noise', async () => {
    const sweep = (isNoise, gain) =>
      `/SWEEP_IS_NOISE: ${isNoise}\nTIME, VOLTAGE, QUALITY\n${[9, 9, 5, 3, 2, 0.02, -0.05].map((v, i) => `${i + 1}e-4, ${gain * v}e-6, ${Number(i !== 3)}`).join('\n')}\n/END\n`; // prettier-ignore
    const gates = usableGates(await read(usf({}, sweep(0, 1) + sweep(1, 7) + sweep(0, 3))));
    expectClose(gates.map(({ timeS, voltage }) => [timeS, voltage]), [[3e-4, 1e-5], [5e-4, 4e-6]], 1e-9, 0); // prettier-ignore
  });

  test('may hold several soundings', async () => {
    const { soundings } = await readAll({
      'a.usf': `${usf({ SOUNDING_NAME: 'A', LOCATION: '1.5001, 2.5' })}\n${usf({})}`,
    });
    expect(soundings).toMatchObject([{ name: 'A', latitude: 2.5 }, { name: 'a_2', latitude: null }]); // prettier-ignore
  });

  test.each([
    [usf({ VOLTAGE_UNITS: 'OHM-M' }), /line 5: \/VOLTAGE_UNITS is 'OHM-M'/],
    [usf({ VOLTAGE_UNITS: 'V/AMP' }), /no \/COIL_SIZE/],
    [usf({ ARRAY: 'SCHLUMBERGER' }), /line 3: the array 'SCHLUMBERGER' is not read/],
    [usf({ POINTS: 3 }), /2 gates follow, but \/POINTS is 3/],
    [usf({ EPSG: 2193, LOCATION: '1570000, 5180000' }), /a\.usf, line 6: .*EPSG 2193/],
  ])('is refused with its cause', async (text, message) => {
    await expect(read(text)).rejects.toThrow(message);
  });
});

const ZONGE = `\\ TEMAVG 7.77
$ TEM: Array=In Loop (Central Loop)
$ TEM: TXramp= 450.0 us
$ TEM: TXdx=  100.0 m
$ TEM: TXdy=  100.0 m
$ TEM: TXarea=20000 m^2
$ TEM: RXarea= 10000 m^2
skp     Tx   Station  Freq Cmp Amps Win Time   Magnitude  RampAppRes    Depth     %Mag
\\-++-------++
 2 1.       100.         16 Hz 10.00  1 .05832  7.0000e+4  2.6955e+1  3.5106e+1    2.0
 1 1.       100.         16 Hz 10.00  2 .08883  6.0000e+4  2.0721e+1  3.7989e+1    0.0
 2 1.       100.         16 Hx 10.00  1 .05832  1.0000e+3  2.6955e+1  3.5106e+1    0.0
 2 1.       120.         16 Hz 10.00  1 .05832  6.0000e+4  2.9646e+1  3.6816e+1    0.0
`;

test("Zonge's averages are in µV/A, and take their places from the station file of their own line", async () => {
  const files = {
    'L1.AVG': ZONGE,
    'L2.AVG': ZONGE,
    'L1.stn': 'dot,e,n,h\n100,500,700,1\n120,520,700,1',
    'L1.LOG': 'x',
  };
  const { soundings } = await readAll(files);
  expect(soundings.map(({ name, grid }) => [name, grid?.eastingM])).toEqual([['100', 500], ['120', 520], ['100', undefined], ['120', undefined]]); // prettier-ignore
  const gate = { timeS: 5.832e-5, rampS: 4.5e-4, repetitionHz: 16, voltage: 3.5e-6, error: 7e-8 };
  expectClose(soundings[0].gates, [gate], 1e-9, 0);
});

test('a table gives back its gates in any units', async () => {
  const units = fc.record({
    time: fc.constantFrom(['s', 1], ['ms', 1e-3], ['µs', 1e-6]),
    voltage: fc.constantFrom(['V/Am2', 1], ['µV/(A·m²)', 1e-6], ['nV/Am^2', 1e-9]),
    delimiter: fc.constantFrom(',', ';', '\t'),
    timeS: fc.double({ min: 1e-6, max: 1, noNaN: true }),
  });
  const property = fc.asyncProperty(units, async ({ time, voltage, delimiter, timeS }) => {
    const rows = [
      ['Station', `Time (${time[0]})`, `dBdt (${voltage[0]})`, 'error (%)', 'loop (m)', 'array'],
      ['A', (timeS / time[1]).toExponential(), (3e-7 / voltage[1]).toExponential(), 5, 50, 'coincident'],
    ];
    const sounding = await read(rows.map((row) => row.join(delimiter)).join('\n'), 'a.csv');
    expect(sounding).toMatchObject({ name: 'A', loop: { sidesM: [50, 50], receiver: 'coincident' } });
    expectClose(sounding.gates, [{ timeS, rampS: 0, voltage: 3e-7, error: 1.5e-8 }], 1e-9, 0);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test('a table with no unit is refused, and one bad file costs only itself', async () => {
  const bad = 'time (s),voltage,loop\n1e-4,2e-6,50';
  await expect(read(bad, 'a.csv')).rejects.toThrow(/the heading 'voltage' has no unit/);
  const { soundings, findings } = await readAll({ 'a.csv': bad, 'b.usf': usf({}) });
  expect([soundings.length, findings[0].code]).toEqual([1, 'file_skipped']);
});

test("a table's turns, second side and turn-off time are read, and a name holds for the rows below it", async () => {
  const heading = 'name,Loop (m),Loop y (m),Tx turns,Turn-off time (us),time (s),voltage (V/Am2)';
  const sounding = await read(`${heading}\nA,70,140,2,50,1e-4,2e-6\n,,,,,2e-4,1e-6`, 'a.csv');
  expect(sounding.loop.sidesM).toEqual([70, 140]);
  expectClose(
    sounding.gates.map(({ voltage, rampS }) => [voltage, rampS]),
    [
      [1e-6, 5e-5],
      [5e-7, 5e-5],
    ],
    1e-9,
    0,
  );
  await expect(
    read(`${heading.replace('Tx turns', 'Number of turns')}\nA,70,140,2,50,1e-4,2e-6`, 'a.csv'),
  ).rejects.toThrow(/would be ignored/);
});

test.each([-3e-7, 99999])('one gate of %d costs only itself', async (bad) => {
  const rows = Array.from({ length: 10 }, (_, i) => `${i + 1}e-4, ${i === 1 ? bad : 1e-6 / (i + 1) ** 2}, 3`);
  expect(usableGates(await read(usf({}, `TIME, VOLTAGE, ERROR_BAR\n${rows.join('\n')}`)))).toHaveLength(9);
});
