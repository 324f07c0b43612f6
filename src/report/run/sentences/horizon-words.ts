/** The first page's sentences on a horizon, and on the sampling that it may come from. */
import { greatest, least } from 'd3-array';
import { isAcceptableMisfit } from '../../../mt/model/fit';
import { median } from '../../../mt/numerics/statistics';
import { counted } from '../../../plan/counted';
import { lengthInWords, resistivityInWords } from '../../words/quantities';
import type { Facts } from '../facts';

type Row = Facts['horizon']['depths'][number];
type SeenRow = { [Key in keyof Row]: NonNullable<Row[Key]> };

const isSeen = (row: Row): row is SeenRow => row.p50M !== null && !row.mayBeAnotherUnit;

const withRange = ({ station, p05M, p50M, p95M }: SeenRow): string =>
  `${lengthInWords(p50M)} under ${station} (${lengthInWords(p05M)} to ${lengthInWords(p95M)})`;

export function horizonInWords({ horizonTitle, depths, rangesFrom }: Facts['horizon']): string {
  const seen = depths.filter(isSeen);
  if (seen.length === 0) return `${horizonTitle} is not seen at any station.`;
  const typical = (valueOf: (row: SeenRow) => number) => median(seen.map(valueOf));
  const range = rangesFrom === 'posterior' ? '90\u00a0% range' : 'range';
  const above = resistivityInWords(typical(({ aboveOhmM }) => aboveOhmM));
  const below = resistivityInWords(typical(({ belowOhmM }) => belowOhmM));
  const step = `The ground passes there from about ${above} to about ${below}.`;
  const where = seen.length < depths.length ? ` It is clear at ${seen.length} of the ${depths.length} stations.` : '';
  if (seen.length === 1) return `${horizonTitle}, with its ${range}, lies at ${withRange(seen[0]!)}.${where} ${step}`;

  const depthOf = ({ p50M }: SeenRow) => p50M;
  const shallower = Math.round(100 * (1 - typical(({ p05M, p50M }) => p05M / p50M)));
  const deeper = Math.round(100 * (typical(({ p95M, p50M }) => p95M / p50M) - 1));
  return [
    `${horizonTitle} lies typically ${lengthInWords(typical(depthOf))} below ground.${where}`,
    `With its ${range}, it goes from ${withRange(least(seen, depthOf)!)} to ${withRange(greatest(seen, depthOf)!)}.`,
    `A typical station's range is from ${shallower}\u00a0% shallower to ${deeper}\u00a0% deeper.`,
    step,
  ].join(' ');
}

function fitInWords({ rms, rmsWithAllowances }: Facts['sampling']): string {
  const misfit = `RMS misfit ${rms.toFixed(2)}, where 1 is a fit`;
  if (isAcceptableMisfit(rms, 1)) return `Layered earths explain the data within their errors (${misfit}).`;
  const verdict = `Layered earths do not explain the data within their errors (${misfit})`;
  if (!isAcceptableMisfit(rmsWithAllowances, 1)) return `${verdict}, so the errors were widened until they do.`;
  return `${verdict}, but do once the periods that sense changes to the sides count for less (${rmsWithAllowances.toFixed(2)}).`;
}

export function samplingInWords(sampling: Facts['sampling']): string {
  const { unconverged } = sampling;
  const convergence =
    unconverged.length > 0 ? ` The sampling has not converged at ${counted(unconverged.length, 'station')}.` : '';
  return `${fitInWords(sampling)}${convergence} The ranges allow for noise, static shift and the many earths that fit alike. Resistivity alone identifies no rock, so only a borehole can say which unit is which.`;
}
