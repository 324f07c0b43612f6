/** What the report says of one step. */
import type { StepFile } from '../../plan/results/provenance';
import { errorWithHint, isSkipped, statusInWords, type AgentResult } from '../../plan/results/result';
import { heading, list, note, paragraph, type Block, type Heading, type Inline, type Picture } from '../document';
import { forClient } from '../words/codes';
import type { Links } from './links';
import { filesOf, flaggedStationsIn, hrefOf, type ReportedStep } from './reported-step';
import { tablesOf } from './tables';

const MAX_FLAGGED_LINKS = 300;

export const statusLabel = (result: AgentResult): string =>
  isSkipped(result) ? 'skipped' : statusInWords(result.status);

export function picturesOf(step: ReportedStep, isWanted: (file: StepFile) => boolean, links: Links): Picture[] {
  return [...step.figures]
    .filter(([file]) => isWanted(file) && file.content.bytes > 0)
    .map(([file, figure]) => ({ figure, href: hrefOf(step, file), anchor: links.figureAnchor(file) }));
}

const withCommas = (parts: readonly Inline[]): Inline[] => parts.flatMap((part, i) => (i > 0 ? [', ', part] : [part]));

function flaggedCurves(step: ReportedStep, links: Links): Block[] {
  const flagged = flaggedStationsIn(step.result);
  if (flagged.length === 0) return [];
  const stations = flagged.slice(0, MAX_FLAGGED_LINKS).map((station) => links.toStation(step, station));
  const ending = flagged.length > MAX_FLAGGED_LINKS ? ', and others in the table.' : '.';
  return [paragraph('See the curves of ', ...withCommas(stations), ending)];
}

function badgeOf(result: AgentResult): Heading['badge'] {
  if (result.status === 'success') return undefined;
  return { text: statusLabel(result), tone: result.status === 'failed' ? 'problem' : 'caution' };
}

function conclusionOf(result: AgentResult): Block {
  if (result.status === 'failed') return { kind: 'paragraph', tone: 'problem', content: [errorWithHint(result)] };
  return paragraph(result.summary);
}

function narrativeOf({ llmInterpretation }: AgentResult): Block[] {
  if (!llmInterpretation) return [];
  const content = [{ strong: 'Model-written, and not checked:' }, ` ${llmInterpretation}`];
  return [{ kind: 'paragraph', tone: 'model', content }];
}

/** The step's overview figures and tables, in the order in which it made them. */
function exhibitsOf(step: ReportedStep, elsewhere: ReadonlySet<StepFile>, links: Links): Block[] {
  const blocks: Block[] = [];
  for (const file of filesOf(step).filter((one) => one.station === undefined && !elsewhere.has(one))) {
    const isThis = (other: StepFile) => other === file;
    const pictures = picturesOf(step, isThis, links);
    const last = blocks.at(-1);
    if (last?.kind === 'pictures') last.pictures.push(...pictures);
    else if (pictures.length > 0) blocks.push({ kind: 'pictures', pictures });
    blocks.push(...tablesOf(step, isThis, links));
  }
  return blocks;
}

export interface Placing {
  title: string;
  level: Heading['level'];
  /** The figures and tables that stand elsewhere in the report. */
  elsewhere: ReadonlySet<StepFile>;
}

export function stepSection(step: ReportedStep, { title, level, elsewhere }: Placing, links: Links): Block[] {
  const { result } = step;
  const inAppendix = filesOf(step).filter((file) => file.table && elsewhere.has(file));
  const pointers = inAppendix.map((file) => ({ text: file.name, anchor: links.tableAnchor(file) }));
  return [
    { ...heading(title, links.stepAnchor(step), level), badge: badgeOf(result) },
    conclusionOf(result),
    ...list(step.findings.map((finding) => [forClient(finding, ['text', 'detail'])])),
    ...flaggedCurves(step, links),
    ...narrativeOf(result),
    ...(pointers.length > 0 ? [note('The values are in ', ...withCommas(pointers), ', in the appendix.')] : []),
    ...exhibitsOf(step, elsewhere, links),
  ];
}
