/**
 * Loads the bundles in dist/ with the code that V8 compiled at their first use. Node's own `enableCompileCache` needs
 * Node 22. The code is kept beside the bundles, so that it goes when they do.
 */
import { createHash, randomUUID } from 'node:crypto';
import { accessSync, constants, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { cachedDataVersionTag } from 'node:v8';
import { Script } from 'node:vm';

interface Module {
  exports: unknown;
}

type Wrapper = (exports: unknown, require: unknown, module: Module, filename: string) => void;

const DIGEST_BYTES = 20;
const digestOf = (bytes: Buffer): Buffer => createHash('sha1').update(bytes).digest();

const tagAtStart = cachedDataVersionTag();
const modules = new Map<string, Module>();
/** By the file that each is to be saved as. */
const unsaved = new Map<string, Script>();

/** Saves what had to be compiled. The later it is called, the more functions that includes. */
export function saveCompiledCode(): void {
  // Code is of use only under the flags that it was saved with.
  if (cachedDataVersionTag() !== tagAtStart) return;
  try {
    for (const [file, script] of unsaved) {
      accessSync(path.dirname(file), constants.W_OK);
      const partial = path.join(path.dirname(file), `${randomUUID()}.bytecode`);
      const code = script.createCachedData();
      writeFileSync(partial, Buffer.concat([digestOf(code), code]));
      renameSync(partial, file);
    }
  } catch {
    // An installation that cannot be written to compiles at every start, and is otherwise the same.
  }
}

/** V8 would crash on damaged code. Another user of the installation may have saved it for themselves alone. */
function savedCode(file: string): Buffer | undefined {
  try {
    const saved = readFileSync(file);
    const code = saved.subarray(DIGEST_BYTES);
    return digestOf(code).equals(saved.subarray(0, DIGEST_BYTES)) ? code : undefined;
  } catch {
    return undefined;
  }
}

function compile(filename: string): Wrapper {
  const source = readFileSync(filename);
  // V8 itself would tell another source only by its length.
  const key = `${digestOf(source).toString('hex')}-${tagAtStart}`;
  const cacheFile = path.join(path.dirname(filename), `${key}.bytecode`);
  const cachedData = savedCode(cacheFile);
  const code = `(function(exports,require,module,__filename){${source.toString()}\n})`;
  const script = new Script(code, { filename, cachedData });
  if (!cachedData || script.cachedDataRejected) unsaved.set(cacheFile, script);
  return script.runInThisContext() as Wrapper;
}

/** Runs a bundle once, and gives its exports. */
export function loadBundle(filename: string): unknown {
  const loaded = modules.get(filename);
  if (loaded) return loaded.exports;
  const module = { exports: {} };
  modules.set(filename, module);
  const requireOther = createRequire(filename);
  const require = (id: string): unknown =>
    id.startsWith('./') ? loadBundle(path.resolve(filename, '..', id)) : requireOther(id);
  compile(filename)(module.exports, require, module, filename);
  return module.exports;
}
