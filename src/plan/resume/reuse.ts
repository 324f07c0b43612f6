import type { AgentResult } from '../results/result';

/**
 * What a step's result depends on, each as a hash: `agent` (name, version, code and schemas), one `input:KEY` for each
 * input with defaults applied, one `files:KEY` for the content of each input that names files, `model` (and prompt),
 * and whatever the agent adds, such as `solver`. Descriptions, paths and file times are not among them.
 */
export type Ingredients = Record<string, string>;

/** A finished step, as it is kept in history and in workflow_state.json. */
export interface StepRecord {
  step: string;
  /** The hash of the ingredients; empty for a failure. */
  fingerprint: string;
  ingredients: Ingredients;
  result: AgentResult;
  finishedAt: string;
  /** A hash of the code that drew its pictures, and of their formats. With another, a resume draws them again. */
  drawing?: string;
  /** The workflow id that its checkpoint is stored under, if that is of use to a rerun. A folder that is moved gets another id. */
  solvedIn?: string;
}

export interface Decision {
  action: 'run' | 'reuse';
  reason: string;
  /** Whether it is likely to give another result than last time. Only a preview has to guess that. */
  changed: boolean;
  /** In a preview: it reads a step that has yet to run, so its action is only a guess. */
  isTentative?: boolean;
}

export interface Evidence {
  resume: boolean;
  forced: boolean;
  reusable: boolean;
  prior: StepRecord | undefined;
  /** As `StepRecord.drawing` would be now. */
  drawing: string;
  /** Asked for only when needed. */
  ingredients(): Promise<Ingredients>;
  artifactsIntact(result: AgentResult): Promise<boolean>;
}

const MAX_LISTED_CHANGES = 3;

const CHANGES: Record<string, string> = {
  agent: "the agent's version or code changed",
  unknownCode: "the agent's module could not be read, so its code may have changed",
  model: 'the model or prompt changed',
  askedModel: 'the model changed',
};

const REDRAWN = 'its result stands, and any figures are drawn again';

function describeChange(label: string): string {
  const [kind, key] = label.split(':');
  if (!key) return CHANGES[label] ?? `the ${label} changed`;
  return kind === 'files' ? `the content of the files in '${key}' changed` : `its input '${key}' changed`;
}

export const runBecause = (reason: string): Decision => ({ action: 'run', reason, changed: true });

export const tentative = (guess: Decision): Decision => ({
  ...guess,
  reason: 'runs if its input changes',
  isTentative: true,
});

/** With the same ingredients the result should be the same. */
const repeatBecause = (reason: string): Decision => ({ action: 'run', reason, changed: false });

/** Whether a step runs or is reused, and why. Preview and execution both ask here, so they cannot disagree. */
export async function decide(evidence: Evidence): Promise<Decision> {
  const { prior } = evidence;
  if (!evidence.resume) return runBecause('this is a fresh run');
  if (!prior) return runBecause('it has no earlier result');
  if (prior.result.status === 'failed') return runBecause('it failed last time');
  if (!evidence.reusable) return runBecause('it is marked reuse: false');

  const ingredients = await evidence.ingredients();
  const labels = Object.keys({ ...ingredients, ...prior.ingredients });
  const changes = labels.filter((label) => ingredients[label] !== prior.ingredients[label]);
  if (changes.length > 0) return runBecause(changes.slice(0, MAX_LISTED_CHANGES).map(describeChange).join(', and '));
  if (evidence.forced) return repeatBecause('it is forced');
  if (!(await evidence.artifactsIntact(prior.result))) return repeatBecause('its stored artifacts are lost or corrupt');
  const reason = prior.drawing === evidence.drawing ? 'nothing that it depends on has changed' : REDRAWN;
  return { action: 'reuse', reason, changed: false };
}

export const SHARED_STEP: Decision = { action: 'reuse', reason: 'it is shared with other variants', changed: false };

/**
 * Whether a variant's step is the one that its sweep has already run. The content of files does not count, so that all
 * variants have the same data even if a file is edited meanwhile.
 */
export function isSharedWork(ingredients: Ingredients, shared: StepRecord): boolean {
  const labels = Object.keys({ ...ingredients, ...shared.ingredients });
  return labels.every((label) => label.startsWith('files:') || ingredients[label] === shared.ingredients[label]);
}
