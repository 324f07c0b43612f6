import { readBuiltIns, customRegistry } from '../../../client/installation';
import { whyNotReady, type AssistantProfile } from '../../../plan/assistant/profile';
import type { CatalogueData } from '../../../plan/definition/catalogue';
import type { AgentDescription } from '../../../plan/definition/description';
import { namesOf, type PlanInput } from '../../../plan/definition/schema';
import { describeFields, type FieldText } from '../../../plan/definition/schema-text';
import { PlanError } from '../../../plan/plan-error';
import { didYouMean } from '../../../plan/suggestions';
import { EXIT } from '../../exit';
import { paint, print, printJson, printTable, printWarning } from '../../output/terminal';
import { pluginsOf } from '../../run-flags';

function printField({ key, type, description }: FieldText, remark = ''): void {
  print(`  ${paint('cyan', key)}: ${type}${remark}`);
  if (description) print(`      ${description}`);
}

function remarkOnInput({ defaultValue, required }: FieldText): string {
  if (defaultValue !== undefined) return ` (default ${defaultValue})`;
  return required ? ' (required)' : '';
}

function printAgent({ name, description, input, output }: AgentDescription): void {
  print(`${paint('bold', name)}: ${description}`);
  print(`\n${paint('bold', 'Inputs')}`);
  for (const field of describeFields(input)) printField(field, remarkOnInput(field));
  print(`\n${paint('bold', 'Outputs')}`);
  for (const field of describeFields(output)) printField(field);
}

function profileRow(profile: AssistantProfile): string[] {
  const { name, examples, description, status } = profile;
  const why = whyNotReady(profile, process.env);
  const remark = status === 'experimental' ? 'Experimental.' : '';
  return [name, examples[0] ?? description, why ? `Not ready here. ${why}` : remark];
}

function printCatalogue({ agents, presets, profiles }: CatalogueData): void {
  const agentRows = agents.map(({ name, wiring, description }) => [name, wiring?.step ?? '', description]);
  const presetRows = Object.entries(presets).map(([name, plan]) => [name, (plan as PlanInput).description ?? '']);
  printTable(['Agent', 'Usual step', ''], agentRows);
  print('');
  printTable(['Preset', ''], presetRows);
  print('');
  printTable(['Assistant', 'For example', ''], profiles.map(profileRow));
  print("\nmtflow agents NAME lists an agent's inputs and outputs.");
}

function agentNamed(name: string, { agents }: CatalogueData): AgentDescription {
  const agent = agents.find((candidate) => candidate.name === name);
  if (agent) return agent;
  throw new PlanError(`There is no agent '${name}'.`, didYouMean(name, namesOf(agents)));
}

interface AgentsFlags {
  json?: boolean;
  plugin?: string[];
}

export default async function agents(name: string | undefined, flags: AgentsFlags): Promise<number> {
  const registry = await customRegistry({ plugins: pluginsOf(flags.plugin) });
  const catalogue = registry?.listing ?? readBuiltIns();
  const agent = name === undefined ? undefined : agentNamed(name, catalogue);
  if (flags.json) {
    const failed = registry?.plugins.filter(({ error }) => error) ?? [];
    const pluginErrors = failed.map(({ source, error }) => ({ source, error }));
    const presets = Object.keys(catalogue.presets);
    printJson(agent ?? { agents: catalogue.agents, presets, assistants: catalogue.profiles, pluginErrors });
    return EXIT.ok;
  }
  if (agent) printAgent(agent);
  else printCatalogue(catalogue);
  for (const error of registry?.pluginErrors ?? []) printWarning(error);
  return EXIT.ok;
}
