/** The page that compares a sweep's variants, and leads to each one's own report. */
import type { Figure } from '../figures/figure';
import { asWarning, type Finding } from '../mt/finding';
import { groupBy } from '../mt/numerics/arrays';
import type { VariantOutcome } from '../plan/protocol/messages';
import { statusOf } from '../plan/results/child-result';
import { statusInWords, type AgentResult } from '../plan/results/result';
import { valueText } from '../plan/sweep/names';
import { heading, list, paragraph, type Block, type Document, type Inline, type Table } from './document';
import { Links } from './run/links';
import type { ReportedStep } from './run/reported-step';
import { statusLabel, stepSection } from './run/step-section';

interface ReportedVariant extends VariantOutcome {
  /** By step. */
  results: ReadonlyMap<string, AgentResult>;
}

interface ComparedModel {
  /** Its variant's. */
  name: string;
  rms: number;
  rmsByMode: readonly (number | null)[];
  /** Present where the variants' data or errors differ. */
  commonRms?: number;
  roughness: number;
  /** The typical ratio of its resistivities to the first model's, either way round. */
  factorFromFirst: number | null;
}

export interface ComparedModels {
  /** The step that made them. */
  step: string;
  models: readonly ComparedModel[];
  modes: readonly string[];
  differences: readonly Finding[];
  modelFigures: readonly Figure[];
  fitFigure: Figure;
  tradeOff?: { chart: Figure; corner: string | null; conclusion: string };
}

export interface SweepSource {
  title: string;
  summary: string;
  keys: readonly string[];
  variants: readonly ReportedVariant[];
  /** Absent where no variant made a model. */
  compared?: ComparedModels;
  ensembles: readonly ReportedStep[];
}

/** More would make the page slow. The rest are linked. */
const MAX_MODEL_FIGURES = 10;

const MODEL_METHODS = [
  'Roughness is the sum of squared differences of log₁₀ resistivity between neighbouring cells, whatever the solver and its weights (Constable, Parker and Constable 1987, Geophysics 52, 289). Between layered models that stand side by side it is not counted.',
  "Models are lined up by the stations that they share. The factor from the first is the RMS of log₁₀ of their ratio, over the first's cells that its data see.",
];
const CORNER_METHOD =
  'The corner is the variant on the trade-off curve that makes the largest triangle with the best-fitted one and any smoother one, on log axes (after Hansen 1992, SIAM Review 34, 561).';

const pictures = (figures: readonly Figure[]): Block => ({
  kind: 'pictures',
  pictures: figures.map((figure) => ({ figure, href: `${figure.name}.svg` })),
});

function nameOf({ variant, hasReport }: ReportedVariant): Inline {
  return hasReport ? { text: variant, href: `../${variant}/report/report.html` } : variant;
}

function warningsOf({ results }: ReportedVariant): string[] {
  return [...results].flatMap(([step, { status, warnings, error }]) =>
    (status === 'failed' ? [...warnings, `It failed. ${error}`] : warnings).map((warning) => `${step}: ${warning}`),
  );
}

/** The warnings that every variant has, of those that came to their end. Each starts with its step. */
export function warningsOfAll(variants: readonly ReportedVariant[]): string[] {
  const [first = [], ...others] = variants.filter(({ status }) => status !== 'failed').map(warningsOf);
  return first.filter((warning) => others.every((warnings) => warnings.includes(warning)));
}

function variantsTable({ keys, variants, compared }: SweepSource): Table {
  const measures = compared ? ['RMS', 'Roughness', 'Factor from the first'] : [];
  const rows = variants.map((variant, index) => {
    const model = compared?.models.find(({ name }) => name === variant.variant);
    const measured = compared ? [model?.rms ?? null, model?.roughness ?? null, model?.factorFromFirst ?? null] : [];
    const values = keys.map((key) => valueText(variant.values[key]));
    return [index + 1, nameOf(variant), ...values, statusInWords(statusOf(variant)), ...measured];
  });
  const caption: Inline[] = ['The variants. Also in ', { text: 'sweep.csv', href: '../sweep.csv' }, '.'];
  return { kind: 'table', caption, columns: ['#', 'Variant', ...keys, 'Status', ...measures], rows };
}

function failuresOf({ variants }: SweepSource): Block[] {
  const failed = variants.filter(({ status }) => status === 'failed');
  return failed.map((one) => ({
    kind: 'paragraph',
    tone: 'problem',
    content: [{ strong: one.variant }, `: ${one.note}`],
  }));
}

