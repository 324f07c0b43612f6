/** The input files on this machine: hashed to tell whether they have changed, and uploaded for workers elsewhere. */
import type { Catalogue } from '../../plan/definition/catalogue';
import { staticInput } from '../../plan/definition/configure';
import { MAX_INPUT_FILE_BYTES, namedFilesIn, type NamedFiles } from '../../plan/definition/description';
import type { Plan } from '../../plan/definition/schema';
import { hasHint } from '../../plan/plan-error';
import type { RunRequest } from '../../plan/protocol/requests';
import { sha256, type Store } from '../../store/artifacts/store';
import { isS3 } from '../../store/buckets/bucket';
import { mapBounded } from '../../store/concurrency';
import { findFiles } from '../../store/input/find-files';
import { hashFiles } from '../../store/input/input-files';
import { usersOwnRoots } from '../../store/input/roots';

export interface StagedFiles {
  contentHash: string;
  /** Only with a store on S3. */
  uploads: RunRequest['uploads'];
}

/** Each survey's own files are already read many at a time. */
const SURVEYS_AT_ONCE = 4;

/** The files that a plan's steps will read, as far as is known before it runs. */
export function filesNamedBy(plan: Plan, catalogue: Catalogue): NamedFiles[] {
  const named: NamedFiles[] = [];
  for (const step of plan.steps) {
    const agent = catalogue.describe(step);
    if (!agent) continue;
    const input = staticInput(step, plan.config, agent);
    for (const [key, kind] of Object.entries(agent.fileInputs)) named.push(...namedFilesIn(input[key], kind));
  }
  return named;
}

/** A path that cannot be read is for its step to report, unless it was to be uploaded: then `onUploadError` is told. */
export async function stageFiles(
  { files: named, baseDir }: { files: readonly NamedFiles[]; baseDir?: string },
  store: Store,
  onUploadError: (error: Error) => void,
): Promise<StagedFiles> {
  const uploads: RunRequest['uploads'] = isS3(store.bucket.location) ? {} : undefined;

  async function stage({ value, kind }: NamedFiles): Promise<string[][] | null> {
    try {
      const found = await findFiles(value, usersOwnRoots(), baseDir);
      const files = await hashFiles(found, MAX_INPUT_FILE_BYTES[kind], uploads ? store : undefined);
      if (uploads) uploads[JSON.stringify(value)] = await store.putJson(files, 'files');
      return files.map((file) => [file.name, file.sha256]);
    } catch (error) {
      if (!hasHint(error)) throw error;
      if (uploads) onUploadError(error as Error);
      return null;
    }
  }

  const local = named.filter(({ value }) => ![value].flat().every(isS3));
  const hashes = await mapBounded(local, stage, SURVEYS_AT_ONCE);
  return { contentHash: sha256(JSON.stringify(hashes)), uploads };
}
