/** A profile's data as tasks for the simulator, and in the order in which it answers. */
import { groupBy } from '../../numerics/arrays';
import { differences } from '../../numerics/cells';
import { median } from '../../numerics/statistics';
import { skinDepthsByFrequency, type DataType, type LineData } from '../data/line-data';
import type { Reading } from '../forward/readings';
import { groupTasks, type TaskGroup, type Task } from '../forward/tasks';
import type { SectionMesh } from '../mesh/section-mesh';

/** Sensitivities are kept as far as this many skin depths or station spacings, whichever is more. Responses are always whole. */
const REACH = { skinDepths: 8, spacings: 12 };

/** Each of these is the first of a reading's two data. */
const READING_OF: Partial<Record<DataType, { mode: Task['mode']; quantity: Reading['quantity'] }>> = {
  te_rho: { mode: 'te', quantity: 'impedance' },
  tm_rho: { mode: 'tm', quantity: 'impedance' },
  tipper_re: { mode: 'te', quantity: 'tipper' },
};

export interface SectionData {
  groups: TaskGroup[];
  /** For each of the simulator's values, the index of its datum in the profile. */
  order: number[];
}

export function sectionData(lineData: LineData, mesh: SectionMesh): SectionData {
  const spacingM = median(differences(lineData.stations.map(({ offsetM }) => offsetM)));
  const skinDepthsM = skinDepthsByFrequency(lineData);
  const readings = lineData.data.flatMap(({ type, station, frequency }, index) => {
    const kind = READING_OF[type];
    return kind ? [{ ...kind, station, frequency, index }] : [];
  });

  const orders = new Map<Task, number[]>();
  for (const group of groupBy(readings, ({ mode, frequency }) => `${mode} ${frequency}`).values()) {
    const { mode, frequency } = group[0]!;
    const task = {
      mode,
      frequency: lineData.frequencies[frequency]!,
      readings: group.map(({ station, quantity }) => ({ station, quantity })),
      skinDepthM: skinDepthsM[frequency]!,
      reachM: Math.max(REACH.skinDepths * skinDepthsM[frequency]!, REACH.spacings * spacingM),
    };
    orders.set(
      task,
      group.flatMap(({ index }) => [index, index + 1]),
    );
  }
  const groups = groupTasks(mesh, [...orders.keys()]);
  return { groups, order: groups.flat().flatMap((task) => orders.get(task)!) };
}
