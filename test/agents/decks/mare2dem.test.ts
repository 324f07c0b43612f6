import { Mare2DEMAgent, saveSurvey } from 'mtflow';
import { readMare2DEM } from '../../../src/formats/solvers/mare2dem/reader';
import { dataOf, expectClose, truthOf } from '../../support/data';
import { surveyAt } from '../../support/half-space';
import { apartM, onMap, placesAbout } from '../../support/map-files';
import { describeGdal } from '../../support/rasters';
import { exactProfile, textsOf } from '../surveys';

const truth = truthOf('profile-clean');

test('a MARE2DEM deck has one air region, and its receivers just under the ground', async () => {
  const sites = await saveSurvey(exactProfile().map((station, i) => ({ ...station, elevation: 100 + 10 * i })));
  const deck = readMare2DEM(
    textsOf(await dataOf(new Mare2DEMAgent({ topography: true }), { sites })),
    'model.0.resistivity',
  );
  expect(deck.resistivities.filter((rho) => rho === 1e12)).toHaveLength(deck.regions.length - deck.nFree);
  expectClose(
    deck.receivers.map(({ zM }) => zM),
    truth.stations.map((_, i) => -100 - 10 * i),
    0,
    3,
  );
  expectClose(
    deck.data.find(([type, f, , rx]) => type === 106 && f === 15 && rx === 7)[4],
    truth.stations[6].response.phase_tm[14] + 180,
    1e-4,
  );
});

describeGdal("the UTM line of a deck far from its zone's meridian", () => {
  test.each([
    [{ latitude: 64, longitude: 11.8 }, 'EPSG:32632'],
    [{ latitude: -38, longitude: -71.7 }, 'EPSG:32719'],
  ])('puts the receivers on the stations, at %o', async (centre, system) => {
    // Square to a strike of 30°.
    const places = [-2, -1, 0, 1, 2].map((k) => [-1000 * k, 1000 * Math.sqrt(3) * k, 0]);
    const positions = placesAbout(centre, places);
    const stations = surveyAt(places).map((station, i) => ({ ...station, ...positions[i] }));
    const files = textsOf(await dataOf(new Mare2DEMAgent({ strike: 30 }), { sites: await saveSurvey(stations) }));
    const [northM, eastM, strikeDeg] = /strike\): \d+ [NS] (.*)/.exec(files['model.emdata'])[1].split(' ').map(Number);
    const strike = (strikeDeg * Math.PI) / 180;
    const expected = onMap(stations, system);
    for (const [i, { yM }] of readMare2DEM(files, 'model.0.resistivity').receivers.entries()) {
      expect(apartM([eastM + yM * Math.cos(strike), northM - yM * Math.sin(strike)], expected[i])).toBeLessThan(3);
    }
  });
});
