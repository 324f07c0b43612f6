/** What the model may do in a turn, as tools of the Messages API, and its reply as a choice. */
import type { Tool as ModelTool, PartialReply, Reply } from '../../llm/claude';
import type { AssistantDecision } from '../../plan/assistant/rules';
import type { Tool } from '../../plan/assistant/tools';
import type { AgentDescription } from '../../plan/definition/description';
import { isRecord } from '../../plan/results/artifact';

const REASON = { type: 'string', description: 'Why, in one or two short sentences. The user reads this.' };

/** A tool that steers the run, and is no agent. */
function controlTool(name: string, description: string, required = {}, optional = {}): ModelTool {
  const properties = { reason: REASON, ...required, ...optional };
  return { name, description, inputSchema: { properties, required: ['reason', ...Object.keys(required)] } };
}

export const CONTROL_TOOLS = [
  controlTool(
    'look',
    "See a step's table or figure. With no file, see its settings, its findings and the list of its files.",
    { step: { type: 'string' } },
    { file: { type: 'string' }, sortBy: { type: 'string', description: 'A column, whose largest values come first.' } },
  ),
  controlTool('finish', 'End the run. Only once routeAhead is empty.'),
  controlTool('blocked', 'End the run, because the request cannot be met with these tools.'),
  controlTool('ask_user', 'Ask the user to choose. Put the safest option first.', {
    question: { type: 'string' },
    options: { type: 'array', items: { type: 'string' } },
  }),
];

export function agentTool(tool: Tool, agent: AgentDescription): ModelTool {
  const { defaults = {} } = tool;
  const requires = Object.values(tool.requires ?? {}).join(', ') || 'nothing';
  const produces = Object.keys(tool.produces ?? {}).join(', ') || 'nothing';
  const fieldOf = (key: string) => ({
    ...agent.input.properties?.[key],
    ...(key in defaults && { default: defaults[key] }),
  });
  const options = Object.fromEntries(tool.options.map((key) => [key, fieldOf(key)]));
  const requiredOptions = (agent.input.required ?? []).filter(
    (key) => tool.options.includes(key) && !(key in defaults),
  );
  return {
    name: tool.name,
    description: `${agent.description} Requires ${requires}; produces ${produces}.`,
    inputSchema: { properties: { reason: REASON, ...options }, required: ['reason', ...requiredOptions] },
  };
}

/** What the model writes goes into the workflow's history, so its size is bounded. */
const MAX_TEXT_CHARACTERS = 500;
const MAX_QUESTION_OPTIONS = 9;

export type ReasonedChoice = Pick<AssistantDecision, 'choice' | 'reason'>;

/** Empty for anything but text. */
export function shortText(value: unknown): string {
  return typeof value === 'string' ? value.trim().slice(0, MAX_TEXT_CHARACTERS) : '';
}

export const noChoice = (reason: string): ReasonedChoice => ({ choice: { kind: 'error' }, reason });

function questionIn(parameters: Record<string, unknown>, reason: string): ReasonedChoice {
  const question = shortText(parameters.question);
  const given = Array.isArray(parameters.options) ? parameters.options : [];
  const options = given.map(shortText).filter((option) => option !== '');
  if (!question || options.length === 0) return noChoice('The model asked a question without options.');
  return { choice: { kind: 'question', question, options: options.slice(0, MAX_QUESTION_OPTIONS) }, reason };
}

function lookIn({ step, file, sortBy }: Record<string, unknown>, reason: string): ReasonedChoice {
  const look = { step: shortText(step), file: shortText(file) || undefined, sortBy: shortText(sortBy) || undefined };
  return { choice: { kind: 'look', ...look }, reason };
}

/** Null for a reply that is only text. */
export function choiceIn(reply: Reply): ReasonedChoice | null {
  const [call] = reply.toolCalls;
  if (!call) return null;
  const name = shortText(call.name);
  if (!isRecord(call.input)) return noChoice(`The model called ${name} without an object of arguments.`);

  const { reason: givenReason, ...parameters } = call.input;
  const reason = shortText(givenReason) || shortText(reply.text) || 'No reason was given.';
  if (name === 'finish' || name === 'blocked') return { choice: { kind: name }, reason };
  if (name === 'ask_user') return questionIn(parameters, reason);
  if (name === 'look') return lookIn(parameters, reason);
  return { choice: { kind: 'tool', tool: name, options: parameters }, reason };
}

/** A string of JSON as far as it has come, without an escape that is cut short. */
const REASON_SO_FAR = /"reason"\s*:\s*"((?:[^"\\\p{Cc}]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*)/u;

/** What the model has said so far: its words, and then the reason for its call. */
export function thoughtIn({ text, toolInput }: PartialReply): string {
  const reason = JSON.parse(`"${REASON_SO_FAR.exec(toolInput)?.[1] ?? ''}"`) as string;
  return [text.trim(), reason].filter(Boolean).join('\n');
}
