/** All that a reader in a hurry needs: the survey, a map, the main picture, what was found, and the cautions. */
import { overviewMap } from '../../figures/maps/overview-map';
import { asksForReview, type Finding } from '../../mt/finding';
import { isSkipped } from '../../plan/results/result';
import { heading, list, paragraph, type Block, type Inline } from '../document';
import { forClient } from '../words/codes';
import { conclusionsIn, type WordsSetting } from './sentences/conclusions';
import type { Topic } from './facts';
import type { Links } from './links';
import { withBodyNames, type MainFigure } from './main-figure';
import { factsOf, hrefOf, type ReportedStep } from './reported-step';
import { namesKnownGround, stationMapIn, surveyInWords } from './sentences/survey-words';
import { titleOf, topicOf } from './topics';

/** What bears most on the results comes first. */
const TOPICS_BY_WEIGHT: Topic[] = ['unfinished', 'model', 'uncertainty', 'strike', 'inputs', 'processing', 'data'];

/** The first page's map is no step's figure, so it is written beside the report. */
export const OVERVIEW_FILE = 'overview_map.svg';

/** The heading and two paragraphs are about as tall as the map. */
const BLOCKS_BESIDE_MAP = 3;

const MAX_CAUTIONS = 4;
const MAX_CAUTION_LENGTH = 230;

function weightOf(step: ReportedStep): number {
  const place = TOPICS_BY_WEIGHT.indexOf(topicOf(step));
  return place === -1 ? TOPICS_BY_WEIGHT.length : place;
}

/** Quality control has a finding for each kind of fault, which its summary adds up, and ends with what came of them. */
function cautionOf(step: ReportedStep, finding: Finding | undefined): string {
  const { result, findings } = step;
  if (isSkipped(result)) return 'It was skipped, since a step that it needs failed.';
  if (result.status === 'failed') return `It failed. ${result.error}`;
  if (!finding) return result.summary;
  if (!factsOf(step, 'quality')) return forClient(finding, ['text']);
  return `${result.summary} ${forClient(findings.find(asksForReview) ?? findings.at(-1)!, ['text'])}`;
}

const shortened = (text: string): string =>
  text.length > MAX_CAUTION_LENGTH ? `${text.slice(0, MAX_CAUTION_LENGTH).replace(/\s\S*$/, '')} …` : text;

/** A doubt about a model, or about a solver's input, belongs on the first page though it asked for no review. */
const weighsEvenAsWarning = (step: ReportedStep): boolean => ['model', 'uncertainty', 'inputs'].includes(topicOf(step));

/** A solver's own misfit and the evaluation's of its model differ by less than this share. */
const SAME_MISFIT_SHARE = 0.02;

/** An inversion and its evaluation both find that its misfit is poor. Two inversions of one run each have their own. */
function isSameMisfit(a: Finding, b: Finding): boolean {
  const ratio = Number(a.values.rms) / Number(b.values.rms);
  return a.code === 'poor_fit' && b.code === 'poor_fit' && Math.abs(ratio - 1) < SAME_MISFIT_SHARE;
}

/** These two say only what a model was given, and would stand in the place of a real doubt. */
const isCaution = (finding: Finding): boolean => !namesKnownGround(finding) && finding.code !== 'relief_followed';

/** The steps that have a caution, the weightiest first. */
export function cautionsIn(steps: readonly ReportedStep[]): { step: ReportedStep; text: string }[] {
  const findingsOf = ({ findings }: ReportedStep) => findings.filter(isCaution);
  const doubtful = steps.filter(({ result }) => result.status !== 'success');
  const warned = steps.filter(
    (step) => step.result.status === 'success' && findingsOf(step).length > 0 && weighsEvenAsWarning(step),
  );
  // Within a topic, a later step knows more than an earlier one.
  const latestFirst = [doubtful, warned].flatMap((some) => some.toReversed().sort((a, b) => weightOf(a) - weightOf(b)));
  const found: { step: ReportedStep; text: string }[] = [];
  const told: Finding[] = [];
  for (const step of latestFirst) {
    const finding = findingsOf(step).find((one) => !told.some((earlier) => isSameMisfit(one, earlier)));
    if (finding) told.push(finding);
    const isAllTold = findingsOf(step).length > 0 && !finding;
    if (!isAllTold) found.push({ step, text: shortened(cautionOf(step, finding)) });
  }
  return found;
}

function cautions(steps: readonly ReportedStep[], links: Links): Block[] {
  const linkTo = (step: ReportedStep): Inline => ({ text: titleOf(step, steps), anchor: links.stepAnchor(step) });
  const all = cautionsIn(steps);
  if (all.length === 0) {
    return [
      paragraph('No check raised a caution. That is no geological approval: other models can fit the same data.'),
    ];
  }
  const items = all.slice(0, MAX_CAUTIONS).map(({ step, text }) => [linkTo(step), `: ${text}`]);
  const others = all.slice(MAX_CAUTIONS).flatMap(({ step }) => [linkTo(step), '; ']);
  if (others.length > 0) items.push(['There are more under: ', ...others.slice(0, -1), '.']);
  return list(items);
}

/** The paragraphs of the summary. */
export const summaryOf = (steps: readonly ReportedStep[], setting?: WordsSetting): Block[] =>
  [surveyInWords(steps), ...conclusionsIn(steps, setting)].filter(Boolean).map((words) => paragraph(words));

export function firstPage(steps: readonly ReportedStep[], main: MainFigure | undefined, links: Links): Block[] {
  const text = [heading('Summary', 'summary', 3), ...summaryOf(steps)];
  const map = stationMapIn(steps);
  const picture = map && { figure: overviewMap(map), href: OVERVIEW_FILE };
  const blocks: Block[] = picture
    ? [{ kind: 'beside', blocks: text.slice(0, BLOCKS_BESIDE_MAP), picture }, ...text.slice(BLOCKS_BESIDE_MAP)]
    : text;
  if (main)
    blocks.push({ kind: 'pictures', pictures: [{ figure: withBodyNames(main), href: hrefOf(main.step, main.file) }] });
  return [...blocks, heading('Cautions', 'cautions', 3), ...cautions(steps, links)];
}
