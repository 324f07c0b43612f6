import * as z from 'zod';
import { horizonChart } from '../../figures/depths/horizon-chart';
import { horizonMap } from '../../figures/depths/horizon-map';
import { horizonSections } from '../../figures/depths/sections';
import { areaOf } from '../../figures/maps/survey-area';
import {
  mappedHorizon,
  stationsOfModel,
  suspectsAmong,
  trustedDepths,
  type PickedHorizon,
} from '../../mt/horizon/horizon';
import { RANGE_BASES, type HorizonPick } from '../../mt/horizon/pick';
import { elevationBelow, groundElevationAt } from '../../mt/interpretation/columns';
import type { Inversion } from '../../mt/model/inversion';
import { rounded, significant } from '../../mt/numerics/rounding';
import { median } from '../../mt/numerics/statistics';
import { inDrawnOrder } from '../../mt/views/section';
import { counted } from '../../plan/counted';
import { PlanError } from '../../plan/plan-error';
import { columnsOf, count, figurePaths, horizon, inversion, posterior, type ReportOf } from '../fields';
import { BaseAgent } from '../framework/base-agent';
import type { AgentContext } from '../framework/context';
import { modelFigureFields } from '../inversion/presentation/model-look';
import { OVERLAY_INPUTS, readOverlays } from '../inversion/presentation/model-overlays';
import { readSource } from './horizon-source';
import { findingsOfHorizon, horizonMethod, horizonTitle } from './horizon-words';

const input = z.object({
  posterior: posterior.optional().describe("Bayes1DAgent's. Give this, inversion or members."),
  inversion: inversion.optional().describe('One model of any kind. Its ranges are wide, and are no probabilities.'),
  members: z.array(inversion).min(2).optional().describe('The models of an ensemble.'),
  unit: z.enum(['resistive', 'conductive']).default('resistive').describe('The first such unit under other ground.'),
  edge: z.enum(['top', 'base']).default('top'),
  contrast: z
    .number()
    .min(1.2)
    .optional()
    .describe('Takes the first step of so many times, however weak the unit. By default weak units count as cover.'),
  thresholdOhmM: z
    .number()
    .positive()
    .optional()
    .describe('The resistivity that bounds the unit, in place of one for each station.'),
  depthRangeM: z
    .tuple([z.number().nonnegative(), z.number().positive()])
    .refine(([shallow, deep]) => shallow < deep, 'the lesser depth comes first')
    .optional()
    .describe('Where to look, below the ground. It must take in some of the ground above the horizon too.'),
  boreholes: modelFigureFields.boreholes,
  horizons: modelFigureFields.horizons,
});

const nullable = z.number().nullable();

const depthRow = z.object({
  station: z.string(),
  p05M: nullable,
  p50M: nullable,
  p95M: nullable,
  elevationM: nullable.describe('Of the median.'),
  probability: nullable.describe('The share of the earths or members that have it.'),
  aboveOhmM: nullable,
  levelOhmM: nullable.describe('The resistivity that is passed at the horizon.'),
  belowOhmM: nullable,
  mayBeAnotherUnit: z.boolean().describe('It is unlike its neighbours, and is left out of maps and sections.'),
});

const output = z.object({
  depths: z.array(depthRow).describe('Below the ground; null where the horizon is not seen.'),
  horizon: horizon.describe('For GISExportAgent.'),
  horizonTitle: z.string().describe('What was picked, in words.'),
  rangesFrom: z.enum(RANGE_BASES),
  nSeen: count,
  figurePaths,
});

type DepthRow = z.output<typeof depthRow>;

function rowOf(
  { station, seen, probability }: HorizonPick,
  groundM: number | null,
  suspects: readonly string[],
): DepthRow {
  const short = (value: number | undefined, digits: number) =>
    value === undefined ? null : significant(value, digits);
  return {
    station,
    p05M: short(seen?.depthM.p05, 4),
    p50M: short(seen?.depthM.p50, 4),
    p95M: short(seen?.depthM.p95, 4),
    elevationM: seen && rounded(elevationBelow(groundM, seen.depthM.p50), 0),
    probability: rounded(probability, 2),
    aboveOhmM: short(seen?.aboveOhmM, 2),
    levelOhmM: short(seen?.levelOhmM, 2),
    belowOhmM: short(seen?.belowOhmM, 2),
    mayBeAnotherUnit: suspects.includes(station),
  };
}

