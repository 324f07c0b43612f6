import { isPresent, range } from '../../../mt/numerics/arrays';
import { cellAt, edgesOf } from '../../../mt/numerics/cells';
import { minimum, sum } from '../../../mt/numerics/statistics';
import type { LineDatum, DataType } from '../../../mt/section/data/line-data';
import { brickOfCells, type Mesh2D } from '../../../mt/section/decks/mesh2d';
import { FormatError } from '../../format-error';
import { parseNumber } from '../../text/numbers';
import type { TextFile } from '../../text/text';
import { fileFrom, type Files } from '../files';
import { LineReader, TITLE_LINE } from '../line-reader';
import { firstBrickWidthM, FREE_TRIANGLE, OCCAM_LIMITS, OCCAM_TYPE_CODES, TRIANGLES_PER_CELL } from './conventions';

export interface OccamIteration {
  modelFile: string;
  dataFile: string;
  targetRms?: number;
  /** log10 ρ of each free brick, and then the static shifts. */
  parameters: number[];
}

export interface OccamData {
  /** The format has no place for it, so it is known only from a title that mtflow wrote. */
  strikeDeg?: number;
  names: string[];
  offsetsM: number[];
  frequencies: number[];
  data: LineDatum[];
}

export interface OccamInput extends OccamData {
  startup: OccamIteration;
  mesh: Mesh2D;
  /** In the order of their parameters. Stations count from 0. */
  freeShifts: { station: number; type?: DataType }[];
}

/** Within a file's path, as in `D:\5%\data`, neither sign starts a comment. */
const COMMENT = /(?<![\\/]\S*)[!%].*/g;

const STRIKE_IN_TITLE = /mtflow, strike (-?\d+(?:\.\d+)?) degrees east of north/;

const TYPE_OF_CODE = new Map(Object.entries(OCCAM_TYPE_CODES).map(([type, code]) => [code, type as DataType]));

const STATICS_HEADER_LINES = 7;

/** Offsets and cell widths are written to the centimetre, so a station this near a node is on it. */
const ON_NODE_M = 0.05;

/** Reads a startup or iteration file. */
function readOccamIteration(source: TextFile): OccamIteration {
  const reader = new LineReader(source, COMMENT);
  const settings = new Map<string, string>();
  // The count is the last setting, and the parameters follow it. Older files call it `No. Parms`.
  let countText: string | undefined;
  while (!countText) {
    const [, key = '', value = ''] = /^([^:]*):(.*)$/.exec(reader.line('Param Count')) ?? [];
    settings.set(key.trim().toLowerCase(), value.trim());
    countText = settings.get('param count') || settings.get('no. parms');
  }
  const modelFile = settings.get('model file');
  if (!modelFile) throw reader.error('it names no Model File.');
  const dataFile = settings.get('data file');
  if (!dataFile) throw reader.error('it names no Data File.');
  const count = reader.parseCount('Param Count', countText);
  const target = Number(settings.get('target misfit'));
  const targetRms = target > 0 ? target : undefined;
  return { modelFile, dataFile, targetRms, parameters: reader.numbers(count, 'the parameters') };
}

/** The file counts stations and frequencies from 1. */
function readDatum(reader: LineReader, names: readonly string[], frequencies: readonly number[]): LineDatum {
  const [stationNumber = 0, frequencyNumber = 0, code = 0, observed = 0, error = 0] = reader.numbers(5, 'the data');
  const component = TYPE_OF_CODE.get(code);
  if (!component) throw reader.error(`data type ${code} is not one of 1 to 6.`);
  const station = names[stationNumber - 1];
  const frequency = frequencies[frequencyNumber - 1];
  if (!station || !frequency || error <= 0) {
    throw reader.error('this row names no station or frequency, or has no error.');
  }
  return { station, frequency, component, observed, error };
}

function readData(source: TextFile): OccamData {
  const reader = new LineReader(source);
  if (!reader.value('FORMAT').startsWith('OCCAM2MTDATA')) throw reader.error('this is no Occam2D data file.');
  const strike = STRIKE_IN_TITLE.exec(reader.line('TITLE'))?.[1];
  const nStations = reader.count('SITES');
  const names = range(nStations).map(() => reader.line('the end of the station names'));
  reader.line('OFFSETS');
  const offsetsM = reader.numbers(nStations, 'the offsets');
  const nFrequencies = reader.count('FREQUENCIES');
  const frequencies = reader.numbers(nFrequencies, 'the frequencies');
  const nData = reader.count('DATA BLOCKS');
  reader.line('the data heading');
  const data = range(nData).map(() => readDatum(reader, names, frequencies));
  return { strikeDeg: strike === undefined ? undefined : Number(strike), names, offsetsM, frequencies, data };
}

/** Reads the mesh's cell types, as the number of fixed rows at the top of each column: the air and the sea. */
function readAirRows(reader: LineReader, nRows: number, nColumns: number): number[] {
  const isFree: boolean[][] = [];
  for (let row = 0; row < nRows; row++) {
    const triangles = range(TRIANGLES_PER_CELL).map(() => reader.line('the end of the cell types'));
    isFree.push(range(nColumns).map((column) => triangles.some((line) => line[column] === FREE_TRIANGLE)));
  }
  return range(nColumns).map((column) => {
    const downColumn = isFree.map((row) => row[column]);
    const nFixed = downColumn.lastIndexOf(false) + 1;
    // Fixed cells anywhere but at the top are beyond what `Mesh2D` can hold.
    if (downColumn.slice(0, nFixed).includes(true)) {
      throw reader.error('it has fixed cells below free ones, which mtflow does not read.');
    }
    return nFixed;
  });
}

