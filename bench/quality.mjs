// QC against planted noise, honest earths and real surveys. QUALITY_SURVEYS adds folders, parted as in PATH.
import * as m from 'mtflow';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { truthIn } from '../test/support/earths.cjs';
import * as q from '../test/support/quality.cjs';
import { FIELD, printTable, skip } from './table.mjs';

const SYNTHETIC = path.join(FIELD, '../synthetic');
const STATIONS_PER_LINE = 500;
const SETTINGS = [
  { perDecade: 13, noise: 0.01 },
  { perDecade: 8, noise: 0.05 },
  { perDecade: 10, noise: 0.1 },
  { perDecade: 5, noise: 0.02 },
  { perDecade: 3, noise: 0.02 },
];

async function dataOf(Agent, input) {
  const result = await new Agent().execute(input);
  if (result.error) throw new Error(result.error);
  return result.data;
}

async function checked(sites) {
  const { flags, cleanSites } = await dataOf(m.DataQCAgent, { sites });
  return { flags, curves: q.judgedCurves(await m.readSurvey(sites), flags, await m.readSurvey(cleanSites)) };
}

const checkedFolder = async (folder) => checked((await dataOf(m.MTLoaderAgent, { path: folder })).sites);

async function valuesOfLine(setting, spoil) {
  const stations = q.randomLine({ ...setting, count: STATIONS_PER_LINE, spoil });
  return (await checked(await m.saveSurvey(stations))).curves.flat();
}

const isFlagged = ({ reason }) => reason;
const isMasked = ({ masked }) => masked;
const percent = (values, test) => (values.length > 0 ? 100 * q.share(values, test) : null);
const flaggedAndMasked = (values) => [percent(values, isFlagged), percent(values, isMasked)];

async function randomEarths() {
  const honestRows = [];
  const spoiltRows = [];
  for (const setting of SETTINGS) {
    const name = `${setting.perDecade} a decade, ${100 * setting.noise} %`;
    const honest = await valuesOfLine(setting);
    const because = (pattern) => percent(honest, ({ reason }) => pattern.test(reason ?? ''));
    honestRows.push([name, because(/dead_band/), because(/near_field/), because(/off_curve/), because(/outlier/)]);

    const biased = await valuesOfLine(setting, q.withDeadBand);
    const near = await valuesOfLine(setting, (response) => q.withNearField(response, 90, 1.3));
    spoiltRows.push([
      name,
      ...flaggedAndMasked(biased.filter(({ frequency }) => q.inDeadBand(frequency))),
      ...flaggedAndMasked(near.filter(({ frequency }) => frequency < 90)),
    ]);
  }
  const sampling = 'sampling and noise';
  printTable(
    'Honest earths (% of values)',
    [sampling, 'dead band', 'any near field', 'off curve', 'outlier'],
    honestRows,
  );
  printTable(
    'Planted bands (% of their values)',
    [sampling, 'dead band flagged', 'masked', 'near field flagged', 'masked'],
    spoiltRows,
  );
}

async function plantedDefects() {
  const rows = [];
  for (const name of ['profile-noisy', 'profile-rough', 'profile-clean', 'basin-unshifted', 'basin-shifted']) {
    const folder = path.join(SYNTHETIC, name);
    const { defects } = truthIn(folder);
    const { flags } = await checkedFolder(folder);
    const outliers = (defects?.outliers ?? []).map(
      (o) => `${o.station} ${o.frequency_hz} ${o.component.slice(1)} outlier`,
    );
    const { stations = [], frequencies_hz: frequencies = [] } = defects?.dead_band ?? {};
    const deadBand = stations.flatMap((station) => frequencies.map((f) => `${station} ${f} null dead_band`));
    const ofValues = flags.filter(({ frequency }) => frequency !== null);
    const found = ofValues.map((flag) => `${flag.station} ${flag.frequency} ${flag.component} ${flag.reason}`);
    const tally = (planted) => `${planted.filter((key) => found.includes(key)).length} of ${planted.length}`;
    const others = found.filter((key) => !outliers.includes(key) && !deadBand.includes(key));
    rows.push([name, tally(outliers), tally(deadBand), others.length]);
  }
  printTable('Planted defects', ['survey', 'outliers found', 'dead band found', 'other flags on values'], rows);
}

async function realSurveys() {
  const shared = ['willy-l18', 'east-tennant'].map((name) => path.join(FIELD, name));
  const rows = [];
  for (const folder of [...shared, ...(process.env.QUALITY_SURVEYS?.split(path.delimiter) ?? [])]) {
    const { curves } = await checkedFolder(folder);
    const cells = [q.threefoldOff, q.lowPhases].flatMap((select) => {
      const values = curves.flatMap(select);
      return [values.length, ...flaggedAndMasked(values)];
    });
    rows.push([path.basename(folder), ...cells, percent(curves.flat(), isMasked)]);
  }
  printTable(
    'Real surveys (xy and yx)',
    ['survey', 'threefold off', '% flagged', '% masked', 'low phases', '% flagged', '% masked', '% of all masked'],
    rows,
  );

  const cuts = [];
  for (const name of ['tongkeng-csamt', 'zonge-k1']) {
    const curves = (await checkedFolder(path.join(FIELD, name))).curves.filter((curve) => curve.length > 0);
    const cutsHz = curves.map((curve) => curve.find(({ reason }) => reason === 'near_field')?.frequency ?? 0);
    cuts.push([name, cutsHz.map(Math.round).join(' ')]);
  }
  printTable('Near-field cuts', ['survey', 'Hz, station by station'], cuts);
}

export default async function quality() {
  await randomEarths();
  if (!existsSync(FIELD)) return skip('planted defects and real surveys', '../shared/data');
  await plantedDefects();
  await realSurveys();
}
