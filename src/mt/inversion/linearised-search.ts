/**
 * One iteration of Occam's inversion (Constable, Parker and Constable 1987, Geophysics 52, 289): the smoothest model that
 * reaches a misfit. The smoothing weight is chosen on the linearised problem, so an iteration usually takes one forward solve.
 * Where the stated errors cannot say when to stop, stations that are left out do.
 */
import { dot } from '../numerics/matrix';
import { rms as rmsOf } from '../numerics/statistics';
import { crossValidate, supportedWeight, WEIGHT_STEP, type Trial, type Validated } from './cross-validation';
import type { DataFit, Evaluation } from './data-misfit';
import type { KrylovRoom } from './krylov';
import { propose, type Aim } from './linearisation';
import type { Regularisation } from './regulariser';
import { robustWeights } from './robust-weights';

/** `fitted`: the data that count are fitted, and the model has settled. `stalled`: it has settled short of that, where a rougher one would predict no better. */
export type Ending = 'fitted' | 'stalled';

/** All that is needed to go on from an iteration, as plain JSON. */
export interface SectionIteration {
  iteration: number;
  /** The plain one, over all data. */
  rms: number;
  roughness: number;
  /** The smoothing weight; null at the start. */
  weight: number | null;
  unknowns: number[];
  predicted: number[];
  /** For the next step: how far the weight may fall, and its damping. */
  caution: Caution;
  /** Whether the next iteration cannot go by the target alone. */
  isOutOfReach: boolean;
  /** Absent while the target alone decides. */
  support?: Support;
  ending?: Ending;
}

/** The least smoothing weight that the data support, and the evidence for it. */
export interface Support {
  weight: number;
  trials: Trial[];
  nRounds: number;
  isFinal: boolean;
}

interface Caution {
  maxFall: number;
  damping: number;
}

export interface Inverter {
  fit: DataFit;
  regularisation: Regularisation;
  room: KrylovRoom;
  targetRms: number;
  robust: boolean;
  /** Of an inversion that this one is to be compared with, and so must be as smooth as. */
  support?: Support;
}

/** No iteration aims at less than this share of the present misfit, since the linearisation would not hold so far. */
const LEAST_RMS_SHARE = 0.35;

/** A step misses its aim by about 2 %, so the aim is that much below the target. */
const AIM_UNDER_TARGET = 0.98;

/** However far outliers lift the plain RMS, the other data are fitted no closer than this share of the target. */
const LEAST_TARGET_SHARE = 0.92;

/** With the errors scaled up to the misfit, a lower weight than this would take any roughness for geology. A judgement. */
const LEAST_WEIGHT_PER_SQUARED_RMS = 0.04;

/** Data that this weight does not bring to the aim are being fitted with roughness alone. A judgement. */
const STRAINED_WEIGHT_PER_SQUARED_RMS = 0.5;

/** While each iteration lowers the RMS to under the share, much of the misfit is nonlinearity, which roughness cannot cure. */
const FAST_FALL = { share: 0.75, leastWeightPerSquaredRms: 4 };

const BOLD: Caution = { maxFall: 20, damping: 0 };

/** The share of the expected fall in the objective that came about, above which a step is good, and below which poor. */
const AGREEMENT = { good: 0.7, poor: 0.3 };
const DAMPING_FACTOR = 4;
const MAX_DAMPING = 1000;
const MAX_HALVINGS = 3;

/** Once the data are fitted or the support is final, an iteration that lowers the objective by less than this share is the last. */
const SETTLED_GAIN = 0.025;

/** Allowances that take the RMS to under this share of the plain one leave the target no guide. */
const MIN_TRUSTED_SHARE = 0.9;

/** The supported weight depends a little on the model that it is found around, and could swing for ever. */
const MAX_ROUNDS = 8;

function recordOf({ regularisation }: Inverter, { unknowns, predicted, residuals }: Evaluation) {
  const roughness = regularisation.roughness(unknowns);
  return { rms: rmsOf(residuals), roughness, unknowns: [...unknowns], predicted: [...predicted] };
}

export async function startFrom(inverter: Inverter, unknowns: Float64Array): Promise<SectionIteration> {
  return {
    iteration: 0,
    weight: null,
    caution: BOLD,
    isOutOfReach: false,
    ...recordOf(inverter, await inverter.fit.evaluate(unknowns)),
  };
}

function cautionAfter({ maxFall, damping }: Caution, agreement: number): Caution {
  if (agreement > AGREEMENT.good) {
    return { maxFall: Math.min(BOLD.maxFall, 2 * maxFall), damping: damping > 1 ? damping / DAMPING_FACTOR : 0 };
  }
  if (agreement > AGREEMENT.poor) return { maxFall: 3, damping };
  return { maxFall: 1.5, damping: Math.max(DAMPING_FACTOR, DAMPING_FACTOR * damping) };
}

/** The first of the whole step and its halves that lowers the objective; `from` itself if none does. */
async function descend(fit: DataFit, from: Evaluation, to: Float64Array, objective: (at: Evaluation) => number) {
  const whole = await fit.evaluate(to);
  let reached = whole;
  for (let nHalvings = 1; !(objective(reached) < objective(from)); nHalvings++) {
    if (nHalvings > MAX_HALVINGS) return { whole, reached: from };
    reached = await fit.evaluate(
      to.map((value, i) => from.unknowns[i]! + (value - from.unknowns[i]!) / 2 ** nHalvings),
    );
  }
  return { whole, reached };
}

