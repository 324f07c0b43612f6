/** Keeps what mtflow has in its home from other users. The home itself may hold other things, so its mode is left alone. */
import { chmodSync, existsSync, linkSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { HostError } from './host-error';

const PRIVATE_FOLDER = 0o700;
const PRIVATE_FILE = 0o600;
const OPEN_TO_OTHERS = 0o077;
const WRITABLE_BY_ALL = 0o002;

const FOLDERS = ['host', 'store', 'runs'];
export const DATABASE_FILES = ['temporal.db', 'temporal.db-wal', 'temporal.db-shm'];

const OWN_HOME_HINT = 'Set MTFLOW_HOME to a folder of your own that can be written, and by nobody else.';

function restrict(file: string, mode: number): void {
  const found = statSync(file, { throwIfNoEntry: false });
  if (!found) return;
  if (found.uid !== process.getuid!()) throw new Error(`${file} belongs to another user`);
  if (found.mode & OPEN_TO_OTHERS) chmodSync(file, mode);
}

/** Makes the home's folders, and closes those that an earlier release left open. */
export function prepareHome(home: string): void {
  try {
    for (const name of FOLDERS) mkdirSync(path.join(home, name), { recursive: true, mode: PRIVATE_FOLDER });
    // Windows has no such modes. There a folder takes the access list of the one above it.
    if (process.platform === 'win32') return;
    if (statSync(home).mode & WRITABLE_BY_ALL) throw new Error('every user can write there');
    for (const name of FOLDERS) restrict(path.join(home, name), PRIVATE_FOLDER);
    for (const name of DATABASE_FILES) restrict(path.join(home, name), PRIVATE_FILE);
  } catch (error) {
    throw new HostError(`Cannot keep mtflow's state in ${home}: ${(error as Error).message}`, OWN_HOME_HINT);
  }
}

/** A process that `start` spawns makes files that only this user can read. */
export function withPrivateFiles<T>(start: () => T): T {
  const usual = process.umask(OPEN_TO_OTHERS);
  try {
    return start();
  } finally {
    process.umask(usual);
  }
}

/** Makes the file appear whole, unless it is already there. Says whether it did. */
export function createPrivateFile(file: string, content: string): boolean {
  const draft = path.join(path.dirname(file), `draft.${randomUUID()}`);
  try {
    writeFileSync(draft, content, { mode: PRIVATE_FILE, flush: true });
    linkSync(draft, file);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}

/** The file's content, which is `content` only if this call was the first. */
export function keepFirstIn(file: string, content: string): string {
  if (!existsSync(file)) createPrivateFile(file, content);
  return readFileSync(file, 'utf8');
}
