/** All that a reader in a hurry needs: the survey, a map, the main picture, what was found, and the cautions. */
import { overviewMap } from '../../figures/maps/overview-map';
import type { StepFile } from '../../plan/results/provenance';
import { isSkipped } from '../../plan/results/result';
import { drawn, heading, list, paragraph, type Block, type Inline } from '../document';
import { sentencesOf, warningInWords } from '../words/codes';
import { findingsIn } from './findings';
import type { Links } from './links';
import { hrefOf, type ReportedStep } from './reported-step';
import { stationMapIn, surveyInWords } from './survey-words';
import { titleOf, topicOf, type Topic } from './topics';

export interface MainFigure {
  step: ReportedStep;
  file: StepFile;
}

/** The best first. Of several with one name, the last step's is the most finished. */
const MAIN_FIGURES = ['model', 'section', 'depth_slices', 'ellipse_map', 'before_after', 'pseudosection'];

const FIRST_CUT = 'section_A.svg';

const MAX_HEIGHT_PER_WIDTH = 0.9;

/** What bears most on the results comes first. */
const TOPICS_BY_WEIGHT: Topic[] = ['unfinished', 'model', 'uncertainty', 'strike', 'inputs', 'processing', 'data'];

/** The first page's map is no step's figure, so it is written beside the report. */
const OVERVIEW_FILE = 'overview_map.svg';

const MAX_CAUTIONS = 4;
const MAX_CAUTION_LENGTH = 230;

export function mainFigureOf(steps: readonly ReportedStep[]): MainFigure | undefined {
  const figures = steps.flatMap((step) => [...step.figures.keys()].map((file) => ({ step, file })));
  const best = MAIN_FIGURES.map((name) => figures.findLast(({ file }) => file.name === `${name}.svg`));
  const main = best.find((figure) => figure !== undefined);
  // A volume's slices cannot be read at the first page's size, and the first section through it can.
  return figures.find(({ step, file }) => step === main?.step && file.name === FIRST_CUT) ?? main;
}

/** Whether the first page has too little room to do the figure justice, so that its section should have it too. */
export function isTall({ step, file }: MainFigure): boolean {
  const { width, height } = drawn({ figure: step.figures.get(file)!, href: null });
  return height > MAX_HEIGHT_PER_WIDTH * width;
}

function weightOf(step: ReportedStep): number {
  const place = TOPICS_BY_WEIGHT.indexOf(topicOf(step));
  return place === -1 ? TOPICS_BY_WEIGHT.length : place;
}

/** Quality control has a warning for each kind of fault, which its summary adds up, and ends with what came of them. */
function cautionOf({ result, provenance }: ReportedStep): string {
  if (isSkipped(result)) return 'It was skipped, since a step that it needs failed.';
  if (result.status === 'failed') return `It failed. ${sentencesOf(result.error ?? '')[0]}`;
  const warnings = result.warnings.map((warning) => sentencesOf(warningInWords(warning))[0]!);
  if (provenance?.agent === 'DataQCAgent') return [result.summary, ...warnings.slice(-1)].join(' ');
  return warnings[0] ?? result.summary;
}

const shortened = (text: string): string =>
  text.length > MAX_CAUTION_LENGTH ? `${text.slice(0, MAX_CAUTION_LENGTH).replace(/\s\S*$/, '')} …` : text;

/** A doubt about a model, or about a solver's input, belongs on the first page though it asked for no review. */
const weighsEvenAsWarning = (step: ReportedStep): boolean => ['model', 'uncertainty', 'inputs'].includes(topicOf(step));

function cautions(steps: readonly ReportedStep[], links: Links): Block[] {
  const linkTo = (step: ReportedStep): Inline => ({ text: titleOf(step, steps), anchor: links.stepAnchor(step) });
  const doubtful = steps.filter(({ result }) => result.status !== 'success');
  const warned = steps.filter(
    (step) => step.result.status === 'success' && step.result.warnings.length > 0 && weighsEvenAsWarning(step),
  );
  if (doubtful.length + warned.length === 0) {
    return [
      paragraph('No check raised a caution. That is no geological approval: other models can fit the same data.'),
    ];
  }
  // Within a topic, a later step knows more than an earlier one.
  const latestFirst = [doubtful, warned].flatMap((some) => some.toReversed().sort((a, b) => weightOf(a) - weightOf(b)));
  const items = latestFirst.slice(0, MAX_CAUTIONS).map((step) => [linkTo(step), `: ${shortened(cautionOf(step))}`]);
  const others = latestFirst.slice(MAX_CAUTIONS).flatMap((step) => [linkTo(step), '; ']);
  if (others.length > 0) items.push(['There are more under: ', ...others.slice(0, -1), '.']);
  return list(items);
}

export function firstPage(steps: readonly ReportedStep[], main: MainFigure | undefined, links: Links): Block[] {
  const text = [
    heading('Summary', 'summary', 3),
    ...[surveyInWords(steps), ...findingsIn(steps)].filter(Boolean).map((words) => paragraph(words)),
  ];
  const map = stationMapIn(steps);
  const blocks: Block[] = map
    ? [{ kind: 'beside', blocks: text, picture: { figure: overviewMap(map), href: OVERVIEW_FILE } }]
    : text;
  if (main) {
    const picture = { figure: main.step.figures.get(main.file)!, href: hrefOf(main.step, main.file) };
    blocks.push({ kind: 'pictures', pictures: [picture] });
  }
  return [...blocks, heading('Cautions', 'cautions', 3), ...cautions(steps, links)];
}
