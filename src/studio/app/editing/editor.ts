/** One survey's edits in this tab: what the files say, with the changes that are on their way to them on top. */
import { replaceEqualDeep } from '@tanstack/react-query';
import { createStore } from 'zustand';
import type { Project } from '../../server/project/project';
import type { Saved } from '../../server/project/snapshot';
import type { ShownSurvey } from '../../server/project/survey-reader';
import { applyChange, inverseOf, type Change, type Edits, type StationsByName } from '../../shared/edits';
import { ApiError, bodyOf, projectApi } from '../api';
import { forgetRefusal, refuse, type FieldId, type Typed } from '../controls/refusals';
import { dismissError, showError } from '../controls/toasts';
import { recalledAs, remember } from '../memory';
import { Outbox, type Unsent } from './outbox';

export type ProjectSummary = Project['summary'];

/** What the server last said. */
interface Known {
  saved: Saved;
  survey: ShownSurvey;
  byName: StationsByName;
}

/** A change that can be taken back. `key` is that of the change itself. */
interface Step {
  key: string;
  inverse: Change;
}

interface History {
  past: Step[];
  future: Step[];
}

const MAX_UNDONE_STEPS = 200;

export interface EditorState extends Known, History {
  edits: Edits;
  nUnsent: number;
  /** Why the server cannot be reached, or cannot read the files. */
  problem: unknown;
}

async function knownWith(saved: Saved, id: string, before?: Known): Promise<Known> {
  if (before?.survey.key === saved.keys.survey) {
    return { saved: replaceEqualDeep(before.saved, saved), survey: before.survey, byName: before.byName };
  }
  const survey: ShownSurvey = await bodyOf(projectApi.survey.$get({ param: { id } }));
  return { saved, survey, byName: new Map(survey.stations.map((station) => [station.name, station])) };
}

/** What has not changed stays the same object, so that nothing is worked out again for it. */
function editsWith({ saved, byName }: Known, unsent: readonly Unsent[], before?: Edits): Edits {
  let edits: Edits = { preset: saved.preset, settings: saved.settings, stations: new Map(saved.stations) };
  for (const { change } of unsent) edits = applyChange(edits, change, byName);
  const stations = [...edits.stations].map(
    ([name, own]) => [name, replaceEqualDeep(before?.stations.get(name), own)] as const,
  );
  const isSame =
    stations.length === before?.stations.size && stations.every(([name, own]) => before.stations.get(name) === own);
  return {
    preset: edits.preset,
    settings: replaceEqualDeep(before?.settings, edits.settings),
    stations: isSame ? before.stations : new Map(stations),
  };
}

export class Editor {
  readonly store;
  private readonly outbox: Outbox;

  private constructor(
    readonly project: ProjectSummary,
    known: Known,
  ) {
    this.outbox = new Outbox(project.id);
    const unsent = this.outbox.list();
    const edits = editsWith(known, unsent);
    const memoryName = `undo-${project.id}`;
    const history = { past: [], future: [], ...recalledAs<History>(memoryName) };
    this.store = createStore<EditorState>(() => ({
      ...known,
      ...history,
      edits,
      nUnsent: unsent.length,
      problem: null,
    }));
    this.store.subscribe(({ past, future }, before) => {
      if (past !== before.past || future !== before.future) remember(memoryName, { past, future });
    });
  }

  static async open(project: ProjectSummary): Promise<Editor> {
    const saved = (await bodyOf(projectApi.edits.$get({ param: { id: project.id }, query: {} }))) as Saved;
    return new Editor(project, await knownWith(saved, project.id));
  }

  get state(): EditorState {
    return this.store.getState();
  }

  /** The field of that name, as one on which this survey's runs depend. */
  field(name: string): FieldId {
    return { project: this.project.id, name };
  }

  /** A setting that is made in any way takes the place of what was refused for it. */
  edit(change: Change, typed?: Typed): void {
    dismissError();
    for (const key of Object.keys(change.settings ?? {})) forgetRefusal(this.field(key));
    const step = this.send(change, typed);
    if (step) this.store.setState(({ past }) => ({ past: [...past, step].slice(-MAX_UNDONE_STEPS), future: [] }));
  }

  undo(): void {
    const { past, future } = this.state;
    const step = past.length > 0 && this.send(past.at(-1)!.inverse);
    if (step) this.store.setState({ past: past.slice(0, -1), future: [...future, step] });
  }

  redo(): void {
    const { past, future } = this.state;
    const step = future.length > 0 && this.send(future.at(-1)!.inverse);
    if (step) this.store.setState({ past: [...past, step], future: future.slice(0, -1) });
  }

  /** Sends what is unsent, and learns what others have changed. Tabs take turns, so changes arrive in order. */
  async sync(): Promise<void> {
    try {
      await navigator.locks.request(this.outbox.name, () => this.exchange());
      if (this.state.problem) this.store.setState({ problem: null });
    } catch (problem) {
      this.store.setState({ problem });
    }
  }

  /** For what must see every edit, such as a run. */
  async untilSaved(): Promise<void> {
    await this.sync();
    if (this.state.problem) throw this.state.problem as Error;
  }

  private send(change: Change, typed?: Typed): Step | null {
    const { edits, byName } = this.state;
    try {
      const { key } = this.outbox.add(change, typed);
      this.show(this.state);
      void this.sync();
      return { key, inverse: inverseOf(edits, change, byName) };
    } catch (error) {
      showError(error);
      return null;
    }
  }

  private show({ saved, survey, byName }: Known): void {
    const known = { saved, survey, byName };
    const unsent = this.outbox.list();
    this.store.setState({ ...known, edits: editsWith(known, unsent, this.state.edits), nUnsent: unsent.length });
  }

  private async exchange(): Promise<void> {
    const { id } = this.project;
    for (const unsent of this.outbox.list()) {
      const saved = await this.post(unsent);
      const known = saved ? await knownWith(saved, id, this.state) : this.state;
      this.outbox.remove(unsent);
      this.show(known);
    }
    const query = { known: this.state.saved.revision };
    const saved = (await bodyOf(projectApi.edits.$get({ param: { id }, query }))) as Saved | null;
    if (saved) this.show(await knownWith(saved, id, this.state));
    // Another tab may have sent them.
    else if (this.state.nUnsent > 0) this.show(this.state);
  }

  /** Null if the change was refused. */
  private async post({ key, change, typed }: Unsent): Promise<Saved | null> {
    try {
      return await bodyOf(projectApi.edits.$post({ param: { id: this.project.id }, json: change }));
    } catch (error) {
      if (!(error instanceof ApiError && error.isRefusal)) throw error;
      if (typed) refuse(typed, error);
      else showError(error);
      const without = (steps: Step[]) => steps.filter((step) => step.key !== key);
      this.store.setState(({ past, future }) => ({ past: without(past), future: without(future) }));
      return null;
    }
  }
}
