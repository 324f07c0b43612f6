import { parse } from 'csv-parse/sync';
import fs from 'node:fs';
import path from 'node:path';
import { readJson } from '../support/data';
import { filesIn, mtflow, resultHashes, start } from '../support/drive.cjs';
import { FOLDER, moveStudioPlan, RECORDED_FOLDER, RELEASES, standInSolver, usersFolder } from '../support/releases.cjs';
import { savedEdits, withStudio } from '../support/studio.cjs';
import { planFile, ranIn, ref } from '../support/toys';

/** Those that the release wrote, in no order. */
const firstThreeColumns = (csv) => new Set(csv.split('\n').map((line) => line.split(',', 3).join()));

/** A report's pictures and the values in its tables, whatever their order and the words around them. */
function contentOf(file) {
  const markdown = fs.readFileSync(file, 'utf8');
  const numbersIn = (row) => row.split(' | ').filter((cell) => /^-?[\d.]+( \|)?$/.test(cell));
  const rows = markdown.match(/^\| .*/gm).filter((row) => !/Agent/.test(row));
  // A figure that two steps drew alike is shown once, so it is known by its caption.
  return { figures: markdown.match(/^!\[.*\]/gm), numbersByRow: rows.map((row) => numbersIn(row).join()) };
}

const recordsIn = (folder) => readJson(path.join(folder, 'checkpoints/workflow_state.json')).steps;

/** A user's folder, with the output folders and the store that a release left, and a server that knows none of it. */
function upgradedFrom(release) {
  const { cwd, env } = usersFolder(release);
  const at = (...parts) => path.join(cwd, ...parts);
  for (const name of ['stored', 'store']) fs.cpSync(path.join(FOLDER, release, name), at(name), { recursive: true });
  Object.assign(env, standInSolver(cwd), { MTFLOW_HOME: at('home'), MTFLOW_STORE: at('store') });
  const command = async (...args) => (await mtflow([...args, '--json'], { cwd, env })).json;
  const run = (name, out, ...more) => command(...RELEASES[release].storedRuns[name], '--out', out, ...more);
  const resume = (name, ...more) => run(name, `stored/${name}`, '--resume', ...more);
  return { options: { cwd, env }, at, command, run, resume };
}

const releasesWith = (name) => Object.keys(RELEASES).filter((release) => name in RELEASES[release].storedRuns);

