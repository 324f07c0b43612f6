// Temporal's worker is 700 files, which its process and its workflow thread would each load. The embedded worker has it
// bundled instead. The library and `mtflow worker` use the package as it is.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

export const WORKFLOW_THREAD = require.resolve('@temporalio/worker/lib/workflow/workflow-worker-thread.js');

const THREAD_IN_SDK = "require.resolve('./workflow-worker-thread')";
const THREAD_IN_DIST = "require('node:path').resolve(__filename, '../workflow-thread.js')";

const fileNamed = (end) => new RegExp(`${end.replaceAll('/', '[\\\\/]')}\\.js$`);

/** An esbuild plug-in. */
export const workerSdk = {
  name: 'worker-sdk',
  setup(bundler) {
    // The workflows were bundled by the build, so webpack is left out, and so is the debugger.
    bundler.onLoad({ filter: fileNamed('worker/lib/(workflow/bundler|debug-replayer/index)') }, () => ({
      contents: 'exports.defaultWorkflowInterceptorModules = [];',
    }));
    bundler.onLoad({ filter: fileNamed('worker/lib/workflow/threaded-vm') }, ({ path }) => {
      const source = readFileSync(path, 'utf8');
      if (!source.includes(THREAD_IN_SDK)) throw new Error(`${path} no longer starts its thread by ${THREAD_IN_SDK}.`);
      return { contents: source.replace(THREAD_IN_SDK, THREAD_IN_DIST) };
    });
    // This file finds the native core beside itself.
    bundler.onResolve({ filter: /^\.\/common$/ }, ({ importer }) =>
      fileNamed('core-bridge/index').test(importer) ? { path: '@temporalio/core-bridge/common', external: true } : null,
    );
    bundler.onResolve({ filter: /^\.\/raw-value$/ }, () => ({ path: require.resolve('@temporalio/common') }));
  },
};
