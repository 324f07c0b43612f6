/** The agents, presets and assistants that the studio offers: the built-in ones, and those of its plug-ins. */
import { customRegistry, readBuiltIns, type Notify } from '../../client/installation';
import { catalogueOf, type Catalogue, type CatalogueData } from '../../plan/definition/catalogue';
import { namesOf, type Plan } from '../../plan/definition/schema';

export interface Installed extends CatalogueData {
  plugins: readonly string[];
  catalogue: Catalogue;
}

export async function loadInstalled(plugins: readonly string[], notify?: Notify): Promise<Installed> {
  const { agents, presets, profiles } = (await customRegistry({ plugins }, notify))?.listing ?? readBuiltIns();
  return { plugins, agents, presets, profiles, catalogue: catalogueOf({ agents, presets, profiles }) };
}

/** A run with plug-ins goes on only while the studio is open, so a plan that needs none is given none. */
export function pluginsFor({ steps }: Plan, { plugins }: Installed): readonly string[] {
  const builtIn = namesOf(readBuiltIns().agents);
  return steps.every(({ agent, inputFn }) => builtIn.includes(agent) && !inputFn) ? [] : plugins;
}
