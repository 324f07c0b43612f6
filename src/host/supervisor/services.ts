import { spawn, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { logFile, readRunning, writeRunning, type Running } from '../lock';
import { readGuardedSince, writeGuardedSince } from '../owner';
import { DATABASE_FILES, withPrivateFiles } from '../private-files';
import { identify, killLeftover } from '../processes';
import { isWorkerVariable, type WorkerArgument, type WorkerSettings } from '../protocol';
import { claimPort, databaseOf, isListening, LOOPBACK, serverArguments } from '../server';
import { SupervisedProcess } from './supervised-process';

/** Temporal's own defaults, where its CLI and users' bookmarks look. */
const USUAL_PORTS = { port: 7233, uiPort: 8233 };

/** V8 compiles on four threads whatever the cores, and on a small machine those starve the first steps. */
const WORKER_FLAGS = ['--v8-pool-size=0'];
/** Go collects each time the heap has doubled, which is often while a server starts. */
const SERVER_VARIABLES = { GOGC: '300' };

const WORKER_STOP_GRACE_MS = 1000;
const BUSY_REPLY_TIMEOUT_MS = 5000;
const LISTEN_CHECK_MS = 10;

/** The first command's environment, less what is each command's to say. */
function baseEnvironment(): NodeJS.ProcessEnv {
  const isShared = (name: string) => !isWorkerVariable(name) && !name.startsWith('TEMPORAL_');
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => isShared(name)));
}

/** What a release with no proofs has left in the database is taken on trust, so that its open runs can finish. */
function noteEndOfUnguardedUse(home: string, earlier: Running): void {
  const wasUnguarded = earlier.port !== undefined && !earlier.guarded;
  const isNoted = readGuardedSince(home) !== undefined;
  // A guarded home that has lost the date must not come to trust all that strangers have sent it since.
  const hasLostDate = earlier.guarded && !isNoted;
  if (!existsSync(databaseOf(home)) || hasLostDate) writeGuardedSince(home, 0);
  else if (wasUnguarded || !isNoted) writeGuardedSince(home, Date.now());
}

/** Temporal makes its tables only in a file that is not there, so it could never start on one that it left half made. */
function removeDatabase(home: string): void {
  for (const name of DATABASE_FILES) rmSync(path.join(home, name), { force: true });
}

/** The embedded server and its worker, each started again whenever it dies. */
export class Services {
  /** Undefined until a command has said which worker it wants. */
  workerSettings?: WorkerSettings;
  private readonly running: Running = { supervisor: identify(process.pid), guarded: true };
  private readonly server = this.supervise('server', () => this.spawnServer());
  private readonly worker = this.supervise('worker', () => this.spawnWorker());

  constructor(
    private readonly home: string,
    private readonly temporalBinary: string,
    private readonly onBroken: (message: string) => void,
  ) {}

  get address(): string {
    return `${LOOPBACK}:${this.running.port}`;
  }

  get uiAddress(): string {
    return `http://${LOOPBACK}:${this.running.uiPort}`;
  }

  /** Clears up after a supervisor that died, and keeps its ports, so that connected commands find the server again. */
  async startServer(useUsualPorts: boolean): Promise<void> {
    const earlier = readRunning(this.home);
    await Promise.all([killLeftover(earlier.worker), killLeftover(earlier.server)]);
    if (earlier.makesDatabase) removeDatabase(this.home);
    noteEndOfUnguardedUse(this.home, earlier);
    const preferred = useUsualPorts ? USUAL_PORTS : earlier;
    this.running.port = await claimPort(preferred.port);
    this.running.uiPort = await claimPort(preferred.uiPort);
    if (!existsSync(databaseOf(this.home))) {
      this.running.makesDatabase = true;
      writeRunning(this.home, this.running);
    }
    this.server.start();
  }

  async untilListening(): Promise<void> {
    while (!(await isListening(this.running.port!))) await sleep(LISTEN_CHECK_MS);
    if (!this.running.makesDatabase) return;
    // No command learns the address before this is on disk.
    writeRunning(this.home, { ...this.running, makesDatabase: undefined });
    delete this.running.makesDatabase;
  }

  async restartWorker(settings: WorkerSettings): Promise<void> {
    await this.worker.stop(WORKER_STOP_GRACE_MS);
    this.workerSettings = settings;
    this.worker.start();
  }

  async isWorkerBusy(): Promise<boolean> {
    const { child } = this.worker;
    if (!child) return false;
    // A worker that does not answer is starting, or too busy to.
    if (!child.connected) return true;
    child.send('busy?', () => null);
    try {
      const [isBusy] = (await once(child, 'message', { signal: AbortSignal.timeout(BUSY_REPLY_TIMEOUT_MS) })) as [
        boolean,
      ];
      return isBusy;
    } catch {
      return true;
    }
  }

  async stop(): Promise<void> {
    await this.worker.stop(WORKER_STOP_GRACE_MS);
    await this.server.stop(0);
  }

  private supervise(name: 'server' | 'worker', launch: () => ChildProcess): SupervisedProcess {
    return new SupervisedProcess(launch, {
      onStart: (pid) => {
        this.running[name] = identify(pid);
        writeRunning(this.home, this.running);
      },
      onBroken: () => this.onBroken(`The embedded ${name} keeps stopping. Its log is ${logFile(this.home)}.`),
    });
  }

  private spawnServer(): ChildProcess {
    if (this.running.makesDatabase) removeDatabase(this.home);
    const args = serverArguments(this.home, this.running.port!, this.running.uiPort!);
    const env = { ...SERVER_VARIABLES, ...baseEnvironment() };
    const options: SpawnOptions = { env, stdio: ['ignore', 'ignore', 'inherit'], windowsHide: true };
    return withPrivateFiles(() => spawn(this.temporalBinary, args, options));
  }

  private spawnWorker(): ChildProcess {
    const { script, env, roots, plugins } = this.workerSettings!;
    const argument: WorkerArgument = { home: this.home, address: this.address, roots, plugins };
    return spawn(process.execPath, [...WORKER_FLAGS, script, JSON.stringify(argument)], {
      env: { ...baseEnvironment(), ...env },
      stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
      windowsHide: true,
    });
  }
}
