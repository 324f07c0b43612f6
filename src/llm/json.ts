/** A bracket, or a whole string, so that brackets within strings are passed over. */
const STRING_OR_BRACKET = /"(?:[^"\\]|\\.)*"|[[\]{}]/g;
const FENCED_JSON = /```(?:json)?\s*([[{].*?)```/s;

/** Where the bracket that opens at `start` closes, or -1. */
function closingOf(text: string, start: number): number {
  let depth = 0;
  for (const match of text.slice(start).matchAll(STRING_OR_BRACKET)) {
    const token = match[0];
    if (token === '[' || token === '{') depth++;
    if (token === ']' || token === '}') depth--;
    if (depth === 0) return start + match.index;
  }
  return -1;
}

/** The first JSON object or array in a reply, preferring a fenced block; null if there is none. */
export function extractJson(reply: string | null): unknown {
  if (!reply) return null;
  const text = FENCED_JSON.exec(reply)?.[1] ?? reply;
  for (const { index } of text.matchAll(/[[{]/g)) {
    const end = closingOf(text, index);
    // What lies inside an unclosed bracket is a piece of a truncated value, not an answer.
    if (end < 0) return null;
    try {
      return JSON.parse(text.slice(index, end + 1));
    } catch {
      // Prose has brackets too; the next one may be the JSON.
    }
  }
  return null;
}

const UNSUPPORTED_KEYWORDS = ['$schema', 'exclusiveMinimum', 'minItems', 'maxItems'];

/** Structured output takes no numeric or length bounds; the reply is checked against them afterwards. */
export function withoutBounds(schema: unknown): Record<string, unknown> {
  const json = JSON.stringify(schema, (key, value: unknown) =>
    UNSUPPORTED_KEYWORDS.includes(key) ? undefined : value,
  );
  return JSON.parse(json) as Record<string, unknown>;
}
