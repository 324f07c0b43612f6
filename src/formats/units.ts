import { isPresent } from '../mt/numerics/arrays';
import { FIELD_UNITS_PER_OHM } from '../mt/tensor/impedance';

export const METRES_PER_FOOT = 0.3048;

/** Multiply an impedance in (V/m)/T by this to get mV/km/nT. */
export const FIELD_UNITS_PER_V_M_T = 1e-3;

export const IMPEDANCE_UNITS_HINT = 'Use [mV/km]/[nT], [V/m]/[T], [V/m]/[A/m] or Ohm.';

/** What takes an impedance in these units to mV/km/nT. Null for units that are not known. */
export function impedanceUnitFactor(units: string): number | null {
  const bare = units.toLowerCase().replace(/[[\]\s()]/g, '');
  if (bare === 'mv/km/nt') return 1;
  if (bare === 'v/m/t') return FIELD_UNITS_PER_V_M_T;
  if (bare === 'ohm' || bare === 'ohms' || bare === 'v/m/a/m') return FIELD_UNITS_PER_OHM;
  return null;
}

export function elevationInMetres(elevation: number | null | undefined, inFeet: boolean): number | null {
  if (!isPresent(elevation)) return null;
  return inFeet ? elevation * METRES_PER_FOOT : elevation;
}
