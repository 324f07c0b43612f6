import * as z from 'zod';
import { DataError } from '../../mt/data-error';
import { note } from '../../mt/finding';
import { layoutOf } from '../../mt/geometry/layout';
import { elevationBelow } from '../../mt/interpretation/columns';
import { mapDepths, type DepthMaps } from '../../mt/interpretation/depth-maps';
import type { Inversion } from '../../mt/model/inversion';
import { rounded, significant } from '../../mt/numerics/rounding';
import { usualDepthsM } from '../../mt/views/slices';
import { columnsOf, figurePaths, inversion, sites, type ReportOf } from '../fields';
import { BaseAgent } from '../framework/base-agent';
import type { AgentContext } from '../framework/context';
import { WORKS } from '../framework/works';
import { GRIDDED_CAPTION, saveGriddedFigures } from './presentation/model-figures';
import { modelFigureFields } from './presentation/model-look';
import { OVERLAY_INPUTS } from './presentation/model-overlays';

const input = z.object({
  inversion: inversion.describe("Occam1DAgent's inversion."),
  sites: sites.describe('The survey that it inverted, for the positions.'),
  ...modelFigureFields,
  gridding: z.enum(['idw', 'linear', 'nearest']).default('idw').describe('Of log resistivity between stations.'),
});

const valueRow = z.object({
  station: z.string(),
  depthM: z.number().describe('Below the ground.'),
  resistivity: z.number(),
  elevationM: z.number().nullable().describe('Of that depth.'),
});

const output = z.object({ depthsM: z.array(z.number()), values: z.array(valueRow), figurePaths });

function valueRows({ stations, levels }: DepthMaps): z.output<typeof valueRow>[] {
  return levels.flatMap(({ depthM, atStations }) =>
    stations.map(({ station }, i) => ({
      station: station.name,
      depthM,
      resistivity: significant(10 ** atStations[i]!),
      elevationM: rounded(elevationBelow(station.elevation, depthM), 1),
    })),
  );
}

export class ResistivityMapAgent extends BaseAgent<typeof input, typeof output> {
  override readonly name = 'ResistivityMapAgent';
  override readonly description = 'Maps the 1-D models at chosen depths, and cuts sections through them.';
  override readonly fileInputs = OVERLAY_INPUTS;
  override readonly wiring = {
    step: 'map',
    requires: { inversion: 'models_1d', sites: 'survey' },
    produces: { maps: 'values' },
  };
  override readonly inReport: ReportOf<typeof output> = { topic: 'model', title: 'Maps of resistivity' };
  readonly input = input;
  readonly output = output;

  async run(options: z.output<typeof input>, context: AgentContext) {
    const section = await context.read<Inversion>(options.inversion);
    if (section.model.kind !== 'layered') {
      throw new DataError(
        'These maps are made from 1-D models.',
        'InversionEvaluationAgent draws sections and 3-D depth slices.',
      );
    }
    const survey = await context.readSurvey(options.sites);
    const inverted = new Set(section.stations.map(({ name }) => name));
    const layout = layoutOf(survey.filter(({ name }) => inverted.has(name)));
    const { placed, isProfile } = layout;
    if (placed.length < 3) {
      throw new DataError(
        'A map needs three inverted stations with a position.',
        'Give positions with load.coordinates.',
      );
    }
    if (isProfile)
      context.report(
        note('maps_of_a_line', 'The stations lie on one line, so the maps say nothing of the ground beside it.'),
      );

    const { gridding, depthsM = usualDepthsM(section, layout) } = options;
    const values = valueRows(mapDepths(section, placed, { gridding, depthsM }));
    const figures = { name: 'depth_slices', caption: GRIDDED_CAPTION, layout, gridding };
    await saveGriddedFigures(context, section, figures, { ...options, depthsM });
    context.saveTable('slices', columnsOf(valueRow), values);
    context.cite(
      'Log resistivity is gridded between stations; idw is inverse-distance weighting (Shepard 1968, Proc. ACM National Conference, 517).',
      WORKS.shepard1968,
    );
    return {
      summary: `Mapped ${placed.length} stations at ${depthsM.join(', ')} m below the ground.`,
      data: { depthsM, values },
    };
  }
}
