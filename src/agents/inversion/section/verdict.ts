/** Why an inversion ended where it did, in words. */
import { rmsByMode } from '../../../mt/comparison/common-misfit';
import { isAcceptableMisfit } from '../../../mt/inversion/acceptable-misfit';
import type { Inversion } from '../../../mt/inversion/inversion';
import type { SectionIteration } from '../../../mt/inversion/section/iterate';

export const STOP_REASONS = ['target', 'outliers', 'stalled', 'iterations'] as const;
type StopReason = (typeof STOP_REASONS)[number];

export function stopReasonOf({ ending, rms }: SectionIteration, targetRms: number): StopReason {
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
  if (reason === 'stalled') {
    return `a rougher model would predict left-out stations no better (${misfitByMode(inversion)}).${allowed} The data may be 3-D, the strike wrong or the errors too small.`;
  }
  return 'it was still falling. Raise maxIterations and resume, and the inversion goes on from here.';
}
