import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { isRunning } from '../processes';

/** A child that dies this often within the window is broken, not unlucky. */
const MAX_DEATHS = 8;
const DEATH_WINDOW_MS = 60_000;

export interface SupervisionEvents {
  onStart(pid: number): void;
  /** It keeps dying, and is not started again. */
  onBroken(): void;
}

/** A child process that is started again whenever it dies. */
export class SupervisedProcess {
  child?: ChildProcess;
  private deathTimes: number[] = [];

  constructor(
    private readonly launch: () => ChildProcess,
    private readonly events: SupervisionEvents,
  ) {}

  start(): void {
    const child = this.launch();
    this.child = child;
    child.once('exit', () => this.handleDeath(child));
    child.on('error', () => {
      // One that never started has no exit.
      if (child.pid === undefined) this.handleDeath(child);
    });
    if (child.pid !== undefined) this.events.onStart(child.pid);
  }

  /** Both children are built to survive being killed, so a slow one is not waited for beyond `graceMs`. */
  async stop(graceMs: number): Promise<void> {
    const { child } = this;
    this.child = undefined;
    if (child?.pid === undefined || !isRunning(child)) return;
    const timer = setTimeout(() => child.kill('SIGKILL'), graceMs);
    child.kill('SIGTERM');
    await once(child, 'exit');
    clearTimeout(timer);
  }

  private handleDeath(child: ChildProcess): void {
    const wasStopped = this.child !== child;
    if (wasStopped) return;
    const now = Date.now();
    this.deathTimes = [...this.deathTimes.filter((time) => now - time < DEATH_WINDOW_MS), now];
    if (this.deathTimes.length < MAX_DEATHS) {
      this.start();
      return;
    }
    this.child = undefined;
    this.events.onBroken();
  }
}
