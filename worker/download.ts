import { Runtime } from '@temporalio/worker';
import { installRuntime } from './runtime';

/** Has the SDK put the Temporal CLI in a folder. It offers that only by starting a server, so one is started and stopped. */
export async function downloadTemporal(folder: string): Promise<void> {
  installRuntime({});
  const runtime = Runtime.instance();
  const server = await runtime.createEphemeralServer({
    type: 'dev-server',
    exe: {
      type: 'cached-download',
      downloadDir: folder,
      version: 'default',
      ttl: 86_400_000,
      sdkName: 'sdk-typescript',
      sdkVersion: '1.24.0',
    },
    namespace: 'default',
    ip: '127.0.0.1',
    port: null,
    uiPort: null,
    dbFilename: null,
    ui: false,
    log: { format: 'pretty', level: 'error' },
    extraArgs: [],
  });
  await runtime.shutdownEphemeralServer(server);
}
