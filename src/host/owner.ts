/** The files in MTFLOW_HOME/host by which the owner's commands and workers know each other. */
import { createHash, randomBytes } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { Owner } from '../trust/owner';
import { blameFullDisk } from './full-disk';
import { HostError } from './host-error';
import { hostFolder, readJson, writeJson } from './lock';
import { keepFirstIn, prepareHome } from './private-files';
import { identify, isAlive, type ProcessId } from './processes';

/** As long as the SHA-256 that it keys. */
const KEY_BYTES = 32;
const OPENING_NAME = /^up\.\d+$/;

/** What a running `mtflow up` has opened. It counts for as long as that process lives. */
interface Opening extends ProcessId {
  roots: readonly string[];
}

const guardedSinceFile = (home: string): string => path.join(hostFolder(home), 'guarded-since.json');

export const readGuardedSince = (home: string): number | undefined => readJson<number>(guardedSinceFile(home));

export const writeGuardedSince = (home: string, timeMs: number): void => writeJson(guardedSinceFile(home), timeMs);

/** Makes the key if the home has none yet. */
export function ensureKey(home: string): Buffer {
  const file = path.join(hostFolder(home), 'key');
  const key = Buffer.from(keepFirstIn(file, randomBytes(KEY_BYTES).toString('hex')), 'hex');
  if (key.length === KEY_BYTES) return key;
  throw new HostError(
    `The key in ${file} is damaged.`,
    'Stop mtflow and delete the file. Cancel any open runs, and start them again with --resume.',
  );
}

function openRootsOf(home: string): readonly string[] | undefined {
  const names = readdirSync(hostFolder(home)).filter((name) => OPENING_NAME.test(name));
  const openings = names.map((name) => readJson<Opening>(path.join(hostFolder(home), name)));
  return openings.find((opening) => opening && isAlive(opening))?.roots;
}

/** Call it once the home's supervisor is running. */
export function ownerOf(home: string): Owner {
  const seen = path.join(hostFolder(home), 'seen');
  mkdirSync(seen, { recursive: true });
  return {
    key: ensureKey(home),
    // It is missing while the supervisor is that of a release with no proofs, whose worker has been serving until now.
    guardedSinceMs: readGuardedSince(home) ?? Date.now(),
    keepFirst: (name, value) => keepFirstIn(path.join(seen, createHash('sha256').update(name).digest('hex')), value),
    openRoots: () => openRootsOf(home),
  };
}

/** For the length of `work`, the home's workers serve requests that have no proof, within `roots`. */
export async function whileOpenToAll<T>(home: string, roots: readonly string[], work: () => Promise<T>): Promise<T> {
  const file = path.join(hostFolder(home), `up.${process.pid}`);
  try {
    prepareHome(home);
    writeJson(file, { ...identify(process.pid), roots } satisfies Opening);
  } catch (error) {
    throw blameFullDisk(home, error);
  }
  try {
    return await work();
  } finally {
    rmSync(file, { force: true });
  }
}
