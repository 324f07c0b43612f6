/** The data that any solver fits, and their errors. */
import { DEG } from '../numerics/angles';
import type { SoundingPoint } from '../tensor/impedance';

/**
 * One value at one station and frequency. Unless it is complex, `component` is a mode and a quantity: `te_rho` (log10),
 * `te_phase` (degrees), `xy_re`, `tipper_im` and so on.
 */
export interface Datum<Component extends string = string, Value = number> {
  station: string;
  frequency: number;
  component: Component;
  observed: Value;
  error: number;
  /** A further error, for what a model should not try to fit. No RMS counts it unless it says so. */
  allowance?: number;
}

/** `te`, `tm`, `tipper`, `det`, `xy` and so on. */
export const modeOf = ({ component }: Pick<Datum, 'component'>): string => component.split('_')[0]!;

export const isPhase = ({ component }: Datum): boolean => component.endsWith('_phase');

export const isResistivity = ({ component }: Datum): boolean => component.endsWith('_rho');

/** The stated error over the one with its allowance: what the allowance multiplies a residual by. */
export const trustIn = ({ error, allowance = 0 }: Datum): number => error / Math.hypot(error, allowance);

/** The least errors of a sounding curve. `rho` is a fraction of the resistivity. */
export interface CurveFloors {
  rho: number;
  phaseDeg: number;
}

/** A fraction of |Z| is twice that of the resistivity, and as many radians of phase. */
export const floorsOfImpedance = (fraction: number): CurveFloors => ({ rho: 2 * fraction, phaseDeg: fraction / DEG });

/** The resistivity and then the phase of each point. */
export function curveData<Mode extends string>(
  station: string,
  mode: Mode,
  curve: readonly SoundingPoint[],
  floors: CurveFloors,
): Datum<`${Mode}_rho` | `${Mode}_phase`>[] {
  return curve.flatMap(({ frequency, resistivity, phaseDeg, relativeError }) => {
    const stated = floorsOfImpedance(relativeError ?? 0);
    const rhoError = Math.max(stated.rho, floors.rho) / Math.LN10;
    const phaseError = Math.max(stated.phaseDeg, floors.phaseDeg);
    return [
      { station, frequency, component: `${mode}_rho` as const, observed: Math.log10(resistivity), error: rhoError },
      { station, frequency, component: `${mode}_phase` as const, observed: phaseDeg, error: phaseError },
    ];
  });
}
