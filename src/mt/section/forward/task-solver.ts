/** One thread's work on a section: responses, and their sensitivities by the adjoint method. */
import {
  LANES,
  type CellLoads,
  type Kernels,
  type PackedRows,
  type RoundedSystem,
  type RowProduct,
} from '../../../kernels/kernels';
import { DEG } from '../../numerics/angles';
import { LOG10_RHO_PER_LN_Z } from '../../tensor/impedance';
import { modelShapeOf, type SectionMesh } from '../mesh/section-mesh';
import { elementsOf, type Elements } from './elements';
import { addAt, Equations } from './equations';
import { groundOf, type Ground } from './ground';
import { readStation, type Adjoint } from './readings';
import { batchesOf, countValues, type Batch, type TaskGroup, type Task } from './tasks';

/** For the sensitivities J of the last model: values + gains × J·vector, and Jᵀ times those. */
export interface ProductRequest {
  vector: Float32Array;
  gains: Float64Array;
  values: Float64Array;
}

export interface GroupProducts {
  values: Float64Array;
  /** One for each group. */
  totals: Float32Array[];
}

interface StoredBatch extends Batch {
  rows: PackedRows;
  product: RowProduct;
}

interface StoredTask extends Task {
  firstValue: number;
  batches: StoredBatch[];
}

/** Values go by group, then by task, two to a reading. */
export class TaskSolver {
  private readonly elements: Elements;
  private readonly tasks: StoredTask[] = [];
  private readonly request: ProductRequest;
  private readonly totals: Float32Array[] = [];

  constructor(
    private readonly kernels: Kernels,
    mesh: SectionMesh,
    groups: readonly TaskGroup[],
  ) {
    const { arena } = kernels;
    this.elements = elementsOf(mesh);
    // A padded row can run past the model's last cell.
    const length = modelShapeOf(mesh).nCells + LANES;
    const nValues = countValues(groups);
    this.request = {
      vector: arena.take(Float32Array, length),
      gains: arena.take(Float64Array, nValues),
      values: arena.take(Float64Array, nValues),
    };
    let firstValue = 0;
    for (const group of groups) {
      const total = arena.take(Float32Array, length);
      this.totals.push(total);
      for (const task of group) {
        const batches = batchesOf(mesh, task).map((batch) => this.makeRoomFor(batch, firstValue, total));
        this.tasks.push({ ...task, firstValue, batches });
        firstValue += 2 * task.readings.length;
      }
    }
  }

  /** The model's response. Its sensitivities are kept for `multiply`. */
  simulate(log10Rho: Float64Array): Float64Array {
    const ground = groundOf(this.elements, log10Rho);
    const values = new Float64Array(this.request.values.length);
    for (const task of this.tasks) this.kernels.arena.briefly(() => this.solveTask(task, ground, values));
    return values;
  }

  multiply({ vector, gains, values }: ProductRequest): GroupProducts {
    this.request.vector.set(vector);
    this.request.gains.set(gains);
    this.request.values.set(values);
    for (const total of this.totals) total.fill(0);
    for (const { batches } of this.tasks) {
      for (const { rows, product } of batches) this.kernels.multiplyRows(rows, product);
    }
    return { values: this.request.values.slice(), totals: this.totals.map((total) => total.slice(0, vector.length)) };
  }

  private makeRoomFor(batch: Batch, firstValueOfTask: number, total: Float32Array): StoredBatch {
    const { arena } = this.kernels;
    const { nReadings, nCells, firstCell } = batch;
    const firstValue = firstValueOfTask + 2 * batch.firstReading;
    const parts = arena.take(Int16Array, 2 * nReadings * nCells);
    const rows = { parts, scales: arena.complex(nReadings), nRows: nReadings, length: nCells };
    const product = {
      vector: this.request.vector.subarray(firstCell),
      gains: this.request.gains.subarray(firstValue),
      values: this.request.values.subarray(firstValue),
      total: total.subarray(firstCell),
    };
    return { ...batch, rows, product };
  }

  private solveTask(task: StoredTask, ground: Ground, values: Float64Array): void {
    const { kernels } = this;
    const equations = new Equations(this.elements, ground, task.mode, task.frequency);
    const { system, sources: field } = equations.assemble(kernels.arena);
    kernels.factor(system);
    kernels.solve(system, { values: field, nFields: 1, first: 0, last: system.nColumns - 1 }, 0);
    const read = task.readings.map((reading) => readStation(equations, field, reading));
    for (const [i, one] of read.entries()) values.set(one.values, task.firstValue + 2 * i);
    if (task.batches.length === 0) return;

    const loads = equations.loadsOf(field, kernels.arena);
    const rounded = kernels.rounded(system);
    for (const batch of task.batches) {
      const { firstReading, nReadings, rows } = batch;
      const adjoints = read.slice(firstReading, firstReading + nReadings).map(({ adjoint }) => adjoint());
      kernels.arena.briefly(() => this.storeSensitivities(batch, adjoints, equations, rounded, loads));
      for (let i = 0; i < nReadings; i++) {
        if (task.readings[firstReading + i]!.quantity === 'tipper') continue;
        rows.scales[2 * i]! *= LOG10_RHO_PER_LN_Z;
        rows.scales[2 * i + 1]! /= DEG;
      }
    }
  }

  /** A reading's sensitivity to a cell is its adjoint field times the cell's loads (McGillivray et al. 1994, GJI 116, 1). */
  private storeSensitivities(
    { first, last, firstCell, rows }: StoredBatch,
    adjoints: readonly Adjoint[],
    { nRows, groundRow, hasFixedTop }: Equations,
    system: RoundedSystem,
    loads: CellLoads,
  ): void {
    const { kernels } = this;
    const nFields = adjoints.length;
    const fields = { values: kernels.arena.complex((last - first + 1) * nRows * nFields), nFields, first, last };
    const indexOf = (column: number, row: number, field: number) => ((column - first) * nRows + row) * nFields + field;
    for (const [field, { sources }] of adjoints.entries()) {
      for (const [column, row, weight] of sources) {
        if (row > 0 || !hasFixedTop) addAt(fields.values, indexOf(column, row, field), weight);
      }
    }
    kernels.solveRoughly(system, fields, [adjoints[0]!.column - 1, adjoints.at(-1)!.column + 1]);
    for (const [field, { column, atStation }] of adjoints.entries()) {
      addAt(fields.values, indexOf(column, groundRow, field), atStation);
    }

    const { mesh, nCellRows } = this.elements;
    const nLayers = nCellRows - this.elements.groundRow;
    const firstSums = kernels.arena.take(Int32Array, last - first);
    for (let i = 0; i < firstSums.length; i++) firstSums[i] = mesh.modelColumns[first + i]! * nLayers - firstCell;
    const sums = kernels.arena.complex(rows.length * nFields);
    kernels.sumOverCells(sums, firstSums, loads, fields);
    kernels.packRows(rows, sums);
  }
}
