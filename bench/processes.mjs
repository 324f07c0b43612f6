import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { start, startMtflow, until } from '../test/support/drive.cjs';

/** A Python that can import pycsamt. */
export const PEER = process.env.PYCSAMT_PYTHON;

export const peer = (...args) => start(PEER, [fileURLToPath(new URL('peer.py', import.meta.url)), ...args]).done;

/** The seconds that a whole process takes. It must succeed. */
export async function seconds(run) {
  const started = performance.now();
  const { code, stderr } = await run();
  if (code !== 0) throw new Error(stderr);
  return (performance.now() - started) / 1000;
}

/** Keeps the embedded server up during `work`. */
export async function withServer(options, work) {
  const up = startMtflow(['up'], options);
  await until(() => up.seen.stdout);
  try {
    return await work();
  } finally {
    up.child.kill('SIGINT');
    await up.done;
  }
}

/** A process's peak resident memory in MB. Linux only. */
export const peakMb = (pid) =>
  process.platform === 'linux'
    ? Math.round(Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024)
    : null;
