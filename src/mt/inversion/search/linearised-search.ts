/**
 * Chooses the smoothing weight on the linearised problem, so that an iteration usually takes one forward solve. Where the
 * stated errors cannot say when to stop, stations that are left out do.
 */
import { dot, multiplied } from '../../numerics/matrix';
import { rms as rmsOf } from '../../numerics/statistics';
import {
  crossValidate,
  supportedWeight,
  WEIGHT_STEP,
  type Folding,
  type Trial,
  type Validated,
} from './cross-validation';
import { robustWeights, type Evaluation } from '../data-misfit';
import { growUntil, type KrylovSpace } from './krylov';
import { linearise, type LinearisedModels } from './linearisation';
import type { Inverter, Iterate, Step, WeightSearch } from '../optimiser';

export interface LinearisedMemory {
  limits: StepLimits;
  /** Whether the next iteration cannot go by the target alone. */
  isOutOfReach: boolean;
  /** Absent while the target alone decides. */
  support?: Support;
}

export type LinearisedIterate = Iterate<LinearisedMemory>;

/** The least smoothing weight that the data support, and the evidence for it. */
export interface Support {
  weight: number;
  trials: Trial[];
  nRounds: number;
  isFinal: boolean;
}

interface StepLimits {
  /** The factor by which the weight may fall. */
  maxFall: number;
  damping: number;
}

export interface SearchOptions {
  robust: boolean;
  folding: Folding;
  /** However far outliers lift the plain RMS, the other data are fitted no closer than this share of the target. */
  leastTargetShare: number;
  /** Whether the sensitivities are only near the true ones, so that a step may disappoint however short it is. */
  isInexact?: boolean;
  /** Of an inversion that this one is to be compared with, and so must be as smooth as. */
  support?: Support;
}

/** A rougher section would remember the left-out stations, since they have shaped it, and a smoother be blank. Judgements. */
export const SEARCH_ON_A_LINE = { weightsPerSquaredScatter: { least: 4, greatest: 100 }, leastTargetShare: 0.92 };

/** No iteration aims at less than this share of the present misfit, since the linearisation would not hold so far. */
const LEAST_RMS_SHARE = 0.35;

/** A step misses its aim by about 2 %, so the aim is that much below the target. */
const AIM_UNDER_TARGET = 0.98;

/** With the errors scaled up to the misfit, a lower weight than this would take any roughness for geology. A judgement. */
const LEAST_WEIGHT_PER_SQUARED_RMS = 0.04;

/** Data that this weight does not bring to the aim are being fitted with roughness alone. A judgement. */
const STRAINED_WEIGHT_PER_SQUARED_RMS = 0.5;

/** While each iteration lowers the RMS to under the share, much of the misfit is nonlinearity, which roughness cannot cure. */
const FAST_FALL = { share: 0.75, leastWeightPerSquaredRms: 4 };

const BOLD: StepLimits = { maxFall: 20, damping: 0 };

/** The share of the expected fall in the objective that came about, above which a step is good, and below which poor. */
const AGREEMENT = { good: 0.7, poor: 0.3 };
const DAMPING_FACTOR = 4;
const MAX_DAMPING = 1000;
const MAX_HALVINGS = 3;

/** With inexact sensitivities, a misfit this many times the target has reached it once two steps in turn have disappointed. */
const NEAR_TARGET_RATIO = 1.03;

/** Once the data are fitted or the support is final, an iteration that lowers the objective by less than this share is the last. */
const SETTLED_GAIN = 0.025;

/** A step that is expected to lower the objective by this share cannot show that the model has settled. */
const UNSETTLED_GAIN = 4 * SETTLED_GAIN;

/** Allowances that take the RMS to under this share of the plain one leave the target no guide. */
const MIN_TRUSTED_SHARE = 0.9;

/** The supported weight depends a little on the model that it is found around, and could swing for ever. */
const MAX_ROUNDS = 8;

/** The space grows until that lowers the objective by a negligible share. Short of the aim, most of the objective may be misfit that nothing can lower, and small gains count. */
const NEGLIGIBLE_GAIN = { atAim: 0.008, shortOfAim: 0.0005 };

