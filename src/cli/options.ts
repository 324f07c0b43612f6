import path from 'node:path';
import { PlanError } from '../plan/plan-error';

/** JSON if it is that; a list of numbers if it is `1,2`; a list of words if it is `[a,b]`; and otherwise text. */
function valueOf(text: string): unknown {
  const list = /^\[(.*)\]$/.exec(text)?.[1];
  try {
    return JSON.parse(text.replace(/^(-?)\.(?=\d+$)/, '$10.'));
  } catch {
    const items = (list ?? text).split(',').map((item) => item.trim());
    if (items.length > 1 && items.every((item) => /^-?(0|[1-9]\d*|\d*\.\d+)(e[+-]?\d+)?$/i.test(item)))
      return items.map(Number);
    return list === undefined ? text : items;
  }
}

export function parseSettings(settings: readonly string[] = []): Record<string, unknown> {
  const entries = settings.map((setting) => {
    const [, key, value] = /^([\w.-]+)=(.*)$/s.exec(setting) ?? [];
    if (key === undefined)
      throw new PlanError(
        `'${setting}' is not KEY=VALUE.`,
        'Write it as in --set periodRange=0.001,10 or --set static_shift.method=ama.',
      );
    return [key, valueOf(value!)] as const;
  });
  return Object.fromEntries(entries);
}

/** Those given, and those in MTFLOW_PLUGINS. A file's path is made absolute, and a package's name is left as it is. */
export function pluginsOf(given: readonly string[] = []): string[] {
  const all = [...(process.env.MTFLOW_PLUGINS ?? '').split(path.delimiter).filter(Boolean), ...given];
  return [...new Set(all.map((source) => (/^[./\\]|\.[cm]?[jt]s$/.test(source) ? path.resolve(source) : source)))];
}

/** The flags that `run`, `batch` and `ask` share. */
export interface RunFlags {
  out?: string;
  set?: string[];
  json?: boolean;
  dryRun?: boolean;
  resume?: boolean;
  force?: string[];
  detach?: boolean;
  id?: string;
  approve?: boolean;
  strict?: boolean;
  llm?: boolean;
  png?: boolean;
  budget?: number;
  plugin?: string[];
  taskQueue?: string;
}

export const canPrompt = (): boolean => Boolean(process.stdin.isTTY && process.stderr.isTTY);

export function specOf(flags: RunFlags) {
  const { out: outputDir, dryRun, resume, force, id, approve, llm, png, budget: budgetUsd } = flags;
  const attended = Boolean(approve) || (canPrompt() && !flags.detach);
  return {
    outputDir,
    dryRun,
    resume,
    force,
    id,
    approve,
    llm,
    png,
    budgetUsd,
    attended,
    config: parseSettings(flags.set),
    plugins: pluginsOf(flags.plugin),
  };
}
