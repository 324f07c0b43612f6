/** Checks one task for its assistant, and settles its config and its tools. Paths are the user's, and never the model's. */
import { findInputs, type FoundInputs } from '../../src/agents/assistant/inputs';
import type { Account } from '../../src/llm/account';
import type { Assignment } from '../../src/plan/assistant/assignment';
import { rolesOf, SURVEY_ROLE, whyNotReady, type AssistantProfile } from '../../src/plan/assistant/profile';
import { readRequest } from '../../src/plan/assistant/request';
import { isWorkflow, presetConfigOf, surveysOf } from '../../src/plan/assistant/request-config';
import { openRoles } from '../../src/plan/assistant/roles';
import { routeAhead, withToolsOnRoute } from '../../src/plan/assistant/route';
import { notUnderstoodError, unreadBy, type Task } from '../../src/plan/assistant/routing';
import { fieldsOf } from '../../src/plan/assistant/skills';
import { needsOf, RESULTS, toolOf, type Tool } from '../../src/plan/assistant/tools';
import { resolvePlan } from '../../src/plan/definition/catalogue';
import { checkValues } from '../../src/plan/definition/check';
import { settingsOfStep, splitStepKey } from '../../src/plan/definition/configure';
import { keysOf, type AgentDescription } from '../../src/plan/definition/description';
import { PlanError } from '../../src/plan/plan-error';
import type { ParsedAssistRequest } from '../../src/plan/protocol/requests';
import { didYouMean } from '../../src/plan/suggestions';
import type { Environment } from '../environment';
import type { Registry } from '../registry/registry';

type Config = Record<string, unknown>;

export interface CheckedTask extends Pick<Assignment, 'request' | 'profile' | 'tools'> {
  config: Config;
  /** The survey that the words name first, and the others. Each has a run of its own. */
  surveys: string[];
  uploads: FoundInputs['uploads'];
  warnings: string[];
}

function readyProfile(name: string, skills: readonly string[], registry: Registry): AssistantProfile {
  const profile = registry.profileNamed(name);
  const why = whyNotReady(profile, process.env);
  if (why) throw new PlanError(`The assistant '${name}' is not ready. ${why}`, 'mtflow agents lists the others.');
  return { ...profile, skills: [...(profile.skills ?? []), ...skills] };
}

/**
 * What the words say of the data and the solver. A word that is not understood may turn any setting round, as "not" does,
 * so then all are left to the model, and with no model nothing runs.
 */
function settingsIn(request: string, profile: AssistantProfile, hasModel: boolean): Config {
  const { config, hasSettings } = readRequest(request);
  const unread = unreadBy(profile, request);
  if (unread.length > 0 && hasSettings && !hasModel)
    throw notUnderstoodError(unread, 'Leave those words out, or use --set.');
  if (unread.length > 0) return {};
  const workflow = isWorkflow(profile.preset) ? profile.preset : 'qc';
  return presetConfigOf({ ...config, workflow, dataPath: null }, request);
}

function checkRoles(profile: AssistantProfile, config: Config): void {
  const roles = rolesOf(profile);
  const isEmpty = ({ name }: { name: string }) => config[name] === null;
  const missing = [...openRoles(roles, config), ...roles.filter(isEmpty)].find(({ required }) => required);
  if (!missing) return;
  throw new PlanError(
    `The assistant needs ${missing.name}: ${missing.description}`,
    `Name it in the request, or give --set ${missing.name}=VALUE.`,
  );
}

const configKeysOf = ({ input, wiring }: AgentDescription): string[] =>
  keysOf(input).flatMap((key) => [key, `${wiring?.step}.${key}`]);

/** A key that no agent has is a mistake. One that only other assistants read may be meant for another task. */
function warningsOfUnread(config: Config, { name }: AssistantProfile, tools: readonly Tool[], registry: Registry) {
  const isRead = (key: string) =>
    tools.some(({ step, fromConfig }) => fromConfig.includes(key) || step === splitStepKey(key)?.stepName);
  const unread = Object.keys(config).filter((key) => key !== 'outputDir' && config[key] !== null && !isRead(key));
  const known = registry.listing.agents.flatMap(configKeysOf);
  const mistake = unread.find((key) => !known.includes(key));
  if (mistake) throw new PlanError(`No step reads the config key '${mistake}'.`, didYouMean(mistake, known));
  return unread.map((key) => `The assistant '${name}' has no use for ${key}.`);
}

