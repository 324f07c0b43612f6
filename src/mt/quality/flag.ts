import { range, runsWhere } from '../numerics/arrays';
import { significant } from '../numerics/rounding';
import { minimum } from '../numerics/statistics';
import { COMPONENTS, editableCopy, type Component, type Station } from '../survey/station';

export const FLAG_REASONS = {
  outlier: 'far from the curve through neighbouring frequencies',
  high_error: 'error bar too large to be of use',
  dead_band: 'a run of frequencies where the signal was too weak, so that the values are scattered or biased',
  off_curve: 'a run of values off the curve through both sides of it, though the fault may lie in those',
  phase_out_of_quadrant: 'phase outside 0° to 90° by more than its error',
  anomalous_phase: 'a phase that leaves 0° to 90° smoothly, as at a coast or where currents are channelled',
  rho_phase_inconsistent: 'the slope of the resistivity curve disagrees with the phase',
  near_field: 'controlled-source near field',
  transition_zone: "between a transmitter's near and far fields, where the wave is not yet plane",
  cultural_near_field: 'low phases below a step that no layered earth can give, as near a power line or railway',
  suspect_near_field: 'perhaps a near field, but the earth could give the same',
  junk_station: 'the curves are noise',
  reversed_polarity: 'a mode is 180° out at nearly every frequency',
  high_skew: 'phase-tensor skew shows 3-D structure',
  low_snr: 'median signal-to-noise ratio is low',
  low_coverage: 'few usable values are left',
  user_mask: 'masked by the user',
} as const;

export type FlagReason = keyof typeof FLAG_REASONS;

export interface Flag {
  /** A frequency's index, or null for the whole station. */
  index: number | null;
  /** Null for all components. */
  component: Component | null;
  reason: FlagReason;
  /** What was measured, and what it was held against, in words. */
  evidence: string;
  /** Of a near field whose transmitter is known. It masks nothing, and is no suspicion. */
  isModelled?: boolean;
}

export const isMasking = (flag: Flag, mask: readonly FlagReason[]): boolean =>
  mask.includes(flag.reason) && !flag.isModelled;

export function wholeStationFlag(reason: FlagReason, evidence: string): Flag {
  return { index: null, component: null, reason, evidence };
}

/** The elements that share a mode's electric dipole, and so its noise. */
export const ROW_OF = { xy: ['xx', 'xy'], yx: ['yx', 'yy'] } as const;

/** Names one value of a station, as a key of a set or map. */
export const valueKey = (index: number, component: Component): string => `${index} ${component}`;

function componentsMaskedBy({ component, reason }: Flag): readonly Component[] {
  // Which channel was reversed cannot be told from the data, so no element of such a station is safe.
  if (component === null || reason === 'reversed_polarity') return COMPONENTS;
  return [component];
}

/** The measured values that a flag concerns. */
export function valuesOf(station: Station, flag: Flag): { index: number; component: Component }[] {
  const indices = flag.index === null ? range(station.frequencies.length) : [flag.index];
  const measured = [];
  for (const index of indices) {
    for (const component of componentsMaskedBy(flag)) {
      if (station.values[component][index]) measured.push({ index, component });
    }
  }
  return measured;
}

/** The station without the values and errors that the flags name, except those whose `valueKey` is in `spared`. */
export function applyMasks(station: Station, flags: readonly Flag[], spared?: ReadonlySet<string>): Station {
  if (flags.length === 0) return station;
  const reasons = [...new Set(flags.map((flag) => flag.reason))].sort();
  const masked = editableCopy(station, `Masked values flagged as ${reasons.join(', ')}.`);
  for (const { index, component } of flags.flatMap((flag) => valuesOf(station, flag))) {
    if (spared?.has(valueKey(index, component))) continue;
    masked.values[component][index] = null;
    masked.errors[component][index] = null;
  }
  return masked;
}

/** The highest frequency that is flagged as a modelled near field. */
export function nearFieldHzOf({ frequencies }: Station, flags: readonly Flag[]): number | undefined {
  const indices = flags.filter(({ isModelled }) => isModelled).map(({ index }) => index!);
  return frequencies[minimum(indices)];
}

export const degrees = (angleDeg: number): string => `${Math.round(angleDeg)}°`;
export const percent = (fraction: number): string => `${significant(100 * fraction, 2)} %`;
export const hertz = (frequency: number): string => `${significant(frequency, 3)} Hz`;
export const factor = (ratio: number): string => `×${significant(ratio, 2)}`;

/** These could be the earth's own doing, so a person must decide on any that are not masked. */
export const SUSPICIONS: readonly FlagReason[] = ['transition_zone', 'suspect_near_field', 'off_curve'];

export const isSuspicion = (flag: Flag): boolean => SUSPICIONS.includes(flag.reason) && !flag.isModelled;

/**
 * The masked station, with the bands that hold a suspect value which the user has not said to keep. A band is of all
 * elements, since later steps mix them, and reaches halfway to the next frequency, since they resample.
 */
export function withSuspectBands(clean: Station, flags: readonly Flag[], keptByUser: ReadonlySet<string>): Station {
  const values = flags.filter(isSuspicion).flatMap((flag) => valuesOf(clean, flag));
  const undecided = values.filter(({ index, component }) => !keptByUser.has(valueKey(index, component)));
  if (undecided.length === 0) return clean;

  const { frequencies } = clean;
  const indices = new Set(undecided.map(({ index }) => index));
  const halfwayHz = (index: number, step: number, beyond: number) => {
    const next = frequencies[index + step];
    return next === undefined ? beyond * frequencies[index]! : Math.sqrt(frequencies[index]! * next);
  };
  const runs = runsWhere(range(frequencies.length), (index) => indices.has(index));
  const suspectBands = runs.map((run): [number, number] => [halfwayHz(run.at(-1)!, 1, 0.5), halfwayHz(run[0]!, -1, 2)]);
  return { ...clean, suspectBands };
}