/** Under this weight the model is the reference, whatever the data. */
const GREATEST_WEIGHT = 1e9;
const N_BISECTIONS = 30;

/** The misfit rises with the weight. */
function weightFor(space: KrylovSpace, misfit: number, leastWeight: number): number {
  let low = leastWeight;
  let high = GREATEST_WEIGHT;
  for (let i = 0; i < N_BISECTIONS; i++) {
    const middle = Math.sqrt(low * high);
    if (space.solve(middle).misfit > misfit) high = middle;
    else low = middle;
  }
  return low;
}

/** The model with the largest smoothing weight that reaches the aim's misfit, but no less than its `leastWeight`. */
async function propose(models: LinearisedModels, residuals: Float64Array, aim: { rms: number; leastWeight: number }) {
  const { space, modelShare } = models;
  const wantedMisfit = residuals.length * aim.rms ** 2;
  function bestSoFar() {
    const totalWeight = weightFor(space, wantedMisfit, aim.leastWeight / modelShare);
    const solution = space.solve(totalWeight);
    return { totalWeight, solution, meetsAim: solution.misfit <= wantedMisfit };
  }
  await growUntil(space, (nStepsBefore) => {
    const { totalWeight, solution, meetsAim } = bestSoFar();
    const gain = space.solve(totalWeight, nStepsBefore).objective - solution.objective;
    const negligibleShare = meetsAim ? NEGLIGIBLE_GAIN.atAim : NEGLIGIBLE_GAIN.shortOfAim;
    return gain <= negligibleShare * Math.min(solution.objective, dot(residuals, residuals));
  });

  const { totalWeight, solution, meetsAim } = bestSoFar();
  const weight = modelShare * totalWeight;
  return { unknowns: await models.unknownsAt(totalWeight), weight, expectedMisfit: solution.misfit, meetsAim };
}

function limitsAfter({ maxFall, damping }: StepLimits, agreement: number): StepLimits {
  if (agreement > AGREEMENT.good) {
    return { maxFall: Math.min(BOLD.maxFall, 2 * maxFall), damping: damping > 1 ? damping / DAMPING_FACTOR : 0 };
  }
  if (agreement > AGREEMENT.poor) return { maxFall: 3, damping };
  return { maxFall: 1.5, damping: Math.max(DAMPING_FACTOR, DAMPING_FACTOR * damping) };
}

/** It is final once it lies within a step of the weight of the model that it was found around. */
async function supportAfter(last: LinearisedIterate, validated: Validated): Promise<Support> {
  const { support } = last.memory;
  if (support?.isFinal) return support;
  const trials = await crossValidate(validated);
  const weight = supportedWeight(trials, validated.targetRms);
  const nRounds = (support?.nRounds ?? 0) + 1;
  const nStepsAway = Math.round(Math.abs(Math.log(weight / last.weight!) / Math.log(WEIGHT_STEP)));
  const isSteady = support !== undefined && nStepsAway <= 1;
  return { weight, trials, nRounds, isFinal: isSteady || nRounds >= MAX_ROUNDS };
}

/** The weights of the data, and the target as an RMS of the weighted residuals. */
function weigh(trust: Float64Array, { residuals, rms }: Evaluation, aim: SearchOptions & { targetRms: number }) {
  const { targetRms, leastTargetShare } = aim;
  const robust = robustWeights(multiplied(residuals, trust), aim);
  const weights = multiplied(robust.weights, trust);
  const trustedShare = rmsOf(multiplied(residuals, trust)) / rmsOf(residuals) || 1;
  const weightedShare = rmsOf(multiplied(residuals, weights)) / rms || 1;
  // The target is for the plain RMS, which allowances and outliers raise above the weighted one.
  const closestRms = Math.sqrt((leastTargetShare * trustedShare * targetRms) ** 2 + robust.excess);
  return { weights, trustedShare, weightedTarget: Math.max(closestRms, targetRms * weightedShare) };
}

