/** The strike that a section is drawn across, and the reasons to doubt that a section can describe the survey. */
import type { Layout } from '../../geometry/layout';
import { isOneLine } from '../../geometry/lines';
import type { Concern } from '../../inversion/concern';
import { DEG, wrapAngle } from '../../numerics/angles';
import { isPresent } from '../../numerics/arrays';
import { regionalAxesOf, type Survey } from '../../survey/station';
import { DEFAULT_DIMENSIONALITY_LIMITS, surveyDimensionality, type Dimensionality } from '../../tensor/dimensionality';
import { phaseTensors, type PhaseTensor } from '../../tensor/phase-tensor';
import {
  acrossLineDeg,
  isWellDetermined,
  SAME_STRIKE_DEG,
  surveyStrike,
  strikeText,
  acrossLineText,
} from '../../tensor/strike';

export interface SectionAxes {
  strikeDeg: number;
  concerns: Concern[];
}

/** A line that is further than this from the normal to strike is reported. A judgement. */
const MAX_OBLIQUITY_DEG = 30;

/** A projection that leaves less than this share of the line's length asks for a review. A judgement. */
const MIN_LENGTH_SHARE = 0.5;

function layoutConcerns(layout: Layout, strikeDeg: number): Concern[] {
  if (!isOneLine(layout)) {
    const text =
      'The stations do not lie on one line, so a section mixes ground from both sides. Choose one line with load.line or load.profile, or invert in 3-D.';
    return [{ text, serious: true }];
  }
  const lengthShare = Math.abs(Math.sin((layout.azimuthDeg - strikeDeg) * DEG));
  if (lengthShare >= Math.cos(MAX_OBLIQUITY_DEG * DEG)) return [];
  const text = `Projecting along a strike of ${strikeText(strikeDeg)} squeezes the profile to ${(100 * lengthShare).toFixed(0)} % of its length.`;
  return [{ text, serious: lengthShare < MIN_LENGTH_SHARE }];
}

function dimensionalityConcerns(dimensionality: Dimensionality | null): Concern[] {
  if (dimensionality === '3D') {
    const text = 'The data are 3-D, so a 2-D model of them may hold structure that is not under the line.';
    return [{ text, serious: true }];
  }
  if (dimensionality === 'undetermined') {
    return [{ text: 'The errors are too large to tell whether the data are 2-D.', serious: true }];
  }
  return [];
}

/** The data's strike, or else the normal to the line. */
function axesFromData(survey: Survey, layout: Layout, tensors: readonly PhaseTensor[][]): SectionAxes {
  const found = surveyStrike(survey, tensors);
  if (found && isWellDetermined(found)) return { strikeDeg: found.strikeDeg, concerns: [] };

  const strikeDeg = acrossLineDeg(layout);
  const standIn = `it is taken ${acrossLineText(layout)}, at ${strikeText(strikeDeg)}`;
  if (!found) return { strikeDeg, concerns: [{ text: `The data give no strike, so ${standIn}.`, serious: false }] };
  // These tensors do have axes, so it matters which are chosen, and nothing supports the choice.
  const text = `The data give no strike (their axis is uncertain by ±${found.uncertaintyDeg.toFixed(0)}°), so ${standIn}. Set strike from the geology if you can.`;
  return { strikeDeg, concerns: [{ text, serious: true }] };
}

/** A correction that was made in other axes than the strike's. A turn by 90° only exchanges the modes; any other mixes them. */
export function correctionConcerns(survey: Survey, strikeDeg: number): Concern[] {
  const corrections = {
    'Twist and shear were': regionalAxesOf(survey),
    'Static shift was': survey.map(({ shiftStrikeDeg }) => shiftStrikeDeg).find(isPresent),
  };
  return Object.entries(corrections).flatMap(([what, axesDeg]) => {
    if (axesDeg === undefined || Math.abs(wrapAngle(strikeDeg - axesDeg, 90)) <= SAME_STRIKE_DEG) return [];
    const text = `${what} removed in axes at ${strikeText(axesDeg)}, so a strike of ${strikeText(strikeDeg)} mixes the corrected curves. Give every step one strike: --set strike=DEG.`;
    return { text, serious: true };
  });
}

/** The user's strike, or else the axes of regional curves, or else the data's strike, or else the normal to the line. */
export function sectionAxes(survey: Survey, layout: Layout, givenDeg?: number): SectionAxes {
  const tensors = survey.map(phaseTensors);
  const knownDeg = givenDeg ?? regionalAxesOf(survey);
  const { strikeDeg, concerns } =
    knownDeg === undefined ? axesFromData(survey, layout, tensors) : { strikeDeg: knownDeg, concerns: [] };
  const { overall } = surveyDimensionality(tensors.flat(), DEFAULT_DIMENSIONALITY_LIMITS);
  return {
    strikeDeg,
    concerns: [
      ...concerns,
      ...correctionConcerns(survey, strikeDeg),
      ...layoutConcerns(layout, strikeDeg),
      ...dimensionalityConcerns(overall),
    ],
  };
}
