/** What a run made, read from the store. So it is what this very run made, whatever its folder holds by now. */
import { childNameOf, replacementOf } from '../../plan/protocol/naming';
import type { RunPointer } from '../../plan/protocol/requests';
import { isArtifact, type ArtifactRef } from '../../plan/results/artifact';
import type { Provenance, StepFile } from '../../plan/results/provenance';
import type { RunHistory } from '../../plan/resume/history';
import type { StepRecord } from '../../plan/resume/reuse';
import { upgradeValue, type StoredValue } from '../../plan/upgrades';
import { hydrate } from '../../store/artifacts/offload';
import { Store } from '../../store/artifacts/store';
import { getValue } from '../../store/artifacts/values';
import { mapBounded } from '../../store/concurrency';
import type { ServerConnection } from '../connection/server-connection';

export interface RunFile extends Pick<StepFile, 'caption' | 'station' | 'content'> {
  step: string;
  /** Within the run's output folder. */
  path: string;
}

export interface RunModel {
  /** The step that made it, or the child run. */
  name: string;
  model: ArtifactRef;
  /** Of an ensemble, in the model's cells. Older ones have only the spread. */
  grids?: Partial<Record<'spread' | 'low' | 'high', ArtifactRef>>;
  /** One that was picked from it. */
  horizon?: ArtifactRef;
}

const CHILDREN_AT_ONCE = 4;

const isModel = (value: unknown): value is ArtifactRef => isArtifact(value) && value.kind === 'inversion';

const succeededIn = ({ steps }: RunHistory): StepRecord[] =>
  steps.map(({ record }) => record).filter(({ result }) => result.status !== 'failed');

/** The first model is the one that is shown, so those that an assistant has since made anew go to the end. */
function replacedLast(records: readonly StepRecord[]): StepRecord[] {
  const names = records.map(({ step }) => step);
  const isReplaced = ({ step }: StepRecord) => replacementOf(step, names) !== undefined;
  return [...records.filter((record) => !isReplaced(record)), ...records.filter(isReplaced)];
}

export class Products {
  constructor(
    private readonly server: ServerConnection,
    readonly store: Store,
  ) {}

  static async open(server: ServerConnection): Promise<Products> {
    return new Products(server, await Store.open());
  }

  /** A value that an agent saved for later steps, such as a model. */
  async read<T>(ref: ArtifactRef): Promise<T> {
    return upgradeValue(ref.kind, await getValue<StoredValue>(this.store, ref));
  }

  /** Those of its own steps that have ended. */
  async filesOf(run: RunPointer): Promise<RunFile[]> {
    return this.filesIn(await this.server.historyOf(run));
  }

  /** The file at a path of the run's output folder, which may lead into a child's. Null if there is none. */
  async fileAt(run: RunPointer, path: string): Promise<Buffer | null> {
    const history = await this.server.historyOf(run);
    const [folder, ...rest] = path.split('/');
    const child = history.children.find(({ workflowId }) => childNameOf(run.workflowId, workflowId) === folder);
    if (child) return this.fileAt(child, rest.join('/'));
    const file = (await this.filesIn(history)).find((one) => one.path === path);
    return file ? this.store.get(file.content) : null;
  }

  /** Its own models and then its children's. A step that only hands a model on adds none. */
  async modelsOf(run: RunPointer): Promise<RunModel[]> {
    const history = await this.server.historyOf(run);
    const records = history.decisions.length > 0 ? replacedLast(succeededIn(history)) : succeededIn(history);
    const own = await mapBounded(records, (record) => this.modelsIn(record));
    const modelsOfChild = async (child: RunPointer) => {
      const name = childNameOf(run.workflowId, child.workflowId);
      const models = await this.modelsOf(child);
      return models.map((model) => ({ ...model, name: models.length > 1 ? `${name}/${model.name}` : name }));
    };
    const inherited = await mapBounded(history.children, modelsOfChild, CHILDREN_AT_ONCE);
    const distinct = own.flat().filter(({ model }, i, all) => {
      return all.findIndex((other) => other.model.$artifact === model.$artifact) === i;
    });
    const [horizon] = (await mapBounded(records, async (record) => (await this.dataOf(record)).horizon)).filter(
      isArtifact,
    );
    return [...distinct.map((model, i) => (i === 0 ? { ...model, horizon } : model)), ...inherited.flat()];
  }

  /** The user's files that its steps have read, and its children's. */
  async inputsOf(run: RunPointer): Promise<Provenance['inputs']> {
    const history = await this.server.historyOf(run);
    const own = await mapBounded(succeededIn(history), async ({ result: { provenance } }) =>
      provenance ? (await this.store.getJson<Provenance>(provenance)).inputs : [],
    );
    const inherited = await mapBounded(history.children, (child) => this.inputsOf(child), CHILDREN_AT_ONCE);
    return [...own, ...inherited].flat();
  }

  async modelsIn(record: StepRecord): Promise<RunModel[]> {
    const { inversion, medianModel, spreadModel, lowModel, highModel } = await this.dataOf(record);
    const name = record.step;
    if (!isModel(medianModel)) return isModel(inversion) ? [{ name, model: inversion }] : [];
    const grids = { spread: spreadModel, low: lowModel, high: highModel } as RunModel['grids'];
    return [{ name, model: medianModel, grids }];
  }

  async outputOf<T>(record: StepRecord, key: string): Promise<T> {
    return hydrate(this.store, (await this.dataOf(record))[key] as T);
  }

  private async dataOf({ result: { data } }: StepRecord): Promise<Record<string, unknown>> {
    return isArtifact(data) ? hydrate<Record<string, unknown>>(this.store, data) : data;
  }

  private async filesIn(history: RunHistory): Promise<RunFile[]> {
    const byStep = await mapBounded(succeededIn(history), async ({ step, result }) => {
      if (!result.provenance) return [];
      const { files } = await this.store.getJson<Provenance>(result.provenance);
      return files.map(({ name, atTop, caption, station, content }) => {
        return { step, path: atTop ? name : `${step}/${name}`, caption, station, content };
      });
    });
    return byStep.flat();
  }
}
