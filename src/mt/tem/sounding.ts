/** A TEM sounding, the gates of it that can be used, and their apparent resistivities. */
import { groupBy, range } from '../numerics/arrays';
import { mean, populationDeviation, rms } from '../numerics/statistics';
import type { GateTime, Loop, Transient } from '../sources/loop';
import type { Station } from '../survey/station';

export interface Gate extends GateTime {
  /** −dB/dt, in V/(A·m²). */
  voltage: number;
  /** Its standard deviation. */
  error: number | null;
}

export interface TemSounding extends Pick<Station, 'name' | 'file' | 'latitude' | 'longitude' | 'grid'> {
  loop: Loop;
  /** Of all its sweeps. */
  gates: Gate[];
}

/** So many sweeps tell their own scatter. */
const MIN_SWEEPS_FOR_SCATTER = 4;

function stacked(repeats: readonly Gate[]): Gate {
  const voltages = repeats.map(({ voltage }) => voltage);
  const stated = rms(repeats.map(({ error }) => error ?? 0));
  const scatter = repeats.length >= MIN_SWEEPS_FOR_SCATTER ? populationDeviation(voltages) : stated;
  return { ...repeats[0]!, voltage: mean(voltages), error: scatter / Math.sqrt(repeats.length) || null };
}

/** A gate must be this many times its noise. */
const MIN_SIGNAL_TO_NOISE = 2;

/** From a negative gate on, all is noise if this share is negative. Otherwise that gate alone is bad. */
const NOISE_NEGATIVE_SHARE = 0.25;

/** Of one waveform, by rising time: from the end of any saturation, until the transient sinks into the noise. */
function decayOf(gates: readonly Gate[]): Gate[] {
  const isSaturated = (gate: Gate, i: number) =>
    [gates[i - 1], gates[i + 1]].some((one) => one?.voltage === gate.voltage);
  const unsaturated = gates.filter((gate, i) => !isSaturated(gate, i));
  // A coil may have been laid either way up.
  const sign = Math.sign(mean(unsaturated.map(({ voltage }) => Math.sign(voltage)))) || 1;
  const upright = unsaturated.map((gate) => ({ ...gate, voltage: sign * gate.voltage }));

  const firstPositive = upright.findIndex(({ voltage }) => voltage > 0);
  const isNoiseFrom = (first: number) =>
    first > firstPositive &&
    upright[first]!.voltage <= 0 &&
    mean(upright.slice(first).map(({ voltage }) => Number(voltage <= 0))) >= NOISE_NEGATIVE_SHARE;
  const noiseStart = range(upright.length).find(isNoiseFrom) ?? upright.length;
  const noise = rms(upright.slice(noiseStart).map(({ voltage }) => voltage)) || 0;
  const withNoise = upright.slice(0, noiseStart).map((gate) => ({ ...gate, error: gate.error ?? noise }));
  return withNoise.filter(({ voltage, error }) => voltage > MIN_SIGNAL_TO_NOISE * error);
}

/** By rising time, with repeated sweeps stacked. */
export function usableGates({ gates }: TemSounding): Gate[] {
  const afterRamp = gates.filter(({ timeS }) => timeS > 0);
  const byWaveform = groupBy(
    afterRamp,
    ({ rampS, repetitionHz }) => `${rampS} ${repetitionHz}`,
    ({ timeS }) => timeS,
  );
  const byTime = (a: Gate, b: Gate) => a.timeS - b.timeS;
  return [...byWaveform.values()].flatMap((own) => decayOf([...own.values()].map(stacked).sort(byTime))).sort(byTime);
}

/** The half-spaces that are tried, in log10 of ohm·m, from the most resistive. */
const HALF_SPACES = range(5, -1.5, -0.1);

/**
 * Gives, for each voltage, the most resistive half-space that has it at that gate, with this loop and ramp. Null where
 * none has, as at early times over a conductor.
 */
export function apparentResistivityOf(transient: Transient): (voltage: number, gate: number) => number | null {
  const table = HALF_SPACES.map((log10Rho) => transient({ resistivities: [10 ** log10Rho], thicknessesM: [] }));
  return (voltage, gate) => {
    const above = table.findIndex((voltages) => voltages[gate]! >= voltage);
    if (above < 1) return null;
    const [low, high] = [table[above - 1]![gate]!, table[above]![gate]!];
    const share = Math.log(voltage / low) / Math.log(high / low);
    return 10 ** (HALF_SPACES[above - 1]! + share * (HALF_SPACES[above]! - HALF_SPACES[above - 1]!)) || null;
  };
}

/** The MT frequency that reaches as deep as a time does (Sternberg, Washburne and Pellerin 1988, Geophysics 53, 1459). */
export const equivalentFrequency = (timeS: number): number => 0.2 / timeS;
