/** What sets a run apart from others of its plan, and what it was set. */
import type { ListedRun } from '../../../client/observe/runs';
import { splitStepKey } from '../../../plan/definition/configure';
import { valueText } from '../words';

/** The studio sets these on every run that has its tables. */
const OF_THE_STUDIO = /\.(skipAbsentStations|estimateRest)$/;

export const ownSettings = (settings: ListedRun['settings'] = {}): [key: string, value: unknown][] =>
  Object.entries(settings).filter(([key]) => !OF_THE_STUDIO.test(key));

function settingText([key, value]: [string, unknown]): string {
  const name = splitStepKey(key)?.inputKey ?? key;
  const isPath = typeof value === 'string' && /^(\/|[a-z]:\\)/i.test(value);
  if (name === 'factors') return 'with shifts';
  if (name === 'request') return valueText(value);
  return `${name} ${isPath ? value.split(/[\\/]/).at(-1) : valueText(value)}`;
}

function unsetText(key: string): string {
  const name = splitStepKey(key)?.inputKey ?? key;
  return name === 'factors' ? 'without shifts' : `default ${name}`;
}

/** Empty for a run that is like all the others of its name. `runs` have the newest first. */
export function distinctionOf(run: ListedRun, runs: readonly ListedRun[]): string {
  const alike = runs.filter(
    ({ name, outputDir, settings }) => name === run.name && outputDir === run.outputDir && settings,
  );
  const differs = ([key, value]: [string, unknown]) =>
    alike.some(({ settings }) => valueText(settings![key]) !== valueText(value));
  const words = ownSettings(run.settings).filter(differs).map(settingText);
  const unset = alike
    .flatMap(({ settings }) => ownSettings(settings))
    .filter(([key]) => !(key in (run.settings ?? {})));
  if (words.length === 0 && run.settings) words.push(...new Set(unset.map(([key]) => unsetText(key))));
  const contents = [...new Set(alike.toReversed().map(({ content }) => content))];
  if (contents.length > 1 && contents.includes(run.content)) words.push(`edits ${contents.indexOf(run.content) + 1}`);
  return words.join(', ');
}

export const fullNameOf = (run: ListedRun, runs: readonly ListedRun[]): string =>
  [run.name, distinctionOf(run, runs)].filter(Boolean).join(': ');
