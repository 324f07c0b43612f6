/**
 * What commands and the supervisor say to each other, one JSON object a line, on a loopback socket that a token guards.
 * An earlier release's supervisor may still be running after an upgrade, so these keys stay as they are.
 */
import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';

/** What the embedded worker is started with. */
export interface WorkerSettings {
  script: string;
  /** Tells one build of that script from another. */
  build: number;
  env: Record<string, string>;
  roots: string[] | 'anywhere';
  plugins: string[];
}

/** The embedded worker's one argument, as JSON. */
export interface WorkerArgument extends Pick<WorkerSettings, 'roots' | 'plugins'> {
  home: string;
  address: string;
}

/** A command's first message. Its second, whatever that holds, is its goodbye. */
export interface Hello {
  token: string;
  lingerSeconds: number;
  /** Whether work that this command starts should go on after it. */
  detached: boolean;
  /** `mtflow up`: its worker stays as it is, and stops with it. */
  foreground: boolean;
  worker: WorkerSettings;
  /** Whether the command starts work, and so cares which settings the worker has. */
  startsWork: boolean;
}

/** The reply to a `Hello`. */
export interface Welcome {
  address: string;
  uiAddress: string;
  /** Whether the worker has the settings that the command asked for. */
  workerFits: boolean;
}

/** In place of a `Hello`: `mtflow down`. */
export interface StopRequest {
  token: string;
  stop: true;
}

/** The supervisor's last word to every command. With `wasAsked` it is no fault. */
export interface Farewell {
  error: string;
  wasAsked?: boolean;
}

export type Reply = Welcome | Farewell | { stopping: boolean };

const CLIENT_VARIABLES = ['MTFLOW_HOME', 'MTFLOW_LINGER', 'MTFLOW_TEMPORAL', 'MTFLOW_PLUGINS'];

/** Whether an environment variable changes what a worker does. */
export const isWorkerVariable = (name: string): boolean =>
  /^(MTFLOW|ANTHROPIC|AWS)_/.test(name) && !CLIENT_VARIABLES.includes(name);

export function send(socket: Socket, message: Hello | StopRequest | { bye: true } | Reply): void {
  socket.write(`${JSON.stringify(message)}\n`);
}

/** A socket that breaks, or says anything but JSON, is simply closed. */
export function onMessage<Message>(socket: Socket, handle: (message: Message) => void): void {
  const lines = createInterface({ input: socket });
  socket.on('error', () => socket.destroy());
  lines.on('error', () => socket.destroy());
  lines.on('line', (line) => {
    let message: Message;
    try {
      message = JSON.parse(line) as Message;
    } catch {
      socket.destroy();
      return;
    }
    handle(message);
  });
}
