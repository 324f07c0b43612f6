/** What the studio remembers that no run reads, such as the undo history. It is on disk, so that it outlasts a change of port. */
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { messageOf, PlanError } from '../../plan/plan-error';

const FOLDER = '.studio';
const ENDING = '.json';

export class Memory {
  private readonly folder: string;

  constructor(parent: string) {
    this.folder = path.join(parent, FOLDER);
  }

  /** Undefined if nothing has been written under that name. */
  read(name: string): unknown {
    const file = path.join(this.folder, name + ENDING);
    try {
      return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined;
    } catch (error) {
      throw new PlanError(`${file} cannot be read: ${messageOf(error)}`, 'Delete it. It holds none of your edits.');
    }
  }

  readAll(): Record<string, unknown> {
    const files = existsSync(this.folder) ? readdirSync(this.folder).filter((file) => file.endsWith(ENDING)) : [];
    const names = files.map((file) => path.basename(file, ENDING));
    return Object.fromEntries(names.map((name) => [name, this.read(name)]));
  }

  write(name: string, value: unknown): void {
    mkdirSync(this.folder, { recursive: true });
    writeFileAtomic.sync(path.join(this.folder, name + ENDING), JSON.stringify(value), { fsync: false });
  }
}
