/** The surveys that are open, and which folder holds the edits of each. */
import path from 'node:path';
import { HTTPException } from 'hono/http-exception';
import { PlanError } from '../../../plan/plan-error';
import { surveyNames } from '../../../plan/protocol/naming';
import { resolveLinks } from '../../../store/paths';
import type { Installed } from '../installed';
import { Memory } from '../memory';
import { folderOf, localPath } from './folders';
import { keyOf } from './key';
import { PLAN_FILE, surveyInPlanFile } from './plan-file';
import { Project } from './project';
import { TABLE_FILES } from './tables';

const USUAL_FOLDER = 'mtflow-out/studio';

/** The name under which the paths of the open surveys are remembered. */
const OPENED = 'surveys';

async function isSameSurvey(one: string, other: string): Promise<boolean> {
  return (await resolveLinks(one)) === (await resolveLinks(other));
}

export class Projects {
  private readonly byId = new Map<string, Project>();

  /** A survey that is opened in the page gets a folder within `base`. */
  private constructor(
    private readonly base: string,
    private readonly installed: Installed,
    readonly memory: Memory,
  ) {}

  /** With no survey given, it is the one whose edits `out` holds, if any. */
  static async start(given: string | undefined, out: string | undefined, installed: Installed): Promise<Projects> {
    const base = localPath(out ?? USUAL_FOLDER);
    const earlier = out === undefined ? null : surveyInPlanFile(base);
    const survey = given === undefined ? earlier : localPath(given);
    if (survey !== null && earlier !== null && !(await isSameSurvey(earlier, survey))) {
      throw new PlanError(
        `${base} holds the edits of another survey, ${earlier}.`,
        `Give another --out. If the survey has only moved, correct path in ${PLAN_FILE} there.`,
      );
    }
    const isInBase = survey !== null && out !== undefined;
    // A folder among its runs' folders could be taken for one of them.
    const projects = new Projects(isInBase ? path.join(base, 'surveys') : base, installed, new Memory(base));
    if (survey !== null) await projects.add(await projects.projectOf(survey, isInBase ? base : undefined));
    await projects.reopen();
    projects.remember();
    return projects;
  }

  get folder(): string {
    return this.list()[0]?.folder ?? this.base;
  }

  list(): Project['summary'][] {
    return [...this.byId.values()].map(({ summary }) => summary);
  }

  get(id: string): Project {
    const project = this.byId.get(id);
    if (project) return project;
    throw new HTTPException(404, { message: 'That survey is not open.', cause: { hint: 'Open its folder again.' } });
  }

  /** The one whose table of masks a run's config names. */
  editedFor(config: Record<string, unknown>): Project | undefined {
    const named = Object.values(config);
    return [...this.byId.values()].find(({ folder }) => named.includes(path.join(folder, TABLE_FILES.masks)));
  }

  async open(given: string): Promise<Project> {
    const survey = localPath(given);
    const project = (await this.find(survey)) ?? (await this.add(await this.projectOf(survey)));
    this.remember();
    return project;
  }

  /** It leaves the list. Its edits and runs stay. */
  close(id: string): void {
    this.byId.delete(id);
    this.remember();
  }

  private async find(survey: string): Promise<Project | undefined> {
    for (const project of this.byId.values()) {
      if (await isSameSurvey(project.survey, survey)) return project;
    }
    return undefined;
  }

  /** Each is read only once it is chosen. One whose folder has gone is left out. */
  private async reopen(): Promise<void> {
    for (const survey of (this.memory.read(OPENED) ?? []) as string[]) {
      const project = await this.projectOf(survey).catch(() => null);
      if (project && !(await this.find(survey))) this.byId.set(project.summary.id, project);
    }
  }

  private remember(): void {
    const surveys = this.list().map(({ survey }) => survey);
    if (surveys.length > 0 || this.memory.read(OPENED)) this.memory.write(OPENED, surveys);
  }

  /** It has the survey's name, unless another survey's edits are there. */
  private async folderFor(survey: string): Promise<string> {
    const named = path.join(this.base, surveyNames([survey])[0]!);
    const owner = surveyInPlanFile(named);
    return owner === null || (await isSameSurvey(owner, survey)) ? named : `${named}-${keyOf(survey)}`;
  }

  private async projectOf(survey: string, givenFolder?: string): Promise<Project> {
    const folder = givenFolder ?? (await this.folderFor(survey));
    const surveyFolder = await folderOf(survey);
    if (await isSameSurvey(surveyFolder, folder)) {
      throw new PlanError('The edits would be written among the field files.', 'Give another folder as --out.');
    }
    return new Project(survey, surveyFolder, folder, this.installed);
  }

  private async add(project: Project): Promise<Project> {
    await project.current();
    if (!this.byId.has(project.summary.id)) this.byId.set(project.summary.id, project);
    return this.get(project.summary.id);
  }
}
