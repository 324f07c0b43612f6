/**
 * The process that owns the embedded server and worker. Commands connect to it, and it stops once none is connected and
 * the worker has been idle for the linger time.
 *
 *     node supervisor.mjs HOME TEMPORAL [--usual-ports]
 */
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { takeLock } from '../lock';
import { identify } from '../processes';
import { onMessage, send, type Farewell, type Hello, type StopRequest } from '../protocol';
import { LOOPBACK } from '../server';
import { Services } from './services';
import { chooseWorker } from './worker-settings';

/** How long to wait for the command that started this process. */
const FIRST_LINGER_SECONDS = 10;
/** Idleness is checked ten times in the linger time, within these bounds. */
const MIN_IDLE_CHECK_MS = 200;
const MAX_IDLE_CHECK_MS = 5000;

/** Far above any greeting. Whoever sends more without showing the token would only fill this process's memory. */
const MAX_HELLO_BYTES = 1_000_000;

const [home = '', temporalBinary = '', usualPortsFlag] = process.argv.slice(2);
const token = randomUUID();
const listener = createServer().listen(0, LOOPBACK);
await once(listener, 'listening');
const { port } = listener.address() as AddressInfo;
if (!takeLock(home, { ...identify(process.pid), port, token })) process.exit();

const services = new Services(home, temporalBinary, (error) => void stop({ error }));
const commands = new Map<Socket, Hello>();
let lingerSeconds = FIRST_LINGER_SECONDS;
/** Whether work should go on with no command connected. */
let keepWorking = false;
let idleSinceMs = Date.now();
let stopping = false;
/** Commands are welcomed one at a time, and only once the server has been started. */
let welcoming = services.startServer(usualPortsFlag !== undefined);

async function stop(farewell?: Farewell): Promise<void> {
  if (stopping) return;
  stopping = true;
  // The listener stays open. Commands send their API keys to its port for as long as this process lives.
  if (farewell) {
    for (const socket of commands.keys()) send(socket, farewell);
  }
  await services.stop();
  process.exit();
}

/** Gives the command the worker that it asks for, unless that would disturb another's. Says whether the worker now fits. */
async function fitWorker(hello: Hello): Promise<boolean> {
  const others = [...commands.values()].filter((other) => other !== hello);
  const choice = chooseWorker(services.workerSettings, hello, others);
  if (choice === 'use') return true;
  if (choice === 'leave') return false;
  if (choice === 'restart-if-idle' && (await services.isWorkerBusy())) return false;
  await services.restartWorker(hello.worker);
  return true;
}

async function welcome(socket: Socket, hello: Hello): Promise<void> {
  if (stopping) return;
  const workerFits = await fitWorker(hello);
  await services.untilListening();
  send(socket, { address: services.address, uiAddress: services.uiAddress, workerFits });
}

function handleGoodbye(socket: Socket): void {
  const hello = commands.get(socket);
  if (!hello) return;
  commands.delete(socket);
  if (hello.foreground) {
    lingerSeconds = 0;
    keepWorking = false;
  } else {
    lingerSeconds = hello.lingerSeconds;
    keepWorking = keepWorking || hello.detached || lingerSeconds > 0;
  }
  idleSinceMs = Date.now();
  const wasLast = commands.size === 0 && !keepWorking;
  if (socket.writable) send(socket, { stopping: wasLast });
  if (wasLast) void stop();
}

function handleMessage(socket: Socket, message: Hello | StopRequest | null): void {
  if (commands.has(socket)) {
    handleGoodbye(socket);
  } else if (message?.token !== token || stopping) {
    socket.destroy();
  } else if ('stop' in message) {
    void stop({ error: 'The embedded server was stopped with mtflow down.', wasAsked: true });
  } else {
    commands.set(socket, message);
    welcoming = welcoming.then(() => welcome(socket, message));
  }
}

async function stopIfIdle(): Promise<void> {
  if (commands.size > 0) return;
  if (await services.isWorkerBusy()) {
    idleSinceMs = Date.now();
    return;
  }
  // A command may have connected while the worker was being asked.
  if (commands.size > 0) return;
  keepWorking = false;
  if (Date.now() - idleSinceMs >= 1000 * lingerSeconds) await stop();
}

listener.on('connection', (socket) => {
  socket.on('close', () => handleGoodbye(socket));
  socket.on('data', () => {
    if (!commands.has(socket) && socket.bytesRead > MAX_HELLO_BYTES) socket.destroy();
  });
  onMessage<Hello | StopRequest | null>(socket, (message) => handleMessage(socket, message));
});
for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => void stop());

while (!stopping) {
  const tenthOfLingerMs = 100 * lingerSeconds;
  await sleep(Math.min(MAX_IDLE_CHECK_MS, Math.max(MIN_IDLE_CHECK_MS, tenthOfLingerMs)));
  await stopIfIdle();
}
