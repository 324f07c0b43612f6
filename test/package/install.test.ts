import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { isBuiltin } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { describeIf, describeLong, folderWith, onPath, readJson, synthetic, testLong } from '../support/data';
import { ROOT, scratch, start } from '../support/drive.cjs';

jest.setTimeout(600_000);

async function run(cwd, command, ...args) {
  const result = await start(command, args, { cwd }).done;
  expect(result.code === 0 ? '' : result.stdout + result.stderr).toBe('');
  return result;
}

/** The working tree as a repository of its own, with nothing built or installed. */
function freshClone() {
  const folder = scratch();
  const files = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: ROOT })
    .toString()
    .split('\0');
  for (const file of files.filter((name) => name && fs.existsSync(path.join(ROOT, name))))
    fs.cpSync(path.join(ROOT, file), path.join(folder, file));
  for (const args of [
    ['init', '-q'],
    ['add', '.'],
    ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid', 'commit', '-qm', 'test'],
  ])
    execFileSync('git', args, { cwd: folder });
  return folder;
}

const TYPED = `import { AgentCoordinator, DataQCAgent, MTLoaderAgent, ReportAgent } from 'mtflow';
import type { Envelope } from 'mtflow/contract';
const loaded = new AgentCoordinator('typed').addStep('load', new MTLoaderAgent());
loaded.addStep('a', new DataQCAgent(), { input: ({ steps }) => ({ sites: steps.load.data.sites }) });
loaded.addStep('b', new DataQCAgent(), { input: { sites: '\${{ steps.load.data.sites }}' } });
loaded.addStep('report', new ReportAgent(), { input: ({ steps }) => ({ results: steps }) });
// @ts-expect-error
loaded.addStep('c', new DataQCAgent(), { input: ({ steps }) => ({ sites: steps.load.data.sitez }) });
// @ts-expect-error
loaded.addStep('d', new DataQCAgent(), { input: { sites: '\${{ steps.load.data.sitez }}' } });
// @ts-expect-error
loaded.addStep('e', new DataQCAgent(), { inputFn: (r) => ({ sites: r.lod.data.sites }) });
const unchained = new AgentCoordinator('loose');
unchained.addStep('load', new MTLoaderAgent());
unchained.addStep('qc', new DataQCAgent(), { inputFn: (r) => ({ sites: r.load.data.sites }), required: true });
export const stations: Promise<number> = loaded.execute({}).then((result) => result.data.load.data.nStations);
export const envelope: Envelope = { packetId: 'p', plan: 'qc', mode: 'queued' };
`;

const HALF_SPACE_PHASE = `new (require('mtflow').Forward2DAgent)()
  .execute({ earth: { layers: [{ topM: 0, resistivity: 100 }] }, offsetsM: [0], frequencies: [1] })
  .then(({ data }) => console.log(Math.round(data.response[0].phase_te[0])));
`;

async function checkInstalled(spec) {
  const use = `new MTLoaderAgent().execute({ path: ${JSON.stringify(synthetic('layered'))} }).then((r) => console.log(r.data.nStations));`;
  const project = folderWith({
    'package.json': '{ "private": true }',
    'esm.mjs': `import { MTLoaderAgent } from 'mtflow'; ${use}`,
    'cjs.cjs': `const { MTLoaderAgent } = require('mtflow'); ${use}`,
    'solver.cjs': HALF_SPACE_PHASE,
    'typed.mts': TYPED,
    'typed.cts': TYPED,
  });
  await run(project, 'npm', 'install', '--prefer-offline', spec);
  const options = { cwd: project, env: { MTFLOW_HOME: scratch() } };
  const { json } = await start(
    path.join(project, 'node_modules/.bin/mtflow'),
    ['run', 'occam2d', synthetic('profile-clean'), '--out', 'out', '--json'],
    options,
  ).done;
  expect(json.status).toBe('success');
  expect(path.join(project, 'out/occam2d/OccamStartup')).toExist();
  for (const file of ['esm.mjs', 'cjs.cjs']) expect((await run(project, process.execPath, file)).stdout).toBe('3\n');
  expect((await run(project, process.execPath, 'solver.cjs')).stdout).toBe('45\n');
  await run(
    project,
    process.execPath,
    path.join(ROOT, 'node_modules/typescript/bin/tsc'),
    '--noEmit',
    '--strict',
    '--skipLibCheck',
    '--module',
    'nodenext',
    'typed.mts',
    'typed.cts',
  );
  return fs.readdirSync(path.join(project, 'node_modules/mtflow')).filter((name) => name !== 'node_modules');
}

const SHIPPED = [
  'CHANGELOG.md',
  'LICENSE',
  'README.md',
  'bin',
  'dist',
  'docs',
  'examples',
  'package.json',
  'presets',
  'skills',
];

testLong('in a fresh clone the demo works, and the packed tarball installs and works with its types', async () => {
  const clone = freshClone();
  const { stdout } = await run(clone, 'npm', 'run', 'demo');
  expect(stdout).toContain('out/demo/report/report.html');
  expect(stdout).not.toMatch(/warning:|caution/);
  expect(fs.readFileSync(path.join(clone, 'out/demo/evaluate/bodies.csv'), 'utf8')).toMatch(/conductor/);
  await run(clone, 'npm', 'pack', '--ignore-scripts');
  expect(await checkInstalled(path.join(clone, `mtflow-${readJson(ROOT, 'package.json').version}.tgz`))).toEqual(
    SHIPPED,
  );
});

describeLong('from a git URL', () => {
  test('it installs and works with its types', async () => {
    expect(await checkInstalled(`git+${pathToFileURL(freshClone()).href}`)).toEqual(SHIPPED);
  });
});

test('the dependencies are the packages that the built code loads', () => {
  const bundles = fs.readdirSync(path.join(ROOT, 'dist')).filter((name) => /\.m?js$/.test(name));
  const code = bundles.map((name) => fs.readFileSync(path.join(ROOT, 'dist', name), 'utf8')).join();
  const imports = code.matchAll(
    /(?:\bfrom|\bimport\(?|require\(|importModule\)?\(|[uU]rl\)\()"((?:@[\w-]+\/)?[a-z][\w-]*)["/]/g,
  );
  const loaded = new Set([...imports].map(([, name]) => name).filter((name) => !isBuiltin(name)));
  // The bundled fdir tries for it, and does without.
  loaded.delete('picomatch');
  expect([...loaded].sort()).toEqual(Object.keys(readJson(ROOT, 'package.json').dependencies));
});

describeIf(onPath('docker-compose'))('docker-compose.yml (needs docker-compose)', () => {
  test('is valid, with pinned images, loopback ports and health checks', async () => {
    const { services } = (await run(ROOT, 'docker-compose', 'config', '--format', 'json')).json;
    const all = Object.values(services);
    expect(all.filter(({ image, build }) => !build && !/:\d+\.\d+/.test(image))).toEqual([]);
    expect(all.flatMap(({ ports = [] }) => ports.map((port) => port.host_ip))).toEqual([
      '127.0.0.1',
      '127.0.0.1',
      '127.0.0.1',
    ]);
    expect(
      Object.keys(services)
        .filter((name) => services[name].healthcheck)
        .sort(),
    ).toEqual(['postgres', 's3', 'temporal', 'ui']);
  });
});
