/** Where the stations stand in a mesh with relief. */
import { applicableConcerns, type Concern } from '../../inversion/concern';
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
export function seaFloorConcerns(
  stations: readonly StandingStation[],
  data: readonly TensorDatum[],
  { levelM, resistivity }: Sea,
): Concern[] {
  const dataByStation = groupBy(data, ({ station }) => station);
  function seemsDry({ name, elevationM, modelElevationM }: StandingStation): boolean {
    if (elevationM !== null && elevationM >= levelM) return true;
    const highestHz = maximum(dataByStation.get(name)!.map(({ frequency }) => frequency));
    return levelM - modelElevationM! > MAX_WATER_SKIN_DEPTHS * skinDepthM(resistivity, highestHz);
  }
  const wet = stations.filter(({ modelElevationM }) => modelElevationM! < levelM);
  const sea = `Ground below ${levelM} m is under a sea of ${resistivity} Ω·m; if it is dry land, set sea: false`;
  if (wet.length === 0) return [{ text: `${sea}.`, serious: false }];
  return applicableConcerns([
    { text: `${sea}. On the sea floor`, names: namesOf(wet), serious: false },
    {
      text: 'Put on the sea floor, though they have an elevation on land, or periods too short to pass through so much water',
      names: namesOf(wet.filter(seemsDry)),
      serious: true,
    },
  ]);
}

export function movedConcerns(stations: readonly StandingStation[]): Concern[] {
  const moved = stations.filter(
    ({ elevationM, modelElevationM }) =>
      elevationM !== null && Math.abs(elevationM - modelElevationM!) > NOTICED_MOVE_M,
  );
  const text = `On the model's own ground, which is over ${NOTICED_MOVE_M} m from their elevations (see stations.csv)`;
  return applicableConcerns([{ text, names: namesOf(moved), serious: false }]);
}
