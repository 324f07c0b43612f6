/** One round of the fault test: kill something at a seeded moment, run the same command, and look at what is left. */
const { Client, Connection } = require('@temporalio/client');
const assert = require('node:assert/strict');
const { createHash } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const {
  hostOf,
  isAlive,
  mtflow,
  resultHashes,
  ROOT,
  scratch,
  seeded,
  sleep,
  startMtflow,
  until,
} = require('./drive.cjs');
const { SMALL_ARRAY } = require('./volume-earths.cjs');

const VICTIMS = [['worker'], ['server'], ['cli'], ['cli', 'worker', 'server', 'supervisor']];
const PROFILE = path.join(ROOT, 'examples/profile');
const STATIONS_A_LINE = 8;
const SMALL_INVERSION = ['--set', 'decimate.nPerDecade=2', '--set', 'invert.maxIterations=6'];

/** A folder with the example's first, second or third few stations. */
function shortLine(index) {
  const folder = path.join(scratch(), `line-${index}`);
  fs.mkdirSync(folder);
  const stations = fs.readdirSync(PROFILE).filter((file) => file.endsWith('.edi'));
  for (const file of stations.slice(index * STATIONS_A_LINE, (index + 1) * STATIONS_A_LINE))
    fs.copyFileSync(path.join(PROFILE, file), path.join(folder, file));
  return folder;
}

function volumePlan() {
  const file = path.join(scratch(), 'volume.json');
  const sites = '${{ steps.design.data.sites }}';
  const steps = [
    { name: 'design', agent: 'Forward3DAgent', input: SMALL_ARRAY },
    { name: 'invert', agent: 'Invert3DAgent', input: { sites, cellsPerSpacing: 2, maxIterations: 3 } },
  ];
  fs.writeFileSync(file, JSON.stringify({ name: 'volume', steps }));
  return file;
}

/** A job on this queue is served by two workers of its own. */
const OWN_QUEUE = 'spread';

/** Each gives a command without its output folder. */
const JOBS = {
  deck: () => ['run', 'occam2d', PROFILE],
  inversion: () => ['run', 'invert2d', shortLine(0), ...SMALL_INVERSION],
  sweep: () => ['sweep', 'invert2d', shortLine(0), ...SMALL_INVERSION, '--vary', 'invert.horizontalWeight=1,4'],
  ensemble: () => ['sweep', 'invert2d', shortLine(1), ...SMALL_INVERSION, '--ensemble', '3'],
  batch: () => ['batch', 'qc', shortLine(0), shortLine(1), shortLine(2), '--concurrency', '2'],
  volume: () => ['run', volumePlan(), '--task-queue', OWN_QUEUE],
  sampling: () => ['run', 'basement', shortLine(0), '--set', 'bayes1d.maxRounds=1'],
  assistant: () => ['ask', '--agent', `Prepare Occam2D inputs from ${shortLine(2)}`, '--yes'],
};

const decode = (payloads) => JSON.parse(Buffer.from(payloads.payloads[0].data).toString());

/** The steps that were computed and recorded in a run, the earlier runs of its id, and the children of all those. */
async function stepsComputedIn(client, run) {
  const { events } = await client.workflow.getHandle(run.workflowId, run.runId).fetchHistory();
  const steps = [];
  for (const event of events) {
    const completed = event.activityTaskCompletedEventAttributes;
    const reply = completed && decode(completed.result);
    if (reply?.decision?.action === 'run') steps.push(reply.record.step);

    const child = event.childWorkflowExecutionStartedEventAttributes?.workflowExecution;
    if (!child) continue;
    const folder = child.workflowId.slice(run.workflowId.length + 1);
    for (const step of await stepsComputedIn(client, child)) steps.push(`${folder}/${step}`);
  }
  const { previousRun } = decode(events[0].workflowExecutionStartedEventAttributes.input);
  if (previousRun) steps.push(...(await stepsComputedIn(client, previousRun)));
  return steps;
}

