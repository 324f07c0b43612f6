/** A survey as its maps need it, and the words that they share. */
import { layoutOf, type Layout } from '../../mt/geometry/layout';
import { isOneLine } from '../../mt/geometry/lines';
import type { Survey } from '../../mt/survey/station';
import { DEFAULT_PERIOD_TOLERANCE, type PeriodBand, type PeriodChoice } from '../../mt/tensor/survey-periods';
import { baseMapOf, unplacedNote } from './base-map';
import type { BaseMap } from './map-sheet';

export interface SurveyArea extends PeriodChoice {
  map: BaseMap;
  /** Ends the caption of each map. */
  note: string;
}

const USUAL_PERIODS: PeriodChoice = { periodTolerance: DEFAULT_PERIOD_TOLERANCE };

/** Maps at this many periods, or in this many bands, fill a figure two by two. */
export const N_MAPS = 4;

export function surveyArea(layout: Layout, { mapPeriods, periodTolerance }: PeriodChoice = USUAL_PERIODS): SurveyArea {
  return { map: baseMapOf(layout), note: unplacedNote(layout), mapPeriods, periodTolerance };
}

/** Null for a survey that is drawn along a line: a profile, or one in which half of the stations have no position. */
export function areaOf(survey: Survey, choice?: PeriodChoice): SurveyArea | null {
  const layout = layoutOf(survey);
  const { placed, unplaced } = layout;
  const isAreal = placed.length > Math.max(2, unplaced.length) && !isOneLine(layout);
  return isAreal ? surveyArea(layout, choice) : null;
}

export function toleranceNote({ periodTolerance }: PeriodChoice): string {
  return `Each station shows its nearest measured period within a factor of ${periodTolerance}; a small cross has none.`;
}

export const bandText = ({ fromPeriodS, toPeriodS }: PeriodBand): string => `${fromPeriodS} to ${toPeriodS} s`;
