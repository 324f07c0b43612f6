/** A volume's tasks, in groups that any runner can take. Sums are exact, so who runs them changes no result. */
import { edgesOf } from '../../../numerics/cells';
import { added } from '../../../numerics/matrix';
import { balancedShares } from '../../../numerics/shares';
import { sum } from '../../../numerics/statistics';
import { meshOn, type VolumeMesh } from '../../mesh/volume-mesh';
import { TIPPER_ROW } from '../distortion';
import type { VolumeSimulator } from '../simulation';
import { countCells, countValues, footprintsOf, VALUES_PER_READING, VALUES_PER_ROW, type Task } from './tasks';

/** No more cores than this can work on one model. */
const MAX_GROUPS = 48;

export interface TaskGroup {
  tasks: Task[];
  /** In cells of a task's own mesh. */
  cost: number;
}

/** A footprint's cell costs this share of a cell of the whole mesh, for each pair of adjoint fields. Measured. */
const FOOTPRINT_SHARE = 0.4;

function costOf(mesh: VolumeMesh, task: Task): number {
  const nPairs = (reading: number) => Math.ceil(task.readings[reading]!.rows.length / 2);
  const footprints = footprintsOf(meshOn(mesh, task.lines), task);
  return countCells(task.lines) + FOOTPRINT_SHARE * sum(footprints, (lines, i) => nPairs(i) * countCells(lines));
}

/** The indices in each share, rising. */
function balanced(costs: readonly number[], nShares: number): number[][] {
  return balancedShares(costs, nShares).map((share) => share.sort((a, b) => a - b));
}

export function groupTasks(mesh: VolumeMesh, tasks: readonly Task[]): TaskGroup[] {
  const costs = tasks.map((task) => costOf(mesh, task));
  return balanced(costs, MAX_GROUPS).map((own) => ({
    tasks: own.map((i) => tasks[i]!),
    cost: sum(own, (i) => costs[i]),
  }));
}

/** The indices of the groups that each of so many runners takes. */
export function divideAmong(groups: readonly TaskGroup[], nRunners: number): number[][] {
  return balanced(
    groups.map(({ cost }) => cost),
    nRunners,
  );
}

/** The index of each group's first value among all, and at the end their number. */
export const firstValuesOf = (groups: readonly TaskGroup[]): number[] =>
  edgesOf(groups.map(({ tasks }) => countValues(tasks)));

/** With the sensitivities J: J·change, or Jᵀ·values with each task's part rounded to whole numbers of `quantum`. */
export type Product = { change: Float32Array } | { values: Float32Array; quantum: number };

/** Has all groups solved, wherever that is. */
export interface GroupRunner {
  /** By group. */
  simulate(log10Rho: Float64Array): Promise<Float64Array[]>;
  /** Of the last model, before its first product. */
  sense(): Promise<void>;
  /** Gives parts that add up to it. */
  multiply(product: Product): Promise<Float64Array[]>;
}

/** Is told how many groups have been through a stage, and on how many cores if those were lent by workers. */
export type OnTasks = (stage: 'response' | 'sensitivities', nDone: number, nLent?: number) => void;

/** Doubles add whole numbers exactly up to 2⁵³, which leaves a margin of 32 times. */
const QUANTUM_BITS = 48;

/**
 * Whole numbers of it add up to the same in any order. No cell moves a value by much more than the size of its row of the
 * tensor, or a tipper by more than 1, which bounds every sum.
 */
function quantumFor(values: Float32Array, response: Float64Array): number {
  let bound = Number.MIN_VALUE * 2 ** QUANTUM_BITS;
  for (let first = 0; first < values.length; first += VALUES_PER_ROW) {
    const isTipper = first % VALUES_PER_READING === TIPPER_ROW * VALUES_PER_ROW;
    let size = isTipper ? 1 : 0;
    let weight = 0;
    for (let i = first; i < first + VALUES_PER_ROW; i++) {
      size += Math.abs(response[i]!);
      weight += Math.abs(values[i]!);
    }
    bound += size * weight;
  }
  return 2 ** (Math.ceil(Math.log2(bound)) - QUANTUM_BITS);
}

/** The sensitivities of a model are found only if a product is asked for, since many models are tried and dropped. */
export function simulatorOf(runner: GroupRunner, groups: readonly TaskGroup[]): VolumeSimulator {
  const firstValues = firstValuesOf(groups);
  let response = new Float64Array(0);
  let isSensed = false;

  async function multiply(product: Product): Promise<Float64Array> {
    if (!isSensed) await runner.sense();
    isSensed = true;
    return (await runner.multiply(product)).reduce(added);
  }

  return {
    async simulate(log10Rho) {
      isSensed = false;
      response = new Float64Array(firstValues.at(-1)!);
      for (const [group, part] of (await runner.simulate(log10Rho)).entries()) response.set(part, firstValues[group]);
      return response;
    },
    times: (change) => multiply({ change }),
    transposeTimes: (values) => multiply({ values, quantum: quantumFor(values, response) }),
  };
}
