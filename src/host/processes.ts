import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

/** A process id alone may be given out again, after a reboot above all; with its start time it names one process. */
export interface ProcessId {
  pid: number;
  started: string | null;
}

function startOf(pid: number): string | null {
  try {
    if (process.platform === 'win32') return process.kill(pid, 0) ? 'running' : null;
    if (process.platform !== 'linux')
      return spawnSync('ps', ['-o', 'lstart=', '-p', String(pid)], { encoding: 'utf8' }).stdout.trim() || null;
    const fields = readFileSync(`/proc/${pid}/stat`, 'utf8')
      .replace(/^.*\) /s, '')
      .split(' ');
    // A zombie with other threads still exiting has not let go of its files and ports yet.
    return fields[0] === 'Z' && fields[17] === '1'
      ? null
      : `${readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim()} ${fields[19]}`;
  } catch {
    return null;
  }
}

export const identify = (pid: number): ProcessId => ({ pid, started: startOf(pid) });

export const isAlive = ({ pid, started }: ProcessId): boolean => started !== null && startOf(pid) === started;

export async function untilGone(id: ProcessId): Promise<void> {
  while (isAlive(id)) await sleep(5);
}

/** Kills a process that a dead keeper left behind. On Windows its identity cannot be checked, so it is left alone. */
export async function killLeftover(id: ProcessId): Promise<void> {
  if (process.platform === 'win32' || !isAlive(id)) return;
  try {
    process.kill(id.pid, 'SIGKILL');
  } catch {
    // It ended by itself in the meantime.
  }
  await untilGone(id);
}
