/** What a step has found that a person should know. It stays data until it is shown to someone. */

export type FindingValue = number | string | readonly string[];

export interface Finding {
  /** Programs test this, and never the words. */
  code: string;
  /** With `review`, a person should look before the result is used. */
  weight: 'review' | 'note';
  values: Record<string, FindingValue>;
  /** One sentence. Here and below, `{name}` stands for a value, and `{name:2}` for one with two decimals. */
  text: string;
  /** What a reader with more time should know too. */
  detail?: string;
  /** For whoever can run the plan again. */
  fix?: string;
}

type Particulars = Pick<Finding, 'detail' | 'fix'> & Record<string, FindingValue | undefined>;

/** A report reads findings from JSON, which has no NaN or Infinity. Those, and a value that is missing, become words. */
function storable(value: FindingValue | undefined): FindingValue {
  return Array.isArray(value) || Number.isFinite(value) ? value! : String(value);
}

export function note(code: string, text: string, { detail, fix, ...given }: Particulars = {}): Finding {
  const values = Object.fromEntries(Object.entries(given).map(([name, value]) => [name, storable(value)]));
  return { code, weight: 'note', values, text, detail, fix };
}

/** A finding that asks for a review. */
export function doubt(code: string, text: string, particulars?: Particulars): Finding {
  return { ...note(code, text, particulars), weight: 'review' };
}

/** For a warning that came as words alone. */
export const plainNote = (text: string): Finding => note('plain', text);

export const asksForReview = ({ weight }: Finding): boolean => weight === 'review';

export function weightiestFirst(findings: readonly Finding[]): Finding[] {
  return findings.toSorted((a, b) => Number(asksForReview(b)) - Number(asksForReview(a)));
}

/** Drops those whose list of stations is empty. */
export function applicable(findings: readonly Finding[]): Finding[] {
  return findings.filter(({ values: { stations } }) => typeof stations !== 'object' || stations.length > 0);
}

const MAX_LISTED = 12;

/** The first few names, and how many more there are. */
export function listed(names: readonly string[], maxNames = MAX_LISTED): string {
  const shown = names.slice(0, maxNames).join(', ');
  return names.length > maxNames ? `${shown} and ${names.length - maxNames} more` : shown;
}

const PLACEHOLDER = /\{(\w+)(?::(\d))?\}/g;

/** The chosen parts, with the values in their places. A value is never read as a placeholder. */
export function inWords(finding: Finding, parts: readonly ('text' | 'detail' | 'fix')[]): string {
  const { values } = finding;
  function valueOf(placeholder: string, name: string, decimals?: string): string {
    if (!Object.hasOwn(values, name)) return placeholder;
    const value = values[name]!;
    if (typeof value === 'object') return listed(value);
    return decimals === undefined ? String(value) : Number(value).toFixed(Number(decimals));
  }
  const template = parts.flatMap((part) => finding[part] ?? []).join(' ');
  return template.replace(PLACEHOLDER, valueOf);
}

/** For the terminal, the studio, and a result's `warnings`. */
export const asWarning = (finding: Finding): string => inWords(finding, ['text', 'detail', 'fix']);
