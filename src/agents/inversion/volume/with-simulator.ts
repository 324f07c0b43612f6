/** Chooses, for each model, between this worker's threads and the lanes of all workers. The result is the same. */
import type { GroupSolvers } from '../../../mt/volume/inverse/sensitivities/group-solvers';
import type { VolumeSimulator } from '../../../mt/volume/inverse/simulation';
import {
  simulatorOf,
  type GroupRunner,
  type OnTasks,
  type Product,
  type TaskGroup,
} from '../../../mt/volume/inverse/sensitivities/simulator';
import { counted } from '../../../plan/counted';
import type { AgentContext } from '../../framework/context';
import { NO_CORE } from '../../framework/job';
import { Team } from '../threads/team';
import { Leader, NoLanes } from './spreading/leader';
import { runnerOn, type VolumePlan } from './threads';

/** Once no lane has come, none is asked for again so soon. */
const ALONE_FOR_MS = 300_000;

class ChosenRunner implements GroupRunner {
  private readonly team: Team<GroupSolvers>;
  readonly groups: TaskGroup[];
  private readonly leader?: Leader;
  private runner!: GroupRunner;
  private log10Rho!: Float64Array;
  private isSensed = false;
  private aloneUntilMs = 0;

  constructor(
    plan: VolumePlan,
    private readonly context: AgentContext,
  ) {
    const work = plan.workFor(1)[0]!;
    const maxLanes = plan.needs.length;
    const { crew } = context;
    this.groups = work.groups;
    this.team = new Team(plan, context);
    if (!crew || maxLanes === 1) return;
    const posted = { work, keptBytes: plan.keptBytes };
    this.leader = new Leader({ crew, posted, maxLanes, onTasks: this.onTasks }, context);
  }

  async during<Result>(work: () => Promise<Result>): Promise<Result> {
    await this.leader?.takeOver();
    let result: Result;
    try {
      result = await work();
    } finally {
      await this.team.stop();
      await this.leader?.dismiss();
    }
    await this.leader?.clear();
    return result;
  }

  async simulate(log10Rho: Float64Array): Promise<Float64Array[]> {
    const { leader } = this;
    this.log10Rho = log10Rho;
    this.isSensed = false;
    const hasHelp = leader && performance.now() >= this.aloneUntilMs && (await leader.hasHelpWith(log10Rho));
    await (hasHelp ? this.spread(leader) : this.workAlone());
    return this.runner.simulate(log10Rho).catch((error: unknown) => this.carryOnAlone(error));
  }

  async sense(): Promise<void> {
    this.isSensed = true;
    await this.runner.sense().catch((error: unknown) => this.carryOnAlone(error));
    this.context.progressWithin('using the sensitivities');
  }

  multiply(product: Product): Promise<Float64Array[]> {
    return this.runner.multiply(product).catch(async (error: unknown) => {
      await this.carryOnAlone(error);
      return this.runner.multiply(product);
    });
  }

  private readonly onTasks: OnTasks = (stage, nDone, nLent) => {
    const where = nLent ? `, on ${counted(nLent, 'lent core')}` : '';
    this.context.progressWithin(`${stage}: ${nDone} of ${this.groups.length} tasks${where}`);
  };

  private async spread(leader: Leader): Promise<void> {
    await this.team.stop();
    await this.context.reserve(NO_CORE);
    this.runner = leader;
  }

  private async workAlone(): Promise<void> {
    await this.leader?.dismiss();
    await this.team.takeShare();
    this.runner = runnerOn(this.team.callers, this.groups, this.onTasks);
  }

  /** Brings this worker's threads as far with the model as the lanes were to come, and gives its response. */
  private async carryOnAlone(error: unknown): Promise<Float64Array[]> {
    if (!(error instanceof NoLanes)) throw error;
    this.aloneUntilMs = performance.now() + ALONE_FOR_MS;
    await this.workAlone();
    const response = await this.runner.simulate(this.log10Rho);
    if (this.isSensed) await this.runner.sense();
    return response;
  }
}

export function withSimulator<Result>(
  plan: VolumePlan,
  context: AgentContext,
  use: (simulator: VolumeSimulator) => Promise<Result>,
): Promise<Result> {
  const runner = new ChosenRunner(plan, context);
  return runner.during(() => use(simulatorOf(runner, runner.groups)));
}
