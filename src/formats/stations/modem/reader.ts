/** A ModEM data file (Kelbert and others 2014, Comput. Geosci. 66, 40) as a survey. */
import { doubt, type Finding } from '../../../mt/finding';
import { groupBy } from '../../../mt/numerics/arrays';
import { curvesOf, type Station } from '../../../mt/survey/station';
import { damagedFile, FormatError } from '../../format-error';
import { checkSurveySize } from '../../limits';
import {
  countsOf,
  hasError,
  inFieldUnits,
  readDataBlocks,
  type DataBlock,
  type DataRow,
} from '../../solvers/modem/data-blocks';
import type { TextFile } from '../../text/text';
import { orthogonalised, type SensorAzimuths } from '../sensor-axes';
import { unfoldYxPhase, withStatedSign } from '../sign-convention';
import { fromResistivity, stationFromSamples, type Reading, type Sample } from '../station-draft';
import { dataAxes, placesOf, type Axes } from './places';

/** A block's type, and below it the sign convention. */
const BLOCK_START = /^[ \t]*>[ \t]*[a-z]+_\w+\s+>.*(exp|omega|[+-] ?i)/im;

/** What an inversion writes at each iteration. */
const ITERATION_FILE = /_(NLCG|LBFGS|DCG)_\d+\.\w+$/;
const RESIDUAL_FILE = /\.res$/i;

/** The natural logarithm of a million ohm·m. */
const MAX_LN_RESISTIVITY = 14;

/** A row, and the block that says how to read it. */
interface Entry {
  row: DataRow;
  block: DataBlock;
}

export const isModemData = (text: string): boolean => BLOCK_START.test(text);

/** ModEM tells stations apart by their place too, so one code may serve several. */
const stationKey = ({ row: { station } }: Entry): string =>
  `${station.name} ${Math.round(station.xM)} ${Math.round(station.yM)}`;

/** Rows list Hx, Hy, Ex and Ey. ModEM reads that order, but writes Hx, Ex, Hy and Ey beside resistivities and phases. */
function sensorAzimuths({ row, block }: Entry, axes: Axes): SensorAzimuths {
  const [hx = 0, second = hx + 90, third = hx, fourth] = row.azimuthsDeg;
  const isWrittenOrder = row.kind !== 'complex' && Math.abs(second - hx) < Math.abs(third - hx);
  const [hy, ex] = isWrittenOrder ? [third, second] : [second, third];
  const ey = fourth ?? ex + 90;
  const axesDeg = axes.azimuthOf(block, row.station);
  return { hx: axesDeg + hx, hy: axesDeg + hy, ex: axesDeg + ex, ey: axesDeg + ey };
}

function complexSample({ row, block }: Entry): Sample {
  const { value, error } = inFieldUnits(row, block);
  return {
    line: row.line,
    frequency: row.frequency,
    component: row.component,
    value,
    error: hasError(row) ? error : null,
  };
}

/** Pairs each resistivity with its phase. One without the other gives no impedance. */
function resistivitySamples(entries: readonly Entry[]): Sample[] {
  const pairs = groupBy(entries, ({ row }) => `${row.frequency} ${row.component}`);
  return [...pairs.values()].map((pair) => {
    const { line, frequency, component } = pair[0]!.row;
    const resistivity = pair.find(({ row }) => row.kind === 'resistivity')?.row;
    const phase = pair.find(({ row }) => row.kind === 'phase');
    if (!resistivity || !phase) return { line, frequency, component, value: null, error: null };
    // The 2-D program's phases are those of e^{+iωt} whatever the header says.
    const isNegated = phase.block.isConjugated && !/_tm$/i.test(phase.block.type);
    const phaseDeg = isNegated ? -phase.row.value[0] : phase.row.value[0];
    const errorOf = (row: DataRow) => (hasError(row) ? row.error : null);
    const errors = { resistivity: errorOf(resistivity), phaseDeg: errorOf(phase.row) };
    return { line, frequency, component, ...fromResistivity(frequency, resistivity.value[0], phaseDeg, errors) };
  });
}

/** Rows of one station that share their sensors, and are all complex or all real. */
function stationPart(entries: readonly Entry[], axes: Axes): Station {
  const first = entries[0]!;
  const isComplex = first.row.kind === 'complex';
  const samples = isComplex ? entries.map(complexSample) : resistivitySamples(entries);
  const part = stationFromSamples(first.block.file, first.row.station.name, samples);
  if (!isComplex) unfoldYxPhase(part);
  return orthogonalised(part, sensorAzimuths(first, axes));
}

