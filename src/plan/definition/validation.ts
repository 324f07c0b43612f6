import type * as z from 'zod';
import { PlanError } from '../plan-error';
import { isRecord } from '../results/artifact';
import { didYouMean } from '../suggestions';

type Issue = z.core.$ZodIssue;

const MAX_QUOTED_LENGTH = 60;

function valueAt(root: unknown, path: readonly PropertyKey[]): unknown {
  let value = root;
  for (const key of path)
    value = typeof value === 'object' ? (value as Record<PropertyKey, unknown> | null)?.[key] : undefined;
  return value;
}

function quoted(value: unknown): string {
  const text = JSON.stringify(value) ?? 'nothing';
  return text.length > MAX_QUOTED_LENGTH ? `${text.slice(0, MAX_QUOTED_LENGTH)}…` : text;
}

/** Of a union's failures, the one from the branch that took the value's type. */
function mostSpecific(issue: Issue): Issue {
  if (issue.code !== 'invalid_union') return issue;
  const byBranch = issue.errors.flatMap((branch) => branch.slice(0, 1));
  const inner = byBranch.find(({ code, path }) => code !== 'invalid_type' || path.length > 0) ?? byBranch[0];
  return inner ? mostSpecific({ ...inner, path: [...issue.path, ...inner.path] }) : issue;
}

export interface Subject {
  /** Starts the message, as in "Step 'qc'". */
  name: string;
  hint: string;
  /** The keys that the object at a path may have. */
  keysAt?: (path: readonly PropertyKey[]) => readonly string[];
}

function explain(issue: Issue, input: unknown, { name, hint, keysAt }: Subject): PlanError {
  const where = issue.path.map(String).join('.');
  const value = valueAt(input, issue.path);
  const parent = valueAt(input, issue.path.slice(0, -1));
  if (issue.code === 'unrecognized_keys') {
    const key = issue.keys[0]!;
    const fullKey = where ? `${where}.${key}` : key;
    return new PlanError(`${name}: unknown key '${fullKey}'.`, keysAt ? didYouMean(key, keysAt(issue.path)) : hint);
  }
  if (issue.code === 'invalid_value' && issue.values.length > 1) {
    // What the schema saw. A list that was written as one string has no item at the issue's path.
    const given = issue.input;
    const word = typeof given === 'string' ? given : '';
    return new PlanError(`${name}: ${where} cannot be ${quoted(given)}.`, didYouMean(word, issue.values.map(String)));
  }
  if (value === undefined && isRecord(parent)) return new PlanError(`${name}: ${where} is missing.`, hint);
  const rule = issue.message.replace(/^Invalid input: /, '');
  return new PlanError(`${name}: ${where || 'it'} cannot be ${quoted(value)} (${rule}).`, hint);
}

/** Parses with a schema, or throws a `PlanError` that names the key, the value and the fix. */
export function parseOrExplain<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  subject: Subject,
): z.output<Schema> {
  const parsed = schema.safeParse(input, { reportInput: true });
  if (parsed.success) return parsed.data;
  // A misspelt key also leaves the right one missing, and the misspelling is the cause.
  const { issues } = parsed.error;
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0]!;
  throw explain(mostSpecific(issue), input, subject);
}

export function checkKeys(keys: readonly string[], known: readonly string[], subject: string): void {
  const unknown = keys.find((key) => !known.includes(key));
  if (unknown === undefined) return;
  const [outer = '', inner] = unknown.split('.');
  const hint = known.includes(outer)
    ? `Give ${outer} whole, as in '${outer}={${inner}: …, …}'.`
    : didYouMean(unknown, known);
  throw new PlanError(`${subject}: unknown key '${unknown}'.`, hint);
}
