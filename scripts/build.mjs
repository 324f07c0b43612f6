// Builds dist/. With --no-types it skips the type declarations, which take longest.
import { bundleWorkflowCode, DefaultLogger } from '@temporalio/worker';
import { build, transform } from 'esbuild';
import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { build as buildPage } from 'vite';
import { parse } from 'yaml';
import { codeHashes } from './code-hashes.mjs';
import { copyFonts } from './fonts.mjs';
import { compileAssembly } from './kernels.mjs';
import { kernelModules, solverThreads } from './solver-parts.mjs';
import { writeLicences } from './licences.mjs';
import { copyProj } from './proj.mjs';
import { slimProtos } from './slim-protos.mjs';
import { workerSdk, WORKFLOW_THREAD } from './worker-sdk.mjs';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const require = createRequire(import.meta.url);
const read = (file) => readFileSync(file, 'utf8');

// Pure JavaScript is bundled, because Node loads one file much faster than hundreds, and is then a devDependency.
// These find files or native code of their own.
const external = [
  '@temporalio/worker',
  '@temporalio/activity',
  '@anthropic-ai/sdk',
  '@aws-sdk/client-s3',
  '@resvg/resvg-js',
  'esbuild',
  'fontkit',
  'jiti',
  'open',
  'pdfmake',
  'piscina',
  'source-map',
  'write-file-atomic',
];
const common = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  minifyWhitespace: true,
  minifySyntax: true,
  legalComments: 'external',
  logLevel: 'warning',
  outdir: 'dist',
};

const bundledSources = [];

async function bundle(options) {
  const built = await build({ ...options, metafile: true });
  bundledSources.push(...Object.keys(built.metafile.inputs));
  return built;
}

const program = {
  ...common,
  external,
  format: 'esm',
  splitting: true,
  outExtension: { '.js': '.mjs' },
  banner: {
    js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
  },
};

const commonJs = {
  format: 'cjs',
  // Jest, older bundlers and cached code cannot follow import() in CommonJS.
  supported: { 'dynamic-import': false },
  define: { 'import.meta.url': '__fileUrl' },
  banner: { js: "const __fileUrl=require('node:url').pathToFileURL(__filename).href;" },
};

const programs = () =>
  bundle({
    ...program,
    plugins: [slimProtos('client')],
    entryPoints: {
      supervisor: 'src/host/supervisor/supervisor.ts',
      'heartbeat-thread': 'activities/execution/heartbeat-thread.ts',
      ...solverThreads(),
      'studio-thread': 'src/studio/server/analysis/thread.ts',
      watchdog: 'src/agents/framework/programs/watchdog.ts',
    },
  });

/** `NAME.js` starts `NAME-bundle.js` through the code cache. `saving` is the statement that fills the cache. */
function writeStarter(name, saving) {
  const lines = [
    "const { loadBundle, saveCompiledCode } = require('./code-cache.js');",
    `module.exports = loadBundle(require.resolve('./${name}-bundle.js'));`,
    saving,
  ];
  writeFileSync(`dist/${name}.js`, `${lines.join('\n')}\n`);
}

/** A thread is not told of its end, and a worker may be killed, so these save at once. */
async function cachedProgram(name, source, options) {
  await bundle({ ...common, ...commonJs, entryPoints: { [`${name}-bundle`]: source }, ...options });
  writeStarter(name, 'saveCompiledCode();');
}

/** Each command reads only its own part. esbuild splits only ES modules, so the parts become CommonJS afterwards. */
async function command() {
  const { outputFiles } = await bundle({
    ...program,
    plugins: [slimProtos('client')],
    entryPoints: { 'cli-bundle': 'src/cli/main.ts' },
    chunkNames: 'cli-[name]-[hash]',
    outExtension: {},
    banner: {},
    write: false,
  });
  const { banner, ...options } = commonJs;
  for (const { path, text } of outputFiles) {
    const isCode = path.endsWith('.js');
    const whole = { ...options, banner: `"use strict";${banner.js}`, platform: 'node', minifyWhitespace: true };
    writeFileSync(path, isCode ? (await transform(text, whole)).code : text);
  }
  writeStarter('cli', "process.once('exit', saveCompiledCode);");
}

/** What a run waits for as it starts. */
function cachedPrograms() {
  writeFileSync('dist/import.js', 'module.exports = (specifier) => import(specifier);\n');
  const withWorkerSdk = {
    external: external.filter((name) => !name.startsWith('@temporalio/')),
    plugins: [workerSdk, slimProtos('worker'), tiffLibrariesApart],
  };
  return Promise.all([
    bundle({ ...common, format: 'cjs', entryPoints: ['src/store/code-cache.ts'] }),
    command(),
    cachedProgram('embedded-worker', 'src/host/supervisor/embedded-worker.ts', withWorkerSdk),
    cachedProgram('workflow-thread', WORKFLOW_THREAD, withWorkerSdk),
    cachedProgram('agent-thread', 'activities/execution/agent-thread.ts', { external, plugins: [tiffLibrariesApart] }),
  ]);
}

/** CommonJS bundles cannot be split, so the TIFF libraries are built apart, and read only by a step that needs them. */
const tiffLibrariesApart = {
  name: 'tiff-libraries-apart',
  setup(bundler) {
    bundler.onResolve({ filter: /\/tiff-libraries$/ }, () => ({ path: './tiff-libraries.js', external: true }));
  },
};

