import { access } from 'node:fs';

const WAKE_EVERY_MS = 3000;

/**
 * On a busy machine the signal that wakes a thread of Node's pool can be lost (as in glibc's bug 25847). A file operation
 * then waits until another is asked for, which in a process that only waits for the first is never. So one is, now and then.
 */
export function keepThreadPoolAwake(): void {
  setInterval(() => access(process.execPath, () => undefined), WAKE_EVERY_MS).unref();
}
