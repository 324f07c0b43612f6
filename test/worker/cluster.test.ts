import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { connect } from 'node:net';
import path from 'node:path';
import { createServer } from 'node:tls';
import { describeIf, fileWith, onPath, synthetic, testInTurn, testLong } from '../support/data';
import { filesIn, mtflow, scratch, start } from '../support/drive.cjs';
import { freePort, processes } from '../support/services';
import { withClient } from '../support/temporal';
import { forward, planFile, ranIn } from '../support/toys';

const { bareServer, worker } = processes();
const PLUGIN = path.join(__dirname, '../support/plugin.mjs');
const env = { MTFLOW_STORE: scratch() };

beforeAll(async () => {
  env.TEMPORAL_ADDRESS = await bareServer();
});

test('with a configured server and no worker, a command serves its own run and starts no server', async () => {
  const home = scratch();
  const { code, stderr } = await mtflow(['run', 'qc', synthetic('layered'), '--out', scratch()], {
    env: { ...env, MTFLOW_HOME: home },
  });
  expect(code).toBe(0);
  expect(stderr).toContain('serves its own run');
  expect(path.join(home, 'host')).not.toExist();
});

testLong('a run waits with no worker, and is finished by short-lived ones that each stop cleanly', async () => {
  const log = fileWith('log', '');
  const out = scratch();
  const steps = Array.from({ length: 8 }, (_, i) => ({ name: `s${i}`, agent: 'SlowAgent', input: { log, ms: 700 } }));
  const { workflowId } = (
    await mtflow(['run', planFile(steps), '--out', out, '--detach', '--json', '--task-queue', 'brief'], { env })
  ).json;
  const state = async () =>
    (await mtflow(['list', '--json'], { env })).json.find((run) => run.workflowId === workflowId).state;
  expect((await mtflow(['status', workflowId, '--json'], { env })).json.state).toBe('queued');

  const options = JSON.stringify({ taskQueue: 'brief', roots: [out], plugins: [PLUGIN], marginMs: 4000, idleMs: 3000 });
  const script = `require('mtflow/serverless').createHandler(${options})({}, { getRemainingTimeInMillis: () => 8000 }).then((r) => console.log(JSON.stringify(r)))`;
  const invocations = [];
  while ((await state()) === 'running' && invocations.length < 20)
    invocations.push(await start(process.execPath, ['-e', script], { env }).done);
  expect(await state()).toBe('success');
  expect(invocations.length).toBeGreaterThan(1);
  expect(invocations.filter(({ code }) => code !== 0).map(({ stderr }) => stderr)).toEqual([]);
  expect(invocations[0].json.stopped).toBe('deadline');
  expect(fs.readFileSync(log, 'utf8').trim().split('\n')).toHaveLength(8);
  expect(
    (await mtflow(['worker', '--until-idle', '--idle-seconds', '0.5', '--task-queue', 'brief'], { env })).code,
  ).toBe(0);
});

