import * as z from 'zod';
import { comparableSections } from '../../figures/comparison/section-grid';
import { signedScale } from '../../figures/drawing/colours';
import { modelFigure } from '../../figures/models/model-figure';
import { onAxesOf } from '../../mt/comparison/common-axes';
import { compareModels } from '../../mt/interpretation/model-comparison';
import { rmsOf } from '../../mt/model/fit';
import type { Inversion } from '../../mt/model/inversion';
import { PlanError } from '../../plan/plan-error';
import { alignmentNotes, modesNote, strikeDoubt } from '../comparison/differences';
import { fitByMode, fitRows } from '../comparison/fits';
import { commonScale } from '../comparison/side-by-side';
import { figurePaths, inversion, type ReportOf } from '../fields';
import { BaseAgent } from '../framework/base-agent';
import type { AgentContext } from '../framework/context';
import { inversionFrom, runFolder } from './given-inversion';

const input = z.object({
  first: inversion.optional(),
  second: inversion.optional(),
  firstPath: runFolder,
  secondPath: runFolder,
});

const output = z.object({
  rmsDifferenceLog10: z.number().describe("Over the first model's cells that its data see."),
  correlation: z.number().nullable().describe('Of log resistivity; null where a model is uniform.'),
  firstRms: z.number(),
  secondRms: z.number(),
  figurePaths,
});

function checkFitted({ fit }: Inversion, which: string): void {
  if (fit.length > 0) return;
  throw new PlanError(
    `The ${which} model came without its response, or without its observed data, so the two cannot be compared.`,
    "Put the run's data and response beside it. mtflow show draws a model alone.",
  );
}

function subjectOf(onDifferentAxes: boolean, ofDifferentModes: boolean): string {
  if (onDifferentAxes) return 'The models, which are on different axes,';
  if (ofDifferentModes) return 'The models, which were fitted to different modes,';
  return 'The models';
}

/** Draws both on the first's axes and on one colour scale, and tabulates their fits. */
function saveBoth(context: AgentContext, first: Inversion, second: Inversion): void {
  const models = [
    { name: 'first', inversion: first },
    { name: 'second', inversion: second },
  ];
  const colours = commonScale([first, second]);
  const onOneAxis = models.map(({ name, inversion }) => ({ title: name, inversion: onAxesOf(first, inversion) }));
  const figures =
    first.model.kind === 'volume'
      ? onOneAxis.map(({ title, inversion }) => modelFigure(title, '', inversion, { colours }))
      : comparableSections(onOneAxis, colours);
  for (const [index, figure] of figures.entries()) {
    const { name, inversion } = models[index]!;
    const caption = `The ${name} model (${inversion.solver}), at RMS ${rmsOf(inversion.fit).toFixed(2)}.`;
    context.saveFigure({ ...figure, caption: caption + figure.caption });
  }
  const { columns, rows } = fitRows(models, fitByMode(models), 'model');
  context.saveTable('fit_by_mode', columns, rows, "Each model's RMS misfit by mode, against its own errors.");
}

export class InversionComparisonAgent extends BaseAgent<typeof input, typeof output> {
  override readonly name = 'InversionComparisonAgent';
  override readonly description = 'Compares two models of one survey.';
  override readonly fileInputs = { firstPath: 'folder', secondPath: 'folder' } as const;
  override readonly wiring = {
    step: 'compare',
    requires: { first: 'models_1d', second: 'inversion' },
    produces: { comparison: 'rmsDifferenceLog10' },
  };
  override readonly inReport: ReportOf<typeof output> = { topic: 'model', title: 'Two models compared' };
  readonly input = input;
  readonly output = output;

  async run(options: z.output<typeof input>, context: AgentContext) {
    const first = await inversionFrom(context, options.first, 'firstPath');
    const second = await inversionFrom(context, options.second, 'secondPath');
    checkFitted(first, 'first');
    checkFitted(second, 'second');
    const comparison = compareModels(first, second);
    const { difference, rmsLog10, correlation } = comparison;
    const doubt = strikeDoubt(first, second, comparison);
    if (doubt) context.report(doubt);
    const modes = modesNote(first, second);
    if (modes) context.report(modes);
    context.report(...alignmentNotes(comparison));

    saveBoth(context, first, second);
    const colours = signedScale(1, 'log₁₀ of the ratio');
    context.saveFigure(
      modelFigure('difference', 'The second model over the first.', first, { colours, grid: difference }),
    );
    context.cite(
      "The second model is sampled at the first's cell centres, by depth below the ground, and lined up by the stations that they share.",
    );

    const likeness = correlation === null ? '' : `, and correlate at ${correlation.toFixed(2)}`;
    const subject = subjectOf(doubt !== null, modes !== null);
    return {
      summary: `${subject} differ by a typical factor of ${(10 ** rmsLog10).toFixed(2)}${likeness}.`,
      data: { rmsDifferenceLog10: rmsLog10, correlation, firstRms: rmsOf(first.fit), secondRms: rmsOf(second.fit) },
    };
  }
}
