import { readRequest } from '../../plan/assistant/request';
import { surveysOf } from '../../plan/assistant/request-config';
import { catalogueOf } from '../../plan/definition/catalogue';
import { withTypedTexts } from '../../plan/definition/typed-texts';
import type { AssistRequest } from '../../plan/protocol/requests';
import { readBuiltIns, customRegistry, type Notify } from '../installation';
import type { LaunchRequest } from '../launch/request';
import type { NamedFiles } from '../launch/staging';
import { destinationOf } from './destination';
import type { RunSpec } from './run';

export type AssistSpec = Omit<RunSpec, 'plan' | 'script'> &
  Pick<AssistRequest, 'request' | 'profile' | 'skills' | 'maxToolCalls' | 'maxRecoveries'>;

/** With no plan yet, the config's tables are known by their keys, alone or as `STEP.KEY`. */
const TABLE_KEY = /(^|\.)(coordinates|masks|factors)$/;

function tablesIn(config: Record<string, unknown>): NamedFiles[] {
  const tables: NamedFiles[] = [];
  for (const [key, value] of Object.entries(config)) {
    if (TABLE_KEY.test(key) && typeof value === 'string') tables.push({ value, kind: 'table' });
  }
  return tables;
}

export async function prepareAssist(spec: AssistSpec, notify?: Notify): Promise<LaunchRequest> {
  const { plugins = [], id, outputDir, checkpointDir, config: given = {}, typedTexts = {}, ...workflowInput } = spec;
  const understood = readRequest(spec.request).config;
  const name = `${spec.profile ?? understood.workflow}_assistant`;
  const wantedDir = outputDir ?? understood.outputDir ?? undefined;
  const destination = await destinationOf({ id, outputDir: wantedDir, checkpointDir }, name);
  const listing = (await customRegistry({ plugins }, notify))?.listing ?? readBuiltIns();
  const tools = listing.agents.flatMap(({ name: agent, wiring }) => (wiring ? { name: wiring.step, agent } : []));
  const config = withTypedTexts(given, typedTexts, tools, catalogueOf(listing));

  const surveys = typeof config.path === 'string' ? [config.path] : surveysOf(understood);
  const surveyFiles = surveys.map((value): NamedFiles => ({ value, kind: 'survey' }));
  return {
    type: 'assist',
    name,
    ...destination,
    input: { ...workflowInput, config: { ...config, outputDir: destination.outputDir } },
    files: [...surveyFiles, ...tablesIn(config)],
    hasChildren: surveys.length > 1,
    custom: plugins.length > 0 ? { plugins, code: [] } : undefined,
  };
}
