/** Anyone can start a run on the embedded server, under any id and with any memo. */
import type { RunPointer } from '../../plan/protocol/requests';
import { eventTimeMs, isOwnersRun } from '../../trust/runs';
import type { RunDescription, ServerConnection } from './server-connection';

type Memo = NonNullable<RunDescription['memo']>;

/** The memo that the owner started the run with, which unlike its present one no worker can change. Null if the run is another's. */
async function memoOfOwnersStart(server: ServerConnection, { workflowId, runId }: RunPointer): Promise<Memo | null> {
  const { owner, namespace } = server.target;
  const request = { namespace, execution: { workflowId, runId }, maximumPageSize: 1 };
  const { history } = await server.client.workflowService.getWorkflowExecutionHistory(request);
  const event = history!.events![0]!;
  const start = event.workflowExecutionStartedEventAttributes!;
  const isOwners = isOwnersRun(owner!, {
    workflowId,
    runId,
    firstRunId: start.firstExecutionRunId!,
    startedMs: eventTimeMs(event),
    workflowType: start.workflowType!.name!,
    taskQueue: start.taskQueue!.name!,
    parentRunId: start.parentWorkflowExecution?.runId ?? undefined,
    args: start.input?.payloads,
    headers: start.header?.fields,
  });
  if (!isOwners) return null;
  const fields = Object.entries(start.memo?.fields ?? {});
  return Object.fromEntries(fields.map(([key, payload]) => [key, server.payloadConverter.fromPayload(payload)]));
}

/** A configured server decides for itself who may start a run, so there every run counts as the user's. */
export async function isOwnRun(server: ServerConnection, run: RunPointer): Promise<boolean> {
  return !server.target.owner || (await memoOfOwnersStart(server, run)) !== null;
}

/** The memo as far as it may be acted on: what the owner asked of this run, or of the one that it is a reset of. */
export async function trustedMemo(
  server: ServerConnection,
  run: RunDescription,
): Promise<Pick<RunDescription, 'memo'>> {
  if (!server.target.owner) return run;
  const firstRun = { workflowId: run.workflowId, runId: run.raw.workflowExecutionInfo!.firstRunId! };
  return { memo: (await memoOfOwnersStart(server, firstRun)) ?? {} };
}
