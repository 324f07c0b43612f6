/** Finds the few positions and elevations that cannot belong with the rest of a survey. All limits are judgements. */
import { min } from 'd3-array';
import { extent, median, sum } from '../numerics/statistics';
import { hasPosition, type Station, type Survey } from '../survey/station';
import type { Geographic } from './projection';
import { chordM, onSphere, type SpacePoint } from './sphere';

/** An elevation is estimated from this many stations, which on a line are the one on each side. */
const NEIGHBOURS_FOR_ELEVATION = 2;

/** At most this share of the stations can be strays, though one always can. More are a second group. */
const MAX_STRAY_SHARE = 0.2;

/** How far out a stray lies, in radii of the rest: where a slip of the pen would explain it, and where none would. */
const MIN_RADII = { explained: 4, unexplained: 20 };

/** With the slip put right, a station lies within this many radii. */
const MAX_MENDED_RADII = 3;

/** A lone station nearer than this may well be a reference or a calibration site. */
const MIN_UNEXPLAINED_M = 50_000;

/** So few stations do not show how large a survey is meant to be. */
const MIN_STATIONS = { explained: 3, unexplained: 5 };

/** Stations within this of one point carry a placeholder, and show nothing of where the survey is. */
const MIN_RADIUS_M = 1;

/** The highest and the deepest ground on Earth. */
const GROUND_M = { lowest: -11_000, highest: 8850 };

/** What loggers and grids write for "unknown", in metres and as feet in metres. */
const BLANK_ELEVATIONS_M = [-9999, -9999 * 0.3048];

/** These are blanks too, unless another station stands within `NEAR_BLANK_M`, or on their side of sea level. */
const POSSIBLE_BLANKS_M = [0, -999];
const NEAR_BLANK_M = 50;

/** A stray elevation lies beyond those of the rest by this much, and by this many times their range. */
const MIN_STRAY_HEIGHT = { metres: 300, ranges: 3 };

export interface Stray {
  station: Station;
  distanceM: number;
  /** The mistake that would put it among the others, if there is one. */
  slip?: string;
}

interface Located {
  station: Station;
  point: SpacePoint;
  /** Where it would be without each of the usual mistakes. */
  mended: Record<string, SpacePoint>;
}

function byLatitude(station: Station & Geographic): Located {
  const { latitude, longitude } = station;
  const mended = {
    'the sign of its latitude': onSphere({ latitude: -latitude, longitude }),
    'the sign of its longitude': onSphere({ latitude, longitude: -longitude }),
    'the signs of both coordinates': onSphere({ latitude: -latitude, longitude: -longitude }),
    'the order of its coordinates': onSphere({ latitude: longitude, longitude: latitude }),
  };
  return { station, point: onSphere(station), mended };
}

function byGrid(station: Station): Located {
  const { eastingM, northingM } = station.grid!;
  return {
    station,
    point: [eastingM, northingM, 0],
    mended: { 'the order of its coordinates': [northingM, eastingM, 0] },
  };
}

/** By latitude and longitude, or by grid position where more stations have that. */
function locate(survey: Survey): Located[] {
  const located = survey.filter(hasPosition) as (Station & Geographic)[];
  const gridded = survey.filter((station) => station.grid);
  return gridded.length > located.length ? gridded.map(byGrid) : located.map(byLatitude);
}

const mostStrays = (nStations: number): number => Math.max(1, Math.floor(MAX_STRAY_SHARE * nStations));

function nearestNeighbourM(one: Located, all: readonly Located[]): number {
  return min(all, (other) => (other === one ? undefined : chordM(one.point, other.point))) ?? Infinity;
}

/** The radius of the stations within the first wide gap in their distances from the centre; null if there is none. */
function radiusOfRestM(distancesM: readonly number[]): number | null {
  const rising = distancesM.toSorted((a, b) => a - b);
  for (let nRest = rising.length - mostStrays(rising.length); nRest < rising.length; nRest++) {
    const radiusM = rising[nRest - 1]!;
    if (radiusM >= MIN_RADIUS_M && rising[nRest]! > MIN_RADII.explained * radiusM) return radiusM;
  }
  return null;
}

