/** What a custom agent's results depend on besides its input: its modules, their local imports, and mtflow itself. */
import type * as Esbuild from 'esbuild';
import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import type { BaseAgent } from '../../src/agents/framework/base-agent';
import { builtInBaseOf } from '../../src/agents/framework/built-in';
import type { CodeHash, CodeHashes } from '../../src/plan/definition/catalogue';
import { sha256 } from '../../src/store/artifacts/store';
import { packageFile } from '../../src/store/locations';

export interface AgentCode extends CodeHash {
  /** False if a module could not be read. The hashes then hold for this process alone. */
  isKnown: boolean;
}

interface Bundle {
  text: string;
  /** The local modules that it loads, but that are not in the text. */
  required: string[];
}

/** Node loads a module once, so what it was first seen to hold is what this process runs. Null if it is unreadable. */
const bundles = new Map<string, Bundle | null>();

const THIS_PROCESS = randomUUID();

const LOCAL_REQUIRE = /\brequire\(\s*['"](\.\.?\/[^'"]+)['"]\s*\)/g;

/** The local files that a module loads with a `require` from `createRequire`, which a bundler does not follow. */
function filesRequiredBy(file: string): string[] {
  const source = existsSync(file) ? readFileSync(file, 'utf8') : '';
  if (!source.includes('createRequire')) return [];
  const names = [...source.matchAll(LOCAL_REQUIRE)].map(([, name]) => name!);
  return names.filter((name) => !name.endsWith('.node')).map((name) => path.resolve(path.dirname(file), name));
}

/** A module with its local imports as one text, without comments, layout or paths. */
function bundle(file: string): Bundle | null {
  // It starts a program of its own, which a run with no custom agent has no need of.
  const { buildSync } = createRequire(import.meta.url)('esbuild') as typeof Esbuild;
  try {
    const { outputFiles, metafile } = buildSync({
      entryPoints: [file],
      absWorkingDir: path.dirname(file),
      bundle: true,
      packages: 'external',
      // mtflow may be imported by its path too.
      external: ['*.node', packageFile('dist', '*')],
      platform: 'node',
      format: 'esm',
      target: 'esnext',
      treeShaking: false,
      minifyWhitespace: true,
      legalComments: 'none',
      metafile: true,
      write: false,
      logLevel: 'silent',
    });
    const sources = Object.keys(metafile.inputs).map((source) => path.resolve(path.dirname(file), source));
    return { text: outputFiles[0]!.text, required: sources.flatMap(filesRequiredBy) };
  } catch (error) {
    if (error instanceof Error && 'errors' in error) return null;
    throw error;
  }
}

function bundleOnce(file: string): Bundle | null {
  if (!bundles.has(file)) bundles.set(file, bundle(file));
  return bundles.get(file)!;
}

export function customCodeOf(agent: BaseAgent, pluginFiles: readonly string[], builtIn: CodeHashes): AgentCode {
  const files = new Set([...agent.modules(), ...pluginFiles]);
  // A set's loop also visits what is added to it on the way.
  for (const file of files) {
    for (const required of bundleOnce(file)?.required ?? []) files.add(required);
  }
  const texts = [...files].map((file) => bundleOnce(file)?.text ?? null);
  const readable = texts.filter((text) => text !== null);
  const isKnown = readable.length === texts.length;

  const own = [agent.sourceCode(), readable, isKnown || THIS_PROCESS];
  const baseName = builtInBaseOf(agent);
  const base = baseName === undefined ? undefined : builtIn.agents[baseName];
  const hashFor = (use: keyof CodeHash) => sha256(JSON.stringify([own, builtIn.library[use], base?.[use]]));
  return { step: hashFor('step'), checkpoint: hashFor('checkpoint'), isKnown };
}
