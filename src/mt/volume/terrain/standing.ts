/** Where the stations stand in a mesh with relief. */
import { note, doubt, type Finding } from '../../finding';
import { groupBy } from '../../numerics/arrays';
import { maximum } from '../../numerics/statistics';
import { namesOf } from '../../survey/station';
import { skinDepthM } from '../../tensor/impedance';
import type { SurveyedStation, TensorDatum } from '../array-data';
import type { Sea } from './terrain';

export interface StandingStation extends SurveyedStation {
  /** Down from the mesh's top. */
  zM: number;
  /** Of the model's ground there; null for a flat mesh whose stations lack elevations. */
  modelElevationM: number | null;
}

/** Under this many skin depths of water, under 1 % of the field is left to measure. */
const MAX_WATER_SKIN_DEPTHS = 5;

/** A station that the mesh moves up or down by more than this is named. */
const NOTICED_MOVE_M = 30;

/** Says which stations are taken to be under water, and doubts those whose elevations or data say otherwise. */
export function seaFloorFindings(
  stations: readonly StandingStation[],
  data: readonly TensorDatum[],
  { levelM, resistivity }: Sea,
): Finding[] {
  const dataByStation = groupBy(data, ({ station }) => station);
  function seemsDry({ name, elevationM, modelElevationM }: StandingStation): boolean {
    if (elevationM !== null && elevationM >= levelM) return true;
    const highestHz = maximum(dataByStation.get(name)!.map(({ frequency }) => frequency));
    return levelM - modelElevationM! > MAX_WATER_SKIN_DEPTHS * skinDepthM(resistivity, highestHz);
  }
  const wet = stations.filter(({ modelElevationM }) => modelElevationM! < levelM);
  const sea = note('sea_assumed', 'Ground below {levelM} m is under a sea of {resistivity} Ω·m.', {
    levelM,
    resistivity,
    fix: 'If it is dry land, set sea: false.',
  });
  const dry =
    'Put on the sea floor, though they have an elevation on land, or periods too short to pass through so much water: {stations}.';
  return [
    sea,
    note('on_sea_floor', 'On the sea floor: {stations}.', { stations: namesOf(wet) }),
    doubt('dry_on_sea_floor', dry, { stations: namesOf(wet.filter(seemsDry)) }),
  ];
}

export function movedFindings(stations: readonly StandingStation[]): Finding[] {
  const moved = stations.filter(
    ({ elevationM, modelElevationM }) =>
      elevationM !== null && Math.abs(elevationM - modelElevationM!) > NOTICED_MOVE_M,
  );
  const text = `On the model's own ground, which is over ${NOTICED_MOVE_M} m from their elevations (see stations.csv): {stations}.`;
  return [note('stations_moved', text, { stations: namesOf(moved) })];
}
