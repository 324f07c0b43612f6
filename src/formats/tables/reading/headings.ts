/** The one reader of headings: which column a heading names, and in what unit. */
import type { Measure, Unit } from './measures';

/** A column that a reader wants. */
export interface Column {
  /** Matches the heading's lower-case letters and digits, without its unit. */
  name: RegExp;
  /** Absent for a column of text. */
  measure?: Measure;
  /** Where the table lacks the column, a heading that `pattern` matches is not passed over. `callIt` is the fix. */
  resembles?: { pattern: RegExp; callIt: string };
}

/** What a heading says of its numbers. */
export interface StatedUnit {
  /** Undefined if it names none. */
  unit?: Unit;
  /** The base of the logarithm that the numbers are. */
  logBase?: number;
}

/** Brackets may nest once, as in `((V/m)/T)`. */
const BRACKETED = /[([](?:[^()[\]]|[([][^()[\]]*[)\]])*[)\]]/g;
const BRACKETED_COMPONENT = /\((z?[xy][xy]|t[xy])\)/gi;

/** As in `log10(rho_xy)`, where the brackets hold the name. */
const LOGARITHM_OF_NAME = /^\s*(log10|log|lg|ln)\s*\((.*?)\)/i;
const LOGARITHM = /^(?:log\d*|lg|ln)$/;

/** A word, or a symbol that belongs to a unit. */
const WORD = /[a-z0-9]+|[°º\ufffd%ωµμ]|['′]$/g;
const BRACKETED_WORD = /[a-z0-9]+|[^\s\p{P}\p{Sm}^²]|[%'′]/gu;

/** Lower-case letters and digits, without the unit in brackets. A component in brackets, as in `rho(xy)`, is kept. */
export function normalHeading(heading: string): string {
  const unbracketed = heading.replace(BRACKETED_COMPONENT, '$1').replace(BRACKETED, '');
  return unbracketed.toLowerCase().replace(/[^a-z0-9]/g, '');
}

/** A heading, taken apart once for all the columns that it is tried against. */
export interface Heading {
  normal: string;
  words: string[];
  /** The words of each pair of brackets. */
  bracketed: string[][];
  logarithms: string[];
}

export function parseHeading(heading: string): Heading {
  const plain = heading.replace(BRACKETED_COMPONENT, ' $1 ').replace(LOGARITHM_OF_NAME, '$1 $2');
  // `LonW` is two words, and `a.s.l.` is one.
  const outside = plain.replace(BRACKETED, ' ').replace(/(?<=[a-z])(?=[A-Z])/g, ' ');
  const inside = (plain.match(BRACKETED) ?? []).map((text) => text.toLowerCase().replace(/(?<=\b[a-z])\./g, ''));
  const groups = [outside.toLowerCase().match(WORD) ?? [], ...inside.map((text) => text.match(BRACKETED_WORD) ?? [])];
  const [words = [], ...bracketed] = groups.map((group) => group.filter((word) => !LOGARITHM.test(word)));
  const logarithms = groups.flat().filter((word) => LOGARITHM.test(word));
  return { normal: normalHeading(heading), words, bracketed, logarithms };
}

/** Null for words that are only remarks; undefined for ones that are not known. */
function unitIn(words: readonly string[], { units, remarks }: Measure): Unit | null | undefined {
  // Alone, `in` would be inches.
  const stated = words.length > 1 && words[0] === 'in' ? words.slice(1) : words;
  const text = stated.filter((word) => !remarks?.test(word)).join('');
  return text === '' ? null : units.find(({ pattern }) => pattern.test(text));
}

/** The words that follow the column's name, if they are all known. Null if the heading is not this column's. */
function wordsAfterName({ words }: Heading, name: RegExp, measure: Measure): string[] | null {
  for (let nWords = words.length; nWords > 0; nWords--) {
    const rest = words.slice(nWords);
    if (name.test(words.slice(0, nWords).join('')) && unitIn(rest, measure) !== undefined) return rest;
  }
  // The unit may also be run into the name, as in `depthft`.
  const whole = words.join('');
  for (let length = whole.length - 1; length > 0; length--) {
    if (!name.test(whole.slice(0, length))) continue;
    const rest = whole.slice(length);
    const unit = unitIn([rest], measure);
    const changesNothing = unit === null && /^[a-z]{2}/.test(rest);
    if (changesNothing || (unit && !unit.standsAlone)) return [rest];
  }
  return null;
}

/** No name is longer, with its unit. This keeps the search of a file that is no table short. */
const MAX_NAME_LENGTH = 48;

export function namesColumn(heading: Heading, { name, measure }: Column): boolean {
  if (!measure) return name.test(heading.normal);
  return heading.normal.length <= MAX_NAME_LENGTH && wordsAfterName(heading, name, measure) !== null;
}

/** Whether a cell is a unit of the column, as in a row of units below the header. */
export function isUnitOf(cell: string, { measure }: Column): boolean {
  const { bracketed, logarithms } = parseHeading(`_ (${cell})`);
  const [words = []] = bracketed;
  const saysSomething = logarithms.length > 0 || words.some((word) => !/^\d+$/.test(word));
  return measure !== undefined && saysSomething && unitIn(words, measure) !== undefined;
}

/** The unit that a cell gives, if it holds nothing else. */
export function unitInCell(cell: string, measure: Measure): Unit | undefined {
  const [words = []] = parseHeading(`_ (${cell})`).bracketed;
  return unitIn(words, measure) ?? undefined;
}

/** The unit of a heading that names the column. Null if it is not known, or if the heading gives two that differ. */
export function statedUnit(heading: Heading, { name, measure }: Column): StatedUnit | null {
  if (!measure) return {};
  const statements = [wordsAfterName(heading, name, measure) ?? [], ...heading.bracketed];
  const units = new Set(statements.map((words) => unitIn(words, measure)).filter((unit) => unit !== null));
  const logBases = new Set(heading.logarithms.map((word) => measure.logarithms?.[word]));
  if (units.has(undefined) || logBases.has(undefined) || units.size > 1 || logBases.size > 1) return null;
  return { unit: [...units][0], logBase: [...logBases][0] };
}

/** A number in mtflow's own unit. */
export function converted(written: number, { unit, logBase }: StatedUnit): number {
  const linear = logBase === undefined ? written : logBase ** written;
  return linear * (unit?.factor ?? 1);
}

/** Headings of things that are only about a quantity. */
const BESIDE_THE_POINT = /source|method|datum|err|accur|uncert|sigma|std|quality|antenna|instrument/;

export const isRemark = ({ normal }: Heading): boolean => /note|comment|remark|descr/.test(normal);

export function resemblesColumn(heading: Heading, { resembles }: Column): boolean {
  if (isRemark(heading) || BESIDE_THE_POINT.test(heading.normal)) return false;
  return resembles?.pattern.test(heading.normal) ?? false;
}
