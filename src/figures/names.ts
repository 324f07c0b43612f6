/** What figures call things that the code knows by short names. */
import type { FlagReason } from '../mt/quality/flag';

/** What figures and reports call the reasons for a flag. Each fits a key. */
export const FLAG_NAMES: Record<FlagReason, string> = {
  outlier: 'outlier',
  high_error: 'large error',
  dead_band: 'dead band',
  off_curve: 'off the curve',
  phase_out_of_quadrant: 'phase out of range',
  anomalous_phase: 'unusual phase',
  rho_phase_inconsistent: 'curves disagree',
  near_field: 'near field',
  transition_zone: 'transition zone',
  cultural_near_field: 'man-made noise',
  suspect_near_field: 'maybe near field',
  junk_station: 'unusable station',
  reversed_polarity: 'reversed polarity',
  high_skew: '3-D structure',
  low_snr: 'noisy station',
  low_coverage: 'few values left',
  user_mask: 'rejected by hand',
};

const MODE_NAMES: Record<string, string> = {
  te: 'TE mode',
  tm: 'TM mode',
  det: 'determinant',
  tipper: 'tipper',
  tipperx: 'tipper x',
  tippery: 'tipper y',
};

const QUANTITY_NAMES: Record<string, string> = {
  rho: 'Apparent resistivity',
  phase: 'Phase',
  re: 'Real part',
  im: 'Imaginary part',
};

/** Of the first part of a fitted component, such as `te` or `xy`. */
export const modeName = (mode: string): string => MODE_NAMES[mode] ?? `impedance ${mode}`;

/** Of a fitted component, such as `te_rho`. */
export function componentName(component: string): string {
  const [mode = '', quantity = ''] = component.split('_');
  return `${QUANTITY_NAMES[quantity] ?? quantity}, ${modeName(mode)}`;
}
