/** A run's config as a preview shows it: with what is set for single steps, and without secrets. */
import type { Plan } from '../definition/schema';
import { isRecord } from './artifact';

type Config = Record<string, unknown>;

const HIDDEN = '[hidden]';

const SECRET_NAME = /key|token|secret|passw|passphrase|pwd|credential|auth(?!or$)|cookie/i;

/** The user and password in a URL, the query that may sign one, and an Anthropic key. */
const SECRET_TEXT = /(?<=:\/\/)[^/@\s]+(?=@)|(?<=https?:\/\/[^?\s]*\?)\S+|sk-ant-[\w-]+/g;

/** A preview is in the run's history beside the plan, so it does not repeat a large value. */
const MAX_VALUE_CHARACTERS = 2000;

function withoutSecrets(value: unknown, name = ''): unknown {
  const maySaySecret = typeof value === 'string' || (typeof value === 'object' && value !== null);
  if (maySaySecret && SECRET_NAME.test(name)) return HIDDEN;
  if (typeof value === 'string') return value.replace(SECRET_TEXT, HIDDEN);
  if (Array.isArray(value)) return value.map((item) => withoutSecrets(item));
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, withoutSecrets(part, key)]));
}

export function shownConfigOf({ config, steps }: Pick<Plan, 'config' | 'steps'>): Config {
  const ofSteps = steps.flatMap(({ name, set = {} }) =>
    Object.entries(set).map(([key, value]) => [`${name}.${key}`, value] as const),
  );
  const given = [...Object.entries(config), ...ofSteps].filter(([, value]) => value !== undefined);
  const shown = given.map(([key, value]) => {
    const { length } = JSON.stringify(value);
    return [key, length > MAX_VALUE_CHARACTERS ? `[${length} characters]` : withoutSecrets(value, key)] as const;
  });
  return Object.fromEntries(shown);
}

/** A workflow's input, as far as it sets anything. */
export interface Asked {
  plan?: unknown;
  config?: Config;
  vary?: Config;
  ensemble?: unknown;
  request?: unknown;
}

/** What a request sets, in its plan and over it. */
export function configAskedIn({ plan, config }: Asked): Config {
  const all = { ...(isRecord(plan) && isRecord(plan.config) ? plan.config : {}), ...config };
  return Object.fromEntries(Object.entries(all).filter(([key, value]) => value !== null && key !== 'outputDir'));
}

/** The same to be shown, with what it varies and what it asks for in words. */
export function shownSettingsOf(asked: Asked): Config {
  const { vary, ensemble, request } = asked;
  return shownConfigOf({ config: { request, ...configAskedIn(asked), ...vary, ensemble }, steps: [] });
}

/** A line for each key that is set, under a heading. */
export function configLines(config: Config): string[] {
  const set = Object.entries(config).filter(([, value]) => value !== null);
  const lines = set.map(([key, value]) => `  ${key}: ${typeof value === 'string' ? value : JSON.stringify(value)}`);
  return lines.length > 0 ? ['Config:', ...lines] : [];
}
