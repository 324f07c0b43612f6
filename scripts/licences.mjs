// A bundled package is not installed, so its licence goes with the bundle.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
const LICENCE_FILE = /^(licen[cs]e|notice|copying)/i;

function noticeOf(folder) {
  const read = (file) => readFileSync(path.join(folder, file), 'utf8');
  const { name, version, license } = JSON.parse(read('package.json'));
  const files = readdirSync(folder, { withFileTypes: true }).filter(
    (one) => one.isFile() && LICENCE_FILE.test(one.name),
  );
  return [`## ${name} ${version} (${license})`, ...files.map((file) => read(file.name).trim())].join('\n\n');
}

/** `sources` are the files that went into the bundles. */
export function writeLicences(target, sources) {
  const folders = new Set(sources.flatMap((source) => PACKAGE_FOLDER.exec(source)?.[0] ?? []));
  const notices = [...folders].sort().map(noticeOf);
  writeFileSync(target, `# Bundled packages\n\n${notices.join('\n\n')}\n`);
}
