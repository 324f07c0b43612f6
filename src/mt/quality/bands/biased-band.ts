/** Runs of values that leave the curve together. Each agrees with the next, so none is an outlier. */
import { pairs } from 'd3-array';
import { indicesWhere, range, runsWhere } from '../../numerics/arrays';
import type { SoundingPoint } from '../../tensor/impedance';
import { degrees, factor, hertz } from '../flag';
import { departuresFromBridge, type Departure } from './bridge';
import { decadesBetween, stepSigmas, withUsualScatter, type BandFault } from './steps';

/** Lightning gives little signal from 1 to 5 kHz (Garcia and Jones 2002, Geophysics 67, 448). The bias spreads a little lower. */
const AUDIO_DEAD_BAND = { highestHz: 5000, lowestHz: 700 };

/** A flank is the curve within this many decades of a band: enough for a median, and little enough to be straight. */
const FLANK_DECADES = 0.35;

/** Distances from the bridge, in ln Z. All are judgements. */
const BIAS = {
  /** A factor of 2 in resistivity, or 20° of phase. Layered earths seldom come near it. */
  clear: Math.LN2 / 2,
  /** Noise alone goes this far about once in 3,000 values. */
  minSigmas: 4,
  /** A factor of 1.4, or 10°. A biased run takes in the values beside it that are this far off. */
  adjoining: Math.LN2 / 4,
};

/** A step must pass a layered earth's limit by this many standard deviations. Many are tried, so it is more than 3. */
const MIN_STEP_SIGMAS = 4;

/** A run between two steps. All are judgements. */
const EXCURSION = {
  /** Fewer values are left to the test for outliers. */
  minPoints: 3,
  /** A bridge over a wider band says little. */
  maxDecades: 1.2,
};

export interface DeadBand {
  findings: BandFault[];
  /** Whether no layered earth joins the band to either flank. If one does, the band may be real and the other flank bad. */
  isProven: boolean;
}

const NO_DEAD_BAND: DeadBand = { findings: [], isProven: false };

interface Flanked {
  above: SoundingPoint[];
  inside: SoundingPoint[];
  below: SoundingPoint[];
}

const isClear = ({ distance, sigmas }: Departure): boolean => distance > BIAS.clear && sigmas > BIAS.minSigmas;

/** `curve[first]` to `curve[last]`, with the curve on each side. Null where that is missing. */
function withFlanks(curve: readonly SoundingPoint[], first: number, last: number): Flanked | null {
  const before = curve[first - 1];
  const after = curve[last + 1];
  if (!before || !after) return null;
  return {
    above: curve.slice(0, first).filter((point) => decadesBetween(point, before) <= FLANK_DECADES),
    inside: curve.slice(first, last + 1),
    below: curve.slice(last + 1).filter((point) => decadesBetween(point, after) <= FLANK_DECADES),
  };
}

/** Whether any two points are further apart than a layered earth allows. The phases between them set the limit. */
function hasImpossibleStep(points: readonly SoundingPoint[]): boolean {
  return points.some((_, first) =>
    range(first + 1, points.length).some((last) => stepSigmas(points.slice(first, last + 1)) > MIN_STEP_SIGMAS),
  );
}

function findingsOf(biased: readonly Departure[], band: readonly Departure[]): BandFault[] {
  return biased.map(({ point, resistivityRatio, phaseDeg, sigmas }) => {
    const where = `${hertz(band.at(-1)!.point.frequency)} to ${hertz(band[0]!.point.frequency)}`;
    const offset = `resistivity ${factor(resistivityRatio)} and phase ${degrees(phaseDeg)}`;
    return { index: point.index, evidence: `${offset} (${sigmas.toFixed(0)} σ) off the curve that bridges ${where}` };
  });
}

/** The values of the audio dead band that lie off the curve through the frequencies on both sides of it. */
export function audioDeadBand(curve: readonly SoundingPoint[]): DeadBand {
  const { highestHz, lowestHz } = AUDIO_DEAD_BAND;
  const inBand = indicesWhere(curve, ({ frequency }) => frequency <= highestHz && frequency >= lowestHz);
  const flanked = inBand.length > 0 && withFlanks(withUsualScatter(curve), inBand[0]!, inBand.at(-1)!);
  if (!flanked) return NO_DEAD_BAND;

  const { above, inside, below } = flanked;
  const band = departuresFromBridge(above, inside, below);
  const runs = runsWhere(band, ({ distance }) => distance > BIAS.adjoining);
  const biased = runs.filter((run) => run.some(isClear));
  // Lone values are left to the test for outliers.
  if (biased.every((run) => run.length === 1)) return NO_DEAD_BAND;
  const isProven = hasImpossibleStep([...above, ...inside]) && hasImpossibleStep([...inside, ...below]);
  return { findings: findingsOf(biased.flat(), band), isProven };
}

/** The runs, anywhere on a despiked curve, that one impossible step leads into and the next leads out of. */
export function excursions(curve: readonly SoundingPoint[]): BandFault[] {
  const steps = indicesWhere(curve, (point, k) => k > 0 && stepSigmas([curve[k - 1]!, point]) > MIN_STEP_SIGMAS);
  return pairs(steps).flatMap(([first, end]) => {
    const { above, inside, below } = withFlanks(curve, first, end - 1)!;
    const isWide = decadesBetween(inside[0]!, inside.at(-1)!) > EXCURSION.maxDecades;
    if (isWide || inside.length < EXCURSION.minPoints) return [];
    const band = departuresFromBridge(above, inside, below);
    const biased = band.filter(isClear);
    return biased.length > band.length / 2 ? findingsOf(biased, band) : [];
  });
}
