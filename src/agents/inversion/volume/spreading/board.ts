/** What the leader of a spread inversion and its lanes leave for each other in the store. */
import { randomUUID } from 'node:crypto';
import type { Product } from '../../../../mt/volume/inverse/sensitivities/simulator';
import type { Fields, Sensitivities } from '../../../../mt/volume/inverse/sensitivities/task-solver';
import type { BoardName, GroupTask } from '../../../../plan/protocol/spreading';
import type { Bucket } from '../../../../store/buckets/bucket';
import { Exchange, poll } from '../../../../store/exchange';
import { StoreError } from '../../../../store/store-error';
import type { VolumeWork } from '../volume-thread';

/** `work.bytes` has room for all groups. `keptBytes` of that are shared among the lanes that take them. */
export interface Posted {
  work: VolumeWork;
  keptBytes: number;
}

/** The product that is wanted now, if any. Lanes stay for as long as there is a turn. */
export interface Turn {
  model: string;
  product?: string;
}

/** What a group's tasks give for one model. */
interface Results {
  response: Float64Array;
  fields: Fields[];
  sensitivities: Sensitivities[];
}

interface GroupOfModel {
  model: string;
  group: number;
}

/** A product, and for each group the lane that is to answer for it. */
export interface Request {
  product: Product;
  holders: readonly string[];
}

export interface Reply {
  /** The id of a round or of a product. */
  to: string;
  from: string;
  /** What was done of a round. */
  task?: Pick<GroupTask, 'group' | 'serial'>;
  /** A group's response, or a lane's part of a product. */
  values?: Float64Array;
}

export interface Waiting {
  patienceMs: number;
  /** The least time between two looks. */
  pollMs: number;
}

const WORK = 'work';
const TURN = 'turn-';

const resultName = ({ model, group }: GroupOfModel, kind: keyof Results): string => `${model}-${group}-${kind}`;

export class Board {
  private readonly values: Exchange;
  /** Apart, so that listing them is quick. */
  private readonly replies: Exchange;
  private readonly ownTurn: string;

  constructor(
    private readonly bucket: Bucket,
    readonly name: BoardName,
  ) {
    this.values = new Exchange(bucket, name.work);
    this.replies = new Exchange(bucket, `${name.work} replies`);
    this.ownTurn = TURN + name.leader;
  }

  async postModel(model: string, log10Rho: Float64Array, posted: Posted): Promise<void> {
    await Promise.all([this.values.put(WORK, posted), this.values.put(model, log10Rho)]);
    await this.values.put(this.ownTurn, { model } satisfies Turn);
  }

  hasModel(model: string): Promise<boolean> {
    return this.values.has(model);
  }

  async model(model: string): Promise<Float64Array> {
    const log10Rho = await this.values.get<Float64Array>(model);
    if (log10Rho) return log10Rho;
    throw new StoreError(
      `A model of the inversion has gone from the store ${this.bucket.location}.`,
      'Run again with --resume.',
    );
  }

  /** There is none once the leader's turns have ended. */
  async posted(): Promise<Posted | null> {
    return (await this.turn()) && this.values.get<Posted>(WORK);
  }

  turn(): Promise<Turn | null> {
    return this.values.get(this.ownTurn);
  }

  endTurns(): Promise<void> {
    return this.values.remove(this.ownTurn);
  }

  async endEarlierTurns(): Promise<void> {
    const turns = (await this.values.names()).filter((name) => name.startsWith(TURN));
    await this.values.remove(...turns.filter((name) => name !== this.ownTurn));
  }

  result<Kind extends keyof Results>(of: GroupOfModel, kind: Kind): Promise<Results[Kind] | null> {
    return this.values.get(resultName(of, kind));
  }

  keep(of: GroupOfModel, kind: keyof Results, sealed: Uint8Array): Promise<void> {
    return this.values.putSealed(resultName(of, kind), sealed);
  }

  /** Gives its id. */
  async postProduct(model: string, request: Request): Promise<string> {
    const id = randomUUID();
    await this.values.put(id, request);
    await this.values.put(this.ownTurn, { model, product: id } satisfies Turn);
    return id;
  }

  product(id: string): Promise<Request | null> {
    return this.values.get(id);
  }

  removeProduct(id: string): Promise<void> {
    return this.values.remove(id);
  }

  reply(reply: Reply): Promise<void> {
    return this.replies.put(`${this.name.leader}-${randomUUID()}`, reply);
  }

  /** Waits a while for some, and takes them off the board. */
  async takeReplies({ patienceMs, pollMs }: Waiting, signal: AbortSignal): Promise<Reply[]> {
    const deadlineMs = performance.now() + patienceMs;
    const look = async () => {
      const own = (await this.replies.names()).filter((name) => name.startsWith(this.name.leader));
      return own.length > 0 || performance.now() > deadlineMs ? own : undefined;
    };
    const names = await poll(look, signal, pollMs);
    const replies = await Promise.all(names.map((name) => this.replies.get<Reply>(name)));
    await this.replies.remove(...names);
    return replies.filter((reply) => reply !== null);
  }

  /** With all their results. */
  async removeModels(models: readonly string[]): Promise<void> {
    const names = await this.values.names();
    await this.values.remove(...names.filter((name) => models.some((model) => name.startsWith(model))));
  }

  async clear(): Promise<void> {
    for (const exchange of [this.values, this.replies]) await exchange.remove(...(await exchange.names()));
  }
}
