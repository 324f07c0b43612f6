import { shellWord } from '../../client/shell-word';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import type { RunStatus, Waiting } from '../../plan/protocol/messages';

const MAX_EARLIER_STEPS = 12;
const SHOWN_FINGERPRINT_LENGTH = 12;

/** A step's overview figures, if its folder is on this machine. */
function figuresOf(outputDir: string | null, step: string): string[] {
  if (outputDir === null) return [];
  const folder = path.join(outputDir, step);
  try {
    const figures = readdirSync(folder).filter((name) => name.endsWith('.svg'));
    return figures.map((name) => path.join(folder, name));
  } catch {
    return [];
  }
}

export const settingsText = (settings: Record<string, unknown>): string =>
  Object.entries(settings)
    .map(([key, value]) => `${key}=${JSON.stringify(value)}`)
    .join(' ');

export const labelOf = ({ step, child }: Waiting): string => (child ? `'${step}' of '${child.name}'` : `'${step}'`);

/** `workflowId` is that of the run whose status it is in. */
export function replyCommand({ kind, child }: Waiting, workflowId: string): string {
  const quoted = shellWord(child?.workflowId ?? workflowId);
  return kind === 'approval' ? `mtflow approve ${quoted}` : `mtflow answer ${quoted} ANSWER`;
}

function groundsOf({ change, why }: Waiting): string[] {
  return [...(change ? [`  The assistant wants to ${change}.`] : []), ...(why ? [`  Why: ${why}`] : [])];
}

/** What a person needs in order to reply: the question, or the earlier steps' summaries and figures and this step's options. */
export function describeWaiting(waiting: Waiting, status: RunStatus): string {
  const { steps, outputDir } = waiting.child?.status ?? status;
  if (waiting.kind === 'question') {
    const options = waiting.options.map((option, index) => `  ${index + 1}. ${option}`);
    return [`Step ${labelOf(waiting)} asks: ${waiting.question}`, ...groundsOf(waiting), ...options].join('\n');
  }
  const fingerprint = waiting.fingerprint.slice(0, SHOWN_FINGERPRINT_LENGTH);
  const lines = [`Step ${labelOf(waiting)} waits for approval (fingerprint ${fingerprint}).`];
  const finished = steps.filter(({ summary }) => summary);
  for (const { name, summary } of finished.slice(-MAX_EARLIER_STEPS)) {
    lines.push(`  ${name}: ${summary}`);
    for (const figure of figuresOf(outputDir, name)) lines.push(`    ${figure}`);
  }
  lines.push(`  Its options: ${settingsText(waiting.options) || 'the defaults'}`);
  lines.push(...groundsOf(waiting));
  if (waiting.problem) lines.push(`  ${waiting.problem}`);
  return lines.join('\n');
}

/** The memo says that the run waits, but only a worker can say for what. */
export const lacksWorker = ({ state, waiting }: RunStatus): boolean => state === 'waiting' && waiting.length === 0;

export const NO_WORKER_HINT = 'Start the command, script or worker that runs it. If that is only busy, try again.';
