import fs from 'node:fs';
import path from 'node:path';
import { BIN, filesIn, ROOT, scratch, start } from '../support/drive.cjs';

const read = (file) => fs.readFileSync(path.join(ROOT, file), 'utf8');
const PAGES = [
  'README.md',
  'CONTRIBUTING.md',
  ...filesIn(path.join(ROOT, 'docs'))
    .filter((file) => file.endsWith('.md'))
    .map((file) => `docs/${file}`),
];

/** A folder as a reader has it: with the examples, the library, and `mtflow` on the path. */
function readersFolder() {
  const cwd = scratch();
  fs.cpSync(path.join(ROOT, 'examples'), path.join(cwd, 'examples'), { recursive: true });
  fs.mkdirSync(path.join(cwd, 'node_modules/.bin'), { recursive: true });
  fs.symlinkSync(ROOT, path.join(cwd, 'node_modules/mtflow'));
  fs.symlinkSync(BIN, path.join(cwd, 'node_modules/.bin/mtflow'));
  return { cwd, env: { PATH: [path.join(cwd, 'node_modules/.bin'), process.env.PATH].join(path.delimiter) } };
}

async function expectToRun(options, command, ...args) {
  const { code, stderr } = await start(command, args, options).done;
  expect(code === 0 ? '' : `${args.at(-1)}\n${stderr}`).toBe('');
}

// Blocks marked `sh` or `js` are run. Those marked `console` need a solver, a key or a cluster, or are run by install.test.ts.
test.each(PAGES.filter((page) => /^```(sh|js)$/m.test(read(page))))('the commands and code in %s run', async (page) => {
  const options = readersFolder();
  for (const [, language, code] of read(page).matchAll(/^```(sh|js)\n(.*?)^```/gms)) {
    if (language === 'js') fs.writeFileSync(path.join(options.cwd, 'block.mjs'), code);
    await (language === 'js'
      ? expectToRun(options, process.execPath, 'block.mjs')
      : expectToRun(options, 'sh', '-ec', code));
  }
});

test.each(
  fs.readdirSync(path.join(ROOT, 'examples')).filter((name) => name.includes('.') && name !== 'profile-truth.json'),
)('examples/%s runs as its first lines say', (name) =>
  expectToRun(readersFolder(), 'sh', '-ec', / {3}((?:mtflow|node) .*)/.exec(read(`examples/${name}`))[1]),
);

test('the agent reference and the API report are up to date', () =>
  expectToRun({}, process.execPath, 'scripts/generate-docs.mjs', '--check'));

test('every link between pages leads somewhere', () => {
  const targets = PAGES.flatMap((page) =>
    [...read(page).matchAll(/\]\(([^)#:]+)[)#]/g)].map(([, target]) => path.join(ROOT, path.dirname(page), target)),
  );
  expect(targets.length).toBeGreaterThan(10);
  expect(targets.filter((target) => !fs.existsSync(target))).toEqual([]);
});
