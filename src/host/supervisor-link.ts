import { spawn, type ChildProcess } from 'node:child_process';
import { closeSync, openSync, statSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import path from 'node:path';
import { HostError, StoppedError } from './host-error';
import { liveLock, logFile, readRunning, type Lock } from './lock';
import { isAlive, killLeftover, untilGone } from './processes';
import { onMessage, send, type Hello, type Reply, type StopRequest, type Welcome } from './protocol';
import { LOOPBACK } from './server';

/** A log above this is begun again. */
const MAX_LOG_BYTES = 10e6;

function openLog(home: string): number {
  const file = logFile(home);
  try {
    const bytes = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
    return openSync(file, bytes > MAX_LOG_BYTES ? 'w' : 'a');
  } catch (error) {
    throw new HostError(
      `Cannot keep mtflow's state in ${home}: ${(error as Error).message}`,
      'Set MTFLOW_HOME to a folder that can be written.',
    );
  }
}

export interface SupervisorStart {
  home: string;
  /** The package's built files. */
  dist: string;
  temporalBinary: string;
  /** For `mtflow up`, whose worker takes relative paths from the command's folder, on Temporal's usual ports. */
  foreground: boolean;
}

/** Starts a supervisor that outlives this process. If another has the home, it exits at once. */
export function spawnSupervisor({ home, dist, temporalBinary, foreground }: SupervisorStart): ChildProcess {
  const args = [path.join(dist, 'supervisor.mjs'), home, temporalBinary];
  if (foreground) args.push('--usual-ports');
  const log = openLog(home);
  const supervisor = spawn(process.execPath, args, {
    cwd: foreground ? undefined : home,
    detached: true,
    stdio: ['ignore', log, log],
    windowsHide: true,
  });
  closeSync(log);
  supervisor.unref();
  return supervisor;
}

/** A command's connection to one supervisor. */
export class SupervisorLink {
  /** Set if the supervisor has said that it cannot go on. */
  error?: HostError;
  private readonly socket: Socket;
  private onReply?: (reply: Reply | null) => void;

  constructor(private readonly lock: Lock) {
    this.socket = connect(lock.port, LOOPBACK);
    this.socket.on('close', () => this.onReply?.(null));
    onMessage<Reply>(this.socket, (reply) => {
      if (!('error' in reply)) this.onReply?.(reply);
      else if (reply.wasAsked) this.error = new StoppedError(reply.error);
      else this.error = new HostError(reply.error, 'Run mtflow doctor.');
    });
  }

  /** Null if that supervisor is on its way out. */
  async sayHello(hello: Omit<Hello, 'token'>): Promise<Welcome | null> {
    const reply = await this.ask({ ...hello, token: this.lock.token });
    if (this.error) throw this.error;
    return reply && 'address' in reply ? reply : null;
  }

  /** If that ends the supervisor, this waits until it is gone. */
  async sayGoodbye(): Promise<void> {
    const reply = await this.ask({ bye: true });
    this.socket.destroy();
    if (reply && 'stopping' in reply && reply.stopping) await untilGone(this.lock);
  }

  /** Waits until the supervisor is gone. */
  async askToStop(): Promise<void> {
    const reply = await this.ask({ token: this.lock.token, stop: true });
    // One that was started before an upgrade takes that for a greeting.
    if (reply) process.kill(this.lock.pid, 'SIGTERM');
    this.socket.destroy();
    await untilGone(this.lock);
  }

  onClose(listener: () => void): void {
    this.socket.on('close', listener);
  }

  /** Null if the connection closes first. */
  private async ask(message: Hello | StopRequest | { bye: true }): Promise<Reply | null> {
    if (this.socket.destroyed) return null;
    return new Promise((resolve) => {
      this.onReply = resolve;
      send(this.socket, message);
    });
  }
}

/** Stops the home's supervisor, server and worker, and says whether any was running. It writes nothing, so it works on a full disk. */
export async function stopServices(home: string): Promise<boolean> {
  const lock = liveLock(home);
  const { worker, server } = readRunning(home);
  const wasRunning = [lock, worker, server].some((id) => id !== undefined && isAlive(id));
  if (lock) await new SupervisorLink(lock).askToStop();
  // A supervisor that was killed has left them behind.
  await Promise.all([killLeftover(worker), killLeftover(server)]);
  return wasRunning;
}
