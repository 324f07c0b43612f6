/** The picture of the first page. */
import type { Figure, SvgFigure } from '../../figures/figure';
import type { VolumeOverview } from '../../figures/models/volume-overview';
import type { ModelSection } from '../../figures/sections/section-figure';
import type { StepFile } from '../../plan/results/provenance';
import { drawn } from '../document';
import { bodiesNamed } from './sentences/body-words';
import { factsOf, type ReportedStep } from './reported-step';
import { lastTelling, modelStepIn } from './topics';

export interface MainFigure {
  step: ReportedStep;
  file: StepFile;
}

/** The best first. Of several with one name, the last step's is the most finished. */
const MAIN_FIGURES = [
  'horizon_map',
  'horizon_section',
  'horizon_depths',
  'median',
  'model',
  'section',
  'depth_slices',
  'ellipse_map',
  'before_after',
  'pseudosection',
];

/** A 3-D model's best slice beside its best section. */
const OVERVIEW = 'overview.svg';
const FIRST_CUT = 'section_A.svg';

const BODIES_FIGURE = 'bodies.svg';
const STATION_MAP = 'station_map.svg';

const MAX_HEIGHT_PER_WIDTH = 0.9;

/** Whether the first page may draw on a file. */
export function isOnFirstPage({ name }: StepFile): boolean {
  return [...MAIN_FIGURES.map((main) => `${main}.svg`), OVERVIEW, FIRST_CUT, BODIES_FIGURE, STATION_MAP].includes(name);
}

export function mainFigureOf(steps: readonly ReportedStep[]): MainFigure | undefined {
  const told = modelStepIn(steps);
  const horizon = lastTelling('horizon', steps);
  // The picture is of the model that the words tell of. Where they name no bodies, a horizon says more.
  const modelStep = horizon?.figures.size && !factsOf(told, 'bodies') ? horizon : told;
  const figures = (modelStep ? [modelStep] : steps).flatMap((step) =>
    [...step.figures.keys()].map((file) => ({ step, file })),
  );
  const best = MAIN_FIGURES.map((name) => figures.findLast(({ file }) => file.name === `${name}.svg`));
  const main = best.find((figure) => figure !== undefined);
  const beside = (name: string) => figures.find(({ step, file }) => step === main?.step && file.name === name);
  // A volume's slices cannot be read at the first page's size.
  return beside(OVERVIEW) ?? beside(FIRST_CUT) ?? main;
}

/** Whether the first page has too little room to do the figure justice, so that its section should have it too. */
export function isTall({ step, file }: MainFigure): boolean {
  const { width, height } = drawn({ figure: step.figures.get(file)!, href: null });
  return height > MAX_HEIGHT_PER_WIDTH * width;
}

const isSection = (figure: Figure | SvgFigure | undefined): figure is ModelSection =>
  figure !== undefined && 'kind' in figure && figure.kind === 'model-section';

export function sectionIn(main: MainFigure | undefined): ModelSection | undefined {
  const figure = main?.step.figures.get(main.file);
  return isSection(figure) ? figure : overviewIn(main)?.data.section;
}

export function overviewIn(main: MainFigure | undefined): VolumeOverview | undefined {
  const figure = main?.step.figures.get(main.file);
  return figure && 'kind' in figure && figure.kind === 'volume-overview' ? figure : undefined;
}

/** The figure, with the names of the bodies that the summary tells of. A volume's has them already. */
export function withBodyNames(main: MainFigure, onOtherScales?: ModelSection): Figure | SvgFigure {
  const overview = overviewIn(main);
  if (overview) return onOtherScales ?? overview;
  const section = onOtherScales ?? sectionIn(main);
  const outlined = [...main.step.figures].find(([{ name }]) => name === BODIES_FIGURE)?.[1];
  const model = factsOf(main.step, 'bodies');
  if (!section || !model || !isSection(outlined)) return section ?? main.step.figures.get(main.file)!;
  const named = new Set(bodiesNamed(model.bodies, section).map(({ body }) => body));
  const names = outlined.data.outlines
    .filter(({ name }) => named.has(name))
    .map((one) => ({ ...one, isNameOnly: true }));
  return { ...section, data: { ...section.data, outlines: names } };
}
