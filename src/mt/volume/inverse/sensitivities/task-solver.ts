/** The response of one frequency, and the products of its sensitivities. */
import { paddedLength } from '../../../../kernels/kernels';
import { RECORD, type VolumeKernels } from '../../../../kernels/volume';
import { maximum } from '../../../numerics/statistics';
import { airLayersM, filledBox, stepsOf, type Air } from '../../forward/box';
import { FieldSolver } from '../../forward/field-solver';
import { responseOf, solvePlaneWaves, type Transfer } from '../../forward/plane-waves';
import type { Conductivities } from '../../mesh/cell-conductivities';
import { meshOn, shapeOf, type Lines, type VolumeMesh } from '../../mesh/volume-mesh';
import { Blocks } from './blocks';
import { FOOTPRINT_AIR, sense, type Footprint, type WaveField } from './footprint';
import { MergedLayers } from './merged-layers';
import { countCells, footprintsOf, VALUES_PER_READING, VALUES_PER_ROW, type Task } from './tasks';

/** Of the responses, as `solvePlaneWaves` takes it, and of the adjoint fields. */
export interface Tolerances {
  forward: number;
  adjoint: number;
}

export const TOLERANCES: Tolerances = {
  forward: 0.01,
  adjoint: 0.003,
};

export const AIR: Air = { firstShare: 0.1, growth: 2 };

export const countColumns = ({ xs, ys }: Lines): number => (xs.length - 1) * (ys.length - 1);

/** All that the sensitivities need of a response. */
export interface Fields {
  waves: Float32Array;
  transfers: Transfer[];
}

export type Sensitivities = (Int16Array | Float32Array)[];

export class TaskSolver {
  private readonly layers: MergedLayers;
  private readonly waves: WaveField;
  private readonly footprints: Footprint[];
  private readonly columnLength: number;
  private readonly changes: Blocks;
  private readonly onBlocks: Float32Array;
  private readonly values: Float32Array;
  /** Of the last model, until its sensitivities are found. */
  private unsensed: { conductivities: Conductivities; transfers: Transfer[] } | null = null;

  constructor(
    private readonly kernels: VolumeKernels,
    whole: VolumeMesh,
    private readonly task: Task,
    private readonly tolerances = TOLERANCES,
  ) {
    const { arena } = kernels;
    const mesh = meshOn(whole, task.lines);
    const { nx, ny, nz } = shapeOf(mesh);
    const nAir = airLayersM(mesh, AIR).length;
    const columnLength = paddedLength(nz);
    const footprintLines = footprintsOf(mesh, task);
    this.layers = new MergedLayers(whole, task.lines);
    this.waves = {
      mesh,
      nAir,
      values: arena.take(Float32Array, 3 * RECORD * stepsOf({ nx, ny, nz: nz + nAir }).component),
    };
    this.footprints = footprintLines.map((lines, i) => {
      const reading = task.readings[i]!;
      const rows = reading.rows.map(() => ({
        parts: arena.take(Int16Array, VALUES_PER_ROW * countColumns(lines) * columnLength),
        scales: arena.take(Float32Array, VALUES_PER_ROW),
      }));
      return { reading, lines, rows, columnLength };
    });
    this.columnLength = columnLength;
    this.changes = new Blocks(kernels, mesh, footprintLines, columnLength);
    this.onBlocks = arena.take(Float32Array, maximum(footprintLines.map(countColumns)) * columnLength);
    this.values = arena.take(Float32Array, VALUES_PER_READING * task.readings.length);
  }

  get nValues(): number {
    return this.values.length;
  }

  /** `log10Rho` is on the whole mesh. */
  simulate(log10Rho: Float64Array): number[] {
    const { kernels, waves } = this;
    const { frequency, readings } = this.task;
    const conductivities = this.layers.conductivitiesOf(log10Rho);
    const transfers = kernels.arena.briefly(() => {
      const box = filledBox(kernels.arena, { mesh: waves.mesh, air: AIR, frequency }, conductivities);
      const solver = new FieldSolver(kernels, box);
      const solved = solvePlaneWaves(solver, readings, this.tolerances.forward);
      kernels.totalField(box, asPair(solved.waves, solver.solution), waves.values);
      return solved.transfers;
    });
    this.unsensed = { conductivities, transfers };
    return transfers.flatMap((transfer) => responseOf(transfer, frequency).flat());
  }

