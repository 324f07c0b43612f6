import { defaultPayloadConverter } from '@temporalio/client';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { connect } from 'node:net';
import path from 'node:path';
import { liveLock } from '../../src/host/lock';
import { synthetic, testLong } from '../support/data';
import { filesIn, hostOf, mtflow, scratch, until } from '../support/drive.cjs';
import { ownServer } from '../support/own-server';
import { forward, planFile } from '../support/toys';

const server = ownServer();
beforeAll(() => server.start());
afterAll(() => server.stop());

const namespace = 'default';
const NO_PROOF = /no proof that it is from this worker's owner/;
const FIRST_WORKFLOW_TASK = 4;
const COMMAND = { scheduleActivity: 1, complete: 4, recordMarker: 9 };

const service = () => server.stranger.workflowService;
const handleOf = ({ workflowId, runId }) => server.stranger.workflow.getHandle(workflowId, runId);
const payloadsOf = (...values) => ({ payloads: values.map((value) => defaultPayloadConverter.toPayload(value)) });
const qc = (outputDir, survey = synthetic('layered')) => ({ plan: 'qc', config: { path: survey, outputDir } });

async function attributesIn(run, kind) {
  const { events } = await handleOf(run).fetchHistory();
  return events.map((event) => event[`${kind}EventAttributes`]).filter(Boolean);
}

/** The message of the failure that a run or an update ends with. */
const failureOf = (promise) =>
  promise.then(
    () => 'It was served.',
    (error) => (error.cause ?? error).message,
  );

const startKeyless = (input, options = {}) =>
  server.stranger.workflow.execute('coordinate', {
    workflowId: randomUUID(),
    taskQueue: 'mtflow',
    args: [input],
    ...options,
  });

const statusOf = (run) => handleOf(run).query('status');
const untilWaitingAt = (run, step) => until(async () => (await statusOf(run)).waiting[0]?.step === step);

/** A run of the owner that waits for an approval of step `a`, and then of step `b`. */
async function waitingRun(out = scratch()) {
  const run = await server.detach(planFile([forward('a'), forward('b')]), '--approve', '--out', out);
  await untilWaitingAt(run, 'a');
  return run;
}

async function reset(run) {
  const { runId } = await service().resetWorkflowExecution({
    namespace,
    workflowExecution: run,
    workflowTaskFinishEventId: FIRST_WORKFLOW_TASK,
    requestId: randomUUID(),
  });
  return { ...run, runId };
}

describe('a start', () => {
  test.each(['mtflow', 'extra'])('with no key does nothing on the queue %s, and is told why', async (taskQueue) => {
    const out = scratch();
    expect(await failureOf(startKeyless(qc(out), { taskQueue }))).toMatch(NO_PROOF);
    expect(filesIn(out)).toEqual([]);
  });

  test("of a sweep with no key does nothing, while the owner's runs with all its children", async () => {
    const [out, own] = [scratch(), scratch()];
    const plan = { name: 'two', steps: [forward('a'), forward('b')] };
    const args = [{ plan, config: { outputDir: out }, vary: { 'b.resistivities': [[1], [2]] } }];
    const keyless = server.stranger.workflow.execute('sweep', { workflowId: randomUUID(), taskQueue: 'mtflow', args });
    expect(await failureOf(keyless)).toMatch(NO_PROOF);
    expect(filesIn(out)).toEqual([]);

    const flags = ['--vary', 'b.resistivities=[1],[2]', '--out', own, '--json'];
    const { json } = await server.mtflow('sweep', planFile(plan.steps), ...flags);
    expect(json.summary).toContain('2 done');
  });

  test('with a signal does nothing either', async () => {
    const options = { workflowId: randomUUID(), taskQueue: 'mtflow', args: [qc(scratch())], signal: 'continue' };
    const handle = await server.stranger.workflow.signalWithStart('coordinate', options);
    expect(await failureOf(handle.result())).toMatch(NO_PROOF);
  });

  test("with a proof copied from the owner's run does nothing, changed or not; nor does a reset", async () => {
    const out = scratch();
    const run = await server.detach(planFile([forward('a')]), '--out', out);
    await handleOf(run).result();
    fs.rmSync(out, { recursive: true });
    const [{ workflowType, taskQueue, input, header }] = await attributesIn(run, 'workflowExecutionStarted');
    const copy = { namespace, workflowId: run.workflowId, workflowType, taskQueue, input, header };

    for (const change of [
      {},
      { workflowId: 'another' },
      { input: payloadsOf(qc(out)) },
      { workflowType: { name: 'batch' } },
      { taskQueue: { name: 'extra' } },
    ]) {
      const request = { ...copy, ...change, requestId: randomUUID() };
      const { runId } = await service().startWorkflowExecution(request);
      expect(await failureOf(handleOf({ ...request, runId }).result())).toMatch(NO_PROOF);
    }
    expect(await failureOf(handleOf(await reset(run)).result())).toMatch(NO_PROOF);
    expect(out).not.toExist();
  });

  test("is the owner's also when TEMPORAL_ADDRESS names the embedded server", async () => {
    const env = { ...server.env, TEMPORAL_ADDRESS: hostOf(server.home).address };
    expect((await mtflow(['run', planFile([forward('a')]), '--out', scratch()], { env })).code).toBe(0);
  });
});

