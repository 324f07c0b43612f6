import * as z from 'zod';
import { arrowMap, ARROW_SENSE } from '../../figures/maps/arrow-map';
import { surveyArea } from '../../figures/maps/survey-area';
import { DataError } from '../../mt/data-error';
import { note } from '../../mt/finding';
import { layoutOf } from '../../mt/geometry/layout';
import { median } from '../../mt/numerics/statistics';
import {
  arrowsAtPeriod,
  isDoubtful,
  middlePeriodS,
  MIN_ARROW_SIGMAS,
  surveyArrows,
} from '../../mt/tensor/survey-arrows';
import type { InductionArrow } from '../../mt/tensor/tipper';
import { columnsOf, figurePaths, sites, type ReportOf } from '../fields';
import { BaseAgent } from '../framework/base-agent';
import type { AgentContext } from '../framework/context';
import { WORKS } from '../framework/works';
import { arrowConvention, mapPeriodFields, warnOfEmptyMaps } from '../map-fields';

const input = z.object({
  sites,
  convention: arrowConvention,
  part: z.enum(['real', 'imaginary']).default('real').describe('For the tables. The maps show both.'),
  period: z
    .number()
    .positive()
    .optional()
    .describe(
      'Of the table, in seconds, and of the map if mapPeriods is not given. The default is the middle of the band.',
    ),
  ...mapPeriodFields,
});

const arrowRow = z.object({
  station: z.string(),
  periodS: z.number(),
  length: z.number(),
  azimuthDeg: z.number(),
  error: z.number().nullable(),
  doubtful: z.boolean().describe(`Shorter than ${MIN_ARROW_SIGMAS} times its error.`),
});

const output = z.object({ arrows: z.array(arrowRow), period: z.number(), convention: z.string(), figurePaths });

function rowOf(station: string, arrow: InductionArrow): z.output<typeof arrowRow> {
  const { frequency, length, azimuthDeg, error } = arrow;
  return { station, periodS: 1 / frequency, length, azimuthDeg, error, doubtful: isDoubtful(arrow) };
}

export class TipperAnalysisAgent extends BaseAgent<typeof input, typeof output> {
  override readonly name = 'TipperAnalysisAgent';
  override readonly description = 'Tabulates and maps induction arrows.';
  override readonly wiring = { step: 'tipper', requires: { sites: 'survey' }, produces: { arrows: 'arrows' } };
  override readonly inReport: ReportOf<typeof output> = { topic: 'strike', title: 'Induction arrows' };
  readonly input = input;
  readonly output = output;

  async run(options: z.output<typeof input>, context: AgentContext) {
    const { convention, part, periodTolerance } = options;
    const survey = await context.readSurvey(options.sites);
    const stations = surveyArrows(survey, convention);
    const middleOfBandS = middlePeriodS(stations);
    if (middleOfBandS === null) {
      throw new DataError(
        'No station has a tipper.',
        'Induction arrows need a vertical magnetic field. Leave this step out, or mark it required: false.',
      );
    }
    const period = options.period ?? middleOfBandS;
    const chosen = arrowsAtPeriod(stations, period, periodTolerance);
    if (chosen.size === 0) {
      throw new DataError(`No station has a tipper near ${period} s.`, 'Give a period within the band, in seconds.');
    }

    const sense = ARROW_SENSE[convention];
    const layout = layoutOf(survey);
    if (layout.placed.length > 0) {
      const mapPeriods = options.mapPeriods ?? (options.period === undefined ? undefined : [period]);
      const area = surveyArea(layout, { mapPeriods, periodTolerance });
      context.saveFigure(arrowMap(stations, area, convention));
      warnOfEmptyMaps(context, survey, true, options);
    } else {
      context.report(note('no_map', 'The stations have no positions, so there is no map.'));
    }
    const arrows = [...chosen].map(([station, pair]) => rowOf(station, pair[part]));
    const allArrows = stations.flatMap((own) => own.pairs.map((pair) => rowOf(own.station.name, pair[part])));
    context.saveTable('arrows', columnsOf(arrowRow), arrows, `The ${part} arrows, with azimuths east of true north.`);
    context.saveTable('all_arrows', columnsOf(arrowRow), allArrows);
    context.cite(
      'Induction arrows follow Parkinson (1962, GJRAS 6, 441) or Wiese (1962, Geofis. Pura Appl. 52, 83), with Hz = Tx Hx + Ty Hy and exp(+iωt).',
      WORKS.parkinson1962,
      WORKS.wiese1962,
    );
    const medianLength = median(arrows.map(({ length }) => length));
    return {
      summary: `${arrows.length} ${part} arrows at ${period} s, of median length ${medianLength.toFixed(2)} (${sense}).`,
      data: { arrows, period, convention },
    };
  }
}
