// Installs the dependencies and builds, each only if it is out of date.
import { execSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const changed = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const run = (command) => execSync(command, { stdio: 'inherit' });

if (changed('node_modules/.package-lock.json') < changed('package-lock.json')) run('npm ci');
const sources = ['src', 'workflows', 'activities', 'worker', 'presets', 'skills', 'scripts'].flatMap((folder) =>
  readdirSync(folder, { recursive: true }).map((file) => `${folder}/${file}`),
);
const built = Math.min(
  changed('dist/types/src/index.d.ts'),
  changed('dist/workflow-bundle.js'),
  changed('dist/catalogue.json'),
);
if ([...sources, 'package.json'].some((file) => changed(file) > built)) run('npm run build');
