/** The blocks of a ModEM data file, as they are written. */
import { isPresent } from '../../../mt/numerics/arrays';
import { conj, scale, type Complex } from '../../../mt/numerics/complex';
import { isTipper, type Component } from '../../../mt/survey/station';
import type { GridStation } from '../../../mt/volume/array-data';
import { FormatError } from '../../format-error';
import { quoteShort } from '../../text/messages';
import { parseNumber } from '../../text/numbers';
import type { TextFile } from '../../text/text';
import { IMPEDANCE_UNITS_HINT, impedanceUnitFactor } from '../../units';
import { LineReader } from '../line-reader';

/** A comment, or the kind of transmitter, which newer files name above a block. */
const IGNORED_LINE = /^[ \t]*(#|\+[ \t]*[a-z]).*/gim;

/** The columns of a row, counted from 0. Its numbers run on from `numbers`. */
const COLUMN = { period: 0, station: 1, latitude: 2, longitude: 3, x: 4, y: 5, z: 6, label: 7, numbers: 8 };

/** What a row holds: a complex element, or its apparent resistivity or phase. */
export interface Quantity {
  kind: 'complex' | 'resistivity' | 'phase';
  component: Component;
}

const complex = (component: Component): Quantity => ({ kind: 'complex', component });
const resistivity = (component: Component): Quantity => ({ kind: 'resistivity', component });
const phase = (component: Component): Quantity => ({ kind: 'phase', component });

/** The data types that give an impedance or a tipper, and their rows' labels. In 2-D, x is along strike. */
const QUANTITIES: Record<string, Record<string, Quantity | undefined> | undefined> = {
  full_impedance: { ZXX: complex('xx'), ZXY: complex('xy'), ZYX: complex('yx'), ZYY: complex('yy') },
  off_diagonal_impedance: { ZXY: complex('xy'), ZYX: complex('yx') },
  full_vertical_components: { TX: complex('tx'), TY: complex('ty') },
  off_diagonal_rho_phase: {
    RHOXY: resistivity('xy'),
    PHSXY: phase('xy'),
    RHOYX: resistivity('yx'),
    PHSYX: phase('yx'),
  },
  te_impedance: { TE: complex('xy') },
  tm_impedance: { TM: complex('yx') },
  tzy_impedance: { TY: complex('ty') },
  rho_phs_tm: { RHO_TM: resistivity('yx'), PHS_TM: phase('yx') },
};

/** A station as a data file has it. */
export interface ModemStation extends GridStation {
  zM: number;
}

export interface DataRow extends Quantity {
  line: number;
  station: ModemStation;
  frequency: number;
  /** As written. A real quantity has no imaginary part. */
  value: Complex;
  error: number;
  /** Up to four directions of sensors, from the block's orientation. */
  azimuthsDeg: number[];
}

export interface DataBlock {
  file: string;
  type: string;
  /** The line of its type. */
  line: number;
  /** Whether the time dependence is e^{−iωt}. */
  isConjugated: boolean;
  units: string;
  orientationDeg: number;
  /** Latitude, longitude, and from some programs a third number. */
  origin: number[];
  nPeriods: number;
  nStations: number;
  /** Null for a type that gives no impedance or tipper, such as phase tensors or fields. */
  rows: DataRow[] | null;
}

/** ModEM writes 1e13 or more for "no error", and people give as much to a datum that it should ignore. */
const NO_ERROR = 1e10;

export const hasError = ({ error }: DataRow): boolean => Math.abs(error) < NO_ERROR;

function readHeader(reader: LineReader, file: string): Omit<DataBlock, 'rows'> {
  function headerLine(): string {
    const line = reader.line('the end of a header');
    if (!line.startsWith('>')) throw reader.error('a block needs six header lines that start with >.');
    return line.slice(1).trim();
  }
  const headerWords = () => headerLine().split(/[\s,]+/);
  const type = headerLine();
  const line = reader.lineNumber();
  const isConjugated = headerLine().includes('-');
  const units = headerLine();
  const orientationDeg = reader.parseColumn(headerWords(), 0);
  const origin = headerWords()
    .map((word) => parseNumber(word))
    .filter(isPresent);
  const [periods = '', stations = ''] = headerWords();
  const nPeriods = reader.parseCount('the number of periods', periods);
  const nStations = reader.parseCount('the number of stations', stations);
  return { file, type, line, isConjugated, units, orientationDeg, origin, nPeriods, nStations };
}

function readRow(reader: LineReader, quantities: Record<string, Quantity | undefined>): DataRow {
  const words = reader.line('a row').split(/\s+/);
  const number = (column: number) => reader.parseColumn(words, column);
  const quantity = quantities[words[COLUMN.label]?.toUpperCase() ?? ''];
  if (!quantity) {
    throw reader.error(
      `column ${COLUMN.label + 1} is no component of this block (${Object.keys(quantities).join(', ')}).`,
    );
  }
  const isComplex = quantity.kind === 'complex';
  const errorColumn = COLUMN.numbers + (isComplex ? 2 : 1);
  return {
    ...quantity,
    line: reader.lineNumber(),
    station: {
      name: words[COLUMN.station]!,
      latitude: number(COLUMN.latitude),
      longitude: number(COLUMN.longitude),
      xM: number(COLUMN.x),
      yM: number(COLUMN.y),
      zM: number(COLUMN.z),
    },
    frequency: 1 / number(COLUMN.period),
    value: [number(COLUMN.numbers), isComplex ? number(COLUMN.numbers + 1) : 0],
    error: number(errorColumn),
    azimuthsDeg: words.slice(errorColumn + 1).map((_, k) => number(errorColumn + 1 + k)),
  };
}

/** How many periods and stations some rows have. */
export function countsOf(rows: readonly DataRow[]): Pick<DataBlock, 'nPeriods' | 'nStations'> {
  return {
    nPeriods: new Set(rows.map(({ frequency }) => frequency)).size,
    nStations: new Set(rows.map(({ station }) => station.name)).size,
  };
}

function readBlock(reader: LineReader, file: string): DataBlock {
  const header = readHeader(reader, file);
  const hasRow = () => !reader.atEnd() && !reader.peek()!.startsWith('>');
  const quantities = QUANTITIES[header.type.toLowerCase()];
  if (!quantities) {
    while (hasRow()) reader.line('a row');
    return { ...header, rows: null };
  }
  const rows: DataRow[] = [];
  while (hasRow()) rows.push(readRow(reader, quantities));
  const { nPeriods, nStations } = countsOf(rows);
  if (nPeriods > header.nPeriods || nStations > header.nStations) {
    throw reader.error('the block has more periods or stations than its header says.');
  }
  return { ...header, rows };
}

export function readDataBlocks(source: TextFile): DataBlock[] {
  const reader = new LineReader(source, IGNORED_LINE);
  const blocks: DataBlock[] = [];
  while (!reader.atEnd()) blocks.push(readBlock(reader, source.name));
  return blocks;
}

/** A complex row in e^{+iωt}, with an impedance in mV/km/nT. A tipper has no unit, whatever its block says. */
export function inFieldUnits(row: DataRow, block: DataBlock): { value: Complex; error: number } {
  const factor = isTipper(row.component) ? 1 : impedanceUnitFactor(block.units);
  if (factor === null) {
    const problem = `the unit of this ${block.type} block, ${quoteShort(block.units)}, is not known.`;
    throw new FormatError(block.file, block.line, problem, IMPEDANCE_UNITS_HINT);
  }
  return { value: scale(block.isConjugated ? conj(row.value) : row.value, factor), error: row.error * factor };
}
