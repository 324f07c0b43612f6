/** A skill is Markdown. Its `## Planner` section is for the model, and its `## Reporter` section for the report. */
import { usualNameOf } from '../protocol/naming';
import { isRecord } from '../results/artifact';

export interface Skill {
  planner: string;
  /** Each is an output's key, as `KEY` or `STEP.KEY`, and may go on into its value with more dots. */
  fields: string[];
}

/** A section ends at the next heading of its own level or a higher one. */
const BEFORE_HEADING = /^(?=#{1,2}[ \t])/m;
const OWN_HEADING = /^##[ \t]+(planner|reporter)\b.*/i;
const FIELD = /^[ \t]*[-*+][ \t]+field:[ \t]*`?([^\s`]+)/gim;

/** One with neither section is all for the model. */
export function readSkill(markdown: string): Skill {
  const sections = markdown.trim().split(BEFORE_HEADING);
  if (!sections.some((section) => OWN_HEADING.test(section))) return { planner: markdown.trim(), fields: [] };
  function textOf(title: string): string {
    const own = sections.filter((section) => OWN_HEADING.exec(section)?.[1]!.toLowerCase() === title);
    return own.map((section) => section.replace(OWN_HEADING, '').trim()).join('\n\n');
  }
  return { planner: textOf('planner'), fields: [...textOf('reporter').matchAll(FIELD)].map(([, name]) => name!) };
}

export function fieldsOf(skills: readonly string[] = []): string[] {
  return [...new Set(skills.flatMap((skill) => readSkill(skill).fields))];
}

export interface ChosenValue {
  field: string;
  /** Null if no step gave it. */
  step: string | null;
  value: string;
}

const SIGNIFICANT_DIGITS = 4;
const MAX_VALUE_LENGTH = 300;

function valueText(value: unknown): string {
  if (Array.isArray(value)) return value.map(valueText).join(', ');
  if (isRecord(value)) {
    const entries = Object.entries(value).map(([key, part]) => `${key}: ${valueText(part)}`);
    return `(${entries.join(', ')})`;
  }
  const isFraction = typeof value === 'number' && !Number.isInteger(value);
  return String(isFraction ? Number(value.toPrecision(SIGNIFICANT_DIGITS)) : value);
}

const partOf = (value: unknown, key: string): unknown => (isRecord(value) ? value[key] : undefined);

const isCalled = (step: string, name: string): boolean => step === name || usualNameOf(step) === name;

function chosenValue(field: string, results: Record<string, { data: unknown }>): ChosenValue {
  const keys = field.split('.');
  for (const [step, { data }] of Object.entries(results).reverse()) {
    const ofStep = keys.length > 1 && isCalled(step, keys[0]!) ? keys.slice(1).reduce(partOf, data) : undefined;
    const found = ofStep ?? keys.reduce(partOf, data);
    if (found === undefined || found === null) continue;
    const text = valueText(found);
    return { field, step, value: text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH)} …` : text };
  }
  return { field, step: null, value: 'not found' };
}

/** Each from the last step that gave it. */
export const chosenValues = (fields: readonly string[], results: Record<string, { data: unknown }>): ChosenValue[] =>
  fields.map((field) => chosenValue(field, results));
