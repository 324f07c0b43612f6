/** How well the level of a whole model is known. */
import { isPresent } from '../numerics/arrays';
import { mean, robustDeviation } from '../numerics/statistics';
import { SHIFT_SIGMAS } from '../posterior/shift-belief';
import { inAxes, shiftsOf } from '../volume/inverse/distortion';
import type { Inversion, SolvedDistortion } from '../model/inversion';

/** Fewer stations cannot show how large their shifts are. */
const MIN_STATIONS = 3;

/** The static shifts of the electric fields that were measured, in the mesh's axes. */
function factorsOf({ matrix, onlyField }: SolvedDistortion, axesDeg: number): number[] {
  const factors = shiftsOf(inAxes(matrix, axesDeg));
  return onlyField ? [factors[onlyField]] : [factors.x, factors.y];
}

/** log10 of each station's static shift, as the mean over its fields. */
function solvedLevels({ shifts = [], distortions = [], meshPlacement }: Inversion): number[] {
  const ofSection = shifts.map(({ te, tm }) => [te, tm].filter(isPresent)).filter((factors) => factors.length > 0);
  const ofVolume = distortions.map((distortion) => factorsOf(distortion, meshPlacement!.rotationDeg));
  return [...ofSection, ...ofVolume].map((factors) => mean(factors.map(Math.log10)));
}

/**
 * In decades. Unless some are measured, the shifts are taken to average 1, which holds only to the standard error of their
 * mean. A wild one hardly counts in that mean, and so hardly here. It is 0 where no shift was solved for.
 */
export function levelErrorOf(inversion: Inversion): number {
  const nMeasured = [...(inversion.shifts ?? []), ...(inversion.distortions ?? [])].filter(
    ({ measured }) => measured?.length,
  ).length;
  if (nMeasured > 0) return SHIFT_SIGMAS.measured / Math.sqrt(nMeasured);
  const levels = solvedLevels(inversion);
  if (levels.length === 0) return 0;
  return (levels.length < MIN_STATIONS ? SHIFT_SIGMAS.assumed : robustDeviation(levels)) / Math.sqrt(levels.length);
}
