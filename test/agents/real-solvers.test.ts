import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import * as mtflow from 'mtflow';
import { readModemData, readModemModel } from '../../src/formats/solvers/modem/reader';
import { modemFit } from '../../src/formats/solvers/modem/run';
import { writeModemModel } from '../../src/formats/solvers/modem/writer';
import { readOccamDeck } from '../../src/formats/solvers/occam2d/reader';
import { differences, edgesOf, midpoints } from '../../src/mt/numerics/cells';
import { brickOfCells } from '../../src/mt/section/decks/mesh2d';
import { dataOf, describeIf, synthetic, truthOf } from '../support/data';
import { filesIn, start } from '../support/drive.cjs';
import { profileSites, survey, trueResistivity } from '../support/earths.cjs';
import { box } from '../support/section-earths.cjs';

jest.setTimeout(900_000);

const { REAL_OCCAM2D, REAL_MODEM } = process.env;
const truth = truthOf('profile-clean');
const texts = (folder) =>
  Object.fromEntries(filesIn(folder).map((name) => [name, readFileSync(path.join(folder, name), 'utf8')]));

/** Of the components whose names start with `kind`; NaN, which passes no test, if there are none. */
function rmsOfKind(fit, kind) {
  const rows = fit.filter(({ component }) => component.startsWith(kind));
  return Math.hypot(...rows.map((row) => (row.observed - row.predicted) / row.error)) / Math.sqrt(rows.length);
}

const inWords = (misfits) =>
  Object.entries(misfits)
    .map(([kind, rms]) => `${kind} ${rms.toFixed(2)}`)
    .join(', ');

/** Noise-free data over the two blocks, at three frequencies. */
async function blockSurvey(change = (station) => station, computed = undefined) {
  const stations = computed ?? survey(profileSites(truth), truth.frequencies_hz, { strike: 30, noise: 0 }).stations;
  const sites = await mtflow.saveSurvey(stations.map(change));
  return (
    await dataOf(new mtflow.FrequencyDecimationAgent(), {
      sites,
      nPerDecade: 1,
      periodRange: [0.009, 1.1],
      method: 'pick',
    })
  ).decimatedSites;
}

/** The same, by our own forward solver. */
async function ownBlockSurvey() {
  const earth = {
    layers: truth.model.layers.map((layer) => ({ topM: layer.top_m, resistivity: layer.resistivity_ohm_m })),
    bodies: truth.model.blocks.map((one) =>
      box(one.resistivity_ohm_m, [one.y_min_m, one.y_max_m], [one.top_m, one.bottom_m]),
    ),
  };
  const input = { earth, offsetsM: truth.stations.map(({ y_m: yM }) => yM), frequencies: [100, 10, 1], strike: 30 };
  return blockSurvey(undefined, await mtflow.readSurvey((await dataOf(new mtflow.Forward2DAgent(), input)).sites));
}

describeIf(REAL_OCCAM2D)('the real Occam2D (needs MTFLOW_OCCAM2D)', () => {
  test.each([
    ['the survey', blockSurvey],
    ['Forward2DAgent', ownBlockSurvey],
  ])(
    "its response to the true model is that of %s: TE, TM, offsets and the tipper's sign are right",
    async (_, sitesOf) => {
      const { files } = await dataOf(
        new mtflow.Occam2DAgent({ modes: 'te,tm,tipper', cellsPerSpacing: 8, layerGrowth: 1.12 }),
        { sites: await sitesOf() },
      );
      const cwd = path.dirname(files[0]);
      const deck = readOccamDeck(texts(cwd), 'OccamStartup');
      const leftM = deck.mesh.leftM - deck.offsetsM[0] + truth.stations[0].y_m;
      const ys = midpoints(edgesOf(deck.mesh.widthsM, leftM));
      const zs = midpoints(edgesOf(deck.mesh.heightsM));
      const model = [];
      for (const [cell, brick] of brickOfCells(deck.mesh).cells.entries()) {
        model[brick] = Math.log10(trueResistivity(truth, ys[cell % ys.length], zs[Math.floor(cell / ys.length)]));
      }
      writeFileSync(
        path.join(cwd, 'True'),
        texts(cwd).OccamStartup.replace(/(?<=Param Count.*\n)[^]*/, `${model.join('\n')}\n`),
      );
      await start(REAL_OCCAM2D, ['-F', 'True'], { cwd }).done;
      // A forward run writes its response as a data file.
      const predicted = Object.entries(texts(cwd))
        .find(([name]) => /\.fwd$/i.test(name))[1]
        .trim()
        .split('\n')
        .slice(-deck.data.length);
      const fit = deck.data.map(({ component: type, observed: value, error }, i) => ({
        component: type,
        observed: value,
        error,
        predicted: Number(predicted[i].trim().split(/\s+/)[3]),
      }));
      const misfits = {
        te: rmsOfKind(fit, 'te_'),
        tm: rmsOfKind(fit, 'tm_'),
        tipperRe: rmsOfKind(fit, 'tipper_re'),
        tipperIm: rmsOfKind(fit, 'tipper_im'),
      };
      console.info(`Occam2D on the true blocks, RMS: ${inWords(misfits)}.`);
      expect(misfits.te).toBeLessThan(1.5);
      expect(misfits.tm).toBeLessThan(1.5);
      expect(misfits.tipperRe).toBeLessThan(1.5);
      expect(misfits.tipperIm).toBeLessThan(1.5);
    },
  );

  test('it lowers the misfit of a deck with topography, tipper and free shifts', async () => {
    process.env.MTFLOW_OCCAM2D = REAL_OCCAM2D;
    const sites = await blockSurvey((station, i) => ({ ...station, elevation: 100 + 30 * Math.sin(i / 4) }));
    const { deck } = await dataOf(
      new mtflow.Occam2DAgent({ modes: 'te,tm,tipper', topography: true, freeStatics: true }),
      { sites },
    );
    const { rms, startRms, files } = await dataOf(new mtflow.SolverAgent({ maxIterations: 5 }), { deck });
    const shifts = readOccamDeck(texts(path.dirname(files[0])), 'ITER05.iter').startup.parameters.slice(-48);
    expect(rms).toBeLessThan(startRms / 3);
    // These data have no shift, so the free ones must not drift.
    expect(Math.abs(shifts.reduce((a, b) => a + b) / 48)).toBeLessThan(0.05);
  });
});

