import { COMPONENTS, isScalar, MODES, type Mode, type Station } from '../survey/station';
import { averageCurve, soundingCurve } from '../tensor/impedance';
import { isAtSea, strayPhases, suitsSource } from '../tensor/quadrant';
import { inConstantAxes } from '../tensor/rotation';
import { inconsistentPoints, isOutOfQuadrant } from './curve-shape';
import {
  degrees,
  applyMasks,
  isMasking,
  nearFieldHzOf,
  valueKey,
  valuesOf,
  wholeStationFlag,
  type Flag,
  type FlagReason,
} from './flag';
import { highErrorFlags, noisyBandFlags } from './large-errors';
import { isJunk } from './noise';
import { checkCurve } from './outliers';
import { flipDipoles, reversedModes } from './polarity';
import { curvePoints } from './smooth-curve';

export interface FlagOptions {
  outlierThreshold: number;
  maxRelativeError?: number;
  /** The reasons that mask a value. */
  mask: readonly FlagReason[];
}

/** The most specific reasons first. */
const PRECEDENCE: readonly FlagReason[] = [
  'near_field',
  'transition_zone',
  'dead_band',
  'high_error',
  'cultural_near_field',
  'outlier',
  'phase_out_of_quadrant',
  'suspect_near_field',
  'off_curve',
  'anomalous_phase',
];

const NEAR_FIELDS: readonly FlagReason[] = ['near_field', 'cultural_near_field', 'suspect_near_field'];

/** Leaves out each flag that says nothing new. A flag that masks comes first, so that one which does not cannot hide it. */
function withoutRepeats(station: Station, flags: readonly Flag[], mask: readonly FlagReason[]): Flag[] {
  const rank = (flag: Flag) => PRECEDENCE.indexOf(flag.reason) + (isMasking(flag, mask) ? 0 : PRECEDENCE.length);
  const flagged = new Set<string>();
  const distinct: Flag[] = [];
  for (const flag of flags.toSorted((a, b) => rank(a) - rank(b))) {
    const keys = valuesOf(station, flag).map(({ index, component }) => valueKey(index, component));
    if (keys.every((key) => flagged.has(key))) continue;
    for (const key of keys) flagged.add(key);
    distinct.push(flag);
  }
  return distinct;
}

function reversalFlags(reversed: readonly Mode[]): Flag[] {
  if (reversed.length === 0) return [];
  const component = reversed.length === 1 ? reversed[0]! : null;
  const evidence = `most phases of ${reversed.join(' and ')} are in the opposite quadrant`;
  return [{ index: null, component, reason: 'reversed_polarity', evidence }];
}

/**
 * A transmitter's curve bends more sharply than a plane wave's can, so its threshold is higher. Its notch, which lies
 * between these multiples of the transition's top, looks like a spike. There only the fit of layers can tell the two apart.
 */
const TRANSMITTED = { thresholdFactor: 1.5, notchFrom: 0.2, notchTo: 4.5 };

function withoutNotch(station: Station, outliers: readonly Flag[], bandFlags: readonly Flag[]): Flag[] {
  const topHz = nearFieldHzOf(station, bandFlags) ?? 0;
  const isInNotch = (frequency: number) =>
    frequency >= TRANSMITTED.notchFrom * topHz && frequency <= TRANSMITTED.notchTo * topHz;
  return outliers.filter(({ index }) => !isInNotch(station.frequencies[index!]!));
}

function outlierFlags(station: Station, usualThreshold: number): Flag[] {
  const threshold = usualThreshold * (station.transmitter ? TRANSMITTED.thresholdFactor : 1);
  const pointsOf = curvePoints(inConstantAxes(station));
  return COMPONENTS.flatMap((component) => {
    const check = checkCurve(pointsOf(component), threshold);
    if (!check) return [];
    return check.outliers.map(({ index }, k): Flag => {
      const evidence = `${check.scores[k]!.toFixed(1)} σ off the curve through its neighbours`;
      return { index, component, reason: 'outlier', evidence };
    });
  });
}

/** A near field leads a phase out of its quadrant as smoothly as the earth does, so where one shows, none is believed. */
function quadrantFlags(station: Station, mode: Mode, bandFlags: readonly Flag[]): Flag[] {
  const strays = strayPhases(station, mode);
  const hasNearField = !isAtSea(station) && bandFlags.some(({ reason }) => NEAR_FIELDS.includes(reason));
  const modelled = new Set(bandFlags.filter(({ isModelled }) => isModelled).map(({ index }) => index));
  return soundingCurve(station, mode)
    .filter((point) => isOutOfQuadrant(point) && !(modelled.has(point.index) && suitsSource(point)))
    .map(({ index, phaseDeg }) => {
      const reason = hasNearField || strays.has(index) ? 'phase_out_of_quadrant' : 'anomalous_phase';
      return { index, component: mode, reason, evidence: `phase ${degrees(phaseDeg)}` };
    });
}

/** With one mode, nothing could bear out the few values of such a curve that happen to lie inside the quadrant. */
function strayCurveFlags(station: Station): Flag[] {
  if (!isScalar(station) || isAtSea(station)) return [];
  const { curve } = averageCurve(station);
  const nOutside = curve.filter((point) => !suitsSource(point)).length;
  if (nOutside <= curve.length / 2) return [];
  const evidence = `${nOutside} of its ${curve.length} phases lie far outside the quadrant, and no reversed wire explains it`;
  return [wholeStationFlag('phase_out_of_quadrant', evidence)];
}

function inconsistencyFlags(station: Station, mode: Mode): Flag[] {
  return inconsistentPoints(soundingCurve(station, mode)).map(({ index, phaseDeg, expectedDeg }) => {
    const evidence = `phase ${degrees(phaseDeg)}, where the resistivity's slope implies ${degrees(expectedDeg)}`;
    return { index, component: mode, reason: 'rho_phase_inconsistent', evidence };
  });
}

/** Everything wrong with one station's values, given its flags from `flagBands`. */
export function flagStation(station: Station, bandFlags: readonly Flag[], options: FlagOptions): Flag[] {
  if (isJunk(station)) return [wholeStationFlag('junk_station', 'every mode jumps at random between frequencies')];

  // Phases are judged with the polarity put right, or a reversed mode would fail at every frequency.
  const reversed = reversedModes(station);
  const corrected = flipDipoles(station, reversed);

  // Next to a biased band, it is the good values that would look like outliers.
  const biased = bandFlags.filter(({ reason }) => reason === 'dead_band' && options.mask.includes(reason));
  const candidates = [
    ...strayCurveFlags(corrected),
    ...noisyBandFlags(station),
    ...bandFlags,
    ...highErrorFlags(station, options.maxRelativeError),
    ...withoutNotch(station, outlierFlags(applyMasks(station, biased), options.outlierThreshold), bandFlags),
    ...MODES.flatMap((mode) => quadrantFlags(corrected, mode, bandFlags)),
  ];
  const found = withoutRepeats(station, candidates, options.mask);

  const unflagged = applyMasks(corrected, found);
  return [...reversalFlags(reversed), ...found, ...MODES.flatMap((mode) => inconsistencyFlags(unflagged, mode))];
}
