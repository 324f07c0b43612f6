/** Saying something to an open run. */
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, PlanError } from '../../plan/plan-error';
import { MAX_HEARTBEAT_INTERVAL_MS } from '../../plan/protocol/heartbeats';
import type { Amendment, Answer, Approval, Waiting } from '../../plan/protocol/messages';
import type { RunPointer } from '../../plan/protocol/requests';
import { isUpdateRefusal } from '../../plan/protocol/server-errors';
import type { RunDescription, ServerConnection } from '../connection/server-connection';
import { RunMarkers } from '../launch/markers';
import { isOpen } from './runs';
import { queryStatus } from './status';

const CANCEL_TIMEOUT_MS = 15_000;
const CHECK_MS = 100;

/** A step that has run this long has got past the check of its options. */
const OPTIONS_CHECKED_MS = 5000;

/** An update's result. If the run turns it down, its reason is thrown. */
async function update<Result>(
  server: ServerConnection,
  run: RunPointer,
  name: string,
  argument: object,
): Promise<Result> {
  try {
    return await server.handleOf(run).executeUpdate<Result, [object]>(name, { args: [argument] });
  } catch (error) {
    if (!isUpdateRefusal(error)) throw error;
    throw new PlanError(messageOf((error as Error).cause), "mtflow status shows the run's state.");
  }
}

/** Gives the name of the step that took the reply. */
export function sendReply(
  server: ServerConnection,
  run: RunPointer,
  kind: Waiting['kind'],
  reply: Approval | Answer,
): Promise<string> {
  return update(server, run, kind === 'approval' ? 'approve' : 'answer', reply);
}

/** Only a worker can judge the options that an approval changes. Gives its reason, if it asks for approval again. */
export async function objectionTo(
  server: ServerConnection,
  run: RunPointer,
  step: string,
): Promise<string | undefined> {
  const deadline = Date.now() + OPTIONS_CHECKED_MS;
  while (Date.now() < deadline) {
    const status = await queryStatus(server, run);
    const waiting = status?.waiting.find((one) => one.step === step);
    if (waiting?.kind === 'approval') return waiting.problem;
    if (status?.steps.find(({ name }) => name === step)?.state !== 'running') return undefined;
    await sleep(CHECK_MS);
  }
  return undefined;
}

/** Gives the run's new version. */
export function amendRun(server: ServerConnection, run: RunPointer, amendment: Amendment): Promise<number> {
  return update(server, run, 'amend', amendment);
}

/** A step hears of a cancel at its next heartbeat, which on a configured server may be a while off. */
async function cancelTimeoutMs(server: ServerConnection, { taskQueue }: RunDescription): Promise<number> {
  const hasSlowWorker = !server.isEmbedded && (await server.isServed(taskQueue));
  return hasSlowWorker ? CANCEL_TIMEOUT_MS + MAX_HEARTBEAT_INTERVAL_MS : CANCEL_TIMEOUT_MS;
}

/** Cancels a run and waits for it to stop. Only a worker can carry out a cancel, so a run that has none is terminated. */
export async function cancelRun(server: ServerConnection, run: RunPointer): Promise<void> {
  const handle = server.handleOf(run);
  await handle.cancel();
  await new RunMarkers(run.workflowId).clearUndelivered();
  const deadline = Date.now() + (await cancelTimeoutMs(server, await handle.describe()));
  while (isOpen(await handle.describe())) {
    if (Date.now() > deadline) {
      await handle.terminate('Cancelled with no worker to stop it.');
      return;
    }
    await sleep(CHECK_MS);
  }
}
