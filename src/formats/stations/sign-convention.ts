import { wrapAngle } from '../../mt/numerics/angles';
import { isPresent } from '../../mt/numerics/arrays';
import { argDeg, conj, negate, type Complex } from '../../mt/numerics/complex';
import { curvesOf, MODES, type Station } from '../../mt/survey/station';
import type { StationDraft } from './station-draft';

/** The share of both modes' phases that must lie in the wrong quadrant to show e^{−iωt}. A judgement. */
const MIN_CONJUGATED_SHARE = 0.75;

/** The share of a curve whose phase is within `withinDeg` of `centreDeg`; 0 for an empty curve. */
function shareOfPhasesNear(curve: readonly (Complex | null)[], centreDeg: number, withinDeg: number): number {
  const values = curve.filter(isPresent);
  const near = values.filter((value) => Math.abs(wrapAngle(argDeg(value) - centreDeg)) < withinDeg);
  return values.length > 0 ? near.length / values.length : 0;
}

/** Tables of resistivity and phase often show yx in the first quadrant. If most of it is, this moves it to the third, in place. */
export function unfoldYxPhase(station: Station): void {
  if (shareOfPhasesNear(station.values.yx, 45, 90) <= 0.5) return;
  station.values.yx = station.values.yx.map((value) => value && negate(value));
}

/** With e^{−iωt}, Zxy lies in the fourth quadrant and Zyx in the second. */
export function looksConjugated({ values }: Station): boolean {
  const xyInFourth = shareOfPhasesNear(values.xy, -45, 45);
  const yxInSecond = shareOfPhasesNear(values.yx, 135, 45);
  return xyInFourth >= MIN_CONJUGATED_SHARE && yxInSecond >= MIN_CONJUGATED_SHARE;
}

/** The sign in a file's statement of its convention: `exp(- i\omega t)`, `+iwt` or a bare sign. */
const STATED_SIGN = /^\W*?(?:exp|e\^?)?[\s({]*([+-])/i;

function conjugated(station: Station): Station {
  return {
    ...station,
    values: curvesOf((component) => station.values[component].map((value) => value && conj(value))),
    history: [...station.history, 'Converted from exp(-iwt) to exp(+iwt).'],
  };
}

/** For a reader that has found its file to be in e^{−iωt}. */
export const convertedToPlusIOmegaT = (station: Station): StationDraft => ({
  ...conjugated(station),
  isSignKnown: true,
});

/** With e^{+iωt} a phase lies in the first or third quadrant, whichever way the sensors were laid. */
function mostPhasesShowPlus({ values }: Station): boolean {
  const impedances = MODES.flatMap((mode) => values[mode].filter(isPresent));
  const showingPlus = impedances.filter(([real, imaginary]) => real * imaginary > 0);
  return showingPlus.length > impedances.length / 2;
}

/** Programs write a `+` that they have not checked, so that counts only where the phases bear it out. */
export function withStatedSign(station: Station, statement: string): StationDraft {
  const sign = STATED_SIGN.exec(statement)?.[1];
  if (sign === '-') return convertedToPlusIOmegaT(station);
  const isPlus = sign === '+' && mostPhasesShowPlus(station);
  return isPlus ? { ...station, isSignKnown: true } : station;
}

/** The station in e^{+iωt}, given the convention that the user says the files are in. */
export function applySignConvention(draft: StationDraft, convention: '+' | '-' | undefined): Station {
  const { isSignKnown, ...station } = draft;
  return convention === '-' && !isSignKnown ? conjugated(station) : station;
}
