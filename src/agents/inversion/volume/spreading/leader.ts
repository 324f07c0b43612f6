/** Has a volume's groups solved by the lanes that workers lend. */
import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { GroupRunner, OnTasks, Product } from '../../../../mt/volume/inverse/sensitivities/simulator';
import type { Stage } from '../../../../plan/protocol/spreading';
import { sha256 } from '../../../../store/artifacts/store';
import { UnfinishedWork, type AgentContext } from '../../../framework/context';
import type { Crew } from '../../../framework/job';
import { Board, type Posted, type Reply } from './board';

/** After so long with no reply it asks whether it has any lane. */
const PATIENCE_MS = 20_000;

/** A round takes seconds, so its replies can wait. A product takes milliseconds. */
const POLL_MS = { round: 25, product: 1 };

/** No worker has a core to spare. */
export class NoLanes extends Error {}

const hashOf = (log10Rho: Float64Array): string =>
  sha256(new Uint8Array(log10Rho.buffer, log10Rho.byteOffset, log10Rho.byteLength));

export interface Leading {
  crew: Crew;
  posted: Posted;
  maxLanes: number;
  onTasks: OnTasks;
}

export class Leader implements GroupRunner {
  private readonly board: Board;
  private model = '';
  /** Those whose results are still on the board. A leader that takes over finds them there. */
  private readonly postedModels = new Set<string>();
  /** The latest round, with the latest reply for each group. */
  private round = { id: '', replies: new Map<number, Reply>() };

  constructor(
    private readonly leading: Leading,
    private readonly context: AgentContext,
  ) {
    this.board = new Board(context.store.bucket, { work: context.workName, leader: randomUUID() });
  }

  /** Lets the lanes of an earlier leader go. */
  async takeOver(): Promise<void> {
    await this.leading.crew.handOut(undefined);
    await this.board.endEarlierTurns();
  }

  /** Whether other workers could help with this model, or have begun it. */
  async hasHelpWith(log10Rho: Float64Array): Promise<boolean> {
    return (await this.leading.crew.hasPeers()) || this.board.hasModel(hashOf(log10Rho));
  }

  async simulate(log10Rho: Float64Array): Promise<Float64Array[]> {
    this.model = hashOf(log10Rho);
    this.postedModels.add(this.model);
    await this.board.postModel(this.model, log10Rho, this.leading.posted);
    await this.handOut('response');
    return this.latestReplies().map(({ values }) => values!);
  }

  /** A model is sensed only once it is in the checkpoint, so the earlier ones are never needed again. */
  async sense(): Promise<void> {
    const earlier = [...this.postedModels].filter((model) => model !== this.model);
    for (const model of earlier) this.postedModels.delete(model);
    await this.board.removeModels(earlier);
    if (await this.leading.crew.isHistoryLong()) throw new UnfinishedWork();
    await this.handOut('sensitivities');
  }

  /** An iteration takes hundreds of products, each of a fraction of a second. So they pass through the store alone. */
  async multiply(product: Product): Promise<Float64Array[]> {
    const holders = this.holders();
    const id = await this.board.postProduct(this.model, { product, holders });
    const parts = new Map<string, Float64Array>();
    const isWhole = () => holders.every((lane) => parts.has(lane));
    while (!isWhole() && isDeepStrictEqual(holders, this.holders())) {
      for (const { to, from, values } of await this.receive(POLL_MS.product)) {
        if (to === id) parts.set(from, values!);
      }
    }
    await this.board.removeProduct(id);
    // If not, a lane was lost and another has taken a group of it over.
    return isWhole() ? [...parts.values()] : this.multiply(product);
  }

  /** Lets the lanes go. */
  async dismiss(): Promise<void> {
    if (!(await this.board.turn())) return;
    await this.leading.crew.handOut(undefined);
    await this.board.endTurns();
  }

  clear(): Promise<void> {
    return this.board.clear();
  }

  private async handOut(stage: Stage): Promise<void> {
    const { crew, posted, maxLanes, onTasks } = this.leading;
    const costs = posted.work.groups.map(({ cost }) => cost);
    this.round = { id: randomUUID(), replies: new Map() };
    const { id, replies } = this.round;
    await crew.handOut({ id, board: this.board.name, model: this.model, stage, costs, maxLanes });
    while (replies.size < costs.length) {
      onTasks(stage, replies.size, new Set([...replies.values()].map(({ from }) => from)).size);
      await this.receive(POLL_MS.round);
    }
  }

  /** Gives all that have come, and keeps those of the round. */
  private async receive(pollMs: number): Promise<Reply[]> {
    const received = await this.board.takeReplies({ patienceMs: PATIENCE_MS, pollMs }, this.context.signal);
    if (received.length === 0 && (await this.leading.crew.countLanes()) === 0) throw new NoLanes();
    const { id, replies } = this.round;
    for (const reply of received.filter(({ to }) => to === id)) {
      const { group, serial } = reply.task!;
      if (serial >= (replies.get(group)?.task!.serial ?? 0)) replies.set(group, reply);
    }
    return received;
  }

  /** By group. */
  private latestReplies(): Reply[] {
    return this.leading.posted.work.groups.map((_, group) => this.round.replies.get(group)!);
  }

  private holders(): string[] {
    return this.latestReplies().map(({ from }) => from);
  }
}
