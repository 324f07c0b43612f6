import { DEG } from '../numerics/angles';
import { range } from '../numerics/arrays';
import { differences } from '../numerics/cells';
import { choleskyIfDefinite, solveFactored } from '../numerics/cholesky';
import { argDeg, type Complex } from '../numerics/complex';
import { clamp } from '../numerics/rounding';
import { mean, minimum, sum } from '../numerics/statistics';
import { apparentResistivity, depthOfInvestigationM, skinDepthM, type SoundingPoint } from '../tensor/impedance';
import { layeredImpedance, type LayeredEarth } from './impedance';

export interface Occam1DOptions {
  /** Of |Z|. */
  errorFloor: number;
  targetRms: number;
  maxIterations: number;
}

export interface Occam1DResult {
  resistivities: number[];
  rms: number;
  iterations: number;
  predicted: { resistivity: number; phaseDeg: number }[];
}

/** The first layer is the least skin depth over this, so that it is thinner than the data can resolve. A judgement. */
const LAYERS_PER_LEAST_SKIN_DEPTH = 5;

/** The search for the trade-off μ between roughness and misfit, in log10 μ. All are judgements. */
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

/** Bounds on ln ρ, about 10⁻⁴ to 10⁸ ohm·m. They are wider than rocks, and only keep a wild trial model finite. */
const MIN_LN_RHO = -9;
const MAX_LN_RHO = 18;

/** How often a step that makes the fit worse is halved before the inversion stops. A judgement. */
const MAX_STEP_HALVINGS = 4;

/** An iteration has stalled when it keeps this fraction of the misfit, or once that is on target, of the roughness. Judgements. */
const STALLED = { misfitRatio: 0.99, roughnessRatio: 0.98 };

/** Layer tops, spaced evenly in log depth down to the depth of investigation. */
export function layerTopsM(points: readonly SoundingPoint[], nLayers: number): number[] {
  const skinDepthsM = points.map((point) => skinDepthM(point.resistivity, point.frequency));
  const firstM = minimum(skinDepthsM) / LAYERS_PER_LEAST_SKIN_DEPTH;
  const lastM = depthOfInvestigationM(points);
  const belowSurfaceM = range(nLayers - 1).map((i) => firstM * (lastM / firstM) ** (i / (nLayers - 2)));
  return [0, ...belowSurfaceM];
}

export const flooredError = (point: SoundingPoint, floor: number): number => Math.max(point.relativeError ?? 0, floor);

/** What stays fixed during an inversion. */
interface Problem {
  curve: readonly SoundingPoint[];
  /** One over each point's relative error. */
  weights: number[];
  thicknessesM: number[];
}

/** A model of ln ρ by layer, its misfit, and the trade-off that gave it. */
interface Trial {
  model: Float64Array;
  rms: number;
  logMu: number;
}

type TrialAt = (logMu: number) => Trial;

function earthOf(problem: Problem, model: Float64Array): LayeredEarth {
  return { resistivities: model.map(Math.exp), thicknessesM: problem.thicknessesM };
}

/** Observed less predicted, in standard deviations: of ln |Z|, and of the phase. */
function weightedResiduals(point: SoundingPoint, weight: number, predicted: Complex): [number, number] {
  const amplitude = (weight * Math.log(point.resistivity / apparentResistivity(predicted, point.frequency))) / 2;
  const phase = weight * (point.phaseDeg - argDeg(predicted)) * DEG;
  return [amplitude, phase];
}

function evaluate(problem: Problem, model: Float64Array, logMu: number): Trial {
  const earth = earthOf(problem, model);
  let chiSquared = 0;
  for (const [i, point] of problem.curve.entries()) {
    const predicted = layeredImpedance(earth, point.frequency);
    const [amplitude, phase] = weightedResiduals(point, problem.weights[i]!, predicted);
    chiSquared += amplitude ** 2 + phase ** 2;
  }
  return { model, rms: Math.sqrt(chiSquared / (2 * problem.curve.length)), logMu };
}

/** ‖R m‖², where R takes first differences. */
function roughness(model: Float64Array): number {
  return sum(differences([...model]), (step) => step ** 2);
}

/** JᵀJ (its lower triangle) and Jᵀ(r + J m₀) about a model m₀, where J and r are the weighted Jacobian and residuals. */
function normalEquations(problem: Problem, model: Float64Array): { matrix: Float64Array; rightSide: Float64Array } {
  const n = model.length;
  const earth = earthOf(problem, model);
  const matrix = new Float64Array(n * n);
  const rightSide = new Float64Array(n);
  const sensitivity = new Float64Array(2 * n);
  const jacobianRow = new Float64Array(n);

  for (const [i, point] of problem.curve.entries()) {
    const weight = problem.weights[i]!;
    const predicted = layeredImpedance(earth, point.frequency, sensitivity);
    const residuals = weightedResiduals(point, weight, predicted);
    // The real part of ln Z is the amplitude, and the imaginary part is the phase.
    for (const part of [0, 1] as const) {
      let datum = residuals[part];
      for (let j = 0; j < n; j++) {
        jacobianRow[j] = weight * sensitivity[2 * j + part]!;
        datum += jacobianRow[j]! * model[j]!;
      }
      for (let j = 0; j < n; j++) {
        rightSide[j]! += jacobianRow[j]! * datum;
        for (let k = 0; k <= j; k++) matrix[j * n + k]! += jacobianRow[j]! * jacobianRow[k]!;
      }
    }
  }
  return { matrix, rightSide };
}

/** Adds μ RᵀR to the lower triangle of an n × n matrix. */
function addRoughnessPenalty(matrix: Float64Array, n: number, mu: number): void {
  for (let j = 1; j < n; j++) {
    matrix[j * n + j]! += mu;
    matrix[(j - 1) * n + j - 1]! += mu;
    matrix[j * n + j - 1]! -= mu;
  }
}

