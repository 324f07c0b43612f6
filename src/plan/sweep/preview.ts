/** What a sweep will run. */
import { counted } from '../counted';
import { namesOf } from '../definition/schema';
import { decisionOfRun, decisionText, type Preview, type PreviewStep } from '../results/preview';
import { AgentResult } from '../results/result';
import { configLines } from '../results/shown-config';
import type { SweepLayout, SweepRun } from './layout';

export type PreviewRun = Pick<SweepRun, 'name' | 'values' | 'steps'> &
  Pick<PreviewStep, 'action' | 'reason' | 'isTentative'>;

export type SweepPreview = AgentResult<
  Preview['data'] & { variants: PreviewRun[]; shared: (PreviewRun & { variants: string[] })[] }
>;

/** By a run's name, what a resume would do with each step of its plan. */
export type Predictions = ReadonlyMap<string, readonly PreviewStep[]>;

function previewRun({ name, values, steps }: SweepRun, predictions: Predictions | undefined): PreviewRun {
  const own = predictions?.get(name)?.filter((step) => steps.includes(step.name)) ?? [];
  return { name, values, steps, ...decisionOfRun(own) };
}

function linesOf(run: PreviewRun, nameWidth: number, detail: string): string[] {
  const line = `  ${run.name.padEnd(nameWidth)}  ${detail}`.trimEnd();
  return run.action ? [line, `    ${decisionText(run)}`] : [line];
}

function sweepText(
  name: string,
  { variants, shared, config }: Omit<SweepPreview['data'], 'plan'>,
  layout: SweepLayout,
) {
  const nameWidth = Math.max(...namesOf([...shared, ...variants, ...layout.ensembles]).map((one) => one.length));
  const lines = [`Workflow '${name}'`, shared.length > 0 ? 'Shared steps, which run once:' : 'No step is shared.'];
  for (const run of shared) {
    lines.push(...linesOf(run, nameWidth, `${run.steps.join(', ')} (for ${counted(run.variants.length, 'variant')})`));
  }
  lines.push('Variants, and the steps that each runs:');
  for (const run of variants) lines.push(...linesOf(run, nameWidth, run.steps.join(', ')));
  if (layout.ensembles.length > 0) lines.push('Then:');
  for (const { name, members, modelStep } of layout.ensembles) {
    lines.push(`  ${name.padEnd(nameWidth)}  combines the models of '${modelStep}' in ${members.length} members`);
  }
  return [...lines, ...configLines(config)].join('\n');
}

/** It starts from the first variant's preview, without what a resume would do, which differs from run to run. */
export function sweepPreviewOf(
  name: string,
  layout: SweepLayout,
  { steps, config: ofFirst }: Preview['data'],
  predictions?: Predictions,
): SweepPreview {
  const variants = layout.variants.map((run) => previewRun(run, predictions));
  const shared = layout.shared.map((run) => ({
    ...previewRun(run, predictions),
    variants: namesOf(layout.variants.filter(({ after }) => after.includes(run.name))),
  }));
  const isVaried = (key: string) => key in layout.variants[0]!.values;
  const config = Object.fromEntries(Object.entries(ofFirst).filter(([key]) => !isVaried(key)));
  const data = { steps, config, variants, shared };
  const summary = `Sweep preview: ${counted(variants.length, 'variant')} of ${steps.length} steps.`;
  return AgentResult.success(summary, { ...data, plan: sweepText(name, data, layout) });
}
