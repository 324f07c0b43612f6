import { investigationDepthsM } from '../../../mt/interpretation/resolved-region';
import type { Inversion } from '../../../mt/model/inversion';
import { differences } from '../../../mt/numerics/cells';
import { mean } from '../../../mt/numerics/statistics';
import { durationText } from '../../../plan/duration-text';
import type { IterationProgress, Progress } from '../../../plan/protocol/messages';
import type { ArtifactRef } from '../../../plan/results/artifact';
import { mapBounded } from '../../../store/concurrency';
import type { AgentContext } from '../../framework/context';
import type { Solver, SolverLimits } from './solver';

/** A shorter wait needs no forecast. */
const LEAST_SECONDS_LEFT_SHOWN = 60;

/** Few inversions take all the iterations that they may, so this is a bound. */
function withTimeLeft(progress: Progress, secondsPerStage: number): Progress {
  const { done = 0, total = 0, message } = progress;
  const seconds = (total - done) * secondsPerStage;
  if (seconds < LEAST_SECONDS_LEFT_SHOWN) return progress;
  return { ...progress, message: `${message}, up to ${durationText(seconds)} left` };
}

/**
 * Runs any solver to its end. Each stage is stored and shown as it comes, so that an attempt after a crash goes on from
 * the last one, and a cancel is noticed at the next one at the latest.
 */
export async function solve<Problem, Stage extends object, Solution extends { inversion: Inversion }>(
  solver: Solver<Problem, Stage, Solution>,
  problem: Problem,
  limits: SolverLimits,
  context: AgentContext,
): Promise<Solution> {
  const checkpoint = (await context.loadCheckpoint<ArtifactRef[]>()) ?? [];
  const stored = await mapBounded(checkpoint, (ref) => context.read<Stage>(ref));
  const finished = stored.filter((stage) => solver.isWithin?.(stage, limits) ?? true);
  const attempt = { problem, limits, finished };

  const stages = [...finished];
  const models = new InterimModels(context);
  async function show(stage: Stage, secondsPerStage = 0): Promise<void> {
    // An agent that is called alone has no run to watch.
    const interim = context.workflowId === null ? null : solver.interim?.(problem, stages);
    const progress = withTimeLeft(solver.progressAfter(stage, attempt), secondsPerStage);
    context.progress(interim ? { ...progress, iterations: await models.add(interim) } : progress);
  }

  const last = finished.at(-1);
  if (last) await show(last);

  // The first stage is no measure of the others: it sets the work up, or is only the starting model.
  const endsMs: number[] = [];
  for await (const stage of solver.stages(attempt, context)) {
    endsMs.push(performance.now());
    stages.push(stage);
    checkpoint.push(await context.save('iteration', stage));
    await context.saveCheckpoint(checkpoint);
    await show(stage, mean(differences(endsMs)) / 1000 || 0);
    context.signal.throwIfAborted();
  }
  return solver.assemble(problem, stages);
}

/** The fit is most of an inversion's bytes, and a section needs only the depths that it gives. */
function withoutFit(inversion: Inversion): Inversion {
  const depthsM = investigationDepthsM(inversion);
  const stations = inversion.stations.map((station, i) => ({
    ...station,
    depthOfInvestigationM: depthsM[i] ?? undefined,
  }));
  return { ...inversion, stations, fit: [] };
}

/** The model of each iteration, stored so that whoever watches the run can draw it. */
class InterimModels {
  private readonly byIteration = new Map<number, ArtifactRef<'inversion'>>();

  constructor(private readonly context: AgentContext) {}

  /** Gives every iteration so far. */
  async add(inversion: Inversion): Promise<IterationProgress[]> {
    const { history } = inversion;
    const last = history.at(-1);
    if (last) this.byIteration.set(last.iteration, await this.context.save('inversion', withoutFit(inversion)));
    return history.map(({ iteration, rms }) => ({ iteration, rms, model: this.byIteration.get(iteration) }));
  }
}
