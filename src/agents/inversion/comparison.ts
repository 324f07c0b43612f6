import * as z from 'zod';
import { comparableSections } from '../../figures/comparison/section-grid';
import { signedScale } from '../../figures/drawing/colours';
import { modelFigure } from '../../figures/models/model-figure';
import { onAxesOf } from '../../mt/comparison/common-axes';
import { volumeUnder } from '../../mt/comparison/volume-under';
import { DataError } from '../../mt/data-error';
import { note } from '../../mt/finding';
import { compareModels } from '../../mt/interpretation/model-comparison';
import { rmsOf } from '../../mt/model/fit';
import type { Grid } from '../../mt/model/grid';
import type { Inversion } from '../../mt/model/inversion';
import { alignmentNotes, modesNote, strikeDoubt } from '../comparison/differences';
import { fitByMode, fitRows } from '../comparison/fits';
import { commonScale, cutsSideBySide, type NamedModel } from '../comparison/side-by-side';
import { figurePaths, inversion, type ReportOf } from '../fields';
import { BaseAgent } from '../framework/base-agent';
import type { AgentContext } from '../framework/context';
import { inversionFrom, runFolder } from './given-inversion';
import { usualViews } from './presentation/named-bodies';

const input = z.object({
  first: inversion.optional(),
  second: inversion.optional(),
  firstPath: runFolder,
  secondPath: runFolder,
});

const output = z.object({
  rmsDifferenceLog10: z.number().describe("Over the first model's cells that the data of both see."),
  correlation: z.number().nullable().describe('Of log resistivity; null where a model is uniform.'),
  firstRms: z.number().nullable().describe('Null for a model that came without its response, as secondRms is.'),
  secondRms: z.number().nullable(),
  figurePaths,
});

const VOLUME_CUT = note('volume_cut', "The 3-D model is compared only under the other model's stations.", {
  detail: 'Its misfit is still that of all its own data.',
});

const misfitOf = ({ fit }: Inversion): number | null => (fit.length > 0 ? rmsOf(fit) : null);

/** A 3-D model is cut under the other's stations, unless both are 3-D. */
function comparable(first: Inversion, second: Inversion): [Inversion, Inversion] {
  const isFirstVolume = first.model.kind === 'volume';
  if (isFirstVolume === (second.model.kind === 'volume')) return [first, second];
  return isFirstVolume ? [volumeUnder(second, first), second] : [first, volumeUnder(first, second)];
}

function subjectOf(onDifferentAxes: boolean, ofDifferentModes: boolean): string {
  if (onDifferentAxes) return 'The models, which are on different axes,';
  if (ofDifferentModes) return 'The models, which were fitted to different modes,';
  return 'The models';
}

/** Draws both on the first's axes and on one colour scale, and then their difference. */
function saveFigures(context: AgentContext, models: readonly [NamedModel, NamedModel], difference: Grid): void {
  const first = models[0].inversion;
  const colours = commonScale(models.map(({ inversion }) => inversion));
  const onOneAxis = models.map(({ name, inversion }) => ({ title: name, inversion: onAxesOf(first, inversion) }));
  const views = first.model.kind === 'volume' ? usualViews(first) : null;
  const figures = views
    ? onOneAxis.map(({ title, inversion }) => modelFigure(title, '', inversion, { colours, ...views }))
    : comparableSections(onOneAxis, colours);
  for (const [index, figure] of figures.entries()) {
    const { name, inversion } = models[index]!;
    const rms = misfitOf(inversion);
    const fit = rms === null ? 'whose fit is not known' : `at RMS ${rms.toFixed(2)}`;
    context.saveFigure({ ...figure, caption: `The ${name} model (${inversion.solver}), ${fit}.${figure.caption}` });
  }
  for (const figure of views ? cutsSideBySide(onOneAxis, views.lines, colours) : []) context.saveFigure(figure);
  const options = { colours: signedScale(1, 'log₁₀ of the ratio'), grid: difference, depthsM: views?.depthsM };
  context.saveFigure(modelFigure('difference', 'The second model over the first.', first, options));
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
    const givenFirst = await inversionFrom(context, options.first, 'firstPath');
    const givenSecond = await inversionFrom(context, options.second, 'secondPath');
    const [first, second] = comparable(givenFirst, givenSecond);
    if (first !== givenFirst || second !== givenSecond) context.report(VOLUME_CUT);
    const comparison = compareModels(first, second);
    const { difference, rmsLog10, correlation } = comparison;
    if (Number.isNaN(rmsLog10)) {
      throw new DataError(
        'No ground is seen by the data of both models, so there is nothing to compare.',
        'Check that both are of one survey, and that each fits its data well enough to have a depth of investigation.',
      );
    }
    const doubt = strikeDoubt(first, second, comparison);
    if (doubt) context.report(doubt);
    const modes = modesNote(first, second);
    if (modes) context.report(modes);
    context.report(...alignmentNotes(comparison));

    const models = [
      { name: 'first', inversion: first },
      { name: 'second', inversion: second },
    ] as const;
    saveFigures(context, models, difference);
    const { columns, rows } = fitRows(models, fitByMode(models), 'model');
    if (first.fit.length + second.fit.length > 0)
      context.saveTable('fit_by_mode', columns, rows, "Each model's RMS misfit by mode, against its own errors.");
    context.cite(
      "The second model is sampled at the first's cell centres, by depth below the ground, and lined up by the stations that they share.",
    );

    const likeness = correlation === null ? '' : `, and correlate at ${correlation.toFixed(2)}`;
    const subject = subjectOf(doubt !== null, modes !== null);
    return {
      summary: `${subject} differ by a typical factor of ${(10 ** rmsLog10).toFixed(2)}${likeness}.`,
      data: { rmsDifferenceLog10: rmsLog10, correlation, firstRms: misfitOf(first), secondRms: misfitOf(second) },
    };
  }
}
