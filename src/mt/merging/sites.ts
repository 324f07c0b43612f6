/** Which soundings are of one site: by their places, their names and their bands. */
import { layoutOf, type PlacedStation } from '../geometry/layout';
import { distanceM, neighbourSearch } from '../geometry/map-points';
import { groupBy } from '../numerics/arrays';
import { extent, maximum } from '../numerics/statistics';
import { measuredFrequencies } from '../survey/frequencies';
import { hasPosition, type Station, type Survey } from '../survey/station';

export const MAX_SITE_WIDTH_M = 100;

/** How far apart two soundings of one site may lie: as repeats, and as other bands with names that agree or do not. */
const REACH_M = { repeat: 15, named: MAX_SITE_WIDTH_M, unnamed: 30 };

/** Unless names and bands leave no doubt, the next site must be this many times further away than a site is wide. */
const ISOLATION = 4;

/** So many of the nearest soundings are looked at. */
const N_NEAREST = 8;

/** Two bands differ if one reaches this many decades higher, and the other as many lower. */
const BAND_STEP_DECADES = 0.7;

const bandOf = (station: Station) => extent(measuredFrequencies(station).map(Math.log10));

export function areOtherBands(a: Station, b: Station): boolean {
  const [[lowA, highA], [lowB, highB]] = [bandOf(a), bandOf(b)];
  const [byLow, byHigh] = [lowA - lowB, highA - highB];
  return byLow * byHigh > 0 && Math.min(Math.abs(byLow), Math.abs(byHigh)) >= BAND_STEP_DECADES;
}

/** A name's numbers, or its first word where it has none. A band or a repeat is marked by letters, or by a further number. */
function keyOf(name: string): string[] {
  const numbers = name.match(/\d+/g)?.map((digits) => String(Number(digits)));
  return numbers ?? name.toLowerCase().match(/\p{L}+/u) ?? [name];
}

function namesAgree(a: Station, b: Station): boolean {
  const [shorter, longer] = [keyOf(a.name), keyOf(b.name)].sort((one, other) => one.length - other.length);
  return shorter!.every((part, i) => part === longer![i]);
}

const areNamedBands = (group: Survey): boolean =>
  group.every((a, i) => group.slice(i + 1).every((b) => namesAgree(a, b) && areOtherBands(a, b)));

/** Of the soundings that links join, by their indices. */
function joinedGroups(count: number, links: readonly (readonly [number, number])[]): number[][] {
  const groups = Array.from({ length: count }, (_, i) => [i]);
  for (const [a, b] of links) {
    if (groups[a] === groups[b]) continue;
    const joined = [...groups[a]!, ...groups[b]!].sort((one, other) => one - other);
    for (const member of joined) groups[member] = joined;
  }
  return [...new Set(groups)].filter((group) => group.length > 1);
}

function sitesAmong(placed: readonly PlacedStation[]): Station[][] {
  const nearest = neighbourSearch(placed);
  const around = placed.map((point, own) => nearest(point, N_NEAREST + 1).filter((other) => other !== own));
  const gapM = (a: number, b: number) => distanceM(placed[a]!, placed[b]!);
  const nearestOfOtherBand = (own: number) =>
    around[own]!.find(
      (other) => gapM(own, other) <= REACH_M.unnamed && areOtherBands(placed[own]!.station, placed[other]!.station),
    );
  function areLinked(a: number, b: number): boolean {
    const [one, other] = [placed[a]!.station, placed[b]!.station];
    if (namesAgree(one, other)) return gapM(a, b) <= (areOtherBands(one, other) ? REACH_M.named : REACH_M.repeat);
    return nearestOfOtherBand(a) === b && nearestOfOtherBand(b) === a;
  }
  const links = around.flatMap((others, a) => others.filter((b) => areLinked(a, b)).map((b) => [a, b] as const));

  function isIsolated(group: readonly number[]): boolean {
    const widthM = maximum(group.flatMap((a) => group.map((b) => gapM(a, b))));
    return group.every((a) => around[a]!.every((b) => group.includes(b) || gapM(a, b) >= ISOLATION * widthM));
  }
  const stationsOf = (group: readonly number[]) => group.map((i) => placed[i]!.station);
  return joinedGroups(placed.length, links)
    .filter((group) => isIsolated(group) || areNamedBands(stationsOf(group)))
    .map(stationsOf);
}

/** With no places to tell them apart, two soundings must have both one name and other bands. */
function sitesByName(stations: Survey): Station[][] {
  const groups = [...groupBy(stations, ({ name }) => keyOf(name)[0]).values()];
  return groups.filter((group) => group.length > 1 && areNamedBands(group));
}

/** Each has two soundings or more. */
export function findSites(survey: Survey): Station[][] {
  const { placed, unplaced } = layoutOf(survey);
  if (placed.length > 0) return [...sitesAmong(placed), ...sitesByName(unplaced)];
  // One place for all is a placeholder, unless they are the soundings of a single site.
  const [first, ...others] = survey;
  const isOneSite = others.length > 0 && survey.every(hasPosition) && others.every((one) => namesAgree(first!, one));
  const arePair = survey.length === 2 && survey.every(hasPosition) && areOtherBands(first!, others[0]!);
  return isOneSite || arePair ? [[...survey]] : sitesByName(survey);
}