function readMesh(source: TextFile): Pick<Mesh2D, 'widthsM' | 'heightsM' | 'airRows'> {
  const reader = new LineReader(source, TITLE_LINE);
  const [, nNodesY = 0, nNodesZ = 0, nFixed = 0, nFrequencies = 0] = reader.numbers(6, 'the mesh size');
  reader.numbers(nFixed, 'the fixed resistivities');
  reader.numbers(nFrequencies, 'the frequencies');
  const widthsM = reader.numbers(nNodesY - 1, 'the cell widths');
  const heightsM = reader.numbers(nNodesZ - 1, 'the cell heights');
  if (minimum([...widthsM, ...heightsM]) <= 0 || widthsM.length > OCCAM_LIMITS.columns) {
    throw reader.error('a cell has no size, or there are too many.');
  }
  reader.line('the cell types');
  return { widthsM, heightsM, airRows: readAirRows(reader, heightsM.length, widthsM.length) };
}

function readModelHeader(
  reader: LineReader,
  file: string,
): { meshFile: string; staticsFile: string; bindingOffset: string } {
  const next = () => reader.value('the end of the header');
  const format = next();
  if (/1DMod/i.test(format)) {
    throw new FormatError(file, 1, 'this is a model of Occam1D, which mtflow does not read.', 'Give a run of Occam2D.');
  }
  next(); // MODEL NAME
  next(); // DESCRIPTION
  const meshFile = next();
  next(); // MESH TYPE
  const staticsFile = next();
  next(); // PREJUDICE FILE
  const bindingOffset = next();
  return { meshFile, staticsFile, bindingOffset };
}

function readLayer(reader: LineReader): Mesh2D['layers'][number] {
  const [rows = 0, nBricks = 0] = reader.numbers(2, 'the layers');
  return { rows, bricks: reader.numbers(nBricks, 'the layers').map(Math.abs) };
}

/** A shift is free when the fourth column of its row is not zero. */
function readFreeShifts(statics: TextFile): OccamInput['freeShifts'] {
  const lines = statics.text.split('\n').slice(STATICS_HEADER_LINES);
  const rows = lines.map((line) => line.trim().split(/\s+/).map(Number));
  return rows.filter((row) => row[3]).map(([site, code]) => ({ station: site! - 1, type: TYPE_OF_CODE.get(code!) }));
}

function readModel(files: Files, name: string): Pick<OccamInput, 'mesh' | 'freeShifts'> {
  const reader = new LineReader(fileFrom(files, name));
  const { meshFile, staticsFile, bindingOffset } = readModelHeader(reader, name);
  const nLayers = reader.count('NUM LAYERS');
  const layers = range(nLayers).map(() => readLayer(reader));
  const grid = readMesh(fileFrom(files, meshFile));

  const coversRows = sum(layers, ({ rows }) => rows) === grid.heightsM.length;
  const coversColumns = layers.every(({ bricks }) => sum(bricks) === grid.widthsM.length);
  if (!coversRows || !coversColumns) throw reader.error(`the bricks do not cover the cells of ${meshFile}.`);

  const bindingOffsetM = parseNumber(bindingOffset);
  if (!isPresent(bindingOffsetM)) throw reader.error('BINDING OFFSET is not a number.');
  const leftM = bindingOffsetM - firstBrickWidthM({ ...grid, layers });
  const freeShifts = /^none/i.test(staticsFile) ? [] : readFreeShifts(fileFrom(files, staticsFile));
  return { mesh: { ...grid, layers, leftM }, freeShifts };
}

/** Reads a deck, and makes the solver's own check of the parameter count. */
export function readOccamDeck(files: Files, startupName: string): OccamInput {
  const startup = readOccamIteration(fileFrom(files, startupName));
  const { mesh, freeShifts } = readModel(files, startup.modelFile);
  const nShifts = freeShifts.length;
  const { nBricks } = brickOfCells(mesh);
  if (startup.parameters.length !== nBricks + nShifts) {
    throw new FormatError(
      startupName,
      null,
      `it has ${startup.parameters.length} parameters for ${nBricks} free bricks and ${nShifts} shifts.`,
      'Use the model and mesh files that it was made with.',
    );
  }
  return { startup, mesh, freeShifts, ...readData(fileFrom(files, startup.dataFile)) };
}

/** The stations that the solver would move, or that lie on a brick's edge or share a node. */
export function misplacedStations({ mesh, names, offsetsM }: OccamInput): string[] {
  const nodesM = edgesOf(mesh.widthsM, mesh.leftM);
  const brickEdgeNodes = new Set(mesh.layers.flatMap(({ bricks }) => edgesOf(bricks)));
  const nodes = offsetsM.map((offsetM) => cellAt(nodesM, offsetM + ON_NODE_M));
  return names.filter((_, i) => {
    const node = nodes[i]!;
    const isOffNode = Math.abs(nodesM[node]! - offsetsM[i]!) > ON_NODE_M;
    const sharesNode = node === nodes[i - 1];
    return isOffNode || sharesNode || brickEdgeNodes.has(node);
  });
}
