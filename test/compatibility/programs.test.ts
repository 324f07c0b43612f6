import { start } from '../support/drive.cjs';
import { RELEASES, usersFolder } from '../support/releases.cjs';

describe.each(Object.keys(RELEASES))('written against release %s, and run unchanged', (release) => {
  test.each(Object.entries(RELEASES[release].programs()))('%s', async (_, command) => {
    const { code, stdout, stderr } = await start('sh', ['-c', command], usersFolder(release)).done;
    expect(code === 0 ? '' : stdout + stderr).toBe('');
  });
});