describeIf(REAL_MODEM)('the real ModEM (needs MTFLOW_MODEM)', () => {
  /** Runs a deck forward on the true earth, and gives each predicted value beside the deck's. */
  async function forward(options, sites, resistivityAt) {
    const cwd = path.dirname((await dataOf(new mtflow.ModEMAgent(options), { sites })).files[0]);
    const { xEdgesM, yEdgesM, zEdgesM } = readModemModel({ name: 'model', text: texts(cwd)['ModEM_Model.rho'] }).mesh;
    const observed = readModemData({ name: 'data', text: texts(cwd)['ModEM_Data.dat'] });
    const mesh = {
      xWidthsM: differences(xEdgesM),
      yWidthsM: differences(yEdgesM),
      heightsM: differences(zEdgesM),
      cornerM: [xEdgesM[0], yEdgesM[0]],
      rotationDeg: options.strike ?? 0,
    };
    // A cell that straddles a boundary gets the mean conductivity.
    const inCell = (_, iy, iz) =>
      20 /
      Array.from(
        { length: 20 },
        (_, k) =>
          1 /
          resistivityAt(
            midpoints(yEdgesM)[iy] - observed.stations[0].yM,
            zEdgesM[iz] + ((k + 0.5) / 20) * mesh.heightsM[iz],
          ),
      ).reduce((a, b) => a + b);
    writeFileSync(path.join(cwd, 'true.rho'), writeModemModel(mesh, inCell));
    await start(REAL_MODEM, ['-F', 'true.rho', 'ModEM_Data.dat', 'true.dat'], { cwd }).done;
    return modemFit(observed.data, { name: 'response', text: texts(cwd)['true.dat'] });
  }

  test("its response to the true layers is the deck's data within 5 %: signs and units are right", async () => {
    const { sites } = await dataOf(new mtflow.MTLoaderAgent(), { path: synthetic('layered') });
    const { decimatedSites } = await dataOf(new mtflow.FrequencyDecimationAgent(), {
      sites,
      nPerDecade: 1,
      periodRange: [0.01, 100],
      method: 'pick',
    });
    const fit = await forward(
      { impedance: 'off_diagonal', tipper: false, paddingGrowth: 2.5, layerGrowth: 1.15 },
      decimatedSites,
      (_, depth) => trueResistivity(truthOf('layered'), 0, depth),
    );
    const pairs = fit.flatMap((re, i) => (i % 2 === 0 ? [[re, fit[i + 1]]] : []));
    const worst = Math.max(
      ...pairs.map(
        (pair) =>
          Math.hypot(...pair.map((row) => row.predicted - row.observed)) /
          Math.hypot(...pair.map((row) => row.observed)),
      ),
    );
    console.info(`ModEM on the layered earth differs by at most ${(100 * worst).toFixed(1)} %.`);
    expect(pairs.length).toBeGreaterThan(0);
    expect(worst).toBeLessThan(0.05);
  });

  test('on a mesh turned to strike it reproduces the 2-D tensor and tipper', async () => {
    const fit = await forward({ strike: 30, cellSizeM: 200, paddingGrowth: 2 }, await blockSurvey(), (y, depth) =>
      trueResistivity(truth, y + truth.stations[0].y_m, depth),
    );
    const misfits = {
      xx: rmsOfKind(fit, 'xx'),
      xy: rmsOfKind(fit, 'xy'),
      yx: rmsOfKind(fit, 'yx'),
      ty: rmsOfKind(fit, 'tippery'),
    };
    console.info(`ModEM on the true blocks, RMS: ${inWords(misfits)}.`);
    expect(misfits.xx).toBeLessThan(0.3);
    expect(misfits.xy).toBeLessThan(2.5);
    expect(misfits.yx).toBeLessThan(2.5);
    expect(misfits.ty).toBeLessThan(2.5);
  });
});