/** The parts follow each other. The rule for repeated frequencies joins them when the reading is finished. */
function stationOf(entries: readonly Entry[], axes: Axes): Station {
  const partKey = ({ row, block }: Entry) =>
    `${row.kind === 'complex'} ${block.orientationDeg} ${row.azimuthsDeg.join()}`;
  const parts = [...groupBy(entries, partKey).values()].map((ofPart) => stationPart(ofPart, axes));
  return {
    ...parts[0]!,
    frequencies: parts.flatMap(({ frequencies }) => frequencies),
    rotation: parts.flatMap(({ rotation }) => rotation),
    values: curvesOf((component) => parts.flatMap(({ values }) => values[component])),
    errors: curvesOf((component) => parts.flatMap(({ errors }) => errors[component])),
    history: [...new Set(parts.flatMap(({ history }) => history))],
  };
}

function blockDoubts({ type, rows, nPeriods, nStations }: DataBlock): Finding[] {
  if (!rows)
    return [doubt('block_not_read', 'its {type} block gives no impedance or tipper, and is passed over.', { type })];
  const doubts: Finding[] = [];
  const counts = countsOf(rows);
  if (counts.nPeriods < nPeriods || counts.nStations < nStations) {
    doubts.push(
      doubt(
        'block_cut_short',
        'its {type} block has fewer periods or stations than its header says, so it may have been cut short.',
        { type },
      ),
    );
  }
  const resistivities = rows.filter(({ kind }) => kind === 'resistivity');
  if (resistivities.length > 0 && resistivities.every(({ value }) => value[0] < MAX_LN_RESISTIVITY)) {
    doubts.push(
      doubt('resistivities_low', `its resistivities are read as ohm·m, but are all under ${MAX_LN_RESISTIVITY}.`, {
        fix: 'If they are the natural logarithms that early versions of ModEM took, convert them.',
      }),
    );
  }
  return doubts;
}

/** A row that ends the file may have lost its last digits. Errors in exponent form are all of one width. */
function checkLastRow({ name, text }: TextFile, lastLine: number): void {
  if (/\s$/.test(text)) return;
  const [previous = '', last = ''] = text
    .split('\n')
    .slice(-2)
    .map((line) => /\S*$/.exec(line.trim())![0]);
  if (/\de[+-]\d/i.test(previous) && last.length < previous.length && !/e[+-]\d\d/i.test(last)) {
    throw damagedFile(name, lastLine, 'the file ends inside a number.');
  }
}

function entriesOf({ name: file }: TextFile, blocks: readonly DataBlock[]): Entry[] {
  if (RESIDUAL_FILE.test(file)) {
    throw new FormatError(
      file,
      null,
      "it holds a run's residuals, which are no soundings.",
      'Give the data file instead.',
    );
  }
  const entries = blocks.flatMap((block) => (block.rows ?? []).map((row) => ({ row, block })));
  if (entries.length > 0) return entries;
  const types = [...new Set(blocks.map(({ type }) => type))].join(', ');
  const hint = 'Give a file with impedances, resistivities and phases, or vertical components.';
  throw new FormatError(file, blocks[0]?.line ?? null, `its blocks (${types}) give no impedance or tipper.`, hint);
}

/** Whether it is what a run wrote, and not what it was given. */
export const isModemOutput = (name: string): boolean => ITERATION_FILE.test(name) || RESIDUAL_FILE.test(name);

export function readModemSurvey(source: TextFile): Reading {
  const blocks = readDataBlocks(source);
  const all = entriesOf(source, blocks);
  checkLastRow(source, all.at(-1)!.row.line);
  // A response has no errors at all. Among data that have them, a row without one is meant to be ignored.
  const isResponse = !all.some(({ row }) => hasError(row));
  const entries = isResponse ? all : all.filter(({ row }) => hasError(row));
  const byStation = [...groupBy(entries, stationKey).values()];
  checkSurveySize(byStation.length);

  const sites = byStation.map((ofStation) => ofStation[0]!.row.station);
  const axes = dataAxes(source.text, blocks, sites);
  const { places, warnings } = placesOf(source.text, entries[0]!.block, sites);
  const isConverted = blocks.some(({ isConjugated }) => isConjugated);
  const stations = byStation.map((ofStation, i) => {
    const station = { ...stationOf(ofStation, axes), ...places[i]! };
    return isConverted ? { ...station, isSignKnown: true } : withStatedSign(station, '+');
  });

  const nIgnored = all.length - entries.length;
  if (nIgnored > 0) warnings.push(`rows with a huge error, which a run ignores, are left out: ${nIgnored}.`);
  if (isResponse) warnings.push("it has no errors, and so is a model's response and not measured data.");
  return { stations, warnings, findings: [...axes.doubts, ...blocks.flatMap(blockDoubts)], solver: { isResponse } };
}
