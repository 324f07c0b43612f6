/** Which folders the studio may read, and choosing one. */
import { open, readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import picomatch from 'picomatch';
import { absoluteLocation } from '../../../client/local-files';
import { isModemData, isModemOutput } from '../../../formats/stations/modem/reader';
import { naturalOrder } from '../../../formats/stations/station-names';
import { PlanError } from '../../../plan/plan-error';
import { isInside, resolveLinks } from '../../../store/paths';

const FIELD_FILE = /\.(edi|xml|j|zmm|zss|zrr|avg)$/i;

/** Many programs use these endings, so such a file counts only if it starts as ModEM's data do. */
const POSSIBLE_MODEM_FILE = /\.dat(a)?$/i;
const HEADER_BYTES = 2048;

/** A file that cannot be read, such as another user's, is no reason not to list its folder. */
async function headerOf(file: string): Promise<string> {
  const handle = await open(file).catch(() => null);
  if (!handle) return '';
  try {
    const { buffer, bytesRead } = await handle.read({ buffer: Buffer.alloc(HEADER_BYTES) });
    return buffer.toString('utf8', 0, bytesRead);
  } finally {
    await handle.close();
  }
}

async function countFieldFiles(folder: string, names: readonly string[]): Promise<number> {
  let count = names.filter((name) => FIELD_FILE.test(name)).length;
  for (const name of names.filter((one) => POSSIBLE_MODEM_FILE.test(one) && !isModemOutput(one))) {
    if (isModemData(await headerOf(path.join(folder, name)))) count++;
  }
  return count;
}

export function localPath(given: string): string {
  if (!given.includes('://')) return absoluteLocation(given);
  throw new PlanError(`${given} is not on this computer.`, 'Copy the files to a folder, and open that.');
}

/** The folder itself, that of a file, or that which a pattern starts from. */
export async function folderOf(location: string): Promise<string> {
  const entry = await stat(location).catch(() => null);
  if (entry) return entry.isDirectory() ? location : path.dirname(location);
  const { isGlob, base } = picomatch.scan(location.split(path.sep).join('/'));
  if (isGlob) return path.resolve(base);
  throw new PlanError(`${location} does not exist.`, 'Check the spelling.');
}

/** Refuses any location that does not lie in one of the folders once links are followed. */
export async function checkWithin(folders: readonly string[], locations: readonly string[]): Promise<void> {
  const realFolders = await Promise.all(folders.map(resolveLinks));
  const realLocations = await Promise.all(locations.map(resolveLinks));
  const outside = locations.find((_, i) => !realFolders.some((folder) => isInside(folder, realLocations[i]!)));
  if (outside === undefined) return;
  throw new PlanError(
    `${outside} lies outside the folders that are open, or is a link that leads out of them.`,
    `Copy the file itself into ${folders.join(' or ')}.`,
  );
}

/** What the user sees of a folder while looking for a survey: the names of its folders, and no file's name or content. */
export async function subfoldersOf(given: string) {
  const folder = localPath(given);
  const entries = await readdir(folder, { withFileTypes: true }).catch((error: NodeJS.ErrnoException) => {
    throw new PlanError(`${folder} is not a folder that can be listed (${error.code}).`, 'Check the spelling.');
  });
  const visible = entries.filter(({ name }) => !name.startsWith('.'));
  const names = visible.filter((entry) => entry.isDirectory()).map(({ name }) => name);
  const fileNames = visible.filter((entry) => entry.isFile()).map(({ name }) => name);
  return {
    path: folder,
    parent: path.dirname(folder) === folder ? null : path.dirname(folder),
    folders: names.sort(naturalOrder).map((name) => ({ name, path: path.join(folder, name) })),
    nFieldFiles: await countFieldFiles(folder, fileNames),
  };
}
