/** The assistant's rules. The model only chooses among what these offer, and these judge what it chose. */
import type { Question, Run } from '../protocol/messages';
import type { AssistRequest } from '../protocol/requests';
import type { Status } from '../results/result';
import type { AssistantProfile } from './profile';
import { RESULTS, type Products, type Tool } from './tools';

/** A request that has been checked. */
export interface Assignment {
  run: Run;
  request: string;
  profile: AssistantProfile;
  tools: Tool[];
  maxToolCalls: number;
  maxRecoveries: number;
  /** One request a survey, where the request names several. */
  parts: { name: string; request: AssistRequest }[];
}

/** The most surveys that one request may name. They run at the same time. */
export const MAX_PARTS = 8;

export type Choice =
  | { kind: 'tool'; tool: string; options: Record<string, unknown> }
  | ({ kind: 'question' } & Question)
  | { kind: 'finish' | 'blocked' | 'error' };

export interface AssistantDecision {
  choice: Choice;
  reason: string;
  by: 'model' | 'route';
  costEstimateUsd: number | null;
  warnings: string[];
}

export interface Observation {
  step?: string;
  status: Status | 'rejected' | 'answered';
  summary: string;
  warnings?: string[];
  hint?: string | null;
}

export interface Turn extends Pick<AssistantDecision, 'choice' | 'reason' | 'by'> {
  /** People's notes that this decision was the first to see. */
  notes: string[];
  observation?: Observation;
}

/** So that an assistant cannot keep a person answering for ever. */
const MAX_QUESTIONS = 3;

const needsOf = (tool: Tool): string[] => Object.values(tool.requires ?? {});

const produces = (tool: Tool, product: string): boolean => product in (tool.produces ?? {});

function hasSucceeded(tool: Tool, turns: readonly Turn[]): boolean {
  return turns.some(({ choice, observation }) => {
    const wasCalled = choice.kind === 'tool' && choice.tool === tool.name;
    return wasCalled && (observation?.status === 'success' || observation?.status === 'needs_review');
  });
}

/** The products still to make. One on the way that was passed over is not made up for once a later one exists. */
function productsAhead({ route = [], finalProduct }: AssistantProfile, products: Products): string[] {
  const upToFinal = route.includes(finalProduct) ? route.slice(0, route.indexOf(finalProduct) + 1) : route;
  const lastReached = upToFinal.findLastIndex((product) => product in products);
  return [...route.slice(lastReached + 1), finalProduct];
}

/** The tools that will make what is still wanted, each after those that it needs. Null if the profile's tools cannot. */
export function routeAhead(
  { profile, tools }: Pick<Assignment, 'profile' | 'tools'>,
  products: Products,
): Tool[] | null {
  const route: Tool[] = [];

  /** Adds the tools that make a product, and says whether it can be made. `depth` ends a circle of needs. */
  function addToolsFor(product: string, depth: number): boolean {
    const isProvided = product === RESULTS || product in products || route.some((tool) => produces(tool, product));
    if (isProvided) return true;
    const maker = tools.find((tool) => produces(tool, product) && !needsOf(tool).includes(product));
    if (!maker || depth > tools.length) return false;
    for (const need of needsOf(maker)) {
      if (!addToolsFor(need, depth + 1)) return false;
    }
    route.push(maker);
    return true;
  }

  for (const product of productsAhead(profile, products)) {
    if (!addToolsFor(product, 0)) return null;
  }
  return route;
}

/** The tools whose needs exist and that have not yet succeeded. A report waits for the final product. */
export function offeredTools({ tools, profile }: Assignment, products: Products, turns: readonly Turn[]): Tool[] {
  const { finalProduct } = profile;
  return tools.filter((tool) => {
    const needs = needsOf(tool);
    const isTooEarly = needs.includes(RESULTS) && !(finalProduct in products) && !produces(tool, finalProduct);
    return needs.every((need) => need in products) && !hasSucceeded(tool, turns) && !isTooEarly;
  });
}

/** Why a choice cannot stand; null if it can. `turns` are the earlier ones. */
export function objection(
  choice: Choice,
  assignment: Assignment,
  products: Products,
  turns: readonly Turn[],
): string | null {
  const { finalProduct } = assignment.profile;
  if (choice.kind === 'finish' && !(finalProduct in products)) {
    return `The run cannot finish before '${finalProduct}' exists.`;
  }
  if (choice.kind === 'question') {
    const nAsked = turns.filter((turn) => turn.choice.kind === 'question').length;
    return nAsked < MAX_QUESTIONS ? null : `At most ${MAX_QUESTIONS} questions may be asked.`;
  }
  if (choice.kind !== 'tool') return null;

  const tool = assignment.tools.find(({ name }) => name === choice.tool);
  if (!tool) return `${choice.tool} is not among this profile's tools.`;
  if (hasSucceeded(tool, turns)) return `${tool.name} has already succeeded.`;
  if (!offeredTools(assignment, products, turns).includes(tool)) {
    return `${tool.name} is not offered yet: what it needs does not exist.`;
  }
  const forbidden = Object.keys(choice.options).find((key) => !tool.options.includes(key));
  return forbidden === undefined ? null : `'${forbidden}' of ${tool.name} is not the assistant's to set.`;
}
