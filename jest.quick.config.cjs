// The tests that need no server and no build. jest.config.cjs adds the rest.
const FOLDERS = ['mt', 'formats', 'figures', 'report', 'plan', 'store', 'host'];

/** The dependencies that ship as ES modules alone, and so need transforming. */
const ES_MODULES = [
  '@exodus/bytes',
  '@noble/\\w+',
  'brotli',
  'callsites',
  'd3-[\\w-]+',
  'delaunator',
  'dfa',
  'env-paths',
  'flatbush',
  'flatqueue',
  'fontkit',
  'internmap',
  'is-safe-filename',
  'linebreak',
  'p-limit',
  'p-map',
  'png-js',
  'quick-lru',
  'restructure',
  'robust-predicates',
  'stubborn-\\w+',
  'three',
  'unicode-(properties|trie)',
  'yocto-queue',
];

module.exports = {
  roots: FOLDERS.map((folder) => `<rootDir>/test/${folder}`),
  testMatch: ['**/*.test.ts'],
  transform: { '\\.(ts|m?js)$': ['@swc/jest', { jsc: { target: 'es2022' } }] },
  transformIgnorePatterns: ['<rootDir>/dist/', `/node_modules/(?!(${ES_MODULES.join('|')})/)`],
  setupFilesAfterEnv: ['<rootDir>/test/support/matchers.cjs'],
  globalSetup: '<rootDir>/test/support/isolate.cjs',
  globalTeardown: '<rootDir>/test/support/global-teardown.cjs',
  reporters: ['default', '<rootDir>/test/support/count-reporter.cjs'],
  // Looking up a global is slow in Jest's sandbox, and the science does little else.
  sandboxInjectedGlobals: ['Math', 'Number', 'Array', 'Float64Array'],
  testTimeout: 180_000,
  maxWorkers: 2,
  workerIdleMemoryLimit: '1500MB',
};
