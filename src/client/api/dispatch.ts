/** Takes work from other systems, as packets. */
import { setTimeout as sleep } from 'node:timers/promises';
import type * as z from 'zod';
import { readRequest } from '../../plan/assistant/request';
import { TASK_QUEUE } from '../../plan/definition/limits';
import type { PlanInput } from '../../plan/definition/schema';
import { parseOrExplain } from '../../plan/definition/validation';
import { PlanError } from '../../plan/plan-error';
import {
  amendmentSchema,
  envelopeSchema,
  type Envelope,
  type PacketAmendment,
  type Receipt,
} from '../../plan/protocol/contract';
import { isAlreadyStarted } from '../../plan/protocol/server-errors';
import { canonicalJson } from '../../plan/resume/canonical';
import { sha256, Store } from '../../store/artifacts/store';
import { isS3 } from '../../store/buckets/bucket';
import { retryOnOutage } from '../connection/outage';
import { trustedMemo } from '../connection/own-runs';
import { withServer, type RunDescription, type ServerConnection } from '../connection/server-connection';
import { stageFiles } from '../launch/staging';
import { isOpen, memoOf } from '../observe/runs';
import { amendRun } from '../observe/steer';
import { prepareAssist } from '../prepare/assist';
import { prepareRun } from '../prepare/run';
import { isBlocked, receiptOf } from './receipts';

type Packet = z.output<typeof envelopeSchema>;

/** A short run is noticed at once, and a long one costs a call a second. */
const FIRST_POLL_MS = 50;
const POLL_GROWTH = 1.3;
const MAX_POLL_MS = 1000;

const workflowIdOf = (packetId: string): string => `packet-${packetId}`;

/** Of what makes the work. How it is waited for, and how urgently, may differ between sendings. */
function hashOf({ plan, request, assistant, skills, changes, config, runtime, budgetUsd, acceptance }: Packet): string {
  return sha256(canonicalJson({ plan, request, assistant, skills, changes, config, runtime, budgetUsd, acceptance }));
}

/** What the packet asks for, as a part of a workflow's input. */
function workOf({ plan, request, assistant: profile, skills, changes }: Packet) {
  const hint = 'Give a plan, or else a request in words. assistant, skills and changes go with a request.';
  if (plan === undefined && request !== undefined) return { request, profile, skills, changes };
  if (plan === undefined) throw new PlanError('The envelope has neither a plan nor a request.', hint);
  if ((request ?? profile ?? skills ?? changes) === undefined) return { plan: plan as string | PlanInput };
  throw new PlanError('The envelope has both a plan and something for an assistant.', hint);
}

async function startPacket(server: ServerConnection, packet: Packet): Promise<void> {
  const { config, budgetUsd, acceptance } = packet;
  const work = workOf(packet);
  const request =
    work.plan === undefined
      ? await prepareAssist({ ...work, config })
      : (await prepareRun({ plan: work.plan, config })).request;
  const store = await Store.open();
  // A path that is not on this machine may be on the workers'.
  const staged = isS3(store.bucket.location) ? await stageFiles(request, store, () => undefined) : undefined;
  const namedDir = work.request && readRequest(work.request).config.outputDir;
  const storeOnly = config.outputDir === undefined && !namedDir;
  try {
    await server.client.workflow.start(request.type, {
      workflowId: workflowIdOf(packet.packetId),
      workflowIdReusePolicy: 'REJECT_DUPLICATE',
      taskQueue: packet.runtime ?? TASK_QUEUE,
      args: [{ ...work, config, budgetUsd, acceptance, uploads: staged?.uploads, baseDir: process.cwd(), storeOnly }],
      memo: { name: request.name, request: hashOf(packet) },
      priority: { priorityKey: packet.priority },
    });
  } catch (error) {
    // The same packet was sent twice at once.
    if (!isAlreadyStarted(error)) throw error;
  }
}

/** The run once it has closed or is blocked, or as it is at the deadline. */
async function waitForPacket(
  server: ServerConnection,
  first: RunDescription,
  deadline: number,
): Promise<RunDescription> {
  let run = first;
  let pollMs = FIRST_POLL_MS;
  while (isOpen(run) && !isBlocked(memoOf(run).state) && Date.now() < deadline) {
    await sleep(Math.min(pollMs, deadline - Date.now()));
    pollMs = Math.min(MAX_POLL_MS, POLL_GROWTH * pollMs);
    run = await retryOnOutage(() => server.get(first.workflowId));
  }
  return run;
}

/** Hands a packet to mtflow. The same packet again is the same run; another under the same id is refused. */
export async function dispatch(given: Envelope): Promise<Receipt> {
  const packet = parseOrExplain(envelopeSchema, given, {
    name: 'The envelope',
    hint: 'An envelope has packetId, a plan or a request, config and mode.',
    keysAt: () => Object.keys(envelopeSchema.shape),
  });
  const { packetId, mode, timeoutSeconds = Infinity } = packet;
  const deadline = Date.now() + 1000 * timeoutSeconds;
  const workflowId = workflowIdOf(packetId);

  return withServer({ detached: true, startsWork: true }, async (server) => {
    const sentBefore = await server.find(workflowId);
    if (!sentBefore) await startPacket(server, packet);
    const run = sentBefore ?? (await server.get(workflowId));
    if (memoOf(await trustedMemo(server, run)).request !== hashOf(packet)) {
      throw new PlanError(
        `Packet '${packetId}' was already sent with other content, or by someone else.`,
        'Give new work a new packetId.',
      );
    }
    if (mode === 'synchronous') return receiptOf(server, packetId, await waitForPacket(server, run, deadline));
    if (sentBefore) return receiptOf(server, packetId, run);
    return { packetId, workflowId, runId: run.runId, state: 'queued', version: 0 };
  });
}

export function packetState(packetId: string): Promise<Receipt> {
  return withServer({}, async (server) => receiptOf(server, packetId, await server.get(workflowIdOf(packetId))));
}

/** Changes inputs of steps that have not started. It is refused unless `version` is the packet's present one. */
export function amendPacket(given: PacketAmendment): Promise<Receipt> {
  const { packetId, ...amendment } = parseOrExplain(amendmentSchema, given, {
    name: 'The amendment',
    hint: 'An amendment has packetId, version and set.',
  });
  return withServer({ detached: true }, async (server) => {
    const run = await server.get(workflowIdOf(packetId));
    if (!isOpen(run)) {
      throw new PlanError(`Packet '${packetId}' has already ended.`, 'Send the changed work under a new packetId.');
    }
    await amendRun(server, run, amendment);
    return receiptOf(server, packetId, await server.get(run.workflowId));
  });
}
