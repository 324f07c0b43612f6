/** The figures of how a model fits its data. */
import { fitMaps, misfitMaps } from '../../../figures/areal/fit';
import { tensorFitMaps } from '../../../figures/areal/tensor-fit';
import { convergenceChart } from '../../../figures/charts/convergence';
import { misfitChart } from '../../../figures/charts/survey-charts';
import { fittedCurves } from '../../../figures/curves/station-curves';
import type { Figure } from '../../../figures/figure';
import { areaOf } from '../../../figures/maps/survey-area';
import { fitSections } from '../../../figures/pseudosections/fit';
import { residualSections } from '../../../figures/pseudosections/residuals';
import { safeFileNames } from '../../../formats/text/safe-names';
import { rmsOf, type MisfitBreakdown } from '../../../mt/model/fit';
import { fitCurves } from '../../../mt/model/fit-curves';
import type { FitRow, Inversion } from '../../../mt/model/inversion';
import { modelSurvey } from '../../../mt/model/model-survey';
import { groupBy } from '../../../mt/numerics/arrays';
import { namesOf } from '../../../mt/survey/station';
import type { PeriodChoice } from '../../../mt/tensor/survey-periods';
import { inDrawnOrder } from '../../../mt/views/section';
import type { AgentContext } from '../../framework/context';
import { warnOfEmptyMaps } from '../../map-fields';

/** The stations at which a principal mode was fitted. */
function stationsWithCurves({ fit }: Inversion): { name: string; rows: FitRow[] }[] {
  const stations = [...groupBy(fit, ({ station }) => station)].map(([name, rows]) => ({ name, rows }));
  return stations.filter(({ rows }) => fitCurves(rows).size > 0);
}

/** A figure for each station. */
export function saveFitCurves(context: AgentContext, inversion: Inversion): void {
  const stations = stationsWithCurves(inversion);
  const fileNames = safeFileNames(namesOf(stations));
  for (const [i, { name, rows }] of stations.entries()) {
    context.saveFigure(fittedCurves(`fit/${fileNames[i]}`, name, rows), name);
  }
}

/** The curves of a typical station and of the worst, for a reader who will not look at them all. */
function exampleCurves(inversion: Inversion): Figure[] {
  const stations = stationsWithCurves(inversion);
  if (stations.length < 2) return [];
  const ranked = stations.map(({ name, rows }) => ({ name, rows, rms: rmsOf(rows) })).sort((a, b) => a.rms - b.rms);
  const examples = [
    { file: 'fit_typical', lead: 'A typical fit.', station: ranked[Math.floor((ranked.length - 1) / 2)]! },
    { file: 'fit_worst', lead: 'The worst fit.', station: ranked.at(-1)! },
  ];
  return examples.map(({ file, lead, station }) => {
    const figure = fittedCurves(file, station.name, station.rows);
    return { ...figure, caption: `${lead} ${figure.caption}` };
  });
}

function alongLine(run: Inversion, { rmsByStation }: MisfitBreakdown, targetRms: number): Figure[] {
  const ordered = { ...run, stations: inDrawnOrder(run) };
  const misfitOf = new Map(rmsByStation.map((row) => [row.station, row]));
  const misfits = ordered.stations.flatMap(({ name }) => misfitOf.get(name) ?? []);
  return [misfitChart(misfits, targetRms), ...fitSections(ordered), ...residualSections(ordered)];
}

export function saveFitFigures(
  context: AgentContext,
  run: Inversion,
  misfits: MisfitBreakdown,
  options: PeriodChoice & { targetRms: number },
): void {
  const { targetRms } = options;
  const area = areaOf(modelSurvey(run), options);
  const overviews: Figure[] = area
    ? [...misfitMaps(run, misfits.rmsByStation, targetRms, area), ...fitMaps(run, area)]
    : alongLine(run, misfits, targetRms);
  if (run.model.kind === 'volume') overviews.push(...tensorFitMaps(run, options));
  if (run.history.length > 1) context.saveFigure(convergenceChart(run.history, targetRms));
  for (const figure of [...exampleCurves(run), ...overviews]) context.saveFigure(figure);
  saveFitCurves(context, run);
  const hasMaps = area !== null || run.model.kind === 'volume';
  warnOfEmptyMaps(context, [{ frequencies: run.fit.map(({ frequency }) => frequency) }], hasMaps, options);
}
