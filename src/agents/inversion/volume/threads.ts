/** A volume's groups on as many of this worker's threads as the budget gives, and what that takes. */
import { DataError } from '../../../mt/data-error';
import { range } from '../../../mt/numerics/arrays';
import { sum } from '../../../mt/numerics/statistics';
import {
  kernelBytesOf,
  LEAST_BYTES_PER_CELL,
  ownBytesOf,
  secondsPerIteration,
} from '../../../mt/volume/inverse/mesh/demands';
import type { GroupSolvers } from '../../../mt/volume/inverse/sensitivities/group-solvers';
import type { VolumeLayout } from '../../../mt/volume/inverse/mesh/layout';
import {
  divideAmong,
  type GroupRunner,
  type OnTasks,
  type TaskGroup,
} from '../../../mt/volume/inverse/sensitivities/simulator';
import type { Mesh3D } from '../../../mt/volume/mesh3d';
import { counted } from '../../../plan/counted';
import { durationText } from '../../../plan/duration-text';
import { sizeText } from '../../framework/budget/budget';
import { solverMemoryBytes } from '../../framework/budget/machine';
import { MAX_BYTES_IN_THREAD } from '../threads/kernel-file';
import type { Caller, TeamPlan } from '../threads/team';
import type { VolumeWork } from './volume-thread';

export const VOLUME_THREAD = 'volume-thread.mjs';

/** `keptBytes` are what all groups keep from one model to the next. */
export interface VolumePlan extends TeamPlan {
  workFor(nThreads: number): VolumeWork[];
  keptBytes: number;
}

const shapeText = ({ xWidthsM, yWidthsM, heightsM }: Mesh3D): string =>
  `${xWidthsM.length} × ${yWidthsM.length} × ${heightsM.length} cells`;

function tooLarge(sizes: Mesh3D, need: string, limitBytes: number): DataError {
  return new DataError(
    `The mesh of ${shapeText(sizes)} needs ${need}, and the limit here is ${sizeText(limitBytes)}.`,
    'Raise cellSizeM, layerGrowth or firstLayerM, or thin the periods.',
  );
}

/** Refuses a mesh that could not even be laid out. */
export function checkCells(sizes: Mesh3D): void {
  const bytes = LEAST_BYTES_PER_CELL * sizes.xWidthsM.length * sizes.yWidthsM.length * sizes.heightsM.length;
  const limitBytes = Math.min(solverMemoryBytes(), MAX_BYTES_IN_THREAD);
  if (bytes > limitBytes) throw tooLarge(sizes, `over ${sizeText(bytes)}`, limitBytes);
}

/** Refuses work that is too large for memory. Each thread solves on a mesh of its own, so more of them take more. */
export function teamPlanFor(layout: VolumeLayout, maxThreads = Infinity): VolumePlan {
  const { mesh, groups, sizes } = layout;
  const kernelBytes = kernelBytesOf(mesh, groups);
  const ownBytes = ownBytesOf(layout);
  const counts = range(1, Math.min(maxThreads, groups.length) + 1);
  const workFor = (nThreads: number) =>
    divideAmong(groups, nThreads).map((own): VolumeWork => ({ mesh, groups, bytes: kernelBytes(own).bytes }));
  const needs = counts.map((nThreads) => ownBytes + sum(workFor(nThreads), ({ bytes }) => bytes));
  const limitBytes = Math.min(MAX_BYTES_IN_THREAD + ownBytes, solverMemoryBytes());
  if (needs[0]! > limitBytes) throw tooLarge(sizes, sizeText(needs[0]!), limitBytes);
  return { file: VOLUME_THREAD, needs, workFor, keptBytes: kernelBytes(range(groups.length)).keptBytes };
}

/** Data that can be fitted take the fewer, and those that left-out stations must judge the more. */
const USUAL_ITERATIONS = [5, 20];

export function demandsText(layout: VolumeLayout, { needs }: TeamPlan): string {
  const { sizes, array, groups } = layout;
  const cellM = Math.round(Math.min(...sizes.xWidthsM, ...sizes.yWidthsM));
  const nPeriods = sum(groups, ({ tasks }) => tasks.length);
  const data = `${counted(array.stations.length, 'station')} at ${counted(nPeriods, 'period')}`;
  const durations = USUAL_ITERATIONS.map((count) => durationText(count * secondsPerIteration(layout)));
  const time = [...new Set(durations)].join(' to ');
  return `${shapeText(sizes)} from ${cellM} m wide, for ${data}: on one core about ${sizeText(needs[0]!)} and ${time}`;
}

/** Each thread has the groups that `divideAmong` gives it. */
export function runnerOn(
  threads: readonly Caller<GroupSolvers>[],
  groups: readonly TaskGroup[],
  onTasks: OnTasks,
): GroupRunner {
  const shares = divideAmong(groups, threads.length);

  async function eachGroup<Part>(
    stage: Parameters<OnTasks>[0],
    solve: (call: Caller<GroupSolvers>, group: number) => Promise<Part>,
  ): Promise<Part[]> {
    const parts: Part[] = [];
    let nDone = 0;
    async function solveShare(share: readonly number[], thread: number): Promise<void> {
      for (const group of share) {
        parts[group] = await solve(threads[thread]!, group);
        nDone++;
        onTasks(stage, nDone);
      }
    }
    onTasks(stage, nDone);
    await Promise.all(shares.map(solveShare));
    return parts;
  }

  return {
    simulate: (log10Rho) => eachGroup('response', (call, group) => call('simulate', { group, log10Rho })),
    async sense() {
      await eachGroup('sensitivities', (call, group) => call('sense', group));
    },
    multiply: (product) => Promise.all(shares.map((share, i) => threads[i]!('multiply', { groups: share, product }))),
  };
}
