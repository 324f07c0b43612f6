import { isArtifact, isRecord } from '../results/artifact';
import type { Step } from './schema';

export interface JsonSchema {
  type?: string | string[];
  description?: string;
  properties?: Record<string, JsonSchema>;
  required?: string[];
  additionalProperties?: unknown;
  items?: JsonSchema;
  prefixItems?: JsonSchema[];
  anyOf?: JsonSchema[];
  enum?: unknown[];
  const?: unknown;
  default?: unknown;
  /** Marks text that stands for a list, as in `te,tm`. */
  commaSeparated?: boolean;
}

/**
 * How an input that names files is read. A `table` is one file, whose name is no part of the fingerprint. So is a `grid`,
 * which may be larger, and have a .prj beside it. A `list` is several files, which keep the order that they are given in.
 */
export type FileInput = 'table' | 'grid' | 'list' | 'survey' | 'folder';

/** How the assistant chains an agent. A product is a named thing, such as `survey` or `deck`. */
export interface Wiring {
  /** The usual name of the agent's step. */
  step: string;
  /** Input key → product that must exist. */
  requires?: Record<string, string>;
  /** Input key → product that is passed if it exists, even in place of a required one. */
  uses?: Record<string, string>;
  /** Inputs that mean something else than the config's key of the same name. */
  notFromConfig?: string[];
  /** Product → output key. */
  produces?: Record<string, string>;
}

/** An agent as plain data: what plans are checked against, without loading the agent's code. */
export interface AgentDescription {
  name: string;
  description: string;
  input: JsonSchema;
  output: JsonSchema;
  fileInputs: Record<string, FileInput>;
  usesLlm: boolean;
  wiring: Wiring | null;
  /** A dry run says what its step would take, for which a worker must read the survey. */
  hasEstimate?: true;
}

export const keysOf = (schema: JsonSchema): string[] => Object.keys(schema.properties ?? {});

/** Whether a schema takes keys that it does not name. */
export const takesAnyKey = (schema: JsonSchema): boolean => !schema.properties || Boolean(schema.additionalProperties);

function allowsNull(schema: JsonSchema | undefined): boolean {
  if (!schema) return false;
  if ([schema.type].flat().includes('null')) return true;
  if (schema.anyOf) return schema.anyOf.some(allowsNull);
  const takesAnything = !schema.type && !schema.enum;
  return takesAnything;
}

/**
 * An agent's whole input: its defaults, then the mapping's value, then what was set for the step. A step without a
 * mapping gets those keys of the config that its agent knows. Null leaves a key unset, unless the agent takes null.
 * A single value serves for a list.
 */
export function assembleInput(
  step: Pick<Step, 'options' | 'set' | 'input' | 'inputFn'>,
  mapped: Record<string, unknown>,
  schema: JsonSchema,
): Record<string, unknown> {
  function isSet([key, value]: [string, unknown]): boolean {
    if (value === null) return takesAnyKey(schema) || allowsNull(schema.properties?.[key]);
    return value !== undefined;
  }

  const hasMapping = step.input !== undefined || step.inputFn;
  const takesEveryKey = hasMapping || takesAnyKey(schema);
  const given = Object.entries(mapped).filter(([key]) => takesEveryKey || keysOf(schema).includes(key));
  const merged = { ...step.options, ...Object.fromEntries(given.filter(isSet)), ...step.set };
  const set = Object.entries(merged).filter(isSet);
  return Object.fromEntries(set.map(([key, value]) => [key, asListIfNeeded(value, schema.properties?.[key])]));
}

const MEGABYTE = 2 ** 20;

/** Larger files are listed but never read or hashed, so that time series beside a survey cost nothing. */
export const MAX_INPUT_FILE_BYTES: Record<FileInput, number> = {
  table: 32 * MEGABYTE,
  list: 32 * MEGABYTE,
  survey: 32 * MEGABYTE,
  grid: 256 * MEGABYTE,
  // A solver's folder may hold a 3-D model.
  folder: 256 * MEGABYTE,
};

/** The paths that the value of a file input names. None for any other value, which is for the agent's schema to refuse. */
export function pathsIn(value: unknown): string[] {
  const paths = [value].flat();
  return paths.every((path): path is string => typeof path === 'string' && path !== '') ? paths : [];
}

/** A value that names files. */
export interface NamedFiles {
  value: string | string[];
  kind: FileInput;
}

/** The values that a file input's files are found and uploaded by. None if it names no file. */
export function namedFilesIn(value: unknown, kind: FileInput): NamedFiles[] {
  const paths = pathsIn(value);
  if (kind === 'list') return paths.map((path) => ({ value: path, kind: 'table' }));
  return paths.length > 0 ? [{ value: value as NamedFiles['value'], kind }] : [];
}

/** A pair such as a range has `prefixItems`, and one value cannot stand for it. */
const isOnlyList = ({ type, prefixItems }: JsonSchema): boolean => type === 'array' && !prefixItems;

/** The value, in a list of its own where the input takes nothing but a list. */
function asListIfNeeded(value: unknown, schema: JsonSchema | undefined): unknown {
  // A long list may be in the store.
  const isSingle = !Array.isArray(value) && !isArtifact(value);
  return schema && isOnlyList(schema) && isSingle ? [value] : value;
}

export const splitAtCommas = (text: string): string[] => text.split(',').map((word) => word.trim());
const isNumeral = (word: string): boolean => word !== '' && Number.isFinite(Number(word));

/** One bad item makes a typed list of numbers all text. This restores the others, so that the bad one gets the blame. */
function withNumbersRestored(items: readonly string[]): readonly unknown[] {
  const words = items.flatMap(splitAtCommas);
  return words.every(isNumeral) ? items : words.map((word) => (isNumeral(word) ? Number(word) : word));
}

/** The value in a form in which a check sees each of a list's items. */
export function withItemsApart(value: unknown, schema: JsonSchema): unknown {
  const isSplit = typeof value === 'string' && schema.anyOf?.some(({ commaSeparated }) => commaSeparated);
  if (isSplit) return splitAtCommas(value);
  const list = asListIfNeeded(value, schema);
  const isAllText = Array.isArray(list) && list.every((item) => typeof item === 'string');
  return isAllText && schema.items?.type === 'number' ? withNumbersRestored(list) : list;
}

/** The input as the agent will see it: with the schema's defaults, at any depth of objects. */
export function withDefaults(input: Record<string, unknown>, schema: JsonSchema): Record<string, unknown> {
  const whole = { ...input };
  for (const [key, field] of Object.entries(schema.properties ?? {})) {
    const value = whole[key] === undefined ? field.default : whole[key];
    if (value === undefined) continue;
    whole[key] = isRecord(value) && !isArtifact(value) ? withDefaults(value, field) : value;
  }
  return whole;
}

/** As JSON. A field that is itself called `description` has an object for its value, and stays. */
export function withoutDescriptions(schema: JsonSchema): string {
  const isProse = (key: string, value: unknown) => key === 'description' && typeof value === 'string';
  return JSON.stringify(schema, (key, value: unknown) => (isProse(key, value) ? undefined : value));
}
