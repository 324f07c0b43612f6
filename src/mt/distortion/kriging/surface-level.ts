import { layeredImpedance, type LayeredEarth } from '../../layered/impedance';
import { DEG } from '../../numerics/angles';
import { abs, argDeg } from '../../numerics/complex';
import { significant } from '../../numerics/rounding';
import { minimum, sum } from '../../numerics/statistics';
import {
  FIELD_UNITS_PER_OHM,
  inFirstQuadrant,
  LOG10_RHO_PER_LN_Z,
  MU0,
  type SoundingPoint,
} from '../../tensor/impedance';
import { ASSUMED_RELATIVE_ERROR } from '../../tensor/magnitude';

/** log10 of a resistivity, and its variance. */
export interface Level {
  value: number;
  variance: number;
}

/**
 * The trial earths' top layers, in skin depths at the highest frequency, spaced evenly in the logarithm. A thinner
 * layer acts as distortion itself, and a thicker one as a half-space. The exact limits and the count are judgements.
 */
const THICKNESS = { min: 0.35, max: 4, count: 16 };

/**
 * The trial earths' contrasts, as log10 of the lower resistivity over the upper: `amplitude` × sinh(step / `stepsPerUnit`).
 * That reaches about 170 times either way, in finer steps near no contrast. All are judgements.
 */
const CONTRAST = { stepsEachWay: 15, stepsPerUnit: 8, amplitude: 0.7 };

/** The top of the curve that two layers can be expected to fit. The least count gives a slope; the rest are judgements. */
const BAND = { decades: 0.9, minPoints: 2, maxPoints: 12 };

/**
 * The relative error of describing the ground by two layers, at the highest frequency. It grows with the skin depth,
 * because two layers describe the ground less well the deeper the field reaches. A judgement.
 */
const MODEL_ERROR = 0.01;

/** Level, thickness and contrast. */
const FITTED_PARAMETERS = 3;

/** Frequency ratios are rounded to this many digits, so that stations with nearly one band share their trial responses. */
const RATIO_DIGITS = 3;

/** The frequency at which the skin depth in 1 ohm·m is 1 m, so that a trial earth's metres are skin depths. */
const UNIT_SKIN_DEPTH_HZ = 1 / (Math.PI * MU0);

/** A curve at each frequency of the band: ln √ρₐ, and the phase in radians. Both have the error of ln |Z|. */
interface LogCurve {
  logAmplitudes: number[];
  phases: number[];
}

/** How one trial earth fits a curve. */
interface TrialFit {
  /** ln √ρ of the top layer. */
  level: number;
  chiSquared: number;
}

/** Two-layer earths with a top layer of 1 ohm·m. */
function trialEarths(): LayeredEarth[] {
  const earths: LayeredEarth[] = [];
  for (let i = 0; i < THICKNESS.count; i++) {
    const thickness = THICKNESS.min * (THICKNESS.max / THICKNESS.min) ** (i / (THICKNESS.count - 1));
    for (let step = -CONTRAST.stepsEachWay; step <= CONTRAST.stepsEachWay; step++) {
      const log10Contrast = Math.sinh(step / CONTRAST.stepsPerUnit) * CONTRAST.amplitude;
      earths.push({ resistivities: [1, 10 ** log10Contrast], thicknessesM: [thickness] });
    }
  }
  return earths;
}

/** A trial earth's curve, at frequencies given as fractions of the highest. */
function trialCurve(earth: LayeredEarth, frequencyRatios: readonly number[]): LogCurve {
  const curve: LogCurve = { logAmplitudes: [], phases: [] };
  for (const ratio of frequencyRatios) {
    const z = layeredImpedance(earth, UNIT_SKIN_DEPTH_HZ * ratio);
    const halfSpaceModulus = FIELD_UNITS_PER_OHM * Math.sqrt(2 * ratio);
    curve.logAmplitudes.push(Math.log(abs(z) / halfSpaceModulus));
    curve.phases.push(argDeg(z) * DEG);
  }
  return curve;
}

function topOfCurve(curve: readonly SoundingPoint[]): SoundingPoint[] {
  const usable = curve.filter(inFirstQuadrant);
  if (usable.length === 0) return [];
  const lowestHz = usable[0]!.frequency * 10 ** -BAND.decades;
  return usable.filter((point, i) => i < BAND.minPoints || point.frequency >= lowestHz).slice(0, BAND.maxPoints);
}

