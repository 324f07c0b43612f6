/** Which of the user's files and folders has which of an assistant's roles. */
import { splitStepKey } from '../definition/configure';
import { PlanError } from '../plan-error';
import { SURVEY_ROLE, type Content, type Role } from './profile';

/** A file or a folder, and what it was seen to hold. */
export interface SeenPath {
  path: string;
  isFolder: boolean;
  holds: Content | null;
  /** It is given a role only if the user names it. */
  isDoubtful?: boolean;
}

/** By role. */
export type RoleValues = Record<string, string | string[]>;

/** The roles that the config leaves open. Null counts as a choice of nothing, and so does `STEP.ROLE`. */
export function openRoles(roles: readonly Role[], config: Record<string, unknown>): Role[] {
  const given = Object.keys(config).filter((key) => config[key] !== undefined);
  const givenInputs = given.map((key) => splitStepKey(key)?.inputKey ?? key);
  return roles.filter(({ name }) => !(name === SURVEY_ROLE ? given : givenInputs).includes(name));
}

function roleFor({ isFolder, holds }: SeenPath, free: readonly Role[]): Role | undefined {
  const byContent = free.find((role) => holds !== null && role.holds === holds);
  if (byContent) return byContent;
  const byKind = free.filter(({ kind }) => (kind === 'folder') === isFolder);
  // A required role's own reader says best what is wrong with a file that was not recognised.
  const possible = byKind.filter((role) => role.holds === undefined || (role.required && holds === null));
  return isFolder || possible.length === 1 ? possible[0] : undefined;
}

/** The paths of a request go to the open roles by what they hold, or else to the only role that could take them. Further surveys are given apart. */
export function rolesFromWords(
  paths: readonly SeenPath[],
  open: readonly Role[],
): { values: RoleValues; otherSurveys: string[] } {
  const values: RoleValues = {};
  const otherSurveys: string[] = [];
  for (const seen of paths) {
    const { path, holds } = seen;
    const free = open.filter(({ name, kind }) => kind === 'files' || !(name in values));
    const role = roleFor(seen, free);
    if (role) values[role.name] = role.kind === 'files' ? [...(values[role.name] ?? []), path] : path;
    else if (holds === 'soundings' || (seen.isFolder && holds === null)) otherSurveys.push(path);
    else {
      const names = open.map(({ name }) => name).join(', ');
      throw new PlanError(
        `It is not plain what ${path} is for${holds ? `: it holds ${holds}` : ''}.`,
        `Give it as --set ROLE=${path}, or leave it out. The roles are: ${names}.`,
      );
    }
  }
  return { values, otherSurveys };
}

export interface Sorting {
  values: RoleValues;
  /** The roles that several paths could have, or only doubtful ones. None is given them. */
  contested: { role: string; paths: string[] }[];
}

/** What was found in a survey's folder goes to the open roles by what it holds. */
export function sortIntoRoles(found: readonly SeenPath[], open: readonly Role[]): Sorting {
  const sorting: Sorting = { values: {}, contested: [] };
  for (const { name, kind, holds } of open.filter((role) => role.name !== SURVEY_ROLE)) {
    const suited = found.filter((seen) => seen.holds === holds && seen.isFolder === (kind === 'folder'));
    const paths = suited.filter(({ isDoubtful }) => !isDoubtful).map(({ path }) => path);
    if (kind === 'files' && paths.length > 0) sorting.values[name] = paths;
    else if (paths.length === 1) sorting.values[name] = paths[0]!;
    else if (suited.length > 0) sorting.contested.push({ role: name, paths: suited.map(({ path }) => path) });
  }
  return sorting;
}
