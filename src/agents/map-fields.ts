/** The inputs of the steps that draw maps. */
import * as z from 'zod';
import { note } from '../mt/finding';
import type { Station } from '../mt/survey/station';
import { ARROW_CONVENTIONS } from '../mt/tensor/survey-arrows';
import { DEFAULT_PERIOD_TOLERANCE, nearestInPeriod, type PeriodChoice } from '../mt/tensor/survey-periods';
import type { AgentContext } from './framework/context';

/** More maps than this would not fit a page. */
const MAX_PERIODS = 6;

const periodS = z.number().positive();

export const mapPeriodFields = {
  mapPeriods: z
    .union([periodS.transform((period) => [period]), z.array(periodS).min(1).max(MAX_PERIODS)])
    .optional()
    .describe('The periods to draw maps at, in seconds. The default is a few that are spread over the band.'),
  periodTolerance: z
    .number()
    .min(1)
    .max(10)
    .default(DEFAULT_PERIOD_TOLERANCE)
    .describe("On a map, a station's nearest period stands for the wanted one if it is within this factor."),
};

export const arrowConvention = z
  .enum(ARROW_CONVENTIONS)
  .default('parkinson')
  .describe("Parkinson's real arrows point towards conductors, and Wiese's away from them.");

/** Says so where periods were asked for that give no map, or an empty one. */
export function warnOfEmptyMaps(
  context: AgentContext,
  survey: readonly Pick<Station, 'frequencies'>[],
  hasMaps: boolean,
  choice: PeriodChoice,
): void {
  const { mapPeriods, periodTolerance } = choice;
  if (!mapPeriods) return;
  if (!hasMaps) {
    context.report(
      note(
        'option_not_used',
        'mapPeriods is not used: the stations do not cover an area, so they are drawn along a line.',
      ),
    );
    return;
  }
  const measured = survey.flatMap(({ frequencies }) => frequencies.map((frequency) => ({ frequency })));
  for (const period of mapPeriods) {
    if (nearestInPeriod(measured, period, periodTolerance)) continue;
    context.report(
      note(
        'maps_empty',
        'The maps at {period} s are empty: no period was measured within a factor of {periodTolerance}.',
        { period, periodTolerance },
      ),
    );
  }
}
