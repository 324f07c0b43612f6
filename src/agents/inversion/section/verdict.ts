/** How a section was found, and why its inversion ended where it did, in words. */
import { rmsByMode } from '../../../mt/comparison/common-misfit';
import type { Support } from '../../../mt/inversion/linearised-search';
import type { Iterate } from '../../../mt/inversion/optimiser';
import { isAcceptableMisfit } from '../../../mt/model/fit';
import type { Inversion } from '../../../mt/model/inversion';
import { isPresent } from '../../../mt/numerics/arrays';
import type { AgentContext } from '../../framework/context';
import { WORKS } from '../../framework/works';
import type { Invert2DInput } from './invert2d-input';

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

/** `why` completes "The misfit is above the target: …". */
type Explanation = { why: string; detail?: string; fix?: string };

function whyStalled({ support, shareAtBounds }: Shortfall): { why: string; causes?: string } {
  if (shareAtBounds > MAX_SHARE_AT_BOUNDS) {
    const percent = Math.round(100 * shareAtBounds);
    return { why: `${percent} % of the cells are held at the bounds of resistivityRange, which may be too narrow` };
  }
  const isRoughest = support?.weight === support?.trials[0]?.weight;
  const why = isRoughest
    ? 'the model is as rough as left-out stations can vouch for'
    : 'a rougher model would predict left-out stations hardly better';
  return { why, causes: 'The data may be 3-D, the strike wrong or the errors too small.' };
}

/** For a fit that is not acceptable. */
export function whyUnfitted(reason: StopReason, inversion: Inversion, shortfall: Shortfall): Explanation {
  const { nDownWeighted, nAllowedFor, rmsWithAllowances } = shortfall;
  const allowed =
    nAllowedFor > 0
      ? `Allowing for what is not 2-D or is suspect, in ${nAllowedFor} of the ${inversion.fit.length} data, it is ${rmsWithAllowances.toFixed(2)}.`
      : undefined;
  if (reason === 'outliers') {
    if (nDownWeighted === 0)
      return { why: 'the other data are fitted, and those with allowances hold it up', detail: allowed };
    const fix = 'Look at down_weighted.csv, and mask those that are bad.';
    return { why: `the other data are fitted, and ${nDownWeighted} outliers hold it up`, detail: allowed, fix };
  }
  if (reason === 'stalled') {
    const { why, causes } = whyStalled(shortfall);
    return { why, detail: [causes, `The misfit is ${misfitByMode(inversion)}.`, allowed].filter(isPresent).join(' ') };
  }
  return { why: 'it was still falling', fix: 'Raise maxIterations and resume, and the inversion goes on from here.' };
}

export function citeMethod(context: AgentContext, options: Invert2DInput, isValidated: boolean): void {
  context.cite(
    "The section is found by Occam's inversion (Constable, Parker and Constable 1987, Geophysics 52, 289), with finite elements and adjoint sensitivities.",
    WORKS.constable1987,
  );
  if (options.boundaries === 'sharp')
    context.cite('Roughness is measured as total variation, which allows sharp boundaries.');
  if (options.allowances) {
    context.cite(
      'Data count for less where their phase tensors and tippers depart from those of a 2-D earth, TE more so than TM (Wannamaker, Hohmann and Ward 1984, Geophysics 49, 1517), and where quality control suspects them.',
      WORKS.wannamaker1984,
    );
  }
  if (isValidated)
    context.cite('The smoothing is the greatest that best predicts every fourth station when that is left out.');
  if (options.freeStatics) context.cite('Static shifts are solved for with the model.');
  if (options.shiftFactors) context.cite('The static shifts that the user measured are held at their values.');
  if (options.member)
    context.cite('As a member of an ensemble it has random weights on the data, and a reference model of its own.');
  if (options.robust) context.cite('Outliers have Huber weights.');
  context.cite(
    "The depth of investigation is where halving the resistivity of all that lies below would just show in the nearest stations' data (after Christiansen and Auken 2012, Geophysics 77, WB171).",
    WORKS.christiansen2012,
  );
}
