import { createHash } from 'node:crypto';
import type { Bucket } from '../buckets/bucket';
import { mapBounded } from '../concurrency';
import { jsonUnlessDamaged } from '../json';
import { openBucket, storeLocation } from '../locations';
import { StoreError } from '../store-error';
import { outlastRemoval } from './removal';

export interface Ref<Kind extends string = string> {
  $artifact: string;
  kind: Kind;
  bytes: number;
  path?: string[];
}

export const sha256 = (content: Uint8Array | string): string => createHash('sha256').update(content).digest('hex');

export function refTo<Kind extends string>(bytes: Uint8Array, kind: Kind): Ref<Kind> {
  return { $artifact: sha256(bytes), kind, bytes: bytes.length };
}

export const BLOBS_FOLDER = 'blobs';
export const NOTES_FOLDER = 'notes';

export const blobKey = (hash: string): string => `${BLOBS_FOLDER}/${hash.slice(0, 2)}/${hash}`;

const noteKey = (name: string): string => `${NOTES_FOLDER}/${name}`;

export const noteNameOf = (key: string): string => key.slice(NOTES_FOLDER.length + 1);

export const isRef = (value: unknown): value is Ref => typeof (value as Ref | null)?.$artifact === 'string';

/**
 * A reference as JSON writes it: compact, indented, or escaped within a string. Every reference that mtflow makes has
 * its kind straight after its hash.
 */
const REF_IN_JSON = /"\$artifact\\*":\s*\\*"([0-9a-f]{64})(?:\\*",(?:\s|\\+n)*\\*"kind\\*":\s*\\*"([^"\\]*))?/g;

/** The references in an artifact of any kind: an agent may save a value of its own kind that holds some. */
export function refsInContent(bytes: Buffer): Ref[] {
  if (!bytes.includes('"$artifact')) return [];
  const matches = [...bytes.toString().matchAll(REF_IN_JSON)];
  return matches.map(([, hash, kind = 'artifact']) => ({ $artifact: hash!, kind, bytes: 0 }));
}

/** Every reference within a value, at any depth. */
export function refsIn(value: unknown): Ref[] {
  if (isRef(value)) return [value];
  if (typeof value !== 'object' || value === null) return [];
  return Object.values(value).flatMap(refsIn);
}

/** Content-addressed artifacts, checked against their hash on every read, and small named notes beside them. */
export class Store {
  constructor(readonly bucket: Bucket) {}

  static async open(location = storeLocation()): Promise<Store> {
    return new Store(await openBucket(location));
  }

  /** Always writes: that replaces a corrupt copy, and tells the collector that the artifact is in use. */
  async put<Kind extends string>(content: Uint8Array | string, kind: Kind): Promise<Ref<Kind>> {
    const bytes = typeof content === 'string' ? Buffer.from(content) : content;
    const ref = refTo(bytes, kind);
    await this.write(blobKey(ref.$artifact), bytes);
    return ref;
  }

  /** Null if the artifact is lost or corrupt. */
  async find({ $artifact: hash }: Ref): Promise<Buffer | null> {
    // A reference may come from a plan, and its hash becomes part of a path.
    if (!/^[0-9a-f]{64}$/.test(hash)) return null;
    const bytes = await this.bucket.read(blobKey(hash));
    return bytes && sha256(bytes) === hash ? bytes : null;
  }

  async get(ref: Ref): Promise<Buffer> {
    const bytes = await this.find(ref);
    if (bytes) return bytes;
    throw new StoreError(
      `The ${ref.kind} ${ref.$artifact.slice(0, 12)} is missing from the store ${this.bucket.location}, or corrupt.`,
      'Run again with --resume, which makes it anew; failing that, --force the step that made it. Clients and ' +
        'workers must all have the same MTFLOW_STORE.',
    );
  }

  putJson<Kind extends string>(value: unknown, kind: Kind): Promise<Ref<Kind>> {
    return this.put(JSON.stringify(value), kind);
  }

  async getJson<T>(ref: Ref): Promise<T> {
    return JSON.parse((await this.get(ref)).toString()) as T;
  }

  /** Whether everything that a value refers to, at any depth, is whole. `keep` also renews it against the collector. */
  async intact(value: unknown, keep: boolean): Promise<boolean> {
    const checks = await mapBounded(refsIn(value), async (ref) => {
      const bytes = await this.find(ref);
      if (!bytes) return false;
      if (keep) await this.renew(blobKey(ref.$artifact), bytes);
      // An output file is for people, and no step reads what it may mention.
      return ref.kind === 'file' || this.intact(refsInContent(bytes), keep);
    });
    return checks.every(Boolean);
  }

  /** Null for a damaged note too. A note only saves work, which is then done again. */
  async readNote<T>(name: string): Promise<T | null> {
    return jsonUnlessDamaged<T>(await this.bucket.read(noteKey(name)));
  }

  writeNote(name: string, value: unknown): Promise<void> {
    return this.write(noteKey(name), JSON.stringify(value));
  }

  removeNote(name: string): Promise<void> {
    return this.bucket.remove(noteKey(name));
  }

  async listNotes(folder: string): Promise<string[]> {
    const entries = await this.bucket.list(noteKey(folder));
    return entries.map(({ key }) => noteNameOf(key));
  }

  private async write(key: string, content: Uint8Array | string): Promise<void> {
    await this.bucket.write(key, content);
    await outlastRemoval(this.bucket, key, content);
  }

  private async renew(key: string, content: Uint8Array): Promise<void> {
    await this.bucket.touch(key);
    await outlastRemoval(this.bucket, key, content);
  }
}
