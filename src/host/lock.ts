/** The files in MTFLOW_HOME/host, by which commands and supervisors find each other. */
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { createPrivateFile } from './private-files';
import { isAlive, type ProcessId } from './processes';
import { replaceFile } from './replace-file';

/** The supervisor of a home, and how to reach it. */
export interface Lock extends ProcessId {
  port: number;
  token: string;
}

/** What the supervisor runs, so that the next one can clear up after it and use the same ports. */
export interface Running {
  supervisor?: ProcessId;
  server?: ProcessId;
  worker?: ProcessId;
  port?: number;
  uiPort?: number;
  /** Absent if the supervisor is that of a release whose workers asked for no proofs. */
  guarded?: true;
  /** Set until a server that began with no database has first listened. Until then the database holds no run. */
  makesDatabase?: true;
}

const LOCK_NAME = /^lock\.(\d+)$/;

export const hostFolder = (home: string): string => path.join(home, 'host');
const lockFile = (home: string, number: number): string => path.join(hostFolder(home), `lock.${number}`);
const runningFile = (home: string): string => path.join(hostFolder(home), 'running.json');
export const logFile = (home: string): string => path.join(hostFolder(home), 'host.log');

/** Undefined for a file that is gone, or that a power cut left empty. */
export function readJson<T>(file: string): T | undefined {
  try {
    return JSON.parse(readFileSync(file, 'utf8')) as T;
  } catch {
    return undefined;
  }
}

/** No reader sees half of it, and no power cut leaves it empty. */
export function writeJson(file: string, value: unknown): void {
  const draft = `${file}.new`;
  writeFileSync(draft, JSON.stringify(value), { flush: true });
  replaceFile(draft, file);
}

function lockNumbers(home: string): number[] {
  if (!existsSync(hostFolder(home))) return [];
  const matches = readdirSync(hostFolder(home)).map((name) => LOCK_NAME.exec(name));
  return matches.filter((match) => match !== null).map((match) => Number(match[1]));
}

const lastLockNumber = (home: string): number => Math.max(0, ...lockNumbers(home));

/** The lock, if its supervisor is alive. */
export function liveLock(home: string, number = lastLockNumber(home)): Lock | undefined {
  const lock = readJson<Lock>(lockFile(home, number));
  return lock && isAlive(lock) ? lock : undefined;
}

/**
 * Takes the home unless a living supervisor has it. Locks are numbered and never rewritten, so of several supervisors
 * that find the same dead one only one can make the next, and no timeout has to pass after a crash.
 */
export function takeLock(home: string, lock: Lock): boolean {
  mkdirSync(hostFolder(home), { recursive: true, mode: 0o700 });
  const last = lastLockNumber(home);
  const ours = last + 1;
  if (liveLock(home, last) || !createPrivateFile(lockFile(home, ours), JSON.stringify(lock))) return false;
  const numbers = lockNumbers(home);
  for (const old of numbers.filter((number) => number < ours)) rmSync(lockFile(home, old), { force: true });
  // A slow supervisor may have made a number that a later one had already cleared away.
  return Math.max(...numbers) === ours;
}

export const readRunning = (home: string): Running => readJson<Running>(runningFile(home)) ?? {};

export const writeRunning = (home: string, running: Running): void => writeJson(runningFile(home), running);
