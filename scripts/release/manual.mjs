/** Freezes what a release's manual tells users to run. */
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';

const RUNNABLE_BLOCK = /^```(sh|js)\n(.*?)^```/gms;
/** An example's first lines say how it is run. */
const EXAMPLE_COMMAND = / {3}((?:mtflow|node) .*)/;

/** A page's blocks as one shell script, in which each block of JavaScript is a file that it runs. */
function freezePage(page, folder) {
  const { name } = path.parse(page);
  const commands = [];
  for (const [, language, code] of readFileSync(page, 'utf8').matchAll(RUNNABLE_BLOCK)) {
    if (language === 'sh') {
      commands.push(code);
    } else {
      const file = `${name}-${commands.length + 1}.mjs`;
      writeFileSync(path.join(folder, file), code);
      commands.push(`node manual/${file}\n`);
    }
  }
  if (commands.length > 0) writeFileSync(path.join(folder, `${name}.sh`), commands.join(''));
}

const filesIn = (folder, pattern) =>
  readdirSync(folder)
    .filter((name) => pattern.test(name))
    .map((name) => path.join(folder, name));

/** Writes `examples/` and `manual/` in `programs`. */
export function freezeManual(checkout, programs) {
  const manual = path.join(programs, 'manual');
  mkdirSync(manual, { recursive: true });
  const docs = readdirSync(path.join(checkout, 'docs'), { recursive: true }).filter((file) => file.endsWith('.md'));
  const pages = [path.join(checkout, 'README.md'), ...docs.map((file) => path.join(checkout, 'docs', file))];
  for (const page of pages) freezePage(page, manual);

  const examples = path.join(checkout, 'examples');
  cpSync(examples, path.join(programs, 'examples'), { recursive: true });
  const commands = filesIn(examples, /\.(mjs|yaml)$/).map(
    (file) => EXAMPLE_COMMAND.exec(readFileSync(file, 'utf8'))[1],
  );
  writeFileSync(path.join(manual, 'examples.sh'), `${commands.join('\n')}\n`);
}
