import * as z from 'zod';
import type { Figure } from '../../figures/figure';
import { writeCsv, type Cell } from '../../formats/tables/csv';
import { counted } from '../../formats/text/messages';
import { roughnessOf } from '../../mt/comparison/trade-off';
import { rmsOf } from '../../mt/model/fit';
import { significant } from '../../mt/numerics/rounding';
import { artifactSchema } from '../../plan/definition/schema';
import type { MeasuredVariant, VariantOutcome } from '../../plan/protocol/messages';
import { statusOf, tallyOf } from '../../plan/results/child-result';
import type { AgentResult } from '../../plan/results/result';
import { SWEEP_COLUMNS } from '../../plan/sweep/axes';
import { valueWord, valueText } from '../../plan/sweep/names';
import { renderHtml } from '../../report/render/html';
import { sweepReport, warningsOfAll, type ComparedModels } from '../../report/sweep-report';
import { mapBounded } from '../../store/concurrency';
import { figurePaths } from '../fields';
import { BaseAgent } from '../framework/base-agent';
import type { AgentContext } from '../framework/context';
import { loadStep } from '../reporting/load-step';
import { differencesAmong } from './differences';
import { fitByMode, fitChart, fitRows, modeTitle, tradeOffAmong, type LabelledModels } from './fits';
import { placeModels, sideBySide } from './side-by-side';
import { readVariants, type Variant } from './variants';

const input = z.object({
  title: z.string(),
  keys: z.array(z.string()),
  stepNames: z.array(z.string()),
  variants: z.array(z.custom<VariantOutcome>()),
  /** For each variant. */
  records: z.array(artifactSchema('records').nullable()),
  /** By the step that combined each. */
  ensembles: z.record(z.string(), z.custom<AgentResult>()),
});

const output = z.object({
  variants: z.array(z.custom<MeasuredVariant>()),
  corner: z.string().nullable(),
  files: z.array(z.string()),
  figurePaths,
});

const DIGITS = 6;
/** What a chart's axis has room for. */
const MAX_LABEL_LENGTH = 11;

/** Each variant's values where all are short, and otherwise its number. `legend` says which, for a caption. */
function labelsOf(variants: readonly Variant[], keys: readonly string[]): { labels: string[]; legend: string } {
  const labels = variants.map(({ values }) => keys.map((key) => valueWord(values[key])).join(', '));
  if (labels.every((label) => label.length <= MAX_LABEL_LENGTH)) {
    return { labels, legend: `The labels are the values of ${keys.join(', ')}.` };
  }
  return { labels: variants.map((_, index) => `#${index + 1}`), legend: 'The labels are the rows of sweep.csv.' };
}

function measuredModels(variants: readonly Variant[], keys: readonly string[]): LabelledModels {
  const { labels, legend } = labelsOf(variants, keys);
  const models = variants.flatMap(({ variant: name, inversion }, index) =>
    inversion ? [{ name, inversion, label: labels[index]!, roughness: roughnessOf(inversion) }] : [],
  );
  return { models, legend };
}

/** Saves the figures and the table of fits. Members fit resampled data, so they have no trade-off. */
function compare(step: string, labelled: LabelledModels, isEnsemble: boolean, context: AgentContext): ComparedModels {
  const { models } = labelled;
  const placed = placeModels(models);
  const fits = fitByMode(models);
  const tradeOff = isEnsemble ? undefined : tradeOffAmong(labelled);
  const compared = {
    step,
    differences: differencesAmong(placed),
    modelFigures: sideBySide(placed),
    fitFigure: fitChart(labelled, fits),
    modes: fits.modes.map(modeTitle),
    tradeOff,
    models: placed.map(({ name, inversion, comparison }, index) => ({
      name,
      rms: rmsOf(inversion.fit),
      rmsByMode: fits.misfits[index]!,
      commonRms: tradeOff?.commonRms?.[index],
      roughness: models[index]!.roughness,
      factorFromFirst: comparison && index > 0 && !Number.isNaN(comparison.rmsLog10) ? 10 ** comparison.rmsLog10 : null,
    })),
  };
  const figures: Figure[] = [...compared.modelFigures, compared.fitFigure, ...(tradeOff ? [tradeOff.chart] : [])];
  for (const figure of figures) context.saveFigure(figure);
  const { columns, rows } = fitRows(models, fits, 'variant');
  context.saveTable('fit_by_mode', columns, rows);
  return compared;
}

function withMeasures(outcome: VariantOutcome, compared: ComparedModels | undefined): MeasuredVariant {
  const model = compared?.models.find(({ name }) => name === outcome.variant);
  if (!model) return { ...outcome, rms: null, roughness: null };
  return { ...outcome, rms: significant(model.rms, DIGITS), roughness: significant(model.roughness, DIGITS) };
}

function sweepCsv(variants: readonly MeasuredVariant[], keys: readonly string[]): string {
  const cellOf = (value: unknown): Cell => (typeof value === 'number' ? value : valueText(value));
  const rows = variants.map((outcome): Record<string, Cell> => {
    const { variant, rms, roughness, values } = outcome;
    const cells = Object.fromEntries(keys.map((key) => [key, cellOf(values[key])]));
    return { variant, status: statusOf(outcome), rms, roughness, ...cells };
  });
  return writeCsv([...SWEEP_COLUMNS, ...keys], rows);
}

/** A sweep's last step: one table and one page. Neither holds a time or an id, so equal work gives equal files. */
export class SweepSummaryAgent extends BaseAgent<typeof input, typeof output> {
  override readonly name = 'SweepSummaryAgent';
  readonly input = input;
  readonly output = output;

  async run(options: z.output<typeof input>, context: AgentContext) {
    const { title, keys, variants: outcomes } = options;
    const { variants, modelStep } = await readVariants(outcomes, options.records, options.stepNames, context);
    const combined = Object.entries(options.ensembles);
    const ensembles = await mapBounded(combined, ([name, result]) => loadStep(context.store, name, result));
    const models = measuredModels(variants, keys);
    const compared = modelStep === undefined ? undefined : compare(modelStep, models, ensembles.length > 0, context);
    for (const warning of warningsOfAll(variants)) context.warn(warning);
    context.report(...(compared?.differences ?? []));

    const corner = compared?.tradeOff?.corner ?? null;
    const tally = `${counted(outcomes.length, 'variant')}: ${tallyOf(outcomes)}.`;
    const summary = corner ? `${tally} The trade-off's corner is at ${corner}.` : tally;
    const measured = outcomes.map((outcome) => withMeasures(outcome, compared));
    const page = sweepReport({ title, summary, keys, variants, compared, ensembles });
    const files = [
      context.writeFile('sweep.html', renderHtml(page)),
      context.writeFile('sweep.csv', sweepCsv(measured, keys), { atTop: true }),
    ];
    const needsReview = outcomes.some(({ status }) => status !== 'success');
    return { summary, data: { variants: measured, corner, files }, needsReview };
  }
}
