import { INDEX_LIMIT, type Ensemble } from '../../mt/ensemble/combine';
import type { Ranges } from '../../mt/ensemble/ranges';
import type { Grid } from '../../mt/model/grid';
import type { Inversion } from '../../mt/model/inversion';
import { clamp } from '../../mt/numerics/rounding';
import { maximum } from '../../mt/numerics/statistics';
import { sectionOf, type Section } from '../../mt/views/section';
import { amountScale, spreadScale } from '../drawing/colours';
import { modelSection, type SectionOptions } from '../sections/model-section';
import type { ModelSection } from '../sections/section-figure';
import { modelFigure } from './model-figure';
import type { OutlinedBody } from './outline';

/** The members' standard deviations, in decades, at which a cell starts to fade and at which it is grey. */
const FADING = { from: 0.15, to: 0.45 };

const ENDS = ['low', 'high'] as const;

const CAPTIONS = {
  median: 'The median model, with its conductors (C) and resistors (R).',
  low: "The conductive end of each cell's 90 % range. What is resistive here is surely so. It is no model that fits the data.",
  high: "The resistive end of each cell's 90 % range. What is conductive here is surely so. It is no model that fits the data.",
  spread:
    "The median's error, as a standard deviation of log₁₀ resistivity: 0.3 is a factor of two. It is greatest at boundaries, whose place is uncertain.",
};

/** Cells that fade alike share a path, so few steps keep a figure small. */
const N_FADING_STEPS = 10;

/** The index's colours end here, so that its limit lies near their middle. */
const MAX_INDEX_SHOWN = 0.5;

/** The index is shown to this many times the greatest depth at which it passes its limit. */
const INDEX_DEPTHS_SHOWN = 1.5;

function fadeOf(spread: number | null): number {
  const share = clamp(((spread ?? 0) - FADING.from) / (FADING.to - FADING.from), 0, 1);
  return Math.round(N_FADING_STEPS * share) / N_FADING_STEPS;
}

/** The members' differences are cell by cell, and interpolating would hide them. */
const cellByCell = (median: Inversion, grid?: Grid): Section => ({ ...sectionOf(median, grid), isSmooth: false });

/** Of a quantity that matters below the depth of investigation as much as above it. */
function unveiledSection(name: string, caption: string, section: Section, options: SectionOptions): ModelSection {
  const figure = modelSection(name, '', section, options);
  return { ...figure, caption, style: { ...figure.style, unveiled: true } };
}

function indexSection({ median, depths }: Ensemble, index: Grid): ModelSection {
  const bottomM = index.zEdgesM.at(-1)!;
  const depthsM = depths.map(({ byReferencesM }) => byReferencesM ?? bottomM);
  const stations = median.stations.map((station, i) => ({ ...station, depthOfInvestigationM: depthsM[i]! }));
  const caption = `How far the model merely follows the earth that it started from: 0 where the data decide, and 1 where they say nothing. Below the dashed line it stays over ${INDEX_LIMIT}.`;
  const colours = amountScale([0, MAX_INDEX_SHOWN], 'Depth-of-investigation index');
  const maxDepthM = INDEX_DEPTHS_SHOWN * maximum(depthsM);
  return unveiledSection('investigation', caption, cellByCell({ ...median, stations }, index), {
    colours,
    maxDepthM,
    logDepth: true,
  });
}

function fadedSection({ median, scatter }: Ensemble, look: SectionOptions): ModelSection {
  const caption = `The median of the ensemble's models. It turns grey where they disagree, as their standard deviation goes from ${FADING.from} to ${FADING.to} decades.`;
  const plain = modelSection('model', caption, cellByCell(median), look);
  const spreads = modelSection('', '', cellByCell(median, scatter.deviation), { ...look, colours: spreadScale() }).data
    .columns;
  const columns = plain.data.columns.map((column, i) => ({ ...column, fades: spreads[i]!.values.map(fadeOf) }));
  return { ...plain, data: { ...plain.data, columns } };
}

/** The median faded by the members' scatter, the median with its bodies, the ends of the range, the spread, and any index. */
export function ensembleSections(
  ensemble: Ensemble,
  ranges: Ranges,
  look: SectionOptions,
  bodies: readonly OutlinedBody[],
): ModelSection[] {
  const { median, referenceIndex } = ensemble;
  const ofSpread = { ...look, colours: spreadScale(), contours: false };
  return [
    fadedSection(ensemble, look),
    modelSection('median', CAPTIONS.median, cellByCell(median), { ...look, bodies }),
    ...ENDS.map((end) => modelSection(end, CAPTIONS[end], cellByCell(median, ranges[end]), look)),
    unveiledSection('spread', CAPTIONS.spread, cellByCell(median, ranges.spread), ofSpread),
    ...(referenceIndex ? [indexSection(ensemble, referenceIndex)] : []),
  ];
}

/** Of a volume, at some depths: the median with its bodies, the ends of the range, and the spread. */
export function ensembleSlices(median: Inversion, ranges: Ranges, bodies: readonly OutlinedBody[], depthsM: number[]) {
  return [
    modelFigure('median', CAPTIONS.median, median, { depthsM, bodies }),
    ...ENDS.map((end) => modelFigure(end, CAPTIONS[end], median, { depthsM, grid: ranges[end] })),
    modelFigure('spread', CAPTIONS.spread, median, { depthsM, grid: ranges.spread, colours: spreadScale() }),
  ];
}
