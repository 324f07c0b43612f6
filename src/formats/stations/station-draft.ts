/** What the readers build their stations with. */
import { DEG } from '../../mt/numerics/angles';
import { isPresent } from '../../mt/numerics/arrays';
import { abs, type Complex } from '../../mt/numerics/complex';
import { emptyCurves, type Component, type Station } from '../../mt/survey/station';
import { impedanceOf } from '../../mt/tensor/impedance';
import { damagedFile, FormatError } from '../format-error';
import { checkFrequencyCount } from '../limits';
import type { SitePosition } from './site-position';

/** A station as a reader gives it, before it joins a survey. */
export interface StationDraft extends Station, Pick<SitePosition, 'positionProblems'> {
  /** It is known to be in e^{+iωt} by now, so the user's `signConvention` does not apply to it. */
  isSignKnown?: boolean;
}

/** What a reader gives. The warnings do not name the file; the caller adds that. */
export interface Reading {
  stations: StationDraft[];
  warnings: string[];
  /** Present for Zonge files, whose positions, and perhaps axes, come from a station file beside them. */
  zonge?: { givesAzimuth: boolean };
}

/** An error that is NaN, or not above zero, counts as missing when the reading is finished. */
export interface ValueAndError {
  value: Complex | null;
  error: number | null;
}

export interface Sample extends ValueAndError {
  line: number;
  frequency: number;
  component: Component;
}

export const NO_MEASUREMENT: ValueAndError = { value: null, error: null };

/** A station with frequencies and nothing else. */
export function blankStation(file: string, id: string, frequencies: number[]): Station {
  checkFrequencyCount(frequencies.length, file);
  return {
    name: id,
    id,
    file,
    latitude: null,
    longitude: null,
    elevation: null,
    frequencies,
    rotation: frequencies.map(() => 0),
    values: emptyCurves(frequencies.length),
    errors: emptyCurves(frequencies.length),
    history: [],
  };
}

export function setMeasurement(station: Station, component: Component, index: number, measured: ValueAndError): void {
  station.values[component][index] = measured.value;
  station.errors[component][index] = measured.error;
}

/** A station from a format that lists one value a row. */
export function stationFromSamples(file: string, id: string, samples: readonly Sample[]): Station {
  const frequencies = [...new Set(samples.map(({ frequency }) => frequency))];
  const station = blankStation(file, id, frequencies);
  const indexOfFrequency = new Map(frequencies.map((frequency, index) => [frequency, index]));
  for (const sample of samples) {
    const { line, frequency, component, value } = sample;
    if (!Number.isFinite(frequency) || frequency <= 0) {
      throw damagedFile(file, line, 'the frequency or period is missing or not above zero.');
    }
    if (!value) continue;
    const index = indexOfFrequency.get(frequency)!;
    const earlier = station.values[component][index];
    if (earlier && (earlier[0] !== value[0] || earlier[1] !== value[1])) {
      throw new FormatError(
        file,
        line,
        `station ${id} has a second ${component} value at ${frequency} Hz.`,
        'Keep one value for each station, frequency and component.',
      );
    }
    setMeasurement(station, component, index, sample);
  }
  return station;
}

/** Null unless both parts are there. */
export function complexOrNull(re: number | null | undefined, im: number | null | undefined): Complex | null {
  return isPresent(re) && isPresent(im) ? [re, im] : null;
}

/** An impedance and its error from resistivity and phase. Of their two errors the larger counts. */
export function fromResistivity(
  frequency: number,
  resistivity: number | null | undefined,
  phaseDeg: number | null | undefined,
  errors: { resistivity?: number | null; phaseDeg?: number | null },
): ValueAndError {
  if (!isPresent(resistivity) || resistivity <= 0 || !isPresent(phaseDeg)) return NO_MEASUREMENT;
  // δ|Z| / |Z| = δρ / 2ρ = δφ in radians.
  const fromResistivityError = (errors.resistivity ?? 0) / (2 * resistivity);
  const fromPhaseError = (errors.phaseDeg ?? 0) * DEG;
  const relative = Math.max(fromResistivityError, fromPhaseError);
  const value = impedanceOf(resistivity, phaseDeg, frequency);
  return { value, error: relative > 0 ? relative * abs(value) : null };
}
