/** The entry of the thread that sends activities' heartbeats while the main thread is blocked. */
import type { Client, ConnectionOptions } from '@temporalio/client';
import { createRequire } from 'node:module';
import { parentPort, workerData } from 'node:worker_threads';

export interface PulseData {
  connection: ConnectionOptions;
  namespace: string;
  /** The main thread counts here for as long as its event loop turns. */
  ticks: Int32Array;
}

export interface PulseMessage {
  token: string;
  running: boolean;
}

const { connection, namespace, ticks } = workerData as PulseData;
const tokens = new Set<string>();
let client: Client | undefined;
let seen = -1;

async function beat(): Promise<void> {
  // The SDK is large, and most runs never block for long enough to need it here.
  const sdk = createRequire(import.meta.url)('@temporalio/client') as typeof import('@temporalio/client');
  const { activity } = (client ??= new sdk.Client({ connection: sdk.Connection.lazy(connection), namespace }));
  // A cancel or a lost server is the main thread's to deal with, once it is free again.
  await Promise.allSettled([...tokens].map((token) => activity.heartbeat(Buffer.from(token, 'base64'))));
}

parentPort!.on('message', ({ token, running }: PulseMessage) => (running ? tokens.add(token) : tokens.delete(token)));
setInterval(() => {
  const blocked = seen === (seen = Atomics.load(ticks, 0));
  if (blocked && tokens.size > 0) void beat();
}, 1000);