/** It is final once it lies within a step of the weight of the model that it was found around. */
async function supportAfter(last: SectionIteration, validated: Validated): Promise<Support> {
  if (last.support?.isFinal) return last.support;
  const trials = await crossValidate(validated);
  const weight = supportedWeight(trials, validated.targetRms);
  const nRounds = (last.support?.nRounds ?? 0) + 1;
  const nStepsAway = Math.round(Math.abs(Math.log(weight / last.weight!) / Math.log(WEIGHT_STEP)));
  const isSteady = last.support !== undefined && nStepsAway <= 1;
  return { weight, trials, nRounds, isFinal: isSteady || nRounds >= MAX_ROUNDS };
}

/** The weights of the data, and the target as an RMS of the weighted residuals. */
function weigh(inverter: Inverter, { residuals }: Evaluation) {
  const { fit, targetRms } = inverter;
  const allowed = residuals.map((residual, i) => residual * fit.trust[i]!);
  const robust = robustWeights(allowed, inverter);
  const weights = robust.weights.map((weight, i) => weight * fit.trust[i]!);
  const shareOfPlain = (by: Float64Array) => rmsOf(residuals.map((value, i) => value * by[i]!)) / rmsOf(residuals) || 1;
  const trustedShare = shareOfPlain(fit.trust);
  // The target is for the plain RMS, which allowances and outliers raise above the weighted one.
  const closestRms = Math.sqrt((LEAST_TARGET_SHARE * trustedShare * targetRms) ** 2 + robust.excess);
  return { weights, trustedShare, weightedTarget: Math.max(closestRms, targetRms * shareOfPlain(weights)) };
}

export async function iterateFrom(inverter: Inverter, earlier: readonly SectionIteration[]): Promise<SectionIteration> {
  const last = earlier.at(-1)!;
  const { fit, regularisation, room, targetRms } = inverter;
  const present = await fit.evaluate(Float64Array.from(last.unknowns));
  const { weights, trustedShare, weightedTarget } = weigh(inverter, present);
  const weighted = ({ residuals }: Evaluation) => residuals.map((residual, i) => residual * weights[i]!);
  const residuals = weighted(present);
  const rms = rmsOf(residuals);
  const penalty = regularisation.penaltyAround(present.unknowns);

  const finalRms = AIM_UNDER_TARGET * weightedTarget;
  const plausibleWeight = LEAST_WEIGHT_PER_SQUARED_RMS * Math.max(rms, finalRms) ** 2;
  const needsSupport = last.isOutOfReach || (last.weight !== null && trustedShare < MIN_TRUSTED_SHARE);
  const validated = { fit, room, present, weights: { fitted: weights, scored: fit.trust }, penalty, targetRms };
  const support = inverter.support ?? (needsSupport ? await supportAfter(last, validated) : undefined);

  const isFallingFast = !support && last.rms < FAST_FALL.share * (earlier.at(-2)?.rms ?? Infinity);
  const fastFallWeight = Math.min(last.weight ?? Infinity, FAST_FALL.leastWeightPerSquaredRms * rms ** 2);
  const earlyWeight = isFallingFast ? fastFallWeight : 0;
  const cautiousWeight = (last.weight ?? 0) / last.caution.maxFall;
  const aim: Aim = {
    rms: Math.max(finalRms, LEAST_RMS_SHARE * rms),
    leastWeight: Math.max(plausibleWeight, earlyWeight, cautiousWeight, support?.weight ?? 0),
    damping: last.caution.damping,
  };
  const around = { unknowns: present.unknowns, residuals, derivative: fit.derivative(weights), penalty };
  const proposal = await propose(room, around, aim);

  const objective = (at: Evaluation) => dot(weighted(at), weighted(at)) + proposal.weight * penalty.of(at.unknowns);
  const { whole, reached } = await descend(fit, present, proposal.unknowns, objective);
  const before = objective(present);
  const expectedFall = before - proposal.misfit - proposal.weight * penalty.of(proposal.unknowns);
  const caution = cautionAfter(last.caution, (before - objective(whole)) / expectedFall);

  function endingOf(): Ending | undefined {
    const gain = 1 - objective(reached) / before || 0;
    if (gain >= SETTLED_GAIN) return undefined;
    if (rmsOf(weighted(reached)) <= weightedTarget) return 'fitted';
    const isHeldBack = cautiousWeight > Math.max(plausibleWeight, support?.weight ?? 0);
    return support?.isFinal && !proposal.meetsAim && !isHeldBack ? 'stalled' : undefined;
  }
  const isStraining = !proposal.meetsAim && proposal.weight < STRAINED_WEIGHT_PER_SQUARED_RMS * rms ** 2;
  return {
    iteration: last.iteration + 1,
    weight: proposal.weight,
    caution,
    isOutOfReach: needsSupport || isStraining || caution.damping > MAX_DAMPING,
    support,
    ending: endingOf(),
    ...recordOf(inverter, reached),
  };
}
