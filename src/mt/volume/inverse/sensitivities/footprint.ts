/**
 * One station's sensitivities at one frequency. Its adjoint fields are solved on a mesh of its own, which is the
 * inversion's near the station and ever coarser away from it, as the sensitivities are ever smoother.
 */
import { pairs, range } from 'd3-array';
import { RECORD, type RowPair, type VolumeKernels } from '../../../../kernels/volume';
import { mul, negate } from '../../../numerics/complex';
import { sum } from '../../../numerics/statistics';
import { stepsOf, type Air, type FilledBox } from '../../forward/box';
import { FieldSolver } from '../../forward/field-solver';
import { packEntries, type Entry } from '../../forward/mapping';
import { notConverged, unitOf, type Transfer } from '../../forward/plane-waves';
import { addAsSource, scaled, sensorsAt } from '../../forward/sensors';
import type { Lines, VolumeMesh } from '../../mesh/volume-mesh';
import type { Reading } from './tasks';

export const FOOTPRINT_AIR: Air = { firstShare: 0.15, growth: 4 };

/** E of both plane waves in the ground, on the box of a task's mesh. */
export interface WaveField {
  mesh: VolumeMesh;
  nAir: number;
  values: Float32Array;
}

/** An edge's field is the mean of the edges that make it up. */
function meansAlong(edgesM: readonly number[], lines: readonly number[]): Entry[] {
  return pairs(lines).flatMap(([first, last], block) =>
    range(first + 1, last + 1).map((fine) => {
      const weight = (edgesM[fine]! - edgesM[fine - 1]!) / (edgesM[last]! - edgesM[first]!);
      return { fine, coarse: block + 1, weight };
    }),
  );
}

/** A line's field is the mean of the lines between its neighbours, the nearer counting for more. */
function meansAcross(edgesM: readonly number[], lines: readonly number[]): Entry[] {
  return lines.flatMap((own, coarse) => {
    const before = lines[coarse - 1] ?? own - 1;
    const after = lines[coarse + 1] ?? own + 1;
    const near = range(before + 1, after).map((fine) => {
      const farM = edgesM[fine < own ? before : after]!;
      const nearness = fine === own ? 1 : (edgesM[fine]! - farM) / (edgesM[own]! - farM);
      const widthM = (edgesM[fine + 1] ?? edgesM[fine]!) - (edgesM[fine - 1] ?? edgesM[fine]!);
      return { fine, coarse, weight: nearness * widthM };
    });
    const total = sum(near, ({ weight }) => weight);
    return near.map((entry) => ({ ...entry, weight: entry.weight / total }));
  });
}

function fieldOn(
  kernels: VolumeKernels,
  box: FilledBox,
  lines: Lines,
  { mesh, nAir, values }: WaveField,
): Float32Array {
  const { arena } = kernels;
  const nLayers = box.nz - box.nAir;
  const fine = stepsOf({ nx: mesh.xEdgesM.length - 1, ny: mesh.yEdgesM.length - 1, nz: nAir + nLayers });
  const coarse = stepsOf(box);
  const field = arena.take(Float32Array, 3 * RECORD * coarse.component);
  const acrossX = packEntries(arena, meansAcross(mesh.xEdgesM, lines.xs));
  const acrossY = packEntries(arena, meansAcross(mesh.yEdgesM, lines.ys));
  for (const axis of range(3)) {
    const groundOf = (array: Float32Array, steps: typeof fine, row: number) => ({
      values: array.subarray(RECORD * (axis * steps.component + row)),
      stepX: RECORD * steps.x,
      stepY: RECORD * steps.y,
    });
    kernels.gather(groundOf(field, coarse, box.nAir), groundOf(values, fine, nAir), {
      xs: axis === 0 ? packEntries(arena, meansAlong(mesh.xEdgesM, lines.xs)) : acrossX,
      ys: axis === 1 ? packEntries(arena, meansAlong(mesh.yEdgesM, lines.ys)) : acrossY,
      length: RECORD * (nLayers + 1),
    });
  }
  return field;
}

export interface Footprint {
  reading: Reading;
  lines: Lines;
  /** For each of the reading's rows, the derivatives of its two elements by log10 ρ of each block. */
  rows: RowPair[];
  columnLength: number;
}

/** Fills the footprint's rows. `box` is on its lines, and `transfer` is the station's on the task's whole mesh. */
export function sense(
  kernels: VolumeKernels,
  { reading, lines, rows, columnLength }: Footprint,
  { box, waves, transfer, tolerance }: { box: FilledBox; waves: WaveField; transfer: Transfer; tolerance: number },
): void {
  const field = fieldOn(kernels, box, lines, waves);
  // A rise of log10 ρ takes away ln 10 of the current, which enters the equations with a factor i.
  kernels.mix(
    field,
    transfer.mixture.flat().flatMap((part) => mul(part, [0, Math.LN10])),
  );

  const solver = new FieldSolver(kernels, box);
  const sums = kernels.arena.take(Float32Array, RECORD * stepsOf(box).component);
  const { ex, ey, curlX, curlY, curlZ } = sensorsAt(box, reading);
  function sensorOf(row: number) {
    const [ofX, ofY] = transfer.rows[row]!;
    const unexplained = [...[ex, ey, curlZ][row]!, ...scaled(curlX, negate(ofX)), ...scaled(curlY, negate(ofY))];
    return scaled(unexplained, unitOf(row, box.frequency));
  }
  for (const first of range(0, rows.length, 2)) {
    const pair = reading.rows.slice(first, first + 2);
    solver.residual.fill(0);
    for (const [source, row] of pair.entries()) addAsSource(box, sensorOf(row), solver.residual, source);
    if (!solver.solve(tolerance)) throw notConverged(box);
    kernels.totalField(box, solver.solution, solver.work);
    for (const source of pair.keys()) {
      kernels.senseCells(box, solver.work, source, field, box.cells, sums);
      kernels.packRows(box, sums, rows[first + source]!, columnLength);
    }
  }
}
