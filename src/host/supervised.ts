import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';

/** A child that dies this often within a minute is broken, not unlucky. */
const MOST_DEATHS = 8;

/** A child process that is started again whenever it dies. */
export class Supervised {
  child?: ChildProcess;
  private deaths: number[] = [];

  constructor(
    private readonly launch: () => ChildProcess,
    private readonly on: { start(child: ChildProcess): void; broken(): void },
  ) {}

  start(): void {
    const child = (this.child = this.launch());
    const died = () => {
      if (this.child !== child) return;
      this.deaths = [...this.deaths.filter((time) => Date.now() - time < 60_000), Date.now()];
      if (this.deaths.length < MOST_DEATHS) return this.start();
      this.child = undefined;
      this.on.broken();
    };
    child.once('exit', died).on('error', () => child.pid === undefined && died());
    if (child.pid !== undefined) this.on.start(child);
  }

  /** Both children are built to survive being killed, so a slow one is not waited for. */
  async stop(patienceMs: number): Promise<void> {
    const { child } = this;
    this.child = undefined;
    if (!child?.pid || child.exitCode !== null || child.signalCode !== null) return;
    const timer = setTimeout(() => child.kill('SIGKILL'), patienceMs);
    child.kill('SIGTERM');
    await once(child, 'exit');
    clearTimeout(timer);
  }
}
