import { placementComment } from '../../../../src/formats/solvers/modem/placement';
import { readModemData } from '../../../../src/formats/solvers/modem/reader';
import { IMPEDANCE } from '../../../../src/mt/survey/station';
import { rotateTo } from '../../../../src/mt/tensor/rotation';
import { buildArray } from '../../../../src/mt/volume/array-data';
import { between, fc } from '../../../support/arbitraries';
import { readChecked, expectClose, fixture, readFolder, readText, sourceOf, synthetic } from '../../../support/data';
import { local } from '../../../support/half-space';
import { EDI, expectRefusal } from '../../samples';

const read = (text) => readChecked([sourceOf('a.dat', text)]);
const SITE = 'A -30.5 20.25 0 0 0';

/** Rows at 10 Hz. One that does not start with its station is at `SITE`. */
function block(type, rows, { sign = '+', units = '[mV/km]/[nT]', angle = 0, origin = '0 0', comment = '' } = {}) {
  const lines = rows.map((row) => `0.1 ${Array.isArray(row) ? row.join(' ') : `${SITE} ${row}`}`);
  const nStations = new Set(lines.map((line) => line.split(' ')[1])).size;
  const header = [type, `exp(${sign}i\\omega t)`, units, angle, origin, `1 ${nStations}`].map((line) => `> ${line}`);
  return [`# ${comment}`, '# Period(s) Code', ...header, ...lines, ''].join('\n');
}

const OHMS = 4e-4 * Math.PI;
const FACTORS = { '[mV/km]/[nT]': 1, '[V/m]/[T]': 1000, '[V/m]/[A/m]': OHMS, Ohm: OHMS };

test('every unit and sign gives the same impedance, as a survey and in a run', async () => {
  const part = between(1, 500);
  const forms = fc.record({ units: fc.constantFrom(...Object.keys(FACTORS)), sign: fc.constantFrom('+', '-', '') });
  await fc.assert(
    fc.asyncProperty(part, part, forms, async (re, im, form) => {
      const factor = FACTORS[form.units];
      const sign = form.sign === '-' ? -1 : 1;
      const text =
        block('Off_Diagonal_Impedance', [`ZXY ${re * factor} ${sign * im * factor} ${2 * factor}`], form) +
        block('Full_Vertical_Components', [`TX 0.2 ${sign * 0.1} 0.03`], form);
      const { values, errors } = await readText(text);
      expectClose([values.xy, errors.xy, values.tx, errors.tx], [[[re, im]], [2], [[0.2, 0.1]], [0.03]]);
      const inRun = readModemData({ name: 'a.dat', text }).data.flatMap(({ observed, error }) => [observed, error]);
      expectClose(inRun, [[re, im], 2, [0.2, 0.1], 0.03]);
    }),
  );
});

const MINUS = { sign: '-' };
const PHASE = 53.130102;
test.each([
  ['2-D impedances', block('TE_Impedance', ['TE 30 -40 2'], MINUS) + block('TM_Impedance', ['TM -30 40 2'], MINUS)],
  [
    'resistivities',
    block('Off_Diagonal_Rho_Phase', ['RHOXY 50 4', `PHSXY ${PHASE} 1`, 'RHOYX 50 4', `PHSYX ${PHASE - 180} 1`]),
  ],
  [
    'folded phases in exp(-iwt), with the azimuths that ModEM writes',
    block(
      'Off_Diagonal_Rho_Phase',
      ['RHOXY 50 4', `PHSXY -${PHASE} 1`, 'RHOYX 50 4', `PHSYX -${PHASE} 1`].map((row) => `${row} 0 0 90 90`),
      MINUS,
    ),
  ],
  [
    '2-D resistivities',
    block('TE_Impedance', ['TE 30 -40 2'], MINUS) + block('Rho_Phs_TM', ['Rho_TM 50 4', `Phs_TM ${PHASE} 1`], MINUS),
  ],
  [
    'blocks with a transmitter',
    block('Full_Impedance', ['ZXY 30 40 2', 'ZYX -30 -40 2']).replace('> Full', '+ MT\n> Full'),
  ],
])('%s give both modes', async (_, text) => {
  const { stations, needsReview } = await read(text);
  const { values, errors } = stations[0];
  expectClose([values.xy, values.yx, errors.yx], [[[30, 40]], [[-30, -40]], [2]]);
  expect(needsReview).toBe(false);
});