describe.each(Object.keys(RELEASES))('stored by release %s', (release) => {
  const recorded = (...parts) => path.join(FOLDER, release, ...parts);
  const recordsOf = (name) => recordsIn(recorded('stored', name));
  const upgraded = () => upgradedFrom(release);
  const plainRuns = Object.entries(RELEASES[release].storedRuns).filter(([, [command]]) => command === 'run');

  test('an output folder resumes from its records, and its deleted files come back, also after a gc', async () => {
    const { at, command, run, resume } = upgraded();
    for (const step of ['load', 'export_edi']) fs.rmSync(at('stored/qc', step), { recursive: true });
    const { removed } = await command('gc', '--keep', 'stored/qc', '--grace-hours', '0');
    expect(removed).toBeGreaterThan(0);
    const result = await resume('qc');
    expect(result).toMatchObject({ status: 'success', warnings: [] });
    // Its records were read, and no result of code that has since changed is reused.
    const [then, today] = [recordsOf('qc'), recordsIn(at('stored/qc'))];
    for (const [name, { reused, reason }] of Object.entries(result.data)) {
      const isSameCode = then[name].ingredients.agent === today[name].ingredients.agent;
      expect(reused ? 'reused' : reason).toMatch(isSameCode ? /reused|changed/ : /version or code changed/);
    }
    // Figures are drawn anew, in today's style.
    const anyFigure = { 'pseudosection.svg': expect.any(String), 'station_map.svg': expect.any(String) };
    expect(resultHashes(at('stored/qc/load'))).toEqual({ ...resultHashes(recorded('stored/qc/load')), ...anyFigure });
    await run('qc', 'fresh');
    expect(resultHashes(at('stored/qc/export_edi'))).toEqual(resultHashes(at('fresh/export_edi')));
  });

  test("a changed option replaces the release's files, which are still known to be mtflow's own", async () => {
    const { at, resume } = upgraded();
    const result = await resume('qc', '--set', 'export_edi.filePattern=new-{station}.edi');
    expect(result).toMatchObject({ status: 'success', warnings: [] });
    expect(filesIn(at('stored/qc/export_edi'))).toEqual(['new-L01.edi', 'new-L02.edi', 'new-L03.edi']);
  });

  test("a solver goes on from the release's deck and checkpoint, and its inversion is evaluated again", async () => {
    const { at, command } = upgraded();
    const { occam2d, invert } = recordsOf('inversion');
    const inversion = invert.result.data.inversion.$artifact;
    fs.rmSync(at('store/blobs', inversion.slice(0, 2), inversion));
    // The release's own deck, for today's processing would make another.
    const plan = planFile([
      { name: 'invert', agent: 'SolverAgent', input: { deck: occam2d.result.data.deck, maxIterations: 2 } },
      { name: 'evaluate', agent: 'InversionEvaluationAgent', input: { inversion: ref('steps.invert.data.inversion') } },
    ]);
    const id = `${release}-stored-inversion`;
    const result = await command('run', plan, '--out', 'stored/inversion', '--resume', '--id', id);
    expect(ranIn(result)).toEqual(['invert', 'evaluate']);
    // The first release kept its checkpoints under other names.
    expect(fs.existsSync(at('solver-calls.log'))).toBe(release === 'v1');
    expect(result.data.evaluate.data.rms).toBeCloseTo(3);
    const both = (file) => [at, recorded].map((place) => fs.readFileSync(place('stored/inversion', file), 'utf8'));
    const [model, recordedModel] = both('invert/ITER02.iter').map((text) => text.replace(/^Iterations to run.*/m, ''));
    expect(model).toBe(recordedModel);
    const [cells, recordedCells] = both('evaluate/model.csv').map(firstThreeColumns);
    expect(cells).toEqual(recordedCells);
  });

  test.each(plainRuns.map(([name]) => name))(
    'the results of the run %s give a report as whole as it had',
    async (name) => {
      const { at, options } = upgraded();
      const script = `
      const { steps: { report, ...records } } = require('./stored/${name}/checkpoints/workflow_state.json');
      const results = Object.fromEntries(Object.values(records).map(({ step, result }) => [step, result]));
      new (require('mtflow').ReportAgent)().execute({ results }, { outputDir: 'again' }).then(({ error }) => console.log(error));`;
      expect((await start(process.execPath, ['-e', script], options).done).stdout).toBe('null\n');
      const today = contentOf(at('again/report.md'));
      const then = contentOf(recorded('stored', name, 'report/report.md'));
      expect(then.figures.length).toBeGreaterThan(1);
      expect(today.figures).toEqual(expect.arrayContaining(then.figures));
      expect(today.numbersByRow).toEqual(expect.arrayContaining(then.numbersByRow));
    },
  );

  test('its surveys open', async () => {
    const sites = JSON.stringify(recordsOf('qc').static_shift.result.data.correctedSites);
    const script = `require('mtflow').readSurvey(${sites}).then((survey) => console.log(JSON.stringify(survey)))`;
    const { json } = await start(process.execPath, ['-e', script], upgraded().options).done;
    expect(json.map(({ name }) => name)).toEqual(['L01', 'L02', 'L03']);
    expect(json[0].values.xy).toHaveLength(json[0].frequencies.length);
  });
});

const rowsIn = (file) => parse(fs.readFileSync(file), { columns: true, cast: true });
const cellsIn = (file) => firstThreeColumns(fs.readFileSync(file, 'utf8'));

