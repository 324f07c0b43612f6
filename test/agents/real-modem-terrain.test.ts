import { Forward2DAgent, ModEMAgent, readSurvey, saveSurvey, SolverAgent } from 'mtflow';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { readModemData } from '../../src/formats/solvers/modem/reader';
import { modemFit, readModemRun } from '../../src/formats/solvers/modem/run';
import { dataOf, describeIf } from '../support/data';
import { start } from '../support/drive.cjs';
import { surveyAt } from '../support/half-space';
import { textsOf } from './surveys';

jest.setTimeout(900_000);

const { REAL_MODEM } = process.env;

/** The worst relative difference in the impedance between a deck's data and the response to its starting model. */
async function worstDifference(stations, options, names = stations.map(({ name }) => name)) {
  const agent = new ModEMAgent({ topography: true, impedance: 'off_diagonal', tipper: false, ...options });
  const data = await dataOf(agent, { sites: await saveSurvey(stations) });
  const cwd = path.dirname(data.files[0]);
  await start(REAL_MODEM, ['-F', 'ModEM_Model.rho', 'ModEM_Data.dat', 'start.dat'], { cwd }).done;
  const observed = readModemData({ name: 'data', text: textsOf(data)['ModEM_Data.dat'] }).data;
  const response = { name: 'response', text: readFileSync(path.join(cwd, 'start.dat'), 'utf8') };
  const differences = observed
    .filter(({ station }) => names.includes(station))
    .map((datum) => {
      const [re, im] = modemFit([datum], response);
      return Math.hypot(re.predicted - re.observed, im.predicted - im.observed) / Math.hypot(...datum.observed);
    });
  expect(differences.length).toBeGreaterThan(0);
  return Math.max(...differences);
}

describeIf(REAL_MODEM)('the real ModEM with topography (needs MTFLOW_MODEM)', () => {
  test('on a level sea floor it gives the impedance of the rock below', async () => {
    const stations = surveyAt([-5000, 5000].map((eastM) => [0, eastM, -1000]));
    const worst = await worstDifference(stations, { paddingGrowth: 2.5, startingResistivity: 100 });
    console.info(`ModEM on the sea floor differs by at most ${(100 * worst).toFixed(1)} %.`);
    expect(worst).toBeLessThan(0.03);
  });

  test('over a ridge it gives our 2-D response, which a flat deck does not', async () => {
    const ground = [
      [-1500, 0],
      [-300, -350],
      [300, -350],
      [1500, 0],
    ];
    const earth = { layers: [{ topM: 0, resistivity: 200 }], ground };
    const offsetsM = [-2500, -1500, -900, -300, 0, 300, 900, 1500, 2500];
    const { sites } = await dataOf(new Forward2DAgent(), { earth, offsetsM, frequencies: [10], strike: 30 });
    const stations = await readSurvey(sites);
    const options = { strike: 30, cellSizeM: 100, firstLayerM: 15, paddingGrowth: 2.5, startingResistivity: 200 };
    // The others stand on corners, where the field has no one value.
    const names = ['S01', 'S03', 'S05', 'S07', 'S09'];
    const worst = await worstDifference(stations, options, names);
    console.info(`ModEM on the ridge differs by at most ${(100 * worst).toFixed(1)} %.`);
    expect(worst).toBeLessThan(0.08);
    expect(await worstDifference(stations, { ...options, topography: false }, names)).toBeGreaterThan(0.2);
  });

  test('an inversion on a coast leaves air and sea as they were, and reads back without them', async () => {
    process.env.MTFLOW_MODEM = REAL_MODEM;
    const stations = surveyAt(
      [-300, -100, 100, 300].map((elevationM) => [0, 20 * elevationM, elevationM]),
      [0.1],
    );
    const options = { topography: true, firstLayerM: 100, layerGrowth: 1.6, paddingGrowth: 3, startingResistivity: 30 };
    const deck = await dataOf(new ModEMAgent(options), { sites: await saveSurvey(stations) });
    const solved = await dataOf(new SolverAgent({ maxIterations: 2 }), { deck: deck.deck });
    const { model, meshPlacement } = readModemRun(textsOf(solved));
    const ground = model.log10Rho.filter(Number.isFinite);
    expect(solved.rms).toBeLessThan(solved.startRms);
    expect(ground).toHaveLength(deck.nParameters);
    expect(Math.min(...ground)).toBeGreaterThan(0);
    expect(meshPlacement.topElevationM).toBe(300);
  });
});
