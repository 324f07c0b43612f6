/** The assistant's calls to the model. */
import { choose, type Situation } from '../src/agents/assistant/choose';
import { Account } from '../src/llm/account';
import { modelUse } from '../src/llm/model-use';
import { resolveLlm } from '../src/llm/settings';
import type { AssistantDecision } from '../src/plan/assistant/rules';
import type { RunSettings } from '../src/plan/protocol/messages';
import type { Environment } from './environment';
import type { ActivityHooks } from './execution/heartbeats';
import { thisRun } from './runs';

/** A reply is kept under `scope`. With `resume`, one that an earlier run paid for is used again. */
export function accountFor(
  { llm, budgetId, budgetUsd, resume }: Pick<RunSettings, 'llm' | 'budgetId' | 'budgetUsd' | 'resume'>,
  scope: string,
  { store }: Environment,
  signal?: AbortSignal,
): Account {
  const { options } = modelUse(undefined, llm, { usesLlm: false });
  return new Account(resolveLlm(options), { notes: store, budgetId, budgetUsd, scope, reuseEarlier: resume }, signal);
}

export function chooseAction(
  settings: RunSettings,
  situation: Situation,
  env: Environment,
  { signal, onProgress }: ActivityHooks,
): Promise<AssistantDecision> {
  const { registry, store } = env;
  return choose(situation, {
    account: accountFor(settings, `${thisRun().workflowId} assistant`, env, signal),
    store,
    describe: (name) => registry.describe(registry.agentNamed(name)),
    onThought: (message) => onProgress({ message }),
  });
}