/** The least weight while the misfit falls fast, and 0 afterwards. `rms` is the weighted one. */
function fastFallWeight(earlier: readonly LinearisedIterate[], rms: number): number {
  const last = earlier.at(-1)!;
  const isFallingFast = last.rms < FAST_FALL.share * (earlier.at(-2)?.rms ?? Infinity);
  return isFallingFast ? Math.min(last.weight ?? Infinity, FAST_FALL.leastWeightPerSquaredRms * rms ** 2) : 0;
}

async function stepFrom(
  { misfit, regulariser, targetRms }: Inverter<LinearisedMemory>,
  present: Evaluation,
  earlier: readonly LinearisedIterate[],
  options: SearchOptions,
): Promise<Step<LinearisedMemory>> {
  const last = earlier.at(-1)!;
  const { limits, isOutOfReach } = last.memory;
  const { folding } = options;
  const { weights, trustedShare, weightedTarget } = weigh(misfit.trust, present, { ...options, targetRms });
  const weighted = (at: Evaluation) => multiplied(at.residuals, weights);
  const residuals = weighted(present);
  const rms = rmsOf(residuals);
  const penalty = regulariser.penaltyAround(present.unknowns);

  const needsSupport = isOutOfReach || (last.weight !== null && trustedShare < MIN_TRUSTED_SHARE);
  const bothWeights = { fitted: weights, scored: misfit.trust };
  const validated = { misfit, folding, present, weights: bothWeights, penalty, targetRms };
  const support = options.support ?? (needsSupport ? await supportAfter(last, validated) : undefined);

  const finalRms = AIM_UNDER_TARGET * weightedTarget;
  const plausibleWeight = LEAST_WEIGHT_PER_SQUARED_RMS * Math.max(rms, finalRms) ** 2;
  const supportedOrEarlyWeight = support?.weight ?? fastFallWeight(earlier, rms);
  const cautiousWeight = (last.weight ?? 0) / limits.maxFall;
  const aim = {
    rms: Math.max(finalRms, LEAST_RMS_SHARE * rms),
    leastWeight: Math.max(plausibleWeight, supportedOrEarlyWeight, cautiousWeight),
  };
  const derivative = misfit.derivative(weights);
  const around = { unknowns: present.unknowns, residuals, derivative, penalty, damping: limits.damping };
  const { unknowns, weight, expectedMisfit, meetsAim } = await propose(await linearise(around), residuals, aim);

  const cost = (at: Evaluation) => dot(weighted(at), weighted(at)) + weight * penalty.of(at.unknowns);
  const expectedFall = cost(present) - expectedMisfit - weight * penalty.of(unknowns);
  const isStraining = !meetsAim && weight < STRAINED_WEIGHT_PER_SQUARED_RMS * rms ** 2;
  const isAtLimit = options.isInexact && limits.damping > DAMPING_FACTOR;
  const fittedRms = isAtLimit ? NEAR_TARGET_RATIO * weightedTarget : weightedTarget;
  const mayGetRougher = !support?.isFinal || meetsAim || cautiousWeight > Math.max(plausibleWeight, support.weight);
  // If such a step gains little it was too long, and a damped one is still to be tried.
  const mayBeTooLong =
    options.isInexact === true && limits.damping === 0 && expectedFall > UNSETTLED_GAIN * cost(present);
  return {
    unknowns,
    weight,
    cost,
    improves: (at) => cost(at) < cost(present),
    isFitted: (at) => rmsOf(weighted(at)) <= fittedRms,
    isHeldBack: mayGetRougher || mayBeTooLong,
    memoryAfter(whole) {
      const next = limitsAfter(limits, (cost(present) - cost(whole)) / expectedFall);
      return { limits: next, isOutOfReach: needsSupport || isStraining || next.damping > MAX_DAMPING, support };
    },
  };
}

export function linearisedSearch(options: SearchOptions): WeightSearch<LinearisedMemory> {
  return {
    firstMemory: { limits: BOLD, isOutOfReach: false },
    maxHalvings: MAX_HALVINGS,
    settledGain: () => SETTLED_GAIN,
    step: (inverter, present, earlier) => stepFrom(inverter, present, earlier, options),
  };
}
