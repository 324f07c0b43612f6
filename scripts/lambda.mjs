// npm run lambda [-- --arch arm64 --out FOLDER]. Makes a folder that fits AWS Lambda's limit for a zipped function.
import spawn from 'cross-spawn';
import { cpSync, existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const MB = 2 ** 20;
/** Unzipped, with any layers. */
const MAX_BYTES = 250 * MB;
const PACKAGE_FILES = ['package.json', 'package-lock.json', 'dist', 'presets', 'skills'];

/** Temporal's package holds its native core for five systems, under these names for Lambda's two. */
const CORE_BUILDS = { x64: 'x86_64-unknown-linux-gnu', arm64: 'aarch64-unknown-linux-gnu' };

function fail(message) {
  console.error(message);
  process.exit(1);
}

/** Installs for Lambda's system, whatever this one is. */
function installDependencies(folder, arch) {
  const system = ['--os=linux', `--cpu=${arch}`, '--libc=glibc'];
  const quiet = ['--prefer-offline', '--no-audit', '--no-fund', '--loglevel=error'];
  const args = ['ci', '--omit=dev', '--ignore-scripts', '--no-bin-links', ...system, ...quiet];
  const { status } = spawn.sync('npm', args, { cwd: folder, stdio: 'inherit' });
  if (status !== 0) fail(`npm could not install the dependencies in ${folder}. Remove it, and try again.`);
}

function removeOtherCores(folder, arch) {
  const releases = path.join(folder, 'node_modules/@temporalio/core-bridge/releases');
  const others = readdirSync(releases).filter((build) => build !== CORE_BUILDS[arch]);
  for (const build of others) rmSync(path.join(releases, build), { recursive: true });
}

/** Source maps and type declarations, which are a quarter of the dependencies. */
const NEVER_RUN = /\.(map|d\.[cm]?ts)$/;

function removeWhatNeverRuns(folder) {
  const modules = path.join(folder, 'node_modules');
  const names = readdirSync(modules, { recursive: true }).filter((name) => NEVER_RUN.test(name));
  for (const name of names) rmSync(path.join(modules, name));
}

function bytesIn(folder) {
  const entries = readdirSync(folder, { recursive: true }).map((name) => statSync(path.join(folder, name)));
  return entries.filter((entry) => entry.isFile()).reduce((sum, { size }) => sum + size, 0);
}

const options = { arch: { type: 'string', default: 'x64' }, out: { type: 'string', default: 'out/lambda' } };
const { arch, out } = parseArgs({ options }).values;
if (!Object.hasOwn(CORE_BUILDS, arch)) fail(`Lambda has no architecture '${arch}'. Give --arch x64 or --arch arm64.`);
if (existsSync(out) && readdirSync(out).length > 0) fail(`${out} is not empty. Remove it, or give another --out.`);

// Cached code is of use only to the Node that compiled it.
const filter = (file) => !file.endsWith('.bytecode');
for (const name of PACKAGE_FILES) cpSync(path.join(ROOT, name), path.join(out, name), { recursive: true, filter });
installDependencies(out, arch);
removeOtherCores(out, arch);
removeWhatNeverRuns(out);

const bytes = bytesIn(out);
const size = `${Math.ceil(bytes / MB)} MB of Lambda's ${MAX_BYTES / MB} MB`;
if (bytes > MAX_BYTES) fail(`${out} takes ${size}. Deploy a container image instead.`);
console.log(`${out} takes ${size}. Zip its contents; the handler is dist/serverless.handler.`);
