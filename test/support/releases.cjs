/** What the compatibility tests share with scripts/release, which records their fixtures. */
const fs = require('node:fs');
const path = require('node:path');
const { ROOT, scratch } = require('./drive.cjs');

const FOLDER = path.join(ROOT, 'test/fixtures/releases');

/** Stands in the fixtures for the folder in which they were recorded. */
const RECORDED_FOLDER = '/data';

const set = (...settings) => settings.flatMap((setting) => ['--set', setting]);
const SMALL_SECTION = ['invert2d', 'line', ...set('invert.maxIterations=2', 'decimate.nPerDecade=1')];
const NO_HTML = set('report.formats=md');

const FIRST_RUNS = {
  qc: ['run', 'qc', 'edi'],
  inversion: ['run', 'occam2d-invert', 'line', ...set('invert.maxIterations=2', 'decimate.nPerDecade=1')],
  failures: ['run', 'failures.yaml', 'edi'],
};

const COMPILE = 'tsc --strict --skipLibCheck --target es2022 --module nodenext --types node';

/** One command for each page of a release's manual, and one for its examples. */
function manualOf(release) {
  const folder = path.join(FOLDER, release, 'programs/manual');
  const scripts = fs.existsSync(folder) ? fs.readdirSync(folder).filter((file) => file.endsWith('.sh')) : [];
  return Object.fromEntries(scripts.map((file) => [`manual/${file}`, `sh -e manual/${file}`]));
}

/**
 * By release: `programs` are shell commands for a user's folder, each of which checks its own results. `storedRuns` are
 * the arguments of mtflow for each output folder that it left. Between them these hold every kind of artifact.
 */
const RELEASES = {
  // Commit 99ec263.
  v1: {
    programs: () => ({
      'command lines and plan files': 'sh commands.sh',
      'typed program': `${COMPILE} library.mts && node library.mjs`,
      script: 'node coordinator.mjs',
    }),
    storedRuns: FIRST_RUNS,
  },
  // Commit bf3e27a.
  'v0.2': {
    programs: () => manualOf('v0.2'),
    storedRuns: {
      ...FIRST_RUNS,
      section: ['run', ...SMALL_SECTION, ...NO_HTML],
      layers: ['run', 'occam1d', 'edi', ...set('decimate.nPerDecade=2'), ...NO_HTML],
      ensemble: ['sweep', ...SMALL_SECTION, '--ensemble', '2', ...NO_HTML],
      batch: ['batch', 'failures.yaml', 'edi', 'line', ...NO_HTML],
    },
    hasStudio: true,
  },
};

/** A folder with a release's programs and two small surveys, in which `mtflow` is the given checkout. */
function usersFolder(release, checkout = ROOT) {
  const cwd = scratch();
  const copy = (from, to) => fs.cpSync(path.join(ROOT, from), path.join(cwd, to), { recursive: true });
  copy(`test/fixtures/releases/${release}/programs`, '.');
  if (!fs.existsSync(path.join(cwd, 'examples'))) copy('examples/profile', 'examples/profile');
  for (const name of ['L01', 'L02', 'L03']) copy(`test/fixtures/synthetic/layered/${name}.edi`, `edi/${name}.edi`);
  for (const name of ['S05', 'S11', 'S17'])
    copy(`test/fixtures/synthetic/profile-clean/${name}.edi`, `line/${name}.edi`);

  const commands = path.join(cwd, 'node_modules/.bin');
  fs.mkdirSync(commands, { recursive: true });
  fs.symlinkSync(checkout, path.join(cwd, 'node_modules/mtflow'));
  fs.symlinkSync(path.join(checkout, 'node_modules/@types'), path.join(cwd, 'node_modules/@types'));
  fs.symlinkSync(path.join(checkout, 'bin/mtflow.mjs'), path.join(commands, 'mtflow'));
  fs.symlinkSync(path.join(checkout, 'node_modules/typescript/bin/tsc'), path.join(commands, 'tsc'));
  return { cwd, env: { PATH: [commands, process.env.PATH].join(path.delimiter) } };
}

/** The settings with which a user's folder runs its stand-in for Occam2D. */
const standInSolver = (cwd) => ({
  MTFLOW_OCCAM2D: path.join(cwd, 'stand-in-solver.cjs'),
  MTFLOW_STAND_IN: JSON.stringify({ log: path.join(cwd, 'solver-calls.log') }),
});

/** A studio's plan names its survey and its tables by their whole paths. */
function moveStudioPlan(studioFolder, from, to) {
  const file = path.join(studioFolder, 'plan.yaml');
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replaceAll(`${from}/`, `${to}/`));
}

module.exports = { FOLDER, RECORDED_FOLDER, RELEASES, SMALL_SECTION, moveStudioPlan, usersFolder, standInSolver };
