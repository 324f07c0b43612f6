// The real solvers on known earths and on field data.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { mtflow, scratch } from '../test/support/drive.cjs';
import { trueResistivity, truthIn } from '../test/support/earths.cjs';
import { FIELD, printTable, skip, synthetic } from './table.mjs';

const ref = (target) => `\${{ ${target} }}`;

/** The same decimation and deck as the preset's, at the true strike, with no QC and no static-shift correction. */
const RAW = {
  name: 'raw',
  steps: [
    { name: 'load', agent: 'MTLoaderAgent', input: { path: ref('config.path') } },
    {
      name: 'decimate',
      agent: 'FrequencyDecimationAgent',
      input: { sites: ref('steps.load.data.sites'), nPerDecade: 4, snrThreshold: 0 },
    },
    { name: 'occam2d', agent: 'Occam2DAgent', input: { sites: ref('steps.decimate.data.decimatedSites'), strike: 30 } },
    { name: 'invert', agent: 'SolverAgent', input: { deck: ref('steps.occam2d.data.deck') } },
    { name: 'evaluate', agent: 'InversionEvaluationAgent', input: { inversion: ref('steps.invert.data.inversion') } },
  ],
};

async function invert(plan, survey, ...settings) {
  const out = scratch();
  const { json } = await mtflow([
    'run',
    plan,
    survey,
    '--out',
    out,
    '--json',
    ...settings.flatMap((setting) => ['--set', setting]),
  ]);
  if (json.error) throw new Error(`${survey}: ${json.error}`);
  console.error(`${path.basename(survey)}: ${out}`);
  const { startRms, rms, iterations } = json.data.invert.data;
  return { out, data: json.data, row: [startRms, rms, iterations] };
}

/** The model against the truth, over the cells under the stations and above 3 km; and the median resistivity in each block. */
function againstTruth(out, name) {
  const truth = truthIn(synthetic(name));
  const rows = (file) =>
    readFileSync(path.join(out, file), 'utf8')
      .trim()
      .split('\n')
      .slice(1)
      .map((line) => line.split(','));
  const [[first, , offset]] = rows('occam2d/stations.csv');
  const shift = truth.stations.find((station) => station.name === first).y_m - offset;
  const cells = rows('evaluate/model.csv')
    .map(([y, depth, rho]) => ({ y: Number(y) + shift, depth: Number(depth), rho: Number(rho) }))
    .filter(({ y, depth }) => Math.abs(y) < 5650 && depth < 3000);
  const errors = cells.map(({ y, depth, rho }) => Math.log10(rho / trueResistivity(truth, y, depth)));
  const within = (block) =>
    cells
      .filter(({ y, depth }) => trueResistivity(truth, y, depth) === block.resistivity_ohm_m)
      .map(({ rho }) => rho)
      .sort((a, b) => a - b);
  return [
    Math.hypot(...errors) / Math.sqrt(errors.length),
    ...truth.model.blocks.map(within).map((values) => values[values.length >> 1]),
  ];
}

export default async function solvers() {
  const field = [];
  if (process.env.MTFLOW_OCCAM2D) {
    const raw = path.join(scratch(), 'raw.json');
    writeFileSync(raw, JSON.stringify(RAW));
    const rows = [];
    for (const [name, plan] of [
      ['profile-clean', 'occam2d-invert'],
      ...['profile-shifted', 'profile-noisy'].flatMap((name) => [
        [name, 'occam2d-invert'],
        [name, raw],
      ]),
    ]) {
      const { out, row } = await invert(plan, synthetic(name));
      rows.push([name, plan === raw ? 'raw' : 'processed', ...row, ...againstTruth(out, name)]);
    }
    printTable(
      'Occam2D on known earths',
      [
        'survey',
        'data',
        'first RMS',
        'last RMS',
        'iterations',
        'model error (log10)',
        'conductor (5 Ω·m)',
        'resistor (2000 Ω·m)',
      ],
      rows,
    );
    for (const name of existsSync(FIELD) ? ['willy-l18', 'kap03', 'tongkeng-csamt'] : []) {
      field.push([
        name,
        'Occam2D',
        ...(await invert('occam2d-invert', path.join(FIELD, name), 'invert.maxIterations=5')).row,
      ]);
    }
  } else skip('Occam2D', 'MTFLOW_OCCAM2D');
  if (process.env.MTFLOW_MODEM && existsSync(FIELD)) {
    const coarse = [
      'periodRange=0.1,10',
      'decimate.nPerDecade=1',
      'modem.cellSizeM=2500',
      'modem.paddingGrowth=2',
      'modem.layerGrowth=1.5',
      'invert.maxIterations=2',
    ];
    field.push([
      'east-tennant',
      'ModEM',
      ...(await invert('modem-invert', path.join(FIELD, 'east-tennant'), ...coarse)).row,
    ]);
  } else skip('ModEM on field data', 'MTFLOW_MODEM and ../shared');
  if (field.length > 0)
    printTable('The solvers on field data', ['survey', 'solver', 'first RMS', 'last RMS', 'iterations'], field);
}
