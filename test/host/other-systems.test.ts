import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { liveLock, takeLock } from '../../src/host/lock';
import { identify, isAlive, killLeftover } from '../../src/host/processes';
import { describeIf, fileWith } from '../support/data';
import { scratch } from '../support/drive.cjs';
import { describeOnLinux, loadAnew, pretendToBe, writeProgram } from '../support/systems';

jest.mock('../../worker/download', () => ({ downloadTemporal: () => Promise.reject(new Error('Not in a test.')) }));

const lockOf = (id, token) => ({ ...id, port: 1, token });

describeIf(fs.existsSync('/bin/ps'))('on macOS (needs ps)', () => {
  pretendToBe('darwin');

  test('a command in another time zone and language finds the running supervisor, and starts no second', () => {
    const home = scratch();
    Object.assign(process.env, { TZ: 'JST-9', LC_ALL: 'ja_JP.UTF-8' });
    takeLock(home, lockOf(identify(process.pid), 'first'));
    Object.assign(process.env, { TZ: 'EST5', LC_ALL: 'de_DE.UTF-8' });
    expect(takeLock(home, lockOf(identify(process.pid), 'second'))).toBe(false);
    expect(isAlive({ pid: process.pid, started: 'Mon Jan  1 00:00:00 2001' })).toBe(false);
  });
});

describeOnLinux('on Windows', () => {
  pretendToBe('win32');

  const POWERSHELL = String.raw`
    const [, pid, property] = /^\(Get-Process -Id (\d+)\)\.(.*)$/.exec(process.argv.at(-1));
    const fields = require('fs').readFileSync('/proc/' + pid + '/stat', 'utf8').split(' ');
    const properties = { ProcessName: fields[1] === '(sleep)' ? 'sleep' : 'node', 'StartTime.ToFileTimeUtc()': fields[21] };
    process.stdout.write(properties[property] + '\r\n');`;

  beforeEach(() => {
    Object.assign(process.env, { SystemRoot: scratch(), PATHEXT: ['.EXE', '.BAT'].join(path.delimiter) });
    writeProgram(path.join(process.env.SystemRoot, 'System32/WindowsPowerShell/v1.0/powershell.exe'), POWERSHELL);
  });

  test.each(['1', 'running'])(
    'a process that now has the id of a supervisor started at %j neither holds the home nor is killed',
    async (started) => {
      const home = scratch();
      const other = spawn('sleep', ['60']);
      const dead = { pid: other.pid, started };
      takeLock(home, lockOf(dead, 'dead'));
      expect(takeLock(home, lockOf(identify(process.pid), 'next'))).toBe(true);
      expect(liveLock(home).token).toBe('next');
      await killLeftover(dead);
      other.kill('SIGTERM');
      expect(await once(other, 'exit')).toEqual([null, 'SIGTERM']);
    },
  );

  test('a server that a dead supervisor left is killed', async () => {
    const server = spawn('sleep', ['60']);
    await killLeftover(identify(server.pid));
    expect(server.signalCode).toBe('SIGKILL');
  });

  test('a failure to ask is an error, and not taken for the death of the supervisor', () => {
    const id = identify(process.pid);
    process.env.SystemRoot = scratch();
    expect(() => isAlive(id)).toThrow(/Cannot tell whether.*powershell/);
  });

  test("conda's batch file is run by the command interpreter, and its temporal.exe is kept", async () => {
    const interpreter = String.raw`
      const fs = require('fs');
      const command = process.argv.at(-1).replace(/[\^"]/g, '');
      const bin = /conda\.bat create .*--prefix (\S+)/.exec(command)[1] + '/Library/bin';
      fs.mkdirSync(bin + '/temporal', { recursive: true });
      fs.writeFileSync(bin + '/temporal.exe', 'the server');`;
    const bin = path.dirname(fileWith('conda.bat', '@echo off'));
    const comspec = writeProgram(path.join(scratch(), 'cmd.exe'), interpreter);
    Object.assign(process.env, { PATH: bin, MTFLOW_TEMPORAL: '', comspec });
    const { ensureTemporal, findTemporal } = loadAnew(require.resolve('../../src/host/binary'));
    const cache = scratch();
    expect(await ensureTemporal(cache, () => undefined)).toBe(path.join(cache, 'temporal.exe'));
    expect(fs.readFileSync(findTemporal(cache), 'utf8')).toBe('the server');
  });

  test('a solver is found without its .exe, and a batch file is refused with the fix', async () => {
    const { locateProgram } = loadAnew(require.resolve('../../src/agents/inversion/solvers/programs/locate'));
    const locate = (given) => {
      process.env.MTFLOW_OCCAM2D = given;
      return locateProgram({ title: 'Occam2D', variable: 'MTFLOW_OCCAM2D', whereToGet: '' });
    };
    const program = fileWith('Occam2D.exe', '');
    process.env.PATH = path.dirname(program);
    expect(await locate('Occam2D')).toBe(program);
    expect(await locate(program.replace('.exe', ''))).toBe(program);
    await expect(locate(fileWith('occam.bat', ''))).rejects.toMatchObject({ hint: expect.stringContaining('.exe') });
  });

  describe('a file that is open elsewhere', () => {
    const refusal = () => Object.assign(new Error('EPERM: operation not permitted, rename'), { code: 'EPERM' });
    const refuseRename = (_from, _to, callback) => callback(refusal());
    const bucketIn = (folder) => {
      const { FolderBucket } = loadAnew(require.resolve('../../src/store/buckets/folder-bucket'));
      return new FolderBucket(folder, true);
    };

    test('is replaced once it has been closed, in the home', () => {
      const file = fileWith('running.json', '1');
      jest.spyOn(fs, 'renameSync').mockImplementationOnce(() => {
        throw refusal();
      });
      loadAnew(require.resolve('../../src/host/lock')).writeJson(file, 2);
      expect(fs.renameSync).toHaveBeenCalledTimes(2);
      expect(fs.readFileSync(file, 'utf8')).toBe('2');
    });

    test('is replaced once it has been closed, in an output folder', async () => {
      const file = fileWith('flags.csv', 'old');
      jest.spyOn(fs, 'rename').mockImplementationOnce(refuseRename).mockImplementationOnce(refuseRename);
      await bucketIn(path.dirname(file)).write('flags.csv', 'new');
      expect(fs.rename).toHaveBeenCalledTimes(3);
      expect(fs.readFileSync(file, 'utf8')).toBe('new');
    });

    test('and stays open is named, with the fix', async () => {
      jest.spyOn(fs, 'rename').mockImplementation(refuseRename);
      await expect(bucketIn(scratch()).write('flags.csv', 'new')).rejects.toMatchObject({
        message: expect.stringMatching(/flags\.csv: it is open in another program/),
        hint: expect.stringContaining('Close it'),
      });
    });
  });
});
