/**
 * The near field of a power line, railway or mine: low phases under a resistivity that rises nearly as 1/f. Cover on a
 * resistive basement gives just the same, so low phases alone prove nothing. But an earth comes to them gradually.
 */
import { greatest } from 'd3-array';
import { isPresent, runsWhere } from '../../numerics/arrays';
import { maximum } from '../../numerics/statistics';
import type { SoundingPoint } from '../../tensor/impedance';
import { isOutOfQuadrant } from '../curve-shape';
import { degrees, factor, hertz } from '../flag';
import { decadesBetween, stepSigmas, type BandFault } from './steps';

/** The phases of a near field. A controlled source's are the same. The lower limit leaves room for noise. Judgements. */
export const LOW_PHASE_DEG = { highest: 20, lowest: -30 };

/** A stretch of low phases that could be a near field. All are judgements. */
const STRETCH = {
  minPoints: 3,
  minDecades: 0.4,
  /** The resistivity must rise by this factor somewhere along it. */
  minRise: 2,
};

const STEP = {
  /** Low for a test that is tried so often, but a step masks nothing until other stations share it. */
  minSigmas: 3,
  /** Where two recordings are joined the resistivity may step, at every station, but the phase does not. A judgement. */
  minPhaseFallDeg: 5,
  /** A step may be spread over this many decades, since estimates at neighbouring frequencies overlap. A judgement. */
  maxDecades: 0.3,
};

/** The low phases below an impossible step. */
export interface SteppedStretch {
  /** The frequency at the foot of the step. */
  onsetHz: number;
  findings: BandFault[];
}

interface Step {
  from: SoundingPoint;
  to: SoundingPoint;
  sigmas: number;
}

export function hasLowPhase({ phaseDeg }: SoundingPoint): boolean {
  return phaseDeg < LOW_PHASE_DEG.highest && phaseDeg > LOW_PHASE_DEG.lowest;
}

function isLong(stretch: readonly SoundingPoint[]): boolean {
  return stretch.length >= STRETCH.minPoints && decadesBetween(stretch[0]!, stretch.at(-1)!) >= STRETCH.minDecades;
}

const lowPhaseStretches = (curve: readonly SoundingPoint[]) => runsWhere(curve, hasLowPhase).filter(isLong);

function risesFrom(start: SoundingPoint, stretch: readonly SoundingPoint[]): boolean {
  return maximum(stretch.map((point) => point.resistivity)) >= STRETCH.minRise * start.resistivity;
}

/** The clearest impossible step down in phase and up in resistivity that ends at `to`. */
function stepTo(curve: readonly SoundingPoint[], to: SoundingPoint): Step | undefined {
  const end = curve.indexOf(to);
  const impossible: Step[] = [];
  for (let start = end - 1; start >= 0; start--) {
    const from = curve[start]!;
    if (start < end - 1 && decadesBetween(from, to) > STEP.maxDecades) break;
    if (from.phaseDeg - to.phaseDeg < STEP.minPhaseFallDeg || from.resistivity >= to.resistivity) continue;
    const sigmas = stepSigmas(curve.slice(start, end + 1));
    if (sigmas > STEP.minSigmas) impossible.push({ from, to, sigmas });
  }
  return greatest(impossible, ({ sigmas }) => sigmas);
}

function stepText({ from, to, sigmas }: Step): string {
  const where = `from ${hertz(from.frequency)} to ${hertz(to.frequency)}`;
  const phase = `the phase falls from ${degrees(from.phaseDeg)} to ${degrees(to.phaseDeg)}`;
  const resistivity = `the resistivity rises ${factor(to.resistivity / from.resistivity)}`;
  return `${where} ${phase} and ${resistivity}, ${sigmas.toFixed(0)} σ faster than a layered earth allows`;
}

function belowFirstStep(curve: readonly SoundingPoint[], stretch: readonly SoundingPoint[]): SteppedStretch | null {
  for (const [k, point] of stretch.entries()) {
    const step = stepTo(curve, point);
    const rest = stretch.slice(k);
    if (!step || !isLong(rest) || !risesFrom(step.from, rest)) continue;
    const evidence = `low phase below a step: ${stepText(step)}`;
    return { onsetHz: point.frequency, findings: rest.map(({ index }) => ({ index, evidence })) };
  }
  return null;
}

function runningBelowZero(stretch: readonly SoundingPoint[]): BandFault[] {
  const negative = stretch.filter(isOutOfQuadrant);
  if (negative.length < 2 || !risesFrom(stretch[0]!, stretch)) return [];
  const { phaseDeg, frequency } = negative[0]!;
  const evidence = `low phases under a rising resistivity, which reach ${degrees(phaseDeg)} at ${hertz(frequency)}`;
  return stretch.map(({ index }) => ({ index, evidence }));
}

/** Of a despiked curve. */
export function steppedStretches(curve: readonly SoundingPoint[]): SteppedStretch[] {
  const stepped = lowPhaseStretches(curve).map((stretch) => belowFirstStep(curve, stretch));
  return stepped.filter(isPresent);
}

/** The stretches of a despiked curve whose low phases run on below 0°, which no layered earth's do. */
export function stretchesBelowZero(curve: readonly SoundingPoint[]): BandFault[] {
  return lowPhaseStretches(curve).flatMap(runningBelowZero);
}
