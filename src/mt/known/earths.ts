/**
 * What is known near a station, brought to bear on its sampled earths. Each earth is tried with further static shifts, and all
 * are drawn again by how well they agree with it (sampling–importance–resampling: Rubin 1988).
 */
import { bisectRight, cumsum } from 'd3-array';
import { randomNormal } from 'd3-random';
import { range } from '../numerics/arrays';
import { randomNamed } from '../numerics/random';
import { maximum, median, populationDeviation, sum } from '../numerics/statistics';
import { log10RhoAt, withoutShift, type Layers } from '../posterior/layers';
import { earthsOf, packed, shiftDrawer, type ShiftedEarth, type StationPosterior } from '../posterior/posterior';
import { interfacesOf, percentilesAt, sensedBy } from '../posterior/summary';
import { checked, isNothing, unfollowedLogs, without, type Known, type Verdicts } from './known';
import { stretchesOf, type SeenModel } from './log-verdicts';
import { meanLog10Rho, middleM, type PlacedLog } from './logs';
import { AT_STATION } from './places';

const SHIFTS_PER_EARTH = 10;

/** A log gives log10 ρ to `error`, in each of its stretches. Judgements. */
const LOG = { error: 0.15, degreesOfFreedom: 4 };

/** Of ln depth: at the station itself, and its growth with each station spacing from it. Judgements. */
const DEPTH_ERROR = { own: 0.03, perSpacing: 0.5 };

/** The likelihood of an earth that has no interface at a horizon. Not every horizon is a change of resistivity. */
const WITHOUT_INTERFACE = 0.02;

/** What is known is weakened until the weights leave this many earths, as fewer could give no 90 % range. */
const LEAST_EFFECTIVE_EARTHS = 100;
const WEAKENING = 0.8;

const depthErrorAt = (aside: number): number => Math.hypot(DEPTH_ERROR.own, DEPTH_ERROR.perSpacing * aside);

/** The logarithm of one. */
type Likelihood = (earth: Layers) => number;

function likelihoodOfLog({ samples, aside }: PlacedLog, seenM: [number, number], normal: () => number): Likelihood {
  const seen = samples.filter((one) => middleM(one) >= seenM[0] && middleM(one) <= seenM[1]);
  const stretches = stretchesOf(seen);
  const logged = stretches.map((stretch) => meanLog10Rho(stretch));
  const { error, degreesOfFreedom } = LOG;
  return (earth) => {
    const factor = Math.exp(depthErrorAt(aside) * normal());
    return sum(stretches, (stretch, i) => {
      const miss = meanLog10Rho(stretch, (one) => log10RhoAt(earth, factor * middleM(one))) - logged[i]!;
      return (-(degreesOfFreedom + 1) / 2) * Math.log1p((miss / error) ** 2 / degreesOfFreedom);
    });
  };
}

function likelihoodOfHorizon({ depthM, aside }: { depthM: number; aside: number }): Likelihood {
  const nearness = (atM: number) => Math.exp(-((Math.log(atM / depthM) / depthErrorAt(aside)) ** 2) / 2);
  return (earth) => Math.log(Math.max(WITHOUT_INTERFACE, ...interfacesOf(earth).map(nearness)));
}

function weightsOf(likelihoods: readonly number[]): number[] {
  const greatest = maximum(likelihoods);
  for (let power = 1; ; power *= WEAKENING) {
    const weights = likelihoods.map((one) => Math.exp(power * (one - greatest)));
    const nEffective = sum(weights) ** 2 / sum(weights, (weight) => weight ** 2);
    if (nEffective >= LEAST_EFFECTIVE_EARTHS) return weights;
  }
}

function drawnAgain(posterior: StationPosterior, { logs, surfaces }: Known): StationPosterior {
  const random = randomNamed(`known ${posterior.station}`);
  const drawShift = shiftDrawer(posterior.shift, random);
  const earths = earthsOf(posterior);
  const tried = earths.flatMap((earth) =>
    range(SHIFTS_PER_EARTH).map((): ShiftedEarth => {
      const log10Shift = drawShift();
      return { ...withoutShift(earth, log10Shift - earth.log10Shift), log10Shift };
    }),
  );
  const { resolvedFromM, seenToM } = sensedBy(posterior);
  const normal = randomNormal.source(random)();
  const likelihoods = [
    ...logs.map((log) => likelihoodOfLog(log, [resolvedFromM, seenToM], normal)),
    ...surfaces
      .flatMap((surface) => surface.at(AT_STATION) ?? [])
      .filter(({ depthM }) => depthM > 0)
      .map(likelihoodOfHorizon),
  ];
  const soFar = cumsum(weightsOf(tried.map((earth) => sum(likelihoods, (likelihood) => likelihood(earth)))));
  const drawn = earths.map((_, i) => tried[bisectRight(soFar, ((i + 1 / 2) / earths.length) * soFar.at(-1)!)]!);
  const shifts = drawn.map(({ log10Shift }) => log10Shift);
  const shift = { centre: median(shifts), sigma: populationDeviation(shifts), source: 'known' } as const;
  return { ...posterior, earths: packed(drawn), shift };
}

function medianOf(posterior: StationPosterior): SeenModel {
  const earths = earthsOf(posterior);
  return { log10RhoAt: (_, depthM) => percentilesAt(earths, depthM).p50, seenToM: sensedBy(posterior).seenToM };
}

/** Even when drawn to a horizon, fewer than this share of the earths may have an interface within so many errors of it. */
const UNFOLLOWED = { share: 0.5, nErrors: 3 };

function unfollowedHorizons({ surfaces }: Known, posterior: StationPosterior) {
  const earths = earthsOf(posterior);
  return surfaces.filter((surface) => {
    const place = surface.at(AT_STATION);
    if (!place) return false;
    const isNear = (atM: number) =>
      Math.abs(Math.log(atM / place.depthM)) <= UNFOLLOWED.nErrors * depthErrorAt(place.aside);
    return earths.filter((earth) => interfacesOf(earth).some(isNear)).length < UNFOLLOWED.share * earths.length;
  });
}

/** What the earths cannot follow is left out, or it would only narrow a range that does not hold it. */
export function constrainEarths(
  alone: StationPosterior,
  placed: Known,
): { posterior: StationPosterior; verdicts: Verdicts } {
  if (isNothing(placed)) return { posterior: alone, verdicts: { logs: [], horizons: [], oddHorizons: [] } };
  const drawnTo = (known: Known) => (isNothing(known) ? alone : drawnAgain(alone, known));
  const first = checked(placed, medianOf(alone));
  const tried = drawnTo(first.known);
  const odd = { logs: unfollowedLogs(first.known, medianOf(tried)), surfaces: unfollowedHorizons(first.known, tried) };
  const { known, verdicts } = without(first, odd);
  return { posterior: isNothing(odd) ? tried : drawnTo(known), verdicts };
}
