const { spawn } = require('node:child_process');
const { mkdtempSync, realpathSync } = require('node:fs');
const { tmpdir } = require('node:os');
const path = require('node:path');

/** Starts the one real Temporal server that most tests share, and keeps every real service out of their reach. */
module.exports = async () => {
  const root = realpathSync(mkdtempSync(path.join(tmpdir(), 'mtflow-test-')));
  for (const solver of ['OCCAM2D', 'MODEM']) process.env[`REAL_${solver}`] = process.env[`MTFLOW_${solver}`] ?? '';
  for (const name of Object.keys(process.env))
    if (/^(ANTHROPIC_|AWS_|TEMPORAL_|MTFLOW_(?!TEMPORAL$))/.test(name)) delete process.env[name];
  Object.assign(process.env, {
    TEST_ROOT: root,
    TMPDIR: root,
    MTFLOW_HOME: path.join(root, 'home'),
    MTFLOW_LINGER: '0',
    TEMPORAL_CONFIG_FILE: path.join(root, 'none.toml'),
    ANTHROPIC_BASE_URL: 'http://127.0.0.1:1',
    AWS_ENDPOINT_URL: 'http://127.0.0.1:1',
    AWS_ACCESS_KEY_ID: 'dummy',
    AWS_SECRET_ACCESS_KEY: 'dummy',
    AWS_EC2_METADATA_DISABLED: 'true',
  });
  const up = spawn(process.execPath, [path.join(__dirname, '../../bin/mtflow.mjs'), 'up'], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  globalThis.sharedServer = up;
  const banner = await new Promise((resolve, reject) => {
    up.stdout.once('data', (text) => resolve(String(text)));
    up.once('exit', () => reject(new Error('mtflow up did not start.')));
  });
  process.env.TEST_UI = /Web UI\s+(\S+)/.exec(banner)[1];
  process.env.TEST_ADDRESS = /Temporal\s+([\d.:]+)/.exec(banner)[1];
};
