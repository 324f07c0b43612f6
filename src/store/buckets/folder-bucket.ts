import { randomUUID } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import stubbornFs from 'stubborn-fs';
import { mapBounded } from '../concurrency';
import { isInside, resolveLinks } from '../paths';
import { asStoreError, codeOf, nullIfMissing, StoreError } from '../store-error';
import { PARTIALS_FOLDER, type Bucket, type Entry, type Life } from './bucket';

const LINK_HINT = 'Remove the link, or choose another output folder.';
const MAX_RENAME_WAIT_MS = 5000;

async function writeDurably(file: string, content: Uint8Array | string): Promise<void> {
  const handle = await fs.open(file, 'w');
  try {
    await handle.writeFile(content);
    await handle.datasync();
  } finally {
    await handle.close();
  }
}

/** Makes the file's folder only if it turns out to be missing, which saves a call for nearly every file. */
async function withFolderOf(file: string, operation: () => Promise<void>): Promise<void> {
  try {
    await operation();
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error;
    await fs.mkdir(path.dirname(file), { recursive: true });
    await operation();
  }
}

/** Windows refuses a rename while a reader or a virus scanner has either file open, so there it is tried for a while. */
function replaceFile(from: string, to: string): Promise<void> {
  const rename = process.platform === 'win32' ? stubbornFs.retry.rename({ timeout: MAX_RENAME_WAIT_MS }) : fs.rename;
  return rename(from, to);
}

/** Fails with EEXIST if the file is there. */
async function linkExclusively(partial: string, file: string, content: string): Promise<void> {
  try {
    await fs.link(partial, file);
  } catch (error) {
    // FAT disks and some network shares have no hard links; there an exclusive write is the nearest thing.
    if (codeOf(error) !== 'EPERM' && codeOf(error) !== 'ENOTSUP') throw error;
    await fs.writeFile(file, content, { flag: 'wx' });
  }
}

export class FolderBucket implements Bucket {
  /** For each folder in use, whether it lies inside this one once links are resolved. */
  private readonly folderChecks = new Map<string, Promise<boolean>>();
  private resolvedLocation?: Promise<string>;

  /**
   * `isUserFolder` is for a folder that users write in too. No link there may lead a key outside, and emptied folders are
   * removed. Its files can be restored from the store, so unlike the store's own they are not flushed to disk.
   */
  constructor(
    readonly location: string,
    private readonly isUserFolder = false,
  ) {}

  private realLocation(): Promise<string> {
    this.resolvedLocation ??= resolveLinks(this.location);
    return this.resolvedLocation;
  }

  private async reallyHolds(target: string): Promise<boolean> {
    return isInside(await this.realLocation(), await resolveLinks(target));
  }

  private async holdsFolder(folder: string): Promise<boolean> {
    if (!isInside(this.location, folder)) return false;
    if (!this.isUserFolder) return true;
    const check = this.folderChecks.get(folder) ?? this.reallyHolds(folder);
    this.folderChecks.set(folder, check);
    return check;
  }

  private async pathOf(key: string): Promise<string> {
    const file = path.join(this.location, key);
    if (await this.holdsFolder(path.dirname(file))) return file;
    throw new StoreError(`${file} leads outside ${this.location}.`, LINK_HINT);
  }

  async read(key: string): Promise<Buffer | null> {
    const file = await this.pathOf(key);
    try {
      if (this.isUserFolder) {
        const real = await nullIfMissing(fs.realpath(file));
        if (real === null) return null;
        if (!isInside(await this.realLocation(), real)) {
          throw new StoreError(`${file} is a link that leads outside ${this.location}.`, LINK_HINT);
        }
      }
      return await nullIfMissing(fs.readFile(file));
    } catch (error) {
      throw asStoreError(error, `read ${file}`);
    }
  }

  async stat(key: string): Promise<Entry | null> {
    const found = await nullIfMissing(fs.stat(await this.pathOf(key)));
    return found?.isFile() ? { key, bytes: found.size, modifiedMs: found.mtimeMs } : null;
  }

  /** Writes the content under another name, and has `move` put it in place, so that no reader sees half of it. */
  private async writeAtomically(
    key: string,
    content: Uint8Array | string,
    move: (partial: string, file: string) => Promise<void>,
    life: Life = 'lasting',
  ): Promise<void> {
    const file = await this.pathOf(key);
    const partial = await this.pathOf(`${PARTIALS_FOLDER}/${randomUUID()}`);
    const write = this.isUserFolder || life === 'passing' ? fs.writeFile : writeDurably;
    try {
      await withFolderOf(partial, () => write(partial, content));
      await withFolderOf(file, () => move(partial, file));
    } catch (error) {
      // The first error is the one to report.
      await fs.rm(partial).catch(() => null);
      throw asStoreError(error, `write ${file}`);
    }
  }

  write(key: string, content: Uint8Array | string, life?: Life): Promise<void> {
    return this.writeAtomically(key, content, replaceFile, life);
  }

  async create(key: string, content: string): Promise<boolean> {
    let created = true;
    await this.writeAtomically(key, content, async (partial, file) => {
      try {
        await linkExclusively(partial, file, content);
      } catch (error) {
        if (codeOf(error) !== 'EEXIST') throw error;
        created = false;
      }
      await fs.rm(partial);
    });
    return created;
  }

  async touch(key: string): Promise<boolean> {
    const now = new Date();
    const touched = await nullIfMissing(fs.utimes(await this.pathOf(key), now, now));
    return touched !== null;
  }

  async list(prefix: string): Promise<Entry[]> {
    // Asking for a file within the folder has the folder itself checked for links.
    const folder = path.dirname(await this.pathOf(`${prefix}/any`));
    const children = (await nullIfMissing(fs.readdir(folder, { withFileTypes: true }))) ?? [];
    const entries = await mapBounded(children, async (child) => {
      const key = path.posix.join(prefix, child.name);
      return child.isDirectory() ? this.list(key) : this.stat(key);
    });
    return entries.flat().filter((entry) => entry !== null);
  }

  async subfolders(): Promise<string[]> {
    const children = (await nullIfMissing(fs.readdir(this.location, { withFileTypes: true }))) ?? [];
    return children.filter((child) => child.isDirectory()).map(({ name }) => name);
  }

  async remove(key: string): Promise<void> {
    const file = await this.pathOf(key);
    try {
      await nullIfMissing(fs.rm(file));
    } catch (error) {
      throw asStoreError(error, `remove ${file}`);
    }
    if (this.isUserFolder) await this.removeEmptyFoldersAbove(file);
  }

  private async removeEmptyFoldersAbove(file: string): Promise<void> {
    for (let folder = path.dirname(file); folder.length > this.location.length; folder = path.dirname(folder)) {
      try {
        await fs.rmdir(folder);
      } catch (error) {
        // Otherwise it still holds something.
        if (codeOf(error) !== 'ENOENT') return;
      }
    }
  }
}
