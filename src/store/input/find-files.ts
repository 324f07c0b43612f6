import { readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { isS3 } from '../buckets/bucket';
import { mapBounded } from '../concurrency';
import { openBucket } from '../locations';
import { asStoreError, nullIfMissing, StoreError } from '../store-error';
import type { Roots } from './roots';

export interface FoundFile {
  /** The path from the folder that all the found files share, so that moving the survey changes no name. */
  name: string;
  location: string;
  size: number;
  /** Whether the user named this very file. */
  named: boolean;
}

type LocatedFile = Omit<FoundFile, 'name'>;

const WILDCARD = /[*?[{]/;
/** `..`, or an alternative that starts at the root, as in `{/etc,b}`. */
const LEAVES_FOLDER = /\.\.|[{,(|]\//;
const MAX_LISTED_SUBFOLDERS = 5;

/** Hidden files, and what office programs and Windows leave in a folder. */
export const isSystemFile = (name: string): boolean => /^(\.|~\$)|^(thumbs\.db|desktop\.ini)$/i.test(name);

function missingError(given: string, location: string): StoreError {
  const lookedFor = given === location ? '' : ` (looked for ${location})`;
  return new StoreError(
    `${given} does not exist${lookedFor}.`,
    'Check the spelling. A relative path counts from the folder that the command was run in.',
  );
}

function emptyFolderError(given: string, subfolders: readonly string[]): StoreError {
  const listed = subfolders.slice(0, MAX_LISTED_SUBFOLDERS).join(', ');
  const hint = listed
    ? `Name one of its subfolders (${listed}), or take all with the pattern "${given}/**/*".`
    : 'Put the files there, or name the folder that holds them.';
  return new StoreError(`The folder ${given} holds no files.`, hint);
}

async function singleObjectOnS3(location: string): Promise<LocatedFile[]> {
  const hasKey = location.slice('s3://'.length).includes('/');
  if (!hasKey) throw missingError(location, location);
  const parent = await openBucket(path.posix.dirname(location));
  const entry = await parent.stat(path.posix.basename(location));
  if (!entry) throw missingError(location, location);
  return [{ location, size: entry.bytes, named: true }];
}

async function findOnS3(location: string): Promise<LocatedFile[]> {
  const prefix = await openBucket(location);
  const entries = (await prefix.list('')).filter(({ key }) => !isSystemFile(key));
  if (entries.length === 0) return singleObjectOnS3(location);
  const direct = entries.filter(({ key }) => !key.includes('/'));
  if (direct.length === 0) {
    throw new StoreError(`${location} holds no files of its own.`, 'Name the prefix that holds the files themselves.');
  }
  return direct.map(({ key, bytes }) => ({ location: `${location}/${key}`, size: bytes, named: false }));
}

/** Each is checked against the roots, since it may be a link. */
export async function ordinaryFilesAmong(locations: readonly string[], roots: Roots): Promise<LocatedFile[]> {
  const found = await mapBounded(locations, async (location) => {
    const entry = await nullIfMissing(stat(await roots.check(location)));
    return entry?.isFile() ? { location, size: entry.size, named: false } : null;
  });
  return found.filter((file) => file !== null);
}

async function filesInFolder(given: string, location: string, roots: Roots): Promise<LocatedFile[]> {
  const children = (await readdir(location, { withFileTypes: true })).filter(({ name }) => !isSystemFile(name));
  const locations = children.map(({ name }) => path.join(location, name));
  const files = await ordinaryFilesAmong(locations, roots);
  if (files.length > 0) return files;
  const subfolders = children.filter((child) => child.isDirectory()).map(({ name }) => name);
  throw emptyFolderError(given, subfolders);
}

/** By a file's ending, that of the file beside it: Zonge's positions, and an ESRI grid's coordinate system. */
const SIDE_FILES: Record<string, string> = { '.avg': '.stn', '.asc': '.prj' };

async function sideFilesOf(location: string, roots: Roots): Promise<LocatedFile[]> {
  const { dir, name, ext } = path.parse(location);
  const sideEnding = SIDE_FILES[ext.toLowerCase()];
  if (!sideEnding) return [];
  const candidates = [sideEnding, sideEnding.toUpperCase()].map((ending) => path.join(dir, name + ending));
  // On a disk that ignores case both are found, and are one file.
  return (await ordinaryFilesAmong(candidates, roots)).slice(0, 1);
}

async function filesMatching(given: string, roots: Roots, baseDir: string | undefined): Promise<LocatedFile[]> {
  const parts = given.split(/[\\/]/);
  const firstWild = parts.findIndex((part) => WILDCARD.test(part));
  const folder = [...parts.slice(0, firstWild), '.'].join('/');
  const pattern = parts.slice(firstWild).join('/');
  if (LEAVES_FOLDER.test(pattern)) {
    throw new StoreError(
      `The pattern ${given} leaves its folder after a wildcard.`,
      'Put the folder first, and wildcards after it.',
    );
  }
  const cwd = await roots.check(roots.absolute(folder, baseDir));
  const { glob } = await import('tinyglobby');
  const matches = await glob(pattern, { cwd, absolute: true, caseSensitiveMatch: false, followSymbolicLinks: false });
  if (matches.length === 0) {
    throw new StoreError(`No file matches ${given}.`, 'Check the pattern; ** reaches into subfolders.');
  }
  const locations = matches.map((match) => path.normalize(match));
  return ordinaryFilesAmong(locations, roots);
}

async function filesNamedBy(given: string, roots: Roots, baseDir: string | undefined): Promise<LocatedFile[]> {
  const location = await roots.check(roots.absolute(given, baseDir));
  if (isS3(location)) return findOnS3(location);
  const entry = await nullIfMissing(stat(location));
  if (!entry && WILDCARD.test(given)) return filesMatching(given, roots, baseDir);
  if (!entry) throw missingError(given, location);
  if (entry.isDirectory()) return filesInFolder(given, location, roots);
  if (!entry.isFile()) throw new StoreError(`${given} is not an ordinary file.`, 'Save its content to a file first.');
  return [{ location, size: entry.size, named: true }, ...(await sideFilesOf(location, roots))];
}

/** How many leading folders all the paths have in common. */
function sharedDepth(paths: readonly string[][]): number {
  const [first = []] = paths;
  const endsSharing = (part: string, depth: number) =>
    paths.some((parts) => depth === parts.length - 1 || parts[depth] !== part);
  return first.findIndex(endsSharing);
}

/** The files that paths, folders (not their subfolders) or patterns name, in order of name. */
export async function findFiles(
  given: string | readonly string[],
  roots: Roots,
  baseDir?: string,
): Promise<FoundFile[]> {
  const found = await mapBounded([given].flat(), async (one) => {
    try {
      return await filesNamedBy(one, roots, baseDir);
    } catch (error) {
      throw asStoreError(error, `read ${one}`);
    }
  });
  const byLocation = new Map(found.flat().map((file) => [file.location, file]));
  const files = [...byLocation.values()];
  const paths = files.map(({ location }) => location.split(isS3(location) ? '/' : path.sep));
  const depth = sharedDepth(paths);
  return files
    .map((file, index) => ({ ...file, name: paths[index]!.slice(depth).join('/') }))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}
