import type { Model } from '../../../mt/model/model';
import { edgesOf } from '../../../mt/numerics/cells';
import { minimum, sum } from '../../../mt/numerics/statistics';
import type { TensorDatum } from '../../../mt/volume/array-data';
import { FormatError } from '../../format-error';
import { quoteShort } from '../../text/messages';
import type { TextFile } from '../../text/text';
import { LineReader, TITLE_LINE } from '../line-reader';
import { inFieldUnits, readDataBlocks, type DataBlock, type ModemStation } from './data-blocks';

/** ModEM's air is 10¹⁰ ohm·m or more, and no rock comes near that. */
const MAX_GROUND_LOG10_RHO = 9.5;

export interface ModemData {
  stations: ModemStation[];
  data: TensorDatum[];
  /** The numbers of the header's origin: latitude, longitude, and from some programs a third. */
  origin: number[];
}

function dataIn(blocks: readonly DataBlock[]): ModemData {
  const stations = new Map<string, ModemStation>();
  const data: TensorDatum[] = [];
  for (const block of blocks) {
    for (const row of block.rows ?? []) {
      const { station, frequency, component, kind } = row;
      stations.set(station.name, station);
      if (kind !== 'complex') continue;
      const { value: observed, error } = inFieldUnits(row, block);
      data.push({ station: station.name, frequency, component, observed, error });
    }
  }
  return { stations: [...stations.values()], data, origin: blocks.at(-1)?.origin ?? [] };
}

/** Reads a run's observed data, or a response. A fit must count every datum, so it refuses what it cannot hold. */
export function readModemData(source: TextFile): ModemData {
  const blocks = readDataBlocks(source);
  const other = blocks.find(({ rows }) => !rows?.every(({ kind }) => kind === 'complex'));
  if (!other) return dataIn(blocks);
  const problem = `mtflow does not read ${other.type} blocks in a run.`;
  throw new FormatError(source.name, other.line, problem, 'Remove the block from the data and the responses.');
}

/** The stations of a data file, with such impedances and tippers as it has. */
export const readModemStations = (source: TextFile): ModemData => dataIn(readDataBlocks(source));

function toLog10(value: number, form: string): number {
  if (form === 'LOGE') return value / Math.LN10;
  if (form === 'LOG10') return value;
  return Math.log10(value);
}

/** The line of a 3-D model's cell counts. It follows the title. */
const MODEL_START = /^.*\r?\n\s*\d+\s+\d+\s+\d+\s+\d+\b/;

export const isModemModel = (text: string): boolean => MODEL_START.test(text);

const FORMS = ['LOGE', 'LOG10', 'LINEAR'];

function checkKind(file: string, line: number, [nIndexed, ...forms]: readonly string[]): void {
  const unknown = forms.find((word) => !FORMS.includes(word));
  if (nIndexed === '0' && unknown === undefined) return;
  const kind = nIndexed === '0' ? `of the kind ${quoteShort(unknown!)}` : 'whose cells hold indices into a list';
  throw new FormatError(
    file,
    line,
    `mtflow does not read a model ${kind}.`,
    `Give an isotropic model of resistivities, whose counts are followed by 0 and one of ${FORMS.join(', ')}.`,
  );
}

export function readModemModel(source: TextFile): Model {
  const reader = new LineReader(source, TITLE_LINE);
  const words = reader.line('the cell counts').toUpperCase().split(/\s+/);
  const cellCount = (column: number) => reader.parseCount('the number of cells', words[column] ?? '');
  const nx = cellCount(0);
  const ny = cellCount(1);
  const nz = cellCount(2);
  checkKind(source.name, reader.lineNumber(), words.slice(3));
  const form = words[4] ?? 'LINEAR';

  const xWidthsM = reader.numbers(nx, 'the cell sizes');
  const yWidthsM = reader.numbers(ny, 'the cell sizes');
  const heightsM = reader.numbers(nz, 'the cell sizes');
  if (minimum([...xWidthsM, ...yWidthsM, ...heightsM]) <= 0) throw reader.error('a cell has no thickness.');
  const values = reader.numbers(nx * ny * nz, 'the resistivities');
  if (form === 'LINEAR' && minimum(values) <= 0) {
    throw reader.error('a resistivity is not above 0. If they are logarithms, the counts must be followed by LOGE.');
  }
  const centred = [-sum(xWidthsM) / 2, -sum(yWidthsM) / 2, 0];
  const [cornerXM, cornerYM, topM] = reader.atEnd() ? centred : reader.numbers(3, 'the origin');

  const log10Rho = new Float64Array(values.length);
  for (let iz = 0; iz < nz; iz++) {
    for (let ix = 0; ix < nx; ix++) {
      for (let iy = 0; iy < ny; iy++) {
        // In the file x runs fastest, and from north to south.
        const value = toLog10(values[(iz * ny + iy) * nx + nx - 1 - ix]!, form);
        log10Rho[(iz * nx + ix) * ny + iy] = value > MAX_GROUND_LOG10_RHO ? NaN : value;
      }
    }
  }
  const mesh = {
    xEdgesM: edgesOf(xWidthsM, cornerXM),
    yEdgesM: edgesOf(yWidthsM, cornerYM),
    zEdgesM: edgesOf(heightsM, topM),
  };
  return { kind: 'volume', mesh, log10Rho };
}
