/**
 * Changes that the server has not yet taken. They are in the browser's storage, which all tabs share and which
 * outlasts a reload or a crash. Each has a key of its own, so that two tabs never write over each other.
 */
import { PlanError } from '../../../plan/plan-error';
import type { Change } from '../../shared/edits';
import type { Typed } from '../controls/refusals';

export interface Unsent {
  key: string;
  change: Change;
  /** The text that it came of, which goes back to its field if it is refused. */
  typed?: Typed;
}

export class Outbox {
  readonly name: string;
  private lastTime = 0;

  constructor(projectId: string) {
    this.name = `mtflow-unsent-${projectId}`;
  }

  add(change: Change, typed?: Typed): Unsent {
    this.lastTime = Math.max(Date.now(), this.lastTime + 1);
    const key = `${this.name}-${this.lastTime}-${crypto.randomUUID()}`;
    try {
      localStorage.setItem(key, JSON.stringify({ ...change, typed }));
    } catch {
      throw new PlanError('The edit is too large for the browser to keep safe, and was not made.', 'Make it in parts.');
    }
    return { key, change, typed };
  }

  /** The oldest first. */
  list(): Unsent[] {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.name));
    return keys.sort().map((key) => {
      const { typed, ...change } = JSON.parse(localStorage.getItem(key) ?? '{}') as Change & Pick<Unsent, 'typed'>;
      return { key, change, typed };
    });
  }

  remove({ key }: Unsent): void {
    localStorage.removeItem(key);
  }
}
