import type { Model } from '../../../mt/model/model';
import { edgesOf } from '../../../mt/numerics/cells';
import { minimum, sum } from '../../../mt/numerics/statistics';
import type { TensorDatum } from '../../../mt/volume/array-data';
import { FormatError } from '../../format-error';
import type { TextFile } from '../../text/text';
import { LineReader, TITLE_LINE } from '../line-reader';
import { inFieldUnits, readDataBlocks, type ModemStation } from './data-blocks';

/** ModEM's air is 10¹⁰ ohm·m or more, and no rock comes near that. */
const MAX_GROUND_LOG10_RHO = 9.5;

export interface ModemData {
  stations: ModemStation[];
  data: TensorDatum[];
  /** The numbers of the header's origin: latitude, longitude, and from some programs a third. */
  origin: number[];
}

/** Reads a run's observed data, or a response. */
export function readModemData(source: TextFile): ModemData {
  const blocks = readDataBlocks(source);
  const stations = new Map<string, ModemStation>();
  const data: TensorDatum[] = [];
  for (const block of blocks) {
    if (!block.rows?.every(({ kind }) => kind === 'complex')) {
      const problem = `mtflow does not read ${block.type} blocks in a run.`;
      throw new FormatError(source.name, block.line, problem, 'Remove the block from the data and the responses.');
    }
    for (const row of block.rows) {
      const { station, frequency, component } = row;
      stations.set(station.name, station);
      const { value: observed, error } = inFieldUnits(row, block);
      data.push({ station: station.name, frequency, component, observed, error });
    }
  }
  return { stations: [...stations.values()], data, origin: blocks.at(-1)?.origin ?? [] };
}

function toLog10(value: number, form: string): number {
  if (form === 'LOGE') return value / Math.LN10;
  if (form === 'LOG10') return value;
  return Math.log10(value);
}

export function readModemModel(source: TextFile): Model {
  const reader = new LineReader(source, TITLE_LINE);
  const words = reader.line('the cell counts').split(/\s+/);
  const cellCount = (column: number) => reader.parseCount('the number of cells', words[column] ?? '');
  const nx = cellCount(0);
  const ny = cellCount(1);
  const nz = cellCount(2);
  const form = words[4] ?? 'LINEAR';

  const xWidthsM = reader.numbers(nx, 'the cell sizes');
  const yWidthsM = reader.numbers(ny, 'the cell sizes');
  const heightsM = reader.numbers(nz, 'the cell sizes');
  if (minimum([...xWidthsM, ...yWidthsM, ...heightsM]) <= 0) throw reader.error('a cell has no thickness.');
  const values = reader.numbers(nx * ny * nz, 'the resistivities');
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