/** Linearises about a model m₀, and gives the solution of (μ RᵀR + JᵀJ) m = Jᵀ(r + J m₀) for any μ. */
function linearise(problem: Problem, model: Float64Array): TrialAt {
  const n = model.length;
  const { matrix, rightSide } = normalEquations(problem, model);
  return (logMu) => {
    const system = matrix.slice();
    addRoughnessPenalty(system, n, 10 ** logMu);
    const factor = choleskyIfDefinite(system, n);
    // So small a μ leaves the system singular. The search turns back from a trial with this misfit.
    if (!factor) return { ...evaluate(problem, model, logMu), rms: Infinity };
    const solution = solveFactored(factor, rightSide);
    const bounded = solution.map((lnRho) => clamp(lnRho, MIN_LN_RHO, MAX_LN_RHO));
    return evaluate(problem, bounded, logMu);
  };
}

/** Steps μ one way for as long as the misfit falls and is above the target. */
function descend(trialAt: TrialAt, start: Trial, step: number, targetRms: number): Trial {
  let best = start;
  do {
    const next = trialAt(best.logMu + step);
    const improves = next.rms < best.rms * MU_SEARCH.requiredMisfitRatio;
    if (!improves) break;
    best = next;
  } while (best.rms > targetRms && Math.abs(best.logMu) <= MU_SEARCH.limit);
  return best;
}

/** Occam's first phase: tries smaller μ for a better fit, and larger μ if that does not help. */
function reduceMisfit(trialAt: TrialAt, start: Trial, targetRms: number): Trial {
  const rougher = descend(trialAt, start, -MU_SEARCH.step, targetRms);
  if (rougher !== start) return rougher;
  return descend(trialAt, start, MU_SEARCH.step, targetRms);
}

/** Occam's second phase: from a model that fits, finds the largest μ whose model still does. */
function smoothestFitting(trialAt: TrialAt, start: Trial, targetRms: number): Trial {
  let fitting = start;
  let smoother = trialAt(fitting.logMu + MU_SEARCH.step);
  while (smoother.rms <= targetRms && smoother.logMu < MU_SEARCH.limit) {
    fitting = smoother;
    smoother = trialAt(fitting.logMu + MU_SEARCH.step);
  }
  for (let i = 0; i < MU_SEARCH.maxBisections; i++) {
    const bracketsTarget = smoother.rms > targetRms && fitting.rms < MU_SEARCH.closeEnoughRatio * targetRms;
    if (!bracketsTarget) break;
    const middle = trialAt((fitting.logMu + smoother.logMu) / 2);
    if (middle.rms <= targetRms) {
      fitting = middle;
    } else {
      smoother = middle;
    }
  }
  return fitting;
}

/** The largest trade-off μ whose model reaches the target, or else the one with the least misfit. */
function searchMu(trialAt: TrialAt, startLogMu: number, targetRms: number): Trial {
  let best = trialAt(startLogMu);
  if (best.rms > targetRms) best = reduceMisfit(trialAt, best, targetRms);
  if (best.rms > targetRms) return best;
  return smoothestFitting(trialAt, best, targetRms);
}

/** One Occam iteration; null if no step helps. */
function iterate(problem: Problem, current: Trial, targetRms: number): Trial | null {
  const worstAcceptableRms = Math.max(current.rms, targetRms);
  let next = searchMu(linearise(problem, current.model), current.logMu, targetRms);
  // Where the problem is far from linear a full step overshoots, so it is halved until it helps.
  for (let halvings = 0; halvings < MAX_STEP_HALVINGS && next.rms > worstAcceptableRms; halvings++) {
    const halfway = next.model.map((lnRho, j) => (lnRho + current.model[j]!) / 2);
    next = evaluate(problem, halfway, next.logMu);
  }
  return next.rms > worstAcceptableRms ? null : next;
}

function hasStalled(before: Trial, after: Trial, targetRms: number): boolean {
  if (before.rms <= targetRms) return roughness(after.model) >= STALLED.roughnessRatio * roughness(before.model);
  return after.rms > Math.max(targetRms, STALLED.misfitRatio * before.rms);
}

/**
 * The smoothest layered earth that fits a sounding to the target misfit (Constable, Parker and Constable 1987,
 * Geophysics 52, 289). The data are ln|Z| and phase in radians, which share one error; the model is ln ρ.
 */
export function invertOccam1D(
  curve: readonly SoundingPoint[],
  topsM: readonly number[],
  { errorFloor, targetRms, maxIterations }: Occam1DOptions,
): Occam1DResult {
  const problem: Problem = {
    curve,
    weights: curve.map((point) => 1 / flooredError(point, errorFloor)),
    thicknessesM: differences(topsM),
  };
  const meanLnRho = mean(curve.map((point) => Math.log(point.resistivity)));
  const halfSpace = new Float64Array(topsM.length).fill(meanLnRho);

  let current = evaluate(problem, halfSpace, MU_SEARCH.start);
  let iterations = 0;
  while (iterations < maxIterations) {
    const next = iterate(problem, current, targetRms);
    if (!next) break;
    const stalled = hasStalled(current, next, targetRms);
    current = next;
    iterations++;
    if (stalled) break;
  }

  const earth = earthOf(problem, current.model);
  const predicted = curve.map(({ frequency }) => {
    const z = layeredImpedance(earth, frequency);
    return { resistivity: apparentResistivity(z, frequency), phaseDeg: argDeg(z) };
  });
  return { resistivities: Array.from(earth.resistivities), rms: current.rms, iterations, predicted };
}
