/** Why an inversion ended where it did, in words. */
import { rmsByMode } from '../../../mt/comparison/common-misfit';
import type { Support } from '../../../mt/inversion/linearised-search';
import type { Iterate } from '../../../mt/inversion/optimiser';
import { isAcceptableMisfit } from '../../../mt/model/fit';
import type { Inversion } from '../../../mt/model/inversion';

export const STOP_REASONS = ['target', 'outliers', 'stalled', 'iterations'] as const;
type StopReason = (typeof STOP_REASONS)[number];

export function stopReasonOf({ ending, rms }: Iterate, targetRms: number): StopReason {
  if (ending !== 'fitted') return ending ?? 'iterations';
  return isAcceptableMisfit(rms, targetRms) ? 'target' : 'outliers';
}

const MODE_NAMES: Record<string, string> = { te: 'TE', tm: 'TM', tipper: 'the tipper' };

function misfitByMode({ fit }: Inversion): string {
  return [...rmsByMode(fit)].map(([mode, rms]) => `${rms.toFixed(1)} in ${MODE_NAMES[mode]}`).join(', ');
}

export interface Shortfall {
  nDownWeighted: number;
  nAllowedFor: number;
  rmsWithAllowances: number;
  support?: Support;
  /** Of the model's cells. */
  shareAtBounds: number;
}

/** With more of the cells than this at a bound, the bounds are the likeliest cause of a poor fit. A judgement. */
const MAX_SHARE_AT_BOUNDS = 0.2;

function whyStalled({ support, shareAtBounds }: Shortfall): string {
  if (shareAtBounds > MAX_SHARE_AT_BOUNDS) {
    return `${Math.round(100 * shareAtBounds)} % of the cells are held at the bounds of resistivityRange, which may be too narrow.`;
  }
  const isRoughest = support?.weight === support?.trials[0]?.weight;
  const limit = isRoughest
    ? 'the model is as rough as left-out stations can vouch for'
    : 'a rougher model would predict left-out stations hardly better';
  return `${limit}. The data may be 3-D, the strike wrong or the errors too small.`;
}

/** For a fit that is not acceptable. */
export function whyUnfitted(reason: StopReason, inversion: Inversion, shortfall: Shortfall): string {
  const { nDownWeighted, nAllowedFor, rmsWithAllowances } = shortfall;
  const allowed =
    nAllowedFor > 0
      ? ` Allowing for what is not 2-D or is suspect, in ${nAllowedFor} of the ${inversion.fit.length} data, it is ${rmsWithAllowances.toFixed(2)}.`
      : '';
  if (reason === 'outliers') {
    const outliers = `${nDownWeighted} outliers hold it up. Look at down_weighted.csv, and mask those that are bad.`;
    return `the other data are fitted, and ${nDownWeighted > 0 ? outliers : 'those with allowances hold it up.'}${allowed}`;
  }
  if (reason === 'stalled') return `${whyStalled(shortfall)} The misfit is ${misfitByMode(inversion)}.${allowed}`;
  return 'it was still falling. Raise maxIterations and resume, and the inversion goes on from here.';
}
