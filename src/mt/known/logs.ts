/** A borehole's resistivities in a model's axes, and whether they agree with what the soundings alone give. */
import type { HoleTrace } from '../model/inversion';
import { DEG } from '../numerics/angles';
import { groupBy, range } from '../numerics/arrays';
import { clamp } from '../numerics/rounding';
import { extent, maximum, sum } from '../numerics/statistics';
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

/** A model as a log is held against it. */
export interface SeenModel {
  log10RhoAt: (spot: Spot, depthM: number) => number;
  seenToM: number;
}

/** A smooth model may have a feature this many times too deep or too shallow, through its blur and its static shift. */
const DEPTH_FACTORS = [1 / 1.4, 1 / 1.2, 1, 1.2, 1.4];

/** The log is compared down to so many depths, each this many times above the last. Its top few metres are not resolved. */
const COMPARED = { nDepths: 7, step: 1.4 };

/** Beyond this factor in conductance, a log is at odds with the soundings. A judgement. */
export const ODD_FACTOR = 3;

/**
 * The conductance of the log over a model's, from the log's top to the depth at which they differ most. It is 1 where some
 * stretching of the model makes them agree, and null for a log that lies below what is seen.
 */
function conductanceRatio({ samples: all }: PlacedLog, { log10RhoAt, seenToM }: SeenModel): number | null {
  const samples = all.filter((one) => middleM(one) <= seenToM);
  const deepestM = maximum(samples.map(({ baseM }) => baseM));
  const stretches = range(COMPARED.nDepths)
    .map((k) => samples.filter(({ baseM }) => baseM <= deepestM / COMPARED.step ** k))
    .filter((above) => above.length > 0);
  const excesses = stretches.map((above) => {
    const ofModel = DEPTH_FACTORS.map((factor) => meanLog10Rho(above, (one) => log10RhoAt(one, factor * middleM(one))));
    const ofLog = meanLog10Rho(above);
    return clamp(ofLog, ...extent(ofModel)) - ofLog;
  });
  const worst = excesses.toSorted((a, b) => Math.abs(b) - Math.abs(a))[0];
  return worst === undefined ? null : 10 ** worst;
}

/** What was made of one log. */
export interface LogVerdict {
  borehole: string;
  conductanceRatio: number | null;
  used: boolean;
}

/** A log that is at odds with a model from the soundings alone is not used. */
export function judgeLog(log: PlacedLog, model: SeenModel): LogVerdict {
  const ratio = conductanceRatio(log, model);
  const used = ratio === null || Math.max(ratio, 1 / ratio) <= ODD_FACTOR;
  return { borehole: log.name, conductanceRatio: ratio, used };
}

/** A log that lies further beside a model than this, in station spacings, need not be followed. */
const MAX_FOLLOWED_ASIDE = 0.25;

/** A stretch whose conductances differ by less than this share of all that lies above hardly shows in the soundings. */
const LEAST_SHARE_MISSED = 0.15;

/** From the top down. The base of each is `COMPARED.step` times as deep as its top. */
export function stretchesOf(samples: readonly LogSample[]): LogSample[][] {
  return [...groupBy(samples, (one) => Math.floor(Math.log(middleM(one)) / Math.log(COMPARED.step))).values()];
}

/** Whether a model that was drawn to a log has come near it, in every stretch that bears on the soundings. */
export function isFollowed({ samples, aside }: PlacedLog, { log10RhoAt, seenToM }: SeenModel): boolean {
  if (aside > MAX_FOLLOWED_ASIDE) return true;
  let aboveS = 0;
  for (const stretch of stretchesOf(samples.filter((one) => middleM(one) <= seenToM))) {
    const loggedS = sum(stretch, (one) => thicknessM(one) / 10 ** one.log10Rho);
    const modelledS = sum(stretch, (one) => thicknessM(one) / 10 ** log10RhoAt(one, middleM(one)));
    const [lessS, moreS] = extent([loggedS, modelledS]);
    const isResolved = middleM(stretch[0]!) >= samples.at(-1)!.baseM / COMPARED.step ** COMPARED.nDepths;
    aboveS += moreS;
    if (isResolved && moreS > ODD_FACTOR * lessS && moreS - lessS > LEAST_SHARE_MISSED * aboveS) return false;
  }
  return true;
}
