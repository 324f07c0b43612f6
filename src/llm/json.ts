/** Where the bracket that opens at `start` closes, or -1. */
function closingOf(text: string, start: number): number {
  let depth = 0;
  for (const { 0: token, index } of text.slice(start).matchAll(/"(?:[^"\\]|\\.)*"|[[\]{}]/g)) {
    if ('[{'.includes(token)) depth++;
    else if (']}'.includes(token) && --depth === 0) return start + index;
  }
  return -1;
}

/** The first JSON object or array in a reply, preferring a fenced block; null if there is none. */
export function extractJson(reply: string | null): unknown {
  const text = /```(?:json)?\s*([[{].*?)```/s.exec(reply ?? '')?.[1] ?? reply ?? '';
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
