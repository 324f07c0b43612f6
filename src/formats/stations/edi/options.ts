import { FormatError } from '../../format-error';
import { quoteShort } from '../../text/messages';
import { isBlank, parseScalar } from '../../text/numbers';
import type { Block } from './blocks';

/** The value of one `KEY=VALUE` of a block. */
export interface Option {
  value: string;
  line: number;
}

/** By key, in capitals. */
export type Options = Map<string, Option>;

/** A key, which is captured; or quoted text, which is matched only so that no key is found inside it. */
const KEY_OR_QUOTED_TEXT = /"[^"]*"|(?<![\w.])([a-z][\w.]*)\s*=/gi;

const QUOTED_VALUE = /^"(.*)"|^'(.*)'$|^“(.*)”/;

/** A block's `// count` (but not the slashes of a URL), or a separator before the next key. */
const AFTER_VALUE = /(?<!:)\/\/.*|[,;]$/;

function cleanValue(raw: string): string {
  const [, inDouble, inSingle, inCurly] = QUOTED_VALUE.exec(raw) ?? [];
  const value = inDouble ?? inSingle ?? inCurly ?? raw.replace(AFTER_VALUE, '');
  return value.trim();
}

/** `matchAll` would copy the pattern for every line. */
function keysIn(text: string): RegExpExecArray[] {
  const keys: RegExpExecArray[] = [];
  for (let match = KEY_OR_QUOTED_TEXT.exec(text); match; match = KEY_OR_QUOTED_TEXT.exec(text)) {
    if (match[1] !== undefined) keys.push(match);
  }
  return keys;
}

/** A block's options, several to a line. A value without quotes runs to the next key. */
export function optionsOf(block: Block | undefined): Options {
  const options: Options = new Map();
  for (const { text, number } of block?.lines ?? []) {
    if (!text.includes('=')) continue;
    const keys = keysIn(text);
    for (const [k, match] of keys.entries()) {
      const start = match.index + match[0].length;
      const end = keys[k + 1]?.index;
      options.set(match[1]!.toUpperCase(), { value: cleanValue(text.slice(start, end).trim()), line: number });
    }
  }
  return options;
}

/** Null for a value that is left blank. `key` names it in the error for one that is no number. */
export function parseNumericOption({ value, line }: Option, key: string, file: string): number | null {
  if (isBlank(value)) return null;
  const number = parseScalar(value);
  if (number !== undefined) return number;
  const problem = `${key} is ${quoteShort(value)}, which is not a number.`;
  throw new FormatError(file, line, problem, 'Correct it, or leave it empty.');
}

export function numericOption(options: Options, key: string, file: string): number | null {
  const option = options.get(key);
  return option ? parseNumericOption(option, key, file) : null;
}

/** The `CHTYPE` of a >HMEAS or >EMEAS, in capitals. */
export const channelTypeOf = (measurement: Options): string => measurement.get('CHTYPE')?.value.toUpperCase() ?? '';
