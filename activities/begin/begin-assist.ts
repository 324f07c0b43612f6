import { splitIntoTasks } from '../../src/agents/assistant/split';
import type { Account } from '../../src/llm/account';
import { llmLabel } from '../../src/llm/settings';
import type { Assignment, Split } from '../../src/plan/assistant/assignment';
import { SURVEY_ROLE } from '../../src/plan/assistant/profile';
import { pathsNamedIn } from '../../src/plan/assistant/request';
import { stepsAhead } from '../../src/plan/assistant/route';
import { MAX_TASKS, runNameOf, unreadBy, type Task } from '../../src/plan/assistant/routing';
import { llmLabelsOf } from '../../src/plan/assistant/tools';
import { namesOf, type Plan } from '../../src/plan/definition/schema';
import { PlanError } from '../../src/plan/plan-error';
import type { RunSettings } from '../../src/plan/protocol/messages';
import { surveyNames } from '../../src/plan/protocol/naming';
import {
  asChildRequest,
  assistRequestSchema,
  parseRequest,
  type ParsedAssistRequest,
} from '../../src/plan/protocol/requests';
import { previewOf, previewOfSteps, type Preview } from '../../src/plan/results/preview';
import { accountFor } from '../assistant';
import { productsOf } from '../../src/plan/results/products';
import type { Environment } from '../environment';
import { checkAcceptedSteps } from '../output/acceptance';
import { thisRun } from '../runs';
import { checkTask, type CheckedTask } from './assistant-task';
import { openRun } from './open-run';
import { checkReady } from './readiness';

/** Enough to run the route, and then twice to change something near its start. */
const CALLS_PER_ROUTE_STEP = 3;
const LEAST_TOOL_CALLS = 8;

/** These are for the parts' runs. Their parent only writes a summary. */
const SUMMARY_RUN = { resume: false, force: [], approve: false, acceptance: [], llm: false };

/** With the folder that the words name, unless the config has one. */
function withOutputDir(request: ParsedAssistRequest): ParsedAssistRequest {
  const named = pathsNamedIn(request.request).filter(({ isOutput }) => isOutput);
  const [outputDir, other] = new Set(named.map(({ path }) => path));
  if (other === undefined) return { ...request, config: { outputDir, ...request.config } };
  throw new PlanError(
    `The request names two folders to write to, ${outputDir} and ${other}.`,
    'Name one. Each task gets a folder of its own within it.',
  );
}

/** A chosen assistant's model reads the words for itself. With none, those that the patterns miss are not acted on. */
function unreadWarnings({ profile, request }: CheckedTask, { settings }: Account): string[] {
  const unread = settings.apiKey ? [] : unreadBy(profile, request);
  return unread.map((part) => `Not understood, and so not acted on: "${part}".`);
}

/** With the steps of its route. */
function planOf({ profile, tools, config }: CheckedTask): Plan {
  const plan: Plan = { version: 1, name: runNameOf([{ assistant: profile.name }]), config, concurrency: 1, steps: [] };
  return { ...plan, steps: stepsAhead({ profile, tools, run: { plan } }, { calls: [], stepNames: [] }) };
}

function withRemarks({ data }: Preview, name: string, account: Account, warnings: string[]): Preview {
  const decider = account.settings.apiKey
    ? `This is the route. ${llmLabel(account.settings)} decides each step, and may propose changes.`
    : 'This is the route. With no model it is followed as it stands.';
  return { ...previewOfSteps(name, data, [decider, ...warnings]), warnings, costEstimateUsd: account.costUsd };
}

async function assign(task: CheckedTask, request: ParsedAssistRequest, account: Account, env: Environment) {
  const { profile, tools, uploads } = task;
  const plan = planOf(task);
  checkAcceptedSteps(request.acceptance, plan);
  const check = (settings: RunSettings) => checkReady(plan, settings, env);
  const stepNames = namesOf(plan.steps);
  const run = await openRun({ request: { ...request, uploads }, plan, stepNames, checkReady: check }, env);
  const warnings = [...account.warnings, ...unreadWarnings(task, account), ...task.warnings];
  const preview = withRemarks(run.preview, plan.name, account, warnings);
  const { maxToolCalls = Math.max(LEAST_TOOL_CALLS, CALLS_PER_ROUTE_STEP * stepNames.length) } = request;
  const assignment: Assignment = {
    run: { ...run, plan: { ...plan, steps: [] }, preview },
    parts: [],
    readingCostUsd: account.costUsd,
    warnings,
    request: task.request,
    profile,
    tools,
    maxToolCalls,
    maxRecoveries: request.maxRecoveries,
    changes: request.changes,
  };
  return assignment;
}

