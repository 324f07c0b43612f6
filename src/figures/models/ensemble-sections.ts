import { INDEX_LIMIT, type Ensemble } from '../../mt/ensemble/combine';
import type { Grid } from '../../mt/model/grid';
import type { Inversion } from '../../mt/model/inversion';
import { clamp } from '../../mt/numerics/rounding';
import { maximum } from '../../mt/numerics/statistics';
import { sectionOf, type Section } from '../../mt/views/section';
import { amountScale } from '../drawing/colours';
import { modelSection, type SectionOptions } from '../sections/model-section';
import type { ModelSection } from '../sections/section-figure';
import { scaleOfModel } from './model-figure';
import type { OutlinedBody } from './outline';

/** The spreads, in decades, at which a cell starts to fade and at which it is grey. */
const FADING = { from: 0.05, to: 0.3 };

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

/** The median faded by the spread, the median with its bodies, the spread, and the index if there is one. */
export function ensembleSections(ensemble: Ensemble, bodies: readonly OutlinedBody[]): ModelSection[] {
  const { median, spread, referenceIndex } = ensemble;
  const spreadSection = unveiledSection(
    'spread',
    'How much the models of the ensemble differ, as the standard deviation of log₁₀ resistivity: 0.3 is a factor of two. The real error is larger.',
    cellByCell(median, spread),
    { colours: amountScale([0, FADING.to], 'Spread (decades)') },
  );
  const colours = scaleOfModel(median);
  const section = cellByCell(median);
  const caption = `The median of the ensemble's models. It turns grey where they disagree, as their spread goes from ${FADING.from} to ${FADING.to} decades.`;
  const plain = modelSection('model', caption, section, { colours });
  const columns = plain.data.columns.map((column, i) => ({
    ...column,
    fades: spreadSection.data.columns[i]!.values.map(fadeOf),
  }));
  return [
    { ...plain, data: { ...plain.data, columns } },
    modelSection('median', 'The median model, with its conductors (C) and resistors (R).', section, {
      colours,
      bodies,
    }),
    spreadSection,
    ...(referenceIndex ? [indexSection(ensemble, referenceIndex)] : []),
  ];
}
