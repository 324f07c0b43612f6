// CSAMT with its transmitter, and static shift from TEM, against known earths.
import { parse } from 'csv-parse/sync';
import { max, mean, range } from 'd3-array';
import * as m from 'mtflow';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { scratch } from '../test/support/drive.cjs';
import { earthOfLayers, layeredModelError, seededCsamtLine, seededTemLine } from '../test/support/source-lines.cjs';
import { dataOf } from './section/chain.mjs';
import { FIELD, median, printTable, skip } from './table.mjs';
import { source } from './volume/modem.mjs';

const SEEDS = range(1, Number(process.env.BENCH_SEEDS ?? 20) + 1);

const shared = (name) => path.join(FIELD, '../synthetic', name);
const truthIn = (folder) => JSON.parse(readFileSync(path.join(folder, 'truth.json'), 'utf8'));
const rms = (values) => Math.sqrt(mean(values, (value) => value ** 2));

/** The steps of the preset occam1d. */
async function inverted(load) {
  const { sites } = await dataOf(m.MTLoaderAgent, load);
  const { cleanSites, nMasked } = await dataOf(m.DataQCAgent, { sites });
  const { correctedSites } = await dataOf(m.StaticShiftAgent, { sites: cleanSites });
  const { decimatedSites } = await dataOf(m.FrequencyDecimationAgent, { sites: correctedSites, nPerDecade: 8 });
  return { cleanSites, nMasked, ...(await dataOf(m.Occam1DAgent, { sites: decimatedSites })) };
}

/** How far each corrected value's correction is from the true one, in its added error and the noise's. */
async function correctionMisses(sites, truths) {
  const outputDir = scratch();
  await dataOf(m.Occam2DAgent, { sites }, { outputDir });
  const stations = new Map((await m.readSurvey(sites)).map((station) => [station.name, station]));
  const rows = parse(readFileSync(path.join(outputDir, 'plane_wave.csv')), { columns: true, cast: true });
  return rows
    .filter(({ outcome, addedError }) => outcome === 'corrected' && addedError > 0.02)
    .map(({ station, frequency, factor, addedError }) => {
      const { earth } = truths.find((truth) => truth.station.name === station);
      const ofWire = source.wireImpedance(stations.get(station).transmitter, 0)(earth, frequency);
      const trueRatio = Math.hypot(...source.layeredImpedance(earth, frequency)) / Math.hypot(...ofWire);
      return Math.abs(Math.log(Math.sqrt(factor) / trueRatio)) / Math.hypot(0.02, addedError);
    });
}

async function seededLine(seed) {
  const { stations, truths, transmitter } = seededCsamtLine(source, seed);
  const sites = await m.saveSurvey(stations);
  const earthOf = (name) => truths.find(({ station }) => station.name === name).earth;
  const errorOf = ({ models }) => layeredModelError(models, earthOf, [40, 1000]);
  const known = await inverted({ sites, transmitter });
  const [estimate] = (await dataOf(m.MTLoaderAgent, { sites })).transmitterEstimates ?? [];
  return {
    rms: known.rms,
    errors: [known, await inverted({ sites }), await inverted({ sites, transmitter: 'none' })].map(errorOf),
    estimate: estimate && { ...estimate, trueM: transmitter.distanceM },
    misses: await correctionMisses(known.cleanSites, truths),
  };
}

async function csamt() {
  const lines = [];
  for (const seed of SEEDS) lines.push(await seededLine(seed));
  const rows = ['given', 'estimated', 'none'].map((how, k) => {
    const errors = lines.map((line) => line.errors[k]);
    return [how, median(errors), max(errors)];
  });
  printTable(`${SEEDS.length} seeded CSAMT lines`, ['transmitter', 'median model error', 'worst'], rows);
  console.log(`The worst RMS with the transmitter is ${max(lines, (line) => line.rms).toFixed(2)}.`);

  const estimates = lines.flatMap(({ estimate }) => estimate ?? []);
  const nHeld = estimates.filter(({ lowM, highM, trueM }) => trueM >= lowM && trueM <= highM).length;
  const ratios = estimates.map(({ distanceM, trueM }) => (distanceM / trueM).toFixed(2));
  console.log(
    `${nHeld} of ${estimates.length} estimated distances hold the truth. Over it they are ${ratios.sort().join(', ')}.`,
  );
  const misses = lines.flatMap((line) => line.misses);
  console.log(
    `Of ${misses.length} corrections, ${(100 * mean(misses, (miss) => miss <= 1.645)).toFixed(0)} % are within their 90 % range.`,
  );
}

async function shiftMisses(input, truths) {
  const { shiftFactors } = await dataOf(m.StaticShiftAgent, input);
  return truths.map(({ name, hasTem, ...truth }) => {
    const found = shiftFactors.find(({ station }) => station === name);
    const misses = ['xy', 'yx'].map((mode) => Math.log10(found[mode] / truth[mode]));
    return { hasTem, misses, inErrors: [misses[0] / found.xyLog10Error, misses[1] / found.yxLog10Error] };
  });
}

function shiftRow(name, stations) {
  const groups = [stations, stations.filter(({ hasTem }) => hasTem), stations.filter(({ hasTem }) => !hasTem)];
  const held = mean(stations.flatMap(({ inErrors }) => inErrors), (miss) => Math.abs(miss) <= 1.645); // prettier-ignore
  return [name, ...groups.map((own) => rms(own.flatMap(({ misses }) => misses))), 100 * held];
}

async function tem() {
  const seeded = [];
  for (const seed of SEEDS.slice(0, SEEDS.length / 2)) {
    const { stations, truths, table } = seededTemLine(source, seed);
    const file = path.join(scratch(), 'tem.csv');
    writeFileSync(file, table);
    const named = truths.map((truth) => ({ ...truth, name: truth.station.name }));
    seeded.push(...(await shiftMisses({ sites: await m.saveSurvey(stations), tem: file, strike: 0 }, named)));
  }
  const rows = [shiftRow(`${SEEDS.length / 2} seeded lines`, seeded)];
  if (existsSync(FIELD)) {
    const folder = shared('tem-shifted');
    const truths = truthIn(folder).stations.map(({ name, shift, tem }) => ({ name, xy: shift.factor_te, yx: shift.factor_tm, hasTem: Boolean(tem) })); // prettier-ignore
    const { sites } = await dataOf(m.MTLoaderAgent, { path: folder });
    const { cleanSites } = await dataOf(m.DataQCAgent, { sites });
    rows.push(shiftRow('tem-shifted', await shiftMisses({ sites: cleanSites, tem: path.join(folder, 'tem') }, truths)));
  }
  printTable('Shift errors with TEM', ['survey', 'all', 'with a sounding', 'without', 'in the 90 % range (%)'], rows);
}

export default async function sources() {
  await csamt();
  await tem();
  if (!existsSync(FIELD)) return skip('csamt-line', '../shared');
  const { transmitter, stations, scored_depth_m: depthM } = truthIn(shared('csamt-line'));
  const found = await inverted({ path: shared('csamt-line'), transmitter });
  const earthOf = (name) => earthOfLayers(stations.find((station) => station.name === name).layers);
  const row = [found.nMasked, found.rms, layeredModelError(found.models, earthOf, [40, depthM])];
  printTable('csamt-line', ['values masked', 'RMS', 'model error'], [row]);
}
