/** A borehole's resistivities in a model's axes. */
import type { HoleTrace } from '../model/inversion';
import { DEG } from '../numerics/angles';
import { sum } from '../numerics/statistics';
import type { Borehole } from '../views/overlays';
import type { Places, Spot } from './places';

/** A short stretch of a hole. Its depths are below the ground. */
export interface LogSample extends Spot {
  topM: number;
  baseM: number;
  log10Rho: number;
}

export interface PlacedLog {
  name: string;
  /** How far beside the model it lies, in station spacings. */
  aside: number;
  /** From the top down. */
  samples: LogSample[];
}

/** A sample is no longer than this share of the length of the hole above it, or else than a metre. */
const SAMPLE = { share: 0.02, leastM: 1 };

export const hasLog = ({ intervals }: Borehole): boolean => intervals.some(({ resistivity }) => resistivity !== null);

/** Null for a hole that is out of reach, or has no resistivities. It starts on the model's ground. */
export function placeLog(hole: Borehole, places: Places): PlacedLog | null {
  const { name, site, direction, intervals } = hole;
  const collar = hasLog(hole) ? places.of(site, name) : null;
  if (!collar) return null;
  const { azimuthDeg, dipDeg } = direction ?? { azimuthDeg: 0, dipDeg: 90 };
  const step = places.stepTowards(azimuthDeg);

  function sampleBetween(fromM: number, toM: number, resistivity: number): LogSample {
    const levelM = ((fromM + toM) / 2) * Math.cos(dipDeg * DEG);
    const spot = { xM: collar!.xM + levelM * step.xM, yM: collar!.yM + levelM * step.yM };
    const riseM = (places.elevationAt(spot) ?? 0) - (places.elevationAt(collar!) ?? 0);
    const depthAt = (alongM: number) => Math.max(0, riseM + alongM * Math.sin(dipDeg * DEG));
    return { ...spot, topM: depthAt(fromM), baseM: depthAt(toM), log10Rho: Math.log10(resistivity) };
  }

  const samples: LogSample[] = [];
  for (const { fromM, toM, resistivity } of intervals.toSorted((a, b) => a.fromM - b.fromM)) {
    if (resistivity === null) continue;
    for (let atM = fromM; atM < toM;) {
      const nextM = Math.min(toM, atM + Math.max(SAMPLE.leastM, SAMPLE.share * atM));
      samples.push(sampleBetween(atM, nextM, resistivity));
      atM = nextM;
    }
  }
  return { name, aside: collar.asideM / places.spacingM, samples: samples.filter((one) => thicknessM(one) > 0) };
}

/** A hole as it is drawn, whether or not it has resistivities. Null if it is out of reach. */
export function traceOf({ name, site, direction, intervals }: Borehole, places: Places): HoleTrace | null {
  const collar = places.of(site, name);
  if (!collar) return null;
  const { azimuthDeg, dipDeg } = direction ?? { azimuthDeg: 0, dipDeg: 90 };
  const { xM, yM } = places.stepTowards(azimuthDeg);
  const level = Math.cos(dipDeg * DEG);
  const perMetre = { xM: level * xM, yM: level * yM, depthM: Math.sin(dipDeg * DEG) };
  const stretches = intervals.map(({ fromM, toM, resistivity }) => ({ fromM, toM, resistivity }));
  return { name, xM: collar.xM, yM: collar.yM, perMetre, stretches };
}

export const thicknessM = ({ topM, baseM }: LogSample): number => baseM - topM;

export const middleM = ({ topM, baseM }: LogSample): number => (topM + baseM) / 2;

/** Thin beds act on MT through their mean conductivity. */
export function meanLog10Rho(samples: readonly LogSample[], valueOf = (sample: LogSample) => sample.log10Rho): number {
  return -Math.log10(sum(samples, (one) => thicknessM(one) / 10 ** valueOf(one)) / sum(samples, thicknessM));
}