describe('a signal or an update', () => {
  test('with no key is not acted on, also after a replay while mtflow up runs', async () => {
    const run = await waitingRun();
    await handleOf(run).signal('note', 'from a stranger');
    expect(await failureOf(handleOf(run).executeUpdate('approve'))).toMatch(NO_PROOF);
    await server.whileUp([], async () => {
      await server.replaceWorker();
      expect(await statusOf(run)).toMatchObject({ notes: [], waiting: [{ step: 'a' }] });
    });
  });

  testLong('with a copied proof is not acted on again, with other content, or in another run', async () => {
    const [run, other] = await Promise.all([waitingRun(), waitingRun()]);
    await server.mtflow('note', run.workflowId, 'once');
    await server.mtflow('approve', run.workflowId);
    await untilWaitingAt(run, 'b');

    const [{ signalName, input, header }] = await attributesIn(run, 'workflowExecutionSignaled');
    const signal = { namespace, workflowExecution: run, signalName, input, header };
    for (const change of [{}, { input: payloadsOf('twice') }, { signalName: 'pause' }, { workflowExecution: other }]) {
      await service().signalWorkflowExecution({ ...signal, ...change });
    }

    const [{ acceptedRequest }] = await attributesIn(run, 'workflowExecutionUpdateAccepted');
    const otherArguments = { ...acceptedRequest.input, args: payloadsOf({}) };
    for (const [workflowExecution, request] of [
      [run, { meta: { updateId: 'again' }, input: acceptedRequest.input }],
      [run, { meta: { updateId: 'changed' }, input: otherArguments }],
      [other, acceptedRequest],
    ]) {
      const completed = { lifecycleStage: 3 };
      const update = { namespace, workflowExecution, request, waitPolicy: completed };
      expect((await service().updateWorkflowExecution(update)).outcome.failure.message).toMatch(NO_PROOF);
    }
    expect(await statusOf(run)).toMatchObject({ notes: ['once'], waiting: [{ step: 'b' }] });
    expect(await statusOf(other)).toMatchObject({ notes: [], waiting: [{ step: 'a' }] });
  });

  testLong("of the owner reaches a batch's child", async () => {
    const plan = planFile([{ name: 'load', agent: 'MTLoaderAgent', approval: true }]);
    const started = await server.mtflow('batch', plan, synthetic('layered'), '--out', scratch(), '--detach', '--json');
    const { workflowId } = started.json;
    await server.untilStatus(workflowId, ({ waiting }) => waiting.length === 1);
    await server.mtflow('approve', workflowId);
    expect((await handleOf({ workflowId }).result()).status).toBe('success');
  });
});

