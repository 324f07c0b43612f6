import { progressWords, type Progress, type StepState, type StepStatus } from '../../plan/protocol/messages';
import { isInteractive, paint, printableLine, type Colour } from './terminal';

/** A terminal shows the mark, and a log the word. */
const STYLES: Record<StepState | 'cancelled', { mark: string; word: string; colour: Colour }> = {
  pending: { mark: '·', word: 'pending', colour: 'dim' },
  running: { mark: '›', word: 'running', colour: 'cyan' },
  waiting: { mark: '?', word: 'waiting', colour: 'yellow' },
  success: { mark: '✓', word: 'ok', colour: 'green' },
  needs_review: { mark: '!', word: 'caution', colour: 'yellow' },
  failed: { mark: '✗', word: 'failed', colour: 'red' },
  cancelled: { mark: '–', word: 'cancelled', colour: 'yellow' },
};

/** The rare `cancelled` overruns this. */
const WORD_WIDTH = 7;
const TIME_WIDTH = 6;
const BAR_WIDTH = 16;
/** The mark, its space, and the last column, which some terminals wrap at. */
const MARGIN = 3;

export const hasEnded = ({ state }: StepStatus): boolean => !['pending', 'running', 'waiting'].includes(state);

export function progressText(progress: Progress, withBar: boolean): string {
  const { done = 0, total } = progress;
  const message = progressWords(progress);
  if (!total) return message;
  const count = `${done}/${total} ${message}`;
  if (!withBar) return count;
  const filled = Math.round((BAR_WIDTH * Math.min(done, total)) / total);
  return `${'█'.repeat(filled)}${'░'.repeat(BAR_WIDTH - filled)} ${count}`;
}

function timeText({ reused, elapsedSeconds }: StepStatus): string {
  if (reused) return 'reused';
  return elapsedSeconds === undefined ? '' : `${elapsedSeconds.toFixed(1)}s`;
}

export const shortened = (text: string, width: number): string =>
  text.length > width ? `${text.slice(0, width - 1)}…` : text;

/** With a line under it for the reason of an assistant's model. */
export function stepLines(
  step: StepStatus,
  nameWidth: number,
  stream: NodeJS.WriteStream,
  columns = Infinity,
): string[] {
  const line = stepLine(step, nameWidth, stream, columns);
  if (!step.why) return [line];
  const indent = ' '.repeat(1 + (isInteractive(stream) ? 1 : WORD_WIDTH));
  const words = `why: ${step.why}${step.change ? ` [off the route: ${step.change}]` : ''}`;
  return [line, indent + paint('dim', shortened(printableLine(words), columns - MARGIN), stream)];
}

export const routeText = (steps: readonly string[]): string => `Route ahead: ${steps.join(' → ')}`;

export function stepLine(step: StepStatus, nameWidth: number, stream: NodeJS.WriteStream, columns = Infinity): string {
  const { mark, word, colour } = STYLES[step.cancelled ? 'cancelled' : step.state];
  const interactive = isInteractive(stream);
  const lead = paint(colour, interactive ? mark : word.padEnd(WORD_WIDTH), stream);
  const detail = step.progress ? progressText(step.progress, interactive) : (step.summary ?? '');
  const rerun = step.reason && !step.reused ? ` [ran again: ${step.reason}]` : '';
  // A refusal's reason is in the summary.
  const approval = step.approval?.approved && step.approval.reason ? ` [approved: ${step.approval.reason}]` : '';
  const replaced = step.replacedBy ? ` [replaced by ${step.replacedBy}]` : '';
  const text = `${step.name.padEnd(nameWidth)}  ${timeText(step).padStart(TIME_WIDTH)}  ${detail}${rerun}${approval}${replaced}`;
  return `${lead} ${shortened(printableLine(text).trimEnd(), columns - MARGIN)}`;
}
