import { medianOrNull, sum } from '../../numerics/statistics';
import { COMPONENTS, type Station } from '../../survey/station';
import { relativeError } from '../../tensor/magnitude';
import { phaseTensors } from '../../tensor/phase-tensor';
import { percent, wholeStationFlag, type Flag, type FlagReason } from '../flag';

export interface StationQuality {
  /** The share that QC kept of the values that the user did not cut. */
  fracOk: number;
  /** One over the median relative error, before masking. */
  snrMed: number | null;
  /** The median of the phase tensor's |β| in degrees, after masking. */
  skewMed: number | null;
}

export interface AdvisoryLimits {
  minFracOk: number;
  minSnrMed: number;
  maxSkewMed: number;
}

/** How many components have a value at one frequency. */
export function countValuesAt(station: Station, index: number): number {
  return COMPONENTS.filter((component) => station.values[component][index]).length;
}

export function countValues(station: Station): number {
  return sum(station.frequencies, (_, index) => countValuesAt(station, index));
}

export function stationQuality(raw: Station, clean: Station): StationQuality {
  const medianError = medianOrNull(raw.frequencies.map((_, index) => relativeError(raw, index)));
  return {
    fracOk: countValues(clean) / Math.max(1, countValues(raw)),
    snrMed: medianError ? 1 / medianError : null,
    skewMed: medianOrNull(phaseTensors(clean).map((tensor) => Math.abs(tensor.skewDeg))),
  };
}

export const ADVISORY_REASONS: readonly FlagReason[] = ['low_coverage', 'low_snr', 'high_skew'];

/** Flags that describe a station as a whole, and by default mask nothing. */
export function advisoryFlags({ fracOk, snrMed, skewMed }: StationQuality, limits: AdvisoryLimits): Flag[] {
  const flags: Flag[] = [];
  if (fracOk < limits.minFracOk) {
    flags.push(wholeStationFlag('low_coverage', `${percent(fracOk)} kept; the limit is ${percent(limits.minFracOk)}`));
  }
  if (snrMed !== null && snrMed < limits.minSnrMed) {
    flags.push(wholeStationFlag('low_snr', `median ratio ${snrMed.toFixed(1)}; the limit is ${limits.minSnrMed}`));
  }
  if (skewMed !== null && skewMed > limits.maxSkewMed) {
    flags.push(wholeStationFlag('high_skew', `median skew ${skewMed.toFixed(1)}°; the limit is ${limits.maxSkewMed}°`));
  }
  return flags;
}