describe.each(releasesWith('section'))('the inversions and sweeps of release %s', (release) => {
  const recorded = (...parts) => path.join(FOLDER, release, 'stored', ...parts);
  const inversionIn = (folder, step = 'invert') => recordsIn(recorded(folder))[step].result.data.inversion;

  // Whether the release's iterations are taken up or done again, nothing of them may be mixed into today's.
  test.each([
    ['section', ['--set', 'invert.maxIterations=3'], 'evaluate/model.csv'],
    ['layers', [], 'occam1d/models.csv'],
    ['ensemble', [], 'ensemble/model.csv'],
    ['batch', [], 'line/load/stations.csv'],
  ])('the folder %s resumes, and ends with the files of a fresh run', async (name, flags, file) => {
    const { at, run, resume } = upgradedFrom(release);
    fs.rmSync(at('stored', name, file));
    expect((await resume(name, ...flags)).error).toBeNull();
    await run(name, 'fresh', ...flags);
    expect(at('stored', name, file)).toExist();
    expect(resultHashes(at('stored', name))).toEqual(resultHashes(at('fresh')));
  });

  test("their models open with every cell, and go into today's steps", async () => {
    const { at, command } = upgradedFrom(release);
    const inversion = inversionIn('section');
    const { decimate, invert, evaluate } = recordsIn(recorded('section'));
    const sites = decimate.result.data.decimatedSites;
    const members = ['member=1', 'member=2'].map((member) => inversionIn(`ensemble/${member}`));
    const plan = planFile([
      { name: 'evaluate', agent: 'InversionEvaluationAgent', input: { inversion } },
      { name: 'layers', agent: 'InversionEvaluationAgent', input: { inversion: inversionIn('layers', 'occam1d') } },
      { name: 'export_gis', agent: 'GISExportAgent', input: { sites, inversion } },
      { name: 'ensemble', agent: 'EnsembleAgent', input: { members } },
      { name: 'further', agent: 'Invert2DAgent', input: { sites, startingModel: inversion, maxIterations: 1 } },
    ]);
    const { error, data } = await command('run', plan, '--out', 'again');
    expect(error).toBeNull();
    expect(cellsIn(at('again/evaluate/model.csv'))).toEqual(cellsIn(recorded('section/evaluate/model.csv')));
    expect(cellsIn(at('again/ensemble/model.csv'))).toEqual(cellsIn(recorded('ensemble/ensemble/model.csv')));
    expect(rowsIn(at('again/evaluate/residuals.csv'))).toHaveLength(invert.result.data.nData);
    expect(data.evaluate.data.rms).toBeCloseTo(evaluate.result.data.rms);
    expect(data.layers.data.rms).toBeCloseTo(recordsIn(recorded('layers')).occam1d.result.data.rms);
  });

  test('their folders can be compared, and reported again', async () => {
    const { at, command } = upgradedFrom(release);
    expect((await command('compare', 'stored/section', 'stored/ensemble/member=1', '--out', 'both')).error).toBeNull();
    const { error } = await command('report', 'stored/section', '--out', 'again', '--set', 'report.formats=pdf');
    expect(error).toBeNull();
    expect(fs.readFileSync(at('again/report/report.pdf'), 'latin1')).toMatch(/^%PDF/);
  });
});

describe.each(Object.keys(RELEASES).filter((release) => RELEASES[release].hasStudio))('the studio of %s', (release) => {
  function withEdits() {
    const folder = upgradedFrom(release);
    fs.cpSync(path.join(FOLDER, release, 'studio'), folder.at('studio'), { recursive: true });
    moveStudioPlan(folder.at('studio'), RECORDED_FOLDER, folder.options.cwd);
    return folder;
  }

  test("today's studio shows every edit, and takes the files for its own", async () => {
    const { at, options } = withEdits();
    const shown = await withStudio(null, { ...options, out: at('studio') }, savedEdits);
    const { preset, settings, stations } = readJson(path.join(FOLDER, release, 'studio-edits.json'));
    expect([shown.preset, shown.settings, new Map(shown.stations)]).toEqual([preset, settings, new Map(stations)]);
    expect(filesIn(at('studio'))).toEqual(['.studio/surveys.json', 'factors.csv', 'masks.csv', 'plan.yaml']);
  });

  test('its plan runs with the masks, the factors and the settings', async () => {
    const { at, command } = withEdits();
    const { error, data } = await command('run', 'studio/plan.yaml', '--out', 'studio/occam1d');
    expect(error).toBeNull();
    const masks = rowsIn(at('studio/occam1d/qc/flags.csv')).filter(({ reason }) => reason === 'user_mask');
    const named = masks.map(({ station, frequency, component }) => `${station} ${frequency} ${component}`.trim());
    expect(named.sort()).toEqual(['S05 100 xy', 'S05 100 yx', 'S05 1000 xy', 'S17']);
    const factors = rowsIn(at('studio/occam1d/static_shift/shift_factors.csv'));
    expect(factors).toContainEqual({ station: 'S11', xy: 2, yx: 0.5, axes: 30 });
    expect(data.phase.data.strike).toBe(30);
  });
});
