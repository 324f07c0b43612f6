/** A file, folder or artifact cannot be used, and trying again will not help. `hint` says what will. */
export class StoreError extends Error {
  override name = 'StoreError';

  constructor(
    message: string,
    readonly hint: string,
    readonly errorCode?: 'disk_full',
  ) {
    super(message);
  }
}

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | null)?.code;

/** Resolves to null where the file or one of its folders does not exist. */
export async function nullIfMissing<T>(operation: Promise<T>): Promise<T | null> {
  try {
    return await operation;
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return null;
    throw error;
  }
}

const RESUME = 'and run the command again with --resume.';

const NO_SPACE = { hint: `Free some space, ${RESUME}`, errorCode: 'disk_full' } as const;
const DENIED = { problem: 'permission is denied', hint: `Change the permissions or choose another folder, ${RESUME}` };
const FILE_IN_THE_WAY = {
  problem: 'a file is in the way of a folder',
  hint: `Move that file or choose another folder, ${RESUME}`,
};

/** The file-system faults that another try would not cure, by their code. */
const LASTING_FAULTS: Record<string, { problem: string; hint: string; errorCode?: 'disk_full' }> = {
  ENOSPC: { problem: 'the disk is full', ...NO_SPACE },
  EDQUOT: { problem: 'the disk quota is used up', ...NO_SPACE },
  EACCES: DENIED,
  EPERM: DENIED,
  EROFS: { problem: 'the disk is read-only', hint: `Choose another folder, ${RESUME}` },
  ENOTDIR: FILE_IN_THE_WAY,
  EEXIST: FILE_IN_THE_WAY,
  EISDIR: { problem: 'a folder is in the way of a file', hint: `Move that folder, ${RESUME}` },
  ENAMETOOLONG: { problem: 'the path is too long', hint: 'Choose a shorter one.' },
};

const OPEN_ELSEWHERE = {
  problem: 'it is open in another program, or permission is denied',
  hint: `Close it there or change the permissions, ${RESUME}`,
};

/** On Windows a file that a spreadsheet has open, for one, cannot be replaced or removed. */
const WINDOWS_FAULTS: typeof LASTING_FAULTS = { ...LASTING_FAULTS, EPERM: OPEN_ELSEWHERE };

/** A lasting file-system fault as a `StoreError`. Any other is given back as it is, to be retried. */
export function asStoreError(error: unknown, action: string): unknown {
  const faults = process.platform === 'win32' ? WINDOWS_FAULTS : LASTING_FAULTS;
  const fault = faults[codeOf(error) ?? ''];
  return fault ? new StoreError(`Cannot ${action}: ${fault.problem}.`, fault.hint, fault.errorCode) : error;
}