/** Moves a trial curve's amplitudes up or down to fit the observed ones best. Its phases have to fit as they are. */
function fitTrial(observed: LogCurve, trial: LogCurve, weights: readonly number[]): TrialFit {
  let totalWeight = 0;
  let sumOfResiduals = 0;
  let sumOfSquares = 0;
  for (let i = 0; i < weights.length; i++) {
    const amplitudeResidual = observed.logAmplitudes[i]! - trial.logAmplitudes[i]!;
    const phaseResidual = observed.phases[i]! - trial.phases[i]!;
    totalWeight += weights[i]!;
    sumOfResiduals += weights[i]! * amplitudeResidual;
    sumOfSquares += weights[i]! * (amplitudeResidual ** 2 + phaseResidual ** 2);
  }
  return { level: sumOfResiduals / totalWeight, chiSquared: sumOfSquares - sumOfResiduals ** 2 / totalWeight };
}

/** The likelihood-weighted mean of the trials' levels. Its variance is their spread, plus the noise in any one of them. */
function averageLevel(fits: readonly TrialFit[], weights: readonly number[]): Level {
  const bestChiSquared = minimum(fits.map(({ chiSquared }) => chiSquared));
  const degreesOfFreedom = Math.max(1, 2 * weights.length - FITTED_PARAMETERS);
  // Where even the best trial fits badly the errors are too small, and are scaled up until it fits.
  const varianceInflation = Math.max(1, bestChiSquared / degreesOfFreedom);

  let totalLikelihood = 0;
  let sumOfLevels = 0;
  let sumOfSquares = 0;
  for (const { level, chiSquared } of fits) {
    const likelihood = Math.exp((bestChiSquared - chiSquared) / (2 * varianceInflation));
    totalLikelihood += likelihood;
    sumOfLevels += likelihood * level;
    sumOfSquares += likelihood * level ** 2;
  }
  const meanLevel = sumOfLevels / totalLikelihood;
  const betweenTrials = Math.max(0, sumOfSquares / totalLikelihood - meanLevel ** 2);
  const withinTrial = varianceInflation / sum(weights);
  return { value: meanLevel * LOG10_RHO_PER_LN_Z, variance: (betweenTrials + withinTrial) * LOG10_RHO_PER_LN_Z ** 2 };
}

/**
 * Estimates the top layer's resistivity as one mode shows it, static shift included; null if no phase is in quadrant.
 *
 * The apparent resistivity at the highest frequency already feels buried bodies, but those also bend the curve and
 * move the phase, which a static shift does not. So the top of the curve is compared with two-layer earths of every
 * thickness and contrast, and the level is the likelihood-weighted mean of what each of them implies.
 *
 * The estimator keeps the trial curves of each band that it has seen, so use one for a whole survey.
 */
export function surfaceLevelEstimator(): (curve: readonly SoundingPoint[]) => Level | null {
  const earths = trialEarths();
  const trialsByBand = new Map<string, LogCurve[]>();

  function trialsAt(frequencyRatios: readonly number[]): LogCurve[] {
    const band = frequencyRatios.join();
    const trials = trialsByBand.get(band) ?? earths.map((earth) => trialCurve(earth, frequencyRatios));
    trialsByBand.set(band, trials);
    return trials;
  }

  return (curve) => {
    const points = topOfCurve(curve);
    if (points.length === 0) return null;
    const frequencyRatios = points.map((point) => significant(point.frequency / points[0]!.frequency, RATIO_DIGITS));
    const weights = points.map((point, i) => {
      const dataVariance = (point.relativeError ?? ASSUMED_RELATIVE_ERROR) ** 2;
      const modelVariance = MODEL_ERROR ** 2 / frequencyRatios[i]!;
      return 1 / (dataVariance + modelVariance);
    });
    const observed: LogCurve = {
      logAmplitudes: points.map((point) => Math.log(point.resistivity) / 2),
      phases: points.map((point) => point.phaseDeg * DEG),
    };
    const fits = trialsAt(frequencyRatios).map((trial) => fitTrial(observed, trial, weights));
    return averageLevel(fits, weights);
  };
}
