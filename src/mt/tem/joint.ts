/**
 * One layered earth for a TEM sounding and the MT station beside it, with a static shift for each mode (Meju 1996,
 * Geophysics 61, 56). TEM measures no electric field, and so has no shift.
 */
import { curveData, floorsOfImpedance, isResistivity, type Datum } from '../inversion/data';
import type { Simulation } from '../inversion/simulation';
import type { LayeredEarth } from '../layered/impedance';
import { joinedSimulation } from '../layered/joined';
import { likeliestEarth, logTopsM } from '../layered/likeliest';
import { layeredSimulation } from '../layered/simulation';
import { differences } from '../numerics/cells';
import { dot } from '../numerics/matrix';
import { maximum, medianOrNull, rms, sum } from '../numerics/statistics';
import { loopTransient, type Transient } from '../sources/loop';
import { MODES, type Mode, type Station } from '../survey/station';
import { inFirstQuadrant, skinDepthM, soundingCurve, type SoundingPoint } from '../tensor/impedance';
import { apparentResistivityOf, equivalentFrequency, usableGates, type Gate, type TemSounding } from './sounding';

export interface ModeFit {
  /** As measured, in the band that was fitted. */
  curve: SoundingPoint[];
  /** The factor by which its resistivity is too high. */
  factor: number;
  errorLog10: number;
}

export interface JointFit {
  earth: { resistivities: number[]; thicknessesM: number[] };
  modes: Partial<Record<Mode, ModeFit>>;
  /** Each gate's apparent resistivity, and the earth's. */
  gates: { timeS: number; observed: number | null; predicted: number | null; relativeError: number }[];
  temRms: number;
  mtRms: number;
}

export type Refusal = 'too_few_gates' | 'no_overlap';

/** As fractions of |Z| and of the voltage. */
const ERROR_FLOORS = { impedance: 0.025, voltage: 0.03 };

const N_LAYERS = 24;
const MIN_GATES = 6;
const MIN_FREQUENCIES = 4;

/** MT is fitted to this many times the period of the last gate. Deeper ground helps little, and is seldom layered. */
const PERIODS_PAST_LAST_GATE = 3;

/** The first gates may be spoilt by the transmitter or a filter. Up to this share of them are dropped, if they miss by so many errors. */
const EARLY_GATES = { share: 0.25, nErrors: 3 };

/** One spike does not condemn a pair, so a residual counts as this many errors at the most. */
const MAX_RESIDUAL = 5;

/** Its data are log10 of the voltages. */
function transientSimulation(transient: Transient, thicknessesM: readonly number[]): Simulation {
  let earth: LayeredEarth;
  let rows: Float64Array[] | null = null;
  function sensitivities(): Float64Array[] {
    if (rows) return rows;
    const slopes: Float64Array[] = [];
    rows = transient(earth, slopes).map((voltage, gate) => slopes[gate]!.map((slope) => slope / voltage));
    return rows;
  }
  return {
    predict(model) {
      earth = { resistivities: model.map((log10Rho) => 10 ** log10Rho), thicknessesM };
      rows = null;
      return Promise.resolve(Float64Array.from(transient(earth), (voltage) => Math.log10(Math.abs(voltage))));
    },
    times: (change) => Promise.resolve(Float64Array.from(sensitivities(), (row) => dot(row, change))),
    transposeTimes: (values) =>
      Promise.resolve(
        sensitivities()[0]!.map((_, layer) => sum(sensitivities(), (row, i) => row[layer]! * values[i]!)),
      ),
  };
}

const relativeErrorOf = ({ voltage, error }: Gate): number => Math.max(ERROR_FLOORS.voltage, (error ?? 0) / voltage);

function gateDatum(gate: Gate): Datum {
  const observed = Math.log10(gate.voltage);
  return { station: '', frequency: 0, component: 'tem', observed, error: relativeErrorOf(gate) / Math.LN10 };
}

const boundedRms = (residuals: Float64Array): number => rms(residuals.map((r) => Math.min(Math.abs(r), MAX_RESIDUAL)));

