import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describeIf, synthetic, testLong } from '../support/data';
import { BIN, hostOf, isAlive, mtflow, scratch, start, startMtflow, until } from '../support/drive.cjs';
import { coordinator, forward, planFile, toy } from '../support/toys';

test('down stops the server and every command that uses it, and an open run goes on afterwards', async () => {
  const env = { MTFLOW_HOME: scratch() };
  const up = startMtflow(['up'], { env });
  await until(() => up.seen.stdout.includes('Ctrl-C'));
  const out = scratch();
  const run = startMtflow(['run', planFile([forward('a'), forward('b', { approval: true })]), '--out', out], { env });
  await until(() => run.seen.stderr.includes('mtflow approve'));
  const { supervisor, server, worker } = hostOf(env.MTFLOW_HOME);

  expect(await mtflow(['down'], { env })).toMatchObject({ code: 0, stdout: expect.stringContaining('Stopped') });
  expect([supervisor, server, worker].filter(isAlive)).toEqual([]);
  expect((await up.done).code).toBe(0);
  expect(await run.done).toMatchObject({ code: 1, stderr: expect.stringContaining('stopped with mtflow down') });
  expect(await mtflow(['down'], { env })).toMatchObject({ code: 0, stdout: 'No embedded server is running.\n' });
  expect((await mtflow(['approve', out], { env })).stdout).toContain("Approved step 'b'");
  await mtflow(['down'], { env });
});

test('a database that there was no room to finish is made anew', async () => {
  const env = { MTFLOW_HOME: scratch() };
  const limited = start('sh', ['-c', 'ulimit -f 100; exec "$@"', 'sh', process.execPath, BIN, 'list'], { env });
  expect((await limited.done).code).toBe(1);
  expect(path.join(env.MTFLOW_HOME, 'temporal.db')).toExist();
  expect(await mtflow(['list'], { env })).toMatchObject({ code: 0 });
});

test('a command that attaches to a run which had met a full disk does the lost step again', async () => {
  let isFull = true;
  const saving = toy(() => {
    if (isFull) throw Object.assign(new Error('no space left on device'), { code: 'ENOSPC' });
    return { summary: 'Saved.', data: {} };
  });
  const waiting = toy(() => ({ summary: 'Ran.', data: {} }));
  const plan = coordinator().addStep('a', saving, { required: false }).addStep('b', waiting, { approval: true });
  const interrupt = new AbortController();
  const leave = () => new Promise(() => interrupt.abort());
  await expect(plan.execute({}, { attend: leave, signal: interrupt.signal })).rejects.toThrow();
  isFull = false;
  const { status, data } = await plan.execute({}, { resume: true, attend: async () => ({}) });
  expect([status, data.a.summary, data.b.reused]).toEqual(['success', 'Saved.', true]);
});

const disk = scratch();
const mount = () => spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=40m,mode=700', 'tmpfs', disk]).status === 0;
const unmount = () => execFileSync('umount', ['--lazy', disk]);
const canMount = Boolean(process.env.TEST_LONG) && mount();
if (canMount) unmount();

describeIf(canMount)('a home on a disk of its own (needs the right to mount)', () => {
  beforeEach(mount);
  afterEach(unmount);

  testLong.each([0, 100, 2500, 4200])('with %d kB free is said to be full, and the first resume works', async (kB) => {
    const env = { MTFLOW_HOME: path.join(disk, 'home') };
    const { bavail, bsize } = fs.statfsSync(disk);
    fs.writeFileSync(path.join(disk, 'filler'), Buffer.alloc(bavail * bsize - 1024 * kB));
    const command = ['run', 'qc', synthetic('layered'), '--out', scratch()];
    expect(await mtflow(command, { env })).toMatchObject({ code: 1, stderr: expect.stringContaining('disk is full') });
    fs.rmSync(path.join(disk, 'filler'));
    expect(await mtflow([...command, '--resume'], { env })).toMatchObject({ code: 0 });
  });
});
