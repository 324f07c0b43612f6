import { createRequire } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { BaseAgent } from '../../src/agents/framework/base-agent';
import { parseProfile, type AssistantProfile } from '../../src/plan/assistant/profile';
import { parsePlan, type PlanInput } from '../../src/plan/definition/schema';
import { hintOf, messageOf, PlanError } from '../../src/plan/plan-error';
import { isRecord } from '../../src/plan/results/artifact';
import { importModule } from '../../src/store/import-module';

export type InputFn = (results: never, config: Record<string, unknown>) => object | Promise<object>;

/** An `AgentCoordinator`'s plan, with the agents and closures that only its own process has, by step. */
export interface Script {
  plan: PlanInput;
  agents: Record<string, BaseAgent>;
  closures: Record<string, InputFn>;
}

/** What a module adds, as its default export. It may also just export agents and coordinators. */
export interface Plugin {
  agents?: (BaseAgent | (new () => BaseAgent))[];
  presets?: Record<string, PlanInput>;
  assistants?: AssistantProfile[];
}

export interface LoadedPlugin {
  source: string;
  /** The file that it was loaded from; none if it failed to load. */
  files: string[];
  agents: BaseAgent[];
  presets: Record<string, unknown>;
  profiles: AssistantProfile[];
  scripts: Script[];
  /** Why it adds nothing, if it failed to load. */
  error?: string;
}

type Module = Record<string, unknown>;

/** Anything else is a package's name. */
const FILE_PATH = /^[./\\]|^[a-z]:|\.[cm]?[jt]s$/i;

const TYPESCRIPT_FILE = /\.[cm]?ts$/i;

async function load(file: string): Promise<Module> {
  if (!TYPESCRIPT_FILE.test(file)) return importModule(pathToFileURL(file).href);
  const { createJiti } = await import('jiti');
  // Its cache of compiled code would be in a folder that all users share.
  return createJiti(file, { fsCache: false, interopDefault: false }).import<Module>(file);
}

function fileOf(source: string): string {
  const { resolve } = createRequire(path.resolve('package.json'));
  return resolve(FILE_PATH.test(source) ? path.resolve(source) : source);
}

// A plug-in brings its own copy of the library, so what it exports is known by shape and not by class.
const hasMethod = (value: unknown, method: string): boolean =>
  typeof (value as Record<string, unknown> | null | undefined)?.[method] === 'function';

const isAgent = (value: unknown): value is BaseAgent => hasMethod(value, 'perform');

/** An abstract class has no `run`. */
const isAgentClass = (value: unknown): value is new () => BaseAgent =>
  typeof value === 'function' && isAgent(value.prototype) && hasMethod(value.prototype, 'run');

const isCoordinator = (value: unknown): value is { script(): Script } => hasMethod(value, 'script');

/** CommonJS has its exports under `default`. */
function exportsOf(module: Module): unknown[] {
  const underDefault = isRecord(module.default) ? Object.values(module.default) : [];
  return [...new Set([...Object.values(module), ...underDefault])];
}

/** A module declares what it adds in its default export, unless that is itself a coordinator or an agent. */
function declarationOf(module: Module): Plugin {
  return isRecord(module.default) && !hasMethod(module.default, 'execute') ? module.default : module;
}

function contentOf(module: Module): Omit<LoadedPlugin, 'source' | 'files'> {
  const exported = exportsOf(module);
  const declared = declarationOf(module);
  const candidates = [...new Set([...(declared.agents ?? []), ...exported])];
  const agents = candidates.map((value) => (isAgentClass(value) ? new value() : value)).filter(isAgent);
  const scripts = exported.filter(isCoordinator).map((coordinator) => coordinator.script());
  const presets = { ...declared.presets };
  for (const { plan } of scripts) presets[plan.name] = plan;

  // A bad schema or plan throws here, and not in the middle of someone's run.
  for (const agent of agents) agent.describe();
  for (const [name, plan] of Object.entries(presets)) parsePlan(plan, `Preset '${name}'`);
  const profiles = (declared.assistants ?? []).map(parseProfile);
  if (agents.length + Object.keys(presets).length + profiles.length === 0) {
    throw new PlanError(
      'It exports no agent, coordinator, preset or assistant.',
      'See docs/reference/writing-agents.md.',
    );
  }
  return { agents, presets, profiles, scripts };
}

/** Loads a file or an installed package. One that fails comes back with its error, so that it takes no other down. */
export async function loadPlugin(source: string): Promise<LoadedPlugin> {
  try {
    const file = fileOf(source);
    return { source, files: [file], ...contentOf(await load(file)) };
  } catch (cause) {
    const [firstLine] = messageOf(cause).split('\n');
    const error = `${firstLine} ${hintOf(cause) ?? ''}`.trim();
    return { source, files: [], agents: [], presets: {}, profiles: [], scripts: [], error };
  }
}
