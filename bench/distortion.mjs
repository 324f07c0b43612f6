// The decomposition against known twists, shears and strikes, and whether its stated uncertainties hold.
import * as m from 'mtflow';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { distortedLine } from '../test/support/distorted-earths.cjs';
import { truthIn } from '../test/support/earths.cjs';
import { FIELD, median, printTable, skip } from './table.mjs';

const SHARED_SYNTHETIC = path.join(FIELD, '../synthetic');
const N_SEEDS = 100;

const CASES = {
  '2 % noise': {},
  '5 % noise': { noise: 0.05 },
  'heavy tails, 5 % outliers': { heavyTails: true, outlierShare: 0.05 },
  'error bars 3 times too small': { noise: 0.04, errorBarFactor: 1 / 3 },
  'Ex 5 times noisier than Ey': { exNoiseFactor: 5 },
  'weakly 2-D': { split: 0.15 },
  'shear up to 43°': { maxShearDeg: 43 },
  '3 stations, 12 periods': { nStations: 3, nFrequencies: 12 },
};

const rms = (values) => Math.hypot(...values) / Math.sqrt(values.length);
const percentOf = (items, test) => Math.round((100 * items.filter(test).length) / items.length);
const dataOf = async (Agent, input) => (await new Agent().execute(input)).data;
const decompose = async (stations) => dataOf(m.DistortionAgent, { sites: await m.saveSurvey(stations) });

async function knownSurveys() {
  const rows = [];
  for (const name of ['profile-distorted', 'profile-rough']) {
    const truth = truthIn(path.join(SHARED_SYNTHETIC, name));
    const { sites } = await dataOf(m.MTLoaderAgent, { path: path.join(SHARED_SYNTHETIC, name) });
    const { cleanSites } = await dataOf(m.DataQCAgent, { sites });
    for (const [after, input] of Object.entries({ load: sites, qc: cleanSites })) {
      const { distortion, strike, strikeUncertainty } = await dataOf(m.DistortionAgent, { sites: input });
      const trueAngle = (row, angle) => truth.stations.find((station) => station.name === row.station)[`${angle}_deg`];
      const errorOf = (angle) => rms(distortion.map((row) => row[`${angle}Deg`] - trueAngle(row, angle)));
      const found = `${strike.toFixed(2)} ± ${strikeUncertainty.toFixed(2)}`;
      rows.push([name, after, distortion.length, errorOf('twist'), errorOf('shear'), found]);
    }
  }
  const heading = ['survey', 'after', 'stations', 'twist error (°)', 'shear error (°)', 'strike (true: 62°)'];
  printTable('Distortion on 2-D earths', heading, rows);
}

async function trial(settings, seed) {
  // The golden angle spreads the strikes evenly.
  const strikeDeg = (137.5 * seed) % 180;
  const { stations, truths } = distortedLine({ ...settings, seed, strikeDeg });
  const data = await decompose(stations);
  const truthOf = ({ station }) => truths[stations.findIndex(({ name }) => name === station)];
  const angles = data.distortion.flatMap((row) =>
    ['twist', 'shear'].map((angle) => ({
      error: row[`${angle}Deg`] - truthOf(row)[`${angle}Deg`],
      stated: row[`${angle}ErrorDeg`],
    })),
  );
  return { ...data, angles, strikeError: Math.abs(((data.strike - strikeDeg + 270) % 180) - 90) };
}

let lastSeed = 0;

/** No two cases share a seed, and so none shares another's luck. */
async function trials(settings) {
  const results = [];
  for (let i = 0; i < N_SEEDS; i++) results.push(await trial(settings, ++lastSeed));
  return results;
}

async function seededSurveys() {
  const medianAndWorst = (values) => `${median(values).toFixed(2)}, ${Math.max(...values).toFixed(2)}`;
  const rows = [];
  for (const [name, settings] of Object.entries(CASES)) {
    const all = await trials(settings);
    const found = all.filter(({ strike }) => strike !== null);
    const angles = found.flatMap((result) => result.angles);
    rows.push([
      name,
      found.length,
      medianAndWorst(found.map((result) => rms(result.angles.map(({ error }) => error)))),
      percentOf(angles, ({ error, stated }) => Math.abs(error) <= 2 * stated),
      medianAndWorst(found.map(({ strikeError }) => strikeError)),
      percentOf(found, ({ strikeError, strikeUncertainty }) => strikeError <= strikeUncertainty),
      percentOf(all, ({ is3D }) => is3D),
    ]);
  }
  const errors = ['angle error (°)', 'within 2 σ (%)', 'strike error (°)', 'within interval (%)'];
  const title = `Distortion on ${N_SEEDS} seeded lines each (errors: median, worst)`;
  printTable(title, ['case', 'with a strike', ...errors, 'called 3-D (%)'], rows);
}

async function verdicts() {
  const earths = {
    '1-D': { split: 0 },
    'skew 2°': { skewDeg: 2 },
    'skew 3°': { skewDeg: 3 },
    'skew 5°': { skewDeg: 5 },
  };
  const rows = [];
  for (const [name, settings] of Object.entries(earths)) {
    const all = await trials(settings);
    rows.push([name, percentOf(all, ({ strike }) => strike !== null), percentOf(all, ({ is3D }) => is3D)]);
  }
  printTable('Earths that are not 2-D', ['earth', 'given a strike (%)', 'called 3-D (%)'], rows);
}

async function scaling() {
  const rows = [];
  for (const nStations of [280, 2800]) {
    const sites = await m.saveSurvey(distortedLine({ nStations, nFrequencies: 50 }).stations);
    rows.push([nStations, (await new m.DistortionAgent().execute({ sites })).elapsedSeconds]);
  }
  printTable('Time, with 50 periods, figures and tables', ['stations', 'seconds'], rows);
}

export default async function distortion() {
  if (existsSync(SHARED_SYNTHETIC)) await knownSurveys();
  else skip('profile-distorted and profile-rough', 'the shared data');
  await seededSurveys();
  await verdicts();
  await scaling();
}
