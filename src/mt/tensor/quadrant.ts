/**
 * Tells a phase that the earth took out of its quadrant from one that noise did. A coast or channelled currents lead it
 * out by degrees, and it stays out for a while (Key and Constable 2011, PEPI 184, 194).
 */
import { DEG, wrapAngle } from '../numerics/angles';
import { runsWhere } from '../numerics/arrays';
import { median } from '../numerics/statistics';
import { isSuspectAt, type Mode, type Station } from '../survey/station';
import { inFirstQuadrant, soundingCurve, type SoundingPoint } from './impedance';

/** What counts as a smooth way out. All are judgements. */
const SMOOTH = {
  /** Outside the quadrant. */
  minPoints: 3,
  /** The curve is followed from so many points before it leaves. */
  nLeadingPoints: 2,
  maxStepDeg: 60,
  /** The usual change from one step in phase to the next. */
  maxBendDeg: 8,
  maxErrorDeg: 6,
};

const stepsOf = (anglesDeg: readonly number[]): number[] =>
  anglesDeg.slice(1).map((angleDeg, i) => wrapAngle(angleDeg - anglesDeg[i]!));

function isSmooth(points: readonly SoundingPoint[]): boolean {
  const stepsDeg = stepsOf(points.map(({ phaseDeg }) => phaseDeg));
  const bendDeg = median(stepsOf(stepsDeg).map(Math.abs));
  const errorDeg = median(points.map(({ relativeError }) => (relativeError ?? 0) / DEG));
  const isUnbroken = stepsDeg.every((stepDeg) => Math.abs(stepDeg) <= SMOOTH.maxStepDeg);
  return isUnbroken && bendDeg <= SMOOTH.maxBendDeg && errorDeg <= SMOOTH.maxErrorDeg;
}

function isWayOut(curve: readonly SoundingPoint[], run: readonly SoundingPoint[]): boolean {
  const first = curve.indexOf(run[0]!);
  const start = Math.max(0, first - SMOOTH.nLeadingPoints);
  // A curve that starts outside is followed back in instead.
  const end = first + run.length + (first === 0 ? SMOOTH.nLeadingPoints : 0);
  return run.length >= SMOOTH.minPoints && isSmooth(curve.slice(start, end));
}

/** The runs of points that a curve reaches from within the quadrant by a smooth way out of it. */
export function waysOutOfQuadrant(curve: readonly SoundingPoint[]): SoundingPoint[][] {
  const runs = runsWhere(curve, (point) => !inFirstQuadrant(point));
  return runs.filter((run) => run.length < curve.length && isWayOut(curve, run));
}

export const isAtSea = ({ elevation }: Station): boolean => elevation !== null && elevation < 0;

/**
 * The indices of a mode's phases that lie outside the quadrant, and not rightly: off any smooth way out, or in a
 * band that QC suspects. On the sea floor a whole curve may lie outside.
 */
export function strayPhases(station: Station, mode: Mode): Set<number> {
  const curve = soundingCurve(station, mode);
  const outside = curve.filter((point) => !inFirstQuadrant(point));
  if (isAtSea(station) && outside.length === curve.length && isWayOut(curve, curve)) return new Set();
  const isSuspect = ({ frequency }: SoundingPoint) => isSuspectAt(station, frequency);
  const right = new Set(waysOutOfQuadrant(curve).flatMap((run) => (run.some(isSuspect) ? [] : run)));
  return new Set(outside.filter((point) => !right.has(point)).map(({ index }) => index));
}

/** A near field's phases lie about 0°, so noise takes half of them below it, and the transition's notch may pass 90°. */
const SOURCE_PHASE_DEG = { least: -20, greatest: 110 };

export const suitsSource = ({ phaseDeg }: SoundingPoint): boolean =>
  phaseDeg > SOURCE_PHASE_DEG.least && phaseDeg < SOURCE_PHASE_DEG.greatest;
