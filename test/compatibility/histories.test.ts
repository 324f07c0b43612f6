import { DefaultLogger, NativeConnection, Runtime, Worker } from '@temporalio/worker';
import { readSurvey, runPlan } from 'mtflow';
import { cpSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { createActivities } from '../../activities';
import { WORKFLOW_TYPES } from '../../src/plan/protocol/workflow-types';
import { Store } from '../../src/store/artifacts/store';
import { fixture, readJson, synthetic } from '../support/data';
import { filesIn, ROOT, scratch } from '../support/drive.cjs';
import { RECORDED_FOLDER, RELEASES } from '../support/releases.cjs';
import { withClient } from '../support/temporal';

// scripts/release/record.mjs adds to these. One that is on main is never changed: users have its like.
const HISTORIES = readdirSync(fixture('histories')).map((name) => ({
  workflowId: path.parse(name).name,
  history: readJson(fixture('histories', name)),
}));
const EVENTS = HISTORIES.flatMap(({ history }) => history.events);

const textOf = ({ data }) => Buffer.from(data, 'base64').toString();
const attributes = (events, kind) => events.map((event) => event[`${kind}EventAttributes`]).filter(Boolean);
const distinct = (names) => [...new Set(names)].sort();

beforeAll(() => Runtime.install({ logger: new DefaultLogger('ERROR') }));

test('every recorded history replays on the present workflow code', async () => {
  const workflowBundle = { codePath: path.join(ROOT, 'dist/workflow-bundle.js') };
  const errors = {};
  for await (const { workflowId, error } of Worker.runReplayHistories({ workflowBundle }, HISTORIES)) {
    errors[workflowId] = error?.message ?? null;
  }
  expect(errors).toEqual(Object.fromEntries(HISTORIES.map(({ workflowId }) => [workflowId, null])));
});

test('between them the histories hold every workflow type, signal and update, and each way of ending', () => {
  const types = attributes(EVENTS, 'workflowExecutionStarted').map(({ workflowType }) => workflowType.name);
  const signals = attributes(EVENTS, 'workflowExecutionSignaled').map(({ signalName }) => signalName);
  const updates = attributes(EVENTS, 'workflowExecutionUpdateAccepted').map(
    (update) => update.acceptedRequest.input.name,
  );
  expect(distinct(types)).toEqual(distinct(WORKFLOW_TYPES));
  expect(distinct(signals)).toEqual(['continue', 'laneOpened', 'note', 'pause', 'progress', 'round']);
  expect(distinct(updates)).toEqual(['amend', 'answer', 'approve']);
  expect(distinct(EVENTS.map(({ eventType }) => eventType.replace('EVENT_TYPE_', '')))).toEqual(
    expect.arrayContaining([
      'ACTIVITY_TASK_CANCELED',
      'ACTIVITY_TASK_TIMED_OUT',
      'CHILD_WORKFLOW_EXECUTION_CANCELED',
      'WORKFLOW_EXECUTION_CANCELED',
      'WORKFLOW_EXECUTION_FAILED',
    ]),
  );
});

test('a worker has every activity that a history names', () => {
  const remote = attributes(EVENTS, 'activityTaskScheduled').map(({ activityType }) => activityType.name);
  const local = attributes(EVENTS, 'markerRecorded')
    .filter(({ markerName }) => markerName === 'core_local_activity')
    .map(({ details }) => JSON.parse(textOf(details.data.payloads[0])).activity_type);
  const recorded = distinct([...remote, ...local]);
  expect(recorded).toContain('mapInput');
  expect(Object.keys(createActivities({}))).toEqual(expect.arrayContaining(recorded));
});

test.each(Object.keys(RELEASES))(
  'a step that %s had scheduled is carried out by the present worker',
  async (release) => {
    const folder = scratch();
    cpSync(synthetic('layered'), path.join(folder, 'edi'), { recursive: true });
    const [{ activityType, input }] = attributes(
      readJson(fixture('histories', `${release}-qc.json`)).events,
      'activityTaskScheduled',
    );
    const args = input.payloads.map((payload) =>
      JSON.parse(textOf(payload).replaceAll(`"${RECORDED_FOLDER}`, `"${folder}`)),
    );

    const connection = await NativeConnection.connect({ address: process.env.TEST_ADDRESS });
    const workflowsPath = path.join(ROOT, 'test/support/relay-workflow.cjs');
    const worker = await Worker.create({ connection, taskQueue: 'relay', workflowsPath });
    const options = { taskQueue: 'relay', workflowId: `relay-${release}`, args: [activityType.name, args] };
    const reply = await worker.runUntil(withClient((client) => client.workflow.execute('relay', options)));
    await connection.close();

    expect(reply).toMatchObject({ kind: 'done', record: { step: 'load', result: { data: { nStations: 3 } } } });
    expect(filesIn(args[0].settings.checkpointDir)).toEqual(['load.json']);
  },
);

test('a plan or an artifact of a newer format is refused', async () => {
  await expect(runPlan({ version: 2, name: 'later', steps: [] }, {})).rejects.toThrow(/format version 2/);
  const store = await Store.open();
  await expect(readSurvey(await store.put('{"formatVersion":2}\n', 'survey'))).rejects.toThrow(/format version 2/);
});
