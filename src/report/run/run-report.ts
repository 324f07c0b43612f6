/** The report of a run, for a reader who never saw the plan. Its sections follow from the results that exist. */
import { groupBy } from '../../mt/numerics/arrays';
import type { ChosenValue } from '../../plan/assistant/skills';
import type { StepFile } from '../../plan/results/provenance';
import { heading, list, paragraph, type Block, type Document, type Logo } from '../document';
import { withLabels, withNumberedHeadings } from '../numbering';
import { appendices, type Origin } from './appendices';
import { TOPICS, type Topic } from './facts';
import { firstPage } from './first-page';
import { Links } from './links';
import { isTall, mainFigureOf } from './main-figure';
import { factsOf, filesOf, type ReportedStep } from './reported-step';
import { stepSection } from './step-section';
import { isLongTable, valueTables } from './tables';
import { titleOf, topicOf } from './topics';

export interface Authorship {
  title: string;
  client?: string;
  author?: string;
  date?: string;
}

export interface ReportSource extends Origin, Authorship {
  logo?: Logo;
  /** The user's own. A blank line ends a paragraph. */
  text?: string;
  values?: readonly ChosenValue[];
  steps: readonly ReportedStep[];
}

function introduction(text = ''): Block[] {
  const paragraphs = text.split(/\n\s*\n/).map((lines) => lines.replace(/\s+/g, ' ').trim());
  const blocks = paragraphs.filter(Boolean).map((words) => paragraph(words));
  return blocks.length > 0 ? [heading('Introduction', 'introduction'), ...blocks] : [];
}

function valuesSection(values: readonly ChosenValue[] = []): Block[] {
  return values.length > 0 ? [heading('Key values', 'values'), ...valueTables(values)] : [];
}

/** The model comes before the inversion that led to it. Everything else is in the plan's order. */
function stepsOn(topic: Topic, steps: readonly ReportedStep[]): ReportedStep[] {
  const own = steps.filter((step) => topicOf(step) === topic);
  const showsModel = (step: ReportedStep) => Number(factsOf(step, 'bodies') !== undefined);
  return own.toSorted((a, b) => showsModel(b) - showsModel(a));
}

function topicSections(steps: readonly ReportedStep[], elsewhere: ReadonlySet<StepFile>, links: Links): Block[] {
  return Object.entries(TOPICS).flatMap(([topic, topicTitle]) => {
    const parts = stepsOn(topic as Topic, steps).flatMap((step) =>
      stepSection(step, { title: titleOf(step, steps), level: 3, elsewhere }, links),
    );
    return parts.length > 0 ? [heading(topicTitle, topic), ...parts] : [];
  });
}

function methodsSection(steps: readonly ReportedStep[]): Block[] {
  const methodsOf = ({ provenance }: ReportedStep) => provenance?.methods ?? [];
  const paragraphs = steps
    .filter((step) => methodsOf(step).length > 0)
    .map((step) => paragraph({ strong: `${titleOf(step, steps)}.` }, ` ${methodsOf(step).join(' ')}`));
  if (paragraphs.length === 0) return [];
  const works = new Set(steps.flatMap(({ provenance }) => provenance?.references ?? []));
  const references = [...works].sort((a, b) => a.localeCompare(b, 'en')).map((work) => [work]);
  const bibliography = references.length > 0 ? [heading('References', 'references'), ...list(references)] : [];
  return [heading('Methods', 'methods'), ...paragraphs, ...bibliography];
}

/** The figures that an earlier step has drawn too. */
function repeatedFigures(steps: readonly ReportedStep[]): StepFile[] {
  const files = steps.flatMap((step) => [...step.figures.keys()]).filter(({ station }) => station === undefined);
  return [...groupBy(files, ({ content }) => content.$artifact).values()].flatMap((alike) => alike.slice(1));
}

export function bylineOf({ client, author, date }: Authorship): string[] {
  const lines = [client && `Prepared for ${client}`, author && `By ${author}`, date];
  return lines.filter((line): line is string => Boolean(line));
}

export function composeReport(source: ReportSource): Document {
  const { title, logo, steps } = source;
  const links = new Links(steps);
  const main = mainFigureOf(steps);
  const elsewhere = new Set([...steps.flatMap(filesOf).filter(isLongTable), ...repeatedFigures(steps)]);
  if (main && !isTall(main)) elsewhere.add(main.file);
  const sections = [
    ...introduction(source.text),
    ...valuesSection(source.values),
    ...topicSections(steps, elsewhere, links),
    ...methodsSection(steps),
  ];
  const blocks = withLabels([
    ...firstPage(steps, main, links),
    { kind: 'contents' },
    ...withNumberedHeadings(sections, appendices(steps, source, links)),
  ]);
  return { title, byline: bylineOf(source), logo, blocks };
}
