/** How the work on a section is divided. A task is one mode at one frequency, which takes one factorisation. */
import { bisectLeft, bisectRight, range } from 'd3-array';
import { STENCIL_SIZE, CORNERS, MAX_ROUGH_FIELDS, paddedLength } from '../../../kernels/kernels';
import { balancedShares } from '../../numerics/shares';
import { maximum, sum } from '../../numerics/statistics';
import { modelShapeOf, type SectionMesh } from '../mesh/section-mesh';
import type { SectionMode } from './equations';
import { SKIN_DEPTHS_SOLVED } from './ground';
import type { Reading } from './readings';

export interface Task {
  mode: SectionMode;
  frequency: number;
  /** From left to right. */
  readings: Reading[];
  /** A generous one. It only steers the division of work. */
  skinDepthM: number;
  /** How far from its station a reading's sensitivities are kept. Absent if none are wanted. */
  reachM?: number;
}

/** Tasks whose part of any sum is added up alone. Sums over groups are then the same however many threads there are. */
export type TaskGroup = Task[];

/** It divides evenly among 1, 2, 3, 4, 6 or 12 threads. */
export const N_GROUPS = 12;

/** Adjoint fields are solved for this many at a time. */
const BATCH_SIZE = MAX_ROUGH_FIELDS;

/** Neighbouring readings of a task, and the part of the mesh that they sense. */
export interface Batch {
  firstReading: number;
  nReadings: number;
  /** Columns of nodes. */
  first: number;
  last: number;
  /** Of the model. */
  firstCell: number;
  nCells: number;
}

export function batchesOf(mesh: SectionMesh, { readings, reachM }: Task): Batch[] {
  if (reachM === undefined) return [];
  const { yM, stationColumns, modelColumns } = mesh;
  const { nLayers } = modelShapeOf(mesh);
  const offsetM = (reading: number) => yM[stationColumns[readings[reading]!.station]!]!;
  return range(0, readings.length, BATCH_SIZE).map((firstReading) => {
    const nReadings = Math.min(BATCH_SIZE, readings.length - firstReading);
    const first = Math.max(0, bisectRight(yM, offsetM(firstReading) - reachM) - 1);
    const last = Math.min(yM.length - 1, bisectLeft(yM, offsetM(firstReading + nReadings - 1) + reachM));
    const nModelColumns = modelColumns[last - 1]! - modelColumns[first]! + 1;
    const firstCell = modelColumns[first]! * nLayers;
    return { firstReading, nReadings, first, last, firstCell, nCells: paddedLength(nModelColumns * nLayers) };
  });
}

/** Complex multiplications, roughly. */
function costOf(mesh: SectionMesh, task: Task): number {
  const solved = mesh.levelsM.filter((levelM) => levelM < SKIN_DEPTHS_SOLVED * task.skinDepthM);
  const nRows = task.mode === 'te' ? solved.length : solved.filter((levelM) => levelM >= 0).length;
  const nAdjointColumns = sum(batchesOf(mesh, task), ({ nReadings, first, last }) => nReadings * (last - first));
  return nRows ** 2 * (nRows * mesh.yM.length + 2 * nAdjointColumns);
}

export function groupTasks(mesh: SectionMesh, tasks: readonly Task[]): TaskGroup[] {
  const costs = tasks.map((task) => costOf(mesh, task));
  return balancedShares(costs, N_GROUPS).map((own) => own.map((i) => tasks[i]!));
}

export const countValues = (groups: readonly TaskGroup[]): number =>
  2 * sum(groups.flat(), (task) => task.readings.length);

const COMPLEX_BYTES = 16;
const WITH_ROUNDED_COPY = 1.5;
const PACKED_BYTES = 4;
/** Covers the padding of arrays, and the small ones. */
const SPARE_BYTES = 1_000_000;
const SPARE_BYTES_PER_VALUE = 64;

/** The most that the kernels need for these groups in one thread. */
export function bytesFor(mesh: SectionMesh, groups: readonly TaskGroup[]): number {
  const nRows = mesh.levelsM.length;
  const { nCells } = modelShapeOf(mesh);
  const batches = groups.flat().flatMap((task) => batchesOf(mesh, task));
  const widestBatch = Math.max(0, maximum(batches.map(({ nReadings }) => nReadings)));
  const inverses = widestBatch > 0 ? WITH_ROUNDED_COPY * nRows : nRows;
  const perNode = inverses + STENCIL_SIZE + 1 + CORNERS + 2 * widestBatch;
  const solving = COMPLEX_BYTES * perNode * nRows * (mesh.yM.length + 1);
  const sensitivities =
    PACKED_BYTES * (sum(batches, (one) => one.nReadings * one.nCells) + (groups.length + 1) * nCells);
  return solving + sensitivities + SPARE_BYTES_PER_VALUE * countValues(groups) + SPARE_BYTES;
}
