/** The first page's sentences on the survey. Every number in them is a step's own result. */
import type { StationMap } from '../../../figures/maps/station-map';
import { inWords, type Finding } from '../../../mt/finding';
import { extent } from '../../../mt/numerics/statistics';
import { strikeText } from '../../../mt/tensor/strike';
import { counted } from '../../../plan/counted';
import { lengthInWords, periodsInWords } from '../../words/quantities';
import { dataUsedInWords, maskingInWords, periodsKept } from './data-words';
import type { Facts } from '../facts';
import { shows3D } from '../facts';
import { factsOf, type ReportedStep } from '../reported-step';
import { lastTelling, modelStepIn } from '../topics';

export function stationMapIn(steps: readonly ReportedStep[]): StationMap | undefined {
  const figures = steps.flatMap((step) => [...step.figures.values()]);
  return figures.findLast((figure) => 'kind' in figure && figure.kind === 'station-map');
}

function placeInWords({ data: { stations, profileAzimuthDeg } }: StationMap, nLines: number): string {
  if (stations.length < 2) return '';
  const [west, east] = extent(stations.map(({ at }) => at[0]));
  const [south, north] = extent(stations.map(({ at }) => at[1]));
  if (profileAzimuthDeg === null || nLines > 1) {
    const lines = nLines > 1 ? `, with ${nLines} separate lines,` : '';
    return `${lines} over an area of ${lengthInWords(east - west)} by ${lengthInWords(north - south)}`;
  }
  return ` along a line ${lengthInWords(Math.hypot(east - west, north - south))} long`;
}

const spanInWords = (lengthsM: readonly number[]): string =>
  [...new Set(extent(lengthsM).map((one) => lengthInWords(one)))].join(' to ');

function transmitterInWords({ transmitterDistancesM, transmitterEstimates = [] }: Facts['survey']): string {
  if (!transmitterDistancesM) return '';
  const rangesM = transmitterEstimates.flatMap(({ lowM, highM, used }) => (used ? [lowM, highM] : []));
  if (rangesM.length === 0) return `It is CSAMT, with the transmitter ${spanInWords(transmitterDistancesM)} away.`;
  return `It is CSAMT. The transmitter's place is not known: the data put it ${spanInWords(rangesM)} away, and what is found at depth rests on that.`;
}

/** Empty for a plan that reads no survey. */
export function surveyInWords(steps: readonly ReportedStep[]): string {
  const loader = lastTelling('survey', steps);
  const data = factsOf(loader, 'survey');
  const used = dataUsedInWords(steps, modelStepIn(steps));
  if (!data) return used;
  const { nStations, globalTMinS, globalTMaxS } = data.summaryStats;
  const map = stationMapIn([loader!]);
  const stations = `${counted(nStations, 'station')}${map ? placeInWords(map, data.lines?.length ?? 0) : ''}`;
  // One band is given, and it is the one that the results rest on.
  const band = used
    ? ''
    : `, with periods from ${periodsInWords(periodsKept(steps, [globalTMinS, globalTMaxS]))} in use`;
  return [
    `The survey has ${stations}${band}.`,
    transmitterInWords(data),
    maskingInWords(steps),
    strikeInWords(steps),
    used,
    knownInWords(steps),
  ]
    .filter(Boolean)
    .join(' ');
}

export function areData3D(steps: readonly ReportedStep[]): boolean {
  return shows3D(factsOf(lastTelling('strike', steps), 'strike'));
}

function strikeInWords(steps: readonly ReportedStep[]): string {
  const last = factsOf(lastTelling('strike', steps), 'strike');
  if (!last) return '';
  const { strike, estimatedStrike = strike, dimensionality } = last;
  if (areData3D(steps)) return 'The data show three-dimensional structure.';
  if (dimensionality === '1D') return 'The data are those of a layered earth.';
  if (strike === null) return 'No direction of strike could be found.';
  const how = strike === estimatedStrike ? 'The data give a strike of' : 'The strike was set to';
  return `${how} ${strikeText(strike + 180)} east of north.`;
}

export const namesKnownGround = ({ code }: Finding): boolean => code === 'known_used';

function knownInWords(steps: readonly ReportedStep[]): string {
  const finding = steps.flatMap(({ findings }) => findings).findLast(namesKnownGround);
  return finding ? inWords(finding, ['text']) : '';
}
