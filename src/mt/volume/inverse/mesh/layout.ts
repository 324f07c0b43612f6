/** From a design to the mesh, and the tasks on it. */
import { factorAlong, type ShiftFactors } from '../../../distortion/static-shift';
import type { Datum } from '../../../inversion/data';
import type { Distortion } from '../../../inversion/parameters';
import { groupBy } from '../../../numerics/arrays';
import { edgesOf } from '../../../numerics/cells';
import { surfaceAtNodes, wetColumn, type WetColumn } from '../../mesh/surface';
import type { Site, VolumeMesh } from '../../mesh/volume-mesh';
import { meshPlan, type MeshPlan } from '../../terrain/columns';
import type { VolumeDesign } from './design';
import { isMixed, volumeDistortion, type Place } from '../distortion';
import type { ValuePlace } from '../simulation';
import { groupTasks, type TaskGroup } from '../sensitivities/simulator';
import { taskAt, VALUES_PER_READING, VALUES_PER_ROW } from '../sensitivities/tasks';
import { FIT_COMPONENTS, partsOf, resistivitiesOf, skinDepthsOf } from '../volume-data';

export interface VolumeLayout extends VolumeDesign {
  plan: MeshPlan;
  mesh: VolumeMesh;
  /** By column. */
  water: WetColumn[];
  /** By station. */
  sites: Site[];
  groups: TaskGroup[];
  data: Datum[];
  /** For each datum. */
  places: ValuePlace[];
  distortion: Distortion;
}

/** A row is wanted if it has data, or is mixed into one that has. */
function rowsFor(places: readonly Place[], distortion: Distortion): number[] {
  const rows = new Set(places.flatMap((place) => (isMixed(place, distortion) ? [0, 1] : [place.row])));
  return [...rows].sort();
}

export function layOutVolume(
  design: VolumeDesign,
  options: { freeDistortion: boolean; startingResistivity?: number; measuredShifts?: readonly ShiftFactors[] },
): VolumeLayout {
  const { array, sizes, elevationsM, sea } = design;
  const plan = meshPlan(sizes);
  const depthsM = edgesOf(sizes.heightsM);
  const mesh = {
    xEdgesM: plan.xEdgesM,
    yEdgesM: plan.yEdgesM,
    depthsM,
    surfaceZM: surfaceAtNodes(plan, elevationsM, sea),
  };
  const water = elevationsM.map((elevationM) => wetColumn(depthsM, elevationM, sea));
  const sites = array.stations.map(({ xM, yM }): Site => ({
    xM,
    yM,
    nWetLayers: water[plan.columnAt({ xM, yM })]!.nLayers,
  }));

  const stationIndices = new Map(array.stations.map(({ name }, i) => [name, i]));
  const data = array.data.flatMap(partsOf);
  const places = data.map(({ station, component }) => {
    const value = FIT_COMPONENTS.indexOf(component);
    const row = Math.floor(value / VALUES_PER_ROW);
    return { station: stationIndices.get(station)!, row, part: value % VALUES_PER_ROW, firstValue: 0 };
  });
  const factorsOf = new Map(options.measuredShifts?.map((factors) => [factors.station, factors]));
  const givenShifts = array.stations.flatMap(({ name }) => {
    const factors = factorsOf.get(name);
    const along = [0, 90].map((turnDeg) => factors && factorAlong(factors, design.sizes.rotationDeg + turnDeg));
    return along.map((factor) => (factor ? Math.log10(factor) : null));
  });
  const distortion = volumeDistortion(givenShifts, places, options.freeDistortion);
  const byReading = groupBy(
    places,
    (_, i) => data[i]!.frequency,
    ({ station }) => station,
  );
  const skinDepthsAt = skinDepthsOf(resistivitiesOf(array, options.startingResistivity));
  const tasks = [...byReading].map(([frequency, byStation]) => {
    const readings = [...byStation].map(([station, own]) => ({ ...sites[station]!, rows: rowsFor(own, distortion) }));
    return taskAt(mesh, frequency, readings, skinDepthsAt(frequency));
  });

  const groups = groupTasks(mesh, tasks);
  const inTurn = groups
    .flatMap((group) => group.tasks)
    .flatMap(({ frequency }) => [...byReading.get(frequency)!.values()]);
  for (const [reading, own] of inTurn.entries()) {
    for (const place of own) place.firstValue = VALUES_PER_READING * reading;
  }
  return { ...design, plan, mesh, water, sites, groups, data, places, distortion };
}
