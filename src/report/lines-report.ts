/** One report on all the lines of a batch. Each line's own report has the rest. */
import { onCommonScales } from '../figures/comparison/line-sections';
import { linesOverviewMap } from '../figures/maps/overview-map';
import type { ModelSection } from '../figures/sections/section-figure';
import { maximum } from '../mt/numerics/statistics';
import { counted } from '../plan/counted';
import { drawn, heading, list, paragraph, type Block, type Document, type Size } from './document';
import { withLabels } from './numbering';
import { cautionsIn, OVERVIEW_FILE, summaryOf } from './run/first-page';
import { mainFigureOf, sectionIn, withBodyNames } from './run/main-figure';
import type { ReportedStep } from './run/reported-step';
import { bylineOf, type Authorship } from './run/run-report';
import { stationMapIn } from './run/sentences/survey-words';
import { modelStepIn, titleOf } from './run/topics';
import { allOf } from './words/quantities';

export interface ReportedLine {
  name: string;
  steps: readonly ReportedStep[];
}

export interface DrawnLine extends ReportedLine {
  section: ModelSection;
}

/** The lines that have a section, each with that on the scales of all. */
export function drawnLines(lines: readonly ReportedLine[]): DrawnLine[] {
  const withSections = lines.flatMap((line) => {
    const main = modelStepIn(line.steps) && mainFigureOf(line.steps);
    const section = sectionIn(main);
    return main && section ? [{ line, main, section }] : [];
  });
  if (withSections.length === 0) return [];
  const sections = onCommonScales(withSections.map(({ section }) => section));
  return withSections.map(({ line, main }, i) => {
    const section = withBodyNames(main, sections[i]) as ModelSection;
    return { ...line, section: { ...section, name: `section_${line.name}` } };
  });
}

/** The least that holds each of the sections. */
function sizeOfAll(lines: readonly DrawnLine[]): Size {
  const sizes = lines.map(({ section }) => drawn({ figure: section, href: null }));
  return { width: maximum(sizes.map(({ width }) => width)), height: maximum(sizes.map(({ height }) => height)) };
}

function lineBlocks({ name, steps, section }: DrawnLine, index: number, scaledAs: Size): Block[] {
  const cautions = cautionsIn(steps).map(({ step, text }) => [{ strong: `${titleOf(step, steps)}:` }, ` ${text}`]);
  return [
    { ...heading(name, `line-${index + 1}`), startsPage: true },
    ...summaryOf(steps, { hasLaterFigure: false, section }),
    { kind: 'pictures', pictures: [{ figure: section, href: `${section.name}.svg`, scaledAs }] },
    ...list(cautions),
  ];
}

function overview(lines: readonly DrawnLine[], others: readonly string[]): Block[] {
  const text = [
    heading('Summary', 'summary', 3),
    paragraph(
      `This report has the sections of ${counted(lines.length, 'line')}. They share one colour scale and one vertical axis, so they can be compared by eye. Each line was inverted on its own, and its own report has its data, fit and methods.`,
    ),
    ...(others.length > 0 ? [paragraph(`There is no section of ${allOf(others)}.`)] : []),
  ];
  const maps = lines.map(({ name, steps }) => ({ name, map: stationMapIn(steps) }));
  const figure = linesOverviewMap(maps);
  return figure ? [{ kind: 'beside', blocks: text, picture: { figure, href: OVERVIEW_FILE } }] : text;
}

/** `others` are the batch's surveys that gave no section. */
export function linesReport(authorship: Authorship, lines: readonly DrawnLine[], others: readonly string[]): Document {
  const size = sizeOfAll(lines);
  const blocks = withLabels([
    ...overview(lines, others),
    { kind: 'contents', runsOn: true },
    ...lines.flatMap((line, i) => lineBlocks(line, i, size)),
  ]);
  return { title: authorship.title, byline: bylineOf(authorship), blocks };
}
