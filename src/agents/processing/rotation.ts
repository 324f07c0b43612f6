import * as z from 'zod';
import { beforeAndAfter } from '../../figures/pseudosections/soundings';
import { DataError } from '../../mt/data-error';
import { doubt, note } from '../../mt/finding';
import { diagonalRatio, rotateSurvey } from '../../mt/processing/survey-rotation';
import { alongProfile, countLostValues } from '../../mt/quality/station-pairs';
import { hasImpedance } from '../../mt/survey/station';
import { figurePaths, sites, type ReportOf } from '../fields';
import { BaseAgent } from '../framework/base-agent';
import type { AgentContext } from '../framework/context';
import { WORKS } from '../framework/works';

const input = z.object({
  sites,
  angle: z
    .number()
    .min(-360)
    .max(360)
    .default(0)
    .describe('The azimuth of the new x axis, in degrees east of true north.'),
  declination: z
    .number()
    .min(-180)
    .max(180)
    .default(0)
    .describe(
      'Degrees east. Give it only if the files count their angles from magnetic north. It replaces any declination that was added on loading.',
    ),
});

const output = z.object({
  rotatedSites: sites.describe('The survey in the new axes.'),
  diagonalBefore: z.number().nullable().describe('The median size of the diagonal over the off-diagonal elements.'),
  diagonalAfter: z.number().nullable(),
  figurePaths,
});

function changeInWords(before: number | null, after: number | null): string {
  if (before === null || after === null) return '';
  return `; the diagonal went from ${before.toFixed(3)} to ${after.toFixed(3)} of the off-diagonal`;
}

export class TensorRotationAgent extends BaseAgent<typeof input, typeof output> {
  override readonly name = 'TensorRotationAgent';
  override readonly description = 'Rotates impedance, tipper and their errors to one azimuth.';
  override readonly wiring = {
    step: 'rotate',
    requires: { sites: 'survey' },
    produces: { survey: 'rotatedSites', rotated: 'rotatedSites' },
  };
  override readonly inReport: ReportOf<typeof output> = { topic: 'processing', title: 'Rotation' };
  readonly input = input;
  readonly output = output;

  async run(options: z.output<typeof input>, context: AgentContext) {
    const { angle, declination } = options;
    const survey = await context.readSurvey(options.sites);
    const pairs = rotateSurvey(survey, angle, declination);
    const notRotated = pairs.filter(({ rotated }) => !rotated).map(({ before }) => before.name);
    if (notRotated.length === survey.length) {
      throw new DataError(
        'No station has the full tensor that rotation needs.',
        'One-component data can only be used in their own axes: leave this step out.',
      );
    }
    context.report(
      doubt('not_rotated', 'NOT rotated, for want of a full tensor: {stations}.', { stations: notRotated }),
    );
    const nLost = countLostValues(pairs);
    if (nLost > 0)
      context.report(
        note('values_lost', '{nLost} values are masked, because an element that their rotation needs is missing.', {
          nLost,
        }),
      );

    if (survey.some(hasImpedance)) {
      const ordered = alongProfile(pairs, ({ before }) => before);
      context.saveFigure(beforeAndAfter(`Apparent resistivity before and after rotation to ${angle}°.`, ordered));
    }
    context.cite(
      "Z' = R Z Rᵀ and T' = T Rᵀ; errors are propagated as independent (Simpson and Bahr 2005, Practical Magnetotellurics).",
      WORKS.simpson2005,
    );

    const rotated = pairs.map(({ after }) => after);
    const diagonalBefore = diagonalRatio(survey);
    const diagonalAfter = diagonalRatio(rotated);
    return {
      summary: `Rotated ${survey.length - notRotated.length} stations to ${angle}°${changeInWords(diagonalBefore, diagonalAfter)}.`,
      data: { rotatedSites: await context.saveSurvey(rotated), diagonalBefore, diagonalAfter },
    };
  }
}
