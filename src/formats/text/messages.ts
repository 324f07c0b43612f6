/** Users' text and names, made fit to stand in a message. */

const MAX_QUOTED_LENGTH = 40;

/** Users' text on one line, for headers and titles. */
export const oneLine = (text: string): string => text.replace(/\p{Cc}+/gu, ' ').trim();

export function quoteShort(text: string): string {
  const shortened = text.length > MAX_QUOTED_LENGTH ? `${text.slice(0, MAX_QUOTED_LENGTH)}…` : text;
  return `'${oneLine(shortened)}'`;
}

/** Such as "1 survey" and "2 surveys". */
export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${count} ${count === 1 ? noun : plural}`;
