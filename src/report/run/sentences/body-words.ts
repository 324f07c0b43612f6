/** The first page's sentences on the bodies that its picture shows. */
import { greatest, least } from 'd3-array';
import { depthShownM } from '../../../figures/sections/model-section';
import type { ModelSection } from '../../../figures/sections/section-figure';
import { isPresent } from '../../../mt/numerics/arrays';
import type { Facts, ReportedBody as Body } from '../facts';
import { allOf, lengthInWords, resistivityInWords } from '../../words/quantities';

/** From the left of a section's picture to its right. */
type Stations = readonly { name: string; yM: number }[];

const MAX_BODIES_DESCRIBED = 5;

/** Of the other buried bodies, so many get a few words if they differ so many times from their surroundings. */
const MENTIONED = { maxBodies: 3, minContrast: 25 };

/** A body that lies under more stretches of the line than this has its stations counted. */
const MAX_STRETCHES = 3;

/** A top or a base is told apart from the typical one where they differ by this factor, which is some two cells. */
const NOTABLE_RELIEF = 1.5;

/** None for the bodies of a volume, whose y is not that of the picture. */
function stationsOver({ bodies, stationOrder }: Facts['bodies'], picture: ModelSection | undefined): Stations {
  if (!picture || bodies.some(({ xMinM }) => isPresent(xMinM))) return [];
  const placeOf = ({ name }: { name: string }) => stationOrder?.indexOf(name) ?? 0;
  return picture.data.stations.toSorted((a, b) => placeOf(a) - placeOf(b));
}

const nearestTo = (atM: number, stations: Stations) => least(stations, ({ yM }) => Math.abs(yM - atM));

/** The results of earlier releases give only a body's extent. */
function namesAbove({ stations: named, yMinM, yMaxM }: Body, stations: Stations): string[] {
  const above = stations.filter(({ name, yM }) => named?.includes(name) ?? (yM >= yMinM && yM <= yMaxM));
  return above.map(({ name }) => name);
}

/** The names, in groups of neighbours along the line. */
function stretchesOf(names: readonly string[], stations: Stations): string[][] {
  const stretches: string[][] = [[]];
  for (const { name } of stations) {
    if (names.includes(name)) stretches.at(-1)!.push(name);
    else stretches.push([]);
  }
  return stretches.filter((stretch) => stretch.length > 0);
}

const endsInWords = (names: readonly string[]): string =>
  names.length === 1 ? names[0]! : `${names[0]} to ${names.at(-1)}`;

function placeInWords(found: Body, stations: Stations): string {
  if (stations.length === 0) return '';
  const { yMinM, yMaxM } = found;
  const above = namesAbove(found, stations);
  if (above.length === 0) return ` near ${nearestTo((yMinM + yMaxM) / 2, stations)!.name}`;
  if (above.length === stations.length) return ' under the whole line';
  const stretches = stretchesOf(above, stations);
  if (stretches.length > MAX_STRETCHES) return ` under parts of the line between ${above[0]} and ${above.at(-1)}`;
  return ` under ${allOf(stretches.map(endsInWords))}`;
}

const depthInWords = (depthM: number): string => (depthM < 1 ? 'the surface' : lengthInWords(depthM));

const typicalTopOf = ({ topM, typicalTopM = topM }: Body): number => typicalTopM;

const typicalBottomOf = ({ bottomM, typicalBottomM = bottomM }: Body): number => typicalBottomM;

const isBuried = (found: Body): boolean => typicalTopOf(found) >= 1;

function baseInWords({ closedBelow, bottomM, typicalBottomM = bottomM }: Body, shownM: number): string {
  if (!closedBelow) return 'down, with no base in sight';
  return typicalBottomM > shownM ? 'to below the foot of the figure' : `to ${lengthInWords(typicalBottomM)}`;
}

/** Of a body that dips, or of cover whose thickness changes. */
function reliefInWords(found: Body, stations: Stations, shownM: number): string {
  const { topM, topAtYM, bottomM, typicalBottomM = bottomM, closedBelow } = found;
  if (!isBuried(found)) {
    const thickens = closedBelow && bottomM > NOTABLE_RELIEF * typicalBottomM && bottomM <= shownM;
    return thickens ? `, and in places to ${lengthInWords(bottomM)}` : '';
  }
  if (topAtYM === undefined || NOTABLE_RELIEF * topM >= typicalTopOf(found)) return '';
  const station = nearestTo(topAtYM, stations);
  return `, and rises to ${depthInWords(topM)}${station ? ` near ${station.name}` : ''}`;
}

const depthOf = (picture: ModelSection | undefined): number => (picture ? depthShownM(picture) : Infinity);

export const supportInWords = ({ support }: Body): string =>
  support === undefined ? '' : `, with a support of ${Math.round(100 * support)}\u00a0%`;

