/** Drives the built command as a user does. The tests and the benchmarks share it. */
const { spawn } = require('node:child_process');
const { createHash } = require('node:crypto');
const fs = require('node:fs');
const { tmpdir } = require('node:os');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');

const ROOT = path.resolve(__dirname, '../..');
const BIN = path.join(ROOT, 'bin/mtflow.mjs');

const scratch = () => fs.realpathSync(fs.mkdtempSync(path.join(process.env.TEST_ROOT ?? tmpdir(), 'mtflow-')));

/** Starts a program. `done` gives its exit code and output, and stdout as `json` if it is that. */
function start(command, args, { env, cwd = ROOT, input } = {}) {
  const child = spawn(command, args, { cwd, env: { ...process.env, ...env } });
  const seen = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (text) => (seen[name] += text));
  child.stdin.on('error', () => null).end(input);
  const done = new Promise((resolve, reject) => {
    child.on('error', reject).on('close', (code) =>
      resolve({
        code,
        ...seen,
        get json() {
          return /^[[{].*[\]}]\s*$/s.test(seen.stdout) ? JSON.parse(seen.stdout) : undefined;
        },
      }),
    );
  });
  return { child, seen, done };
}

const startMtflow = (args, options) => start(process.execPath, [BIN, ...args], options);
const mtflow = (args, options) => startMtflow(args, options).done;

/** Polls until `check` gives something true, and gives that. */
async function until(check, patienceMs = 90_000) {
  for (const deadline = Date.now() + patienceMs; Date.now() < deadline; await sleep(50)) {
    const value = await check();
    if (value) return value;
  }
  throw new Error(`Gave up waiting for ${check}`);
}

const filesIn = (folder) =>
  (fs.existsSync(folder) ? fs.readdirSync(folder, { recursive: true }) : [])
    .filter((file) => fs.statSync(path.join(folder, file)).isFile())
    .sort();

/** The hash of every result file. Records, reports and a batch's summary hold times and ids, and are left out. */
function resultHashes(folder) {
  const results = filesIn(folder).filter((file) => !/(^|[\\/])(checkpoints|report|summary|\.mtflow)[\\/]/.test(file));
  return Object.fromEntries(
    results.map((file) => [
      file,
      createHash('sha256')
        .update(fs.readFileSync(path.join(folder, file)))
        .digest('hex'),
    ]),
  );
}

function isAlive(pid) {
  try {
    process.kill(pid, 0);
    return !(process.platform === 'linux' && / Z /.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8')));
  } catch {
    return false;
  }
}

/** The process ids of a home's supervisor, server and worker, as the supervisor recorded them. */
function hostOf(home) {
  const file = path.join(home, 'host/running.json');
  const { supervisor, server, worker, port } = fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : {};
  return { supervisor: supervisor?.pid, server: server?.pid, worker: worker?.pid, address: `127.0.0.1:${port}` };
}

/** Mulberry32: uniform numbers in [0, 1) from a seed. */
function seeded(seed) {
  return () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let t = Math.imul(seed ^ (seed >>> 15), 1 | seed);
    t = (t + Math.imul(t ^ (t >>> 7), 61 | t)) ^ t;
    return ((t ^ (t >>> 14)) >>> 0) / 2 ** 32;
  };
}

module.exports = {
  ROOT,
  BIN,
  scratch,
  start,
  startMtflow,
  mtflow,
  until,
  filesIn,
  resultHashes,
  isAlive,
  hostOf,
  seeded,
  sleep,
};
