/** The first page's sentences on the bodies of a 3-D model. They describe what its picture names, and nothing else. */
import type { DepthSlices } from '../../../figures/models/depth-slices';
import { compassPoint } from '../../../figures/sections/location';
import type { ModelSection } from '../../../figures/sections/section-figure';
import { significant } from '../../../mt/numerics/rounding';
import { allOf, lengthInWords, resistivityInWords } from '../../words/quantities';
import { supportInWords } from './body-words';
import type { Facts, ReportedBody as Body } from '../facts';

interface Picture {
  section: ModelSection;
  slice?: DepthSlices;
}

const MAX_BODIES_DESCRIBED = 4;

/** A body has a trend if it is this many times longer than wide. */
const MIN_ELONGATION = 1.8;

/** A top or a base is told apart from the typical one where they differ by this factor. */
const NOTABLE_RELIEF = 2;

/** The largest first. Each serves from `fromKm3` up. */
const VOLUME_UNITS = [
  { fromKm3: 1e6, km3: 1e6, name: 'million\u00a0km³' },
  { fromKm3: 0.1, km3: 1, name: 'km³' },
  { fromKm3: 1e-3, km3: 1e-3, name: 'million\u00a0m³' },
  { fromKm3: 0, km3: 1e-9, name: 'm³' },
];

function volumeInWords(volumeKm3: number): string {
  const { km3, name } = VOLUME_UNITS.find(({ fromKm3 }) => significant(volumeKm3, 2) >= fromKm3)!;
  return `${significant(volumeKm3 / km3, 2)}\u00a0${name}`;
}

/** The shape of one that runs out of sight is that of what the data see, and is not given. */
function sizeInWords(found: Body): string {
  const { volumeKm3 = 0, lengthM = 0, widthM = 0, trendDeg = 0, closedBelow, closedAround } = found;
  const fills = `fills ${closedBelow && closedAround ? 'about' : 'at least'} ${volumeInWords(volumeKm3)}`;
  if (!closedAround) return `It ${fills}, and borders on ground that the data do not see.`;
  if (lengthM < MIN_ELONGATION * widthM) return `It ${fills}.`;
  const trend = `${compassPoint(trendDeg + 180)}–${compassPoint(trendDeg)}`;
  return `It runs ${trend} for ${lengthInWords(lengthM)}, and ${fills}.`;
}

function bodyInWords(found: Body): string {
  const { body: name, kind, resistivity, nearestStation, closedBelow } = found;
  const { typicalTopM = found.topM, typicalBottomM = found.bottomM } = found;
  const place = nearestStation ? ` is centred near ${nearestStation}, and` : '';
  const top = typicalTopM < 1 ? 'the surface' : `a depth of ${lengthInWords(typicalTopM)}`;
  const base = closedBelow ? `to ${lengthInWords(typicalBottomM)}` : 'down, with no base in sight';
  const what = `A ${kind} of about ${resistivityInWords(resistivity)} (${name})`;
  const hasRoot = closedBelow && found.bottomM > NOTABLE_RELIEF * typicalBottomM;
  const rises = typicalTopM >= 1 && NOTABLE_RELIEF * found.topM < typicalTopM;
  const reaches = [
    ...(rises ? [`rises to ${found.topM < 1 ? 'the surface' : lengthInWords(found.topM)}`] : []),
    ...(hasRoot ? [`goes down to ${lengthInWords(found.bottomM)}`] : []),
  ];
  const relief = reaches.length > 0 ? `; in places it ${allOf(reaches)}` : '';
  if (found.partOfLayer) {
    const layer = kind === 'conductor' ? 'A conductive layer' : 'A resistive layer';
    const where = nearestStation ? ` near ${nearestStation}` : ' in places';
    return `${layer} reaches about ${resistivityInWords(resistivity)}${where} (${name}), where it lies from ${top} ${base}${supportInWords(found)}.`;
  }
  return `${what}${place} lies from ${top} ${base}${relief}${supportInWords(found)}. ${sizeInWords(found)}`;
}

function namesIn({ section, slice }: Picture): Set<string> {
  const outlines = [...section.data.outlines, ...(slice?.data.slices[0]?.outlines ?? [])];
  return new Set(outlines.map(({ name }) => name));
}

const briefly = (bodies: readonly Body[]): string =>
  allOf(bodies.map(({ body, resistivity }) => `${body} (${resistivityInWords(resistivity)})`));

/** The bodies come with the most prominent first. */
export function solidsInWords(model: Facts['bodies'], picture: Picture, hasLaterFigure: boolean): string {
  const { bodies, nBodies = bodies.length } = model;
  if (bodies.length === 0) return 'No body in the model stands out from the ground around it.';
  const named = namesIn(picture);
  const shown = bodies.filter(({ body }) => named.has(body));
  const unshown = bodies.filter(({ body }) => !named.has(body));
  const described = shown.slice(0, MAX_BODIES_DESCRIBED);
  const sentences = described.map(bodyInWords);
  if (described.some(({ partOfLayer }) => !partOfLayer)) sentences.push('These sizes are those in the model.');
  const others = shown.slice(MAX_BODIES_DESCRIBED);
  if (others.length > 0) sentences.push(`The figure also shows ${briefly(others)}.`);
  if (unshown.length > 0) sentences.push(`The figure misses ${allOf(unshown.map(({ body }) => body))}.`);
  const listed = nBodies > bodies.length ? `${bodies.length} of the ${nBodies} bodies` : 'each body';
  sentences.push(`${hasLaterFigure ? 'A later table' : 'Its own report'} gives the place and size of ${listed}.`);
  return sentences.join(' ');
}
