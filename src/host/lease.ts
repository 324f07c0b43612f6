import { spawn } from 'node:child_process';
import { closeSync, mkdirSync, openSync, statSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Target } from '../../worker/connection';
import { ensureTemporal } from './binary';
import { liveLock, logFile, type Lock } from './lock';
import { untilGone } from './processes';
import {
  HostError,
  onMessage,
  send,
  WORKER_ENV,
  type Hello,
  type Places,
  type Reply,
  type WorkerSettings,
} from './protocol';
import { LOOPBACK } from './server';

export interface LeaseOptions
  extends
    Partial<Pick<Hello, 'detached' | 'foreground' | 'startsWork'>>,
    Partial<Pick<WorkerSettings, 'roots' | 'plugins'>> {
  places: Places;
  /** The store, as this command would open it. */
  store: string;
  notify: (message: string) => void;
}

type Welcome = Extract<Reply, { address: string }>;

const DEFAULT_LINGER_SECONDS = 120;
const START_PATIENCE_MS = 90_000;
const MOST_LOG_BYTES = 10e6;

export const embeddedTarget = (home: string, address: string): Target => ({
  connection: { address },
  namespace: 'default',
  name: home,
});

function lingerSeconds(): number {
  const seconds = Number(process.env.MTFLOW_LINGER || DEFAULT_LINGER_SECONDS);
  if (seconds >= 0) return seconds;
  throw new HostError(
    `MTFLOW_LINGER is '${process.env.MTFLOW_LINGER}', which is no number of seconds.`,
    'Give 0 or more.',
  );
}

function helloFor({
  places,
  store,
  roots = 'anywhere',
  plugins = [],
  detached = false,
  foreground = false,
  startsWork = false,
}: LeaseOptions): Omit<Hello, 'token'> {
  // The worker has another working folder, so a solver's relative path is resolved here.
  const settings = Object.entries(process.env)
    .filter(([name, value]) => WORKER_ENV.test(name) && value)
    .map(
      ([name, value]) =>
        [name, /^MTFLOW_(OCCAM2D|MODEM)$/.test(name) && /[\\/]/.test(value!) ? path.resolve(value!) : value!] as const,
    );
  const script = path.join(places.dist, 'embedded-worker.mjs');
  const worker = {
    script,
    build: statSync(script).mtimeMs,
    env: { ...Object.fromEntries(settings), MTFLOW_STORE: store },
    roots,
    plugins,
  };
  return { lingerSeconds: lingerSeconds(), detached, foreground, startsWork, worker };
}

async function startKeeper({ places, foreground, notify }: LeaseOptions): Promise<{ exited: boolean }> {
  const temporal = await ensureTemporal(places, notify);
  const file = logFile(places.home);
  let log: number;
  try {
    mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    log = openSync(file, (statSync(file, { throwIfNoEntry: false })?.size ?? 0) > MOST_LOG_BYTES ? 'w' : 'a');
  } catch (error) {
    throw new HostError(
      `Cannot keep mtflow's state in ${places.home}: ${(error as Error).message}`,
      'Set MTFLOW_HOME to a folder that can be written.',
    );
  }
  const args = [path.join(places.dist, 'keeper.mjs'), places.home, temporal, ...(foreground ? ['--usual-ports'] : [])];
  const keeper = spawn(process.execPath, args, {
    cwd: foreground ? undefined : places.home,
    detached: true,
    stdio: ['ignore', log, log],
    windowsHide: true,
  });
  closeSync(log);
  const state = { exited: false };
  keeper.on('exit', () => (state.exited = true)).unref();
  return state;
}

/** A command's hold on the embedded server, which runs for as long as any is held. If the keeper dies, another is started. */
export class Lease {
  welcome!: Welcome;
  /** Rejects if the server cannot be kept running. */
  readonly broken: Promise<never>;
  private fail!: (error: unknown) => void;
  private link?: { socket: Socket; lock: Lock; next: () => Promise<Reply | null> };
  private released = false;

  private constructor(private readonly options: LeaseOptions) {
    this.broken = new Promise((_, reject) => (this.fail = reject));
    this.broken.catch(() => null);
  }

  static async acquire(options: LeaseOptions): Promise<Lease> {
    const lease = new Lease(options);
    await lease.join();
    return lease;
  }

  get target(): Target {
    return embeddedTarget(this.options.places.home, this.welcome.address);
  }

  private async join(): Promise<void> {
    const { home } = this.options.places;
    const hello = helloFor(this.options);
    let [spawned, attempts, deadline] = [{ exited: true }, 0, Infinity];
    while (!this.released) {
      const lock = liveLock(home);
      if (!lock && spawned.exited) [spawned, attempts] = [await startKeeper(this.options), attempts + 1];
      if (lock && (await this.greet(lock, hello))) return;
      deadline = Math.min(deadline, Date.now() + START_PATIENCE_MS);
      if (Date.now() > deadline || attempts > 10)
        throw new HostError('The embedded server did not start.', `See ${logFile(home)}, or run mtflow doctor.`);
      await sleep(10);
    }
  }

  /** False if that keeper is on its way out. */
  private async greet(lock: Lock, hello: Omit<Hello, 'token'>): Promise<boolean> {
    const socket = connect(lock.port, LOOPBACK);
    let deliver: (reply: Reply | null) => void = () => undefined;
    const next = () => new Promise<Reply | null>((resolve) => (socket.destroyed ? resolve(null) : (deliver = resolve)));
    let broken: HostError | undefined;
    onMessage<Reply>(socket, (reply) =>
      'error' in reply ? (broken = new HostError(reply.error, 'Run mtflow doctor.')) : deliver(reply),
    );
    socket.on('close', () => deliver(null));
    send(socket, { ...hello, token: lock.token });
    const reply = await next();
    if (broken) throw broken;
    if (!reply || !('address' in reply)) return false;
    this.welcome = reply;
    this.link = { socket, lock, next };
    socket.on('close', () => (broken ? this.fail(broken) : void this.join().catch(this.fail)));
    if (this.released) socket.destroy();
    return true;
  }

  /** If that ends the server, this waits until it is gone. */
  async release(): Promise<void> {
    this.released = true;
    if (!this.link) return;
    const { socket, lock, next } = this.link;
    send(socket, { bye: true });
    const reply = await next();
    socket.destroy();
    if (reply && 'stopping' in reply && reply.stopping) await untilGone(lock);
  }
}