describe("someone else's worker", () => {
  const poll = (method, name) =>
    server.stranger.withDeadline(Date.now() + 60_000, () => service()[method]({ namespace, taskQueue: { name } }));

  /** Starts a run on a queue that only the stranger polls, and answers its first task with these commands. */
  async function strangersRun(commands, options = {}) {
    const taskQueue = randomUUID();
    const handle = await server.stranger.workflow.start('coordinate', { workflowId: taskQueue, taskQueue, ...options });
    const { taskToken } = await poll('pollWorkflowTaskQueue', taskQueue);
    await service().respondWorkflowTaskCompleted({ namespace, taskToken, commands });
    return { workflowId: handle.workflowId, runId: handle.firstExecutionRunId };
  }

  const scheduling = ({ activityId, activityType, input, header }) => ({
    commandType: COMMAND.scheduleActivity,
    scheduleActivityTaskCommandAttributes: {
      ...{ activityId, activityType, input, header },
      taskQueue: { name: 'mtflow' },
      startToCloseTimeout: { seconds: 60 },
    },
  });
  const marking = ({ markerName, details }) => ({
    commandType: COMMAND.recordMarker,
    recordMarkerCommandAttributes: { markerName, details },
  });
  const completing = (result) => ({
    commandType: COMMAND.complete,
    completeWorkflowExecutionCommandAttributes: { result: payloadsOf(result) },
  });

  test("cannot schedule the owner's activities, even with their proofs", async () => {
    const out = scratch();
    const owners = await server.detach(planFile([forward('a')]), '--out', out);
    await handleOf(owners).result();
    fs.rmSync(out, { recursive: true });
    const [scheduled] = await attributesIn(owners, 'activityTaskScheduled');
    const run = await strangersRun([scheduling(scheduled)], { workflowId: owners.workflowId });
    const { failure } = await until(async () => (await attributesIn(run, 'activityTaskFailed'))[0]);
    expect(failure.message).toMatch(NO_PROOF);
    expect(out).not.toExist();
  });

  test("that answers a workflow task of the owner's run cannot give it another plan", async () => {
    const out = scratch();
    const earlier = await server.detach(planFile([forward('a')]), '--out', out);
    await handleOf(earlier).result();
    fs.rmSync(out, { recursive: true });
    const [begun] = await attributesIn(earlier, 'markerRecorded');

    const runtime = randomUUID();
    const packet = { packetId: runtime, plan: 'qc', config: { path: synthetic('layered') }, mode: 'queued', runtime };
    const run = (await mtflow(['dispatch'], { env: server.env, input: JSON.stringify(packet) })).json;
    const { taskToken } = await poll('pollWorkflowTaskQueue', runtime);
    const answer = { namespace, taskToken, commands: [marking(begun)] };
    await service().respondWorkflowTaskCompleted(answer);
    await handleOf(run).signal('continue');
    await server.mtflow('worker', '--task-queue', runtime, '--root', '/', '--until-idle', '--idle-seconds', '2');
    expect(await failureOf(handleOf(run).result())).toMatch(/does not have the owner's key/);
    expect(out).not.toExist();
  });

  test.each(['a result', 'a failure that holds a result', "another step's real result"])(
    'that answers a step with %s fails it, and no resume reuses that',
    async (kind) => {
      const out = scratch();
      const taskQueue = randomUUID();
      const run = await server.detach(planFile([forward('a'), forward('b', { taskQueue })]), '--out', out);
      const { taskToken } = await poll('pollActivityTaskQueue', taskQueue);

      const [{ result: real }] = await attributesIn(run, 'activityTaskCompleted');
      const reply = defaultPayloadConverter.fromPayload(real.payloads[0]);
      const record = { ...reply.record, step: 'b', result: { ...reply.record.result, summary: 'Forged.' } };
      if (kind.startsWith('a failure')) {
        const applicationFailureInfo = { type: 'StepFailed', nonRetryable: true, details: payloadsOf(record.result) };
        await service().respondActivityTaskFailed({ namespace, taskToken, failure: { applicationFailureInfo } });
      } else {
        const result = kind === 'a result' ? payloadsOf({ ...reply, record }) : real;
        await service().respondActivityTaskCompleted({ namespace, taskToken, result });
      }
      expect(await failureOf(handleOf(run).result())).toMatch(/does not have the owner's key/);

      const resumed = await server.mtflow(
        'run',
        planFile([forward('a'), forward('b')]),
        '--out',
        out,
        '--resume',
        '--json',
      );
      expect(resumed.json.data).toMatchObject({ a: { reused: true }, b: { reused: false } });
    },
  );

  test("cannot have the owner's command attach to its run", async () => {
    const args = ['run', planFile([forward('a')]), '--out', scratch(), '--json'];
    const { workflowId } = (await server.mtflow(...args)).json;
    const [start] = await attributesIn({ workflowId }, 'workflowExecutionStarted');
    const { memo } = await handleOf({ workflowId }).describe();
    await strangersRun([], { workflowId, memo, args: [defaultPayloadConverter.fromPayload(start.input.payloads[0])] });
    const { json, stderr } = await server.mtflow(...args);
    expect(stderr).toContain('not started by your mtflow command');
    expect(json.status).toBe('success');
  });

  test("cannot have the owner's command write to a folder that its run's memo names", async () => {
    const owners = await server.detach(planFile([forward('a')]), '--out', scratch());
    const result = await handleOf(owners).result();
    const [begun] = await attributesIn(owners, 'markerRecorded');
    const target = scratch();
    const memo = { downloads: true, outputDir: target, checkpointDir: target };
    const { workflowId } = await strangersRun([marking(begun), completing(result)], { memo });
    expect((await server.mtflow('result', workflowId)).code).toBe(0);
    expect(filesIn(target)).toEqual([]);
  });
});

describe('mtflow up', () => {
  test('says what it opens, serves plain JSON within its roots, and opens nothing once it has been killed', async () => {
    const root = scratch();
    const survey = path.join(root, 'survey');
    fs.cpSync(synthetic('layered'), survey, { recursive: true });
    await server.whileUp(['--root', root], async (up) => {
      expect(up.seen.stdout).toMatch(/Open to +every user of this computer/);
      expect((await startKeyless(qc(path.join(root, 'out'), survey))).error).toBeNull();
      expect(await failureOf(startKeyless(qc(path.join(root, 'other'))))).toMatch(/outside the worker's roots/);
      // That queue's worker has wider roots.
      expect(await failureOf(startKeyless(qc(scratch()), { taskQueue: 'extra' }))).toMatch(NO_PROOF);
      up.child.kill('SIGKILL');
      await up.done;
      expect(await failureOf(startKeyless(qc(path.join(root, 'late'), survey)))).toMatch(NO_PROOF);
    });
  });

  test("with no --root opens its working folder alone, and the owner's own runs go on anywhere", async () => {
    const folder = scratch();
    fs.cpSync(synthetic('layered'), path.join(folder, 'survey'), { recursive: true });
    async function tryEach(up) {
      expect(up.seen.stdout).toContain(folder);
      expect((await startKeyless(qc('out', 'survey'))).error).toBeNull();
      expect(await failureOf(startKeyless(qc(path.join(folder, 'read'))))).toMatch(/outside the worker's roots/);
      const elsewhere = scratch();
      expect(await failureOf(startKeyless(qc(elsewhere, 'survey')))).toMatch(/outside the worker's roots/);
      expect(filesIn(elsewhere)).toEqual([]);
      expect((await server.mtflow('run', 'qc', synthetic('layered'), '--out', elsewhere)).code).toBe(0);
    }
    await server.whileUp([], tryEach, folder);
  });

  testLong('takes plain messages for good, but inputs that they set are used only while it runs', async () => {
    const root = scratch();
    const [steered, changed] = await server.whileUp(['--root', root], async () => {
      const runs = await Promise.all(['one', 'two'].map((name) => waitingRun(path.join(root, name))));
      await handleOf(runs[0]).signal('note', 'from the Web UI');
      await handleOf(runs[0]).executeUpdate('approve');
      await handleOf(runs[1]).executeUpdate('approve', { args: [{ set: { resistivities: [20] } }] });
      await Promise.all(runs.map((run) => untilWaitingAt(run, 'b')));
      return runs;
    });
    await server.replaceWorker();
    expect((await statusOf(steered)).notes).toEqual(['from the Web UI']);
    await Promise.all([steered, changed].map(({ workflowId }) => server.mtflow('approve', workflowId)));
    expect((await handleOf(steered).result()).status).toBe('success');
    expect(await failureOf(handleOf(changed).result())).toMatch(NO_PROOF);
  });

  testLong(
    "opens neither the key nor a command's private queue, whose closures still see earlier results",
    async () => {
      const script = path.join(scratch(), 'plan.mjs');
      fs.writeFileSync(
        script,
        `import { AgentCoordinator, ForwardModelAgent } from ${JSON.stringify(require.resolve('mtflow').replace(/js$/, 'mjs'))};
       const inputFn = (results) => ({ resistivities: [results.a.summary.length] });
       export default new AgentCoordinator('private')
         .addStep('a', new ForwardModelAgent(), { input: { resistivities: [10] }, approval: true })
         .addStep('b', new ForwardModelAgent(), { inputFn });`,
      );
      await server.whileUp([], async () => {
        const key = path.join(server.home, 'host/key');
        expect(await failureOf(startKeyless(qc(scratch(), key)))).toMatch(/holds mtflow's key/);

        const running = server.mtflow('run', script, '--out', scratch(), '--id', 'private', '--json');
        await server.untilStatus('private', ({ waiting }) => waiting.length === 1);
        const handle = handleOf({ workflowId: 'private' });
        const { taskQueue } = await handle.describe();
        expect(await failureOf(startKeyless(qc(scratch()), { taskQueue }))).toMatch(NO_PROOF);
        await handle.executeUpdate('approve');
        expect((await running).json.data.b.status).toBe('success');
      });
    },
  );
});

describe('a web page', () => {
  const post = (origin) =>
    fetch(`${origin}/api/v1/namespaces/default/workflows/from-a-page`, {
      method: 'POST',
      headers: { origin: 'https://example.invalid', 'content-type': 'text/plain' },
      body: JSON.stringify({ workflowType: { name: 'coordinate' }, taskQueue: { name: 'mtflow' } }),
    });

  test("can start nothing through the HTTP API or the Web UI's port", async () => {
    const { clusters } = await server.stranger.connection.operatorService.listClusters({});
    const refusal = await post(`http://${clusters[0].httpAddress}`);
    expect([refusal.status, await refusal.text()]).toEqual([403, expect.stringMatching(/host not allowed/i)]);
    const { uiPort } = JSON.parse(fs.readFileSync(path.join(server.home, 'host/running.json'), 'utf8'));
    expect(await (await post(`http://127.0.0.1:${uiPort}`)).text()).toMatch(/csrf/i);
    await expect(handleOf({ workflowId: 'from-a-page' }).describe()).rejects.toThrow(/not found/);
  });
});

test('the supervisor hangs up on a greeting with the wrong token, and on one that never ends', async () => {
  for (const greeting of ['{"token":"guessed"}\n', 'x'.repeat(2_000_000)]) {
    const socket = connect(liveLock(server.home).port, '127.0.0.1').on('error', () => null);
    socket.resume().write(greeting);
    await until(() => socket.closed);
    expect(socket.bytesRead).toBe(0);
  }
});

test('no other user can read what is in the home, and the key is not in history', async () => {
  const names = fs.readdirSync(server.home);
  expect(names).toEqual(expect.arrayContaining(['host', 'store', 'temporal.db']));
  expect(names.filter((name) => fs.statSync(path.join(server.home, name)).mode & 0o077)).toEqual([]);
  const key = fs.readFileSync(path.join(server.home, 'host/key'), 'utf8');
  const database = names.filter((name) => name.startsWith('temporal.db'));
  expect(database.filter((name) => fs.readFileSync(path.join(server.home, name)).includes(key))).toEqual([]);
});
