import type { Plan, Step } from '../definition/schema';
import type { Decision } from '../resume/reuse';
import { AgentResult } from './result';
import { configLines, shownConfigOf } from './shown-config';

export interface PreviewStep extends Partial<Pick<Decision, 'action' | 'reason' | 'isTentative'>> {
  name: string;
  agent: string;
  /** `no-LLM`, or provider/model. */
  llm: string;
  required: boolean;
  description: string;
  /** What it would take, where its agent can tell. */
  estimate?: string;
}

export type Preview = AgentResult<{ steps: PreviewStep[]; config: Record<string, unknown>; plan: string }>;

/** Where the input is not yet known the action is only a guess, and would seem to contradict the reason. */
export const decisionText = ({
  action,
  reason,
  isTentative,
}: Pick<PreviewStep, 'action' | 'reason' | 'isTentative'>): string => (isTentative ? reason! : `${action}: ${reason}`);

/** What a resume will do with a child run: `run` if any of its steps will, and then the reason names the first. */
export function decisionOfRun(steps: readonly PreviewStep[]): Pick<PreviewStep, 'action' | 'reason' | 'isTentative'> {
  if (steps.length === 0) return {};
  const telling = steps.find(({ action, isTentative }) => action === 'run' || isTentative);
  if (!telling) return { action: 'reuse', reason: steps[0]!.reason };
  return { action: telling.action, isTentative: telling.isTentative, reason: `${telling.name}: ${telling.reason}` };
}

/** A numbered line a step, in columns. On a resume a second line says what the step will do, and why. */
function stepLines(steps: readonly PreviewStep[]): string[] {
  const numberWidth = String(steps.length).length;
  const nameWidth = Math.max(...steps.map(({ name }) => name.length));
  const agentWidth = Math.max(...steps.map(({ agent }) => agent.length));
  const lines: string[] = [];
  for (const [index, step] of steps.entries()) {
    const number = `${String(index + 1).padStart(numberWidth)}. `;
    const columns = [
      step.name.padEnd(nameWidth),
      step.agent.padEnd(agentWidth),
      step.required ? 'required' : 'optional',
      step.llm,
      step.description,
    ];
    lines.push(number + columns.join('  '));
    if (step.action) lines.push(' '.repeat(number.length) + decisionText(step));
    if (step.estimate) lines.push(' '.repeat(number.length) + step.estimate);
  }
  return lines;
}

/** `more` are lines to follow the steps. */
export function previewOfSteps(
  name: string,
  { steps, config }: Omit<Preview['data'], 'plan'>,
  more: readonly string[] = [],
): Preview {
  const plan = [`Workflow '${name}'`, ...stepLines(steps), ...more, ...configLines(config)].join('\n');
  return AgentResult.success(`Workflow preview: ${steps.length} steps.`, { steps, config, plan });
}

export function previewOf(
  plan: Plan,
  llmLabelOf: (step: Step) => string,
  decisions?: ReadonlyMap<string, Decision>,
  estimates?: ReadonlyMap<string, string>,
): Preview {
  const steps = plan.steps.map((step): PreviewStep => {
    const { name, agent, required, description = `Run ${agent}` } = step;
    const estimate = estimates?.get(name);
    const listed = { name, agent, llm: llmLabelOf(step), required, description, ...(estimate && { estimate }) };
    const decision = decisions?.get(name);
    if (!decision) return listed;
    const { action, reason, isTentative } = decision;
    return { ...listed, action, reason, ...(isTentative && { isTentative }) };
  });
  return previewOfSteps(plan.name, { steps, config: shownConfigOf(plan) });
}
