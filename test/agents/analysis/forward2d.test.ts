import { Forward2DAgent, readSurvey, soundingCurve } from 'mtflow';
import { readFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { dataOf, expectClose, fixture, readJson, testLong } from '../../support/data';
import { dippingContactEarth, dippingContactTm } from '../../support/dipping-contact.cjs';
import { scratch } from '../../support/drive.cjs';
import { layered } from '../../support/earths.cjs';
import { box } from '../../support/section-earths.cjs';

const forward = (input) => dataOf(new Forward2DAgent(), input);
const DEG = Math.PI / 180;
const HALF_SPACE = { layers: [{ topM: 0, resistivity: 100 }] };

/** tanh(kD) for the base of the grid that made `outcrop`: see the fixtures' README. */
function outcropBase(frequency) {
  const u = (2 * 200_000) / (503.29 * Math.sqrt(1000 / frequency));
  const [re, im] = [Math.sinh(u), Math.sin(u)].map((part) => part / (Math.cosh(u) + Math.cos(u)));
  return { rho: re ** 2 + im ** 2, phase: Math.atan2(im, re) / DEG };
}

test.each(['two-blocks', 'ridge', 'outcrop'])('%s agrees with an independent code at every value', async (name) => {
  const { input, response: expected } = readJson(fixture('forward', `${name}.json`));
  const { response } = await forward(input);
  const bases = input.frequencies.map((frequency) =>
    name === 'outcrop' ? outcropBase(frequency) : { rho: 1, phase: 0 },
  );
  for (const [station, row] of expected.entries()) {
    const ours = response[station];
    expect(ours.offset_m).toBe(row.offset_m);
    expectClose(
      ours.rho_te,
      row.rho_te.map((rho, i) => rho / bases[i].rho),
      0.012,
    );
    expectClose(
      ours.rho_tm,
      row.rho_tm.map((rho, i) => rho * bases[i].rho),
      0.012,
    );
    expectClose(
      ours.phase_te,
      row.phase_te.map((phase, i) => phase - bases[i].phase),
      0,
      0.3,
    );
    expectClose(
      ours.phase_tm,
      row.phase_tm.map((phase, i) => phase + bases[i].phase),
      0,
      0.3,
    );
    expectClose([ours.tipper_re, ours.tipper_im], [row.tipper_re, row.tipper_im], 0, 0.005);
  }
});

test.each([
  [[100], []],
  [
    [10, 3000, 1],
    [40, 9000],
  ],
  [
    [20_000, 0.3, 500],
    [700, 25],
  ],
])('layers of %j Ω·m give the analytic response over eight decades', async (resistivities, thicknessesM) => {
  const frequencies = [1e4, 300, 10, 0.3, 0.01, 1e-4];
  const topsM = resistivities.map((_, i) => thicknessesM.slice(0, i).reduce((a, b) => a + b, 0));
  const earth = { layers: resistivities.map((resistivity, i) => ({ topM: topsM[i], resistivity })) };
  const [ours] = (await forward({ earth, offsetsM: [0], frequencies })).response;
  const exact = frequencies.map((frequency) => layered(resistivities, thicknessesM, frequency));
  const rho = exact.map(([re, im], i) => (0.2 * (re ** 2 + im ** 2)) / frequencies[i]);
  const phase = exact.map(([re, im]) => Math.atan2(im, re) / DEG);
  expectClose([ours.rho_te, ours.rho_tm], [rho, rho], 0.01);
  expectClose([ours.phase_te, ours.phase_tm], [phase, phase], 0, 0.25);
  expectClose(
    ours.tipper_re,
    frequencies.map(() => 0),
    0,
    1e-4,
  );
});

test('COMMEMI 2D-1 at 0.1 s lies among the codes of Zhdanov et al. 1997 (J. Appl. Geophys. 37, 133)', async () => {
  // The mean and the standard deviation of the apparent resistivity.
  const published = {
    rho_te: [
      [7.6, 1.04],
      [13.92, 1.82],
      [50.7, 2.48],
      [95.94, 2.75],
      [103.92, 0.8],
    ],
    rho_tm: [
      [10.13, 0.96],
      [48.07, 3.65],
      [94.27, 0.79],
      [98.4, 0.4],
      [99.71, 0.64],
    ],
  };
  const earth = { ...HALF_SPACE, bodies: [box(0.5, [-500, 500], [250, 2250])] };
  const { response } = await forward({ earth, offsetsM: [0, 500, 1000, 2000, 4000], frequencies: [10] });
  for (const [curve, values] of Object.entries(published)) {
    for (const [i, [mean, deviation]] of values.entries()) expectClose(response[i][curve][0], mean, 0, 1.2 * deviation);
  }
});

testLong('a sloping body and a hill change by under 2 % when the mesh is refined', async () => {
  const outline = [
    [-400, 100],
    [0, 100],
    [700, 800],
    [300, 800],
  ];
  const earth = {
    ...HALF_SPACE,
    bodies: [{ resistivity: 3, outline }],
    ground: [
      [200, 0],
      [600, -120],
      [1000, 0],
    ],
  };
  const input = { earth, offsetsM: [-600, -200, 100, 450, 1200], frequencies: [100, 1] };
  const [usual, fine] = [await forward(input), await forward({ ...input, refinement: 1.6 })];
  expectClose(usual.response, fine.response, 0.02, 0.004);
});

const WEDGE = { wedge: 10, host: 1000, dipDeg: 2 };

async function expectTmOfContact(contact, earth, side = 1) {
  const offsetsM = [-500, -50, 50, 200, 600];
  const result = await new Forward2DAgent().execute({
    earth,
    offsetsM: offsetsM.map((yM) => side * yM),
    frequencies: [3],
  });
  expect(result.status).toBe('success');
  const expected = dippingContactTm(contact, offsetsM, 3);
  for (const [i, { rho_tm, phase_tm }] of result.data.response.entries()) {
    expectClose(rho_tm[0], expected[i].rho, 0.01);
    expectClose(phase_tm[0], expected[i].phase, 0, 0.2);
  }
}

test.each([
  WEDGE,
  { wedge: 10, host: 1000, dipDeg: 10 },
  { wedge: 10, host: 1000, dipDeg: 45 },
  { wedge: 10, host: 1000, dipDeg: 135 },
  { wedge: 1000, host: 10, dipDeg: 3 },
])('TM over the outcropping contact %j agrees with a code in polar coordinates', (contact) =>
  expectTmOfContact(contact, dippingContactEarth(contact)),
);

test('so it does where the wedge thickens to the left, and its outline goes on into the air', () => {
  const slope = Math.tan(WEDGE.dipDeg * DEG);
  const outline = [
    [777, -777 * slope],
    [-1e6, 1e6 * slope],
    [-1e6, -100],
  ];
  const earth = { layers: [{ topM: 0, resistivity: WEDGE.host }], bodies: [{ resistivity: WEDGE.wedge, outline }] };
  return expectTmOfContact(WEDGE, earth, -1);
});

describe('a station 20 cm from the tip of a wedge, which the usual mesh does not resolve', () => {
  const input = { earth: dippingContactEarth({ ...WEDGE, dipDeg: 10 }, 2e4), offsetsM: [0.2], frequencies: [3] };
  afterEach(() => jest.restoreAllMocks());

  test('gets a finer one', async () => {
    const [{ rho }] = dippingContactTm({ ...WEDGE, dipDeg: 10 }, input.offsetsM, 3);
    const errorOf = ({ response }) => Math.abs(response[0].rho_tm[0] / rho - 1);
    expect(errorOf(await forward({ ...input, refinement: 1 }))).toBeGreaterThan(0.035);
    expect(errorOf(await forward(input))).toBeLessThan(0.025);
  });

  test('asks for a review where memory allows no finer one', async () => {
    jest.spyOn(os, 'totalmem').mockReturnValue(80e6);
    expect(await new Forward2DAgent().execute(input)).toMatchObject({
      status: 'needs_review',
      warnings: [expect.stringMatching(/not stood still at 0.2 m.* could not be refined further/)],
    });
  });
});

test('a station on the tip of a wedge, where TM has no limit, is named', async () => {
  const earth = dippingContactEarth(WEDGE, 2000);
  expect(await new Forward2DAgent().execute({ earth, offsetsM: [0, 300], frequencies: [1000] })).toMatchObject({
    status: 'needs_review',
    warnings: [expect.stringMatching(/not stood still at 0 m: .* % in rho_tm, at 0 m and 1000 Hz/)],
  });
});

const hostOf = (resistivity, ...bodies) => ({ layers: [{ topM: 0, resistivity }], bodies });

test.each([
  [
    'a contact, whichever side is the body',
    hostOf(10, box(5000, [0, 1e8], [0, 1e8])),
    hostOf(5000, box(10, [-1e8, 0], [0, 1e8])),
  ],
  [
    'a thin sheet, however far away it ends',
    hostOf(500, box(1, [0, 1e9], [0, 40])),
    hostOf(500, box(1, [0, 1e6], [0, 40])),
  ],
  [
    'a conductor over two skin depths down, as a body or a layer',
    hostOf(100, box(1, [-1e6, 1e6], [1030, 1e6])),
    { layers: [...HALF_SPACE.layers, { topM: 1030, resistivity: 1 }] },
  ],
  [
    'a dipping contact, however deep it ends',
    ...[1e5, 2000].map((baseM) =>
      hostOf(300, {
        resistivity: 10,
        outline: [
          [-50, 0],
          [1e6, 0],
          [1e6, baseM],
          [baseM - 50, baseM],
        ],
      }),
    ),
  ],
])('one earth has one response: %s', async (_, earth, sameEarth) => {
  const input = { offsetsM: [-100, 100], frequencies: [100] };
  const [one, other] = [await forward({ ...input, earth }), await forward({ ...input, earth: sameEarth })];
  expectClose(one.response, other.response, 0.01, 0.003);
});

test.each([
  ['a basin', hostOf(1000, box(10, [0, 1e6], [0, 300]))],
  ['a thin slab', hostOf(1000, box(1, [-1e8, 1e8], [500, 550]))],
  ['a thin layer', { layers: [0, 500, 550].map((topM, i) => ({ topM, resistivity: [1000, 1, 1000][i] })) }],
])('the response of %s at a long period does not depend on the other periods', async (_, earth) => {
  const at = async (frequencies) => {
    const { response } = await forward({ earth, offsetsM: [-300, 300], frequencies });
    return response.map((station) => [station.rho_te[0], station.rho_tm[0]]);
  };
  expectClose(await at([0.01]), await at([0.01, 100]), 0.02);
});

test('offsets and frequencies keep their order, in the result and in response.csv', async () => {
  const outputDir = scratch();
  const earth = { ...HALF_SPACE, bodies: [box(5, [400, 900], [50, 300])] };
  const { response } = await forward({ earth, offsetsM: [650, -2000], frequencies: [1, 100], outputDir });
  expect(response[0].rho_te[1]).toBeLessThan(30);
  expect(response[1].rho_te[1]).toBeCloseTo(100, -1);
  const lines = readFileSync(path.join(outputDir, 'response.csv'), 'utf8').split('\n');
  expect(lines[0]).toBe('offset_m,frequency,rho_te,phase_te,rho_tm,phase_tm,tipper_re,tipper_im');
  expect(lines[2]).toMatch(new RegExp(`^650,100,${response[0].rho_te[1]},`));
});

test('the survey has seeded noise of the stated size, and that as its error bars', async () => {
  const frequencies = Array.from({ length: 20 }, (_, i) => 10 ** (i / 10));
  const input = {
    earth: HALF_SPACE,
    offsetsM: Array.from({ length: 10 }, (_, i) => 100 * i),
    frequencies,
    noise: 0.03,
  };
  const { sites } = await forward(input);
  const points = (await readSurvey(sites)).flatMap((station) => soundingCurve(station, 'yx'));
  const deviations = points.map(({ phaseDeg, relativeError }) => ((phaseDeg - 45) * DEG) / relativeError);
  expect(Math.hypot(...deviations) / Math.sqrt(points.length)).toBeCloseTo(1, 0.6);
  expect(points[0].relativeError).toBeCloseTo(0.03, 2);
  expect((await forward({ ...input, threads: 1 })).sites).toEqual(sites);
  expect((await forward({ ...input, seed: 2 })).sites).not.toEqual(sites);
});

test.each([
  [{ offsetsM: [5, 5] }, /offsetsM.*no two stations/],
  [{ earth: { layers: [0, -5].map((topM) => ({ topM, resistivity: 1 })) } }, /layers.*from the top down/],
  [
    {
      earth: {
        ...HALF_SPACE,
        ground: [
          [5, 0],
          [1, 0],
        ],
      },
    },
    /ground.*left to right/,
  ],
  [{ earth: hostOf(100, box(1, [50, 50], [0, 90])) }, /outline.*wide and high/],
  [{ earth: { ...HALF_SPACE, bodys: [] } }, /bodys/],
  [
    { offsetsM: Array.from({ length: 400 }, (_, i) => 1000 * i), frequencies: [1e5, 1e-4], refinement: 4 },
    /needs .* GB/,
  ],
])('bad input is refused, with the reason (%#)', async (change, reason) => {
  const { error } = await new Forward2DAgent().execute({
    earth: HALF_SPACE,
    offsetsM: [0],
    frequencies: [1],
    ...change,
  });
  expect(error).toMatch(reason);
});
