import fs from 'node:fs';
import path from 'node:path';
import { isListening } from '../../src/host/server';
import { synthetic, testLong } from '../support/data';
import { mtflow, scratch, start, until } from '../support/drive.cjs';
import { ownServer } from '../support/own-server';
import { freePort, processes } from '../support/services';
import { TEMPORAL, untilStatus } from '../support/temporal';
import { forward, planFile } from '../support/toys';

const server = ownServer();
const started = processes();
afterAll(() => server.stop());

testLong(
  'runs that were left open with no proofs finish, with their scheduled steps and their children to come',
  async () => {
    // On a configured server nothing has a proof, as in the first release. This one writes the home's database.
    const port = await freePort();
    const database = ['--db-filename', path.join(server.home, 'temporal.db')];
    const bare = started.keep(
      start(TEMPORAL, ['server', 'start-dev', '--headless', '--ip', '127.0.0.1', '--port', `${port}`, ...database]),
    );
    await until(() => isListening(port));
    const env = { ...server.env, TEMPORAL_ADDRESS: `127.0.0.1:${port}` };
    const worker = await started.worker(env, ['--root', '/']);
    const detach = (id, ...args) => mtflow([...args, '--out', scratch(), '--id', id, '--detach'], { env });

    // Nothing serves that queue yet.
    const unserved = planFile([
      { name: 'load', agent: 'MTLoaderAgent' },
      forward('b', { taskQueue: 'extra' }),
      forward('c'),
    ]);
    await Promise.all([
      detach('waits', 'run', planFile([forward('a'), forward('b', { approval: true })])),
      detach('batch', 'batch', unserved, synthetic('layered'), synthetic('profile-clean'), '--concurrency', '1'),
    ]);
    await mtflow(['note', 'waits', 'before the upgrade'], { env });
    await untilStatus('waits', ({ waiting, notes }) => waiting.length + notes.length === 2, { env });
    await untilStatus('batch/layered', ({ steps }) => steps[1]?.state === 'running', { env });
    for (const { child, done } of [worker, bare]) {
      child.kill('SIGKILL');
      await done;
    }

    await server.start();
    const handleOf = (id) => server.stranger.workflow.getHandle(id);
    await expect(handleOf('waits').executeUpdate('approve')).rejects.toThrow('Workflow Update failed');
    expect((await handleOf('waits').query('status')).notes).toEqual(['before the upgrade']);
    await server.mtflow('approve', 'waits');
    expect((await handleOf('waits').result()).status).toBe('success');
    expect((await handleOf('batch').result()).summary).toContain('2 done');

    // A reset copies the old start, and must not pass for it.
    await server.stranger.workflowService.resetWorkflowExecution({
      namespace: 'default',
      workflowExecution: { workflowId: 'waits' },
      workflowTaskFinishEventId: 4,
      requestId: 'reset',
    });
    expect((await server.mtflow('result', 'waits', '--json')).json.error).toMatch(/no proof/);
  },
);

test('a home that has lost the date of its upgrade takes nothing on trust', async () => {
  const env = { MTFLOW_HOME: scratch(), MTFLOW_LINGER: '0' };
  const file = path.join(env.MTFLOW_HOME, 'host/guarded-since.json');
  await mtflow(['list'], { env });
  fs.writeFileSync(file, '');
  await mtflow(['list'], { env });
  expect(fs.readFileSync(file, 'utf8')).toBe('0');
});
