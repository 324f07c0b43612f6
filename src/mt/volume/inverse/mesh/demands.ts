/** The memory and the time that a volume's inversion takes. */
import { paddedLength } from '../../../../kernels/kernels';
import { ENTRY, RECORD_BYTES } from '../../../../kernels/volume';
import { krylovBytes } from '../../../inversion/search/krylov';
import { maximum, sum } from '../../../numerics/statistics';
import { componentBytes } from '../../forward/box';
import { solverBytes } from '../../forward/field-solver';
import { planeWaveBytes } from '../../forward/plane-waves';
import { meshOn, shapeOf, type Lines, type VolumeMesh } from '../../mesh/volume-mesh';
import { atlasAxis } from '../sensitivities/blocks';
import { FOOTPRINT_AIR } from '../sensitivities/footprint';
import type { VolumeLayout } from './layout';
import { regulariserBytes } from '../regulariser';
import type { TaskGroup } from '../sensitivities/simulator';
import { AIR, countColumns } from '../sensitivities/task-solver';
import { footprintsOf, VALUES_PER_ROW, type Task } from '../sensitivities/tasks';

const FLOAT_BYTES = Float32Array.BYTES_PER_ELEMENT;
const ENTRY_BYTES = ENTRY.size * FLOAT_BYTES;
const PACKED_BYTES = VALUES_PER_ROW * Int16Array.BYTES_PER_ELEMENT;

/** These cover the small arrays, and the rounding up of all. */
const SPARE_BYTES = { reading: 1000, thread: 1e6 };

/** Of `Blocks`, with so many bytes to a column. */
function blocksBytes(mesh: VolumeMesh, footprints: readonly Lines[]): (columnBytes: number) => number {
  const { nx, ny } = shapeOf(mesh);
  const x = atlasAxis(
    mesh.xEdgesM,
    footprints.map(({ xs }) => xs),
  );
  const y = atlasAxis(
    mesh.yEdgesM,
    footprints.map(({ ys }) => ys),
  );
  const nEntries =
    x.means.length + y.means.length + x.nBlocks + ny + sum([...x.picks, ...y.picks], ({ length }) => length);
  const nColumns = nx * ny + x.nBlocks * (ny + y.nBlocks);
  return (columnBytes) => nColumns * columnBytes + ENTRY_BYTES * nEntries + SPARE_BYTES.reading * footprints.length;
}

/** What a task keeps from one model to the next, and what more it takes while it is solved. */
function taskBytes(whole: VolumeMesh, task: Task): { kept: number; brief: number } {
  const mesh = meshOn(whole, task.lines);
  const { nx, ny, nz } = shapeOf(mesh);
  const footprints = footprintsOf(mesh, task);
  const ofBlocks = blocksBytes(mesh, footprints);
  const length = paddedLength(nz);
  const rows = sum(
    footprints,
    (lines, i) => PACKED_BYTES * task.readings[i]!.rows.length * countColumns(lines) * length,
  );
  const onBlocks = FLOAT_BYTES * length * maximum(footprints.map(countColumns));
  const ofFootprints = footprints.map((lines) => {
    const own = meshOn(mesh, lines);
    // Its conductivities, the three components of its waves, and its sums.
    return solverBytes(own, FOOTPRINT_AIR) + 5 * componentBytes(own, FOOTPRINT_AIR);
  });
  const sensing = ofBlocks(RECORD_BYTES * nz) + maximum(ofFootprints) + 4 * ENTRY_BYTES * (nx + ny);
  return {
    kept: 3 * componentBytes(mesh, AIR) + rows + onBlocks + ofBlocks(FLOAT_BYTES * length),
    brief: Math.max(planeWaveBytes(mesh, AIR), sensing),
  };
}

/** What the kernels of one thread need at most, and how much of that its groups keep from one model to the next. */
export interface KernelBytes {
  bytes: number;
  keptBytes: number;
}

/** Gives that for the groups with some indices. */
export function kernelBytesOf(mesh: VolumeMesh, groups: readonly TaskGroup[]): (own: readonly number[]) => KernelBytes {
  const byGroup = groups.map(({ tasks }) => tasks.map((task) => taskBytes(mesh, task)));
  return (own) => {
    const all = own.flatMap((group) => byGroup[group]!);
    const keptBytes = sum(all, ({ kept }) => kept);
    return { bytes: keptBytes + maximum(all.map(({ brief }) => brief)) + SPARE_BYTES.thread, keptBytes };
  };
}

/** Outside the kernels: for the step's threads, for each cell of the mesh, and for each cell of each task. Measured. */
const PLAIN_BYTES = { step: 150e6, cell: 1200, taskCell: 32 };

/** What the step takes beside its threads' kernels. */
export function ownBytesOf({ mesh, groups, data }: VolumeLayout): number {
  const { nCells } = shapeOf(mesh);
  const nTasks = sum(groups, ({ tasks }) => tasks.length);
  return (
    PLAIN_BYTES.step +
    regulariserBytes(mesh) +
    krylovBytes(data.length) +
    nCells * (PLAIN_BYTES.cell + nTasks * PLAIN_BYTES.taskCell)
  );
}

/** No mesh takes less than this for each cell. */
export const LEAST_BYTES_PER_CELL = PLAIN_BYTES.cell;

/** For each unit of a group's cost, on one core of a server. Measured on real surveys. */
const SECONDS_PER_COST = 1e-5;

export const secondsPerIteration = ({ groups }: VolumeLayout): number =>
  SECONDS_PER_COST * sum(groups, ({ cost }) => cost);
