/** One survey and its edits. The files are the only record: they are read before every answer, and every change. */
import path from 'node:path';
import { HTTPException } from 'hono/http-exception';
import { listed } from '../../../mt/finding';
import { layoutOf } from '../../../mt/geometry/layout';
import { isPresent } from '../../../mt/numerics/arrays';
import { resolvePlan } from '../../../plan/definition/catalogue';
import type { Plan } from '../../../plan/definition/schema';
import { messageOf, PlanError } from '../../../plan/plan-error';
import { applyChange, type Change, type Edits } from '../../shared/edits';
import { lineOf } from '../../shared/line';
import type { Installed } from '../installed';
import { readEditFile, writeEditFile } from './edit-file';
import { checkWithin, localPath } from './folders';
import { keyOf } from './key';
import { isStudioKey, PLAN_FILE, planFor, readPlan, settingsOf, writePlan } from './plan-file';
import { snapshotOf, type Snapshot } from './snapshot';
import { filesNamedIn, stepOptionsOf } from './step-options';
import { stampOfPaths, SurveyReader } from './survey-reader';
import { EMPTY_TABLES, readTables, TABLE_FILES, withRowsOf, writeTables, type TableTexts } from './tables';

const FIRST_PRESET = 'invert2d';

/** A file that was spoiled by hand is no fault of the request, which can be sent again once that is put right. */
function asConflict(error: unknown): never {
  throw new HTTPException(409, { message: messageOf(error), cause: error });
}

export class Project {
  readonly summary: { id: string; name: string; survey: string; folder: string };
  readonly planFile: string;
  private readonly reader: SurveyReader;
  private last?: { filesKey: string; snapshot: Snapshot };
  /** Requests take turns. */
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    readonly survey: string,
    readonly surveyFolder: string,
    readonly folder: string,
    readonly installed: Installed,
  ) {
    this.summary = { id: keyOf(survey, folder), name: path.basename(surveyFolder), survey, folder };
    this.planFile = path.join(folder, PLAN_FILE);
    this.reader = new SurveyReader(survey, surveyFolder);
  }

  current({ looksAtSurvey = false } = {}): Promise<Snapshot> {
    return this.inTurn(() => {
      if (looksAtSurvey) this.reader.lookAtFiles();
      return this.read(looksAtSurvey);
    });
  }

  /** Nothing is written unless all of the change can be. */
  change(change: Change): Promise<Snapshot> {
    return this.inTurn(async () => {
      const before = await this.read().catch(asConflict);
      const base = change.preset === undefined ? before.plan : resolvePlan(change.preset, this.installed.presets);
      await this.checkSettings(change.settings ?? {}, base);
      const { all } = before.survey;
      const edits = applyChange(before.edits, change, new Map(all.map((station) => [station.name, station])));
      const earlier = this.readFiles().tables;
      const tablesOf = ({ stations }: Edits) => withRowsOf(before.saved.absent, earlier, writeTables(stations, all));
      const tables = tablesOf(edits);
      const after = await this.interpret(base, edits.settings, tables);
      checkNames(change, before, after);

      const ownPlan = change.preset === undefined ? before.plan : this.withPresetSteps(before.edits);
      this.write(tables, tablesOf(before.edits), after.plan, ownPlan);
      this.last = { filesKey: keyOf(this.readFiles()), snapshot: after };
      return after;
    });
  }

  /** A setting can name only a file that the user has opened the folder of, and cannot point the plan elsewhere. */
  async checkSettings(settings: Edits['settings'], plan: Plan): Promise<void> {
    const reserved = Object.keys(settings).find((key) => isStudioKey(plan, key));
    if (reserved)
      throw new PlanError(`The studio sets '${reserved}' itself.`, 'Use mtflow run to give it another value.');
    await this.checkOpen(filesNamedIn(settings, plan, this.installed.catalogue));
  }

  /** Refuses a file that is in neither the survey's folder nor that of the edits. */
  checkOpen(files: readonly string[]): Promise<void> {
    return checkWithin([this.surveyFolder, this.folder], files.map(localPath));
  }

  /** The plan as it would be had nobody changed its steps by hand. */
  private withPresetSteps(edits: Edits): Plan {
    const { presets } = this.installed;
    return planFor(resolvePlan(edits.preset in presets ? edits.preset : FIRST_PRESET, presets), edits, this);
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const turn = this.queue.then(work);
    this.queue = turn.catch(() => null);
    return turn;
  }

  private readFiles(): { plan: string | null; tables: TableTexts } {
    const tableText = (name: keyof TableTexts) =>
      readEditFile(path.join(this.folder, TABLE_FILES[name])) ?? EMPTY_TABLES[name];
    return { plan: readEditFile(this.planFile), tables: { masks: tableText('masks'), factors: tableText('factors') } };
  }

  private async read(afresh = false): Promise<Snapshot> {
    const files = this.readFiles();
    if (!afresh && this.last?.filesKey === keyOf(files)) return this.last.snapshot;
    const base =
      files.plan === null ? resolvePlan(FIRST_PRESET, this.installed.presets) : readPlan(files.plan, this.planFile);
    const snapshot = await this.interpret(base, settingsOf(base), files.tables);
    // This makes the files of a new survey, and mends a plan that a crash or a person has left behind its tables.
    this.write(files.tables, files.tables, snapshot.plan, base);
    this.last = { filesKey: keyOf(this.readFiles()), snapshot };
    return snapshot;
  }

  /** What a run would make of some settings and tables. It throws if the run would. */
  private async interpret(base: Plan, settings: Edits['settings'], tables: TableTexts): Promise<Snapshot> {
    const unedited = { preset: base.name, settings, stations: new Map() };
    const options = stepOptionsOf(planFor(base, unedited, this), this.installed.catalogue);
    await this.checkOpen([options.load.coordinates, options.tem].filter(isPresent));
    const survey = await this.reader.read(options.load, options.qc.periodRange);
    const isCut = options.line.profile !== undefined || options.line.line !== undefined;
    const line = isCut ? lineOf(layoutOf(survey.loaded), options.line) : null;
    const { stations, absent } = readTables(tables, survey.all);
    const edits = { ...unedited, stations };
    const temStamp = options.tem && (await stampOfPaths([options.tem]));
    return snapshotOf({ plan: planFor(base, edits, this), edits, options, survey, line, temStamp }, absent);
  }

  private write(tables: TableTexts, ownTables: TableTexts, plan: Plan, planBefore: Plan): void {
    for (const name of ['masks', 'factors'] as const) {
      writeEditFile(path.join(this.folder, TABLE_FILES[name]), tables[name], ownTables[name]);
    }
    writeEditFile(this.planFile, writePlan(plan), writePlan(planBefore));
  }
}

function checkNames({ marks = [], shifts = [] }: Change, before: Snapshot, { survey, saved }: Snapshot): void {
  const known = new Set(survey.all.map(({ name }) => name));
  const unknown = [...marks, ...shifts].map(({ station }) => station).filter((name) => !known.has(name));
  if (unknown.length > 0) throw new PlanError(`The survey has no station ${listed(unknown)}.`, 'Reload the page.');
  const unwritable = saved.absent.filter((name) => !before.saved.absent.includes(name));
  if (unwritable.length > 0) {
    throw new PlanError(
      `A table cannot hold the name ${listed(unwritable)}.`,
      "Give that station's file a plainer name.",
    );
  }
}