describe('axes', () => {
  const rowsAt = (places, turnDeg) =>
    places.map(([northM, eastM], i) => {
      const { latitude, longitude } = local.toGeographic({ northM, eastM });
      const [cos, sin] = [Math.cos((turnDeg * Math.PI) / 180), Math.sin((turnDeg * Math.PI) / 180)];
      const [xM, yM] = [northM * cos + eastM * sin, eastM * cos - northM * sin];
      return [`S${i}`, latitude.toFixed(3), longitude.toFixed(3), xM, yM, 0, 'ZXY 30 40 2'];
    });
  const WIDE = [
    [0, 0],
    [20_000, 5000],
    [-9000, 30_000],
  ];

  test.each([
    ['the orientation', rowsAt(WIDE, 0), { angle: 25 }, 25, false],
    ["MTpy 1's comment", rowsAt(WIDE, 40), { comment: 'data rotated 40.0_deg clockwise from N' }, 40, false],
    ["MTpy 2's comment and orientation", rowsAt(WIDE, 40), { angle: 40, comment: 'data rotated 40.0_deg' }, 40, false],
    ["a row's own azimuth", ['ZXY 30 40 2 10'], { angle: 25 }, 35, false],
    ['the stations of a turned mesh', rowsAt(WIDE, -30), {}, -30, true],
    ["nothing, on a UTM grid's north", rowsAt(WIDE, 2), {}, 0, false],
    ['an orientation of 360', rowsAt(WIDE, -30), { angle: 360 }, 0, false],
  ])('come from %s', async (_, rows, form, angleDeg, isDoubted) => {
    const { stations, needsReview } = await read(block('Full_Impedance', rows, form));
    expectClose(stations[0].rotation[0], angleDeg, 0, 0.25);
    expect(needsReview).toBe(isDoubted);
  });

  test("a tipper in other axes is turned into the impedance's", async () => {
    const tipper = block('Full_Vertical_Components', ['TX 0.3 0.1 0.01', 'TY 0.2 0 0.01'], { angle: 90, units: '[]' });
    const { values } = await readText(tipper + block('Full_Impedance', ['ZXY 30 40 2']));
    expectClose([values.tx, values.ty], [[[-0.2, 0]], [[0.3, 0.1]]]);
  });

  test('close stations get back the digits that rounding took from their positions', async () => {
    const places = Array.from({ length: 30 }, (_, i) => [37 * i, 23 * i]);
    const { stations } = await read(block('Full_Impedance', rowsAt(places, 0)));
    const found = stations.map((station) => local.toMap(station)).map(({ northM, eastM }) => [northM, eastM]);
    expectClose(found, places, 0, 15);
  });

  test('rows without latitudes are placed from the origin, or else on a grid', async () => {
    const rows = [['A 0 0 0 0 0 ZXY 30 40 2'], ['B 0 0 1000 0 0 ZXY 30 40 2']];
    const placed = await read(block('Full_Impedance', rows, { origin: '-30 140', angle: 90 }));
    expectClose(local.toMap(placed.stations[1]), { northM: 0, eastM: 1000 }, 0, 0.01);
    const { stations } = await read(block('Full_Impedance', rows));
    expect(stations[1]).toMatchObject({ latitude: null, grid: { northingM: 1000, eastingM: 0 } });
  });
});

test('a row with a huge error is left out of data, and kept in a response', async () => {
  const data = await readText(block('Full_Impedance', ['ZXY 30 40 2', 'ZYX 1 1 1E13']));
  const response = await readText(block('Full_Impedance', ['ZXY 30 40 2E15']));
  expect([data.values.yx, response.values.xy, response.errors.xy]).toEqual([[null], [[30, 40]], [null]]);
});

