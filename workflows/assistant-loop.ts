import type { Assignment } from '../src/plan/assistant/assignment';
import { changeIn, moveFor, stepsAhead, toolsAhead, type Move, type Position } from '../src/plan/assistant/route';
import {
  isComplete,
  lookText,
  objection,
  offeredTools,
  type AssistantDecision,
  type Look,
  type Observation,
  type ToolChoice,
  type Turn,
} from '../src/plan/assistant/rules';
import { llmLabelsOf, needsOf, RESULTS } from '../src/plan/assistant/tools';
import { namesOf, type Step } from '../src/plan/definition/schema';
import type { Answer, Question } from '../src/plan/protocol/messages';
import { previewOf } from '../src/plan/results/preview';
import { activitiesFor } from './run/activities';
import type { Execution } from './run/execution';

/** Each observation is sent to the model again with every later decision. */
const MAX_OBSERVED_WARNINGS = 5;

/** A decision takes seconds, and its heartbeats carry the model's words, so they are quick on any server. */
const QUICKLY = { heartbeatTimeoutMs: undefined };

export interface LoopEnd {
  /** Whether the route was followed to its end. */
  finished: boolean;
  reason: string;
}

/** The assistant's loop of decide, verify, act and observe, within its limits. */
export class AssistantLoop {
  readonly turns: Turn[] = [];
  readonly decisions: AssistantDecision[] = [];
  readonly warnings: string[] = [];
  private position: Position = { calls: [], stepNames: [] };

  constructor(
    private readonly assignment: Assignment,
    private readonly execution: Execution,
  ) {
    execution.controls.status.routeAhead = namesOf(stepsAhead(assignment, this.position));
  }

  /** The tools that would make what is still wanted. */
  get routeAhead(): string[] {
    return namesOf(toolsAhead(this.assignment, this.position.calls));
  }

  /** The steps that are no longer in the plan, since they were run again or were to be. */
  get replacedSteps(): string[] {
    const planned = namesOf(this.assignment.run.plan.steps);
    return this.position.stepNames.filter((name) => !planned.includes(name));
  }

  /** The changes to the route that were made, each with the model's reason. */
  get changes(): string[] {
    const made = this.turns.filter(
      ({ change, observation }) => change && observation?.step && observation.status !== 'failed',
    );
    return made.map(({ change, reason }) => `The assistant chose to ${change}. Its model's reason: ${reason}`);
  }

  observations(status: Observation['status']): Observation[] {
    return this.turns.flatMap((turn) => turn.observation ?? []).filter((seen) => seen.status === status);
  }

  /** Goes on until the work is done or cannot be, and says which. */
  async run(): Promise<LoopEnd> {
    const { assignment } = this;
    const { maxToolCalls, maxRecoveries, profile } = assignment;
    while (this.position.stepNames.length < maxToolCalls) {
      const turn = await this.decide(maxToolCalls - this.position.stepNames.length);
      const { choice, reason } = turn;
      const objected = objection(choice, assignment, this.position, this.turns);
      this.turns.push(turn);

      if (objected) turn.observation = this.reject(objected);
      else if (choice.kind === 'tool') turn.observation = await this.callTool(choice, turn);
      else if (choice.kind === 'look') turn.observation = this.look(choice, reason);
      else if (choice.kind === 'question') turn.observation = await this.ask(choice, reason);
      else if (choice.kind === 'finish') return { finished: true, reason: `'${profile.finalProduct}' exists.` };
      else return { finished: false, reason };

      const nSetbacks = this.observations('failed').length + this.observations('rejected').length;
      if (nSetbacks > maxRecoveries) {
        const passed = `The limit of ${maxRecoveries} recoveries was passed.`;
        return { finished: false, reason: `${passed} ${turn.observation.summary}` };
      }
    }
    return {
      finished: isComplete(assignment, this.position.calls),
      reason: `All ${maxToolCalls} tool calls were used.`,
    };
  }

  private async decide(callsLeft: number): Promise<Turn> {
    const { assignment, turns } = this;
    const { controls, results } = this.execution;
    await controls.untilUnpaused();
    const nNotesSeen = turns.flatMap((turn) => turn.notes).length;
    const notes = controls.status.notes.slice(nNotesSeen);
    const { finalProduct, persona, skills = [] } = assignment.profile;
    const situation = {
      request: assignment.request,
      persona,
      skills,
      finalProduct,
      offered: offeredTools(assignment, this.position.calls),
      routeAhead: this.routeAhead,
      provenances: Object.fromEntries(Object.entries(results).map(([step, { provenance }]) => [step, provenance])),
      turns,
      notes,
      callsLeft,
    };
    const activities = activitiesFor({ name: 'decide', agent: 'assistant' }, QUICKLY, turns.length + 1);
    const decision = await activities.chooseAction(assignment.run.settings, situation);
    this.decisions.push(decision);
    this.warnings.push(...decision.warnings);
    return { choice: decision.choice, reason: decision.reason, by: decision.by, notes };
  }

