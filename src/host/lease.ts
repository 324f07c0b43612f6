import type { ChildProcess } from 'node:child_process';
import { statSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Target } from '../../worker/connection';
import { ensureTemporal } from './binary';
import { blameFullDisk, watchForFullDisk } from './full-disk';
import { HostError, StoppedError } from './host-error';
import { liveLock, logFile, type Lock } from './lock';
import { ensureKey } from './owner';
import { prepareHome } from './private-files';
import { isRunning } from './processes';
import { isWorkerVariable, type Hello, type Welcome, type WorkerSettings } from './protocol';
import { embeddedTarget } from './server';
import { spawnSupervisor, SupervisorLink } from './supervisor-link';

export interface LeaseOptions
  extends
    Partial<Pick<Hello, 'detached' | 'foreground' | 'startsWork'>>,
    Partial<Pick<WorkerSettings, 'roots' | 'plugins'>> {
  home: string;
  cache: string;
  /** The package's built files. */
  dist: string;
  /** The store, as this command would open it. */
  store: string;
  /** The environment variables that name a program. */
  programVariables: readonly string[];
  /** Whether the command waits for a run, and so should end if a full disk brings that to a stand. */
  followsRun?: boolean;
  notify: (message: string) => void;
}

const DEFAULT_LINGER_SECONDS = 120;
const JOIN_TIMEOUT_MS = 90_000;
const JOIN_RETRY_MS = 10;
/** A supervisor exits if another wins the lock, so several starts are normal. This many are a fault. */
const MAX_SUPERVISOR_STARTS = 10;

function lingerSeconds(): number {
  const given = process.env.MTFLOW_LINGER;
  const seconds = Number(given || DEFAULT_LINGER_SECONDS);
  if (seconds >= 0) return seconds;
  throw new HostError(`MTFLOW_LINGER is '${given}', which is no number of seconds.`, 'Give 0 or more.');
}

function workerEnvironment({ store, programVariables }: LeaseOptions): Record<string, string> {
  const env: Record<string, string> = {};
  for (const [name, value] of Object.entries(process.env)) {
    if (!value || !isWorkerVariable(name)) continue;
    // The worker has another working folder, so a program's relative path is resolved here.
    const isProgramPath = programVariables.includes(name) && /[\\/]/.test(value);
    env[name] = isProgramPath ? path.resolve(value) : value;
  }
  return { ...env, MTFLOW_STORE: store };
}

function helloFor(options: LeaseOptions): Omit<Hello, 'token'> {
  const { roots = 'anywhere', plugins = [], detached = false, foreground = false, startsWork = false } = options;
  const script = path.join(options.dist, 'embedded-worker.js');
  const worker = { script, build: statSync(script).mtimeMs, env: workerEnvironment(options), roots, plugins };
  return { lingerSeconds: lingerSeconds(), detached, foreground, startsWork, worker };
}

/** A command's hold on the embedded server, which runs for as long as any is held. If the supervisor dies, another is started. */
export class Lease {
  welcome!: Welcome;
  target!: Target;
  /** Rejects if the server cannot be kept running. */
  readonly broken: Promise<never>;
  private fail!: (error: unknown) => void;
  private link?: SupervisorLink;
  private released = false;
  private endWatch?: () => void;

  private constructor(private readonly options: LeaseOptions) {
    this.broken = new Promise((_, reject) => {
      this.fail = (error) =>
        reject(error instanceof StoppedError ? error : (blameFullDisk(options.home, error) as Error));
    });
    // Nobody need be listening.
    this.broken.catch(() => null);
  }

  static async acquire(options: LeaseOptions): Promise<Lease> {
    const { home, followsRun } = options;
    const lease = new Lease(options);
    try {
      prepareHome(home);
      ensureKey(home);
      await lease.join();
      lease.target = embeddedTarget(home, lease.welcome.address);
    } catch (error) {
      await lease.release();
      throw blameFullDisk(home, error);
    }
    if (followsRun) lease.endWatch = watchForFullDisk(home, lease.fail);
    return lease;
  }

  /** If that ends the server, this waits until it is gone. */
  async release(): Promise<void> {
    this.released = true;
    this.endWatch?.();
    await this.link?.sayGoodbye();
  }

  /** Connects to the home's supervisor, and starts one whenever there is none. */
  private async join(): Promise<void> {
    const { home, cache, dist, notify, foreground = false } = this.options;
    const hello = helloFor(this.options);
    let spawned: ChildProcess | undefined;
    let nStarts = 0;
    let deadline: number | undefined;
    while (!this.released) {
      const lock = liveLock(home);
      if (lock && (await this.connectTo(lock, hello))) return;
      if (!lock && !isRunning(spawned)) {
        spawned = spawnSupervisor({ home, dist, foreground, temporalBinary: await ensureTemporal(cache, notify) });
        nStarts++;
      }
      // Counted from here, because the first pass may have had to fetch the server.
      deadline ??= Date.now() + JOIN_TIMEOUT_MS;
      if (Date.now() > deadline || nStarts > MAX_SUPERVISOR_STARTS) {
        throw new HostError('The embedded server did not start.', `See ${logFile(home)}, or run mtflow doctor.`);
      }
      await sleep(JOIN_RETRY_MS);
    }
  }

  /** False if that supervisor is on its way out. */
  private async connectTo(lock: Lock, hello: Omit<Hello, 'token'>): Promise<boolean> {
    const link = new SupervisorLink(lock);
    const welcome = await link.sayHello(hello);
    if (!welcome) return false;
    this.welcome = welcome;
    this.link = link;
    link.onClose(() => {
      if (link.error) this.fail(link.error);
      else this.join().catch(this.fail);
    });
    if (this.released) await link.sayGoodbye();
    return true;
  }
}
