/** Where the stations of a model stand, so that it can be mapped without the survey that it came from. */
import { layoutOf, type Layout } from '../geometry/layout';
import { midpoints } from '../numerics/cells';
import { median } from '../numerics/statistics';
import { emptyCurves, type Station, type Survey } from '../survey/station';
import type { Edges } from './grid';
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

/** Padding cells are wider than this many times the usual cell. */
const MAX_CORE_WIDTH = 1.1;

function coreEdgesM(edgesM: readonly number[]): number[] {
  const widthsM = edgesM.slice(1).map((edgeM, i) => edgeM - edgesM[i]!);
  const limitM = MAX_CORE_WIDTH * median(widthsM);
  const isInCore = widthsM.map((widthM) => widthM <= limitM);
  return edgesM.slice(isInCore.indexOf(true), isInCore.lastIndexOf(true) + 2);
}

/** The edges of a 3-D mesh within its padding. */
export function meshCore({ xEdgesM, yEdgesM }: Edges): { xEdgesM: number[]; yEdgesM: number[] } {
  return { xEdgesM: coreEdgesM(xEdgesM), yEdgesM: coreEdgesM(yEdgesM) };
}

/** What the maps of a model cover. With no stations, the columns of its core stand in for them. */
export function modelLayout(inversion: Inversion): Layout {
  if (inversion.stations.length > 0) return layoutOf(modelSurvey(inversion));
  const { xEdgesM, yEdgesM } = meshCore(inversion.model.mesh);
  const stations = midpoints(xEdgesM).flatMap((xM) => midpoints(yEdgesM).map((yM) => ({ name: '', xM, yM })));
  return { ...layoutOf(modelSurvey({ ...inversion, stations })), isMeshCore: true };
}
