/** What makes some distortions less likely than others. The gains are static shifts, and are judged as in a section. */
import type { Distortion } from '../../inversion/parameters';
import { shiftPriorAround, spreadOfShifts } from '../../inversion/priors/shift-prior';
import { dot } from '../../numerics/matrix';
import { SCALE } from './smoothing';

/** Of a squared mixture. A judgement. */
const MIXTURE_WEIGHT = 3;

/** The weight on the shifts suits this spread of their log10. A wider one lowers it, or the model would take them for geology. */
const USUAL_SPREAD = 0.3;

/** The quadratic penalty that stands for the true one near these unknowns, and the inverse of its matrix. */
export function distortionPriorAround(unknowns: Float64Array, distortion: Distortion) {
  const nGains = unknowns.length / 2;
  const gainsOf = (vector: Float64Array) => vector.subarray(0, nGains);
  const mixturesOf = (vector: Float64Array) => vector.subarray(nGains);
  const shifts = shiftPriorAround(gainsOf(unknowns), distortion);
  const gainScale = SCALE / Math.max(1, spreadOfShifts(gainsOf(unknowns), distortion) / USUAL_SPREAD) ** 2;
  const mixtureWeight = SCALE * MIXTURE_WEIGHT;
  const overRoots = (gains: Float64Array) => gains.map((value, i) => value / Math.sqrt(gainScale * shifts.weights[i]!));
  return {
    of: (at: Float64Array) => gainScale * shifts.of(gainsOf(at)) + mixtureWeight * dot(mixturesOf(at), mixturesOf(at)),
    covariance(vector: Float64Array): Float64Array {
      const gains = overRoots(gainsOf(vector));
      shifts.stiffen(gains);
      shifts.stiffen(gains);
      const mixtures = mixturesOf(vector).map((value) => value / mixtureWeight);
      return Float64Array.from([...overRoots(gains), ...mixtures]);
    },
  };
}
