/** Several models of one survey, drawn so that the eye can compare them. */
import {
  comparableSections,
  sectionGrid,
  withCommonDepths,
  type TitledModel,
} from '../../figures/comparison/section-grid';
import { resistivityScale, type ColourScale } from '../../figures/drawing/colours';
import type { Figure } from '../../figures/figure';
import { modelFigure } from '../../figures/models/model-figure';
import { endLabels } from '../../figures/sections/location';
import { modelSection } from '../../figures/sections/model-section';
import type { ModelSection } from '../../figures/sections/section-figure';
import { onAxesOf } from '../../mt/comparison/common-axes';
import { DataError } from '../../mt/data-error';
import { compareModels, type ModelComparison } from '../../mt/interpretation/model-comparison';
import { seenCells } from '../../mt/interpretation/coverage';
import type { Inversion } from '../../mt/model/inversion';
import { modelLayout } from '../../mt/model/model-survey';
import { range } from '../../mt/numerics/arrays';
import { cutSection, type CutLine } from '../../mt/views/cut';
import { meshVolume } from '../../mt/views/volume';
import { usualViews } from '../inversion/presentation/named-bodies';

export interface NamedModel {
  name: string;
  inversion: Inversion;
}

/** A model beside the first of its set. It has either a comparison or a reason for having none. */
export interface PlacedModel extends NamedModel {
  comparison?: Omit<ModelComparison, 'difference'>;
  whyApart?: string;
}

/** Each figure has one colour key, which should stay within sight. */
const SECTIONS_PER_FIGURE = 6;

/** Spans what the data see in all the models. */
export function commonScale(inversions: readonly Inversion[]): ColourScale {
  return resistivityScale(inversions.flatMap((inversion) => seenCells(inversion).map((cell) => cell.log10Rho)));
}

/** Compares each model with the first. */
export function placeModels(models: readonly NamedModel[]): PlacedModel[] {
  return models.map((model) => {
    try {
      const { alignment, rmsLog10, correlation } = compareModels(models[0]!.inversion, model.inversion);
      return { ...model, comparison: { alignment, rmsLog10, correlation } };
    } catch (error) {
      if (!(error instanceof DataError)) throw error;
      return { ...model, whyApart: error.message };
    }
  });
}

function inGrids(firstName: string, caption: string, sections: readonly ModelSection[]): Figure[] {
  return range(0, sections.length, SECTIONS_PER_FIGURE).map((start, index) => {
    const name = index === 0 ? firstName : `${firstName}_${index + 1}`;
    return sectionGrid(name, caption, sections.slice(start, start + SECTIONS_PER_FIGURE));
  });
}

function sectionFigures(models: readonly TitledModel[], colours: ColourScale): Figure[] {
  if (models.length === 0) return [];
  return inGrids('sections', 'The sections, on one colour scale.', comparableSections(models, colours));
}

/** 3-D models on one mesh, cut along each line. */
export function cutsSideBySide(
  models: readonly TitledModel[],
  lines: readonly CutLine[],
  colours: ColourScale,
): Figure[] {
  if (models.length === 0) return [];
  const volumes = models.map(({ inversion }) => meshVolume(inversion, modelLayout(inversion)));
  return lines.flatMap((line) => {
    const cuts = models.map(({ title }, i) =>
      modelSection(title, '', cutSection(volumes[i]!, line), { colours, lineName: line.name }),
    );
    const caption = `The models along line ${endLabels(line.name).join('–')}, on one colour scale.`;
    return inGrids(`sections_${line.name}`, caption, withCommonDepths(cuts));
  });
}

/** Sections two to a row, and for each 3-D model its depth slices and its cuts. All are on the first model's axes if they can be. */
export function sideBySide(models: readonly PlacedModel[]): Figure[] {
  const colours = commonScale(models.map(({ inversion }) => inversion));
  const titled = models.map(({ name, inversion, whyApart }): TitledModel => {
    if (whyApart) return { title: `${name} (own axes)`, inversion, isApart: true };
    return { title: name, inversion: onAxesOf(models[0]!.inversion, inversion) };
  });
  const sections = titled.filter(({ inversion }) => inversion.model.kind !== 'volume');
  const volumes = titled.filter(({ inversion }) => inversion.model.kind === 'volume');
  const views = volumes[0] && usualViews(volumes[0].inversion);
  const slices = volumes.map(({ title, inversion, isApart }, index) => {
    const options = { colours, ...(!isApart && views) };
    return modelFigure(`slices_${index + 1}`, `${title}, on the colour scale of all the models.`, inversion, options);
  });
  const onOneMesh = volumes.filter(({ isApart }) => !isApart);
  return [...sectionFigures(sections, colours), ...slices, ...cutsSideBySide(onOneMesh, views?.lines ?? [], colours)];
}
