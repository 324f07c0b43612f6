/** When a process started, as each system tells it. Every command must get the same text, whatever its settings. */
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { HostError } from './host-error';

/** Places in /proc/PID/stat, counted from the field after the program's name. See proc(5). */
const STAT_FIELD = { state: 0, nThreads: 17, startTime: 19 };

/** `ps` prints a time in the zone and language of whoever asks. */
const FIXED_TIME_FORMAT = { TZ: 'UTC0', LC_ALL: 'C' };

function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    // It is gone, or another user's and so none of ours.
    return false;
  }
}

/** Null if it prints nothing. A failure to ask is thrown: taken for a death, it would let a second server start. */
function outputOf(program: string, args: string[], env?: NodeJS.ProcessEnv): string | null {
  const { stdout, error, signal } = spawnSync(program, args, {
    encoding: 'utf8',
    env: { ...process.env, ...env },
    windowsHide: true,
  });
  if (!error && !signal) return stdout.trim() || null;
  throw new HostError(
    `Cannot tell whether the embedded server is running: ${program} failed (${error?.message ?? signal}).`,
    'Check that this program can be run, or set TEMPORAL_ADDRESS to use a server of your own.',
  );
}

function startOnLinux(pid: number): string | null {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = stat.slice(stat.lastIndexOf(') ') + 2).split(' ');
    // A zombie with other threads still exiting has not let go of its files and ports yet.
    const isGone = fields[STAT_FIELD.state] === 'Z' && fields[STAT_FIELD.nThreads] === '1';
    if (isGone) return null;
    const bootId = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
    return `${bootId} ${fields[STAT_FIELD.startTime]}`;
  } catch {
    return null;
  }
}

function startOnWindows(pid: number): string | null {
  const system = path.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32');
  const powershell = path.join(system, 'WindowsPowerShell', 'v1.0', 'powershell.exe');
  const command = `(Get-Process -Id ${pid}).StartTime.ToFileTimeUtc()`;
  return outputOf(powershell, ['-NoProfile', '-NonInteractive', '-Command', command]);
}

/** Null if there is no such process. */
export function startOf(pid: number): string | null {
  if (process.platform === 'linux') return startOnLinux(pid);
  if (!exists(pid)) return null;
  if (process.platform === 'win32') return startOnWindows(pid);
  return outputOf('/bin/ps', ['-o', 'lstart=', '-p', String(pid)], FIXED_TIME_FORMAT);
}