const PLAIN = block('Full_Impedance', ['ZXY 30 40 2.0E+00', 'ZYX -30 -40 2.5E-01']);
const PHASE_TENSOR = block('Phase_Tensor', ['PTXX 1 0.1']);

test.each([
  ['a block that gives no impedance', PLAIN + PHASE_TENSOR, 'Phase_Tensor'],
  ['a missing station', PLAIN.replace('> 1 1', '> 1 2'), 'cut short'],
  [
    'resistivities that may be logarithms',
    block('Off_Diagonal_Rho_Phase', ['RHOXY 4.6 1', 'PHSXY 45 1']),
    'logarithms',
  ],
])('%s asks for a review', async (_, text, cause) => {
  const { warnings, needsReview } = await read(text);
  expect([needsReview, warnings[0]]).toEqual([true, expect.stringContaining(cause)]);
});

test.each([
  ['an unknown unit', PLAIN.replace('[nT]', '[pT]'), /line 3: the unit .*\[pT\].* is not known/],
  ['phase tensors alone', PHASE_TENSOR, /Phase_Tensor.* no impedance/],
  ['a wrong component', PLAIN.replace('ZYX', 'TX'), /line 10: column 8/],
  ['a file that ends inside a number', PLAIN.slice(0, -5), /line 10: the file ends inside a number/],
])('%s is refused with its place, cause and fix', (_, text, cause) => expectRefusal(text, cause));

test('an unknown unit is refused in a run too', () => {
  expect(() => readModemData({ name: 'a.dat', text: PLAIN.replace('[nT]', '[pT]') })).toThrow(/is not known/);
});

test("our own deck's data file gives the survey back, though its mesh is turned", async () => {
  const originals = await readFolder(synthetic('profile-clean'));
  const { array } = buildArray(originals, {
    rotationDeg: 30,
    components: IMPEDANCE,
    errorFloor: 0.05,
    errorFloorTipper: 0,
  });
  const comment = placementComment({ origin: array.origin, rotationDeg: 30, topElevationM: 700 }).slice(2);
  const { name, latitude, longitude, xM, yM } = array.stations[0];
  const { frequency } = array.data[0];
  const rows = array.data
    .filter((datum) => datum.station === name && datum.frequency === frequency)
    .map(({ component, observed }) => [name, latitude, longitude, xM, yM, 40, `Z${component}`, ...observed, 1]);
  const origin = `${array.origin.latitude} ${array.origin.longitude}`;
  const station = await readText(block('Full_Impedance', rows, { comment, origin }));
  const original = originals.find((other) => other.name === name);
  expectClose(rotateTo(station, original.rotation[0]).values.xx[0], original.values.xx[0]);
  expect(station.elevation).toBe(660);
});

describe('in a folder', () => {
  const found = (files) => readChecked(Object.entries(files).map(([name, text]) => sourceOf(name, text, false)));

  test("a real run gives its observed data once, and they are the survey's", async () => {
    const stations = await readFolder(fixture('solver-runs/modem'));
    const originals = await readFolder(synthetic('layered'));
    expect(stations.map(({ name }) => name)).toEqual(['L01', 'L02', 'L03']);
    const [original] = originals;
    const indices = stations[0].frequencies.map((own) =>
      original.frequencies.findIndex((other) => Math.abs(other / own - 1) < 1e-3),
    );
    expectClose(
      stations[0].values.xy,
      indices.map((index) => original.values.xy[index]),
      1e-4,
    );
  });

  test('station files come before the data file made of them', async () => {
    const { stations, warnings } = await found({ 'a.edi': EDI, 'ModEM_Data.dat': PLAIN });
    expect(stations.map(({ file }) => file)).toEqual(['a.edi']);
    expect(warnings).toContainEqual(expect.stringMatching(/^ModEM_Data.dat: .* not read/));
  });

  test('two data files are a choice to be made', async () => {
    await expect(found({ 'a.dat': PLAIN, 'b.dat': PLAIN })).rejects.toThrow(/2 ModEM data files/);
  });
});
