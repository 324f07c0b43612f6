/**
 * Chooses the smoothing weight by the true misfit of trial models: the greatest weight that reaches the target, or else
 * the one that fits best. Each trial takes a forward solve, so it suits a simulation that is cheap.
 */
import type { Evaluation } from '../data-misfit';
import { linearise } from './linearisation';
import type { Inverter, Step, WeightSearch } from '../optimiser';
import { clearOfBounds } from '../parameters';

/** The search, in log10 of μ: the weight on the roughness of ln ρ. All are judgements. */
const MU_SEARCH = {
  /** High, so that the first model is smooth. */
  start: 2.5,
  step: 0.5,
  /** Either way from 0. By then one of the two terms has all the weight. */
  limit: 8,
  /** A step is taken only if it brings the misfit below this fraction of what it was. */
  requiredMisfitRatio: 0.999,
  /** Four bisections place μ to a thirty-second of a decade. */
  maxBisections: 4,
  /** Bisection stops early once the misfit is this fraction of the target. */
  closeEnoughRatio: 0.99,
};

/** Of the misfit, or once that is on target, of the roughness. Judgements. */
const SETTLED_GAIN = { misfit: 0.01, roughness: 0.02 };

/** The unknowns are in log10 ρ. */
const weightOf = (logMu: number): number => 10 ** logMu * Math.LN10 ** 2;

interface TrialMemory {
  logMu: number;
}

type Trial = Evaluation & TrialMemory;
type TrialAt = (logMu: number) => Promise<Trial>;

/** Steps μ one way for as long as the misfit falls and is above the target. */
async function follow(trialAt: TrialAt, start: Trial, step: number, targetRms: number): Promise<Trial> {
  let best = start;
  do {
    const next = await trialAt(best.logMu + step);
    const improves = next.rms < best.rms * MU_SEARCH.requiredMisfitRatio;
    if (!improves) break;
    best = next;
  } while (best.rms > targetRms && Math.abs(best.logMu) <= MU_SEARCH.limit);
  return best;
}

/** Occam's first phase: tries smaller μ for a better fit, and larger μ if that does not help. */
async function reduceMisfit(trialAt: TrialAt, start: Trial, targetRms: number): Promise<Trial> {
  const rougher = await follow(trialAt, start, -MU_SEARCH.step, targetRms);
  if (rougher !== start) return rougher;
  return follow(trialAt, start, MU_SEARCH.step, targetRms);
}

/** Occam's second phase: from a model that fits, finds the largest μ whose model still does. */
async function smoothestFitting(trialAt: TrialAt, start: Trial, targetRms: number): Promise<Trial> {
  let fitting = start;
  let smoother = await trialAt(fitting.logMu + MU_SEARCH.step);
  while (smoother.rms <= targetRms && smoother.logMu < MU_SEARCH.limit) {
    fitting = smoother;
    smoother = await trialAt(fitting.logMu + MU_SEARCH.step);
  }
  for (let i = 0; i < MU_SEARCH.maxBisections; i++) {
    const bracketsTarget = smoother.rms > targetRms && fitting.rms < MU_SEARCH.closeEnoughRatio * targetRms;
    if (!bracketsTarget) break;
    const middle = await trialAt((fitting.logMu + smoother.logMu) / 2);
    if (middle.rms <= targetRms) {
      fitting = middle;
    } else {
      smoother = middle;
    }
  }
  return fitting;
}

async function bestTrial(inverter: Inverter<TrialMemory>, present: Evaluation, startLogMu: number): Promise<Trial> {
  const { misfit, regulariser, targetRms } = inverter;
  const { unknowns, residuals } = present;
  const derivative = misfit.derivative(residuals.map(() => 1));
  const penalty = regulariser.penaltyAround(unknowns);
  const models = await linearise({ unknowns, residuals, derivative, penalty, damping: 0 });
  // A trial replaces the simulation's sensitivities, so the space must be complete before the first.
  while (models.space.canGrow) await models.space.grow();
  async function trialAt(logMu: number): Promise<Trial> {
    const trial = clearOfBounds(misfit.parameters, await models.unknownsAt(weightOf(logMu)));
    return { ...(await misfit.evaluate(trial)), logMu };
  }

  let best = await trialAt(startLogMu);
  if (best.rms > targetRms) best = await reduceMisfit(trialAt, best, targetRms);
  return best.rms > targetRms ? best : smoothestFitting(trialAt, best, targetRms);
}

export const trialSearch: WeightSearch<TrialMemory> = {
  firstMemory: { logMu: MU_SEARCH.start },
  maxHalvings: 4,
  settledGain: ({ rms }, targetRms) => (rms <= targetRms ? SETTLED_GAIN.roughness : SETTLED_GAIN.misfit),

  async step(inverter, present, earlier): Promise<Step<TrialMemory>> {
    const { regulariser, targetRms } = inverter;
    const { unknowns, logMu } = await bestTrial(inverter, present, earlier.at(-1)!.memory.logMu);
    const isFitted = ({ rms }: Evaluation) => rms <= targetRms;
    const roughness = (at: Evaluation) => regulariser.roughness(at.unknowns);
    const unmetMisfit = (at: Evaluation) => (isFitted(at) ? 0 : at.rms);
    return {
      unknowns,
      weight: weightOf(logMu),
      improves: ({ rms }) => rms <= Math.max(present.rms, targetRms),
      cost: isFitted(present) ? roughness : unmetMisfit,
      isFitted,
      isHeldBack: false,
      memoryAfter: () => ({ logMu }),
    };
  },
};
