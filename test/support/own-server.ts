import { Client, Connection } from '@temporalio/client';
import path from 'node:path';
import { hostOf, mtflow, scratch, startMtflow, until } from './drive.cjs';
import { untilStatus } from './temporal';

/**
 * An embedded server for one test file, in a home of its own where no `mtflow up` runs. `stranger` is a client of it
 * that has no key.
 */
export function ownServer() {
  const home = scratch();
  const env = { MTFLOW_HOME: home };
  let holder;

  const server = {
    home,
    env,
    stranger: undefined,
    mtflow: (...args) => mtflow(args, { env }),
    untilStatus: (id, test) => untilStatus(id, test, { env }),

    /** Starts a run as the owner, and gives its ids. */
    async detach(...args) {
      const { workflowId, runId } = (await server.mtflow('run', ...args, '--detach', '--json')).json;
      return { workflowId, runId };
    },

    /** Does the work while `mtflow up` runs. It is given that process. */
    async whileUp(args, work, cwd = path.parse(__dirname).root) {
      const up = startMtflow(['up', ...args], { env, cwd });
      try {
        await until(() => up.seen.stdout.includes('Ctrl-C'));
        return await work(up);
      } finally {
        up.child.kill('SIGINT');
        await up.done;
      }
    },

    /** The next worker has to replay every run from its history. */
    async replaceWorker() {
      const { worker } = hostOf(home);
      process.kill(worker, 'SIGKILL');
      await until(() => hostOf(home).worker !== worker);
    },

    async start() {
      // Any command keeps the server up. This one also serves the queue `extra`.
      holder = startMtflow(['worker', '--task-queue', 'extra', '--root', process.env.TEST_ROOT], { env });
      await until(() => holder.seen.stderr.includes('Worker ready'));
      server.stranger = new Client({ connection: await Connection.connect({ address: hostOf(home).address }) });
    },

    async stop() {
      await server.stranger?.connection.close();
      const { supervisor } = hostOf(home);
      holder?.child.kill('SIGINT');
      await holder?.done;
      // Detached runs that are still open would keep it.
      try {
        process.kill(supervisor, 'SIGTERM');
      } catch {
        // It has stopped with its last command.
      }
    },
  };
  return server;
}
