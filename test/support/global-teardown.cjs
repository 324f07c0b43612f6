const { once } = require('node:events');
const { rmSync } = require('node:fs');

module.exports = async () => {
  globalThis.sharedServer.kill('SIGINT');
  await once(globalThis.sharedServer, 'exit');
  rmSync(process.env.TEST_ROOT, { recursive: true, force: true, maxRetries: 3 });
};
