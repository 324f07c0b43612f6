import type { ChildProcess } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { startOf } from './start-times';

/** A process id alone may be given out again, after a reboot above all; with its start time it names one process. */
export interface ProcessId {
  pid: number;
  started: string | null;
}

const EXIT_CHECK_MS = 5;

export const identify = (pid: number): ProcessId => ({ pid, started: startOf(pid) });

export function isAlive({ pid, started }: ProcessId): boolean {
  return started !== null && startOf(pid) === started;
}

export const isRunning = (child: ChildProcess | undefined): boolean =>
  child?.exitCode === null && child.signalCode === null;

export async function untilGone(id: ProcessId): Promise<void> {
  while (isAlive(id)) await sleep(EXIT_CHECK_MS);
}

/** Kills a process that a dead supervisor left behind. */
export async function killLeftover(id: ProcessId | undefined): Promise<void> {
  if (!id || !isAlive(id)) return;
  try {
    process.kill(id.pid, 'SIGKILL');
  } catch {
    // It ended by itself in the meantime.
  }
  await untilGone(id);
}
