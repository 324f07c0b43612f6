import { Context } from '@temporalio/activity';
import type { Hooks } from '../src/agents/framework/job';
import type { Progress } from '../src/plan/messages';

const BEAT_MS = 1000;

/** Keeps Temporal told that the work is alive and how far it is. A cancel reaches the work only through these beats. */
export async function withHeartbeats<T>(work: (hooks: Required<Hooks>) => Promise<T>): Promise<T> {
  const context = Context.current();
  let progress = context.info.heartbeatDetails as Progress | undefined;
  const timer = setInterval(() => context.heartbeat(progress), BEAT_MS);
  try {
    return await work({ signal: context.cancellationSignal, onProgress: (latest) => (progress = latest) });
  } catch (error) {
    context.cancellationSignal.throwIfAborted();
    throw error;
  } finally {
    clearInterval(timer);
  }
}
