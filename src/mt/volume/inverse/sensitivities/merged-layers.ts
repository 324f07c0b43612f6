/** A model on a task's own mesh, which has fewer columns and merges some layers. */
import { RECORD } from '../../../../kernels/volume';
import type { Conductivities } from '../../mesh/cell-conductivities';
import { shapeOf, type Lines, type VolumeMesh } from '../../mesh/volume-mesh';
import { countCells } from './tasks';

export class MergedLayers {
  /** The first cell of each of the task's columns in the whole mesh. */
  private readonly firstCells: number[];
  /** For each layer of the whole mesh that is used, the one that it is merged into. */
  private readonly mergedInto: Int32Array;
  /** For each cell that is used, its share of the merged cell's conductance. */
  private readonly shares: Float32Array;

  constructor(
    private readonly mesh: VolumeMesh,
    private readonly lines: Lines,
  ) {
    const { ny, nz } = shapeOf(mesh);
    const { xs, ys, zs } = lines;
    this.firstCells = xs.slice(0, -1).flatMap((i) => ys.slice(0, -1).map((j) => (i * ny + j) * nz));
    this.mergedInto = Int32Array.from({ length: zs.at(-1)! }, (_, layer) => zs.findLastIndex((top) => top <= layer));
    this.shares = new Float32Array(this.firstCells.length * this.mergedInto.length);
  }

  /** Layers conduct side by side along them, and one after another across. The derivatives are then of this model. */
  conductivitiesOf(log10Rho: Float64Array): Conductivities {
    const { shares, mergedInto } = this;
    const { depthsM } = this.mesh;
    const { zs } = this.lines;
    const conductivities = new Float32Array(RECORD * countCells(this.lines));
    let at = 0;
    for (const [column, firstCell] of this.firstCells.entries()) {
      const firstShare = column * mergedInto.length;
      for (let merged = 1; merged < zs.length; merged++, at += RECORD) {
        const top = zs[merged - 1]!;
        const base = zs[merged]!;
        let conductance = 0;
        let resistance = 0;
        for (let layer = top; layer < base; layer++) {
          const resistivity = Math.exp(Math.LN10 * log10Rho[firstCell + layer]!);
          const heightM = depthsM[layer + 1]! - depthsM[layer]!;
          shares[firstShare + layer] = heightM / resistivity;
          conductance += heightM / resistivity;
          resistance += heightM * resistivity;
        }
        for (let layer = top; layer < base; layer++) shares[firstShare + layer]! /= conductance;
        const heightM = depthsM[base]! - depthsM[top]!;
        conductivities[at] = conductivities[at + 1] = conductance / heightM;
        conductivities[at + 2] = heightM / resistance;
      }
    }
    return conductivities;
  }

  /** Sets the change of each merged cell, in columns of `length`. */
  merge(change: Float32Array, merged: Float32Array, length: number): void {
    const { shares, mergedInto, firstCells } = this;
    merged.fill(0);
    for (let column = 0, at = 0; column < firstCells.length; column++) {
      const from = firstCells[column]!;
      const to = column * length;
      for (let k = 0; k < mergedInto.length; k++) merged[to + mergedInto[k]!]! += shares[at++]! * change[from + k]!;
    }
  }

  /** Adds the transpose of that to `total`, in whole numbers of a quantum that is a power of two. */
  addTo(total: Float64Array, merged: Float32Array, length: number, quantum: number): void {
    // Beside a double of this size, the last bit is worth one quantum.
    const rounder = 1.5 * 2 ** 52 * quantum;
    const { shares, mergedInto, firstCells } = this;
    for (let column = 0, at = 0; column < firstCells.length; column++) {
      const from = column * length;
      const to = firstCells[column]!;
      for (let k = 0; k < mergedInto.length; k++) {
        total[to + k]! += shares[at++]! * merged[from + mergedInto[k]!]! + rounder - rounder;
      }
    }
  }
}
