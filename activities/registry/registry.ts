import { readFileSync } from 'node:fs';
import type { BaseAgent } from '../../src/agents/framework/base-agent';
import { builtInAgents, hasBuiltInClass } from '../../src/agents/framework/built-in';
import { outsidePrograms } from '../../src/agents/inversion/solvers/list';
import { modelUse, type ModelUse } from '../../src/llm/model-use';
import { configuredLlm } from '../../src/llm/settings';
import type { AssistantProfile } from '../../src/plan/assistant/profile';
import type { BuiltCatalogue, Catalogue, CatalogueData, CodeHashes } from '../../src/plan/definition/catalogue';
import type { AgentDescription } from '../../src/plan/definition/description';
import { namesOf, type Step } from '../../src/plan/definition/schema';
import { PlanError } from '../../src/plan/plan-error';
import { didYouMean } from '../../src/plan/suggestions';
import { packageFile } from '../../src/store/locations';
import { customCodeOf, type AgentCode } from './agent-code';
import { loadPlugin, type InputFn, type LoadedPlugin, type Script } from './plugins';

type StepAndAgent = Pick<Step, 'name' | 'agent'>;

/** A built-in agent with no key or prices of its own. The plan holds its options, so any worker's copy can stand for it. */
function isPlainBuiltIn(agent: BaseAgent): boolean {
  const llm = agent.llmOption();
  const hasOwnAccount = typeof llm === 'object' && Boolean(llm.apiKey ?? llm.prices);
  return hasBuiltInClass(agent) && builtInAgents().has(agent.name) && !hasOwnAccount;
}

/** The agents, presets and assistants that one worker has. */
export class Registry {
  readonly presets: Record<string, unknown>;
  /** The plug-ins, each with its error if it did not load or would take a name that is in use. */
  readonly plugins: LoadedPlugin[] = [];
  /** The outside solvers that it can run. */
  readonly programs = outsidePrograms();
  readonly codeHashes: CodeHashes;
  readonly profiles: AssistantProfile[];
  private readonly agents = new Map(builtInAgents());
  private readonly descriptions: Map<string, AgentDescription>;
  private readonly customCode = new Map<BaseAgent, AgentCode>();
  /** By the name of their plan. */
  private readonly scripts = new Map<string, Script>();

  constructor(plugins: readonly LoadedPlugin[] = [], script?: Script) {
    const builtIn = JSON.parse(readFileSync(packageFile('dist', 'catalogue.json'), 'utf8')) as BuiltCatalogue;
    this.codeHashes = builtIn.codeHashes;
    this.descriptions = new Map(builtIn.agents.map((agent) => [agent.name, agent]));
    this.presets = builtIn.presets;
    this.profiles = builtIn.profiles;
    for (const plugin of plugins) this.addPlugin(plugin);
    if (script) this.addScript(script, []);
  }

  get listing(): CatalogueData {
    return { agents: [...this.descriptions.values()], presets: this.presets, profiles: this.profiles };
  }

  /** A message for each plug-in that adds nothing. */
  get pluginErrors(): string[] {
    const failed = this.plugins.filter(({ error }) => error);
    return failed.map(({ source, error }) => `The plug-in ${source} did not load: ${error}`);
  }

  agentNamed(name: string): BaseAgent {
    const agent = this.agents.get(name);
    if (agent) return agent;
    throw new PlanError(
      `This worker has no agent '${name}'.`,
      `Start it with --plugin for the agent's module. ${didYouMean(name, [...this.descriptions.keys()])}`,
    );
  }

  agentFor(planName: string, step: StepAndAgent): BaseAgent {
    return this.findAgent(planName, step) ?? this.agentNamed(step.agent);
  }

  closureFor(planName: string, step: string): InputFn {
    const closure = this.scripts.get(planName)?.closures[step];
    if (closure) return closure;
    throw new PlanError(
      `Step '${step}' has an inputFn, which this worker does not have.`,
      'Run the script itself, or start the worker with --plugin for it.',
    );
  }

  profileNamed(name: string): AssistantProfile {
    const profile = this.profiles.find((candidate) => candidate.name === name);
    if (profile) return profile;
    throw new PlanError(`There is no assistant '${name}'.`, didYouMean(name, namesOf(this.profiles)));
  }

  catalogueFor(planName: string): Catalogue {
    const describe = (step: StepAndAgent) => {
      const agent = this.findAgent(planName, step);
      return agent && this.describe(agent);
    };
    return { agentNames: [...this.descriptions.keys()], describe, presets: this.presets };
  }

