import fs from 'node:fs';
import path from 'node:path';
import { folderWith } from '../support/data';
import { ROOT, start } from '../support/drive.cjs';

const STARTER = `
  const { loadBundle, saveCompiledCode } = require(${JSON.stringify(path.join(ROOT, 'dist/code-cache.js'))});
  console.log(loadBundle(require.resolve('./bundle.js')).answer);
  saveCompiledCode();`;

const program = () =>
  folderWith({
    'start.js': STARTER,
    'bundle.js': "exports.answer = require('node:path').basename(require('./part.js'));",
    'part.js': "module.exports = 'a/first';",
  });

const run = async (cwd) => (await start(process.execPath, ['start.js'], { cwd }).done).stdout;
const savedIn = (folder) =>
  fs.readdirSync(folder).flatMap((name) => (name.endsWith('.bytecode') ? path.join(folder, name) : []));
const inodesIn = (folder) => savedIn(folder).map((file) => fs.statSync(file).ino);

test('code is saved once, and a source that changes at the same length does not get the old', async () => {
  const folder = program();
  expect(await run(folder)).toBe('first\n');
  const saved = inodesIn(folder);
  expect(saved).toHaveLength(2);
  expect(await run(folder)).toBe('first\n');
  expect(inodesIn(folder)).toEqual(saved);

  fs.writeFileSync(path.join(folder, 'part.js'), "module.exports = 'a/later';");
  expect(await run(folder)).toBe('later\n');
});

test('saved code that is damaged is replaced, and code that can be neither read nor saved is done without', async () => {
  const folder = program();
  await run(folder);
  const [damaged, unreadable] = savedIn(folder);
  const holed = fs.readFileSync(damaged).fill(0, 100, 200);
  fs.writeFileSync(damaged, holed);
  expect(await run(folder)).toBe('first\n');
  expect(fs.readFileSync(damaged).equals(holed)).toBe(false);

  fs.rmSync(unreadable);
  fs.mkdirSync(unreadable);
  expect(await run(folder)).toBe('first\n');
});
