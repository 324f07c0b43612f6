/** The first page's sentences on the survey. Every number in them is a step's own result. */
import * as z from 'zod';
import type { StationMap } from '../../figures/maps/station-map';
import { extent } from '../../mt/numerics/statistics';
import { strikeText } from '../../mt/tensor/strike';
import { counted } from '../../plan/counted';
import { lengthInWords, periodsInWords } from '../words/quantities';
import { dataUsedInWords, maskingInWords, periodsKept } from './data-words';
import { dataOf, type ReportedStep } from './reported-step';
import { lastStepBy, modelStepIn, topicOf } from './topics';

const loaded = z.object({
  summaryStats: z.object({ nStations: z.number(), globalTMinS: z.number(), globalTMaxS: z.number() }),
  lines: z.array(z.unknown()).default([]),
});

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

/** Empty for a plan that reads no survey. */
export function surveyInWords(steps: readonly ReportedStep[]): string {
  const loader = lastStepBy('MTLoaderAgent', steps);
  const data = dataOf(loader, loaded);
  const used = dataUsedInWords(steps, modelStepIn(steps));
  if (!data) return used;
  const { nStations, globalTMinS, globalTMaxS } = data.summaryStats;
  const map = stationMapIn([loader!]);
  const stations = `${counted(nStations, 'station')}${map ? placeInWords(map, data.lines.length) : ''}`;
  // One band is given, and it is the one that the results rest on.
  const band = used
    ? ''
    : `, with periods from ${periodsInWords(periodsKept(steps, [globalTMinS, globalTMaxS]))} in use`;
  return [`The survey has ${stations}${band}.`, maskingInWords(steps), strikeInWords(steps), used]
    .filter(Boolean)
    .join(' ');
}

const struck = z.object({
  strike: z.number().nullable(),
  estimatedStrike: z.number().nullable().optional(),
  dimensionality: z.string().nullable().optional(),
  is3D: z.boolean().nullable().optional(),
});

function strikeInWords(steps: readonly ReportedStep[]): string {
  const analyses = steps.filter((step) => topicOf(step) === 'strike').map((step) => dataOf(step, struck));
  const last = analyses.findLast((analysis) => analysis !== undefined);
  if (!last) return '';
  const { strike, estimatedStrike = strike, dimensionality, is3D } = last;
  if (is3D || dimensionality === '3D') return 'The data show three-dimensional structure.';
  if (dimensionality === '1D') return 'The data are those of a layered earth.';
  if (strike === null) return 'No direction of strike could be found.';
  const how = strike === estimatedStrike ? 'The data give a strike of' : 'The strike was set to';
  return `${how} ${strikeText(strike + 180)} east of north.`;
}
