/** The files and folders that can be given to an assistant: those beside the survey, and those that the user has added. */
import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { contentsOf, surveyContentsOf } from '../../../formats/contents';
import type { SeenPath } from '../../../plan/assistant/roles';
import { PlanError } from '../../../plan/plan-error';
import { listFolder } from '../../../store/input/list-folder';
import { usersOwnRoots } from '../../../store/input/roots';
import type { Project } from './project';

export interface InputChoice extends SeenPath {
  label: string;
}

const ADDED_FOLDER = 'inputs';

/** No separator, no drive, and no leading dot. */
const PLAIN_NAME = /^[^./\\:\p{Cc}][^/\\:\p{Cc}]{0,199}$/u;

export async function inputChoicesOf({ surveyFolder, folder }: Project): Promise<InputChoice[]> {
  const [own, ...subfolders] = (await listFolder(surveyFolder, usersOwnRoots())) ?? [];
  const found: SeenPath[] = own ? await surveyContentsOf(own, subfolders) : [];
  const unknownFolders = subfolders.filter((one) => !found.some((seen) => seen.path === one.path));
  found.push(...unknownFolders.map((one) => ({ path: one.path, isFolder: true, holds: null })));
  const beside = found.map((seen) => ({
    ...seen,
    label: path.relative(surveyFolder, seen.path) || "The survey's folder",
  }));

  const [added] = (await listFolder(path.join(folder, ADDED_FOLDER), usersOwnRoots())) ?? [];
  const copies = (added ? await contentsOf(added) : []).map((seen) => ({
    ...seen,
    label: `${path.basename(seen.path)} (added)`,
  }));
  return [...beside, ...copies].filter(({ holds }) => holds !== 'soundings');
}

/** Keeps a copy of a file from the browser's own chooser among the edits, and gives its path. */
export async function addInputFile({ folder }: Project, file: File): Promise<string> {
  if (!PLAIN_NAME.test(file.name)) throw new PlanError(`'${file.name}' cannot be a file's name.`, 'Rename the file.');
  const location = path.join(folder, ADDED_FOLDER, file.name);
  await mkdir(path.dirname(location), { recursive: true });
  await writeFileAtomic(location, Buffer.from(await file.arrayBuffer()));
  return location;
}
