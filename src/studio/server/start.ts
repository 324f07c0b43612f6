import { getRequestListener } from '@hono/node-server';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Notify } from '../../client/installation';
import { PlanError } from '../../plan/plan-error';
import { Analyst } from './analysis/analyst';
import { createApp } from './app';
import { loadInstalled } from './installed';
import { Projects } from './project/projects';
import { RunLink } from './runs/run-link';

export interface StudioOptions {
  survey?: string;
  out?: string;
  port?: number;
  plugins: readonly string[];
  notify: Notify;
}

export interface RunningStudio {
  url: string;
  /** Leads to `url` once. Other users can read a browser's arguments, so it is given this. */
  oneTimeUrl: string;
  /** Where the edits and runs go. */
  folder: string;
  close(): Promise<void>;
}

const LOOPBACK = '127.0.0.1';
/** A browser keeps unsaved edits by port, so a studio that is started again tries to have the same. */
const USUAL_PORT = 7380;
const ANY_PORT = 0;
const MAX_PORT = 65_535;

const newSecret = (): string => randomBytes(24).toString('base64url');

/** False if the port is taken, or is not this user's to take. */
async function listenOn(server: Server, port: number): Promise<boolean> {
  try {
    await once(server.listen(port, LOOPBACK), 'listening');
    return true;
  } catch (error) {
    if (['EADDRINUSE', 'EACCES'].includes((error as NodeJS.ErrnoException).code ?? '')) return false;
    throw error;
  }
}

async function listen(server: Server, port: number | undefined): Promise<number> {
  const candidates = port === undefined ? [USUAL_PORT, ANY_PORT] : [port];
  for (const candidate of candidates.filter((one) => Number.isInteger(one) && one <= MAX_PORT)) {
    if (await listenOn(server, candidate)) return (server.address() as AddressInfo).port;
  }
  throw new PlanError(`Port ${port} is in use, or is not one that can be used.`, 'Give another --port, or none.');
}

export async function startStudio({
  survey,
  out,
  port: wantedPort,
  plugins,
  notify,
}: StudioOptions): Promise<RunningStudio> {
  const installed = await loadInstalled(plugins, notify);
  // Its thread starts while the files are read.
  const analyst = new Analyst();
  const projects = await Projects.start(survey, out, installed);
  const services = { installed, projects, analyst, runs: new RunLink() };
  const server = createServer();
  const port = await listen(server, wantedPort);
  const access = { port, secret: newSecret(), ticket: newSecret() };
  const listener = getRequestListener(createApp(access, services).fetch, { overrideGlobalObjects: false });
  server.on('request', (request, response) => void listener(request, response));

  const origin = `http://${LOOPBACK}:${port}`;
  return {
    url: `${origin}/${access.secret}/`,
    oneTimeUrl: `${origin}/${access.ticket}`,
    folder: projects.folder,
    async close() {
      server.close();
      server.closeAllConnections();
      await Promise.all([services.analyst.close(), services.runs.close()]);
    },
  };
}
