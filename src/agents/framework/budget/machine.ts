/** What this process may use: the machine's cores and memory, or its container's. */
import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism, totalmem } from 'node:os';
import path from 'node:path';

/** The rest is for the worker itself, its other steps and outside programs. */
const SOLVERS_SHARE_OF_MEMORY = 0.5;

/** For all solvers together. Where there is no limit, Node gives 0, nothing or 2⁶⁴. */
export function solverMemoryBytes(): number {
  return SOLVERS_SHARE_OF_MEMORY * Math.min(totalmem(), process.constrainedMemory() || Infinity);
}

/** A container's quota, as cgroups 2 or 1 state it: microseconds of processor time in each period. */
export function quotaInCores(cgroup = '/sys/fs/cgroup'): number {
  const files = ['cpu.max', 'cpu/cpu.cfs_quota_us', 'cpu/cpu.cfs_period_us'].map((name) => path.join(cgroup, name));
  const words = files.filter(existsSync).flatMap((file) => readFileSync(file, 'utf8').trim().split(' '));
  const [quota = 0, period = 0] = words.map(Number);
  // With no quota, the first word is `max` or -1.
  return quota > 0 && period > 0 ? Math.ceil(quota / period) : Infinity;
}

/** Node 20 counts the cores that it may run on, and leaves the quota out. */
export const countCores = (): number => Math.min(availableParallelism(), quotaInCores());
