/** A horizon between its points, in a model's axes. */
import { scaleLinear } from 'd3-scale';
import { DataError } from '../data-error';
import { asMapPoint, typicalSpacingM } from '../geometry/map-points';
import { minimum, sum } from '../numerics/statistics';
import type { Horizon, Level } from '../views/overlays';
import type { Places, ProjectedSpot, Spot } from './places';

export interface PlacedSurface {
  name: string;
  /** Null where no point is near. `aside` is the distance of the nearest, in station spacings. */
  at(spot: Spot): { depthM: number; aside: number } | null;
}

type Pick = ProjectedSpot & { level: Level };

/** Nearer than this, a point is at the place itself. */
const LEAST_DISTANCE_M = 0.01;

const distanceM = (pick: Pick, { xM, yM }: Spot): number =>
  Math.max(LEAST_DISTANCE_M, Math.hypot(pick.xM - xM, pick.yM - yM, pick.asideM));

/** Straight between the points, as it is drawn, and level for a station spacing beyond them. */
function alongSection(picks: readonly Pick[], depthsM: readonly number[], { yM }: Spot, reachM: number): number | null {
  if (yM < picks[0]!.yM - reachM || yM > picks.at(-1)!.yM + reachM) return null;
  const placesM = picks.map((pick) => pick.yM);
  return picks.length === 1 ? depthsM[0]! : scaleLinear(placesM, depthsM).clamp(true)(yM);
}

/** Weights fall as this power of distance. With 2 or less, the many far points would outweigh the near ones. */
const DISTANCE_POWER = 3;

function onMap(picks: readonly Pick[], depthsM: readonly number[], spot: Spot, reachM: number): number | null {
  const distancesM = picks.map((pick) => distanceM(pick, spot));
  if (minimum(distancesM) > reachM) return null;
  const weights = distancesM.map((one) => one ** -DISTANCE_POWER);
  return sum(weights, (weight, i) => weight * depthsM[i]!) / sum(weights);
}

/** An outcrop may lie this far above a model's ground, which is smoother than the real one. */
const MAX_HEIGHT_M = 200;

/** Null if none of its points is within reach. */
export function placeSurface({ name, picks: given }: Horizon, places: Places): PlacedSurface | null {
  const picks = given.flatMap(({ site, level }): Pick[] => {
    const spot = places.of(site, name);
    return spot ? [{ ...spot, level }] : [];
  });
  if (picks.length === 0) return null;
  picks.sort((a, b) => a.yM - b.yM);
  const { spacingM, isSection } = places;
  const pickSpacingM = typicalSpacingM(picks.map(asMapPoint)) ?? 0;

  function depthOf(level: Level, groundM: number | null): number {
    if ('depthM' in level) return level.depthM;
    if (groundM !== null) return groundM - level.elevationM;
    throw new DataError(`'${name}' is given by elevation, but the model has none.`, 'Give its depth below the ground.');
  }

  for (const pick of picks) {
    const heightM = -depthOf(pick.level, places.elevationAt(pick));
    if (heightM <= MAX_HEIGHT_M) continue;
    throw new DataError(
      `A point of '${name}' lies ${Math.round(heightM)} m above the ground.`,
      'Check its sign, and whether it is a depth or an elevation.',
    );
  }

  function at(spot: Spot) {
    const groundM = places.elevationAt(spot);
    const depthsM = picks.map(({ level }) => depthOf(level, groundM));
    const depthM = isSection
      ? alongSection(picks, depthsM, spot, spacingM)
      : onMap(picks, depthsM, spot, Math.max(spacingM, pickSpacingM));
    if (depthM === null) return null;
    return { depthM, aside: minimum(picks.map((pick) => distanceM(pick, spot))) / spacingM };
  }
  return { name, at };
}