/** Each warning once, with the variants that have it. Those that all have come first. */
function warningsSection({ variants }: SweepSource): Block[] {
  const ofAll = warningsOfAll(variants);
  const ended = variants.filter(({ status }) => status !== 'failed');
  const pairs = ended.flatMap((variant) => warningsOf(variant).map((warning) => ({ variant, warning })));
  const ofSome = [...groupBy(pairs, ({ warning }) => warning)].filter(([warning]) => !ofAll.includes(warning));
  const items = [
    ...ofAll.map((warning): Inline[] => [{ strong: 'All' }, `, ${warning}`]),
    ...ofSome.map(([warning, having]) => [...having.flatMap(({ variant }) => [nameOf(variant), ', ']), warning]),
  ];
  return items.length > 0 ? [heading('Warnings', 'warnings'), ...list(items)] : [];
}

function modelsSection({ step, differences, modelFigures }: ComparedModels): Block[] {
  const others = modelFigures.slice(MAX_MODEL_FIGURES).map(({ name }) => ({ text: name, href: `${name}.svg` }));
  return [
    heading('Models', 'models'),
    paragraph(
      `Those of step '${step}'. Where they fit equally well, a feature that only some have is not one that the data require.`,
    ),
    ...list(differences.map((finding) => [asWarning(finding)])),
    pictures(modelFigures.slice(0, MAX_MODEL_FIGURES)),
    ...(others.length > 0 ? [paragraph('The rest are in', ...others.flatMap((link) => [' ', link]), '.')] : []),
  ];
}

function fitSection({ models, modes, fitFigure }: ComparedModels): Block[] {
  const hasCommonRms = models[0]?.commonRms !== undefined;
  const table: Table = {
    kind: 'table',
    caption: ['RMS misfit by mode.'],
    columns: ['Variant', ...modes, 'All', ...(hasCommonRms ? ['Common data and errors'] : [])],
    rows: models.map(({ name, rmsByMode, rms, commonRms }) => [
      name,
      ...rmsByMode,
      rms,
      ...(hasCommonRms ? [commonRms!] : []),
    ]),
  };
  return [heading('Fit', 'fit'), pictures([fitFigure]), table];
}

function comparisonSections(compared: ComparedModels): Block[] {
  const { tradeOff } = compared;
  const blocks = [...modelsSection(compared), ...fitSection(compared)];
  if (!tradeOff) return blocks;
  return [...blocks, heading('Trade-off', 'trade-off'), paragraph(tradeOff.conclusion), pictures([tradeOff.chart])];
}

/** A table for each step whose conclusion is not the same in all variants. */
function differencesSection({ variants }: SweepSource): Block[] {
  const steps = new Set(variants.flatMap(({ results }) => [...results.keys()]));
  const tables = [...steps].flatMap((step): Table[] => {
    const reached = variants.filter(({ results }) => results.has(step));
    const resultOf = ({ results }: ReportedVariant) => results.get(step)!;
    if (new Set(reached.map((variant) => resultOf(variant).summary)).size < 2) return [];
    const rows = reached.map((one) => [nameOf(one), statusLabel(resultOf(one)), resultOf(one).summary]);
    return [{ kind: 'table', caption: [{ strong: step }], columns: ['Variant', 'Status', 'Conclusion'], rows }];
  });
  const blocks = tables.length > 0 ? tables : [paragraph("No step's conclusion differs. Their files still may.")];
  return [heading('Steps that differ', 'steps'), ...blocks];
}

function methodsSection({ compared, ensembles }: SweepSource): Block[] {
  const methods = [
    ...new Set(ensembles.flatMap(({ provenance }) => provenance?.methods ?? [])),
    ...(compared ? MODEL_METHODS : []),
    ...(compared?.tradeOff ? [CORNER_METHOD] : []),
  ];
  return methods.length > 0 ? [heading('Methods', 'methods'), ...list(methods.map((method) => [method]))] : [];
}

export function sweepReport(source: SweepSource): Document {
  const { title, summary, compared, ensembles } = source;
  const links = new Links(ensembles);
  const warnings = warningsSection(source);
  const pointer = warnings.length > 0 ? [' Read the ', { text: 'warnings', anchor: 'warnings' }, ' too.'] : [];
  const blocks = [
    paragraph(summary, ...pointer),
    ...failuresOf(source),
    variantsTable(source),
    { kind: 'contents' as const },
    ...ensembles.flatMap((ensemble) =>
      stepSection(ensemble, { title: ensemble.name, level: 2, elsewhere: new Set() }, links),
    ),
    ...(compared ? comparisonSections(compared) : []),
    ...differencesSection(source),
    ...warnings,
    ...methodsSection(source),
  ];
  return { title, blocks };
}
