import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { liveLock, readRunning, takeLock, writeRunning } from '../../src/host/lock';
import { identify, isAlive, killLeftover } from '../../src/host/processes';
import { SupervisedProcess } from '../../src/host/supervisor/supervised-process';
import { scratch, until } from '../support/drive.cjs';

const sleeper = () => spawn(process.execPath, ['-e', 'setTimeout(() => {}, 60_000)']);
const lockOf = (pid, token) => ({ ...identify(pid), port: 1, token });

test('a process is known by its start as well, so that a reused id is never killed', async () => {
  const child = sleeper();
  const id = identify(child.pid);
  await killLeftover({ ...id, started: 'another time' });
  expect(isAlive(id)).toBe(true);
  await killLeftover(id);
  expect(isAlive(id)).toBe(false);
});

test('a home has one supervisor, and the next can take it as soon as that has died', async () => {
  const home = scratch();
  const first = sleeper();
  takeLock(home, lockOf(first.pid, 'first'));
  expect(takeLock(home, lockOf(process.pid, 'second'))).toBe(false);
  expect(liveLock(home).token).toBe('first');
  first.kill('SIGKILL');
  await once(first, 'exit');
  expect(liveLock(home)).toBeUndefined();
  expect(takeLock(home, lockOf(process.pid, 'second'))).toBe(true);
  expect(fs.readdirSync(path.join(home, 'host'))).toEqual(['lock.2']);
  expect(fs.statSync(path.join(home, 'host/lock.2')).mode & 0o777).toBe(0o600);
});

test('a running.json that a power cut has emptied says nothing', () => {
  const home = scratch();
  const file = path.join(home, 'host/running.json');
  const running = { supervisor: { pid: 1, started: 'x' }, port: 7 };
  fs.mkdirSync(path.dirname(file));
  writeRunning(home, running);
  expect(readRunning(home)).toEqual(running);
  fs.writeFileSync(file, '');
  expect(readRunning(home)).toEqual({});
});

test('a supervised process is started again when it dies, but not when it is stopped', async () => {
  const pids = [];
  const supervised = new SupervisedProcess(sleeper, { onStart: (pid) => pids.push(pid), onBroken: jest.fn() });
  supervised.start();
  supervised.child.kill('SIGKILL');
  await until(() => pids.length === 2);
  const second = identify(pids[1]);
  await supervised.stop(1000);
  expect(isAlive(second)).toBe(false);
  expect(pids).toHaveLength(2);
});

test('one that cannot start is given up after eight tries', async () => {
  const launch = jest.fn(() => spawn(path.join(scratch(), 'absent')));
  await new Promise((onBroken) => new SupervisedProcess(launch, { onStart: jest.fn(), onBroken }).start());
  expect(launch).toHaveBeenCalledTimes(8);
});