  private showAside(text: string): void {
    const { status } = this.execution.controls;
    status.asides = [...(status.asides ?? []), text];
  }

  /** Makes these the plan's steps, and shows what lies ahead of them in the status and the preview. */
  private setPlan(steps: Step[], position: Position): void {
    const { run, tools } = this.assignment;
    const ahead = stepsAhead(this.assignment, position);
    run.plan.steps = steps;
    run.preview = previewOf({ ...run.plan, steps: [...steps, ...ahead] }, llmLabelsOf(tools));
    this.execution.controls.status.routeAhead = namesOf(ahead);
  }

  private reject(why: string): Observation {
    this.warnings.push(`A decision was rejected: ${why}`);
    this.showAside(`A decision was rejected: ${why}`);
    return { status: 'rejected', summary: why };
  }

  private decline({ change, reason }: Turn, answer: string): Observation {
    const told = `The assistant wanted to ${change}. ${reason} ${answer}`;
    this.warnings.push(told);
    this.showAside(told);
    return { status: 'declined', summary: answer };
  }

  /** The next decision's activity reads it from the store, so no history holds what was seen. */
  private look(look: Look, reason: string): Observation {
    this.showAside(`Looked at ${lookText(look)}: ${reason}`);
    return { status: 'shown', summary: lookText(look) };
  }

  private async callTool(choice: ToolChoice, turn: Turn): Promise<Observation> {
    const { assignment, position } = this;
    const tool = assignment.tools.find(({ name }) => name === choice.tool)!;
    const move = moveFor(tool, choice.options, assignment, position);
    turn.change = changeIn(move, assignment, position.calls) ?? undefined;
    if (turn.change && assignment.changes === 'refuse') return this.decline(turn, 'This run allows no changes.');
    if (turn.change && assignment.changes === 'ask') move.step.approval = true;
    const why = turn.by === 'model' ? turn.reason : undefined;
    if (why) move.step.description = why;
    const isReport = needsOf(tool).includes(RESULTS) && tool.options.includes('text');
    if (isReport && this.changes.length > 0)
      move.step.options = { text: this.changes.join('\n\n'), ...move.step.options };
    this.execution.controls.updateStep({ name: move.step.name, state: 'pending', why, change: turn.change });
    return this.makeMove(move, turn);
  }

  /** The steps that the move replaces or outdates leave the plan, unless it fails or is declined. */
  private async makeMove({ call, step, position }: Move, turn: Turn): Promise<Observation> {
    const { execution } = this;
    const { steps } = this.assignment.run.plan;
    const standing = position.calls.filter(({ isOutdated }) => !isOutdated).map((one) => one.step);
    this.setPlan([...steps.filter(({ name, required }) => standing.includes(name) || !required), step], position);
    const { status, summary, warnings, errorFixHint } = await execution.runStep(step);
    // It is for the user to approve a change, and not for whoever repeats the plan.
    delete step.approval;

    const verdict = execution.controls.stepNamed(step.name)!.approval;
    if (turn.change && verdict?.approved === false) {
      execution.withdraw(step);
      this.setPlan(steps, this.position);
      return this.decline(turn, `That was declined${verdict.reason ? `: ${verdict.reason}` : '.'}`);
    }
    if (status === 'failed') {
      // A failure stays in the results and the report, but whether the run is over is for the limits to say.
      step.required = false;
      this.position = { ...this.position, stepNames: position.stepNames };
      this.setPlan([...steps, step], this.position);
    } else {
      Object.assign(call.options, execution.approvedChanges[step.name]);
      this.position = position;
    }
    return { step: step.name, status, summary, warnings: warnings.slice(0, MAX_OBSERVED_WARNINGS), hint: errorFixHint };
  }

  private async ask({ question, options }: Question, why: string): Promise<Observation> {
    if (!this.assignment.run.settings.attended) {
      this.warnings.push(`Nobody was there to answer "${question}", so '${options[0]}' was taken.`);
      return { status: 'answered', summary: options[0]! };
    }
    const { controls } = this.execution;
    const { answer } = await controls.waitFor<Answer>({ kind: 'question', step: 'assistant', question, options, why });
    return { status: 'answered', summary: answer };
  }
}
