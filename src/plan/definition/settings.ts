/** `--set KEY=VALUE` and `--vary KEY=A,B,C`. */
import { parseDocument, visit } from 'yaml';
import { PlanError } from '../plan-error';

/** With no leading zero, so that station names such as 007 stay text. */
const NUMBER = /^-?(0|[1-9]\d*|\d*\.\d+)(e[+-]?\d+)?$/i;
/** `.5`, which JSON does not allow. */
const BARE_FRACTION = /^-?\.\d+$/;
/** `{key: …}` or a list of those, which a glob such as `{a,b}` is not. */
const MAPPING = /^(\[\s*)?\{\s*\w+\s*:/;
const KEY_AND_TEXT = /^([\w.-]+)=(.*)$/s;
/** Text in double quotes, or any one character. */
const TOKEN = /"(?:\\.|[^"\\])*"|./gs;

const LIST_OF_LISTS = /^\[\s*\[.*\]\s*\]$/;

const VARY_HINT = "Write it as in --vary strike=20,30,40, with a list in brackets: --vary 'invert.modes=[tm],[te,tm]'.";

/** YAML on one line, whose bare words are read as any other value is: `{from: 007, corridorM: 500}`. */
function parseMapping(text: string): unknown {
  const document = parseDocument(text, { schema: 'failsafe', prettyErrors: false });
  const hint = "Write it as in '{from: A01, to: [-19.5, 135.2], corridorM: 500}', with a space after each colon.";
  const [error] = document.errors;
  if (error) throw new PlanError(`'${text}' cannot be read: ${error.message}.`, hint);
  visit(document, {
    Pair(_, { key, value }) {
      if (value === null) throw new PlanError(`In '${text}', '${String(key)}' has no value.`, hint);
    },
    Scalar(role, scalar) {
      if (role !== 'key' && scalar.type === 'PLAIN') scalar.value = parseValue(String(scalar.value));
    },
  });
  return document.toJS();
}

/** JSON if it is that; YAML if it is `{a: b}` or `[[a, b]]`; a list of numbers if it is `1,2`; a list of words if it is `[a,b]`; and otherwise text. */
export function parseValue(text: string): unknown {
  if (BARE_FRACTION.test(text)) return Number(text);
  try {
    return JSON.parse(text);
  } catch {
    if (MAPPING.test(text) || LIST_OF_LISTS.test(text)) return parseMapping(text);
    const withinBrackets = /^\[(.*)\]$/.exec(text)?.[1];
    const items = (withinBrackets ?? text).split(',').map((item) => item.trim());
    if (items.length > 1 && items.every((item) => NUMBER.test(item))) return items.map(Number);
    return withinBrackets === undefined ? text : items;
  }
}

function splitSetting(setting: string): [key: string, text: string] {
  const match = KEY_AND_TEXT.exec(setting);
  if (match) return [match[1]!, match[2]!];
  throw new PlanError(
    `'${setting}' is not KEY=VALUE.`,
    'Write it as in --set periodRange=0.001,10 or --set static_shift.method=ama.',
  );
}

/** The values as they were typed. */
export const settingTexts = (settings: readonly string[] = []): Record<string, string> =>
  Object.fromEntries(settings.map(splitSetting));

export const parseSettings = (settings: readonly string[] = []): Record<string, unknown> =>
  Object.fromEntries(settings.map(splitSetting).map(([key, text]) => [key, parseValue(text)]));

/** The parts between the commas that are outside all brackets, braces and quotes. Null if a bracket is not closed. */
function splitValues(text: string): string[] | null {
  const values = [''];
  let depth = 0;
  for (const token of text.match(TOKEN) ?? []) {
    if (token === '[' || token === '{') depth++;
    if (token === ']' || token === '}') depth--;
    if (token === ',' && depth === 0) values.push('');
    else values[values.length - 1] += token;
  }
  return depth === 0 ? values.map((value) => value.trim()) : null;
}

function splitVariation(variation: string): [key: string, texts: string[]] {
  const [, key, text = ''] = KEY_AND_TEXT.exec(variation) ?? [];
  if (key === undefined) throw new PlanError(`'${variation}' is not KEY=A,B,C.`, VARY_HINT);
  const texts = splitValues(text);
  if (!texts) throw new PlanError(`The brackets in '${variation}' do not match.`, VARY_HINT);
  if (texts.includes(''))
    throw new PlanError(`'${variation}' has an empty value.`, `null is the default. ${VARY_HINT}`);
  return [key, texts];
}

/** The values by key, and the same as they were typed. Each is read as `--set` reads it. */
export function parseVariations(variations: readonly string[] = []) {
  const entries = variations.map(splitVariation);
  const keys = entries.map(([key]) => key);
  const repeated = keys.find((key, index) => keys.indexOf(key) < index);
  if (repeated) throw new PlanError(`'${repeated}' is varied twice.`, 'Give all its values in one --vary.');
  return {
    vary: Object.fromEntries(entries.map(([key, texts]) => [key, texts.map(parseValue)])),
    variedTexts: Object.fromEntries(entries),
  };
}