describe("a worker's guards", () => {
  const root = scratch();
  const outside = scratch();
  const load = (given, more) => [{ name: 'load', agent: 'MTLoaderAgent', input: { path: given, ...more } }];
  let running, metrics;

  beforeAll(async () => {
    for (const folder of [path.join(root, 'edi'), path.join(outside, 'edi')])
      fs.cpSync(synthetic('layered'), folder, { recursive: true });
    for (const folder of ['linked', 'trap']) fs.mkdirSync(path.join(root, folder));
    fs.symlinkSync(outside, path.join(root, 'door'));
    fs.symlinkSync(path.join(outside, 'edi/L01.edi'), path.join(root, 'linked/a.edi'));
    fs.symlinkSync(outside, path.join(root, 'trap/a'));
    metrics = await freePort();
    running = await worker(env, [
      '--root',
      root,
      '--task-queue',
      'guarded',
      '--plugin',
      PLUGIN,
      '--metrics',
      `${metrics}`,
    ]);
  });

  const submit = (steps, outputDir = `out-${Math.random()}`, more = {}) =>
    withClient(
      (client) =>
        client.workflow.execute('coordinate', {
          workflowId: `g${Math.random()}`,
          taskQueue: 'guarded',
          args: [{ plan: { name: 'g', steps }, config: { outputDir }, ...more }],
        }),
      env.TEMPORAL_ADDRESS,
    ).catch((error) => ({ error: error.cause.message }));

  test('let a plan work inside the roots, with JSON logs and metrics', async () => {
    expect((await submit(load('edi'))).status).toBe('success');
    expect(await (await fetch(`http://127.0.0.1:${metrics}/metrics`)).text()).toContain('temporal_workflow_completed');
    const lines = running.seen.stderr.trim().split('\n');
    expect(lines.map((line) => JSON.parse(line)).filter(({ level }) => level !== 'INFO')).toEqual([]);
  });

  test.each([
    ['reading by ..', [load(`../${path.basename(outside)}/edi`)], /outside the worker's roots/],
    ['reading by an absolute path', [load(path.join(outside, 'edi'))], /outside the worker's roots/],
    ['reading through a linked folder', [load('door/edi')], /outside the worker's roots/],
    ['reading a linked file', [load('linked')], /outside the worker's roots/],
    ['reading by a pattern', [load('{../*,none}/edi/*.edi')], /leaves its folder/],
    [
      'reading a table',
      [load('edi', { coordinates: path.join(outside, 'edi/truth.json') })],
      /outside the worker's roots/,
    ],
    [
      'reading from another base',
      [load('edi'), path.join(root, 'based'), { baseDir: outside }],
      /outside the worker's roots/,
    ],
    ['writing by ..', [[forward('a')], `../${path.basename(outside)}`], /outside the worker's roots/],
    ['writing through a link', [[forward('a')], 'door/out'], /outside the worker's roots/],
    ['writing through a link inside the output folder', [[forward('a')], 'trap'], /leads outside/],
    [
      'writing records elsewhere',
      [[forward('a')], 'records', { checkpointDir: outside }],
      /outside the worker's roots/,
    ],
    ['writing by a step name', [[forward('../a')]], /snake_case/],
    [
      'writing by a file name',
      [[{ name: 'a', agent: 'WritingAgent', input: { name: '../../x' } }]],
      /cannot be the name/,
    ],
    ['naming a module', [[{ name: 'a', agent: PLUGIN }]], /no agent/],
    [
      'naming an executable',
      [[{ name: 'a', agent: 'SolverAgent', input: { executable: '/bin/true' } }]],
      /unknown key 'executable'/,
    ],
    ['reaching a bucket', [load('s3://other/edi')], /outside the S3 locations/],
    ['reaching an endpoint', [load('http://127.0.0.1:1/edi')], /is a URL/],
  ])('refuse %s', async (_, args, message) => {
    const before = filesIn(outside);
    expect((await submit(...args)).error).toMatch(message);
    expect(filesIn(outside)).toEqual(before);
  });
});

describeIf(onPath('openssl'))('TLS (needs openssl)', () => {
  testLong(
    'a profile with a certificate authority lets client and worker in, and an untrusted server is refused',
    async () => {
      const folder = scratch();
      const [key, cert] = ['key.pem', 'cert.pem'].map((name) => path.join(folder, name));
      const subject = [
        '-subj',
        '/CN=localhost',
        '-addext',
        'subjectAltName=DNS:localhost',
        '-addext',
        'basicConstraints=CA:FALSE',
      ];
      execFileSync(
        'openssl',
        ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-days', '1', '-keyout', key, '-out', cert, ...subject],
        { stdio: 'ignore' },
      );
      const proxy = createServer(
        { key: fs.readFileSync(key), cert: fs.readFileSync(cert), ALPNProtocols: ['h2'] },
        (outer) => {
          const inner = connect(Number(env.TEMPORAL_ADDRESS.split(':')[1]), '127.0.0.1');
          for (const [from, to] of [
            [outer, inner],
            [inner, outer],
          ])
            from.on('error', () => to.destroy()).pipe(to);
        },
      ).listen(0, '127.0.0.1');
      await once(proxy, 'listening');
      const profile = (name, tls) =>
        `[profile.${name}]\naddress = "127.0.0.1:${proxy.address().port}"\napi_key = "dummy"\n[profile.${name}.tls]\nserver_name = "localhost"\n${tls}\n`;
      const file = fileWith(
        'temporal.toml',
        profile('trusted', `server_ca_cert_path = ${JSON.stringify(cert)}`) + profile('untrusted', ''),
      );
      const run = (name) =>
        mtflow(['run', planFile([forward('a')]), '--out', scratch()], {
          env: { TEMPORAL_CONFIG_FILE: file, TEMPORAL_PROFILE: name },
        });
      const [trusted, untrusted] = await Promise.all([run('trusted'), run('untrusted')]).finally(() => proxy.close());
      expect(trusted.code).toBe(0);
      expect(untrusted.code).toBe(1);
      expect(untrusted.stderr).toContain('Cannot reach Temporal');
    },
  );
});

testInTurn(1, 2)('gc removes what no kept run needs, spares what is young, and leaves resume working', async () => {
  const options = { env: { MTFLOW_HOME: scratch(), MTFLOW_LINGER: '3' } };
  const out = scratch();
  const run = async (...more) =>
    (await mtflow(['run', 'qc', synthetic('layered'), '--out', out, '--json', '--resume', ...more], options)).json;
  const gc = async (...flags) => (await mtflow(['gc', '--json', ...flags], options)).json.removed;
  await run('--set', 'periodRange=0.01,1');
  await run();
  expect(await gc('--grace-hours', '0')).toBe(0);
  expect(await gc('--keep-days', '0')).toBe(0);
  expect(await gc('--keep-days', '0', '--grace-hours', '0', '--keep', out)).toBeGreaterThan(10);
  expect(ranIn(await run())).toEqual([]);
});