/** The stations that lie far out, and either would fit in but for a wrong sign or order, or lie very far out and alone. */
export function strayPositions(survey: Survey): Stray[] {
  const all = locate(survey);
  if (all.length < MIN_STATIONS.explained) return [];
  const middleOf = (axis: 0 | 1 | 2) => median(all.map(({ point }) => point[axis]));
  const centre: SpacePoint = [middleOf(0), middleOf(1), middleOf(2)];
  const radiusM = radiusOfRestM(all.map(({ point }) => chordM(point, centre)));
  if (radiusM === null) return [];

  const strays: Stray[] = [];
  for (const located of all) {
    const { station, point, mended } = located;
    const distanceM = chordM(point, centre);
    if (distanceM <= radiusM) continue;
    const fitsWithinM = Math.min(MAX_MENDED_RADII * radiusM, distanceM / MIN_RADII.explained);
    const slip = Object.keys(mended).find((name) => chordM(mended[name]!, centre) <= fitsWithinM);
    const aloneBeyondM = Math.max(MIN_UNEXPLAINED_M, MIN_RADII.unexplained * radiusM);
    const isAlone = all.length >= MIN_STATIONS.unexplained && nearestNeighbourM(located, all) > aloneBeyondM;
    if (slip || isAlone) strays.push({ station, distanceM, slip });
  }
  return strays;
}

function isImpossible(elevationM: number): boolean {
  const isBlank = BLANK_ELEVATIONS_M.some((blankM) => Math.abs(elevationM - blankM) < 1);
  return isBlank || elevationM < GROUND_M.lowest || elevationM > GROUND_M.highest;
}

function isLikelyBlank(elevationM: number, realM: readonly number[]): boolean {
  if (!POSSIBLE_BLANKS_M.includes(elevationM) || realM.length === 0) return false;
  return realM.every((otherM) => Math.abs(otherM - elevationM) > NEAR_BLANK_M && otherM * elevationM <= 0);
}

/** The highest or the lowest station, if it is far beyond the rest and reached only by a slope of over 45°. */
function onCliffs(survey: Survey): Station[] {
  const rising = locate(survey).sort((a, b) => a.station.elevation! - b.station.elevation!);
  if (rising.length < MIN_STATIONS.unexplained) return [];
  const isOnCliff = (end: Located) => {
    const elevationM = end.station.elevation!;
    const [lowestM, highestM] = extent(
      rising.filter((other) => other !== end).map(({ station }) => station.elevation!),
    );
    const beyondM = Math.max(lowestM - elevationM, elevationM - highestM);
    const reliefM = MIN_STRAY_HEIGHT.ranges * (highestM - lowestM);
    return beyondM > Math.max(MIN_STRAY_HEIGHT.metres, reliefM, nearestNeighbourM(end, rising));
  };
  return [rising[0]!, rising.at(-1)!].filter(isOnCliff).map(({ station }) => station);
}

/** The stations whose elevation is a blank, or one that the ground there cannot have. */
export function strayElevations(survey: Survey): Station[] {
  const levelled = survey.filter(({ elevation }) => elevation !== null);
  const possible = levelled.filter(({ elevation }) => !isImpossible(elevation!));
  const realM = possible
    .map(({ elevation }) => elevation!)
    .filter((elevationM) => !POSSIBLE_BLANKS_M.includes(elevationM));
  const believed = new Set(possible.filter(({ elevation }) => !isLikelyBlank(elevation!, realM)));
  for (const station of onCliffs([...believed])) believed.delete(station);
  return levelled.filter((station) => !believed.has(station));
}

/** The elevation of the ground at a station, by inverse distance from the nearest of `levelled`. */
export function elevationBetween(station: Station, levelled: Survey): number | undefined {
  const [own, ...others] = locate([station, ...levelled]);
  if (own?.station !== station || others.length === 0) return undefined;
  const weighted = others.map((other) => ({
    elevationM: other.station.elevation!,
    weight: 1 / Math.max(chordM(own.point, other.point), MIN_RADIUS_M),
  }));
  const nearest = weighted.sort((a, b) => b.weight - a.weight).slice(0, NEIGHBOURS_FOR_ELEVATION);
  return sum(nearest, ({ elevationM, weight }) => elevationM * weight) / sum(nearest, ({ weight }) => weight);
}
