/** The assistant's rules. The model only chooses among what these offer, and these judge what it chose. */
import type { Question } from '../protocol/messages';
import type { Status } from '../results/result';
import type { Assignment } from './assignment';
import {
  callOf,
  callsBefore,
  changeIn,
  moveFor,
  newOptionsOf,
  productsAfter,
  toolsAhead,
  type Position,
} from './route';
import { needsOf, produces, RESULTS, type Call, type Tool } from './tools';

/** With no `file`, it is at the step's findings and the list of its files. */
export interface Look {
  step: string;
  file?: string;
  /** A table's column, whose largest values then come first. */
  sortBy?: string;
}

export interface ToolChoice {
  kind: 'tool';
  tool: string;
  options: Call['options'];
}

export type Choice =
  ToolChoice | ({ kind: 'look' } & Look) | ({ kind: 'question' } & Question) | { kind: 'finish' | 'blocked' | 'error' };

export interface AssistantDecision {
  choice: Choice;
  reason: string;
  by: 'model' | 'route';
  costEstimateUsd: number | null;
  warnings: string[];
}

export interface Observation {
  step?: string;
  /** The rules reject, and a person declines. */
  status: Status | 'rejected' | 'declined' | 'answered' | 'shown';
  summary: string;
  warnings?: string[];
  hint?: string | null;
}

export interface Turn extends Pick<AssistantDecision, 'choice' | 'reason' | 'by'> {
  /** People's notes that this decision was the first to see. */
  notes: string[];
  /** How it left the route, if it did. */
  change?: string;
  observation?: Observation;
}

/** So that an assistant can neither keep a person answering for ever, nor go on looking. */
const MAX_QUESTIONS = 3;
const MAX_DECLINED_CHANGES = 3;
const MAX_LOOKS = 10;

export const lookText = ({ step, file }: Look): string => (file ? `${step}/${file}` : `the findings of ${step}`);

export function isComplete(assignment: Assignment, calls: readonly Call[]): boolean {
  if (assignment.changes === undefined) return assignment.profile.finalProduct in productsAfter(calls);
  return toolsAhead(assignment, calls).length === 0;
}

function canRun(tool: Tool, assignment: Assignment, calls: readonly Call[]): boolean {
  const { finalProduct } = assignment.profile;
  const before = callsBefore(tool, assignment, calls);
  const products = productsAfter(before);
  const needs = needsOf(tool);
  const isTooEarly = needs.includes(RESULTS) && !(finalProduct in products) && !produces(tool, finalProduct);
  return needs.every((need) => need in products) && !isTooEarly && !before.some(({ isOutdated }) => isOutdated);
}

const isFinished = (tool: Tool, calls: readonly Call[]): boolean => {
  const call = callOf(tool, calls);
  return call !== undefined && !call.isOutdated;
};

/** The tools whose needs exist and are up to date. A report waits for the final product. */
export function offeredTools(assignment: Assignment, calls: readonly Call[]): Tool[] {
  const mayRunAgain = (tool: Tool) => assignment.changes !== undefined && tool.options.length > 0;
  return assignment.tools.filter(
    (tool) => canRun(tool, assignment, calls) && (!isFinished(tool, calls) || mayRunAgain(tool)),
  );
}

function objectionToCall(
  { tool: name, options }: ToolChoice,
  assignment: Assignment,
  position: Position,
  turns: readonly Turn[],
): string | null {
  const { calls } = position;
  const tool = assignment.tools.find((one) => one.name === name);
  if (!tool) return `${name} is not among this profile's tools.`;
  const isOffered = offeredTools(assignment, calls).includes(tool);
  const hasNewOptions = Object.keys(newOptionsOf(tool, options, calls)).length > 0;
  if (isFinished(tool, calls) && !(isOffered && hasNewOptions)) return `${name} has already succeeded.`;
  if (!isOffered) return `${name} is not offered yet: what it needs does not exist, or must be made again first.`;
  const forbidden = Object.keys(options).find((key) => !tool.options.includes(key));
  if (forbidden !== undefined) return `'${forbidden}' of ${name} is not the assistant's to set.`;

  const move = moveFor(tool, options, assignment, position);
  if (changeIn(move, assignment, calls) === null) return null;
  const nDeclined = turns.filter(({ observation }) => observation?.status === 'declined').length;
  if (nDeclined >= MAX_DECLINED_CHANGES) return `${nDeclined} changes have been declined, so no more may be proposed.`;
  const nCalls = move.position.stepNames.length + toolsAhead(assignment, move.position.calls).length;
  return nCalls > assignment.maxToolCalls ? 'The change would leave too few tool calls to finish.' : null;
}

function objectionToFinish(assignment: Assignment, calls: readonly Call[]): string | null {
  if (isComplete(assignment, calls)) return null;
  const { route = [], finalProduct } = assignment.profile;
  const products = productsAfter(calls.filter(({ isOutdated }) => !isOutdated));
  const missing = [finalProduct, ...route.toReversed()].find((product) => !(product in products));
  return missing ? `The run cannot finish before '${missing}' exists.` : 'The run cannot finish with outdated steps.';
}

/** Why a choice cannot stand; null if it can. `turns` are the earlier ones. */
export function objection(
  choice: Choice,
  assignment: Assignment,
  position: Position,
  turns: readonly Turn[],
): string | null {
  const nAlike = turns.filter((turn) => turn.choice.kind === choice.kind).length;
  switch (choice.kind) {
    case 'tool':
      return objectionToCall(choice, assignment, position, turns);
    case 'finish':
      return objectionToFinish(assignment, position.calls);
    case 'question':
      return nAlike < MAX_QUESTIONS ? null : `At most ${MAX_QUESTIONS} questions may be asked.`;
    case 'look':
      return nAlike < MAX_LOOKS ? null : `At most ${MAX_LOOKS} looks may be taken.`;
    default:
      return null;
  }
}
