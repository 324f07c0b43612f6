import type { Store } from '../artifacts/store';
import { PARTIALS_FOLDER, type Bucket } from '../buckets/bucket';
import { joinLocation, openUserBucket } from '../locations';
import { OutputFolder, type OutputFile } from './output-folder';
import { claimantOf, claimFolder, releaseFolder, type Owner } from './ownership';

/** Where a run's files and its records go. */
export interface Destination {
  outputDir: string;
  checkpointDir: string;
}

export const usualCheckpointDir = (outputDir: string): string => joinLocation(outputDir, 'checkpoints');

/** A bucket removes empty folders along with a file in them, even with one that is not there. */
const NO_FILE = `${PARTIALS_FOLDER}/none`;

/** A run's folder of records, as named texts. */
export class CheckpointFolder {
  private constructor(readonly bucket: Bucket) {}

  static async open(location: string): Promise<CheckpointFolder> {
    return new CheckpointFolder(await openUserBucket(location));
  }

  locationOf(name: string): string {
    return joinLocation(this.bucket.location, name);
  }

  async read(name: string): Promise<string | null> {
    const bytes = await this.bucket.read(name);
    return bytes && bytes.toString();
  }

  write(name: string, text: string): Promise<void> {
    return this.bucket.write(name, text);
  }

  remove(name: string): Promise<void> {
    return this.bucket.remove(name);
  }
}

/** Both folders of a run. The `Publisher` in src/plan decides what goes in them. */
export class RunFolder {
  private constructor(
    private readonly files: OutputFolder,
    readonly records: CheckpointFolder,
    readonly store: Store,
  ) {}

  static async open({ outputDir, checkpointDir }: Destination, store: Store): Promise<RunFolder> {
    return new RunFolder(await OutputFolder.open(outputDir, store), await CheckpointFolder.open(checkpointDir), store);
  }

  publishFiles(step: string, files: readonly OutputFile[]): Promise<string[]> {
    return this.files.publish(step, files);
  }

  holdsFiles(step: string, files: readonly OutputFile[]): Promise<boolean> {
    return this.files.holds(step, files);
  }

  publishedSteps(): Promise<string[]> {
    return this.files.publishedSteps();
  }

  subfolders(): Promise<string[]> {
    return this.files.bucket.subfolders();
  }

  child(name: string): Promise<RunFolder> {
    const outputDir = joinLocation(this.files.bucket.location, name);
    return RunFolder.open({ outputDir, checkpointDir: usualCheckpointDir(outputDir) }, this.store);
  }

  /** Removes what is left of a child's bookkeeping, and then its folder, unless that holds files of the user's. */
  async removeChild(name: string): Promise<void> {
    const child = await this.child(name);
    const claimant = await child.claimant();
    if (claimant) await child.release(claimant);
    await child.removePartials();
    await this.files.bucket.remove(`${name}/checkpoints/${NO_FILE}`);
  }

  claimant(): Promise<Owner | null> {
    return claimantOf(this.files.bucket);
  }

  claim(owner: Owner, isOpen: (other: Owner) => Promise<boolean>): Promise<void> {
    return claimFolder(this.files.bucket, owner, isOpen);
  }

  release(owner: Owner): Promise<void> {
    return releaseFolder(this.files.bucket, owner);
  }

  /** Removes what a crash left half written. */
  async removePartials(): Promise<void> {
    for (const bucket of [this.files.bucket, this.records.bucket]) {
      for (const { key } of await bucket.list(PARTIALS_FOLDER)) await bucket.remove(key);
      await bucket.remove(NO_FILE);
    }
  }
}
