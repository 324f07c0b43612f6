// How honest an ensemble's spread and support are, against known earths.
import { mean, rank } from 'd3-array';
import * as m from 'mtflow';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { scratch } from '../test/support/drive.cjs';
import { modelError, randomSection, scoredPoints, sectionSampler } from '../test/support/section-earths.cjs';
import { dataOf, HARD_PROFILES, prepare, truthIn } from './section/chain.mjs';
import { FIELD, median, printTable, skip } from './table.mjs';

const N_MEMBERS = { 'profile-rough': 16, 'profile-distorted': 6, seeded: 8 };
const SEEDS = [101, 102, 103];
const CONTRAST = 3;

/** A listed body is invented if the truth in its place is not even this many times from its surroundings, on its side. */
const LEAST_TRUE_CONTRAST = Math.sqrt(CONTRAST);

/** Spearman's coefficient. */
function rankCorrelation(first, second) {
  const [a, b] = [first, second].map((values) => {
    const ranks = rank(values);
    const centre = mean(ranks);
    return ranks.map((value) => value - centre);
  });
  return (
    mean(a, (value, i) => value * b[i]) / Math.sqrt(mean(a, (value) => value ** 2) * mean(b, (value) => value ** 2))
  );
}

/** The scored points, each with the ensemble's place, median, spread and error there. */
function comparedPoints(folder, truth) {
  const [yAt, medianAt, spreadAt] = ['y_m', 'resistivity_ohm_m', 'log10_spread'].map((column) =>
    sectionSampler(folder, column),
  );
  return scoredPoints(truth).map(({ share, depthM, resistivity }) => {
    const [yM, found, spread] = [yAt, medianAt, spreadAt].map((at) => at(share, depthM));
    return { yM, depthM, resistivity, found, spread, error: Math.abs(Math.log10(found / resistivity)) };
  });
}

function spreadScores(points) {
  const bySpread = points.toSorted((a, b) => a.spread - b.spread);
  const nInQuarter = Math.round(points.length / 4);
  const [spreads, errors] = ['spread', 'error'].map((key) => points.map((point) => point[key]));
  return [
    median(spreads),
    median(errors),
    mean(points, ({ error, spread }) => Number(error <= 2 * spread)),
    rankCorrelation(spreads, errors),
    median(bySpread.slice(0, nInQuarter).map(({ error }) => error)),
    median(bySpread.slice(-nInQuarter).map(({ error }) => error)),
  ];
}

/** What a listed body is in truth. Points reach as deep as the bodies do. */
function natureOf(body, points, planted) {
  const contrastOf = (resistivity) => (resistivity / body.surroundings) ** (body.kind === 'resistor' ? 1 : -1);
  const inside = points.filter(
    ({ yM, depthM, found }) =>
      yM >= body.yMinM &&
      yM <= body.yMaxM &&
      depthM >= body.topM &&
      depthM <= body.bottomM &&
      contrastOf(found) >= Math.sqrt(CONTRAST),
  );
  if (inside.length === 0) return 'beyond the stations';
  const truths = inside.map(({ resistivity }) => resistivity);
  const met = planted.filter(({ resistivity }) => contrastOf(resistivity) > 1 && truths.includes(resistivity));
  if (met.length > 0)
    return `planted, ${met.map(({ resistivity }) => Number(resistivity.toPrecision(3))).join(' and ')} Ω·m`;
  return median(truths.map(contrastOf)) >= LEAST_TRUE_CONTRAST ? 'cover or layer' : 'invented';
}

/** A row of the table of spreads, and the rows of the table of bodies. */
export async function scoreEnsemble(name, members, truth) {
  const outputDir = scratch();
  const { bodies, nMembers, rms } = await dataOf(m.EnsembleAgent, { members }, { outputDir });
  const error = modelError(sectionSampler(outputDir), truth);
  // The strips of cover reach up into the air.
  const planted = truth.earth.bodies.filter(({ outline }) => outline.every(([, zM]) => zM > 0));
  const bodyRows = bodies.map((body) => {
    const scoredDepthsM = [Math.max(body.topM, body.bottomM / 100), body.bottomM];
    const nature = natureOf(body, comparedPoints(outputDir, { ...truth, scoredDepthsM }), planted);
    const ranges = [`${body.topMinM} to ${body.topMaxM}`, `${body.conductanceMinS} to ${body.conductanceMaxS}`];
    return [name, body.body, nature, body.support, ...ranges];
  });
  return {
    spreadRow: [name, nMembers, rms, error, ...spreadScores(comparedPoints(outputDir, truth)), planted.length],
    bodyRows,
  };
}

export function printScores(scores) {
  const ofErrors = ['median error', 'within 2 spreads', 'rank correlation', 'error where spread is least', 'greatest'];
  const heading = ['earth', 'members', 'RMS', 'model error', 'median spread', ...ofErrors, 'planted bodies'];
  printTable(
    'Spread and error',
    heading,
    scores.map(({ spreadRow }) => spreadRow),
  );
  const bodyHeading = ['earth', 'body', 'in truth', 'support', 'top (m)', 'conductance (S)'];
  printTable(
    'Bodies',
    bodyHeading,
    scores.flatMap(({ bodyRows }) => bodyRows),
  );
}

export async function seededSurvey(seed) {
  const truth = randomSection(seed);
  const { earth, offsetsM, frequencies } = truth;
  const design = { earth, offsetsM, frequencies, seed, noise: 0.02, staticShift: 0.2, refinement: 0.7 };
  return { truth, sites: (await dataOf(m.Forward2DAgent, design)).sites };
}

async function invertAndScore(name, survey, truth, nMembers) {
  const prepared = await prepare(survey);
  const startMs = performance.now();
  const members = [];
  for (let member = 1; member <= nMembers; member++) {
    members.push((await dataOf(m.Invert2DAgent, { ...prepared, member })).inversion);
  }
  console.log(`${name}: ${nMembers} members took ${((performance.now() - startMs) / 1000).toFixed(0)} s.`);
  return scoreEnsemble(name, members, truth);
}

export default async function ensemble() {
  const scores = [];
  if (!existsSync(FIELD)) skip('the harder synthetic surveys', FIELD);
  for (const folder of HARD_PROFILES.filter(existsSync)) {
    const name = path.basename(folder);
    scores.push(await invertAndScore(name, folder, truthIn(folder), N_MEMBERS[name]));
  }
  for (const seed of SEEDS) {
    const { sites, truth } = await seededSurvey(seed);
    scores.push(await invertAndScore(`seed ${seed}`, sites, truth, N_MEMBERS.seeded));
  }
  printScores(scores);
}
