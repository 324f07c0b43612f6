import { wrapAngle } from '../numerics/angles';
import { IDENTITY, type Matrix } from '../numerics/matrix';
import { median } from '../numerics/statistics';
import { hasFullTensor, isScalar, MODES, type Mode, type Station } from '../survey/station';
import { soundingCurve, type Response } from '../tensor/impedance';
import { waysOutOfQuadrant } from '../tensor/quadrant';
import { transformTensors } from '../tensor/rotation';

/** When a curve counts as negated. All are judgements. */
const REVERSAL = {
  minPoints: 3,
  /** From 45°. A negated phase lies 135° to 180° away; this leaves room for noise. */
  minDistanceDeg: 110,
  /** Of the curve's points. Real 3-D structure takes a phase out of quadrant too, but seldom over most of the band. */
  minShare: 0.7,
};

function isMostlyNegated(phasesDeg: readonly number[]): boolean {
  if (phasesDeg.length < REVERSAL.minPoints) return false;
  const negated = phasesDeg.filter((phaseDeg) => Math.abs(wrapAngle(phaseDeg - 45)) > REVERSAL.minDistanceDeg);
  return negated.length >= REVERSAL.minShare * phasesDeg.length;
}

/**
 * The modes that a dipole or coil laid the wrong way round has negated. Strong distortion can do that to one element
 * as well, but it leaves the phase of det Z alone, so a full tensor must show the change in its determinant too.
 */
export function reversedModes(station: Station): Mode[] {
  const phasesOf = (response: Response) => soundingCurve(station, response).map((point) => point.phaseDeg);
  // A wire is reversed at every frequency, while a coast turns a phase round by degrees.
  const curves = MODES.map((mode) => soundingCurve(station, mode));
  if (curves.some((curve) => waysOutOfQuadrant(curve).flat().length > curve.length / 2)) return [];
  const reversed = MODES.filter((mode) => isMostlyNegated(phasesOf(mode)));
  // A lone curve that would still lie outside the quadrant was turned by the earth.
  const turnsInside = (mode: Mode) => median(phasesOf(mode).map((phaseDeg) => wrapAngle(phaseDeg + 180))) < 90;
  if (isScalar(station)) return reversed.filter(turnsInside);
  // Two reversals cancel in the determinant, so it cannot confirm them.
  if (!hasFullTensor(station) || reversed.length === 2) return reversed;

  // The 'det' curve is of √det Z. Doubling its phase gives that of det Z, and taking 45° off centres it on 45° again.
  const determinantPhasesDeg = phasesOf('det').map((phaseDeg) => 2 * phaseDeg - 45);
  if (!isMostlyNegated(determinantPhasesDeg)) return [];
  return reversed.length === 1 ? reversed : [...MODES];
}

const DIPOLE_OF = { xy: 'Ex', yx: 'Ey' } as const;

/** Negates the rows of Z that reversed electric dipoles would have negated. */
export function flipDipoles(station: Station, modes: readonly Mode[]): Station {
  if (modes.length === 0) return station;
  const dipoles = modes.map((mode) => DIPOLE_OF[mode]);
  const signOf = (mode: Mode) => (modes.includes(mode) ? -1 : 1);
  const signs: Matrix = [signOf('xy'), 0, 0, signOf('yx')];
  return transformTensors(station, () => [signs, IDENTITY], `Reversed the polarity of ${dipoles.join(' and ')}.`);
}
