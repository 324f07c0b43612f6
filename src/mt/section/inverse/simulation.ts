/** A line's data as tasks for the simulator, and the simulation that adds the static shifts to its answers. */
import type { Datum } from '../../inversion/data';
import type { Products, Simulation } from '../../inversion/simulation';
import { groupBy } from '../../numerics/arrays';
import { indexerOf, skinDepthsByFrequency, usualSpacingM, type DataType, type LineData } from '../data/line-data';
import type { Reading } from '../forward/readings';
import type { AnySimulator } from '../forward/simulator';
import { groupTasks, type Task, type TaskGroup } from '../forward/tasks';
import { modelShapeOf, type SectionMesh } from '../mesh/section-mesh';
import { countShifts, shiftIndexer } from './shifts';

/** Sensitivities are kept as far as this many skin depths or station spacings, whichever is more. Responses are always whole. */
const REACH = { skinDepths: 8, spacings: 12 };

/** Sensitivities are multiplied in single precision. */
export const SENSITIVITY_PRECISION = 1e-7;

/** Each of these is the first of a reading's two data. */
const READING_OF: Partial<Record<DataType, { mode: Task['mode']; quantity: Reading['quantity'] }>> = {
  te_rho: { mode: 'te', quantity: 'impedance' },
  tm_rho: { mode: 'tm', quantity: 'impedance' },
  tipper_re: { mode: 'te', quantity: 'tipper' },
};

export interface SectionTasks {
  groups: TaskGroup[];
  /** For each of the simulator's values, the index of its datum in the line's data. */
  order: number[];
}

export function sectionTasks(lineData: LineData, mesh: SectionMesh): SectionTasks {
  const spacingM = usualSpacingM(lineData.stations.map(({ offsetM }) => offsetM));
  const skinDepthsM = skinDepthsByFrequency(lineData);
  const indicesOf = indexerOf(lineData);
  const readings = lineData.data.flatMap((datum, index) => {
    const kind = READING_OF[datum.component];
    return kind ? [{ ...kind, ...indicesOf(datum), index }] : [];
  });

  const orders = new Map<Task, number[]>();
  for (const ofTask of groupBy(readings, ({ mode, frequency }) => `${mode} ${frequency}`).values()) {
    const { mode, frequency } = ofTask[0]!;
    const task = {
      mode,
      frequency: lineData.frequencies[frequency]!,
      readings: ofTask.map(({ station, quantity }) => ({ station, quantity })),
      skinDepthM: skinDepthsM[frequency]!,
      reachM: Math.max(REACH.skinDepths * skinDepthsM[frequency]!, REACH.spacings * spacingM),
    };
    const indices = ofTask.flatMap(({ index }) => [index, index + 1]);
    orders.set(task, indices);
  }
  const groups = groupTasks(mesh, [...orders.keys()]);
  return { groups, order: groups.flat().flatMap((task) => orders.get(task)!) };
}

/** `data` are in the simulator's order. */
export function sectionSimulation(
  simulator: AnySimulator,
  { lineData, mesh, data }: { lineData: LineData; mesh: SectionMesh; data: readonly Datum[] },
): Simulation {
  const { nCells } = modelShapeOf(mesh);
  const noChange = new Float64Array(nCells + countShifts(lineData));
  const zeros = new Float64Array(data.length);
  const ones = zeros.map(() => 1);
  const shiftIndices = data.map(shiftIndexer(lineData));
  const shifted = shiftIndices.flatMap((index, datum) => (index === null ? [] : [{ datum, at: nCells + index }]));

  const inOnePass: Simulation['inOnePass'] = async ({ change, gains, offsets }): Promise<Products> => {
    const withShifts = offsets.slice();
    for (const { datum, at } of shifted) withShifts[datum]! += gains[datum]! * change[at]!;
    const vector = new Float32Array(change.subarray(0, nCells));
    const { values, total } = await simulator.multiply({ vector, gains, values: withShifts });
    const back = noChange.slice();
    back.set(total);
    for (const { datum, at } of shifted) back[at]! += values[datum]!;
    return { values, back };
  };

  return {
    async predict(model) {
      const response = await simulator.simulate(model.slice(0, nCells));
      for (const { datum, at } of shifted) response[datum]! += model[at]!;
      return response;
    },
    times: async (change) => (await inOnePass({ change, gains: ones, offsets: zeros })).values,
    transposeTimes: async (offsets) => (await inOnePass({ change: noChange, gains: zeros, offsets })).back,
    inOnePass,
  };
}
