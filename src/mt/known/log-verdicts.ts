/** Whether a log agrees with a model from the soundings alone, and whether one that was drawn to it follows it. */
import { groupBy, range } from '../numerics/arrays';
import { clamp } from '../numerics/rounding';
import { extent, maximum, sum } from '../numerics/statistics';
import { meanLog10Rho, middleM, thicknessM, type LogSample, type PlacedLog } from './logs';
import type { Spot } from './places';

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
