/** Where the stations of a model stand, so that it can be mapped without the survey that it came from. */
import { emptyCurves, type Station, type Survey } from '../survey/station';
import type { Inversion, ModelStation, StationPlace } from './inversion';
import { positionerOf } from './placement';

const NOWHERE: StationPlace = { latitude: null, longitude: null };

/** A 3-D mesh whose place is not known is a grid of its own, with x for north. */
function placer(inversion: Inversion): (station: ModelStation) => StationPlace {
  if (inversion.model.kind !== 'volume') return ({ place }) => place ?? NOWHERE;
  const positionOf = positionerOf(inversion);
  if (!positionOf) return ({ xM, yM }) => ({ ...NOWHERE, grid: { eastingM: yM, northingM: xM } });
  return ({ xM, yM }) => {
    const { latitude, longitude } = positionOf(xM, yM);
    return { latitude, longitude };
  };
}

/** The stations of a 3-D model or of 1-D models, with their positions and no data. Those of a 2-D model have none. */
export function modelSurvey(inversion: Inversion): Survey {
  const placeOf = placer(inversion);
  const noData = { file: '', frequencies: [], rotation: [], values: emptyCurves<never>(0), history: [] };
  return inversion.stations.map((station): Station => {
    const { name, elevationM = null } = station;
    return { ...noData, errors: emptyCurves(0), name, id: name, elevation: elevationM, ...placeOf(station) };
  });
}