function checkFields(fields: readonly string[], agents: readonly AgentDescription[]): void {
  const known = agents.flatMap(({ output, wiring }) =>
    keysOf(output).flatMap((key) => [key, `${wiring!.step}.${key}`]),
  );
  const unknown = fields.find((field) => !known.some((key) => field === key || field.startsWith(`${key}.`)));
  if (unknown === undefined) return;
  throw new PlanError(
    `A skill's field '${unknown}' is no output of the assistant's tools.`,
    didYouMean(unknown, known),
  );
}

function toolsOf(profile: AssistantProfile, config: Config, { sideFiles }: FoundInputs, registry: Registry): Tool[] {
  const agents = profile.tools.map((name) => registry.describe(registry.agentNamed(name)));
  const usualSteps = profile.preset === undefined ? [] : resolvePlan(profile.preset, registry.presets).steps;
  const fields = fieldsOf(profile.skills);
  const tools = agents.map((agent) => {
    const usualStep = usualSteps.find((step) => step.agent === agent.name);
    const tool = toolOf(agent, config, usualStep);
    const given = tool.fromConfig.filter((key) => config[key] !== null);
    checkValues(Object.fromEntries(given.map((key) => [key, config[key]])), agent, `Step '${tool.step}'`);

    const defaults = { ...tool.defaults };
    const isReport = needsOf(tool).includes(RESULTS) && tool.options.includes('fields');
    if (isReport && fields.length > 0) defaults.fields = fields;
    if (agent.name === 'MTLoaderAgent' && sideFiles.length > 0) defaults.sideFiles = sideFiles;
    return { ...tool, defaults, options: tool.options.filter((key) => key !== 'sideFiles') };
  });
  checkFields(fields, agents);
  return tools;
}

/** A part of a split request is given its survey, beside the words that name them all. */
function overruledWarnings(
  { [SURVEY_ROLE]: given }: Config,
  { otherSurveys }: FoundInputs,
  named: readonly string[],
): string[] {
  const isOverruled = given !== undefined && otherSurveys.length > 0 && !named.includes(given as string);
  return isOverruled ? [`The survey is the one that is set as path, so ${otherSurveys.join(', ')} is not used.`] : [];
}

/** A tool that the user has set something for is meant to run. */
function withWantedTools(profile: AssistantProfile, tools: Tool[], config: Config): AssistantProfile {
  if (!routeAhead({ profile, tools }, [])) {
    throw new PlanError(
      `The tools of assistant '${profile.name}' cannot make '${profile.finalProduct}'.`,
      'Add the tools that produce what it needs.',
    );
  }
  const wanted = tools.filter(({ step }) => Object.keys(settingsOfStep(config, step)).length > 0);
  return withToolsOnRoute(profile, wanted, tools);
}

export async function checkTask(
  task: Task,
  request: ParsedAssistRequest,
  { settings }: Account,
  env: Environment,
): Promise<CheckedTask> {
  const { registry, roots, store } = env;
  const profile = readyProfile(task.assistant, request.skills, registry);
  const named = surveysOf(readRequest(task.request).config);
  const source = { roots, store, baseDir: request.baseDir, uploads: request.uploads };
  const found = await findInputs(rolesOf(profile), named, request.config, source);
  const config = { ...settingsIn(task.request, profile, Boolean(settings.apiKey)), ...request.config, ...found.values };
  checkRoles(profile, config);

  const tools = toolsOf(profile, config, found, registry).map((tool) => {
    const step = { name: tool.step, agent: tool.name };
    return { ...tool, llm: registry.modelUseOf('', step, request.llm).label };
  });
  const isSurveyGiven = request.config[SURVEY_ROLE] !== undefined;
  const first = found.chosenSurvey;
  return {
    request: task.request,
    profile: withWantedTools(profile, tools, config),
    tools,
    config,
    surveys: first === undefined ? [] : [first, ...(isSurveyGiven ? [] : found.otherSurveys)],
    uploads: found.uploads,
    warnings: [
      ...found.warnings,
      ...overruledWarnings(request.config, found, named),
      ...warningsOfUnread(config, profile, tools, registry),
    ],
  };
}
