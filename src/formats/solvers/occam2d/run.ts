/** Reads what an Occam2D inversion leaves in its folder. */
import { listed } from '../../../mt/finding';
import { withDepthsFromData } from '../../../mt/interpretation/resolved-region';
import { rmsOf } from '../../../mt/model/fit';
import type { FitRow, Inversion, SolvedShift } from '../../../mt/model/inversion';
import { levelModel, SECTION_X_EDGES_M, type Model } from '../../../mt/model/model';
import { isPresent } from '../../../mt/numerics/arrays';
import { edgesOf } from '../../../mt/numerics/cells';
import { significant } from '../../../mt/numerics/rounding';
import type { DataType } from '../../../mt/section/data/line-data';
import { brickOfCells } from '../../../mt/section/decks/mesh2d';
import { FormatError } from '../../format-error';
import type { TextFile } from '../../text/text';
import { fileFrom, type Files, type RunChoice } from '../files';
import { LineReader } from '../line-reader';
import { OCCAM_TYPE_CODES } from './conventions';
import { readOccamDeck, type OccamData, type OccamInput } from './reader';

const ITERATION_FILE = /\.iter$/i;

export interface OccamOutput {
  iteration: number;
  /** The names of the two files. */
  model: string;
  response: string;
}

/** `ITER03.iter` goes with `RESP03.resp`, and any other `ROOT03.iter` with `ROOT03.resp`. */
function outputFor(model: string, names: readonly string[]): OccamOutput | null {
  const [, root, digits] = /^(.*?)(\d\d)\.iter$/i.exec(model) ?? [];
  if (root === undefined) return null;
  const responseRoot = root.toLowerCase() === 'iter' ? 'resp' : root.toLowerCase();
  const response = names.find((name) => name.toLowerCase() === `${responseRoot}${digits}.resp`);
  return response ? { iteration: Number(digits), model, response } : null;
}

/** The iterations among a folder's files, in order. Number 0 is left out: its response is written before any is computed. */
export function occamOutputs(names: readonly string[]): OccamOutput[] {
  return names
    .map((name) => outputFor(name, names))
    .filter(isPresent)
    .filter(({ iteration }) => iteration > 0)
    .sort((a, b) => a.iteration - b.iteration);
}

/** A response file has one row for each row of the data file, in the same order. */
export function readOccamResponse(source: TextFile, deck: OccamData): FitRow[] {
  const reader = new LineReader(source);
  return deck.data.map((datum) => {
    const row = reader.numbers(7, 'the responses');
    const [stationNumber = 0, frequencyNumber = 0, code] = row;
    const isAtDatum =
      deck.names[stationNumber - 1] === datum.station && deck.frequencies[frequencyNumber - 1] === datum.frequency;
    if (!isAtDatum || code !== OCCAM_TYPE_CODES[datum.component]) {
      throw reader.error('this row does not match the data file.');
    }
    return { ...datum, predicted: row[5]! };
  });
}

/** The starting model's misfit is only in the log, and only if no restart has begun the log afresh. */
function startingRms(files: Files): number | null {
  for (const [name, text] of Object.entries(files)) {
    if (!/\.logfile$/i.test(name)) continue;
    const beforeFirstIteration = /STARTING R\.M\.S\. =\s*(\S+)[^*]*\*\* ITERATION\s+1\s/.exec(text);
    if (beforeFirstIteration) return Number(beforeFirstIteration[1]);
  }
  return null;
}

function modelOf({ mesh, startup }: OccamInput): Model {
  return levelModel('section', {
    xEdgesM: SECTION_X_EDGES_M,
    yEdgesM: edgesOf(mesh.widthsM, mesh.leftM),
    zEdgesM: edgesOf(mesh.heightsM),
    values: Float64Array.from(brickOfCells(mesh).cells, (brick) => (brick === null ? NaN : startup.parameters[brick]!)),
  });
}

function shiftsOf({ startup, freeShifts, names }: OccamInput): SolvedShift[] | undefined {
  if (freeShifts.length === 0) return undefined;
  const log10Factors = startup.parameters.slice(-freeShifts.length);
  function factorOf(station: number, type: DataType): number | null {
    const index = freeShifts.findIndex((shift) => shift.station === station && shift.type === type);
    return index < 0 ? null : significant(10 ** log10Factors[index]!);
  }
  return names.map((name, i) => ({ station: name, te: factorOf(i, 'te_rho'), tm: factorOf(i, 'tm_rho') }));
}

/** `ITER03.iter` and `ITER04.iter` are of one run. */
const runOf = (model: string): string => model.replace(/\d*\.iter$/i, '').toLowerCase();

/** The last iteration that has a response, or else the last of all. */
function lastModel(names: readonly string[]): string | undefined {
  const models = names.filter((name) => ITERATION_FILE.test(name));
  const runs = [...new Set(models.map(runOf))];
  if (runs.length > 1) {
    throw new FormatError(
      models[0]!,
      null,
      `the folder holds iterations of ${runs.length} runs: ${listed(runs)}.`,
      'Name the .iter file itself to mtflow show, or as modelFile.',
    );
  }
  return occamOutputs(names).at(-1)?.model ?? models.sort((a, b) => a.localeCompare(b, 'en', { numeric: true })).at(-1);
}

/** One iteration in a run's folder, by default the last; null if there is none. It has no fit if it has no response. */
export function readOccamRun(files: Files, { modelFile }: RunChoice = {}): Inversion | null {
  const names = Object.keys(files);
  const model = modelFile ?? lastModel(names);
  if (!model || !ITERATION_FILE.test(model)) return null;
  const deck = readOccamDeck(files, model);
  const fitOf = (output: OccamOutput) => readOccamResponse(fileFrom(files, output.response), deck);
  const ofRun = occamOutputs(names).filter((output) => runOf(output.model) === runOf(model));
  const outputs = ofRun.slice(0, ofRun.findIndex((output) => output.model === model) + 1);
  const last = outputs.at(-1);

  const history = outputs.map((output) => ({ iteration: output.iteration, rms: rmsOf(fitOf(output)) }));
  const startRms = startingRms(files);
  if (last && startRms !== null) history.unshift({ iteration: 0, rms: startRms });
  const stations = deck.names.map((name, i) => ({ name, xM: 0, yM: deck.offsetsM[i]! }));
  return {
    solver: 'occam2d',
    strikeDeg: deck.strikeDeg,
    model: modelOf(deck),
    stations: last ? stations : withDepthsFromData(stations, deck.data),
    fit: last ? fitOf(last) : [],
    history,
    targetRms: deck.startup.targetRms,
    shifts: shiftsOf(deck),
  };
}