async function fit(station: Station, sounding: TemSounding, gates: readonly Gate[]) {
  const [highestHz, lowestHz] = [gates[0]!, gates.at(-1)!].map(({ timeS }) => equivalentFrequency(timeS));
  const inBand = (point: SoundingPoint) => point.frequency >= lowestHz! / PERIODS_PAST_LAST_GATE;
  const curves = MODES.map((mode) => ({
    mode,
    curve: soundingCurve(station, mode).filter(inFirstQuadrant).filter(inBand),
  })).filter(({ curve }) => curve.length >= MIN_FREQUENCIES);
  if (curves.length === 0) return 'no_overlap';

  const transient = loopTransient(sounding.loop, gates);
  const apparentOf = apparentResistivityOf(transient);
  const observed = gates.map(({ voltage }, gate) => apparentOf(voltage, gate));
  const usualOhmM = medianOrNull(observed) ?? curves[0]!.curve[0]!.resistivity;
  const topHz = maximum([highestHz!, ...curves.map(({ curve }) => curve[0]!.frequency)]);
  const topsM = logTopsM(skinDepthM(usualOhmM, topHz) / 8, 3 * skinDepthM(usualOhmM, lowestHz!), N_LAYERS);
  const thicknessesM = differences(topsM);

  const floors = floorsOfImpedance(ERROR_FLOORS.impedance);
  const ofModes = curves.map(({ mode, curve }) => curveData(station.name, mode, curve, floors));
  const parts = ofModes.map((data, k) => ({
    simulation: layeredSimulation(data, thicknessesM),
    firstCell: 0,
    shifts: data.map((datum) => (isResistivity(datum) ? N_LAYERS + k : null)),
  }));
  const ofTem = {
    simulation: transientSimulation(transient, thicknessesM),
    firstCell: 0,
    shifts: gates.map(() => null),
  };
  const start = new Float64Array(N_LAYERS + curves.length).fill(Math.log10(usualOhmM), 0, N_LAYERS);
  const simulation = joinedSimulation([ofTem, ...parts], N_LAYERS, start.length);
  const data = [...gates.map(gateDatum), ...ofModes.flat()];
  const found = await likeliestEarth({ simulation, data, topsM, start });

  const modeFit = (curve: SoundingPoint[], index: number): ModeFit => ({
    curve,
    factor: 10 ** found.model[index]!,
    errorLog10: found.errorOf(index),
  });
  const gateResiduals = found.residuals.subarray(0, gates.length);
  const joint: JointFit = {
    earth: { resistivities: Array.from(found.model.subarray(0, N_LAYERS), (value) => 10 ** value), thicknessesM },
    modes: Object.fromEntries(curves.map(({ mode, curve }, k) => [mode, modeFit(curve, N_LAYERS + k)])),
    gates: gates.map((gate, i) => ({
      timeS: gate.timeS,
      observed: observed[i]!,
      predicted: apparentOf(10 ** found.predicted[i]!, i),
      relativeError: relativeErrorOf(gate),
    })),
    temRms: boundedRms(gateResiduals),
    mtRms: boundedRms(found.residuals.subarray(gates.length)),
  };
  return { joint, gateResiduals };
}

/** The station is in the axes that the shifts are wanted in. */
export async function fitJointly(station: Station, sounding: TemSounding): Promise<JointFit | Refusal> {
  const gates = usableGates(sounding);
  if (gates.length < MIN_GATES) return 'too_few_gates';
  const first = await fit(station, sounding, gates);
  if (typeof first === 'string') return first;

  const early = first.gateResiduals.subarray(0, Math.floor(EARLY_GATES.share * gates.length));
  const nSpoilt = early.findLastIndex((residual) => Math.abs(residual) > EARLY_GATES.nErrors) + 1;
  if (nSpoilt === 0) return first.joint;
  const second = await fit(station, sounding, gates.slice(nSpoilt));
  return typeof second === 'string' ? second : second.joint;
}
