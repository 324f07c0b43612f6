/**
 * The distance of a transmitter that nobody recorded, from its near field. The frequency of the transition gives ρ/r², the
 * level of the near field ρ/r, and the far field the ρ of the cover. The wire is taken to lie abeam, along the dipoles.
 */
import { curveData, floorsOfImpedance } from '../inversion/data';
import { likeliestEarth } from '../layered/likeliest';
import { layeredSimulation } from '../layered/simulation';
import { DEG } from '../numerics/angles';
import { range } from '../numerics/arrays';
import { differences } from '../numerics/cells';
import { median, minimum, robustDeviation, sum } from '../numerics/statistics';
import { wireImpedance } from '../sources/wire';
import { FREQUENCY_TOLERANCE } from '../survey/frequencies';
import type { Wire } from '../survey/station';
import { skinDepthM, type SoundingPoint } from '../tensor/impedance';
import { sourceTopsM, surfaceResistivity } from './source-curve';

export interface DistanceEstimate {
  distanceM: number;
  /** The standard deviation of its log10. */
  errorLog10: number;
  /** The median size of the residuals of the line's typical curve, in errors. */
  misfit: number;
}

/** A usual wire. From three lengths away the length hardly matters. */
export const USUAL_WIRE_M = 1000;

/** The wire as a station has it that lies `alongM` from the middle of the line, with its dipole towards an azimuth. */
export function wireAbeam(distanceM: number, lengthM: number, alongM: number, azimuthDeg: number): Wire {
  const [cos, sin] = [Math.cos(azimuthDeg * DEG), Math.sin(azimuthDeg * DEG)];
  const end = (xM: number) => ({ northM: xM * cos - distanceM * sin, eastM: xM * sin + distanceM * cos });
  return { from: end(-alongM - lengthM / 2), to: end(-alongM + lengthM / 2) };
}

/** Of |Z|: no line is layered to better than this. */
const ERROR_FLOOR = 0.03;

const levelOf = (curve: readonly SoundingPoint[]): number =>
  median(curve.map(({ resistivity }) => Math.log10(resistivity)));

/** Each curve's static shift is its median departure from the others. */
function typicalCurve(curves: readonly (readonly SoundingPoint[])[]) {
  const longest = curves.toSorted((a, b) => b.length - a.length)[0]!;
  const pointsAt = (frequency: number) =>
    curves.map((curve) => curve.find((point) => Math.abs(point.frequency / frequency - 1) <= FREQUENCY_TOLERANCE));
  const rows = longest
    .map(({ frequency }) => ({ frequency, points: pointsAt(frequency) }))
    .filter(({ points }) => points.filter(Boolean).length >= curves.length / 2);
  const rough = rows.map(({ points }) => levelOf(points.filter((point) => point !== undefined)));
  const shifts = curves.map((_, i) =>
    median(rows.flatMap(({ points }, k) => (points[i] ? Math.log10(points[i].resistivity) - rough[k]! : []))),
  );
  const usualShift = median(shifts);
  const curve = rows.map(({ frequency, points }, index): SoundingPoint => {
    const logs = points.flatMap((point, i) => (point ? Math.log10(point.resistivity) - shifts[i]! : []));
    const phasesDeg = points.flatMap((point) => point?.phaseDeg ?? []);
    // Neighbours share a magnetic sensor and its noise, so the scatter does not average out.
    const relativeError = robustDeviation(phasesDeg) * DEG;
    const resistivity = 10 ** (median(logs) + usualShift);
    return { index, frequency, resistivity, phaseDeg: median(phasesDeg), relativeError };
  });
  return { curve, shiftErrorLog10: robustDeviation(shifts) / Math.sqrt(curves.length) };
}

const N_LAYERS = 22;

/** The distances that are tried, in skin depths at the near field's onset. */
const TRIED = { least: 0.25, greatest: 16, count: 19 };

/** What is left on known earths beyond the error of the fit, since a smooth earth stands in for the true one. */
const METHOD_ERROR_LOG10 = 0.05;

/** `alongM` is a typical station's distance from the middle of the line. */
export async function estimateDistance(
  curves: readonly (readonly SoundingPoint[])[],
  { onsetHz, alongM }: { onsetHz: number; alongM: number },
): Promise<DistanceEstimate> {
  const { curve, shiftErrorLog10 } = typicalCurve(curves);
  const data = curveData('', 'xy', curve, floorsOfImpedance(ERROR_FLOOR));
  const resistivity = surfaceResistivity(curve);
  const scaleM = skinDepthM(resistivity, onsetHz);

  const trials = [];
  for (const k of range(TRIED.count)) {
    const distanceM = scaleM * TRIED.least * (TRIED.greatest / TRIED.least) ** (k / (TRIED.count - 1));
    const topsM = sourceTopsM([curve], distanceM, N_LAYERS);
    const impedance = wireImpedance(wireAbeam(distanceM, USUAL_WIRE_M, alongM, 0), 0);
    const simulation = layeredSimulation(data, differences(topsM), impedance);
    const start = new Float64Array(N_LAYERS).fill(Math.log10(resistivity));
    const { objective, residuals } = await likeliestEarth({ simulation, data, topsM, start });
    trials.push({ log10: Math.log10(distanceM), objective, misfit: median(Array.from(residuals, Math.abs)) });
  }

  const least = minimum(trials.map(({ objective }) => objective));
  // A poor fit shows that the errors are larger than they were taken to be.
  const variance = Math.max(1, least / data.length);
  const weights = trials.map(({ objective }) => Math.exp((least - objective) / (2 * variance)));
  const averageOf = (values: number[]) => sum(values, (value, i) => value * weights[i]!) / sum(weights);
  const centre = averageOf(trials.map(({ log10 }) => log10));
  const spread = Math.sqrt(averageOf(trials.map(({ log10 }) => (log10 - centre) ** 2)));
  return {
    distanceM: 10 ** centre,
    // Lengths go as the root of the resistivity, and so of a static shift that all stations share.
    errorLog10: Math.hypot(spread, shiftErrorLog10 / 2, METHOD_ERROR_LOG10),
    misfit: averageOf(trials.map(({ misfit }) => misfit)),
  };
}
