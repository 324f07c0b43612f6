/**
 * Keeps the collector from removing what a run has just renewed. No bucket can look at an entry's age and remove it in
 * one call, so each side acts first and looks second (Dekker's rule). The collector sets a mark, and then looks at the
 * age. A run renews the entry, and then looks for a mark. At least one of them sees what the other did.
 */
import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Bucket, Entry } from '../buckets/bucket';

const MARKS_FOLDER = '.mtflow/removing';
/** An older mark is that of a collector that was killed. This outlasts the outages that S3's requests ride out. */
const MARK_LIFETIME_MS = 180_000;
const MARK_CHECK_MS = 50;

const markOf = (key: string): string => `${MARKS_FOLDER}/${createHash('sha256').update(key).digest('hex')}`;

const isLive = (mark: Entry | null): boolean => mark !== null && Date.now() - mark.modifiedMs < MARK_LIFETIME_MS;

/** Says whether it removed the entry. One that another collector has marked is left to that one. */
export async function removeIfOlder(bucket: Bucket, key: string, timeMs: number): Promise<boolean> {
  if (!(await bucket.create(markOf(key), ''))) return false;
  try {
    const entry = await bucket.stat(key);
    if (!entry || entry.modifiedMs >= timeMs) return false;
    await bucket.remove(key);
    return true;
  } finally {
    await bucket.remove(markOf(key));
  }
}

export async function removeDeadMarks(bucket: Bucket): Promise<void> {
  for (const mark of await bucket.list(MARKS_FOLDER)) {
    if (!isLive(mark)) await bucket.remove(mark.key);
  }
}

/** Follows a write or a touch. Waits for any removal that is under way, and writes the content again if that took it. */
export async function outlastRemoval(bucket: Bucket, key: string, content: Uint8Array | string): Promise<void> {
  while (isLive(await bucket.stat(markOf(key)))) await sleep(MARK_CHECK_MS);
  if ((await bucket.stat(key)) === null) await bucket.write(key, content);
}
