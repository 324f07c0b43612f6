import { COMPONENTS, MODES, type Mode, type Station } from '../survey/station';
import { soundingCurve } from '../tensor/impedance';
import { isAtSea, strayPhases } from '../tensor/quadrant';
import { inConstantAxes } from '../tensor/rotation';
import { inconsistentPoints, isOutOfQuadrant } from './curve-shape';
import { degrees, applyMasks, valueKey, valuesOf, wholeStationFlag, type Flag, type FlagReason } from './flag';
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
  const rank = ({ reason }: Flag) => PRECEDENCE.indexOf(reason) + (mask.includes(reason) ? 0 : PRECEDENCE.length);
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

function outlierFlags(station: Station, threshold: number): Flag[] {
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
  return soundingCurve(station, mode)
    .filter(isOutOfQuadrant)
    .map(({ index, phaseDeg }) => {
      const reason = hasNearField || strays.has(index) ? 'phase_out_of_quadrant' : 'anomalous_phase';
      return { index, component: mode, reason, evidence: `phase ${degrees(phaseDeg)}` };
    });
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
    ...noisyBandFlags(station),
    ...bandFlags,
    ...highErrorFlags(station, options.maxRelativeError),
    ...outlierFlags(applyMasks(station, biased), options.outlierThreshold),
    ...MODES.flatMap((mode) => quadrantFlags(corrected, mode, bandFlags)),
  ];
  const found = withoutRepeats(station, candidates, options.mask);

  const unflagged = applyMasks(corrected, found);
  return [...reversalFlags(reversed), ...found, ...MODES.flatMap((mode) => inconsistencyFlags(unflagged, mode))];
}
