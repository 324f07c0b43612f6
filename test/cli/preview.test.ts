import fs from 'node:fs';
import path from 'node:path';
import { shownConfigOf } from '../../src/plan/results/shown-config';
import { synthetic } from '../support/data';
import { mtflow, scratch } from '../support/drive.cjs';

test('a preview shows the config, with what is set for one step', async () => {
  const { stdout } = await mtflow([
    'run',
    'invert2d',
    synthetic('profile-clean'),
    '--dry-run',
    '--set',
    'strike=30',
    '--set',
    'invert.maxIterations=4',
  ]);
  expect(stdout).toMatch(/Config:.*\n {2}strike: 30\n.* {2}invert\.maxIterations: 4/s);
});

test('the config is shown without its secrets, at any depth', () => {
  const config = {
    author: 'A. Name',
    maxTokens: 400,
    apiKey: 'hunter2',
    upload: { url: 'https://me:hunter2@files.example/a?signature=hunter2', password: 'hunter2' },
    note: 'Use sk-ant-hunter2 for this.',
  };
  const shown = shownConfigOf({ config, steps: [{ name: 'send', set: { token: 'hunter2' } }] });
  expect(JSON.stringify(shown)).not.toContain('hunter2');
  expect(shown).toMatchObject({ author: 'A. Name', maxTokens: 400, 'send.token': '[hidden]' });
});

test("a batch's dry run names its surveys, writes nothing, and says what a resume would reuse", async () => {
  const out = path.join(scratch(), 'lines');
  const batch = (...flags) =>
    mtflow(['batch', 'qc', synthetic('layered'), synthetic('profile-clean'), '--out', out, ...flags]);
  const { code, stdout } = await batch('--dry-run');
  expect([code, fs.existsSync(out)]).toEqual([0, false]);
  expect(stdout).toMatch(/layered.*profile-clean/s);
  await batch();
  expect((await batch('--dry-run', '--resume')).stdout.match(/reuse: nothing/g)).toHaveLength(2);
});
