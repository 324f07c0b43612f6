/**
 * The way from what a run has to its final product, and what a departure from it changes. A run's calls are kept in the
 * order in which their products flow, with at most one of each tool.
 */
import type { Step } from '../definition/schema';
import { freeStepName } from '../protocol/naming';
import { canonicalJson } from '../resume/canonical';
import type { Assignment } from './assignment';
import type { AssistantProfile } from './profile';
import { needsOf, produces, productsOf, readsOf, RESULTS, stepFor, type Call, type Products, type Tool } from './tools';

type Routed = Pick<Assignment, 'profile' | 'tools' | 'changes'>;
type Configured = Routed & { run: Pick<Assignment['run'], 'plan'> };

export function productsAfter(calls: readonly Call[]): Products {
  return Object.fromEntries(calls.flatMap((call) => Object.entries(productsOf(call))));
}

export const callOf = (tool: Tool, calls: readonly Call[]): Call | undefined =>
  calls.find((call) => call.tool.name === tool.name);

/** The products still to make. One on the way that was passed over is not made up for once a later one exists. */
function productsAhead({ route = [], finalProduct }: AssistantProfile, calls: readonly Call[]): string[] {
  const reached = productsAfter(calls.filter(({ isAdded }) => !isAdded));
  const upToFinal = route.includes(finalProduct) ? route.slice(0, route.indexOf(finalProduct) + 1) : route;
  const lastReached = upToFinal.findLastIndex((product) => product in reached);
  return [...route.slice(lastReached + 1), finalProduct];
}

/**
 * The tools of the outdated calls, and then those that will make what is still wanted, each after those that it needs.
 * Null if the profile's tools cannot make it.
 */
export function routeAhead({ profile, tools }: Routed, calls: readonly Call[]): Tool[] | null {
  const products = productsAfter(calls);
  const route = calls.filter(({ isOutdated }) => isOutdated).map(({ tool }) => tool);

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

  for (const product of productsAhead(profile, calls)) {
    if (!addToolsFor(product, 0)) return null;
  }
  return route;
}

/** An assignment's route is known to exist. */
export const toolsAhead = (assignment: Routed, calls: readonly Call[]): Tool[] => routeAhead(assignment, calls) ?? [];

function isOffRoute(tool: Tool, assignment: Routed, calls: readonly Call[]): boolean {
  const isAhead = toolsAhead(assignment, calls).some(({ name }) => name === tool.name);
  return assignment.changes !== undefined && !isAhead && !callOf(tool, calls);
}

/** It goes where the profile lists it, but after what it needs, and before any call that should read what it makes. */
function placeOfAdded(tool: Tool, tools: readonly Tool[], calls: readonly Call[]): number {
  const rankOf = ({ name }: Tool) => tools.findIndex((listed) => listed.name === name);
  const afterFirstMaker = (need: string) => 1 + calls.findIndex((call) => need in productsOf(call));
  const makesNeed = (call: Call) => needsOf(tool).some((need) => need in productsOf(call));
  const listed = 1 + calls.findLastIndex((call) => rankOf(call.tool) < rankOf(tool));
  const latest = calls.some(makesNeed) ? 1 + calls.findLastIndex(makesNeed) : listed;
  return Math.max(...needsOf(tool).map(afterFirstMaker), Math.min(listed, latest));
}

/** The calls whose products a tool would get now. One that has run before gets those of the same tools as then. */
export function callsBefore(tool: Tool, assignment: Routed, calls: readonly Call[]): Call[] {
  const earlier = callOf(tool, calls);
  if (earlier) return calls.slice(0, calls.indexOf(earlier));
  return calls.slice(0, isOffRoute(tool, assignment, calls) ? placeOfAdded(tool, assignment.tools, calls) : undefined);
}

/** The later calls, with those marked that read something of a new call's, at first or second hand. */
function outdatedBy(call: Call, later: readonly Call[]): Call[] {
  const renewed = new Set(Object.keys(productsOf(call)));
  return later.map((other) => {
    const isOutdated = other.isOutdated || readsOf(other.tool).some((product) => renewed.has(product));
    for (const product of Object.keys(productsOf(other))) {
      if (isOutdated) renewed.add(product);
      else if (product !== RESULTS) renewed.delete(product);
    }
    return { ...other, isOutdated };
  });
}

/** What a run has done so far. */
export interface Position {
  /** Those that have succeeded, and not been replaced. */
  calls: readonly Call[];
  /** Of all its steps, whatever became of them. */
  stepNames: readonly string[];
}

