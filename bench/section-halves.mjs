// What a real line's section can be trusted for: the odd stations against the even ones, each through the whole preset.
// BENCH_TENNANT names MTpy's examples/data/ET_edi, and BENCH_L22 pyCSAMT's L22PLT.
import * as m from 'mtflow';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { scratch } from '../test/support/drive.cjs';
import { evenly, sectionSampler, stationSampler } from '../test/support/section-earths.cjs';
import { dataOf, prepare } from './section/chain.mjs';
import { FIELD, printTable, skip } from './table.mjs';

const LINES = [
  { name: 'East Tennant, line 1', load: { path: process.env.BENCH_TENNANT, line: 1 }, depthsM: [300, 30_000] },
  { name: 'kap03', load: { path: path.join(FIELD, 'kap03') }, depthsM: [5000, 200_000] },
  { name: 'L22PLT', load: { path: process.env.BENCH_L22 }, depthsM: [40, 800] },
  { name: 'willy-l18', load: { path: path.join(FIELD, 'willy-l18') }, depthsM: [40, 800] },
];

const N_PLACES = 80;
const N_DEPTHS = 24;
const EXTREME_OHM_M = [0.3, 50_000];
const BASEMENT_OHM_M = 300;

const mean = (values) => values.reduce((total, value) => total + value) / values.length;
const rms = (values) => Math.sqrt(mean(values.map((value) => value ** 2)));
const centred = (values, centre = mean(values)) => values.map((value) => value - centre);
const logSpaced = (ends, count) => evenly(...ends.map(Math.log), count).map(Math.exp);

async function invert(stations) {
  const outputDir = scratch();
  const found = await dataOf(m.Invert2DAgent, await prepare(await m.saveSurvey(stations)));
  const { rmsByStation } = await dataOf(m.InversionEvaluationAgent, { inversion: found.inversion }, { outputDir });
  const used = stations.filter(({ name }) => rmsByStation.some(({ station }) => station === name));
  return { ...found, outputDir, used };
}

/** log10 ρ under places that are shares of the way from the line's first station to its last. */
function sampled({ outputDir, used }, shareOf, shares, depthsM) {
  const sample = sectionSampler(outputDir);
  const [first, last] = [used[0], used.at(-1)].map(shareOf);
  const at = (share, depthM) => Math.log10(sample((share - first) / (last - first), depthM));
  return shares.flatMap((share) => logSpaced(depthsM, N_DEPTHS).map((depthM) => at(share, depthM)));
}

function sharesAlong(stations) {
  const [first, last] = [stations[0], stations.at(-1)];
  const eastPerDegree = Math.cos((first.latitude * Math.PI) / 180);
  const fromFirst = ({ latitude, longitude }) => [
    latitude - first.latitude,
    eastPerDegree * (longitude - first.longitude),
  ];
  const [north, east] = fromFirst(last);
  return (station) => {
    const [ownNorth, ownEast] = fromFirst(station);
    return (ownNorth * north + ownEast * east) / (north ** 2 + east ** 2);
  };
}

async function compareHalves({ name, load, depthsM }) {
  const loaded = await m.readSurvey((await dataOf(m.MTLoaderAgent, load)).sites);
  const stations = loaded.toSorted((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
  const shareOf = sharesAlong(stations);
  const whole = await invert(stations);
  const halves = [];
  for (const parity of [0, 1]) halves.push(await invert(stations.filter((_, i) => i % 2 === parity)));

  const shares = evenly(0, 1, N_PLACES);
  const [odd, even] = halves.map((half) => sampled(half, shareOf, shares, depthsM));
  const differences = odd.map((value, i) => value - even[i]);
  const [oddPattern, evenPattern] = [centred(odd), centred(even)];
  const correlation = mean(oddPattern.map((value, i) => value * evenPattern[i])) / rms(oddPattern) / rms(evenPattern);
  const cells = sampled(whole, shareOf, shares, depthsM);
  const isExtreme = (log10Rho) => 10 ** log10Rho < EXTREME_OHM_M[0] || 10 ** log10Rho > EXTREME_OHM_M[1];
  const extremePercent = (100 * cells.filter(isExtreme).length) / cells.length;
  const fit = [whole.rms, whole.rmsWithAllowances, whole.iterations];
  const agreement = [rms(differences), rms(centred(differences)), correlation];
  return { whole, row: [name, ...fit, ...agreement, rms(centred(cells)), extremePercent] };
}

function printCover({ outputDir }) {
  const resistivityAt = stationSampler(outputDir);
  const baseM = (name) => logSpaced([20, 5000], 400).find((depthM) => resistivityAt(name, depthM) > BASEMENT_OHM_M);
  printTable(
    "East Tennant's cover",
    ['station', `depth to ${BASEMENT_OHM_M} Ω·m`],
    ['ET017', 'ET029'].map((name) => [name, baseM(name)]),
  );
}

export default async function sectionHalves() {
  const rows = [];
  for (const line of LINES) {
    if (!line.load.path || !existsSync(line.load.path)) {
      skip(line.name, 'its folder');
      continue;
    }
    const { whole, row } = await compareHalves(line);
    if (line === LINES[0]) printCover(whole);
    console.error(row.join(' '));
    rows.push(row);
  }
  const heading = [
    'line',
    'RMS',
    'with allowances',
    'iterations',
    'odd less even',
    'less its mean',
    'correlation',
    'contrast',
    'extreme %',
  ];
  printTable('Odd against even stations', heading, rows);
}
