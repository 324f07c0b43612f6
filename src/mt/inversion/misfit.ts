import { DEG } from '../numerics/angles';
import { groupBy } from '../numerics/arrays';
import { invert, multiply, type Matrix } from '../numerics/matrix';
import { rms } from '../numerics/statistics';
import type { FitRow } from './inversion';

/** `te`, `tm`, `tipper`, `det`, `xy` and so on. */
export const modeOf = ({ component }: FitRow): string => component.split('_')[0]!;

/** In standard deviations. */
export const residualOf = (row: FitRow): number => (row.observed - row.predicted) / row.error;

/** The stated error over the one with its allowance: what the allowance multiplies a residual by. */
export const trustIn = ({ error, allowance = 0 }: Pick<FitRow, 'error' | 'allowance'>): number =>
  error / Math.hypot(error, allowance);

export const allowedResidualOf = (row: FitRow): number => trustIn(row) * residualOf(row);

export const allowedRmsOf = (rows: readonly FitRow[]): number => rms(rows.map(allowedResidualOf));

export const rmsOf = (rows: readonly FitRow[]): number => rms(rows.map(residualOf));

/** The misfit of each group of rows, such as each station's or each frequency's. */
export function rmsBy<K>(rows: readonly FitRow[], keyOf: (row: FitRow) => K): { key: K; rms: number; nData: number }[] {
  return [...groupBy(rows, keyOf)].map(([key, group]) => ({ key, rms: rmsOf(group), nData: group.length }));
}

/** Null unless the rows hold a full tensor, or both phases of a 2-D one. */
function phaseTensorOf(rows: readonly FitRow[], side: 'observed' | 'predicted'): Matrix | null {
  const value = (component: string) => rows.find((row) => row.component === component)?.[side] ?? NaN;
  const real: Matrix = [value('xx_re'), value('xy_re'), value('yx_re'), value('yy_re')];
  const imaginary: Matrix = [value('xx_im'), value('xy_im'), value('yx_im'), value('yy_im')];
  const inverseReal = invert(real);
  // In strike axes a 2-D phase tensor is diagonal.
  const phi: Matrix = inverseReal
    ? multiply(inverseReal, imaginary)
    : [Math.tan(value('tm_phase') * DEG), 0, 0, Math.tan(value('te_phase') * DEG)];
  return phi.some(Number.isNaN) ? null : phi;
}

/**
 * ‖Φobs − Φpred‖ / ‖Φobs‖ in per cent, for one station and frequency (after Heise et al. 2008, GJI 173, 740). Null
 * unless the rows hold a full tensor, or both phases of a 2-D one.
 */
export function residualPhaseTensor(rows: readonly FitRow[]): number | null {
  const observed = phaseTensorOf(rows, 'observed');
  const predicted = phaseTensorOf(rows, 'predicted');
  if (!observed || !predicted) return null;
  const difference = observed.map((value, k) => value - predicted[k]!);
  return (100 * Math.hypot(...difference)) / Math.hypot(...observed);
}
