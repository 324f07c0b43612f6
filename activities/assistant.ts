/** The assistant's request and its choices. Paths come from the user's own words and config, and never from the model. */
import type * as z from 'zod';
import { choose, type Situation } from '../src/agents/assistant/choose';
import { modelUse } from '../src/llm/model-use';
import type { AssistantProfile } from '../src/plan/assistant/profile';
import { readRequest } from '../src/plan/assistant/request';
import { presetConfigOf, surveysOf, type RequestConfig } from '../src/plan/assistant/request-config';
import { MAX_PARTS, routeAhead, type Assignment, type AssistantDecision } from '../src/plan/assistant/rules';
import { toolOf, type Tool } from '../src/plan/assistant/tools';
import type { Plan } from '../src/plan/definition/schema';
import { PlanError } from '../src/plan/plan-error';
import type { RunSettings } from '../src/plan/protocol/messages';
import { surveyNames } from '../src/plan/protocol/naming';
import { asChildRequest, assistRequestSchema, parseRequest } from '../src/plan/protocol/requests';
import { openRun } from './begin/open-run';
import { checkInputsExist, checkInputsLieElsewhere } from './begin/readiness';
import type { Environment } from './environment';
import { thisRun } from './runs';

type Request = z.output<typeof assistRequestSchema>;
type Config = Record<string, unknown>;

const stepNamesOf = (tools: readonly Tool[]): string[] => tools.map(({ step }) => step);

/** What the words say, under what the caller set. */
function configOf(request: Request, understood: RequestConfig, profile: AssistantProfile): Config {
  const fromWords = presetConfigOf(understood, request.request);
  if (understood.outputDir) fromWords.outputDir = understood.outputDir;
  const config = { ...fromWords, ...request.config };
  for (const [role, meaning] of Object.entries(profile.inputRoles)) {
    if (config[role] !== undefined) continue;
    throw new PlanError(
      `The assistant needs ${role}: ${meaning}`,
      `Name it in the request, or give --set ${role}=VALUE.`,
    );
  }
  return config;
}

function wholeRoute(profile: AssistantProfile, tools: Tool[]): Tool[] {
  const route = routeAhead({ profile, tools }, {});
  if (route) return route;
  throw new PlanError(
    `The tools of assistant '${profile.name}' cannot make '${profile.finalProduct}'.`,
    'Add the tools that produce what it needs.',
  );
}

/** The surveys that each get a child run. None if there is only one. */
function separateSurveys(request: Request, understood: RequestConfig): string[] {
  if (request.config.path !== undefined || understood.otherPaths.length === 0) return [];
  const paths = surveysOf(understood);
  if (paths.length <= MAX_PARTS) return paths;
  throw new PlanError(
    `The request names ${paths.length} surveys; the assistant takes at most ${MAX_PARTS}.`,
    'Use mtflow batch.',
  );
}

function partsFor(paths: readonly string[], request: Request, outputDir: unknown): Assignment['parts'] {
  return surveyNames(paths).map((name, index) => {
    const config = { ...request.config, path: paths[index], outputDir: `${String(outputDir)}/${name}` };
    return { name, request: { ...asChildRequest(request), config } };
  });
}

export async function beginAssist(given: unknown, env: Environment): Promise<Assignment> {
  const { registry } = env;
  const request = parseRequest(assistRequestSchema, given);
  const understood = readRequest(request.request).config;
  const listed = registry.profileNamed(request.profile ?? understood.workflow);
  const profile = { ...listed, skills: [...(listed.skills ?? []), ...request.skills] };
  const config = configOf(request, understood, profile);
  const tools = profile.tools.map((name) => toolOf(registry.describe(registry.agentNamed(name)), config));
  const route = wholeRoute(profile, tools);
  const paths = separateSurveys(request, understood);

  async function checkReady(settings: RunSettings): Promise<void> {
    const sources = { deck: route.find(({ produces }) => produces?.deck)?.name ?? '' };
    for (const { name } of route) await registry.agentNamed(name).checkReady?.({ input: {}, sources });
    await checkInputsLieElsewhere([config.path], stepNamesOf(tools), settings, env);
    // Separate surveys are each checked by a run of their own.
    if (paths.length === 0) await checkInputsExist([config.path], settings, env);
  }

  const plan: Plan = { version: 1, name: `${profile.name}_assistant`, config, concurrency: 1, steps: [] };
  const run = await openRun({ request, plan, stepNames: stepNamesOf(route), checkReady }, env);
  const parts = partsFor(
    paths,
    { ...request, profile: profile.name, budgetId: run.settings.budgetId },
    config.outputDir,
  );
  const { maxToolCalls, maxRecoveries } = request;
  return { run, request: request.request, profile, tools, maxToolCalls, maxRecoveries, parts };
}

export function chooseAction(
  settings: RunSettings,
  situation: Situation,
  { registry, store }: Environment,
  signal: AbortSignal,
): Promise<AssistantDecision> {
  const { options } = modelUse(undefined, settings.llm, { usesLlm: false });
  const budget = {
    notes: store,
    budgetId: settings.budgetId,
    budgetUsd: settings.budgetUsd,
    scope: `${thisRun().workflowId} assistant`,
    reuseEarlier: settings.resume,
  };
  return choose(situation, (name) => registry.describe(registry.agentNamed(name)), { options, budget, signal });
}
