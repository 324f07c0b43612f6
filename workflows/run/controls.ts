import {
  condition,
  defineQuery,
  defineSignal,
  defineUpdate,
  setCurrentDetails,
  setHandler,
  upsertMemo,
} from '@temporalio/workflow';
import { namesOf } from '../../src/plan/definition/schema';
import {
  verdictOf,
  type Amendment,
  type Answer,
  type Approval,
  type Run,
  type RunStatus,
  type StepProgress,
  type StepStatus,
  type Waiting,
} from '../../src/plan/protocol/messages';
import type { Preview } from '../../src/plan/results/preview';
import { AgentResult } from '../../src/plan/results/result';
import { checkAmendment, checkAnswer, checkApproval } from './updates';

/** Notes are part of every answer to the `status` query, which must fit one payload. */
const MAX_NOTES = 100;
const MAX_NOTE_LENGTH = 2000;

/** A run's status, and the queries, signals and updates by which people see and steer it. */
export class RunControls {
  readonly status: RunStatus = {
    name: '',
    state: 'queued',
    version: 0,
    outputDir: null,
    steps: [],
    waiting: [],
    notes: [],
  };
  private run?: Run;
  private readonly replies = new Map<Waiting, Approval | Answer>();

  constructor() {
    this.handleQueries();
    this.handleSignals();
    this.handleReplies('approve', checkApproval);
    this.handleReplies('answer', checkAnswer);
    this.handleAmendments();
  }

  /** Shows a run that has passed its check. `names` are its steps, or a parent's children. */
  open(run: Run, names = namesOf(run.plan.steps)): void {
    this.run = run;
    this.status.name = run.plan.name;
    this.status.outputDir = run.settings.outputDir;
    this.status.steps = names.map((name) => ({ name, state: 'pending' }));
    this.recordChange(run.dryRun ? 'success' : this.openState());
  }

  updateStep(step: StepStatus): void {
    const { steps } = this.status;
    const index = steps.findIndex(({ name }) => name === step.name);
    if (index < 0) {
      steps.push(step);
    } else {
      const { approval, why, change } = steps[index]!;
      steps[index] = { approval, why, change, ...step };
    }
    this.recordChange();
  }

  stepNamed(name: string): StepStatus | undefined {
    return this.status.steps.find((step) => step.name === name);
  }

  removeStep(name: string): void {
    this.status.steps = this.status.steps.filter((step) => step.name !== name);
    this.recordChange();
  }

  close(state: RunStatus['state']): void {
    this.recordChange(state);
  }

  untilUnpaused(): Promise<void> {
    return condition(() => !this.status.isPaused);
  }

  /** Waits, for as long as it takes, for a person's reply. */
  async waitFor<Reply extends Approval | Answer>(asked: Waiting): Promise<Reply> {
    const { why, change } = this.stepNamed(asked.step) ?? {};
    const waiting = { why, change, ...asked };
    this.status.waiting.push(waiting);
    this.updateStep({ name: waiting.step, state: 'waiting' });
    try {
      await condition(() => this.replies.has(waiting));
      const reply = this.replies.get(waiting) as Reply;
      if (waiting.kind === 'approval') this.stepNamed(waiting.step)!.approval = verdictOf(reply);
      return reply;
    } finally {
      this.status.waiting = this.status.waiting.filter((other) => other !== waiting);
      this.updateStep({ name: waiting.step, state: 'running' });
    }
  }

  private handleQueries(): void {
    setHandler(defineQuery<RunStatus>('status'), () => this.status, {
      description: "The run's state and each step's.",
    });
    const preview = () => this.run?.preview ?? AgentResult.failed('The plan has not passed its check.');
    setHandler(defineQuery<Preview | AgentResult>('preview'), preview, {
      description: 'The steps, and on a resume what each will do.',
    });
  }

  private handleSignals(): void {
    setHandler(defineSignal<[boolean?]>('pause'), (paused) => this.setPaused(paused !== false), {
      description: 'Start no further step.',
    });
    setHandler(defineSignal('continue'), () => this.setPaused(false), { description: 'Undo a pause.' });
    setHandler(defineSignal<[unknown]>('note'), (note) => this.addNote(note), {
      description: "Leave a note. The assistant's next decision sees it.",
    });
    setHandler(defineSignal<[StepProgress?]>('progress'), (progress) => this.showProgress(progress), {
      description: "A solver's step sends this.",
    });
  }