async function stepsComputed(home, workflowId) {
  const connection = await Connection.connect({ address: hostOf(home).address });
  try {
    return (await stepsComputedIn(new Client({ connection }), { workflowId })).sort();
  } finally {
    await connection.close();
  }
}

/** The server lingers, so that its histories can be read once the command has ended. */
const settingsFor = (home) => ({ env: { MTFLOW_HOME: home, MTFLOW_LINGER: '6' } });
const pidsOf = ({ supervisor, server, worker }) => [supervisor, server, worker];

const startWorker = (home) =>
  startMtflow(['worker', '--task-queue', OWN_QUEUE, '--root', path.dirname(home)], settingsFor(home));

const workersFor = (command, home) => (command.includes(OWN_QUEUE) ? [startWorker(home), startWorker(home)] : []);

async function stopAll(workers) {
  for (const { child } of workers) child.kill('SIGKILL');
  await Promise.all(workers.map(({ done }) => done));
}

/** An undisturbed run of a job: its files and steps, and how long it takes from a cold start. */
async function reference(job) {
  const [home, out] = [scratch(), scratch()];
  const command = [...JOBS[job](), '--json'];
  const started = Date.now();
  const workers = workersFor(command, home);
  const { code, json, stderr } = await mtflow([...command, '--out', out], settingsFor(home));
  const coldMs = Date.now() - started;
  await stopAll(workers);
  assert.equal(code, 0, stderr);
  const steps = await stepsComputed(home, json.workflowId);
  assert.ok(steps.length > 0, 'No step was found in the history.');
  return { job, command, status: json.status, hashes: resultHashes(out), steps, coldMs };
}

/** Gives what was killed, whether that hit a run in progress, and how long after it the result came. */
async function round(seed, { job, command, status, hashes, steps, coldMs }) {
  const [home, out] = [scratch(), scratch()];
  const victims = VICTIMS[seed % VICTIMS.length];
  const args = [...command, '--out', out];
  const workers = workersFor(command, home);
  const first = startMtflow(args, settingsFor(home));
  const random = seeded(seed);
  await sleep(random() * coldMs);
  await until(() => hostOf(home).worker);
  const pids = { ...hostOf(home), cli: first.child.pid };
  const hit = !first.seen.stdout;
  for (const victim of victims) if (isAlive(pids[victim])) process.kill(pids[victim], 'SIGKILL');
  const killedAt = Date.now();
  if (victims.includes('worker') && workers.length > 0) {
    const killed = victims.length > 1 ? workers.splice(0) : workers.splice(Math.floor(random() * workers.length), 1);
    await stopAll(killed);
    workers.push(...killed.map(() => startWorker(home)));
  }
  for (const [file, hash] of Object.entries(hashes)) {
    const visible = path.join(out, file);
    if (fs.existsSync(visible))
      assert.equal(
        createHash('sha256').update(fs.readFileSync(visible)).digest('hex'),
        hash,
        `${file} was seen half written`,
      );
  }

  const survived = await first.done;
  const final = survived.json ? survived : await mtflow(args, settingsFor(home));
  const recoveryMs = Date.now() - killedAt;
  await stopAll(workers);
  assert.equal(final.json?.status, status, final.stderr);
  // Where the kill came after the result, nothing else has started the server again.
  assert.equal((await mtflow(['list'], settingsFor(home))).code, 0);
  assert.deepEqual(await stepsComputed(home, final.json.workflowId), steps);
  assert.deepEqual(resultHashes(out), hashes);
  const everyPid = [pids, hostOf(home)].flatMap(pidsOf);
  await until(() => !everyPid.some(isAlive), 30_000);
  for (const folder of [home, out]) fs.rmSync(folder, { recursive: true });
  return { job, victims: victims.join('+'), hit, recoveryMs };
}

/** The victims change with each seed, and the job once they have all had their turn. */
const jobOf = (seed) => Object.keys(JOBS)[Math.floor(seed / VICTIMS.length) % Object.keys(JOBS).length];

module.exports = { JOBS, VICTIMS, jobOf, reference, round };
