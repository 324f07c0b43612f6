import { Occam2DAgent, saveSurvey } from 'mtflow';
import { misplacedStations, readOccamDeck } from '../../../src/formats/solvers/occam2d/reader';
import { between, fc } from '../../support/arbitraries';
import { dataOf, expectClose, truthOf } from '../../support/data';
import { BAND, OVERBURDENS, survey } from '../../support/earths.cjs';
import { exactProfile, textsOf } from '../surveys';

const truth = truthOf('profile-clean');

async function deckOf(stations, options = {}) {
  const data = await dataOf(new Occam2DAgent(options), { sites: await saveSurvey(stations) });
  return readOccamDeck(textsOf(data), 'OccamStartup');
}

test('holds the true TE, TM and tipper at the true offsets, with the floors as errors', async () => {
  const { data, names, offsetsM } = await deckOf(exactProfile(), { modes: 'te,tm,tipper' });
  const own = (type) => data.filter((d) => d.station === names[6] && d.component === type);
  const { response } = truth.stations[6];
  const expected = {
    te_rho: response.rho_te.map(Math.log10),
    tm_rho: response.rho_tm.map(Math.log10),
    te_phase: response.phase_te,
    tm_phase: response.phase_tm.map((p) => p + 180),
    tipper_re: response.tzy_re,
  };
  const written = Object.fromEntries(Object.keys(expected).map((type) => [type, own(type).map((d) => d.observed)]));
  expectClose(written, expected, 1e-3, 1e-4);
  expectClose([own('te_rho')[0].error, own('tm_phase')[0].error], [0.05 / Math.LN10, 1.43], 1e-3);
  expectClose(
    offsetsM.map((y) => y - offsetsM[0]),
    truth.stations.map((s) => s.y_m - truth.stations[0].y_m),
    2e-3,
    2,
  );
});

test('gives every station its own node inside a brick, however they are spaced', () => {
  const offsets = fc.array(fc.oneof(between(0, 5000), fc.constant(100)), { minLength: 1, maxLength: 12 });
  const [site] = OVERBURDENS['thickness varies from 60 to 400 m'];
  return fc.assert(
    fc.asyncProperty(offsets, async (ys) => {
      const deck = await deckOf(
        survey(
          [-300, ...ys].map((y) => ({ ...site, y })),
          BAND,
        ).stations,
        { strike: 0 },
      );
      expect(deck.names).toHaveLength(ys.length + 1);
      expect(misplacedStations(deck)).toEqual([]);
    }),
    { numRuns: 15 },
  );
});

test('has air above low ground and a shift for each station and mode, when asked', async () => {
  const hilly = exactProfile().map((station, i) => ({ ...station, elevation: 100 + 10 * i }));
  const flat = await deckOf(hilly);
  const shifted = await deckOf(hilly, { freeStatics: true });
  const sloping = await deckOf(hilly, { topography: true });
  expect(shifted.startup.parameters.length - flat.startup.parameters.length).toBe(48);
  expectClose(
    [sloping.mesh.heightsM.slice(0, sloping.mesh.airRows[0]).reduce((a, b) => a + b), sloping.mesh.airRows.at(-1)],
    [230, 0],
    0.05,
  );
});

test.each([
  ['squeezes the profile', () => exactProfile(), { strike: 90 }],
  ['do not lie on one line', () => survey(OVERBURDENS['an array over a tenfold gradient'], BAND).stations, {}],
])('asks for a review when it %s', async (text, stations, options) => {
  expect(await new Occam2DAgent(options).execute({ sites: await saveSurvey(stations()) })).toMatchObject({
    status: 'needs_review',
    warnings: expect.arrayContaining([expect.stringContaining(text)]),
  });
});

test('takes a line across itself, and says so, when each station has another strike', async () => {
  const line = exactProfile();
  const stations = line.map((station, i) => ({ ...station, rotation: station.rotation.map(() => 33.75 * i) }));
  const sites = await saveSurvey(stations);
  const { status, warnings, data } = await new Occam2DAgent().execute({ sites });
  expect(status).toBe('needs_review');
  expect(warnings.join()).toMatch(/no strike \(their axis is uncertain by ±\d+°\), so it is taken across the line/);
  expectClose(data.strike, truth.profile_azimuth_deg - 90, 0, 0.5);
});

test('records its strike where a reader of the run finds it', async () => {
  expect((await deckOf(exactProfile(), { strike: -12.5 })).strikeDeg).toBe(-12.5);
});

test("is refused past the solver's limits", async () => {
  const [site] = OVERBURDENS['thickness varies from 60 to 400 m'];
  const sites = await saveSurvey(
    survey(
      Array.from({ length: 300 }, (_, i) => ({ ...site, y: 50 * i })),
      BAND,
    ).stations,
  );
  expect((await new Occam2DAgent().execute({ sites })).error).toMatch(/takes at most 1000 and 9999/);
});
