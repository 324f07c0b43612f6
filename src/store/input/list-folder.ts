/** A chosen folder's files, to be sorted by what they hold. */
import { readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { isS3 } from '../buckets/bucket';
import { mapBounded } from '../concurrency';
import { asStoreError, nullIfMissing } from '../store-error';
import { isSystemFile, ordinaryFilesAmong, type FoundFile } from './find-files';
import { readLocation } from './input-files';
import type { Roots } from './roots';

export interface ListedFolder {
  /** As it was given, or with a subfolder's name after that. So are its files' paths. */
  path: string;
  files: (FoundFile & { path: string; read(): Promise<Buffer> })[];
}

/** A folder with more is no survey's, and they are not looked into. */
const MAX_SUBFOLDERS = 40;

async function listOne(given: string, location: string, roots: Roots) {
  const children = (await readdir(location, { withFileTypes: true })).filter(({ name }) => !isSystemFile(name));
  const found = await ordinaryFilesAmong(children.map(({ name }) => path.join(location, name)).sort(), roots);
  const files = found.map((file) => {
    const name = path.basename(file.location);
    return { ...file, name, path: path.join(given, name), read: () => readLocation(file.location) };
  });
  const subfolders = children.filter((child) => child.isDirectory()).map(({ name }) => name);
  return { path: given, files, subfolders: subfolders.sort() };
}

/** A local folder's files, and then those of each folder in it. Null if the path names no such folder. */
export async function listFolder(given: string, roots: Roots, baseDir?: string): Promise<ListedFolder[] | null> {
  try {
    const location = await roots.check(roots.absolute(given, baseDir));
    if (isS3(location) || !(await nullIfMissing(stat(location)))?.isDirectory()) return null;
    const top = await listOne(given, location, roots);
    const names = top.subfolders.length <= MAX_SUBFOLDERS ? top.subfolders : [];
    const listWithin = (name: string) => listOne(path.join(given, name), path.join(location, name), roots);
    return [top, ...(await mapBounded(names, listWithin))];
  } catch (error) {
    throw asStoreError(error, `read ${given}`);
  }
}
