/** What an inversion allowed for beyond the stated errors, and the evidence for its smoothing, as tables and words. */
import { EXTREME_FACTOR } from '../../../mt/distortion/survey-correction';
import { doubt } from '../../../mt/finding';
import { trustIn } from '../../../mt/inversion/data';
import { robustWeights } from '../../../mt/inversion/data-misfit';
import type { Support } from '../../../mt/inversion/linearised-search';
import { allowedResidualOf, residualOf } from '../../../mt/model/fit';
import type { FitRow, Inversion } from '../../../mt/model/inversion';
import { groupBy } from '../../../mt/numerics/arrays';
import { significant } from '../../../mt/numerics/rounding';
import { median } from '../../../mt/numerics/statistics';
import { decadeOf, powerOfTen } from '../../../mt/tensor/survey-periods';
import type { AgentContext } from '../../framework/context';

/** An allowance is counted if it makes an error this many times as large. */
const COUNTED_FACTOR = 1.5;

const FACTOR_COLUMNS = ['teRho', 'tePhase', 'tmRho', 'tmPhase', 'tipper'] as const;

const factorOf = (row: FitRow): number => 1 / trustIn(row);

function factorsIn(rows: readonly FitRow[]): Record<(typeof FACTOR_COLUMNS)[number], number | null> {
  function usual(component: string): number | null {
    const factors = rows.filter((row) => row.component === component).map(factorOf);
    return factors.length > 0 ? significant(median(factors), 3) : null;
  }
  return {
    teRho: usual('te_rho'),
    tePhase: usual('te_phase'),
    tmRho: usual('tm_rho'),
    tmPhase: usual('tm_phase'),
    tipper: usual('tipper_re'),
  };
}

/** By station and decade. Gives how many data have an allowance that counts. */
export function saveAllowances(context: AgentContext, { fit }: Inversion): number {
  const rows = [...groupBy(fit, ({ station }) => station)].flatMap(([station, own]) =>
    [...groupBy(own, decadeOf)].map(([decade, band]) => ({
      station,
      fromPeriodS: powerOfTen(decade),
      toPeriodS: powerOfTen(decade + 1),
      ...factorsIn(band),
    })),
  );
  context.saveTable('allowances', ['station', 'fromPeriodS', 'toPeriodS', ...FACTOR_COLUMNS], rows);
  return fit.filter((row) => factorOf(row) >= COUNTED_FACTOR).length;
}

/** Gives how many there are. */
export function saveDownWeighted(
  context: AgentContext,
  { fit }: Inversion,
  options: { robust: boolean; targetRms: number },
): number {
  const { weights } = robustWeights(Float64Array.from(fit, allowedResidualOf), options);
  const rows = fit.flatMap((row, i) => {
    return weights[i]! < 1
      ? [{ ...row, residual: significant(residualOf(row)), weight: significant(weights[i]! ** 2, 3) }]
      : [];
  });
  const caption = 'The data that were given less weight, as outliers. The RMS counts them in full.';
  context.saveTable('down_weighted', ['station', 'frequency', 'component', 'residual', 'weight'], rows, caption);
  return rows.length;
}

export function saveSupport(context: AgentContext, { trials, weight: chosen }: Support): void {
  const rows = trials.map(({ weight, leftOutMisfit }) => ({
    smoothingWeight: significant(weight, 3),
    leftOutMisfit: significant(leftOutMisfit),
    chosen: weight === chosen,
  }));
  const caption =
    'How well stations that were left out are predicted, by smoothing weight: the mean size of their residuals, in errors with their allowances.';
  context.saveTable('smoothing', ['smoothingWeight', 'leftOutMisfit', 'chosen'], rows, caption);
}

export function warnOfLevels(context: AgentContext, names: readonly string[]): void {
  if (names.length === 0) return;
  context.report(
    doubt(
      'levels_unexplained',
      `The resistivities of {stations} lie further from the model's than a static shift of ${EXTREME_FACTOR} times explains.`,
      {
        stations: names,
        detail: 'Their shifts are given at that limit, and the rest counts in the RMS.',
        fix: 'Check their dipole lengths and gains, or give measured shifts as shiftFactors.',
      },
    ),
  );
}