  /** The names of the agents that have a trait, a script's own among them. */
  agentsWith(trait: 'isSolver' | 'spreadsOverWorkers', planName: string): string[] {
    const scripted = Object.values(this.scripts.get(planName)?.agents ?? {});
    const agents = [...this.agents.values(), ...scripted].filter((agent) => agent[trait]);
    return [...new Set(namesOf(agents))];
  }

  isScript(planName: string): boolean {
    return this.scripts.has(planName);
  }

  isBuiltIn(agent: BaseAgent): boolean {
    return builtInAgents().get(agent.name) === agent;
  }

  /** A built-in agent's description was made by the build, which saves turning its schemas into JSON. */
  describe(agent: BaseAgent): AgentDescription {
    const prebuilt = this.isBuiltIn(agent) ? this.descriptions.get(agent.name) : undefined;
    return prebuilt ?? agent.describe();
  }

  codeOf(agent: BaseAgent): AgentCode {
    if (this.isBuiltIn(agent)) return { ...this.codeHashes.agents[agent.name]!, isKnown: true };
    return this.customCode.get(agent)!;
  }

  modelUseOf(planName: string, step: StepAndAgent & Pick<Step, 'llm'>, runLlm: Step['llm']): ModelUse {
    const agent = this.findAgent(planName, step);
    return modelUse(step.llm, runLlm, { usesLlm: agent?.usesLlm ?? false, own: agent?.llmOption() });
  }

  /** Whether a plan needs something that only this process has: a custom agent, a closure, or `configureAgents`. */
  needsThisProcess(planName: string): boolean {
    const { agents = {}, closures = {} } = this.scripts.get(planName) ?? {};
    const hasCustomAgent = !Object.values(agents).every(isPlainBuiltIn);
    const hasClosure = Object.keys(closures).length > 0;
    const hasLlmSettings = Object.keys(configuredLlm()).length > 0;
    return this.plugins.length > 0 || hasCustomAgent || hasClosure || hasLlmSettings;
  }

  /** The code of a plan's custom agents and closures. */
  customCodeOf(planName: string, steps: readonly StepAndAgent[]): string[] {
    const agents = steps.map((step) => this.findAgent(planName, step)).filter((agent) => agent !== undefined);
    const customAgents = agents.filter((agent) => !this.isBuiltIn(agent));
    const closures = Object.values(this.scripts.get(planName)?.closures ?? {});
    return [...customAgents.map((agent) => this.codeOf(agent).step), ...closures.map(String)];
  }

  /** A script's own instance, where that differs from the agent of the same name here. */
  private findAgent(planName: string, step: StepAndAgent): BaseAgent | undefined {
    const scripted = this.scripts.get(planName)?.agents[step.name];
    if (scripted?.name === step.agent && !isPlainBuiltIn(scripted)) return scripted;
    return this.agents.get(step.agent);
  }

  private firstNameInUse({ agents, presets, profiles }: LoadedPlugin): string | undefined {
    return (
      namesOf(agents).find((name) => this.agents.has(name)) ??
      Object.keys(presets).find((name) => name in this.presets) ??
      namesOf(profiles).find((name) => namesOf(this.profiles).includes(name))
    );
  }

  /** Now, and not when a step needs it: by then the files may have been edited, and no longer be what was loaded. */
  private readCodeOf(agent: BaseAgent, pluginFiles: readonly string[]): void {
    this.customCode.set(agent, customCodeOf(agent, pluginFiles, this.codeHashes));
  }

  private addScript(script: Script, pluginFiles: readonly string[]): void {
    this.scripts.set(script.plan.name, script);
    for (const agent of Object.values(script.agents)) {
      if (!isPlainBuiltIn(agent)) this.readCodeOf(agent, pluginFiles);
    }
  }

  private addPlugin(plugin: LoadedPlugin): void {
    const nameInUse = this.firstNameInUse(plugin);
    if (nameInUse !== undefined) {
      this.plugins.push({ ...plugin, error: `The name '${nameInUse}' is already in use. Choose another.` });
      return;
    }
    for (const agent of plugin.agents) {
      this.agents.set(agent.name, agent);
      this.readCodeOf(agent, plugin.files);
      this.descriptions.set(agent.name, this.describe(agent));
    }
    for (const script of plugin.scripts) this.addScript(script, plugin.files);
    Object.assign(this.presets, plugin.presets);
    this.profiles.push(...plugin.profiles);
    this.plugins.push(plugin);
  }
}

export async function openRegistry(plugins: readonly string[] = [], script?: Script): Promise<Registry> {
  return new Registry(await Promise.all(plugins.map(loadPlugin)), script);
}