/** A call of a tool, before it is made. */
export interface Move {
  call: Call;
  step: Step;
  /** Once it has succeeded. */
  position: Position;
}

/** Then a row of the user's tables that names no station is no mistake. */
function leavesStationsOut(calls: readonly Call[], config: Record<string, unknown>): boolean {
  const keys = [...calls.flatMap(({ options }) => Object.keys(options)), ...Object.keys(config)];
  return keys.some((key) => /^(load\.)?(include|exclude|profile|line)$/.test(key));
}

/** A tool that has run before keeps the options that are not given anew. */
export function moveFor(tool: Tool, options: Call['options'], assignment: Configured, from: Position): Move {
  const earlier = callOf(tool, from.calls);
  const call: Call = {
    tool,
    step: freeStepName(tool.step, from.stepNames),
    options: { ...earlier?.options, ...options },
    isAdded: earlier?.isAdded ?? isOffRoute(tool, assignment, from.calls),
  };
  const before = callsBefore(tool, assignment, from.calls);
  const later = from.calls.slice(before.length).filter((other) => other !== earlier);
  const { config } = assignment.run.plan;
  const skipsRows = leavesStationsOut(before, config) && tool.options.includes('skipAbsentStations');
  const withSkip = { ...call, options: { ...(skipsRows && { skipAbsentStations: true }), ...call.options } };
  return {
    call,
    step: stepFor(withSkip, productsAfter(before), config),
    position: { calls: [...before, call, ...outdatedBy(call, later)], stepNames: [...from.stepNames, call.step] },
  };
}

/** The route ahead as the steps that it would add. */
export function stepsAhead(assignment: Configured, from: Position): Step[] {
  let position = from;
  return toolsAhead(assignment, from.calls).map((tool) => {
    const move = moveFor(tool, {}, assignment, position);
    position = move.position;
    return move.step;
  });
}

/** Those of the options that differ from the ones that the tool last ran with. */
export function newOptionsOf(tool: Tool, options: Call['options'], calls: readonly Call[]): Call['options'] {
  const last = { ...tool.defaults, ...callOf(tool, calls)?.options };
  const isNew = ([key, value]: [string, unknown]) => canonicalJson(value) !== canonicalJson(last[key]);
  return Object.fromEntries(Object.entries(options).filter(isNew));
}

const stepsText = (tools: readonly Tool[]): string => tools.map(({ step }) => step).join(', ');

/** How a move leaves the route, as words that can follow "The assistant wants to". Null if it keeps to it. */
export function changeIn({ call, position }: Move, assignment: Routed, calls: readonly Call[]): string | null {
  const { tool } = call;
  const settings = Object.entries(newOptionsOf(tool, call.options, calls));
  const isRerun = callOf(tool, calls) !== undefined && settings.length > 0;
  const isAdded = isOffRoute(tool, assignment, calls);
  const [ahead, aheadThen] = [toolsAhead(assignment, calls), toolsAhead(assignment, position.calls)];
  const lacking = (tools: Tool[], others: Tool[]) =>
    tools.filter(({ name }) => !others.some((one) => one.name === name));
  const skipped = lacking(ahead, [tool, ...aheadThen]);
  if (assignment.changes === undefined || !(settings.length > 0 || isAdded || skipped.length > 0)) return null;

  const words = [isAdded ? `add ${tool.step}` : `run ${tool.step}${isRerun ? ' again' : ''}`];
  if (settings.length > 0)
    words.push(`with ${settings.map(([key, value]) => `${key}=${JSON.stringify(value)}`).join(' ')}`);
  if (skipped.length > 0) words.push(`and leave out ${stepsText(skipped)}`);
  const redone = lacking(aheadThen, ahead);
  if (redone.length > 0) words.push(`and then redo ${stepsText(redone)}`);
  return words.join(' ');
}

/** The profile, with these tools on its route. Each goes where the profile lists it among the route's. */
export function withToolsOnRoute(profile: AssistantProfile, wanted: readonly Tool[], tools: Tool[]): AssistantProfile {
  const route = [...(profile.route ?? [])];
  const rankOf = (product: string) => tools.findIndex((tool) => produces(tool, product));
  for (const tool of wanted) {
    const isOnRoute = routeAhead({ profile: { ...profile, route }, tools }, [])?.includes(tool) ?? true;
    const own = Object.keys(tool.produces ?? {}).find((product) => rankOf(product) === tools.indexOf(tool));
    if (isOnRoute || own === undefined) continue;
    route.splice(1 + route.findLastIndex((product) => rankOf(product) < rankOf(own)), 0, own);
  }
  return { ...profile, route };
}
