import type { Situation } from '../src/agents/assistant/choose';
import { FAILURE, type RunEnding, type RunSettings, type StepRequest } from '../src/plan/protocol/messages';
import type { RunPointer } from '../src/plan/protocol/requests';
import type { GroupTask, LaneRequest } from '../src/plan/protocol/spreading';
import type { StepRecord } from '../src/plan/resume/reuse';
import { chooseAction } from './assistant';
import { begin } from './begin/begin';
import { beginAssist } from './begin/begin-assist';
import { beginBatch } from './begin/begin-batch';
import { beginSweep } from './begin/begin-sweep';
import type { Environment } from './environment';
import { withHeartbeats, type ActivityHooks } from './execution/heartbeats';
import { withFinalFailures } from './failures';
import { finish } from './output/finish';
import { publishStep } from './output/run-output';
import { actingFor } from './runs';
import { crewOf } from './spreading/crew';
import { hasAdvanced } from './steps/advance';
import { mapInput } from './steps/closures';
import { runStep } from './steps/run-step';

/** Bad input to one of these refuses the run. */
const beforeTheRun = <T>(work: () => Promise<T>) => withFinalFailures(FAILURE.refused, work);
/** Bad input to one of these fails a step. */
const duringTheRun = <T>(work: () => Promise<T>) => withFinalFailures(FAILURE.step, work);

/** The names and arguments here are in users' histories, so they stay, whatever the functions behind them are called. */
export function createActivities(env: Environment) {
  const forParent = <T>(parent: RunPointer, work: (hooks: ActivityHooks) => Promise<T>) =>
    actingFor(parent, () => withHeartbeats((hooks) => duringTheRun(() => work(hooks)), env.backupHeartbeats));

  return {
    begin: (request: unknown) => beforeTheRun(() => begin(request, env)),
    beginBatch: (request: unknown) => beforeTheRun(() => beginBatch(request, env)),
    beginAssist: (request: unknown) => beforeTheRun(() => beginAssist(request, env)),
    beginSweep: (request: unknown) => beforeTheRun(() => beginSweep(request, env)),
    mapInput: (settings: RunSettings, step: string) =>
      withHeartbeats(() => duringTheRun(() => mapInput(settings, step, env)), env.backupHeartbeats),
    runStep: (request: StepRequest) =>
      withHeartbeats((hooks) => duringTheRun(() => runStep(request, env, hooks)), env.backupHeartbeats),
    leadStep: (request: StepRequest, parent: RunPointer) =>
      forParent(parent, (hooks) => runStep(request, env, { ...hooks, crew: crewOf(env) })),
    lendCore: (request: LaneRequest) => forParent(request.parent, (hooks) => env.lanes.lend(request, hooks)),
    solveGroup: (task: GroupTask) => withHeartbeats(() => env.lanes.solve(task), env.backupHeartbeats),
    chooseAction: (settings: RunSettings, situation: Situation) =>
      withHeartbeats(
        (hooks) => duringTheRun(() => chooseAction(settings, situation, env, hooks)),
        env.backupHeartbeats,
      ),
    hasAdvanced: (activityId: string) => duringTheRun(() => hasAdvanced(activityId, env.store)),
    // A failure that ends the run is left to `finish`, which can tell whether an earlier result should stay.
    recordFailure: async (settings: RunSettings, record: StepRecord, endsTheRun = false) =>
      endsTheRun ? [] : duringTheRun(() => publishStep(settings, { record, reused: false }, env)),
    finish: (ending: RunEnding) => duringTheRun(() => finish(ending, env)),
  };
}

export type Activities = ReturnType<typeof createActivities>;
