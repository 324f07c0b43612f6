/**
 * Pins a release: records, with that release's own build, what later ones must go on working with.
 * First list it in test/support/releases.cjs, and put the files that its stored runs need in
 * test/fixtures/releases/LABEL/programs.
 *
 *     node scripts/release/record.mjs LABEL BUILT_CHECKOUT
 */
import { cpSync, existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { ROOT, start } from '../../test/support/drive.cjs';
import { moveStudioPlan, RECORDED_FOLDER, RELEASES, standInSolver, usersFolder } from '../../test/support/releases.cjs';
import { savedEdits, withStudio } from '../../test/support/studio.cjs';
import { recordHistories } from './histories.mjs';
import { freezeManual } from './manual.mjs';

const [label, given] = process.argv.slice(2);
if (!given) throw new Error('Give a label, and the folder in which that release is built.');
const release = RELEASES[label];
if (!release) throw new Error(`List ${label} in test/support/releases.cjs first.`);
const checkout = path.resolve(given);
const fixtures = path.join(ROOT, 'test/fixtures/releases', label);

async function succeed(command, args, options) {
  const { code, stdout, stderr } = await start(command, args, options).done;
  if (code !== 0) throw new Error(`${args.join(' ')} failed:\n${stdout}${stderr}`);
  return stdout;
}

/** A user's folder with the release installed, and a home of its own. */
function installation() {
  const { cwd, env } = usersFolder(label, checkout);
  Object.assign(env, { MTFLOW_HOME: path.join(cwd, 'home'), ANTHROPIC_API_KEY: '', MTFLOW_LINGER: '5' });
  const bin = path.join(checkout, 'bin/mtflow.mjs');
  const mtflow = (args) => start(process.execPath, [bin, ...args], { cwd, env }).done;
  return { checkout, cwd, env, bin, mtflow };
}

async function checkPrograms() {
  const { cwd, env } = installation();
  for (const command of Object.values(release.programs())) await succeed('sh', ['-c', command], { cwd, env });
}

async function recordStoredRuns() {
  const { cwd, env, mtflow } = installation();
  Object.assign(env, standInSolver(cwd));
  for (const [name, args] of Object.entries(release.storedRuns)) {
    await mtflow([...args, '--out', `stored/${name}`, '--id', `${label}-stored-${name}`]);
  }
  cpSync(path.join(cwd, 'stored'), path.join(fixtures, 'stored'), { recursive: true });
  cpSync(path.join(env.MTFLOW_HOME, 'store'), path.join(fixtures, 'store'), { recursive: true });
}

/** One of each kind of edit, to the survey in `line`. */
const EDITS = {
  preset: 'occam1d',
  settings: { strike: 30, periodRange: [0.001, 10], 'decimate.nPerDecade': 2 },
  marks: [
    { station: 'S05', keys: ['1000 xy', '100 xy', '100 yx'], action: 'mask' },
    { station: 'S05', keys: ['10 yx'], action: 'keep' },
    { station: 'S17', keys: null, action: 'mask' },
  ],
  shifts: [{ station: 'S11', shift: { xy: 2, yx: 0.5, axes: 30 } }],
};

async function recordStudio() {
  const { cwd, env, bin } = installation();
  const out = path.join(cwd, 'studio');
  const saved = await withStudio('line', { out, cwd, env, bin }, (studio) => savedEdits(studio, EDITS));
  moveStudioPlan(out, cwd, RECORDED_FOLDER);
  cpSync(out, path.join(fixtures, 'studio'), { recursive: true });
  const { preset, settings, stations } = saved;
  const edits = JSON.stringify({ preset, settings, stations }, null, 2);
  writeFileSync(path.join(fixtures, 'studio-edits.json'), `${edits}\n`);
}

const isRecorded = (part) => existsSync(path.join(fixtures, part));

if (!isRecorded('surface.txt')) {
  freezeManual(checkout, path.join(fixtures, 'programs'));
  await checkPrograms();
  const surface = await succeed(process.execPath, [path.join(ROOT, 'scripts/release/surface.mjs'), checkout]);
  writeFileSync(path.join(fixtures, 'surface.txt'), surface);
}
if (!isRecorded('stored')) await recordStoredRuns();
if (release.hasStudio && !isRecorded('studio')) await recordStudio();
await recordHistories(label, installation());