/** The words before it give the typical top of its core, which lies deeper. */
function topRangeInWords(found: Body): string {
  const { topMinM, topMaxM } = found;
  if (!isBuried(found) || !topMinM || !topMaxM) return '';
  return ` At its highest it begins between ${lengthInWords(topMinM)} and ${lengthInWords(topMaxM)}, at 90\u00a0%.`;
}

function bodyInWords(found: Body, stations: Stations, picture: ModelSection | undefined): string {
  const { body: name, kind, resistivity } = found;
  const shownM = depthOf(picture);
  const what = `A ${kind} of about ${resistivityInWords(resistivity)} (${name})`;
  const top = isBuried(found) ? `a depth of ${lengthInWords(typicalTopOf(found))}` : 'the surface';
  const depths = `from ${top} ${baseInWords(found, shownM)}${reliefInWords(found, stations, shownM)}`;
  return `${what} lies${placeInWords(found, stations)} ${depths}${supportInWords(found)}.${topRangeInWords(found)}`;
}

const bodiesInView = (bodies: readonly Body[], picture: ModelSection | undefined): Body[] =>
  bodies.filter((found) => typicalTopOf(found) < depthOf(picture));

/**
 * The most prominent of those that the picture reaches, from the top down. The most conductive and the most resistive of
 * the buried ones are always among them, since a survey's target is often small.
 */
function bodiesToDescribe(bodies: readonly Body[], picture: ModelSection | undefined): Body[] {
  const inView = bodiesInView(bodies, picture);
  const buried = inView.filter(isBuried);
  const extremes = [least, greatest].map((pick) => pick(buried, ({ resistivity }) => resistivity)).filter(isPresent);
  const chosen = [...new Set([...extremes, ...inView])].slice(0, MAX_BODIES_DESCRIBED);
  return chosen.sort((a, b) => typicalTopOf(a) - typicalTopOf(b) || a.yMinM - b.yMinM);
}

const contrastOf = ({ resistivity, surroundings = resistivity }: Body): number =>
  Math.max(resistivity / surroundings, surroundings / resistivity);

/** Those that catch the eye in the picture, though they are not described. The sharpest comes first. */
function bodiesToMention(bodies: readonly Body[], picture: ModelSection | undefined): Body[] {
  const described = bodiesToDescribe(bodies, picture);
  const others = bodiesInView(bodies, picture).filter((found) => isBuried(found) && !described.includes(found));
  const sharp = others.filter((found) => contrastOf(found) >= MENTIONED.minContrast);
  return sharp.sort((a, b) => contrastOf(b) - contrastOf(a)).slice(0, MENTIONED.maxBodies);
}

/** All that the words name. */
export function bodiesNamed(bodies: readonly Body[], picture: ModelSection | undefined): Body[] {
  return [...bodiesToDescribe(bodies, picture), ...bodiesToMention(bodies, picture)];
}

/** Whether the words give a body a base below that depth. */
export function hasBaseBelow(depthM: number, bodies: readonly Body[], picture: ModelSection | undefined): boolean {
  return bodiesToDescribe(bodies, picture).some((found) => found.closedBelow && typicalBottomOf(found) > depthM);
}

function mentionInWords(found: Body, stations: Stations): string {
  const depth = lengthInWords(typicalTopOf(found));
  const place = placeInWords(found, stations);
  return `${found.body} (${resistivityInWords(found.resistivity)}, ${depth} down${place})`;
}

function outlinedInWords(nDescribed: number, nListed: number, nFound: number): string {
  if (nFound > nListed) return `${nListed} of the ${nFound} bodies`;
  if (nFound > nDescribed) return `all ${nFound} bodies`;
  return nFound === 1 ? 'it' : 'each';
}

export function bodiesInWords(
  model: Facts['bodies'],
  picture: ModelSection | undefined,
  hasLaterFigure: boolean,
): string {
  const { bodies, nBodies = bodies.length } = model;
  if (bodies.length === 0) return 'No body in the model stands out from the ground around it.';
  const described = bodiesToDescribe(bodies, picture);
  if (described.length === 0) return 'No body stands out within the depths that the figure shows.';
  const stations = stationsOver(model, picture);
  const sentences = described.map((one) => bodyInWords(one, stations, picture));
  const mentions = bodiesToMention(bodies, picture).map((one) => mentionInWords(one, stations));
  if (mentions.length > 0) sentences.push(`Also in sharp contrast: ${allOf(mentions)}.`);
  const outlined = outlinedInWords(described.length + mentions.length, bodies.length, nBodies);
  sentences.push(`${hasLaterFigure ? 'A later figure' : 'Its own report'} outlines ${outlined}.`);
  return sentences.join(' ');
}
