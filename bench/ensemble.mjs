// How well an ensemble's ranges and supports hold, against known earths. BENCH_ARRAYS=0 leaves out the volumes, which take hours.
import { mean } from 'd3-array';
import * as m from 'mtflow';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { scratch } from '../test/support/drive.cjs';
import { rangeScores, truthOfBody } from '../test/support/ensemble-scores.cjs';
import { randomSection } from '../test/support/section-earths.cjs';
import { seededArray, volumeTruthIn } from '../test/support/volume-earths.cjs';
import { dataOf, HARD_PROFILES, linesOverVolumes, prepare, truthIn } from './section/chain.mjs';
import { FIELD, printTable, skip } from './table.mjs';

const N_MEMBERS = Number(process.env.BENCH_MEMBERS ?? 8);
const SEEDS = (process.env.BENCH_SEEDS ?? '101 102 103 104 105 106 107 108 109 110').split(' ').map(Number);
const ARRAY_SEEDS = [1, 2, 3, 4];
const SUPPORT_BANDS = [
  [0, 0.7],
  [0.7, 0.9],
  [0.9, 1.01],
];

async function ensembleOf(Agent, input, design) {
  const members = [];
  for (let member = 1; member <= N_MEMBERS; member++)
    members.push((await dataOf(Agent, { ...input, member })).inversion);
  const folder = scratch();
  const { bodies, depthOfInvestigationM } = await dataOf(m.EnsembleAgent, { members }, { outputDir: folder });
  const withTruth = (body) => ({ ...body, truth: truthOfBody(folder, design, body, depthOfInvestigationM) });
  return { folder, design, bodies: bodies.map(withTruth) };
}

const ofSection = async (survey, design) => ensembleOf(m.Invert2DAgent, await prepare(survey), design);

async function seededSection(seed) {
  const design = randomSection(seed);
  const { earth, offsetsM, frequencies } = design;
  const survey = { earth, offsetsM, frequencies, seed, noise: 0.02, staticShift: 0.2, refinement: 0.7 };
  return ofSection((await dataOf(m.Forward2DAgent, survey)).sites, design);
}

async function arrays() {
  const folder = path.join(FIELD, '../synthetic/array-plain');
  const { cleanSites } = await dataOf(m.DataQCAgent, {
    sites: (await dataOf(m.MTLoaderAgent, { path: folder })).sites,
  });
  const { decimatedSites } = await dataOf(m.FrequencyDecimationAgent, { sites: cleanSites, nPerDecade: 3 });
  const ensembles = [
    ['array-plain', await ensembleOf(m.Invert3DAgent, { sites: decimatedSites }, volumeTruthIn(folder))],
  ];
  for (const seed of ARRAY_SEEDS) {
    const design = seededArray(seed);
    const { sites } = await dataOf(m.Forward3DAgent, design);
    ensembles.push([`array of seed ${seed}`, await ensembleOf(m.Invert3DAgent, { sites }, design)]);
  }
  return ensembles;
}

function printBodies(title, bodies) {
  const rows = SUPPORT_BANDS.map(([least, greatest]) => {
    const own = bodies.filter(({ support }) => support >= least && support < greatest);
    return [`${least} to ${Math.min(1, greatest)}`, own.length, mean(own, (one) => one.support) ?? null, own.filter(({ truth }) => truth).length]; // prettier-ignore
  });
  printTable(`${title}: support`, ['support', 'bodies', 'its mean', 'real ones'], rows);
  const real = bodies.filter(({ truth, topMinM }) => truth && topMinM !== null);
  const buried = real.filter(({ topM }) => topM > 0);
  const nTops = buried.filter(({ truth: { topM }, topMinM, topMaxM }) => topM >= topMinM && topM <= topMaxM).length;
  const nConductances = real.filter(
    ({ truth: { conductanceS }, ...body }) =>
      conductanceS >= body.conductanceMinS && conductanceS <= body.conductanceMaxS,
  ).length;
  console.log(
    `In range: ${nTops} of ${buried.length} buried tops, and ${nConductances} of ${real.length} conductances.`,
  );
}

export default async function ensemble() {
  if (!existsSync(FIELD)) return skip('ensemble', '../shared');
  const ensembles = [];
  for (const folder of HARD_PROFILES) ensembles.push([path.basename(folder), await ofSection(folder, truthIn(folder))]);
  for (const seed of SEEDS) ensembles.push([`seed ${seed}`, await seededSection(seed)]);
  if (process.env.BENCH_ARRAYS !== '0') ensembles.push(...(await arrays()));
  printTable(
    'Ranges',
    ['earth', 'model error', 'truth in range', 'interval score over a band', 'spread over error'],
    ensembles.map(([name, { folder, design }]) => [name, ...Object.values(rangeScores(folder, design))]),
  );
  printBodies('Where the solver can fit the earth', ensembles.flatMap(([, { bodies }]) => bodies)); // prettier-ignore

  const bodies = [];
  for (const { truth, files } of linesOverVolumes()) {
    const design = { earth: truth.earth, positionsM: truth.stations.map((one) => [one.north_m, one.east_m]) };
    bodies.push(...(await ofSection((await dataOf(m.MTLoaderAgent, { path: files })).sites, design)).bodies);
  }
  printBodies('Sections over 3-D earths', bodies);
}
