import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { connect, createServer, type AddressInfo } from 'node:net';
import path from 'node:path';

export const LOOPBACK = '127.0.0.1';

/** The preferred port if it is free, and otherwise any that is. */
export async function freePort(preferred = 0): Promise<number> {
  const probe = createServer().listen(preferred, LOOPBACK);
  try {
    await once(probe, 'listening');
  } catch (error) {
    if (preferred === 0) throw error;
    return freePort();
  }
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

/**
 * A free port that no other home's keeper will choose before our server has bound it. The claim is the UDP port of the
 * same number, which the system gives to one process only, and takes back when that process ends.
 */
export async function claimPort(preferred = 0): Promise<number> {
  const port = await freePort(preferred);
  const claim = createSocket('udp4').unref().bind(port, LOOPBACK);
  try {
    await once(claim, 'listening');
    return port;
  } catch (error) {
    claim.close();
    if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
    return claimPort();
  }
}

export function isListening(port: number): Promise<boolean> {
  const socket = connect(port, LOOPBACK);
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

export function serverArguments(home: string, port: number, uiPort: number): string[] {
  const database = path.join(home, 'temporal.db');
  const settings = {
    // By default the server slows to ten steps a second after a short burst.
    'history.transferProcessorMaxPollRPS': 1000,
    'history.timerProcessorMaxPollRPS': 1000,
    'history.visibilityProcessorMaxPollRPS': 1000,
    'matching.numTaskqueueReadPartitions': 1,
    'matching.numTaskqueueWritePartitions': 1,
    // Otherwise a run may not start within a second of the last one of its id.
    'history.workflowIdReuseMinimalInterval': '"0s"',
    // A new database gets its retention just after it starts, and the first run must already be kept that long.
    ...(!existsSync(database) && { 'system.namespaceCacheRefreshInterval': '"500ms"' }),
  };
  return [
    ...[
      'server',
      'start-dev',
      '--ip',
      LOOPBACK,
      '--port',
      `${port}`,
      '--ui-port',
      `${uiPort}`,
      '--db-filename',
      database,
      '--log-level',
      'error',
    ],
    ...['journal_mode=WAL', 'synchronous=NORMAL'].flatMap((pragma) => ['--sqlite-pragma', pragma]),
    ...Object.entries(settings).flatMap(([key, value]) => ['--dynamic-config-value', `${key}=${value}`]),
  ];
}
