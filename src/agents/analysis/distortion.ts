import * as z from 'zod';
import { distortionMaps } from '../../figures/areal/tensors';
import { areaOf } from '../../figures/maps/survey-area';
import { anglesByPeriod, decompositionMisfit, distortionChart } from '../../figures/tensors/distortion';
import { decomposeSurvey, type Decomposition } from '../../mt/decomposition/decompose-survey';
import { OMISSIONS } from '../../mt/decomposition/station-fit';
import { isShown3D, verdictOn } from '../../mt/decomposition/verdict';
import { inProfileOrder, layoutOf } from '../../mt/geometry/layout';
import { significant } from '../../mt/numerics/rounding';
import type { Survey } from '../../mt/survey/station';
import { figurePaths, periodRange, sites, strike, type ReportOf } from '../fields';
import { BaseAgent } from '../framework/base-agent';
import type { AgentContext } from '../framework/context';
import { WORKS } from '../framework/works';
import { bandRow, bandRowOf, distortionRow, distortionRowOf, saveDetails, saveDistortion } from './distortion-tables';
import { misfitDoubts, omissionDoubts, regionalNotes, summaryOf } from './distortion-words';
import { strikeData, strikeDoubts, strikeOutput } from './strike-words';

const input = z.object({
  sites,
  strike: strike.describe('Degrees east of north. The default is the one that fits all stations and periods best.'),
  periodRange: periodRange.describe('The band to fit, in seconds. The distortion is removed at every period.'),
  errorFloor: z
    .number()
    .min(0)
    .max(1)
    .default(0.02)
    .describe('A fraction of √|det Z|. It sets how small a misfit counts, and is not put on the errors that go on.'),
});

const output = strikeOutput.extend({
  regionalSites: sites.describe('In axes at axesDeg, without twist and shear. Static shift is still in them.'),
  axesDeg: z.number().describe('The strike, or the normal to the line where there is none.'),
  distortion: z.array(distortionRow).describe('Errors are standard deviations.'),
  rms: z.number().nullable().describe('About 1 where the model holds and the errors are honest.'),
  is3D: z
    .boolean()
    .nullable()
    .describe(
      'Whether the model fails at a quarter of the tensors or more. Null where a wrong strike or large errors leave it open.',
    ),
  stations3D: z.array(z.string()).describe('The stations at which it fails so.'),
  bandMisfits: z.array(bandRow),
  undecomposedStations: z
    .array(z.object({ station: z.string(), reason: z.enum(OMISSIONS) }))
    .describe('They are in regionalSites as they were measured. Their history says so.'),
  figurePaths,
});

function figuresOf(survey: Survey, { stations, axesDeg }: Decomposition) {
  const area = areaOf(survey);
  if (area) return distortionMaps(stations, axesDeg, area);
  const places = new Map(inProfileOrder(survey).map(({ name }, place) => [name, place]));
  const ordered = stations.toSorted((a, b) => places.get(a.name)! - places.get(b.name)!);
  return [distortionChart(ordered, axesDeg), decompositionMisfit(ordered), anglesByPeriod(ordered, axesDeg)];
}

export class DistortionAgent extends BaseAgent<typeof input, typeof output> {
  override readonly name = 'DistortionAgent';
  override readonly description = 'Finds one strike for the survey, and removes twist and shear at each station.';
  override readonly wiring = {
    step: 'distortion',
    requires: { sites: 'survey' },
    produces: {
      survey: 'regionalSites',
      regional: 'regionalSites',
      strike: 'axesDeg',
      strike_error: 'strikeUncertainty',
    },
  };
  override readonly inReport: ReportOf<typeof output> = {
    topic: 'strike',
    title: 'Strike and distortion',
    tells: ['strike'],
  };
  readonly input = input;
  readonly output = output;

  async run(options: z.output<typeof input>, context: AgentContext) {
    const survey = await context.readSurvey(options.sites);
    const decomposition = decomposeSurvey(survey, options);
    const { stations, axesDeg } = decomposition;
    const verdict = stations.length > 0 ? verdictOn(stations) : null;
    const data = {
      ...strikeData(decomposition, options.strike),
      regionalSites: await context.saveSurvey(decomposition.regional),
      axesDeg,
      distortion: stations.map(distortionRowOf),
      rms: verdict && significant(verdict.rms),
      is3D: verdict && isShown3D(decomposition, verdict),
      stations3D: verdict?.stations3D ?? [],
      bandMisfits: verdict?.bands.map(bandRowOf) ?? [],
      undecomposedStations: decomposition.omitted,
    };
    saveDistortion(context, stations);
    if (!verdict) {
      context.report(...omissionDoubts(decomposition));
      return { summary: 'No distortion was removed.', data, needsReview: true };
    }

    for (const figure of figuresOf(survey, decomposition)) context.saveFigure(figure);
    saveDetails(context, stations, verdict.bands);
    context.cite(
      "Galvanic distortion is split into twist and shear (Groom and Bailey 1989, JGR 94, 1913), with one strike for all stations and periods (McNeice and Jones 2001, Geophysics 66, 158), by a robust fit in the measured axes. Each station's gains cannot be found so, and remain as static shift.",
      WORKS.groom1989,
      WORKS.mcNeice2001,
    );

    context.report(
      ...misfitDoubts(decomposition, verdict),
      ...strikeDoubts(decomposition, options.strike),
      ...omissionDoubts(decomposition),
      ...regionalNotes(decomposition, verdict, data.strike !== null, layoutOf(survey)),
    );
    return { summary: summaryOf(decomposition, verdict, options.strike), data };
  }
}
