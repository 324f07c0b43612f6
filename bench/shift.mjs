// Static shift against known truth and on real surveys, beside pyCSAMT where it has the method.
import * as m from 'mtflow';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { profileSites, shiftError, survey, truthIn } from '../test/support/earths.cjs';
import { COVERS, randomSurvey } from '../test/support/random-earths.cjs';
import { PEER, peer } from './processes.mjs';
import { FIELD, median, printTable, skip, synthetic } from './table.mjs';

const SHARED_SYNTHETIC = path.join(FIELD, '../synthetic');
const FILTERS = ['ama', 'loess', 'refmedian', 'bilateral'];
const FIELD_SURVEYS = ['east-tennant', 'kap03', 'tongkeng-csamt', 'willy-l18', 'zonge-k1'];

/** The method's constants were chosen on seeds below this one. */
const FIRST_SEED = 4000;
const SEEDS_PER_ROW = 40;
const SEEDS = Array.from({ length: SEEDS_PER_ROW }, (_, n) => FIRST_SEED + COVERS.length * n);

const CUT_BANDS = [
  [0.001, 1],
  [0.01, 1],
];

const correct = (sites, method, wholeSites) => new m.StaticShiftAgent().execute({ sites, method, wholeSites });

async function cleanSitesIn(folder) {
  const { sites } = (await new m.MTLoaderAgent().execute({ path: folder })).data;
  return (await new m.DataQCAgent().execute({ sites })).data.cleanSites;
}

function trueShiftsIn(folder) {
  const { stations } = truthIn(folder);
  return new Map(stations.map(({ name, shift }) => [name, { te: shift.log10_te, tm: shift.log10_tm }]));
}

async function shiftLeft(sites, method, trueShifts, wholeSites) {
  const { shiftFactors } = (await correct(sites, method, wholeSites)).data;
  const truths = shiftFactors.map(({ station }) => trueShifts.get(station));
  return shiftError(shiftFactors, truths);
}

async function shiftLeftByPeer(folder, method) {
  const { stdout } = await peer('shift', folder, method);
  const factors = JSON.parse(stdout.trim().split('\n').at(-1)).map((factor) => ({ xy: factor, yx: factor }));
  return shiftError(factors, [...trueShiftsIn(folder).values()]);
}

async function fixedSurveys(folders) {
  const rows = [];
  for (const folder of folders) {
    const sites = await cleanSitesIn(folder);
    const row = [truthIn(folder).survey];
    for (const method of ['none', 'kriging', ...FILTERS])
      row.push(await shiftLeft(sites, method, trueShiftsIn(folder)));
    rows.push(row);
  }
  printTable('Shift left on fixed surveys', ['survey', 'none', 'kriging', ...FILTERS], rows);

  if (!PEER) return skip('the comparison with pyCSAMT', 'PYCSAMT_PYTHON');
  const peerRows = [];
  for (const name of ['profile-shifted', 'profile-clean']) {
    const row = [name];
    for (const method of FILTERS) row.push(await shiftLeftByPeer(synthetic(name), method));
    peerRows.push(row);
  }
  printTable('Shift left by pyCSAMT', ['survey', ...FILTERS], peerRows);
}

/** The median and the worst over the seeds. `surveyOf` gives the stations and shifts of one. `cut` gives what is corrected. */
async function overSeeds(surveyOf, method, cut = (sites) => ({ cleanSites: sites })) {
  const errors = [];
  for (const seed of SEEDS) {
    const { stations, shifts } = surveyOf(seed);
    const trueShifts = new Map(stations.map(({ name }, i) => [name, shifts[i]]));
    const { cleanSites, wholeSites } = await cut(await m.saveSurvey(stations));
    errors.push(await shiftLeft(cleanSites, method, trueShifts, wholeSites));
  }
  return `${median(errors).toFixed(3)}, ${Math.max(...errors).toFixed(3)}`;
}

/** The name of a fixed survey's earth, and a function that plants a seed's shifts on it. */
function makerOf(folder) {
  const truth = truthIn(folder);
  const make = (seed, shiftSize = 0.25) =>
    survey(profileSites(truth), truth.frequencies_hz, { seed, strike: truth.strike_deg, shiftSize });
  return [`the earth of ${truth.survey}`, make];
}

async function seededSurveys(profileFolders) {
  const layered = COVERS.map((cover, offset) => [`${cover} cover`, (seed, size) => randomSurvey(seed + offset, size)]);
  const makers = [...layered, ...profileFolders.map(makerOf)];
  const rows = [];
  for (const [name, make] of makers) {
    const unshifted = (seed) => make(seed, 0);
    rows.push([
      name,
      await overSeeds(make, 'kriging'),
      await overSeeds(unshifted, 'kriging'),
      await overSeeds(make, 'ama'),
      await overSeeds(unshifted, 'ama'),
    ]);
  }
  const heading = ['ground', 'left', 'invented', 'left by ama', 'invented by ama'];
  printTable(`Seeded surveys: the median and the worst of ${SEEDS_PER_ROW}`, heading, rows);
}

async function cutBands(profileFolders) {
  const rows = [];
  for (const [name, make] of profileFolders.map(makerOf)) {
    const row = [name];
    for (const periodRange of CUT_BANDS) {
      const asPresets = async (sites) => (await new m.DataQCAgent().execute({ sites, periodRange })).data;
      const bandAlone = async (sites) => ({ cleanSites: (await asPresets(sites)).cleanSites });
      row.push(await overSeeds(make, 'kriging', asPresets), await overSeeds(make, 'kriging', bandAlone));
    }
    rows.push(row);
  }
  const bands = CUT_BANDS.flatMap((band) => [`${band.join(' to ')} s`, 'from that band alone']);
  printTable('Shift left where the band is cut', ['ground', ...bands], rows);
}

async function fieldSurveys() {
  const rows = [];
  for (const name of FIELD_SURVEYS) {
    const { status, data } = await correct(await cleanSitesIn(path.join(FIELD, name)));
    const bands = ['short', 'middle', 'long']
      .map((name) => data.neighbourScatter.find(({ band }) => band === name))
      .map((row) => row && `${row.before.toFixed(2)} → ${row.after.toFixed(2)}`);
    rows.push([name, ...bands, 10 ** data.spreadLog10, status]);
  }
  printTable('Scatter between neighbours', ['survey', 'short', 'middle', 'long', 'typical factor', 'status'], rows);
}

export default async function shift() {
  const hasShared = existsSync(FIELD);
  if (!hasShared) skip('the harder synthetic surveys and the field surveys', FIELD);
  const shared = (...names) => (hasShared ? names.map((name) => path.join(SHARED_SYNTHETIC, name)) : []);
  const hardProfiles = shared('profile-distorted', 'profile-rough');
  const clean = synthetic('profile-clean');
  await fixedSurveys([
    clean,
    synthetic('profile-shifted'),
    ...shared('basin-unshifted', 'basin-shifted'),
    ...hardProfiles,
  ]);
  await seededSurveys([clean, ...hardProfiles]);
  await cutBands([clean, ...hardProfiles]);
  if (hasShared) await fieldSurveys();
}
