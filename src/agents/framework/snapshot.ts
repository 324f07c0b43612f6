import { SURVEY_LIMITS } from '../../formats/limits';
import { MAX_INPUT_FILE_BYTES, namedFilesIn, pathsIn, type FileInput } from '../../plan/definition/description';
import { PlanError } from '../../plan/plan-error';
import type { RunSettings } from '../../plan/protocol/messages';
import type { Store } from '../../store/artifacts/store';
import { findFiles, type FoundFile } from '../../store/input/find-files';
import { hashFiles, type InputFile } from '../../store/input/input-files';
import type { Roots } from '../../store/input/roots';

export type FileSource = Pick<RunSettings, 'baseDir' | 'uploads'> & { roots: Roots; store: Store };

function checkFound(key: string, kind: FileInput, paths: readonly string[], found: readonly FoundFile[]): void {
  const isOneNamedFile = paths.length === 1 && found.some(({ named }) => named);
  if ((kind === 'table' || kind === 'grid') && !isOneNamedFile) {
    throw new PlanError(
      `${key} must name one file, and ${paths.join(', ')} does not.`,
      `Give the path of the ${kind} itself.`,
    );
  }
  if (found.length > SURVEY_LIMITS.stations) {
    throw new PlanError(
      `${key} names ${found.length} files; the limit is ${SURVEY_LIMITS.stations}.`,
      'Split the survey, and run the parts with mtflow batch.',
    );
  }
}

/** Null if the client uploaded nothing for this value. */
export async function uploadedFiles(value: unknown, { uploads, store }: FileSource): Promise<InputFile[] | null> {
  const upload = uploads?.[JSON.stringify(value)];
  if (!upload) return null;
  // Only content in the store counts: a location in an upload would be a way around the roots.
  return (await store.getJson<InputFile[]>(upload)).map((file) => ({ ...file, location: undefined }));
}

async function snapshotOf(key: string, kind: FileInput, value: unknown, source: FileSource): Promise<InputFile[]> {
  const uploaded = await uploadedFiles(value, source);
  if (uploaded) return uploaded;
  const paths = pathsIn(value);
  const found = await findFiles(paths, source.roots, source.baseDir);
  checkFound(key, kind, paths, found);
  return hashFiles(found, MAX_INPUT_FILE_BYTES[kind]);
}

/** Finds and hashes the files that an input names. The agent can read these and no others. */
export async function snapshotFiles(
  fileInputs: Record<string, FileInput>,
  input: Record<string, unknown>,
  source: FileSource,
): Promise<Record<string, InputFile[]>> {
  const snapshots: Record<string, InputFile[]> = {};
  for (const [key, kind] of Object.entries(fileInputs)) {
    for (const named of namedFilesIn(input[key], kind)) {
      snapshots[key] = [...(snapshots[key] ?? []), ...(await snapshotOf(key, named.kind, named.value, source))];
    }
  }
  return snapshots;
}
