import { namesOf } from '../../plan/definition/schema';
import type { Progress, RunStatus, StepStatus } from '../../plan/protocol/messages';
import { AssistantLog, type AssistantStatus } from './assistant-log';
import { hasEnded, progressText, stepLine, stepLines } from './step-line';
import { isInteractive, printNotice, widthOf } from './terminal';
import { TimeLeft } from './time-left';

type Shown = Pick<RunStatus, 'steps' | 'state' | 'variants'> & AssistantStatus;

const MAX_NAME_WIDTH = 40;
const MAX_LIVE_LINES = 24;
/** Redrawing works only while all the live lines are on the screen. */
const SPARE_ROWS = 4;
const DEFAULT_ROWS = 24;
const DEFAULT_COLUMNS = 80;

/** A run's steps on stderr: lines that update in place on a terminal, and a plain line for each change otherwise. */
export class Board {
  /** Adds one bar for all the steps, and of those that are pending lists only a sweep's variants: for a parent run. */
  showsTotal = false;
  private readonly out = process.stderr;
  private readonly endedSteps = new Set<string>();
  private readonly lastProgress = new Map<string, string>();
  private readonly timeLeft = new TimeLeft();
  private readonly assistant = new AssistantLog();
  private nLoggedVariants = 0;
  private nLiveLines = 0;
  private suspended = false;

  show(run: Shown): void {
    if (this.suspended) return;
    const nameWidth = Math.min(MAX_NAME_WIDTH, widthOf([...namesOf(run.steps), ...(run.routeAhead ?? [])]));
    this.eraseLiveLines();
    for (const step of run.steps) this.printIfNew(step, nameWidth);
    this.write(this.assistant.newLines(run));
    const total = this.totalOf(run);
    if (isInteractive(this.out)) {
      const lines = this.liveLines(run, total, nameWidth);
      this.write(lines);
      this.nLiveLines = lines.length;
    } else {
      this.write(this.assistant.newThought(run));
      this.logTotal(run, total);
    }
  }

  say(message: string): void {
    this.eraseLiveLines();
    printNotice(message);
  }

  /** Keeps off the terminal while a person is being asked something. */
  async suspendFor<T>(dialogue: () => Promise<T>): Promise<T> {
    this.eraseLiveLines();
    this.suspended = true;
    try {
      return await dialogue();
    } finally {
      this.suspended = false;
    }
  }

  private write(lines: readonly string[]): void {
    this.out.write(lines.map((line) => `${line}\n`).join(''));
  }

  /** A line that stays: for a step's end, and in a log also for each change in its progress. */
  private printIfNew(step: StepStatus, nameWidth: number): void {
    if (hasEnded(step)) {
      if (this.endedSteps.has(step.name)) return;
      this.endedSteps.add(step.name);
      this.write(stepLines(step, nameWidth, this.out));
    } else {
      const message = step.progress?.message;
      if (isInteractive(this.out) || !message || message === this.lastProgress.get(step.name)) return;
      this.lastProgress.set(step.name, message);
      this.write([stepLine(step, nameWidth, this.out)]);
    }
  }

  /** How many of a sweep's variants have ended, with the time left; or else how many of a batch's surveys. */
  private totalOf({ steps, variants: names }: Shown): Progress {
    if (!names) return { done: steps.filter(hasEnded).length, total: steps.length, message: 'surveys' };
    const variants = steps.filter(({ name }) => names.includes(name));
    const message = ['variants', this.timeLeft.textAfter(variants, performance.now())].filter(Boolean).join(', ');
    return { done: variants.filter(hasEnded).length, total: variants.length, message };
  }

  /** A log gets a sweep's total each time that more variants have ended. */
  private logTotal({ variants }: Shown, total: Progress): void {
    const { done = 0 } = total;
    if (!variants || done === this.nLoggedVariants || done === variants.length) return;
    this.nLoggedVariants = done;
    this.out.write(`${progressText(total, false)}\n`);
  }

  private liveLines(run: Shown, total: Progress, nameWidth: number): string[] {
    const { steps, state, variants = [], routeAhead } = run;
    const rows = this.out.rows || DEFAULT_ROWS;
    const columns = this.out.columns || DEFAULT_COLUMNS;
    const maxLines = Math.max(1, Math.min(MAX_LIVE_LINES, rows - SPARE_ROWS));
    const open = steps.filter((step) => !hasEnded(step));
    const listed = open.filter((step) => !this.showsTotal || step.state !== 'pending' || variants.includes(step.name));
    const ofSteps = listed.slice(0, maxLines).flatMap((step) => stepLines(step, nameWidth, this.out, columns));
    const lines = [...ofSteps, ...this.assistant.liveLines(run, columns - 1, this.out)].slice(0, maxLines);
    if (this.showsTotal && !routeAhead && lines.length > 0) lines.push(progressText(total, true));
    if (state === 'paused')
      lines.push(open.some((step) => step.state === 'running') ? 'It pauses before its next step.' : 'Paused.');
    return lines;
  }

  private eraseLiveLines(): void {
    // Up that many lines, and clear from there down.
    if (this.nLiveLines > 0) this.out.write(`\u001b[${this.nLiveLines}F\u001b[J`);
    this.nLiveLines = 0;
  }
}