/** The library is CommonJS with an ESM face, so that a process has one copy however it is imported. */
async function library() {
  const entryPoints = {
    index: 'src/index.ts',
    contract: 'src/plan/protocol/contract.ts',
    serverless: 'worker/serverless.ts',
  };
  await bundle({
    ...common,
    ...commonJs,
    entryPoints: { ...entryPoints, 'tiff-libraries': 'src/formats/gis/tiff-libraries.ts' },
    plugins: [tiffLibrariesApart],
    external: [...external, 'zod', '@temporalio/*'],
  });
  for (const [name, source] of Object.entries(entryPoints)) {
    const names = Object.keys(require(`../dist/${name}.js`)).join(', ');
    writeFileSync(`dist/${name}.mjs`, `import library from './${name}.js';\nexport const { ${names} } = library;\n`);
    for (const ending of ['d.ts', 'd.mts'])
      writeFileSync(`dist/${name}.${ending}`, `export * from './types/${source.replace(/ts$/, 'js')}';\n`);
  }
}

/** The environment variables that name outside solvers, from the one list of solvers. */
async function programVariables() {
  const { outputFiles } = await build({
    ...common,
    entryPoints: ['src/agents/inversion/solvers/list.ts'],
    external,
    format: 'cjs',
    write: false,
    legalComments: 'none',
    define: { 'import.meta.url': JSON.stringify(import.meta.url) },
  });
  const module = { exports: {} };
  new Function('module', 'require', outputFiles[0].text)(module, require);
  return module.exports.outsidePrograms().map(({ variable }) => variable);
}

/** What plans are checked against and `mtflow agents` prints, as data, so that neither loads an agent. */
async function catalogue() {
  const { BaseAgent, ...exported } = require('../dist/index.js');
  const agents = Object.values(exported).flatMap((Agent) =>
    Agent.prototype instanceof BaseAgent ? new Agent().describe() : [],
  );
  const presets = Object.fromEntries(
    readdirSync('presets').map((file) => [file.replace('.yaml', ''), parse(read(`presets/${file}`))]),
  );
  const profiles = parse(read('skills/profiles.yaml')).map((profile) => ({
    ...profile,
    skills: profile.skills.map((name) => read(`skills/${name}.md`)),
  }));
  const builtIns = {
    agents,
    presets,
    profiles,
    programVariables: await programVariables(),
    codeHashes: await codeHashes(),
  };
  writeFileSync('dist/catalogue.json', JSON.stringify(builtIns));

  const { plan } = require('../dist/contract.js').jsonSchemas;
  const step = plan.properties.steps.items;
  step.properties.agent.examples = agents.map(({ name }) => name);
  const orReference = (field) => ({
    description: field.description,
    anyOf: [field, { type: 'string', pattern: '^\\$\\{\\{.*\\}\\}$' }, { type: 'null' }],
  });
  step.allOf = agents.map(({ name, input }) => ({
    if: { properties: { agent: { const: name } } },
    then: {
      properties: {
        input: {
          additionalProperties: false,
          properties: Object.fromEntries(
            Object.entries(input.properties).map(([key, field]) => [key, orReference(field)]),
          ),
        },
      },
    },
  }));
  writeFileSync('dist/plan.schema.json', JSON.stringify(plan));
}

/** A worker parses the bundle and its source map at every start, so both are made small. */
async function workflows() {
  const { code } = await bundleWorkflowCode({
    workflowsPath: require.resolve('../workflows/index.ts'),
    logger: new DefaultLogger('ERROR'),
  });
  const bare = code.replace(/^\/\/# sourceMappingURL=.*$/m, '');
  const small = await transform(bare, { minifyWhitespace: true, minifySyntax: true, lineLimit: 200 });
  const map = Buffer.from(
    JSON.stringify({ version: 3, file: 'workflow-bundle.js', sources: [], names: [], mappings: '' }),
  ).toString('base64');
  writeFileSync(
    'dist/workflow-bundle.js',
    `${small.code}\n//# sourceMappingURL=data:application/json;charset=utf-8;base64,${map}`,
  );
}

/** The studio's page. Its addresses are relative, because it is served under a secret. */
const studio = () =>
  buildPage({
    configFile: false,
    root: 'src/studio/app',
    base: './',
    logLevel: 'error',
    build: { outDir: '../../../dist/studio', reportCompressedSize: false, license: { fileName: 'LICENSES.md' } },
  });

async function kernels() {
  for (const { file, folder } of kernelModules()) await compileAssembly(`${folder}/index.ts`, `dist/${file}`);
}

const types = () =>
  promisify(execFile)(process.execPath, [require.resolve('typescript/bin/tsc'), '--noCheck']).catch((error) =>
    Promise.reject(new Error(error.stdout)),
  );

rmSync('dist', { recursive: true, force: true });
copyFonts('dist/fonts');
await Promise.all([
  process.argv.includes('--no-types') || types(),
  programs(),
  cachedPrograms(),
  library().then(catalogue),
  workflows(),
  studio(),
  copyProj('dist/proj'),
  kernels(),
]);
writeLicences('dist/LICENSES.md', bundledSources);
