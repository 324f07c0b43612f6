// Records workflow histories for the replay test, as test/fixtures/histories/LABEL-*.json.   node scripts/record-histories.mjs LABEL
import { Client, Connection } from '@temporalio/client';
import { historyToJSON } from '@temporalio/common/lib/proto-utils.js';
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import path from 'node:path';
import { hostOf, mtflow, ROOT, scratch, startMtflow, until } from '../test/support/drive.cjs';

const label = process.argv[2];
if (!label) throw new Error('Give a label, such as the version.');
const cwd = scratch();
const options = { cwd, env: { MTFLOW_HOME: scratch(), ANTHROPIC_API_KEY: '' } };
cpSync(path.join(ROOT, 'test/fixtures/synthetic/layered'), path.join(cwd, 'edi'), { recursive: true });
const up = startMtflow(['up'], options);
await until(() => up.seen.stdout);
const connection = await Connection.connect({ address: hostOf(options.env.MTFLOW_HOME).address });

/** Takes this machine's name and folders out of a history, inside its payloads too. */
function anonymous(json) {
  const clean = (text) =>
    text.replaceAll(cwd, '/data').replaceAll(ROOT, '/mtflow').replaceAll(`@${hostname()}`, '@host');
  return clean(json).replace(/(?<="data": ")[^"]+/g, (data) =>
    Buffer.from(clean(Buffer.from(data, 'base64').toString('latin1')), 'latin1').toString('base64'),
  );
}

async function record(name, args, meanwhile = async () => undefined) {
  const id = `${label}-${name}`;
  const { done } = startMtflow([...args, '--id', id], options);
  await meanwhile(id);
  await done;
  const history = await new Client({ connection }).workflow.getHandle(id).fetchHistory();
  writeFileSync(
    path.join(ROOT, 'test/fixtures/histories', `${id}.json`),
    `${JSON.stringify(JSON.parse(anonymous(historyToJSON(history))))}\n`,
    { flag: 'wx' },
  );
}

async function approveThenRefuse(id) {
  for (const reply of [['--set', 'exclude=L03'], ['--refuse']])
    await until(async () => (await mtflow(['approve', id, ...reply], options)).code === 0);
}

mkdirSync(path.join(ROOT, 'test/fixtures/histories'), { recursive: true });
try {
  await record('qc', ['run', 'qc', 'edi', '--out', 'qc']);
  await record('resume', ['run', 'qc', 'edi', '--out', 'qc', '--resume', '--set', 'static_shift.method=ama']);
  await record('occam2d', ['run', 'occam2d', 'edi', '--out', 'occam2d']);
  await record('failure', ['run', 'qc', 'absent', '--out', 'failure']);
  await record('approval', ['run', 'qc', 'edi', '--out', 'approval', '--approve'], approveThenRefuse);
  await record('batch', ['batch', 'qc', 'edi', 'absent', '--out', 'batch']);
  await record('assistant', ['ask', '--agent', 'QC ./edi', '--out', 'assistant']);
} finally {
  await connection.close();
  up.child.kill('SIGINT');
}