function saveTables(context: AgentContext, title: string, rows: readonly DepthRow[]): void {
  const depths = rows.map(({ station, p05M, p50M, p95M }) => ({ station, p05_m: p05M, p50_m: p50M, p95_m: p95M }));
  context.saveTable('depths', ['station', 'p05_m', 'p50_m', 'p95_m'], depths);
  const caption = `${title}: its depth below the ground, and the resistivities above it, at it and below it. A row is empty where it is not seen.`;
  context.saveTable('picks', columnsOf(depthRow), rows, caption);
}

async function saveFigures(context: AgentContext, title: string, model: Inversion, picked: PickedHorizon) {
  const given = await readOverlays(context, model.stations);
  const mapped = areaOf(picked.stations) && mappedHorizon(picked);
  if (mapped) context.saveFigure(horizonMap('horizon_map', `${title}, kriged between the stations.`, mapped));
  context.saveFigure(horizonChart('horizon_depths', `${title} at each station, with its range.`, picked));
  for (const figure of horizonSections(title, model, { picked, mapped, given })) context.saveFigure(figure);
}

function summaryOf(title: string, picked: PickedHorizon): string {
  const depthsM = [...trustedDepths(picked).values()];
  const stations = counted(picked.picks.length, 'station');
  if (depthsM.length === 0) return `${title} is seen at none of ${stations}.`;
  const depthM = significant(median(depthsM.map(({ p50 }) => p50)), 2);
  const ratio = median(depthsM.map(({ p05, p95 }) => p95 / p05)).toFixed(1);
  return `${title} is clear at ${depthsM.length} of ${stations}, typically ${depthM} m deep, with a factor of ${ratio} between the ends of its range.`;
}

export class HorizonAgent extends BaseAgent<typeof input, typeof output> {
  override readonly name = 'HorizonAgent';
  override readonly description =
    'Picks the top or base of a resistive or conductive unit under each station, with its range, and maps it.';
  override readonly fileInputs = OVERLAY_INPUTS;
  override readonly wiring = {
    step: 'horizon',
    requires: { posterior: 'posterior' },
    produces: { horizon: 'horizon' },
  };
  override readonly inReport: ReportOf<typeof output> = { topic: 'model', title: 'The horizon', tells: ['horizon'] };
  readonly input = input;
  readonly output = output;

  async run(options: z.output<typeof input>, context: AgentContext) {
    if (options.contrast !== undefined && options.thresholdOhmM !== undefined) {
      throw new PlanError('contrast and thresholdOhmM each say what the unit is.', 'Leave one of them out.');
    }
    const source = await readSource(options, context);
    const { model, basis } = source;
    const byStation = new Map(source.pick(options).map((pick) => [pick.station, pick]));
    const picks = inDrawnOrder(model).map(({ name }) => byStation.get(name)!);
    const stations = stationsOfModel(model);
    const suspects = suspectsAmong(picks, stations);
    const picked = { picks, stations, suspects };

    const title = horizonTitle(options);
    const groundsM = new Map(model.stations.map(({ name }, i) => [name, groundElevationAt(model, i)]));
    const depths = picks.map((pick) => rowOf(pick, groundsM.get(pick.station)!, suspects));
    const nSeen = picks.filter(({ seen }) => seen).length;
    context.report(...findingsOfHorizon(picked, source, options));
    if (nSeen > 0) await saveFigures(context, title, model, picked);
    saveTables(context, title, depths);
    context.cite(horizonMethod(options, basis));
    return {
      summary: summaryOf(title, picked),
      data: { depths, horizon: await context.save('horizon', picked), horizonTitle: title, rangesFrom: basis, nSeen },
    };
  }
}
