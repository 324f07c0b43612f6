import { modeOf } from '../inversion/data';
import { groupBy, isPresent } from '../numerics/arrays';
import { argDeg, negate, type Complex } from '../numerics/complex';
import { apparentResistivity } from '../tensor/impedance';
import type { FitRow } from './inversion';

export interface FitPoint {
  frequency: number;
  observed: { resistivity: number; phaseDeg: number };
  predicted: { resistivity: number; phaseDeg: number };
  /** Of |Z|. */
  relativeError: number;
}

/** The modes that have a sounding curve. Diagonal elements and the tipper have none. */
const PRINCIPAL_MODES = ['te', 'tm', 'det', 'xy', 'yx'];

function fromResistivityRows(rho: FitRow, phase: FitRow): FitPoint {
  return {
    frequency: rho.frequency,
    observed: { resistivity: 10 ** rho.observed, phaseDeg: phase.observed },
    predicted: { resistivity: 10 ** rho.predicted, phaseDeg: phase.predicted },
    relativeError: (rho.error * Math.LN10) / 2,
  };
}

function fromImpedanceRows(re: FitRow, im: FitRow): FitPoint {
  const { frequency } = re;
  function asSounding(z: Complex) {
    const firstQuadrant = modeOf(re) === 'yx' ? negate(z) : z;
    return { resistivity: apparentResistivity(z, frequency), phaseDeg: argDeg(firstQuadrant) };
  }
  return {
    frequency,
    observed: asSounding([re.observed, im.observed]),
    predicted: asSounding([re.predicted, im.predicted]),
    relativeError: re.error / Math.hypot(re.observed, im.observed),
  };
}

/** One mode at one frequency; null if the rows hold only half of a pair. */
function fitPoint(mode: string, rows: readonly FitRow[]): FitPoint | null {
  const rowOf = (quantity: string) => rows.find((row) => row.component === `${mode}_${quantity}`);
  const rho = rowOf('rho');
  const phase = rowOf('phase');
  if (rho && phase) return fromResistivityRows(rho, phase);
  const re = rowOf('re');
  const im = rowOf('im');
  if (re && im) return fromImpedanceRows(re, im);
  return null;
}

/** One station's principal modes as resistivity and phase, whichever form the solver fitted. */
export function fitCurves(rows: readonly FitRow[]): Map<string, FitPoint[]> {
  const curves = new Map<string, FitPoint[]>();
  for (const [mode, modeRows] of groupBy(rows, modeOf)) {
    if (!PRINCIPAL_MODES.includes(mode)) continue;
    const byFrequency = groupBy(modeRows, ({ frequency }) => frequency);
    const points = [...byFrequency.values()].map((atFrequency) => fitPoint(mode, atFrequency));
    curves.set(mode, points.filter(isPresent));
  }
  return curves;
}
