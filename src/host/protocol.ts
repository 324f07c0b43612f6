/** What commands and the keeper say to each other, one JSON object a line, on a loopback socket that a token guards. */
import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';

export class HostError extends Error {
  override name = 'HostError';

  constructor(
    message: string,
    readonly hint: string,
  ) {
    super(message);
  }
}

export interface Places {
  home: string;
  cache: string;
  /** The package's built files. */
  dist: string;
}

/** What the embedded worker is started with. */
export interface WorkerSettings {
  script: string;
  /** Tells one build of that script from another. */
  build: number;
  env: Record<string, string>;
  roots: string[] | 'anywhere';
  plugins: string[];
}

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

export type Reply =
  { address: string; uiAddress: string; workerFits: boolean } | { error: string } | { stopping: boolean };

/** The environment that changes what a worker does. */
export const WORKER_ENV = /^(MTFLOW_(?!HOME$|LINGER$|TEMPORAL$|PLUGINS$)|ANTHROPIC_|AWS_)/;

export const send = (socket: Socket, message: object): void => void socket.write(`${JSON.stringify(message)}\n`);

/** A socket that breaks, or says anything but JSON, is simply closed. */
export function onMessage<Message>(socket: Socket, handle: (message: Message) => void): void {
  socket.on('error', () => socket.destroy());
  createInterface({ input: socket })
    .on('error', () => socket.destroy())
    .on('line', (line) => {
      let message: Message;
      try {
        message = JSON.parse(line) as Message;
      } catch {
        return void socket.destroy();
      }
      handle(message);
    });
}
