/** The surveys that are open, and which folder holds the edits of each. */
import path from 'node:path';
import { HTTPException } from 'hono/http-exception';
import { PlanError } from '../../../plan/plan-error';
import { surveyNames } from '../../../plan/protocol/naming';
import { resolveLinks } from '../../../store/paths';
import type { Installed } from '../installed';
import { folderOf, localPath } from './folders';
import { keyOf } from './key';
import { PLAN_FILE, surveyInPlanFile } from './plan-file';
import { Project } from './project';

const USUAL_FOLDER = 'mtflow-out/studio';

async function isSameSurvey(one: string, other: string): Promise<boolean> {
  return (await resolveLinks(one)) === (await resolveLinks(other));
}

export class Projects {
  private readonly byId = new Map<string, Project>();

  /** A survey that is opened in the page gets a folder within `base`. */
  private constructor(
    private readonly base: string,
    private readonly installed: Installed,
  ) {}

  /** With no survey given, it is the one whose edits `out` holds, if any. */
  static async start(given: string | undefined, out: string | undefined, installed: Installed): Promise<Projects> {
    const base = localPath(out ?? USUAL_FOLDER);
    const earlier = out === undefined ? null : surveyInPlanFile(base);
    const survey = given === undefined ? earlier : localPath(given);
    if (survey === null) return new Projects(base, installed);
    if (earlier !== null && !(await isSameSurvey(earlier, survey))) {
      throw new PlanError(
        `${base} holds the edits of another survey, ${earlier}.`,
        `Give another --out. If the survey has only moved, correct path in ${PLAN_FILE} there.`,
      );
    }
    // A folder among its runs' folders could be taken for one of them.
    const projects = new Projects(out === undefined ? base : path.join(base, 'surveys'), installed);
    await projects.add(survey, out === undefined ? await projects.folderFor(survey) : base);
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

  async open(given: string): Promise<Project> {
    const survey = localPath(given);
    for (const project of this.byId.values()) {
      if (await isSameSurvey(project.survey, survey)) return project;
    }
    return this.add(survey, await this.folderFor(survey));
  }

  /** It has the survey's name, unless another survey's edits are there. */
  private async folderFor(survey: string): Promise<string> {
    const named = path.join(this.base, surveyNames([survey])[0]!);
    const owner = surveyInPlanFile(named);
    return owner === null || (await isSameSurvey(owner, survey)) ? named : `${named}-${keyOf(survey)}`;
  }

  private async add(survey: string, folder: string): Promise<Project> {
    const surveyFolder = await folderOf(survey);
    if (await isSameSurvey(surveyFolder, folder)) {
      throw new PlanError('The edits would be written among the field files.', 'Give another folder as --out.');
    }
    const project = new Project(survey, surveyFolder, folder, this.installed);
    await project.current();
    if (!this.byId.has(project.summary.id)) this.byId.set(project.summary.id, project);
    return this.get(project.summary.id);
  }
}
