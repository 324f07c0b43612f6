/** What the built-in solvers of sections and volumes say of their iterations and their fit, and why they ended where they did. */
import * as z from 'zod';
import { convergenceChart } from '../../../figures/charts/convergence';
import { rmsByMode } from '../../../mt/comparison/common-misfit';
import { doubt } from '../../../mt/finding';
import { trustIn } from '../../../mt/inversion/data';
import { robustWeights } from '../../../mt/inversion/data-misfit';
import type { LinearisedIterate, Support } from '../../../mt/inversion/search/linearised-search';
import { countParameters, shareAtBounds, type Parameters } from '../../../mt/inversion/parameters';
import { allowedResidualOf, allowedRmsOf, isAcceptableMisfit } from '../../../mt/model/fit';
import type { Inversion } from '../../../mt/model/inversion';
import { isPresent } from '../../../mt/numerics/arrays';
import { significant } from '../../../mt/numerics/rounding';
import { counted } from '../../../plan/counted';
import { count, figurePaths, inversion } from '../../fields';
import type { AgentContext } from '../../framework/context';
import { WORKS } from '../../framework/works';

export const verdictOutput = z.object({
  inversion,
  rms: z.number().describe('The plain one, over all data, of the iteration delivered.'),
  rmsWithAllowances: z.number().describe('The same, with the allowances added to the errors.'),
  startRms: z.number(),
  roughness: z.number(),
  iterations: count,
  converged: z.boolean().describe('Whether the misfit came within a tenth of the target.'),
  stopReason: z.enum(['target', 'outliers', 'stalled', 'iterations']),
  history: z.array(
    z.object({ iteration: count, rms: z.number(), roughness: z.number(), weight: z.number().nullable() }),
  ),
  nData: count,
  nParameters: count,
  nDownWeighted: count,
  nAllowedFor: count.describe('The data whose errors an allowance made half as large again, or more.'),
  figurePaths,
});

type Verdict = Omit<z.output<typeof verdictOutput>, 'inversion' | 'figurePaths'>;

/** An inversion that has ended. */
export interface Ended {
  iterations: readonly LinearisedIterate[];
  delivered: LinearisedIterate;
  inversion: Inversion;
  parameters: Parameters;
}

interface Options {
  targetRms: number;
  robust: boolean;
  boundaries: 'smooth' | 'sharp';
}

/** An allowance is counted if it makes an error this many times as large. */
const COUNTED_FACTOR = 1.5;

/** With more of the cells than this at a bound, the bounds are the likeliest cause of a poor fit. A judgement. */
const MAX_SHARE_AT_BOUNDS = 0.2;

const MODE_NAMES: Record<string, string> = { te: 'TE', tm: 'TM', tipper: 'the tipper', tipperx: 'Tx', tippery: 'Ty' };

const WORDS = {
  section: {
    allowedFor: 'is not 2-D or is suspect',
    causes: 'The data may be 3-D, the strike wrong or the errors too small.',
  },
  volume: {
    allowedFor: 'is suspect',
    causes: 'The errors may be too small, or the ground anisotropic or finer than the cells.',
  },
};

function stopReasonOf({ ending }: LinearisedIterate, rms: number, targetRms: number): Verdict['stopReason'] {
  if (ending !== 'fitted') return ending ?? 'iterations';
  return isAcceptableMisfit(rms, targetRms) ? 'target' : 'outliers';
}

function misfitByMode({ fit }: Inversion): string {
  return [...rmsByMode(fit)].map(([mode, rms]) => `${rms.toFixed(1)} in ${MODE_NAMES[mode] ?? `Z${mode}`}`).join(', ');
}

const wordsFor = ({ model }: Inversion) => WORDS[model.kind === 'volume' ? 'volume' : 'section'];

function whyStalled({ delivered, parameters, inversion }: Ended): { why: string; causes?: string } {
  const share = shareAtBounds(parameters, delivered.unknowns);
  if (share > MAX_SHARE_AT_BOUNDS) {
    const percent = Math.round(100 * share);
    return { why: `${percent} % of the cells are held at the bounds of resistivityRange, which may be too narrow` };
  }
  const { support } = delivered.memory;
  const isRoughest = support?.weight === support?.trials[0]?.weight;
  const why = isRoughest
    ? 'the model is as rough as left-out stations can vouch for'
    : 'a rougher model would predict left-out stations hardly better';
  return { why, causes: wordsFor(inversion).causes };
}

