/** What a resume will do with each step. No agent runs. */
import { resolveMapping, stepsReadBy } from '../../src/plan/definition/references';
import type { Plan, Step } from '../../src/plan/definition/schema';
import { hasHint, messageOf } from '../../src/plan/plan-error';
import type { RunSettings } from '../../src/plan/protocol/messages';
import { AgentResult } from '../../src/plan/results/result';
import type { Records } from '../../src/plan/resume/records';
import { tentative, decide, runBecause, type Decision, type Ingredients } from '../../src/plan/resume/reuse';
import type { Environment } from '../environment';
import { callClosure } from '../steps/closures';
import { comparableWith, drawingOf, resolveAndFingerprint } from '../steps/fingerprint';

export interface Resume {
  plan: Plan;
  settings: RunSettings;
  force: readonly string[];
  prior: Records;
}

/** Stands for the result of a step that has none from before. */
const NOT_YET_KNOWN = AgentResult.failed('Not known until it has run.');

const INPUT_CHANGES = runBecause('its input changes');

/** The ingredients, with those of the inputs that are not yet known taken to be as they were. */
function assumingUnchanged(now: Ingredients, before: Ingredients, isUnknown: (key: string) => boolean): Ingredients {
  const assumed = { ...now };
  for (const label of Object.keys({ ...now, ...before })) {
    const [, key] = label.split(':');
    if (key !== undefined && isUnknown(key)) assumed[label] = before[label]!;
  }
  return assumed;
}

class Prediction {
  readonly decisions = new Map<string, Decision>();
  /** Every step is taken to give its earlier result, so that a later step's other changes can still be found. */
  private readonly expectedResults: Record<string, AgentResult> = {};

  constructor(
    private readonly resume: Resume,
    private readonly env: Environment,
  ) {}

  async add(step: Step): Promise<void> {
    const read = stepsReadBy(step.input, Object.keys(this.expectedResults));
    let decision = await this.decideOrExplain(step, read);
    if (decision.action === 'reuse' && this.anyChanges(read)) {
      decision = tentative(INPUT_CHANGES);
    } else if (decision.action === 'reuse' && read.some((name) => this.mayRun(name))) {
      decision = tentative(decision);
    }
    this.decisions.set(step.name, decision);
    this.expectedResults[step.name] = this.expectedResultOf(step);
  }

  /** A step that is drawn again gets another provenance, which is a change for a report, though not for its data's readers. */
  private expectedResultOf(step: Step): AgentResult {
    const prior = this.resume.prior[step.name];
    if (!prior) return NOT_YET_KNOWN;
    const isRedrawn = prior.drawing !== drawingOf(this.resume.settings, this.env);
    return isRedrawn ? { ...prior.result, provenance: undefined } : prior.result;
  }

  private anyChanges(names: readonly string[]): boolean {
    return names.some((name) => this.decisions.get(name)!.changed);
  }

  private mayRun(name: string): boolean {
    const { action, isTentative = false } = this.decisions.get(name)!;
    return action === 'run' || isTentative;
  }

  /** An input that cannot be resolved is a reason to run. If it is a real fault, the run itself will say so. */
  private async decideOrExplain(step: Step, read: string[]): Promise<Decision> {
    try {
      return await this.decide(step, read);
    } catch (error) {
      if (!hasHint(error)) throw error;
      return this.anyChanges(read) ? tentative(INPUT_CHANGES) : runBecause(`it cannot be reused: ${messageOf(error)}`);
    }
  }

  /** Adds the steps that a closure turns out to read to `read`. */
  private decide(step: Step, read: string[]): Promise<Decision> {
    const { env } = this;
    const { plan, settings, force } = this.resume;
    const prior = this.resume.prior[step.name];
    const scope = { steps: this.expectedResults, config: plan.config };

    const mappedInput = async () => {
      if (step.inputFn) return callClosure(settings, step.name, scope, env, (name) => read.push(name));
      return step.input ? resolveMapping(step.input, scope) : plan.config;
    };
    const isUnknown = (key: string) =>
      this.anyChanges(step.inputFn ? read : stepsReadBy(step.input?.[key], Object.keys(this.expectedResults)));

    return decide({
      resume: settings.resume,
      forced: force.includes(step.name),
      reusable: step.reuse !== false,
      prior,
      drawing: drawingOf(settings, env),
      async ingredients() {
        const resolved = await resolveAndFingerprint({ settings, step, input: await mappedInput() }, env);
        return assumingUnchanged(comparableWith(prior, resolved).ingredients, prior!.ingredients, isUnknown);
      },
      artifactsIntact: (result) => env.store.intact(result, false),
    });
  }
}

export async function predictDecisions(resume: Resume, env: Environment): Promise<Map<string, Decision>> {
  const prediction = new Prediction(resume, env);
  for (const step of resume.plan.steps) await prediction.add(step);
  return prediction.decisions;
}
