/** The names of folders, child runs and activities. Users' histories and folders hold them, so they do not change. */

/** What a parent run itself writes in its output folder. */
const RESERVED_FOLDERS = ['summary', 'checkpoints', 'assistant'];
const MAX_STEM_LENGTH = 70;

const DOTS_OR_WILDCARD = /^\.+$|[*?]/;
/** What some file system refuses in a name, or at its start or end. */
const UNSAFE_CHARACTER = /[^\p{L}\p{N}_ .+-]|^[ .+-]|[ .]$/gu;

function folderNameOf(path: string): string {
  const lastPart = path.split(/[\\/]/).findLast((part) => part !== '' && !DOTS_OR_WILDCARD.test(part));
  return (lastPart ?? 'survey').replace(UNSAFE_CHARACTER, '_').slice(0, MAX_STEM_LENGTH);
}

/** Folder names for a batch's surveys: each one's last path part, made plain and distinct. */
export function surveyNames(paths: readonly string[]): string[] {
  const taken = new Set(RESERVED_FOLDERS);
  const names: string[] = [];
  for (const path of paths) {
    const stem = folderNameOf(path);
    let name = stem;
    for (let copy = 2; taken.has(name.toLowerCase()); copy++) name = `${stem}_${copy}`;
    taken.add(name.toLowerCase());
    names.push(name);
  }
  return names;
}

/** An assistant's step has a number after its name from the second call of its tool on. */
export function freeStepName(usualName: string, taken: readonly string[]): string {
  let name = usualName;
  for (let number = 2; taken.includes(name); number++) name = `${usualName}_${number}`;
  return name;
}

export const usualNameOf = (step: string): string => step.replace(/_\d+$/, '');

/** Among an assistant's steps that succeeded, in order, the last later call of this one's tool. */
export function replacementOf(step: string, succeeded: readonly string[]): string | undefined {
  const last = succeeded.findLast((other) => usualNameOf(other) === usualNameOf(step));
  return succeeded.includes(step) && last !== step ? last : undefined;
}

export const childId = (parentId: string, childName: string): string => `${parentId}/${childName}`;

export const childNameOf = (parentId: string, id: string): string => id.slice(childId(parentId, '').length);

/** An activity's id starts with its step's name, which is how a history is read back. `call` tells a step's several apart. */
export const activityIdOf = (step: string, call?: string | number): string =>
  call === undefined ? step : `${step}#${call}`;

/** Solvers have a queue of their own beside each worker's, so that long inversions cannot take every slot. */
export const solverQueueOf = (taskQueue: string): string => `${taskQueue}-solvers`;

export const stepOfActivity = (activityId: string): string => activityId.split('#')[0]!;

/** The child workflow of one call of a step that is spread over workers. */
export const iterateIdOf = (workflowId: string, step: string, call = 1): string =>
  childId(workflowId, activityIdOf(step, call));

export const stepOfIterate = (id: string): string => stepOfActivity(id.split('/').at(-1)!);

const CODE_HASH_LENGTH = 12;

/** Only workers with the same solver share one, since any other would give other bytes. */
export const laneQueueOf = (taskQueue: string, codeHash: string): string =>
  `${taskQueue}-lanes-${codeHash.slice(0, CODE_HASH_LENGTH)}`;

/** For the tasks of the lanes that one worker has lent. */
export const ownQueueOf = (taskQueue: string, identity: string): string => `${taskQueue}-at-${identity}`;
