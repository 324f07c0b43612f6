import { existsSync, linkSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { isAlive, type ProcessId } from './processes';

/** Who keeps a home, and how to reach it. */
export interface Lock extends ProcessId {
  port: number;
  token: string;
}

/** What the keeper runs, so that the next one can clear up after it and use the same ports. */
export interface Running {
  keeper?: ProcessId;
  server?: ProcessId;
  worker?: ProcessId;
  port?: number;
  uiPort?: number;
}

const folderOf = (home: string): string => path.join(home, 'host');

/** Undefined for a file that is gone, or that a power cut left empty. */
function readJson<T>(file: string): T | undefined {
  try {
    return JSON.parse(readFileSync(file, 'utf8')) as T;
  } catch {
    return undefined;
  }
}

const numbers = (home: string): number[] =>
  (existsSync(folderOf(home)) ? readdirSync(folderOf(home)) : []).flatMap((name) =>
    /^lock\.\d+$/.test(name) ? Number(name.slice(5)) : [],
  );

const lockFile = (home: string, number: number): string => path.join(folderOf(home), `lock.${number}`);

export function liveLock(home: string, number = Math.max(0, ...numbers(home))): Lock | undefined {
  const lock = readJson<Lock>(lockFile(home, number));
  return lock && isAlive(lock) ? lock : undefined;
}

/**
 * Takes the home unless a living keeper has it. Locks are numbered and never rewritten, so of several keepers that find
 * the same dead one only one can make the next, and no timeout has to pass after a crash.
 */
export function takeLock(home: string, lock: Lock): boolean {
  mkdirSync(folderOf(home), { recursive: true, mode: 0o700 });
  const last = Math.max(0, ...numbers(home));
  if (liveLock(home, last)) return false;
  const draft = path.join(folderOf(home), `draft.${lock.pid}`);
  writeFileSync(draft, JSON.stringify(lock), { mode: 0o600 });
  try {
    linkSync(draft, lockFile(home, last + 1));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    throw error;
  } finally {
    rmSync(draft);
  }
  const all = numbers(home);
  for (const old of all.filter((number) => number <= last)) rmSync(lockFile(home, old), { force: true });
  return Math.max(...all) === last + 1;
}

export const readRunning = (home: string): Running => readJson(path.join(folderOf(home), 'running.json')) ?? {};

export function writeRunning(home: string, running: Running): void {
  const file = path.join(folderOf(home), 'running.json');
  writeFileSync(`${file}.new`, JSON.stringify(running));
  renameSync(`${file}.new`, file);
}

export const logFile = (home: string): string => path.join(folderOf(home), 'host.log');
