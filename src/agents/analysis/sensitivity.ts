import * as z from 'zod';
import { depthMap } from '../../figures/areal/charts';
import { depthChart } from '../../figures/charts/survey-charts';
import { areaOf } from '../../figures/maps/survey-area';
import { farFieldOf } from '../../mt/csamt/plane-wave';
import { DataError } from '../../mt/data-error';
import { inProfileOrder } from '../../mt/geometry/layout';
import { sensedDepths } from '../../mt/layered/sensed-depths';
import { significant } from '../../mt/numerics/rounding';
import { median } from '../../mt/numerics/statistics';
import { columnsOf, figurePaths, sites, type ReportOf } from '../fields';
import { BaseAgent } from '../framework/base-agent';
import type { AgentContext } from '../framework/context';
import { WORKS } from '../framework/works';

const input = z.object({
  sites,
  component: z
    .enum(['det', 'xy', 'yx'])
    .default('det')
    .describe('det falls to the one mode of a station that has no other.'),
  resistivity: z.number().positive().optional().describe('A fixed resistivity in ohm·m, in place of the apparent one.'),
  maxDepthM: z.number().positive().optional().describe('Leave out what lies deeper.'),
});

const depthRow = z.object({
  station: z.string(),
  minBostickDepthM: z.number(),
  maxBostickDepthM: z.number(),
  depthOfInvestigationM: z.number(),
  resolutionLog10: z.number().nullable().describe('The median step between Bostick depths, in decades.'),
  groundElevationM: z.number().nullable().describe('The depths are below this.'),
});

const output = z.object({ depths: z.array(depthRow), medianDepthM: z.number(), figurePaths });

export class SensitivityAgent extends BaseAgent<typeof input, typeof output> {
  override readonly name = 'SensitivityAgent';
  override readonly description =
    'Estimates the depth of investigation from skin depth and the Niblett–Bostick transform.';
  override readonly wiring = { step: 'depth', requires: { sites: 'survey' }, produces: { depths: 'depths' } };
  override readonly inReport: ReportOf<typeof output> = { topic: 'data', title: 'The depths that the data reach' };
  readonly input = input;
  readonly output = output;

  async run(options: z.output<typeof input>, context: AgentContext) {
    const { component, resistivity, maxDepthM = Infinity } = options;
    const survey = inProfileOrder(farFieldOf(await context.readSurvey(options.sites)));
    const { ranges: depths, transform } = sensedDepths(survey, { component, resistivity, maxDepthM });
    if (depths.length === 0) {
      throw new DataError(
        `No station has ${component} data that reach less deep than maxDepthM.`,
        'Choose another component, or raise maxDepthM.',
      );
    }

    const area = areaOf(survey);
    context.saveFigure(area ? depthMap(depths, area) : depthChart(depths));
    context.saveTable('depths', columnsOf(depthRow), depths, 'Depth range by station, below the ground.');
    const columns = ['station', 'frequency', 'skinDepthM', 'depthM', 'resistivity', 'elevationM'] as const;
    context.saveTable('niblett_bostick', columns, transform);
    context.cite(
      'The Niblett–Bostick transform is in its phase form (Jones 1983, J. Geophys. 53, 72). The depth of investigation is 1.5 skin depths (Spies 1989, Geophysics 54, 872).',
      WORKS.jones1983,
      WORKS.spies1989,
    );
    const medianDepthM = median(depths.map((row) => row.depthOfInvestigationM));
    return {
      summary: `The median depth of investigation of ${depths.length} stations is ${significant(medianDepthM, 2)} m below the ground.`,
      data: { depths, medianDepthM },
    };
  }
}
