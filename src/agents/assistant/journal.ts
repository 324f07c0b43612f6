import * as z from 'zod';
import { lookText, type Turn } from '../../plan/assistant/rules';
import { chosenValues } from '../../plan/assistant/skills';
import { FORMAT_VERSION } from '../../plan/definition/limits';
import type { Block } from '../../report/document';
import { renderMarkdown } from '../../report/render/markdown';
import { valueTables } from '../../report/run/tables';
import { BaseAgent } from '../framework/base-agent';
import type { AgentContext } from '../framework/context';

const input = z.object({
  request: z.string(),
  profile: z.string(),
  complete: z.boolean(),
  ending: z.string(),
  routeAhead: z.array(z.string()),
  turns: z.array(z.custom<Turn>()),
  plan: z.looseObject({ steps: z.array(z.unknown()) }),
  /** What the skills chose for the report, and the results to take it from. */
  fields: z.array(z.string()).default([]),
  results: z.record(z.string(), z.looseObject({ data: z.unknown() })).default({}),
});

const output = input
  .pick({ complete: true, ending: true, routeAhead: true, turns: true })
  .extend({ files: z.array(z.string()) });

function actionOf({ choice, change }: Turn): string {
  if (change) return `off the route: ${change}`;
  if (choice.kind === 'tool') return `${choice.tool} ${JSON.stringify(choice.options)}`;
  if (choice.kind === 'look') return `looked at ${lookText(choice)}`;
  if (choice.kind === 'question') return `asked: ${choice.question}`;
  return choice.kind;
}

function decisionTable(turns: readonly Turn[]): Block {
  return {
    kind: 'table',
    caption: ['Decisions. Reasons that come from the model are model-written.'],
    columns: ['By', 'Action', 'Reason', 'Notes seen', 'Outcome', 'Observation'],
    rows: turns.map((turn) => [
      turn.by,
      actionOf(turn),
      turn.reason,
      turn.notes.join(' '),
      turn.observation?.status ?? null,
      turn.observation?.summary ?? null,
    ]),
  };
}

const toJsonFile = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;

/** The assistant's last step. It words nothing itself: it sets down what was decided and observed. */
export class AssistantJournalAgent extends BaseAgent<typeof input, typeof output> {
  override readonly name = 'AssistantJournalAgent';
  readonly input = input;
  readonly output = output;

  run({ plan, fields, results, ...journal }: z.output<typeof input>, context: AgentContext) {
    const { request, profile, complete, ending, routeAhead, turns } = journal;
    const verdict = `${complete ? 'Complete' : 'Incomplete'}: ${ending}`;
    const stillAhead = routeAhead.join(', ') || 'nothing';
    const blocks: Block[] = [
      { kind: 'paragraph', content: [{ strong: verdict }] },
      { kind: 'paragraph', content: [`Request: ${request}`] },
      { kind: 'paragraph', content: [`Profile: ${profile}. Still ahead: ${stillAhead}.`] },
      ...valueTables(chosenValues(fields, results)),
      decisionTable(turns),
    ];
    const files = [
      context.writeFile('report.md', renderMarkdown({ title: 'What the assistant did', blocks })),
      context.writeFile('journal.json', toJsonFile({ formatVersion: FORMAT_VERSION, ...journal })),
    ];
    if (plan.steps.length > 0) files.push(context.writeFile('plan.json', toJsonFile(plan)));
    return { summary: verdict, data: { complete, ending, routeAhead, turns, files }, needsReview: !complete };
  }
}
