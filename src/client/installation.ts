import { readFileSync } from 'node:fs';
import type { Script } from '../../activities/registry/plugins';
import type { Registry } from '../../activities/registry/registry';
import type { CatalogueData } from '../plan/definition/catalogue';
import { packageFile } from '../store/locations';

export type Notify = (message: string) => void;

/** What a worker would have. The agents' code is loaded only now. */
export async function loadRegistry(plugins: readonly string[] = [], script?: Script): Promise<Registry> {
  const { openRegistry } = await import('../../activities/registry/registry');
  return openRegistry(plugins, script);
}

/** The registry, if there is anything in it beyond the built-ins. A plug-in that does not load is reported, and the rest go on. */
export async function customRegistry(
  { plugins = [], script }: { plugins?: readonly string[]; script?: Script },
  notify?: Notify,
): Promise<Registry | undefined> {
  if (plugins.length === 0 && !script) return undefined;
  const registry = await loadRegistry(plugins, script);
  for (const error of registry.pluginErrors) notify?.(error);
  return registry;
}

export interface BuiltIns extends CatalogueData {
  /** The environment variables that name outside solvers. */
  programVariables: string[];
}

/** What the package comes with, as the build wrote it down, so that no agent's code need be loaded. */
export function readBuiltIns(): BuiltIns {
  return JSON.parse(readFileSync(packageFile('dist', 'catalogue.json'), 'utf8')) as BuiltIns;
}
