import {
  CopyObjectCommand,
  DeleteObjectCommand,
  GetObjectCommand,
  HeadObjectCommand,
  paginateListObjectsV2,
  PutObjectCommand,
  S3Client,
} from '@aws-sdk/client-s3';
import { setTimeout as sleep } from 'node:timers/promises';
import { StoreError } from '../store-error';
import type { Bucket, Entry } from './bucket';
import { httpStatusOf, lastingError } from './s3-errors';

/** An outage this long is ridden out within one attempt; a longer one costs the step an attempt. */
const MAX_OUTAGE_MS = 60_000;
const FIRST_WAIT_MS = 100;
const MAX_WAIT_MS = 3000;

const NOT_FOUND = 404;
const PRECONDITION_FAILED = 412;

/** The endpoint, region and credentials come from the SDK's standard settings, and never from a plan. */
function createClient(): S3Client {
  const settings = { maxAttempts: 1, requestHandler: { connectionTimeout: 5000, socketTimeout: 30_000 } };
  const isAmazon = !(process.env.AWS_ENDPOINT_URL_S3 ?? process.env.AWS_ENDPOINT_URL);
  if (isAmazon) return new S3Client(settings);
  // Other servers seldom have a host name for each bucket, or Amazon's newer checksums.
  return new S3Client({
    ...settings,
    forcePathStyle: true,
    region: process.env.AWS_REGION ?? 'us-east-1',
    requestChecksumCalculation: 'WHEN_REQUIRED',
    responseChecksumValidation: 'WHEN_REQUIRED',
  });
}

let sharedClient: S3Client | undefined;

function client(): S3Client {
  sharedClient ??= createClient();
  return sharedClient;
}

/** Undefined if none is set. */
async function configuredRegion(): Promise<string | undefined> {
  const { config } = client();
  return config.region().catch(() => undefined);
}

export class S3Bucket implements Bucket {
  private readonly bucket: string;
  private readonly prefix: string;

  constructor(readonly location: string) {
    const [bucket = '', ...parts] = location.slice('s3://'.length).split('/').filter(Boolean);
    this.bucket = bucket;
    this.prefix = parts.map((part) => `${part}/`).join('');
  }

  private objectAt(key: string): { Bucket: string; Key: string } {
    if (key.split('/').includes('..')) {
      throw new StoreError(`${key} leads outside ${this.location}.`, "Give a path without '..'.");
    }
    return { Bucket: this.bucket, Key: this.prefix + key };
  }

  /** Repeats a request through an outage. Null where the server answers with `expectedStatus`. */
  private async send<T>(request: () => Promise<T>, expectedStatus?: number): Promise<T | null> {
    const deadline = Date.now() + MAX_OUTAGE_MS;
    for (let waitMs = FIRST_WAIT_MS; ; waitMs = Math.min(MAX_WAIT_MS, 2 * waitMs)) {
      try {
        return await request();
      } catch (error) {
        const { name, message } = error as Error;
        if (httpStatusOf(error) === expectedStatus && name !== 'NoSuchBucket') return null;
        const lasting = lastingError(error as Error, this.location, await configuredRegion());
        if (lasting) throw lasting;
        if (Date.now() > deadline) {
          throw new Error(`${this.location} does not answer: ${message || name}`, { cause: error });
        }
        await sleep(waitMs);
      }
    }
  }

  async read(key: string): Promise<Buffer | null> {
    const object = this.objectAt(key);
    return this.send(async () => {
      const { Body } = await client().send(new GetObjectCommand(object));
      return Buffer.from(await Body!.transformToByteArray());
    }, NOT_FOUND);
  }

  async stat(key: string): Promise<Entry | null> {
    const object = this.objectAt(key);
    const head = await this.send(() => client().send(new HeadObjectCommand(object)), NOT_FOUND);
    return head && { key, bytes: head.ContentLength ?? 0, modifiedMs: head.LastModified?.getTime() ?? 0 };
  }

  async write(key: string, content: Uint8Array | string): Promise<void> {
    const put = { ...this.objectAt(key), Body: content };
    await this.send(() => client().send(new PutObjectCommand(put)));
  }

  async create(key: string, content: string): Promise<boolean> {
    const put = { ...this.objectAt(key), Body: content, IfNoneMatch: '*' };
    const response = await this.send(() => client().send(new PutObjectCommand(put)), PRECONDITION_FAILED);
    return response !== null;
  }

  /** S3 renews an object only by copying it onto itself. */
  async touch(key: string): Promise<boolean> {
    const object = this.objectAt(key);
    const source = encodeURI(`${this.bucket}/${object.Key}`);
    const copy = { ...object, CopySource: source, MetadataDirective: 'REPLACE' as const };
    const response = await this.send(() => client().send(new CopyObjectCommand(copy)), NOT_FOUND);
    return response !== null;
  }

  async list(prefix: string): Promise<Entry[]> {
    const { Bucket, Key: Prefix } = this.objectAt(prefix === '' ? '' : `${prefix}/`);
    const listed = await this.send(async () => {
      const entries: Entry[] = [];
      for await (const page of paginateListObjectsV2({ client: client() }, { Bucket, Prefix })) {
        for (const { Key = '', Size = 0, LastModified } of page.Contents ?? []) {
          // Some tools mark a folder with an empty object.
          if (Key.endsWith('/')) continue;
          entries.push({ key: Key.slice(this.prefix.length), bytes: Size, modifiedMs: LastModified?.getTime() ?? 0 });
        }
      }
      return entries;
    }, NOT_FOUND);
    return listed ?? [];
  }

  async subfolders(): Promise<string[]> {
    const query = { Bucket: this.bucket, Prefix: this.prefix, Delimiter: '/' };
    const listed = await this.send(async () => {
      const names: string[] = [];
      for await (const { CommonPrefixes = [] } of paginateListObjectsV2({ client: client() }, query)) {
        names.push(...CommonPrefixes.map(({ Prefix = '' }) => Prefix.slice(this.prefix.length, -1)));
      }
      return names;
    }, NOT_FOUND);
    return listed ?? [];
  }

  async remove(key: string): Promise<void> {
    const object = this.objectAt(key);
    await this.send(() => client().send(new DeleteObjectCommand(object)), NOT_FOUND);
  }
}
