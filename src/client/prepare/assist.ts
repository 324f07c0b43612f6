import { isSideFile, readRequest } from '../../plan/assistant/request';
import { surveysOf } from '../../plan/assistant/request-config';
import { routeByWords, runNameOf } from '../../plan/assistant/routing';
import { catalogueOf } from '../../plan/definition/catalogue';
import { splitStepKey } from '../../plan/definition/configure';
import { namedFilesIn, type AgentDescription, type NamedFiles } from '../../plan/definition/description';
import { withTypedTexts } from '../../plan/definition/typed-texts';
import type { AssistRequest } from '../../plan/protocol/requests';
import { readBuiltIns, customRegistry, type Notify } from '../installation';
import type { LaunchRequest } from '../launch/request';
import { destinationOf } from './destination';
import type { RunSpec } from './run';

export type AssistSpec = Omit<RunSpec, 'plan' | 'script'> &
  Pick<AssistRequest, 'request' | 'profile' | 'skills' | 'maxToolCalls' | 'maxRecoveries' | 'changes'>;

/** With no plan yet, a key of the config names files if it does so for any tool. */
function filesInConfig(config: Record<string, unknown>, agents: readonly AgentDescription[]): NamedFiles[] {
  return Object.entries(config).flatMap(([key, value]) => {
    const { stepName, inputKey = key } = splitStepKey(key) ?? {};
    const reached = agents.filter(({ wiring }) => wiring && wiring.step === (stepName ?? wiring.step));
    const kinds = reached.flatMap(({ fileInputs }) =>
      Object.hasOwn(fileInputs, inputKey) ? fileInputs[inputKey]! : [],
    );
    const kind = kinds.includes('survey') ? 'survey' : kinds[0];
    return kind ? namedFilesIn(value, kind) : [];
  });
}

export async function prepareAssist(spec: AssistSpec, notify?: Notify): Promise<LaunchRequest> {
  const { plugins = [], id, outputDir, checkpointDir, config: given = {}, typedTexts = {}, ...workflowInput } = spec;
  const listing = (await customRegistry({ plugins }, notify))?.listing ?? readBuiltIns();
  const understood = readRequest(spec.request).config;
  const tasks = spec.profile ? [{ assistant: spec.profile }] : routeByWords(spec.request, listing.profiles).tasks;
  const name = runNameOf(tasks);
  const wantedDir = outputDir ?? understood.outputDir ?? undefined;
  const destination = await destinationOf({ id, outputDir: wantedDir, checkpointDir }, name);
  const tools = listing.agents.flatMap(({ name: agent, wiring }) => (wiring ? { name: wiring.step, agent } : []));
  const config = withTypedTexts(given, typedTexts, tools, catalogueOf(listing));

  const isWanted = (path: string) => config.path === undefined || isSideFile(path);
  const named = surveysOf(understood).filter(isWanted);
  const inWords = named.map((value): NamedFiles => ({ value, kind: isSideFile(value) ? 'grid' : 'survey' }));
  return {
    type: 'assist',
    name,
    ...destination,
    input: { ...workflowInput, config: { ...config, outputDir: destination.outputDir } },
    files: [...inWords, ...filesInConfig(config, listing.agents)],
    hasChildren: inWords.filter(({ kind }) => kind === 'survey').length > 1,
    custom: plugins.length > 0 ? { plugins, code: [] } : undefined,
  };
}
