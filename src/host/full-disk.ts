/** On a full disk the server, the worker and the supervisor each fail in a way of their own, and cannot even log it. */
import { randomBytes, randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { HostError } from './host-error';

const FULL_CODES = ['ENOSPC', 'EDQUOT'];
/** The size that the database's log grows to. */
const ROOM_TO_START_BYTES = 4_000_000;
/** One change to the database. */
const ROOM_TO_GO_ON_BYTES = 64_000;
const WATCH_MS = 5000;

/** It tries, because a count of free blocks knows nothing of quotas. Random bytes cannot be compressed away. */
function hasRoom(home: string, bytes: number): boolean {
  const probe = path.join(home, `probe.${randomUUID()}`);
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 });
    writeFileSync(probe, randomBytes(bytes));
    return true;
  } catch (error) {
    return !FULL_CODES.includes((error as NodeJS.ErrnoException).code ?? '');
  } finally {
    if (existsSync(probe)) rmSync(probe);
  }
}

function fullDiskError(home: string): HostError {
  return new HostError(
    `Cannot keep mtflow's state in ${home}: the disk is full.`,
    'Free some space there, and run the command again with --resume. Finished steps are kept.',
  );
}

/** The error to give for a failure of the home's server. */
export function blameFullDisk(home: string, error: unknown): unknown {
  return hasRoom(home, ROOM_TO_START_BYTES) ? error : fullDiskError(home);
}

/** A server that cannot write stays up, and its runs stand still. Gives the function that ends the watch. */
export function watchForFullDisk(home: string, onFull: (error: HostError) => void): () => void {
  const timer = setInterval(() => {
    if (!hasRoom(home, ROOM_TO_GO_ON_BYTES)) onFull(fullDiskError(home));
  }, WATCH_MS).unref();
  return () => clearInterval(timer);
}
