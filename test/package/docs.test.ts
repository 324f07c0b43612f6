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
  const { code, stdout, stderr } = await start(command, args, options).done;
  expect(code === 0 ? '' : `${args.at(-1)}\n${stdout}${stderr}`).toBe('');
}

function expectToCompile(options, ...files) {
  const types = ['--types', 'node', '--typeRoots', path.join(ROOT, 'node_modules/@types')];
  const flags = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext', ...types];
  return expectToRun(options, process.execPath, path.join(ROOT, 'node_modules/typescript/bin/tsc'), ...flags, ...files);
}

// Blocks marked `sh` or `js` are run. Those marked `console` need a solver, a key or a cluster, or are run by install.test.ts.
// One marked `ts` is saved under the name in its first line, and compiled.
test.each(PAGES.filter((page) => /^```(sh|js)$/m.test(read(page))))('the commands and code in %s run', async (page) => {
  const options = readersFolder();
  const typeScriptFiles = [];
  for (const [, language, code] of read(page).matchAll(/^```(sh|js|ts)\n(.*?)^```/gms)) {
    if (language === 'sh') {
      await expectToRun(options, 'sh', '-ec', code);
      continue;
    }
    const file = language === 'js' ? 'block.mjs' : /^\/\/ (\S+)/.exec(code)[1];
    fs.writeFileSync(path.join(options.cwd, file), code);
    if (language === 'js') await expectToRun(options, process.execPath, file);
    else typeScriptFiles.push(file);
  }
  if (typeScriptFiles.length > 0) await expectToCompile(options, ...typeScriptFiles);
});

test('the example in TypeScript compiles', () => expectToCompile(readersFolder(), 'examples/tied-section.ts'));

test.each(
  fs.readdirSync(path.join(ROOT, 'examples')).filter((name) => name.includes('.') && !name.startsWith('profile-')),
)('examples/%s runs as its first lines say', (name) =>
  expectToRun(readersFolder(), 'sh', '-ec', / {3}((?:mtflow|node) .*)/.exec(read(`examples/${name}`))[1]),
);

test('the agent reference and the API report are up to date', () =>
  expectToRun({}, process.execPath, 'scripts/generate-docs.mjs', '--check'));

const anchorsIn = (page) =>
  [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test('every link between pages leads to a file, and to a heading that it has', () => {
  const links = [...PAGES, 'CHANGELOG.md'].flatMap((page) =>
    [...read(page).matchAll(/\]\(([^)#:]*)(?:#([^)]+))?\)/g)].map(([, file, anchor]) => {
      return { page, anchor, target: file ? path.join(path.dirname(page), file) : page };
    }),
  );
  const leadsSomewhere = ({ target, anchor }) =>
    fs.existsSync(path.join(ROOT, target)) && (!anchor || anchorsIn(target).includes(anchor));
  expect(links.length).toBeGreaterThan(10);
  expect(links.filter((link) => !leadsSomewhere(link))).toEqual([]);
});
