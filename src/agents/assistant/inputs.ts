/** Finds the values of an assistant's roles: in the request's words, and then in the survey's folder. */
import path from 'node:path';
import { contentOf, contentsOf, surveyContentsOf, type Folder } from '../../formats/contents';
import { SURVEY_ROLE, type Role } from '../../plan/assistant/profile';
import { isSideFile } from '../../plan/assistant/request';
import {
  openRoles,
  rolesFromWords,
  sortIntoRoles,
  type RoleValues,
  type SeenPath,
  type Sorting,
} from '../../plan/assistant/roles';
import { hasHint } from '../../plan/plan-error';
import type { RunSettings } from '../../plan/protocol/messages';
import { findFiles } from '../../store/input/find-files';
import { readInputFile, readLocation } from '../../store/input/input-files';
import { listFolder } from '../../store/input/list-folder';
import { uploadedFiles, type FileSource } from '../framework/snapshot';

export interface FoundInputs {
  values: RoleValues;
  /** As the user named it. Its soundings may be in a subfolder. */
  chosenSurvey?: string;
  otherSurveys: string[];
  /** The names of the files beside the soundings that have a role, and which the loader is to pass over. */
  sideFiles: string[];
  warnings: string[];
  /** With the files that were found in an uploaded folder, each under its own path. */
  uploads: RunSettings['uploads'];
}

/** A path that cannot be read is for its step to report. */
function nullIfUnreadable(error: unknown): null {
  if (hasHint(error)) return null;
  throw error;
}

/** A folder, and then the folders in it. Null for any other path. */
async function foldersAt(given: string, source: FileSource): Promise<Folder[] | null> {
  const uploaded = await uploadedFiles(given, source);
  if (!uploaded) return listFolder(given, source.roots, source.baseDir).catch(nullIfUnreadable);
  if (uploaded.some(({ named }) => named) || /[*?]/.test(given)) return null;
  const files = uploaded.map((file) => {
    return { ...file, path: path.posix.join(given, file.name), read: () => readInputFile(file, source.store) };
  });
  return [{ path: given, files }];
}

async function contentOfFile(given: string, source: FileSource): Promise<SeenPath['holds']> {
  const [uploaded] = (await uploadedFiles(given, source)) ?? [];
  if (uploaded) return contentOf({ ...uploaded, read: () => readInputFile(uploaded, source.store) });
  const [found] = await findFiles([given], source.roots, source.baseDir);
  return found ? contentOf({ ...found, read: () => readLocation(found.location) }) : null;
}

async function lookAt(given: string, source: FileSource): Promise<SeenPath> {
  const [folder] = (await foldersAt(given, source)) ?? [];
  if (folder) {
    const [first] = await contentsOf(folder);
    return { path: given, isFolder: true, holds: first?.isFolder ? first.holds : null };
  }
  const holds = await contentOfFile(given, source).catch(nullIfUnreadable);
  return { path: given, isFolder: holds === null && !isSideFile(given), holds };
}

async function withUploadsOf(paths: readonly string[], survey: string, source: FileSource) {
  const files = await uploadedFiles(survey, source);
  if (!files) return source.uploads;
  const uploads = { ...source.uploads };
  for (const file of files) {
    const own = paths.find((one) => one === path.posix.join(survey, file.name));
    if (own) uploads[JSON.stringify(own)] = await source.store.putJson([{ ...file, named: true }], 'files');
  }
  return uploads;
}

function surveyIn(found: readonly SeenPath[], chosen: string): string {
  const [first, second] = found.filter(({ isFolder, holds }) => isFolder && holds === 'soundings');
  return first && !second ? first.path : chosen;
}

function contestedWarning({ role, paths }: Sorting['contested'][number]): string {
  const doubt = paths.length > 1 ? `could each be ${role}, so none is` : `may not be meant as ${role}, so it is not`;
  return `${paths.join(' and ')} ${doubt} used. Choose one with --set ${role}=PATH.`;
}

/** Masks and positions change the data, whatever is then made of them. */
function warningsOfRoleless(found: readonly SeenPath[], roles: readonly Role[]): string[] {
  const ofData = found.filter(({ holds, isDoubtful }) => !isDoubtful && (holds === 'masks' || holds === 'positions'));
  const roleless = ofData.filter(({ holds }) => !roles.some((role) => role.holds === holds));
  return roleless.map((seen) => `${seen.path} is not used: this assistant has no role for ${seen.holds}.`);
}

/** `named` are the paths in the words. What the config gives holds over both them and the folder. */
export async function findInputs(
  roles: readonly Role[],
  named: readonly string[],
  config: Record<string, unknown>,
  source: FileSource,
): Promise<FoundInputs> {
  const given = Object.values(config).flat();
  const seen = await Promise.all(named.filter((one) => !given.includes(one)).map((one) => lookAt(one, source)));
  const { values: fromWords, otherSurveys } = rolesFromWords(seen, openRoles(roles, config));
  const chosen = config[SURVEY_ROLE] ?? fromWords[SURVEY_ROLE];
  const chosenSurvey = typeof chosen === 'string' ? chosen : undefined;
  const [folder, ...subfolders] = (chosenSurvey && (await foldersAt(chosenSurvey, source))) || [];
  const surveys = { chosenSurvey, otherSurveys };
  if (!folder) return { values: fromWords, ...surveys, sideFiles: [], warnings: [], uploads: source.uploads };

  const found = await surveyContentsOf(folder, subfolders);
  const { values: sorted, contested } = sortIntoRoles(found, openRoles(roles, { ...config, ...fromWords }));
  const survey = surveyIn(found, folder.path);
  const values = { ...fromWords, ...sorted, [SURVEY_ROLE]: survey };
  const used = [...given, ...Object.values(values).flat()].filter((value) => typeof value === 'string');
  const isUsed = (file: string) => used.some((one) => path.relative(one, file) === '');
  const beside = [folder, ...subfolders].find((one) => one.path === survey)!.files;
  return {
    values,
    ...surveys,
    sideFiles: beside.filter((file) => isUsed(file.path)).map(({ name }) => name),
    warnings: [...contested.map(contestedWarning), ...warningsOfRoleless(found, roles)],
    uploads: await withUploadsOf(Object.values(sorted).flat(), folder.path, source),
  };
}