/** One for each survey of each task, named after the survey, and after the assistant too where tasks share a survey. */
function partsOf(tasks: readonly CheckedTask[], request: ParsedAssistRequest) {
  const parts = tasks.flatMap((task) =>
    (task.surveys.length > 0 ? task.surveys : [undefined]).map((survey) => ({ task, survey })),
  );
  const isShared = (survey?: string) => parts.filter((part) => part.survey === survey).length > 1;
  const stems = parts.map(({ task: { profile }, survey }) => {
    if (survey === undefined) return profile.name;
    return isShared(survey) ? `${surveyNames([survey])[0]}_${profile.name}` : survey;
  });
  const { outputDir } = request.config;
  return surveyNames(stems).map((name, i) => {
    const { task, survey } = parts[i]!;
    const config = {
      ...request.config,
      ...(survey !== undefined && { [SURVEY_ROLE]: survey }),
      ...(typeof outputDir === 'string' && { outputDir: `${outputDir}/${name}` }),
    };
    const own = {
      request: task.request,
      profile: task.profile.name,
      acceptance: productsOf(namesOf(planOf(task).steps), request.acceptance),
    };
    return { name, request: { ...asChildRequest(request), ...own, config } };
  });
}

/** Each part's route and config, under the part's name. */
async function previewOfParts(parts: ReturnType<typeof partsOf>, account: Account, env: Environment) {
  const joined: Omit<Preview['data'], 'plan'> = { steps: [], config: {} };
  const warnings: string[] = [];
  for (const { name, request } of parts) {
    const task = await checkTask({ assistant: request.profile, request: request.request }, request, account, env);
    const { steps, config } = previewOf(planOf(task), llmLabelsOf(task.tools)).data;
    joined.steps.push(...steps.map((step) => ({ ...step, name: `${name}/${step.name}` })));
    for (const [key, value] of Object.entries(config)) joined.config[`${name}/${key}`] = value;
    warnings.push(...task.warnings.map((warning) => `${name}: ${warning}`));
  }
  return { preview: previewOfSteps('', joined), warnings };
}

async function split(tasks: CheckedTask[], request: ParsedAssistRequest, account: Account, env: Environment) {
  checkAcceptedSteps(request.acceptance, { ...planOf(tasks[0]!), steps: tasks.flatMap((task) => planOf(task).steps) });
  const parts = partsOf(tasks, request);
  const name = runNameOf(tasks.map(({ profile }) => ({ assistant: profile.name })));
  const { preview, warnings } = await previewOfParts(parts, account, env);
  const plan: Plan = { version: 1, name, config: { outputDir: request.config.outputDir }, concurrency: 1, steps: [] };
  // A survey that is missing is for its own run to report, and stops no other.
  async function check(settings: RunSettings): Promise<void> {
    for (const task of tasks) await checkReady(planOf(task), { ...settings, outputDir: null }, env);
  }
  const run = await openRun(
    { request: { ...request, ...SUMMARY_RUN }, plan, stepNames: ['summary'], checkReady: check },
    env,
  );
  const ofAll = [...account.warnings, ...warnings];
  const parted: Split = {
    run: { ...run, preview: withRemarks(preview, name, account, ofAll) },
    parts: parts.map((part) => ({ ...part, request: { ...part.request, budgetId: run.settings.budgetId } })),
    readingCostUsd: account.costUsd,
    warnings: ofAll,
  };
  return parted;
}

function checkCount(nParts: number): void {
  if (nParts <= MAX_TASKS) return;
  throw new PlanError(
    `The request holds ${nParts} tasks or surveys; the assistant takes at most ${MAX_TASKS}.`,
    'Use mtflow batch.',
  );
}

export async function beginAssist(given: unknown, env: Environment): Promise<Split | Assignment> {
  const request = withOutputDir(parseRequest(assistRequestSchema, given));
  // The reading is kept, so that a run does what its preview showed.
  const { budgetId = thisRun().runId } = request;
  const account = accountFor({ ...request, budgetId, resume: true }, 'tasks', env);
  const tasks: Task[] = request.profile
    ? [{ assistant: request.profile, request: request.request }]
    : await splitIntoTasks(request.request, env.registry.profiles, account);
  checkCount(tasks.length);

  const checked: CheckedTask[] = [];
  for (const task of tasks) checked.push(await checkTask(task, request, account, env));
  const nParts = checked.reduce((total, { surveys }) => total + Math.max(1, surveys.length), 0);
  checkCount(nParts);
  return nParts === 1 ? assign(checked[0]!, request, account, env) : split(checked, request, account, env);
}
