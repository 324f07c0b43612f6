/** What the readers build their stations with. */
import type { Finding } from '../../mt/finding';
import { DEG } from '../../mt/numerics/angles';
import { groupBy, isPresent } from '../../mt/numerics/arrays';
import { abs, type Complex } from '../../mt/numerics/complex';
import { maximum } from '../../mt/numerics/statistics';
import { emptyCurves, type Correlations, type Component, type Station } from '../../mt/survey/station';
import { impedanceOf } from '../../mt/tensor/impedance';
import { damagedFile, FormatError } from '../format-error';
import { checkFrequencyCount } from '../limits';
import type { StatedWire } from './avg/wire';
import type { SitePosition } from './site-position';

/** A station as a reader gives it, before it joins a survey. */
export interface StationDraft extends Station, Pick<SitePosition, 'positionProblems' | 'positionDoubt'> {
  /** It is known to be in e^{+iωt} by now, so the user's `signConvention` does not apply to it. */
  isSignKnown?: boolean;
}

/** What a reader gives. Its warnings and findings do not name the file; the caller adds that. */
export interface Reading {
  stations: StationDraft[];
  warnings: string[];
  /** Those that ask for a review, or have values or a fix. */
  findings?: Finding[];
  /** Present for a solver's file, which holds stations that may be in the files beside it too. */
  solver?: { isResponse: boolean };
  /** Present for Zonge files, whose positions, and perhaps axes, come from a station file beside them. */
  zonge?: { givesAzimuth: boolean; wires: ReadonlyMap<string, StatedWire> };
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

/** What a file has for one frequency. */
export interface Estimate {
  line: number;
  frequency: number;
  measurements: ReadonlyMap<Component, ValueAndError>;
  correlations: Correlations | null;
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

function checkFrequency(file: string, { line, frequency }: { line: number; frequency: number }): void {
  if (Number.isFinite(frequency) && frequency > 0) return;
  throw damagedFile(file, line, 'the frequency or period is missing or not above zero.');
}

/** A station from a format that lists each frequency's values together. */
export function stationFromEstimates(file: string, id: string, estimates: readonly Estimate[]): Station {
  const frequencies = estimates.map(({ frequency }) => frequency);
  const station = blankStation(file, id, frequencies);
  for (const [index, estimate] of estimates.entries()) {
    checkFrequency(file, estimate);
    for (const [component, measured] of estimate.measurements) setMeasurement(station, component, index, measured);
  }
  const correlations = estimates.map((estimate) => estimate.correlations);
  return correlations.some(isPresent) ? { ...station, correlations } : station;
}

/** A station from a format that lists one value a row. A component's second value at a frequency starts a second estimate. */
export function stationFromSamples(file: string, id: string, samples: readonly Sample[]): Station {
  const estimates: Estimate[] = [];
  for (const [frequency, atFrequency] of groupBy(samples, (sample) => sample.frequency)) {
    const byComponent = [...groupBy(atFrequency, ({ component }) => component).values()];
    const nEstimates = maximum(byComponent.map((repeats) => repeats.length));
    for (let k = 0; k < nEstimates; k++) {
      const ofEstimate = byComponent.map((repeats) => repeats[k]).filter(isPresent);
      const measurements = new Map(ofEstimate.map((sample) => [sample.component, sample]));
      estimates.push({ line: ofEstimate[0]!.line, frequency, measurements, correlations: null });
    }
  }
  return stationFromEstimates(file, id, estimates);
}

/**
 * For tables and Zonge files, whose rows name their stations. A second value there more likely belongs to another
 * station than to another estimate, so one that differs is refused.
 */
export function stationFromNamedRows(file: string, id: string, samples: readonly Sample[]): Station {
  const distinct = new Map<string, Sample>();
  for (const sample of samples) {
    const { line, frequency, component, value } = sample;
    const key = `${frequency} ${component}`;
    const earlier = distinct.get(key)?.value;
    if (earlier && value && (earlier[0] !== value[0] || earlier[1] !== value[1])) {
      throw new FormatError(
        file,
        line,
        `station ${id} has a second ${component} value at ${frequency} Hz.`,
        'Keep one value for each station, frequency and component.',
      );
    }
    if (value || !distinct.has(key)) distinct.set(key, sample);
  }
  return stationFromSamples(file, id, [...distinct.values()]);
}

/** The standard deviation of either part of a complex value, from the variance of the whole. */
export const errorOfEachPart = (complexVariance: number): number => Math.sqrt(complexVariance / 2);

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

/** In lower case: a component's output and input channels, or an impedance's name. Formats name the tipper in their own ways. */
export const USUAL_LABELS: readonly (readonly [label: string, component: Component])[] = [
  ['exhx', 'xx'],
  ['exhy', 'xy'],
  ['eyhx', 'yx'],
  ['eyhy', 'yy'],
  ['hzhx', 'tx'],
  ['hzhy', 'ty'],
  ['zxx', 'xx'],
  ['zxy', 'xy'],
  ['zyx', 'yx'],
  ['zyy', 'yy'],
];
