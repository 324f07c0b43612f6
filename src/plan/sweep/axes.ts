/** What a sweep varies, and the grid of variants that this makes. */
import { RUN_LIMITS } from '../definition/limits';
import { PlanError } from '../plan-error';
import { valueText, valueWord, type Values } from './names';

export interface Axis {
  /** Its column in sweep.csv. */
  key: string;
  /** What each of its values sets: keys of the config, or `STEP.KEY`. */
  configKeys: string[];
  values: unknown[];
}

/** The columns of sweep.csv that come before the keys. */
export const SWEEP_COLUMNS = ['variant', 'status', 'rms', 'roughness'] as const;

const KEY = /^\w[\w.-]*$/;

function checkKey(key: string, config: Record<string, unknown>): void {
  if (!KEY.test(key)) throw new PlanError(`'${key}' is no key to vary.`, 'Give a key of the config, or STEP.KEY.');
  if (key === 'outputDir') {
    throw new PlanError('outputDir cannot be varied.', "Each variant has a folder of its own within the sweep's.");
  }
  if (SWEEP_COLUMNS.some((column) => column === key)) {
    throw new PlanError(`'${key}' is a column of sweep.csv already.`, `Vary it as STEP.${key}, or rename the key.`);
  }
  if (Object.hasOwn(config, key)) throw new PlanError(`'${key}' is both set and varied.`, 'Leave out one of the two.');
}

/** Some disks ignore case, so two values that differ only in that would share a folder. */
function checkDistinct(key: string, values: readonly unknown[]): void {
  const byWord = new Map<string, unknown>();
  for (const value of values) {
    const word = valueWord(value).toLowerCase();
    if (byWord.has(word)) {
      throw new PlanError(
        `The values ${valueText(byWord.get(word))} and ${valueText(value)} of '${key}' would share one folder.`,
        'Give each value once.',
      );
    }
    byWord.set(word, value);
  }
}

/** `config` is what the caller has set for every variant. */
export function axesOf(vary: Record<string, readonly unknown[]>, config: Record<string, unknown>): Axis[] {
  return Object.entries(vary).map(([key, values]) => {
    checkKey(key, config);
    checkDistinct(key, values);
    return { key, configKeys: [key], values: [...values] };
  });
}

/** `counts` has the number of values on each axis. */
export function checkGridSize(counts: readonly number[]): void {
  if (counts.length === 0) {
    throw new PlanError('The sweep varies nothing.', 'Give --vary STEP.KEY=A,B,C, or --ensemble N.');
  }
  const nVariants = counts.reduce((product, count) => product * count, 1);
  if (nVariants <= RUN_LIMITS.variantsInSweep) return;
  const product = counts.length > 1 ? ` (${counts.join(' × ')})` : '';
  throw new PlanError(
    `The sweep has ${nVariants} variants${product}; the limit is ${RUN_LIMITS.variantsInSweep}.`,
    'Give fewer values, or vary one key at a time.',
  );
}

/** Every combination of the axes' values. The last axis changes fastest. */
export function combinationsOf(axes: readonly Axis[]): Values[] {
  let grid: Values[] = [{}];
  for (const { key, values } of axes) {
    grid = grid.flatMap((earlier) => values.map((value) => ({ ...earlier, [key]: value })));
  }
  return grid;
}

/** What a variant adds to the config. */
export function configOf(values: Values, axes: readonly Axis[]): Record<string, unknown> {
  const entries = axes.flatMap(({ key, configKeys }) => configKeys.map((configKey) => [configKey, values[key]]));
  return Object.fromEntries(entries) as Record<string, unknown>;
}