/** `why` completes "The misfit is above the target: …". */
function whyUnfitted(ended: Ended, verdict: Verdict): { why: string; detail?: string; fix?: string } {
  const { delivered, iterations, inversion } = ended;
  const { stopReason, nData, nDownWeighted, nAllowedFor, rmsWithAllowances } = verdict;
  if (delivered.iteration === 0 || delivered !== iterations.at(-1))
    return { why: `iteration ${delivered.iteration} was asked for` };
  const allowed =
    nAllowedFor > 0
      ? `Allowing for what ${wordsFor(inversion).allowedFor}, in ${nAllowedFor} of the ${nData} data, it is ${rmsWithAllowances.toFixed(2)}.`
      : undefined;
  if (stopReason === 'outliers') {
    if (nDownWeighted === 0)
      return { why: 'the other data are fitted, and those with allowances hold it up', detail: allowed };
    const fix = 'Look at down_weighted.csv, and mask those that are bad.';
    return { why: `the other data are fitted, and ${nDownWeighted} outliers hold it up`, detail: allowed, fix };
  }
  if (stopReason === 'stalled') {
    const { why, causes } = whyStalled(ended);
    return { why, detail: [causes, `The misfit is ${misfitByMode(inversion)}.`, allowed].filter(isPresent).join(' ') };
  }
  const isFalling = delivered.rms < (iterations.at(-2)?.rms ?? Infinity);
  return {
    why: isFalling ? 'it was still falling' : 'it had not settled',
    fix: 'Raise maxIterations and resume, and the inversion goes on from here.',
  };
}

/** Gives how many there are. */
function saveDownWeighted(context: AgentContext, { fit }: Inversion, options: Options): number {
  const { weights } = robustWeights(Float64Array.from(fit, allowedResidualOf), options);
  const rows = fit.flatMap((row, i) => {
    return weights[i]! < 1
      ? [{ ...row, residual: significant(allowedResidualOf(row)), weight: significant(weights[i]! ** 2, 3) }]
      : [];
  });
  const caption =
    'The data that were given less weight, as outliers. A residual is in errors with their allowances. The RMS counts them in full.';
  context.saveTable('down_weighted', ['station', 'frequency', 'component', 'residual', 'weight'], rows, caption);
  return rows.length;
}

function saveSupport(context: AgentContext, { trials, weight: chosen }: Support): void {
  const rows = trials.map(({ weight, leftOutMisfit }) => ({
    smoothingWeight: significant(weight, 3),
    leftOutMisfit: significant(leftOutMisfit),
    chosen: weight === chosen,
  }));
  const caption =
    'How well stations that were left out are predicted, by smoothing weight: the mean size of their residuals, in errors with their allowances.';
  context.saveTable('smoothing', ['smoothingWeight', 'leftOutMisfit', 'chosen'], rows, caption);
}

function citeRules(context: AgentContext, options: Options, isValidated: boolean): void {
  if (options.boundaries === 'sharp')
    context.cite('Roughness is measured as total variation, which allows sharp boundaries.');
  if (isValidated)
    context.cite('The smoothing is the greatest that best predicts every fourth station when that is left out.');
  if (options.robust) context.cite('Outliers have Huber weights.');
  context.cite(
    "The depth of investigation is where halving the resistivity of all that lies below would just show in the nearest stations' data (after Christiansen and Auken 2012, Geophysics 77, WB171).",
    WORKS.christiansen2012,
  );
}

/** Saves the tables and the figure of the iterations, and asks for a review of a fit that is not acceptable. */
export function saveVerdict(
  context: AgentContext,
  ended: Ended,
  options: Options,
): { summary: string; verdict: Verdict } {
  const { iterations, delivered, inversion, parameters } = ended;
  const { targetRms } = options;
  const { rms, roughness } = delivered;
  const { support } = delivered.memory;
  const history = iterations.map(({ iteration, rms, roughness, weight }) => ({ iteration, rms, roughness, weight }));
  context.saveFigure(convergenceChart(history, targetRms));
  context.saveTable('iterations', ['iteration', 'rms', 'roughness', 'weight'], history);
  if (support) saveSupport(context, support);
  citeRules(context, options, support !== undefined);

  const last = iterations.at(-1)!;
  const resamplingAdds = inversion.member ? rms - inversion.member.comparableRms : 0;
  const verdict = {
    rms,
    rmsWithAllowances: allowedRmsOf(inversion.fit),
    startRms: iterations[0]!.rms,
    roughness,
    iterations: last.iteration,
    converged: isAcceptableMisfit(rms - resamplingAdds, targetRms),
    stopReason: stopReasonOf(last, last.rms - resamplingAdds, targetRms),
    history,
    nData: inversion.fit.length,
    nParameters: countParameters(parameters),
    nDownWeighted: saveDownWeighted(context, inversion, options),
    nAllowedFor: inversion.fit.filter((row) => 1 / trustIn(row) >= COUNTED_FACTOR).length,
  };
  if (!verdict.converged) {
    const text = 'The misfit of {rms:2} is above the target of {targetRms}: {why}.';
    context.report(doubt('poor_fit', text, { rms, targetRms, ...whyUnfitted(ended, verdict) }));
  }
  const fall = `from ${verdict.startRms.toFixed(2)} to ${rms.toFixed(2)} in ${counted(delivered.iteration, 'iteration')}`;
  const summary = `Took the RMS of ${verdict.nData} data ${fall}, with ${verdict.nParameters} parameters.`;
  const { member } = inversion;
  if (!member) return { summary, verdict };
  context.cite(
    'As a member of an ensemble it has a random prior model, and its own smoothing and weights on the data.',
  );
  const compared = `As member ${member.number} it compares with a plain run at ${member.comparableRms.toFixed(2)}.`;
  return { summary: `${summary} ${compared}`, verdict };
}