  /** These and the sensitivities are views, which the next model overwrites. */
  fields(): Fields {
    return { waves: this.waves.values, transfers: this.unsensed!.transfers };
  }

  takeFields(log10Rho: Float64Array, { waves, transfers }: Fields): void {
    this.waves.values.set(waves);
    this.unsensed = { conductivities: this.layers.conductivitiesOf(log10Rho), transfers };
  }

  sensitivities(): Sensitivities {
    return this.footprints.flatMap(({ rows }) => rows.flatMap(({ parts, scales }) => [parts, scales]));
  }

  takeSensitivities(log10Rho: Float64Array, given: Sensitivities): void {
    // For the derivatives of the merged layers.
    this.layers.conductivitiesOf(log10Rho);
    for (const [i, own] of this.sensitivities().entries()) own.set(given[i]!);
  }

  /** A row that is not wanted has zeros. The array is used again. */
  times(change: Float32Array): Float32Array {
    const { kernels, changes, onBlocks } = this;
    this.layers.merge(change, changes.fine, this.columnLength);
    changes.average();
    this.values.fill(0);
    for (const [i, { lines, rows }] of this.footprints.entries()) {
      onBlocks.fill(0, 0, countColumns(lines) * this.columnLength);
      changes.read(i, onBlocks);
      for (const [n, pair] of rows.entries()) kernels.rowsTimes(pair, onBlocks, this.valuesOf(i, n));
    }
    return this.values;
  }

  /** Adds Jᵀ·values to `total`, in whole numbers of a quantum. */
  addTransposed(values: Float32Array, total: Float64Array, quantum: number): void {
    const { kernels, changes, onBlocks } = this;
    this.values.set(values);
    changes.clear();
    for (const [i, { lines, rows }] of this.footprints.entries()) {
      onBlocks.fill(0, 0, countColumns(lines) * this.columnLength);
      for (const [n, pair] of rows.entries()) kernels.addRows(pair, onBlocks, this.valuesOf(i, n));
      changes.add(i, onBlocks);
    }
    changes.shareOut();
    this.layers.addTo(total, changes.fine, this.columnLength, quantum);
  }

  /** A block conducts as the geometric mean of its cells, so its sensitivity is to their mean of log10 ρ. */
  sense(): void {
    const { kernels, waves, footprints } = this;
    const { arena } = kernels;
    const { conductivities, transfers } = this.unsensed!;
    arena.briefly(() => {
      const allLines = footprints.map(({ lines }) => lines);
      const logarithms = new Blocks(kernels, waves.mesh, allLines, RECORD * shapeOf(waves.mesh).nz);
      mapLevelAndVertical(conductivities, logarithms.fine, Math.log);
      logarithms.average();
      for (const [i, footprint] of footprints.entries()) {
        arena.briefly(() => {
          const means = arena.take(Float32Array, RECORD * countCells(footprint.lines));
          logarithms.read(i, means);
          mapLevelAndVertical(means, means, Math.exp);
          const mesh = meshOn(waves.mesh, footprint.lines);
          const box = filledBox(arena, { mesh, air: FOOTPRINT_AIR, frequency: this.task.frequency }, means);
          sense(kernels, footprint, { box, waves, transfer: transfers[i]!, tolerance: this.tolerances.adjoint });
        });
      }
    });
    this.unsensed = null;
  }

  private valuesOf(reading: number, nthRow: number): Float32Array {
    const row = this.task.readings[reading]!.rows[nthRow]!;
    return this.values.subarray(VALUES_PER_READING * reading + VALUES_PER_ROW * row);
  }
}

/** Of conductivities that are the same along x and y. */
function mapLevelAndVertical(from: Conductivities, to: Conductivities, map: (value: number) => number): void {
  for (let at = 0; at < from.length; at += RECORD) {
    const isIsotropic = from[at] === from[at + 2];
    to[at] = to[at + 1] = map(from[at]!);
    to[at + 2] = isIsotropic ? to[at]! : map(from[at + 2]!);
  }
}

function asPair(waves: readonly Float64Array[], pair: Float32Array): Float32Array {
  for (const [source, wave] of waves.entries()) {
    for (let from = 0, to = 2 * source; from < wave.length; from += 2, to += RECORD) {
      pair[to] = wave[from]!;
      pair[to + 1] = wave[from + 1]!;
    }
  }
  return pair;
}
