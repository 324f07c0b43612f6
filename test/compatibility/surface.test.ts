import { readFileSync } from 'node:fs';
import path from 'node:path';
import { ROOT, start } from '../support/drive.cjs';
import { FOLDER, RELEASES } from '../support/releases.cjs';

const linesOf = (text) => text.trim().split('\n');
const isRequirement = (fact) => fact.startsWith('requires ');
let present;

beforeAll(async () => {
  const { stdout, stderr } = await start(process.execPath, ['scripts/release/surface.mjs', ROOT]).done;
  expect(stderr).toBe('');
  present = new Set(linesOf(stdout));
});

describe.each(Object.keys(RELEASES))('release %s', (release) => {
  const released = new Set(linesOf(readFileSync(path.join(FOLDER, release, 'surface.txt'), 'utf8')));

  test('every export, type, input, output, preset, command and flag is still there', () => {
    const lost = [...released].filter((fact) => !isRequirement(fact) && !present.has(fact));
    expect(released).toContain('export mtflow AgentCoordinator');
    expect(lost).toEqual([]);
  });

  test('nothing that it had requires a new key', () => {
    const wasReleased = (requirement) => released.has(`schema ${requirement.split(' ')[1]}: object`);
    const requirements = [...present].filter(isRequirement).filter(wasReleased);
    expect(requirements).toContain('requires envelope packetId');
    expect(requirements.filter((fact) => !released.has(fact))).toEqual([]);
  });
});
