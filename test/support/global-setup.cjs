const { spawn } = require('node:child_process');
const path = require('node:path');
const isolate = require('./isolate.cjs');

/** Starts the one real Temporal server that most tests share. */
module.exports = async () => {
  isolate();
  const up = spawn(process.execPath, [path.join(__dirname, '../../bin/mtflow.mjs'), 'up'], {
    // Tests start runs with no proof on files anywhere.
    cwd: path.parse(__dirname).root,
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
