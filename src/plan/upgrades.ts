/** What earlier releases stored, brought to today's form as it is read. No other code knows the older forms. */
import { checkFormatVersion } from './definition/limits';
import type { ErrorCode } from './plan-error';

/** Of the values that steps pass on. Version 1 had every model as a level grid in JSON. */
export const VALUE_VERSION = 2;

export interface StoredValue {
  formatVersion: number;
  value: unknown;
}

interface FirstInversion {
  solver: string;
  model: { xEdgesM: number[] | null; yEdgesM: number[]; zEdgesM: number[]; log10Rho: (number | null)[] };
}

function firstGrid({ model: { xEdgesM, yEdgesM, zEdgesM, log10Rho } }: FirstInversion) {
  const values = Float64Array.from(log10Rho, (value) => value ?? NaN);
  return { xEdgesM: xEdgesM ?? [-0.5, 0.5], yEdgesM, zEdgesM, values };
}

function firstKind({ solver, model }: FirstInversion): string {
  if (model.xEdgesM) return 'volume';
  return solver === 'occam1d' ? 'layered' : 'section';
}

/** `kind` is what the reader wants. An ensemble's spread was stored as an inversion, and is read as a `grid`. */
export function upgradeValue<T>(kind: string, { formatVersion, value }: StoredValue): T {
  checkFormatVersion(formatVersion, `The stored ${kind}`, VALUE_VERSION);
  const first = value as FirstInversion;
  if (formatVersion === VALUE_VERSION || !first?.model?.log10Rho) return value as T;
  if (kind === 'grid') return firstGrid(first) as T;
  if (kind !== 'inversion') return value as T;
  const { values, ...mesh } = firstGrid(first);
  return { ...first, model: { kind: firstKind(first), mesh, log10Rho: values } } as T;
}

/** Version 0.1 gave a failure no code, and a skipped step is known by its words. */
export function upgradeErrorCode({ error, errorCode }: { error: string | null; errorCode?: ErrorCode }) {
  return errorCode ?? (error?.startsWith('Skipped:') ? 'skipped' : undefined);
}

/** Of workflow_state.json. Version 0.1 did not list its plan's steps, and those that it has records of stand in. */
export function upgradeStepNames({ stepNames, steps }: { stepNames?: readonly string[]; steps: object }) {
  return stepNames ?? Object.keys(steps);
}
