import path from 'node:path';
import { isS3 } from '../store/buckets/bucket';
import { findFiles } from '../store/input/find-files';
import { readLocation } from '../store/input/input-files';
import { usersOwnRoots } from '../store/input/roots';

export const absoluteLocation = (given: string): string => usersOwnRoots().absolute(given);

/** The same of a path that counts from `baseDir`, where that is known. */
export const locationFrom = (baseDir: string | undefined, given: string): string =>
  usersOwnRoots().absolute(given, baseDir);

/** The files that some paths name, read by this process as the user. `path` is relative if the first one given is. */
export async function localFiles(paths: readonly string[]) {
  const found = await findFiles(paths, usersOwnRoots());
  const isRelative = !path.isAbsolute(paths[0] ?? '');
  return found.map((file) => ({
    ...file,
    path: isRelative && !isS3(file.location) ? path.relative('.', file.location) : file.location,
    read: () => readLocation(file.location),
  }));
}