  /** Declares an update that replies to a waiting step, and gives that step's name. Its argument may be left out. */
  private handleReplies<Reply extends Approval | Answer>(
    update: string,
    check: (reply: Reply, unanswered: readonly Waiting[]) => Waiting,
  ): void {
    const addressee = (reply = {} as Reply) => {
      const unanswered = this.status.waiting.filter((waiting) => !this.replies.has(waiting));
      return check(reply, unanswered);
    };
    const accept = (reply: Reply | undefined) => {
      const waiting = addressee(reply);
      this.replies.set(waiting, reply ?? {});
      return waiting.step;
    };
    setHandler(defineUpdate<string, [Reply | undefined]>(update), accept, { validator: addressee });
  }

  private handleAmendments(): void {
    const changesIn = (amendment: Amendment) => checkAmendment(amendment, this.status, this.run?.plan.steps ?? []);
    const accept = (amendment: Amendment) => {
      for (const { step, inputKey, value } of changesIn(amendment)) step.set = { ...step.set, [inputKey]: value };
      this.recordChange();
      return this.status.version;
    };
    setHandler(defineUpdate<number, [Amendment]>('amend'), accept, { validator: changesIn });
  }

  private setPaused(paused: boolean): void {
    this.status.isPaused = paused;
    this.recordChange();
  }

  private addNote(note: unknown): void {
    const text = typeof note === 'string' ? note : JSON.stringify(note ?? '');
    if (this.status.notes.length < MAX_NOTES) this.status.notes.push(text.slice(0, MAX_NOTE_LENGTH));
    this.recordChange();
  }

  /** It is no change that an amendment could conflict with, so the version stays. */
  private showProgress(progress: StepProgress | undefined): void {
    const step = progress && this.stepNamed(progress.step);
    if (step?.state !== 'running') return;
    step.progress = { message: String(progress?.message).slice(0, MAX_NOTE_LENGTH) };
    setCurrentDetails(statusMarkdown(this.status));
  }

  private openState(): RunStatus['state'] {
    if (this.status.waiting.length > 0) return 'waiting';
    return this.status.isPaused ? 'paused' : 'running';
  }

  private recordChange(state = this.openState()): void {
    const { status } = this;
    // An open run with nothing in its memo is taken to be running, which saves an event.
    const isPlainStart = status.state === 'queued' && state === 'running';
    const isNewState = state !== status.state;
    status.version++;
    status.state = state;
    // The memo is what `mtflow list` and a dispatcher can read with no worker.
    if (isNewState && !isPlainStart) upsertMemo({ state, version: status.version });
    setCurrentDetails(statusMarkdown(status));
  }
}

const MAX_LISTED_STEPS = 30;

/** Users' text stays text in Markdown. */
const escaped = (text: string): string => text.replace(/[^\p{L}\p{N} .,:;%°±'-]/gu, '\\$&').replaceAll('\n', ' ');

function stepLine({ name, state, cancelled, summary, progress, reused }: StepStatus): string {
  let line = `- **${escaped(name)}** ${cancelled ? 'cancelled' : escaped(state)}`;
  if (reused) line += ', reused';
  const detail = summary ?? progress?.message;
  if (detail) line += `: ${escaped(detail)}`;
  return line;
}

/** What the Web UI shows of a run under User Metadata, as Markdown. */
function statusMarkdown({ state, steps, routeAhead = [] }: RunStatus): string {
  const started = steps.filter((step) => step.state !== 'pending');
  const heading = `**${escaped(state)}**: ${started.length} of ${steps.length + routeAhead.length} started`;
  const ahead = routeAhead.length > 0 ? ['', `Ahead: ${escaped(routeAhead.join(', '))}`] : [];
  return [heading, '', ...started.slice(-MAX_LISTED_STEPS).map(stepLine), ...ahead].join('\n');
}
